import inspect
import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import gpformulas as gp
from gpformulas.parameters import Accuracy, Heritability, Records


def test_single_numbers_give_a_float_by_position_or_keyword():
    assert gp.daetwyler(1000, 0.5, 1000) == gp.daetwyler(Me=1000, h2=Decimal("0.5"), N=1000)
    assert type(gp.daetwyler(1000, 0.5, 1000)) is float
    assert list(inspect.signature(gp.daetwyler).parameters) == ["N", "h2", "Me"]


def test_numbers_broadcast_in_closed_forms_and_statistics():
    assert gp.daetwyler([[1000], [3000]], [0, 1], 1000) ** 2 == pytest.approx(
        np.array([[0, 0.5], [0, 0.75]])
    )
    assert gp.lr_reliability([1, 2, 3], [1, 2, 3], [1, 4]).tolist() == [1, 0.25]
    assert gp.daetwyler([], 0.5, 1000).shape == (0,)


def test_only_the_bad_rows_of_a_long_array_fail():
    N, h2 = np.arange(50_000.0), np.full(50_000, 0.5)
    N[17], h2[40_000], h2[-1] = -1, 35, np.nan
    outcome = gp.daetwyler.evaluate({"N": N, "h2": h2, "Me": 1000})
    assert np.flatnonzero(outcome.failed).tolist() == [17, 40_000, 49_999]
    assert outcome.values[33_000] == gp.daetwyler(33_000, 0.5, 1000)
    assert outcome.why(40_000) == "h2 must be between 0 and 1, but is 35. For 35%, enter 0.35."
    assert outcome.why(0) == ""


@pytest.mark.parametrize("bad", [-1, -1e-300, 1.0000001, np.inf, -np.inf, np.nan, -np.nan])
def test_one_bad_value_is_found_however_the_array_lies_in_memory(bad):
    h2 = np.array([0.5, 9, -0.0, 9, bad, 9, 1])[::2]
    outcome = gp.daetwyler.evaluate({"N": 0, "h2": h2, "Me": 1})
    assert outcome.failed.tolist() == [False, False, True, False]


def test_series_keep_their_index_and_are_matched_on_it():
    N, h2 = pd.Series({"a": 1000, "b": 0}), pd.Series({"b": 0.1, "a": 1.0})
    assert (gp.daetwyler(N, h2, 3000)).to_dict() == {"a": 0.5, "b": 0}
    early = pd.Series({"a": 1.0, "b": 2.0, "c": 4.0})
    assert gp.lr_dispersion(early, 2 * early[::-1]) == pytest.approx(2)
    with pytest.raises(gp.InputError, match="labels of whole differ"):
        gp.lr_bias(early, early.rename({"c": "d"}))


def test_labelled_matrices_are_matched_on_their_labels():
    G = pd.DataFrame([[1, 0.2], [0.2, 1.2]], ["x", "y"], ["x", "y"])
    c = pd.DataFrame([[0.1, 0.5]], ["calf"], ["y", "x"])
    assert gp.vanraden(c, G, 2).to_dict() == {"calf": pytest.approx(gp.vanraden([0.5, 0.1], G, 2))}


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("1000", 0.5, 1), "N must be a number, but is the text '1000'"),
        ((True, 0.5, 1), "N must be a number"),
        (([1, None], 0.5, 1), "N must be a number, but is None"),
        ((1j, 0.5, 1), "N must be a number"),
        ((np.array(["2020-01-01"], "datetime64[ns]"), 0.5, 1), "N must be a number"),
        ((np.inf, 0.5, 1), "N must be a finite number"),
        ((10**400, 0.5, 1), "too large"),
        ((np.ma.array([1, 2], mask=[0, 1]), 0.5, 1), r"finite number, but is nan. \(at index 1\)"),
        ((1, 1.0000001, 1), "but is 1.0000001"),
        (([1, 2], [0.1, 0.2, 0.3], 1), "N has 2 and h2 has 3"),
        (([[1], [2, 3]], 0.5, 1), "not all the same length"),
        ((np.ones((100_000, 1)), np.ones(100_000), 1), "the limit is"),
        ((1, 0.5), "also needs Me"),
        ((1, 0.5, 1, 1), "given 4 values"),
    ],
)
def test_bad_numbers_are_refused_with_the_reason(arguments, reason):
    with pytest.raises(gp.InputError, match=reason):
        gp.daetwyler(*arguments)


@pytest.mark.parametrize(
    ("partial", "reason"),
    [
        ([1, 2], "have 2 and 4"),
        (1, "have 1 and 4"),
        ([], "partial is empty"),
        ([[1, 2], [3, 4]], "one row or column"),
        ([1, 2, np.nan, 4], "is nan at value 3"),
    ],
)
def test_vectors_never_broadcast_or_skip(partial, reason):
    with pytest.raises(gp.InputError, match=reason):
        gp.lr_bias(partial, [1, 2, 3, 4])


def test_a_mistyped_keyword_gets_a_suggestion():
    with pytest.raises(gp.InputError, match="Did you mean Me"):
        gp.daetwyler(N=1, h2=0.5, me=1)


def test_a_body_written_for_single_numbers_still_takes_arrays():
    @gp.formula(family="test")
    def stepwise(N: Records, h2: Heritability) -> Accuracy:
        return math.sqrt(h2) if N > 10 else 0

    assert stepwise([5, 50], 0.25).tolist() == [0, 0.5]


def test_a_result_out_of_bounds_is_refused_unless_only_by_rounding():
    @gp.formula(family="test")
    def raw(N: Records) -> Accuracy:
        return N

    assert raw(1 + 1e-15) == 1
    with pytest.raises(gp.InputError, match=r"raw gives 1\.5 .* between 0 and 1"):
        raw(1.5)


def test_a_plugin_cannot_change_the_callers_array_and_its_fault_names_it():
    @gp.formula(family="test")
    def meddling(ebv: gp.parameters.EBV) -> Accuracy:
        ebv -= 1
        return 0.5

    values = np.ones(3)
    with pytest.raises(gp.PluginError, match=r"The formula meddling, from the plugin .*read-only"):
        meddling(values)
    assert values.tolist() == [1, 1, 1]


@pytest.mark.parametrize("bad", [0.5, -2, np.inf, np.nan])
@pytest.mark.parametrize("at", [0, 125_000, 199_999])
def test_one_bad_value_among_many_rows_is_refused_alone(bad, at):
    Ne = np.full(200_000, 100.0)
    Ne[at] = bad
    outcome = gp.formulas["me_stam"].evaluate({"Ne": Ne, "L": 1, "k": 30})
    assert np.flatnonzero(outcome.failed).tolist() == [at]
    with pytest.raises(gp.InputError, match=rf"Ne must be .*\(at index {at}\)"):
        gp.me_stam(Ne, 1, 30)


def test_a_formulas_own_check_holds_for_every_one_of_many_rows():
    t = np.full(300_000, 0.6)
    t[[7, 290_000]] = 0.1
    outcome = gp.formulas["h2_mean"].evaluate({"h2": 0.3, "n": 3, "t": t})
    assert np.flatnonzero(outcome.failed).tolist() == [7, 290_000]
    assert "must be at least h2" in outcome.why(290_000)
