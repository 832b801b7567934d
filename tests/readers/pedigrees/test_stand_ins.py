"""Parents that are no individuals are found, and real ones that look like them are let be."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpformulas.errors import InputError
from support.runs import read_pedigree

SIZE = 120


def herd(seed=0, generations=4, *, sexes=True):
    random = np.random.default_rng(seed)
    born = np.arange(SIZE * generations) // SIZE

    def parents(low, high):
        rows = (born - 1) * SIZE + random.integers(low, high, len(born))
        return np.where(born == 0, "0", np.char.add("K", rows.astype(str)))

    ranges = [(0, 15), (60, 120)] if sexes else [(0, 40)] * 2
    ids = np.char.add("K", np.arange(len(born)).astype(str))
    return pd.DataFrame({"id": ids, "sire": parents(*ranges[0]), "dam": parents(*ranges[1])})


def with_rows(table, *names):
    return pd.concat([pd.DataFrame({"id": names, "sire": "0", "dam": "0"}), table])


def founders(pedigree):
    return int(np.sum((pedigree.sire < 0) & (pedigree.dam < 0))), len(pedigree.ids)


@pytest.mark.parametrize("rows", [False, True])
@pytest.mark.parametrize("names", [["BASE"], ["77777"], ["GG1", "GG2", "GG3"]])
def test_a_group_that_is_both_parents_among_animals_is_unknown(rows, names):
    table = herd()
    table.loc[: SIZE - 1, "sire"] = table.loc[: SIZE - 1, "dam"] = np.resize(names, SIZE)
    pedigree = read_pedigree(with_rows(table, *names) if rows else table)
    assert (founders(pedigree), list(pedigree.groups)) == ((SIZE, 4 * SIZE), names)


@pytest.mark.parametrize("rows", [False, True])
@pytest.mark.parametrize("sexes", [False, True])
@pytest.mark.parametrize("names", [("Toro ignoto", "Vacca ignota"), ("88888", "77777")])
def test_a_pair_on_which_the_founders_hang_is_a_question(rows, sexes, names):
    table = herd(sexes=sexes)
    table.loc[: SIZE - 1, ["sire", "dam"]] = names
    table = with_rows(table, *names) if rows else table
    with pytest.raises(InputError, match=f"pedigree.unknown={names[0]}.*pedigree.real=all"):
        read_pedigree(table)
    assert founders(read_pedigree(table, unknown=list(names))) == (SIZE, 4 * SIZE)
    assert founders(read_pedigree(table, real="all")) == (2, 4 * SIZE + 2)


def test_groups_for_each_sex_and_year_are_a_question_that_one_pattern_answers():
    table = herd()
    years = np.resize(["01", "02", "03"], SIZE)
    for role in ("sire", "dam"):
        table.loc[: SIZE - 1, role] = np.char.add(f"X{role[0]}", years)
    with pytest.raises(InputError, match="may stand for an unknown parent"):
        read_pedigree(table)
    assert founders(read_pedigree(table, unknown="X*")) == (SIZE, 4 * SIZE)


@pytest.mark.parametrize("rows", [False, True])
def test_groups_that_are_named_so_need_no_other_sign(rows):
    table = herd()
    table.loc[:3, "sire"], table.loc[:3, "dam"] = "UPG1", "UPG2"
    pedigree = read_pedigree(with_rows(table, "UPG1", "UPG2") if rows else table)
    assert (founders(pedigree), list(pedigree.groups)) == ((SIZE, 4 * SIZE), ["UPG1", "UPG2"])


@pytest.mark.parametrize("role", ["sire", "dam"])
def test_one_parent_on_which_the_founders_hang_is_a_question(role):
    table = herd()
    table.loc[: SIZE - 1, role] = "K9999"
    with pytest.raises(InputError, match="K9999 may stand for"):
        read_pedigree(table)


def test_a_word_for_some_sires_is_a_question_unless_another_input_has_it():
    table = herd()
    table.loc[table.index[SIZE::7], "sire"] = "Natural service"
    with pytest.raises(InputError, match="Natural service may stand for"):
        read_pedigree(table)
    assert "Natural service" in read_pedigree(table, {"focal": ["Natural service", "K1"]}).ids
    assert "Natural service" in read_pedigree(table, real="Natural service").ids


@pytest.mark.parametrize(
    ("name", "as_sire", "as_dam"), [("Natural service", [200, 300], []), ("X-1", [200], [300])]
)
def test_a_parent_of_two_with_no_row_and_no_like_is_a_question(name, as_sire, as_dam):
    table = herd()
    table.loc[as_sire, "sire"], table.loc[as_dam, "dam"] = name, name
    with pytest.raises(InputError, match=f"{name} may stand for .* without a row"):
        read_pedigree(table)
    assert name not in read_pedigree(table, unknown=name).ids
    assert name in read_pedigree(with_rows(table, name)).ids
    assert name in read_pedigree(table, {"focal": [name, "K1"]}).ids


@pytest.mark.parametrize("bulls", [["USA7001"], ["Elevation", "Starbuck", "Chief"]])
def test_bought_in_bulls_with_no_row_and_few_offspring_pass(bulls):
    table = herd()
    table.loc[200:208, "sire"] = np.resize(bulls, 9)
    assert set(bulls) < set(read_pedigree(table).ids)


def test_one_id_for_a_sire_and_for_a_dam_is_a_question():
    table = herd()
    table.loc[200:205, "dam"] = "K3"
    with pytest.raises(InputError, match=r"K3 may .* both as sire and as dam"):
        read_pedigree(table)


@given(st.integers(0, 1000), st.integers(2, 5), st.booleans(), st.booleans())
def test_ordinary_herds_and_plant_programmes_pass(seed, generations, sexes, founders_listed):
    table = herd(seed, generations, sexes=sexes)[0 if founders_listed else SIZE :]
    assert read_pedigree(table).groups.empty


@pytest.mark.parametrize("listed", [False, True])
def test_a_sire_of_half_the_herd_passes(listed):
    table = herd()
    table.loc[table.index[SIZE::2], "sire"] = "K0"
    pedigree = read_pedigree(table[0 if listed else 1 :])
    assert np.sum(pedigree.sire == pedigree.ids.get_loc("K0")) >= 3 * SIZE // 2


def test_one_slip_does_not_make_a_group_of_a_real_sire():
    table = herd()
    table.loc[SIZE, ["sire", "dam"]] = "K1"
    assert read_pedigree(table).groups.empty


@pytest.mark.parametrize("prefix", ["GG", "MF", "UPG"])
def test_a_herds_prefix_is_no_group(prefix):
    table = herd().replace("K", prefix, regex=True)
    assert read_pedigree(table[-SIZE:]).groups.empty
    assert read_pedigree(table[-SIZE:].assign(id=range(1000, 1000 + SIZE))).groups.empty


@pytest.mark.parametrize(
    "crosses",
    [
        [("Apogee", "Norin")],
        [("B73", other) for other in ("Mo17", "Oh43", "Ky21", "Tzi")],
        [(one, other) for one in "ABCD" for other in "ABCD" if one != other],
    ],
)
def test_lines_from_one_cross_a_common_parent_or_a_diallel_pass(crosses):
    lines = [(f"L{n}", *pair) for n, pair in enumerate(crosses * 40)]
    pedigree = read_pedigree(pd.DataFrame(lines, columns=["line", "parent1", "parent2"]))
    assert (pedigree.sire[: len(lines)] >= 0).all()


def test_asremls_real_groups(shared_data):
    folder = shared_data / "solvers/asreml_wombat/asreml"
    grouped = read_pedigree(folder / "ggAsremlRan/asremlGG.ped")
    plain = read_pedigree(folder / "ggReg/reg.ped")
    assert list(grouped.groups) == ["foc0", "g1"]
    for part in ("ids", "sire", "dam"):
        np.testing.assert_array_equal(getattr(grouped, part), getattr(plain, part))
