import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpformulas.errors import InputError
from gpformulas.readers.strays import find_strays
from gpformulas.readers.tables import read_table
from gpformulas.readers.values import NO_VALUE, Codes, check_values

RNG = np.random.default_rng(11)
EBVS = RNG.normal(0, 0.7, 600).round(4)
WEIGHTS = RNG.normal(110, 28, 160).round(1)


def read(values, within=None, **codes):
    table = read_table(pd.DataFrame({"id": range(len(values)), "y": values}), "run")
    return check_values(table.numbers("y", NO_VALUE), table, "y", Codes(**codes), within=within)


@pytest.mark.parametrize("code", [-99, 999, -999, 9999, -999.99, -999999])
@pytest.mark.parametrize("count", [1, 30, 900])
def test_a_run_of_nines_far_out_is_missing_and_counted(code, count):
    found = read([*EBVS, *[code] * count])
    np.testing.assert_array_equal(found.values, [*EBVS, *[np.nan] * count])
    assert found.codes == {str(code): count}


@pytest.mark.parametrize(
    ("values", "strays"),
    [
        (EBVS, [-9]),
        (EBVS, [99.9, 99.9]),
        (EBVS, [-7.31, 42]),
        (EBVS, [12.5, 13.5, 13.9]),
        (WEIGHTS, [0] * 40),
        (WEIGHTS, [1105]),
        (np.linspace(15.5, 26.3, 23), [0]),
        (EBVS + 5, list(1000 * (EBVS[:12] + 5))),
        (WEIGHTS + 200, [0] * 400),
        (WEIGHTS + 200, [-1, -1, 0, 0]),
        (RNG.lognormal(4, 1, 300).round(), [-9]),
        (RNG.integers(0, 2, 200), [9, 9]),
        (RNG.integers(0, 2, 20), [-9]),
        (RNG.normal(100, 12, 5000).round(), [1010]),
    ],
)
def test_any_other_far_value_stops_until_it_is_dropped_or_kept(values, strays):
    both, codes = [*values, *strays], [str(stray) for stray in strays]
    with pytest.raises(InputError, match=rf"run, row {len(values) + 1}: y .*missing.*keep"):
        read(both)
    np.testing.assert_array_equal(
        read(both, missing=codes).values, [*values, *np.nan * np.array(strays)]
    )
    assert (
        read(both, keep=codes).values.tolist() == read(both, keep=["all"]).values.tolist() == both
    )


@pytest.mark.parametrize(
    "values",
    [
        [*RNG.normal(0, 600, 500).round(), -999, 999],
        [*EBVS, *[0] * 2000],
        [*EBVS, *EBVS[:40] + 30],
        [*[0] * 999, 1],
        [*[0] * 90, *[100] * 10],
        [*[1] * 90, *[9] * 10],
        [*RNG.integers(60, 100, 100), *[99] * 50],
        RNG.poisson(4, 500) * (RNG.random(500) < 0.2),
        RNG.lognormal(0, 1.5, 500),
        RNG.choice(
            [0, 1, 2, 5, 10, 25, 50, 100], 300, p=[0.4, 0.2, 0.1, 0.1, 0.1, 0.05, 0.03, 0.02]
        ),
        [0.5],
    ],
)
def test_values_that_belong_are_read_as_they_are(values):
    assert read(values).values.tolist() == list(values)


def test_a_pile_of_nines_among_the_values_is_missing():
    assert read([*RNG.normal(0, 600, 500).round(), *[-999] * 40]).codes == {"-999": 40}


def test_a_value_within_the_stated_bounds_belongs():
    shares = [*RNG.uniform(0.3, 0.4, 300), 0.99]
    assert read([*shares, -999], within=(0, 1)).codes == {"-999": 1}
    with pytest.raises(InputError, match="holds 45"):
        read([*shares, 45], within=(0, 1))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0, 1, -1, -9, 99, -999, 0.5, 3, 1e30, np.nan]), min_size=1))
def test_a_value_is_kept_counted_or_asked_about(values):
    found = read(values, keep=["all"])
    kept = ~np.isnan(found.values)
    assert (found.values[kept] == np.array(values)[kept]).all()
    assert kept.sum() + sum(found.codes.values()) == np.isfinite(values).sum()


def test_thousands_that_a_spreadsheet_took_for_decimals_stop_the_run():
    milk = RNG.normal(0, 700, 300).round(-1)
    with pytest.raises(InputError, match="thousands separator"):
        read(np.where(abs(milk) < 1000, milk, milk / 1000))


@pytest.mark.parametrize(("least", "last"), [(8, 0), (2, -9), (7, -1)])
def test_a_normal_samples_last_value_is_no_code_for_being_0_or_minus_9(least, last):
    values = np.random.default_rng(6).normal(30, 12, 200).round()
    assert find_strays(np.append(values[values >= least], last)) == []
    assert find_strays(np.append(values[values >= 12], [-9] * 6)) == [-9]
