from pathlib import Path

import openpyxl
import pytest

import gpformulas as gp
from gpformulas.pipeline.settings_format import FORMAT
from gpformulas_excel.workbooks.audit_template import matching
from support.commands import answer, refusal, run
from support.herd import focal, herd, options, row, slope
from support.spreadsheets import beside, differences, recomputed, schema_faults, stored

HERD, FOCAL = herd(), focal()[:40]
SLOPE = "Dispersion: the slope of the later EBVs on the early ones"
ODD = {"007": (1, 2), 7: (2, 1), "1E5": (3, 5), 100000: (4, 3), "a*": (5, 7), "ab": (9, 9)}


def pasted(run, seed):
    return list(HERD[run].sample(frac=1, random_state=seed).items())


def odd(**more):
    return {
        "Partial": [(id_, ebvs[0]) for id_, ebvs in reversed(ODD.items())],
        "Whole": [(str(id_), ebvs[1]) for id_, ebvs in ODD.items()],
        "Focal": [["007"], ["7"], [], [" 1E5 "], [100000], ["a*"], [7]],
    } | more


CASES = {
    "full": {
        "Partial": pasted("partial", 1),
        "Whole": pasted("whole", 2),
        "Focal": [[animal] for animal in FOCAL.index],
        "Pedigree": list(HERD[["sire", "dam"]].itertuples()),
    },
    "odd": odd(),
    "missing": odd(Focal=[*odd()["Focal"], ["ghost"], ["AB"]]),
    "twice": odd(Partial=[*odd()["Partial"], ("7", 0)]),
    "text": odd(Whole=[("007", "0,5"), *odd()["Whole"][1:]]),
    "identical": odd(Whole=odd()["Partial"]),
    "few": odd(Focal=[["007"], ["7"]]),
    "wide": odd(Whole=[(id_, 0.5, ebv) for id_, ebv in odd()["Whole"]]),
    "spaced": odd(Partial=[*odd()["Partial"][:-1], ("007 ", 1)]),
    "coded": odd(Whole=[("007", -999), *odd()["Whole"][1:]]),
    "large": odd(Whole=[("007", -999), ("x", -900), ("y", 900), *odd()["Whole"][1:]]),
    "headless": odd(),
    "many": odd(Focal=[[n] for n in range(51)]),
    "padded": odd(Focal=[*odd()["Focal"], ["0100000"]]),
}
FULL = CASES["full"]
SHUFFLED = list(zip(HERD.index, HERD["whole"].sample(frac=1, random_state=3), strict=True))
WITH_A_SLIP = FULL | {"Partial": [*FULL["Partial"], ("x", 37.5)]}
BY_SEX = FULL | {"Animals": [(animal, "FM"[n % 2]) for n, animal in enumerate(HERD.index)]}
CASES |= {
    "unrelated": FULL | {"Whole": SHUFFLED},
    "unrelated alone": FULL | {"Whole": [row for row in SHUFFLED if row[0] in FOCAL.index]},
    "slip": WITH_A_SLIP,
    "kept": WITH_A_SLIP,
    "filtered": FULL,
    "condition": BY_SEX | {"Focal": []},
    "halves": BY_SEX,
    "swapped": FULL | {"Partial": FULL["Whole"], "Whole": FULL["Partial"]},
    "shifted": FULL | {"Whole": [(animal, ebv + 3) for animal, ebv in FULL["Whole"]]},
}
SETTINGS = {
    "kept": {"read": "partial.keep=all"},
    "condition": {"focal": "sex=F"},
    "halves": {"ebv_kind": "epd", "by": "sex", "var_g": 0.5},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "MOST_FOCAL", 50)
        result = run("template", "audit", "-o", folder / "empty.xlsx")
    assert result.exit_code == 0, result.output
    for name, sheets in CASES.items():
        book = openpyxl.load_workbook(folder / "empty.xlsx")
        for sheet, rows in sheets.items():
            for number, cells in enumerate(rows, 2):
                for column, value in enumerate(cells, 1):
                    book[sheet].cell(number, column, value)
        usual = {"name": "yield", "var_g": 2, "same_base": "yes"}
        for setting, value in (usual | SETTINGS.get(name, {})).items():
            beside(book["Settings"], setting).value = value
        if "Animals" in sheets:
            book["Animals"]["B1"] = "sex"
        if name == "filtered":
            book["Focal"].row_dimensions[5].hidden = True
        if name == "headless":
            book["Focal"]["A1"] = "ab"
        book.save(folder / f"{name}.xlsx")
    return folder


@pytest.fixture(scope="module")
def books(folder):
    names = ["empty", *CASES]
    return dict(zip(names, recomputed(*(folder / f"{n}.xlsx" for n in names)), strict=True))


def test_the_empty_template_is_valid_and_shows_no_figure(folder, books):
    assert differences(stored(folder / "empty.xlsx"), books["empty"]) == []
    assert schema_faults(folder / "empty.xlsx") == []
    assert beside(books["empty"]["Settings"], "format").value == FORMAT
    with pytest.raises(gp.InputError, match="xlsx#Partial"):
        gp.audit(folder / "empty.xlsx")


@pytest.mark.parametrize("case", ["full", "odd", "missing"])
def test_it_matches_by_id_and_computes_what_python_does(folder, books, case):
    # The sheet takes AB for another animal than ab, where Python would ask.
    read = {f"{run}.case": "keep" for run in ("partial", "whole", "focal")}
    report = gp.audit(folder / f"{case}.xlsx", var_g_focal=2, read=read)
    for figure in report.table.itertuples():
        label = gp.formulas[figure.statistic].summary.rstrip(".")
        assert beside(books[case]["Audit"], label).value == pytest.approx(figure.value)
    assert figure.n == (40 if case == "full" else 5)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("empty", "Paste into the Partial"),
        ("odd", "Ready, but see below. 5 focal animals"),
        ("missing", "Ready, but with 2 left out (ghost is not in Partial)"),
        ("twice", "Stop: 7 is in Partial twice"),
        ("text", "Stop: 007 has no number in Whole"),
        ("identical", "Stop: the focal animals' EBVs are identical"),
        ("few", "Stop: too few animals"),
        ("wide", "Stop: Partial and Whole must each hold just two columns"),
        ("spaced", "Stop: some ids in Partial or Whole start or end with a space"),
        ("coded", "Stop: the EBV of 007 in Whole is -999, far from"),
        ("large", "Ready"),
        ("full", "Ready: 40 focal animals"),
        ("unrelated", "Stop: the two runs do not match"),
        ("unrelated alone", "Stop: the EBVs correlate at"),
        ("slip", "Stop: the EBV of x in Partial is 37.5, far from"),
        ("kept", "Ready: 40 focal animals"),
        ("padded", "Stop: 0100000 has no leading zeros in Partial"),
        ("filtered", "Stop: rows of the Focal sheet are hidden"),
        ("condition", "Stop: only gpformulas audit"),
        ("swapped", "Ready, but see below"),
        ("shifted", "Ready, but see below"),
        ("headless", "Stop: cell A1 of the Focal sheet must say id"),
        ("many", "Stop: this workbook matches 50 focal animals"),
    ],
)
def test_it_says_what_is_wrong_and_then_shows_no_figure(books, case, words):
    sheet = books[case]["Audit"]
    assert sheet["A3"].value.startswith(words)
    assert bool(beside(sheet, SLOPE).value) == words.startswith("Ready")


@pytest.mark.parametrize(
    ("case", "words"),
    [("swapped", "are swapped"), ("shifted", "different bases"), ("halves", "above 1")],
)
def test_it_cautions_where_a_figure_may_mislead(books, case, words):
    assert words in books[case]["Audit"]["A4"].value
    assert not books["full"]["Audit"]["A4"].value


def test_the_command_stops_and_goes_on_where_the_workbook_does(folder):
    for case, words in {"unrelated": "do not match", "slip": "37.5"}.items():
        with pytest.raises(gp.InputError, match=words):
            gp.audit(folder / f"{case}.xlsx")
    assert row(gp.audit(folder / "kept.xlsx"), "lr_dispersion").n == 40


def test_the_animals_sheet_gives_groups_and_conditions_and_epds_are_doubled(folder, books):
    table = gp.audit(folder / "halves.xlsx").table
    bias = table[table["statistic"] == "lr_bias"]
    assert sorted(bias["n"]) == [20, 20, 40]
    label = gp.formulas["lr_bias"].summary.rstrip(".")
    shown = beside(books["halves"]["Audit"], label).value
    assert shown == pytest.approx(2 * (FOCAL["partial"] - FOCAL["whole"]).mean())
    assert shown == pytest.approx(bias["value"].iloc[0])
    assert row(gp.audit(folder / "condition.xlsx"), "lr_bias").n == len(HERD) // 2


def test_each_sheet_of_data_prints_one_page(folder):
    book = openpyxl.load_workbook(folder / "empty.xlsx")
    shown = [sheet for sheet in book if sheet.sheet_state == "visible"]
    assert [sheet.title for sheet in shown if not sheet.print_area] == ["Audit", "Settings"]


def test_the_command_reads_it_back_into_a_new_file(folder):
    filled = folder / "full.xlsx"
    before = filled.read_bytes()
    result = run("audit", filled)
    assert result.exit_code == 0, result.output
    assert filled.read_bytes() == before
    expected = row(gp.audit(**options(focal=FOCAL.index)), "lr_dispersion")
    front = stored(folder / "full-audit.xlsx")["Verdict"]
    found = [beside(front, "Spread, as a slope", n).value for n in (1, 2, 3)]
    assert found == pytest.approx([expected.verdict, slope(FOCAL), expected.low])
    again = answer("audit", folder / "full-audit.xlsx")
    assert again["table"][1]["low"] == pytest.approx(expected.low)
    assert "already exists" in refusal("audit", filled)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_filled_workbook_of_every_format_stays_readable(version):
    """These files are never written again. A new format adds one."""
    report = gp.audit(Path(__file__).with_name(f"filled_audit_format_{version}.xlsx"))
    # By hand, from partial = 1 to 12 and whole = partial / 2 + (1, -1, -1, 1) repeated.
    assert row(report, "lr_bias", trait="Fleece").value == pytest.approx(3.25)
    assert row(report, "lr_bias").value_in_sd == pytest.approx(3.25 / 2)
    assert row(report, "lr_dispersion").value == pytest.approx(0.5)
    assert report.summary["traits"]["Fleece"]["A_mean"] == pytest.approx(0.25 * 2 / 11)
    assert report.summary["tolerances"]["slope_low"] == 0.8
    assert report.assessments[0].data.settings.same_base
