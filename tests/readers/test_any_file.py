"""No file gives a traceback, and none gives a different number in silence."""

import contextlib
import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpformulas.errors import InputError
from gpformulas.readers.id_lists import read_id_table
from gpformulas.readers.solutions import READERS
from support.runs import read_pedigree, read_run

IDS = st.sampled_from(["{}", "00{}", "Zoë{}", "DE 01 {}", "{}E5", "=1+{}", "A-{}/x", "a,b;{}"])
VALUES = st.lists(st.integers(-3_000_000, 3_000_000).map(lambda n: 7 * n), min_size=1, max_size=12)
SAMPLES = [
    "id,sire,dam\n1,0,0\n2,0,0\n3,1,2\n",
    "id;trait;ebv;rel\nA;milk;1,5;50\nB;milk;2;60\nA;fat;3;70\n",
    "1 2 0 0.5\n2 0 1 -0.1E-01\n3 0 1 1.5\n",
    "trait effect level original_id solution\n1 2 1 A 0.5\n1 2 2 B 0.7\n",
    "Run_No. Original_ID Tr Solution\n1 55 1 0.5\n2 0.7\n2 56 1 0.1\n2 0.2\n",
    "Model_Term Level Effect seEffect\nmu 1 18 0.6\nTr.id 1.A 0.5 1\nTr.id 2.A 0.7 1\n",
    "2 1 0 1 3 41 3 21.8 0.7\n4 1 1 1 80 1 12 -0.6 1.1\n4 1 1 1 81 0 13 0.3 1.4\n",
    "F\tA\t0.2\t0.3\t0.5\t0.5\t\nF\tB\t0.1\t0.4\t0.2\t0.2\t\n",
    "ID GA GA_R2 residuals\nA 1.8 0.5 0.1\nB 0.4 0.3 NA\n",
    "2 0 0 1000 0 0 1 0 1 E\n1 3 2 2000 0 12 1 0 0 L\n3 0 0 1000 0 10 0 1 0 R\n",
]
SCRAPS = st.sampled_from(
    [*'\n\r\t ,;|"#.-*01eé\x00\x0c\x1f\x85\u00a0', "", "NA", "id", "\n\n", "1e999"]
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("any") / "file.txt"


@settings(max_examples=200)
@given(st.data(), IDS, VALUES, st.sampled_from(",;\t "), st.sampled_from(".,"), st.integers(0, 4))
def test_a_saved_table_gives_its_numbers_or_asks_about_thousands(
    path, data, spelling, integers, separator, mark, decimals
):
    def choose(*options):
        return data.draw(st.sampled_from(options))

    ids = [spelling.format(n) for n in range(1, len(integers) + 1)]
    values = [integer / 10**decimals for integer in integers]
    grouping = choose("", ",")
    marks = str.maketrans(".,", ".," if mark == "." else ",.")
    cells = [f"{value:{grouping}.{decimals}f}".translate(marks) for value in values]
    rows = [*choose([], [["Evaluation of March"], []]), choose(["id", "ebv"], ["Animal", "EBV"])]
    for row in zip(ids, cells, strict=True):
        rows += [row, *choose([], [], [[]])]
    text = io.StringIO()
    quoting = choose(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    csv.writer(
        text, delimiter=separator, lineterminator=choose("\n", "\r\n"), quoting=quoting
    ).writerows(rows)
    content = text.getvalue().encode(choose("utf-8", "utf-8-sig", "utf-16", "cp1252"))
    path.write_bytes(choose(content, gzip.compress(content, mtime=0)))

    # Where a mark is used against its separator's custom, nothing in the file can show it.
    against_custom = grouping and decimals == 0 and (mark == ",") != (separator == ";")
    try:
        solutions = read_run(path, keep="all")
    except InputError as error:
        refusal = str(error)
    else:
        assert list(solutions.ids) == ids
        assert against_custom or list(*solutions.values.values()) == values
        return
    assert "which is the decimal mark" in refusal


@settings(max_examples=300)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.integers(0, 100), st.integers(0, 12), SCRAPS), max_size=4),
    st.sampled_from([None, None, *[reader.name for reader in READERS]]),
)
def test_a_damaged_file_is_read_or_refused(path, content, edits, layout):
    for start, length, scrap in edits:
        content = content[:start] + scrap + content[start + length :]
    path.write_bytes(content.encode())
    with contextlib.suppress(InputError):
        solutions = read_run(path, layout=layout)
        assert solutions.ids.is_unique
        assert {len(values) for values in solutions.values.values()} == {len(solutions.ids)}
    with contextlib.suppress(InputError):
        pedigree = read_pedigree(path)
        assert pedigree.ids.is_unique
        assert all(-1 <= row < len(pedigree.ids) for row in [*pedigree.sire, *pedigree.dam])
    with contextlib.suppress(InputError):
        table = read_id_table(path)
        assert "" not in table.ids(table.id_column())


@given(st.binary(max_size=60), st.sampled_from([b"", b"\xff\xfe", b"\x1f\x8b", b"PK\x03\x04"]))
def test_any_bytes_are_read_or_refused(path, content, start):
    path.write_bytes(start + content)
    with contextlib.suppress(InputError):
        assert len(read_id_table(path)) > 0
