import gzip
from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gpformulas as gp
from gpformulas.errors import InputError
from support.commands import answer, refusal

RECORDS = "id,born,milk\n007,2019-05-01,1.50\nB,2020-12-31,2\nC,2021-01-01,3.25\nB,2021-03-01,4\n"


@pytest.fixture
def split(tmp_path):
    def split(content=RECORDS, name="records.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        options = {"date": "born", "cutoff": 2020} | options
        report = gp.split(phenotypes=tmp_path / name, output=tmp_path / "out", **options)
        return report, {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    return split


def test_focal_animals_have_a_record_after_the_cut_off_and_none_before(split):
    report, files = split(RECORDS + "D,2019-01-01,NA\nD,2022-01-01,5\nE,2022-01-01,-999\n")
    assert files["partial.csv"].decode() == RECORDS[: RECORDS.index("C,")] + "D,2019-01-01,NA\n"
    assert files["focal.txt"].split() == [b"C", b"D"]
    assert [report.summary[key] for key in ("records_kept", "records_late", "focal")] == [2, 3, 2]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.data(), st.lists(st.booleans(), max_size=12), st.sampled_from([None, "-999"]))
def test_kept_lines_are_copied_byte_for_byte(tmp_path_factory, data, late, code):
    def choose(*options):
        return data.draw(st.sampled_from(options))

    mark, end = choose(",", ";", "\t", "     "), choose("\n", "\r\n", "\r")
    encoding, packed = choose("utf-8", "utf-8-sig", "cp1252", "utf-16"), choose("", ".gz")
    remark = choose("é", '"a; b, c"', *[f'"two{end}lines"'] * (mark == ","))
    whole = kept = choose("", f"Export of May{end}") + mark.join(["id", "x", "milk", "year"]) + end
    for n, is_late in enumerate([False, *late, True]):
        line = mark.join([f"A{n}", remark, "{}", str(2019 + 2 * is_late)]) + end
        between = choose("", "", end)
        whole += line.format(f"{n % 3}.10") + between
        kept += (line.format(code) if code else "") if is_late else line.format(f"{n % 3}.10")
        kept += between
    folder, pack = tmp_path_factory.mktemp("split"), gzip.compress if packed else bytes
    (path := folder / f"a.b.dat{packed}").write_bytes(pack(whole.encode(encoding)))
    gp.split(phenotypes=path, date="year", cutoff=2020, set_missing=code, output=folder)
    written = (folder / f"partial.dat{packed}").read_bytes()
    assert (gzip.decompress(written) if packed else written) == kept.encode(encoding)


def test_several_cut_offs_and_a_day(split):
    report, files = split(cutoff=["2021-01-01", 2019], most_before=1)
    assert report.table.cutoff.tolist() == ["2019", "2021-01-01"]
    assert files["partial_2021-01-01.csv"].count(b"\n") == 4
    assert (files["focal_2019.txt"].split(), files["focal_2021-01-01.txt"].split()) == (
        [b"B", b"C"],
        [b"B"],
    )


SOLVERS = "".join(f"  {n % 2 + 1} {n + 11:4} {2018 + n} {n + 10.5:8.2f} 1\n" for n in range(5))


def test_a_solvers_data_has_no_header_and_keeps_its_columns_in_place(split):
    with pytest.raises(InputError, match=r"column 1 or column 2. Say which, as with id=2"):
        split(SOLVERS, "data", date=3)
    _, files = split(SOLVERS, "data", date=3, id=2, trait=4, set_missing=0)
    assert files["partial"].decode() == SOLVERS.replace("13.50", "    0").replace("14.50", "    0")
    assert files["focal.txt"].split() == [b"14", b"15"]


def test_dates_may_come_from_the_animal_table(split):
    animals = pd.DataFrame({"id": ["C", "B", "007"], "birth": ["13.01.2015", "02.03.2021", None]})
    options = {"date": "birth", "animals": animals}
    with pytest.raises(InputError, match=r"line 2: 007 has no date.*undated"):
        split(**options)
    _, files = split(**options, undated="early")
    assert [line[:1] for line in files["partial.csv"].split()] == [b"i", b"0", b"C"]


def test_only_the_named_trait_of_a_long_table_is_set_to_missing(split):
    text = "id,born,trait,value\nA,2019,fat,1\nB,2021,fat,2\nB,2021,milk,3\nA,2019,milk,4\n"
    _, files = split(text, trait="milk", set_missing="NA")
    assert files["partial.csv"].decode() == text.replace("milk,3", "milk,NA")


def test_a_workbook_gives_a_workbook_whose_text_stays_text(tmp_path):
    book = openpyxl.Workbook()
    for row in [["id", "year", "y"], ["007", 2019, 1.5], ["=1+1", 2020, 2], ["C", 2021, 3]]:
        book.active.append(row)
    book.active["A3"].data_type = "s"
    book.save(tmp_path / "a.xlsx")
    gp.split(phenotypes=tmp_path / "a.xlsx", date="year", cutoff=2020, output=tmp_path)
    sheet = openpyxl.load_workbook(tmp_path / "partial.xlsx", data_only=True).active
    assert list(sheet.values) == [("id", "year", "y"), ("007", 2019, 1.5), ("=1+1", 2020, 2)]


@pytest.mark.parametrize("kind", ["sire", "dam"])
def test_parents_are_chosen_by_their_recorded_offspring(kind):
    rng = np.random.default_rng(4)
    year = rng.integers(2018, 2023, 400)
    parents = {side: [f"{side}{n}" for n in rng.integers(0, 30, 400) + 8 * year] for side in "sd"}
    herd = pd.DataFrame({"id": [f"A{n}" for n in range(400)], "sire": parents["s"]})
    herd["dam"] = parents["d"]
    records = pd.DataFrame({"id": herd.id, "year": year, "y": rng.normal(size=400)})
    records = pd.concat([records, records.assign(year=year + 1)])
    rule = {"focal": f"{kind}s", "most_before": 1, "least_after": 3}
    report = gp.split(phenotypes=records, date="year", cutoff=2020, pedigree=herd, **rule)
    before, after = Counter(herd[kind][year <= 2020]), Counter(herd[kind][year > 2020])
    expected = {p: (before[p], n) for p, n in after.items() if n >= 3 and before[p] <= 1}
    found = report.tables["Focal animals"]
    assert dict(zip(found.id, zip(found.before, found.after, strict=True), strict=True)) == expected


def test_the_margins_without_a_pedigree_are_those_of_simulated_unrelated_animals():
    rng, n = np.random.default_rng(6), 200
    partial = rng.normal(0, 0.3**0.5, (2000, n))
    record = partial + rng.normal(0, (0.7 + 1) ** 0.5, partial.shape)  # h2 0.5
    change = 0.7 / 1.7 * (record - partial)
    slopes = (change * partial).sum(1) / (partial**2).sum(1)
    frame = pd.DataFrame({"id": range(2 * n), "year": [1, 2] * n, "y": rng.normal(size=2 * n)})
    found = gp.split(phenotypes=frame, date="year", cutoff=1, h2=0.5).summary
    assert found["slope_margin"] == pytest.approx(1.96 * slopes.std(), rel=0.06)
    assert found["bias_margin"] == pytest.approx(1.96 * change.mean(1).std(), rel=0.06)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cutoff": 2030}, "no record after the cut-off 2030: born runs from 2019 to 2021"),
        ({"cutoff": 2000}, "no record up to the cut-off 2000"),
        ({"cutoff": "spring"}, "is no year or day"),
        ({"cutoff": "2021-02-01"}, "No animal has at most 0 records"),
        ({"focal": "sires"}, "needs pedigree"),
        ({"set_missing": 2}, "line 3: milk is 2, the code"),
        ({"set_missing": "a b"}, "would break the line"),
    ],
)
def test_a_split_that_cannot_serve_an_audit_writes_nothing(split, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        split(**options)
    assert not (tmp_path / "out").exists()


def test_the_command_never_overwrites_its_input_or_an_earlier_split(tmp_path):
    (path := tmp_path / "partial.csv").write_text(RECORDS + "Total,,10.75\n")
    words = ["split", "--phenotypes", path, "--date", "born", "--cutoff", "2020", "-o"]
    assert "is one of the inputs" in refusal(*words, tmp_path, "--force")
    assert answer(*words, tmp_path / "out")["summary"]["focal"] == 1
    assert (tmp_path / "out/partial.csv").read_text() == RECORDS[: RECORDS.index("C,")]
    assert "already exists" in refusal(*words, tmp_path / "out")
    path.write_text(RECORDS.replace("\n", "\nTotal,,10.75\n", 1))
    answer(*words, tmp_path / "out", "--force")
    assert (tmp_path / "out/partial.csv").read_text() == RECORDS[: RECORDS.index("C,")]
