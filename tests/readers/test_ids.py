import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpformulas.errors import InputError
from gpformulas.readers.id_lists import read_id_table
from gpformulas.readers.ids import (
    as_ids,
    lookalikes,
    positions,
    require_present,
    require_unique,
)

NUMBERS = ["0", "00", "7", "07", "007", "17", "107", "-7", "9" * 17]
OTHERS = ["-07", "-0", "0x7", "A7", "9" * 19]
LISTS = st.one_of(
    *(
        st.lists(st.sampled_from(ids), unique=u)
        for ids in (NUMBERS, NUMBERS + OTHERS)
        for u in (0, 1)
    )
)


def read_ids(*source):
    table = read_id_table(*source)
    return table.ids(table.id_column()).unique()


@given(LISTS, LISTS)
def test_matching_is_that_of_text(wanted, among):
    found = positions(pd.Index(wanted, dtype="str"), pd.Index(among, dtype="str"))
    assert list(found) == [among.index(one) if one in among else -1 for one in wanted]


@given(st.integers(0, 2**32), st.sampled_from([1, 1000, 10**14]), st.sampled_from([3, 40, 400]))
def test_numbers_match_however_far_apart_they_are(seed, step, count):
    random = np.random.default_rng(seed)
    among = [str(n) for n in step * (random.permutation(100)[:60] - 10)]
    wanted = [str(n) for n in step * (random.choice(400, count, replace=seed % 2 == 0) - 50)]
    found = positions(pd.Index(wanted), pd.Index(among))
    assert list(found) == [among.index(one) if one in among else -1 for one in wanted]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("4546.0\n4547,0\n\n 007 \n4546\n", ["4546", "4547", "007"]),
        ("Focal animals\nA1\nA2\n", ["A1", "A2"]),
        ("DE 01 234\nDE 01 235\n", ["DE 01 234", "DE 01 235"]),
        ("Animal ID\nDE 234\nDE 235\n", ["DE 234", "DE 235"]),
        ("Line 1\nLine 2\n", ["Line 1", "Line 2"]),
        ("year;id\n2020;A1\n2021;A2\n", ["A1", "A2"]),
        ("year id\n2020 A1\n2021 A2\n", ["A1", "A2"]),
        ("4546, 4547, 4550\n", ["4546", "4547", "4550"]),
    ],
)
def test_a_file_of_ids(tmp_path, content, expected):
    (tmp_path / "focal.txt").write_text(content, encoding="utf-8")
    assert list(read_ids(tmp_path / "focal.txt")) == expected


@pytest.mark.parametrize(
    "source",
    [
        [4546.0, "4547"],
        range(4546, 4548),
        np.array([4546.0, 4547.0]),
        pd.Index([4546, 4547]),
        pd.Series([4546, 4547], [10, 20]),
        pd.Series([True, False, True], [4546, 1, 4547]),
        pd.DataFrame({"id": [4546, 4547]}),
    ],
)
def test_ids_from_python(source):
    assert list(read_ids(source)) == ["4546", "4547"]


def test_a_gap_among_ids_is_named():
    with pytest.raises(InputError, match="focal, row 2: the id is empty"):
        read_ids([1, None], "focal")


def test_ids_that_differ_by_leading_zeros_or_case_are_pointed_out():
    assert "007 and 7" in lookalikes(as_ids(["007", "8"]), as_ids([5, 7]))
    assert "7 and 007" in lookalikes(as_ids([7]), as_ids(["005", "007"]))
    assert "b73 and B73" in lookalikes(as_ids(["b73"]), as_ids(["B73"]))
    assert lookalikes(as_ids(["70", "A"]), as_ids([7])) == ""
    with pytest.raises(InputError, match=r"1 focal animal is not in a.csv: 007. .*007 and 7"):
        require_present(as_ids(["007", "5"]), as_ids([5, 7]), "focal animal", "a.csv")


@pytest.mark.parametrize("ids", [[5, 7, 6, 7.0], ["a", "7", "b", "7"]])
def test_a_repeated_id_is_named_with_both_places(ids):
    with pytest.raises(InputError, match="line 3: the id 7 is already at line 1"):
        require_unique(as_ids(ids), "line {}".format)


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ('"","x"', '"{n}",45{n}', "column 1 may hold row numbers"),
        (",0", "{n},45{n}", "column 1 may hold row numbers"),
        ("No,Bull", "{n},B{n}", "No may hold row numbers"),
        ("", "3\t45{n}", "both of its first two columns"),
        ("", "45{n},46{n},47{n}", "both of its first two columns"),
    ],
)
def test_row_numbers_and_families_are_not_taken_for_the_ids(tmp_path, header, row, message):
    lines = [header, *(row.format(n=n) for n in range(1, 21))]
    (tmp_path / "focal.txt").write_text("\n".join(lines), encoding="ascii")
    with pytest.raises(InputError, match=message):
        read_ids(tmp_path / "focal.txt")


@pytest.mark.parametrize(
    ("header", "row"),
    [("", "{n}\t2020"), ("", "{n}\t{n}"), ("Cow,milk", "{n},80{n}"), (",sire,dam", "{n},9{n},0")],
)
def test_ids_that_count_from_one_are_still_ids(tmp_path, header, row):
    lines = [header, *(row.format(n=n) for n in range(1, 21))]
    (tmp_path / "focal.txt").write_text("\n".join(lines), encoding="ascii")
    assert list(read_ids(tmp_path / "focal.txt")) == [str(n) for n in range(1, 21)]
