"""The self-test passes where the functions work, fails where they do not, and stores no pass."""

import re
from dataclasses import replace

import ironcalc
import pytest

import gpformulas as gp
from gpformulas_excel.layout import Book
from gpformulas_excel.workbooks import selftest
from gpformulas_excel.worksheet import calls
from gpformulas_excel.worksheet.catalogue import functions
from support.addin import Excel, build_addin
from support.spreadsheets import recomputed, schema_faults, stored
from support.windows import most_real


def write(folder, cells, many_rows=300):
    """The VBA interpreter would take long over the real number of rows."""
    book, path = Book(cells), folder / f"{cells}.xlsx"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gpformulas_excel.workbooks.selftest.cases.MANY_ROWS", many_rows)
        selftest.fill(book)
    book.save(path)
    return path


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("selftest")
    return {cells: write(folder, cells) for cells in ("udf", "native")}


def cases(rows):
    rows = list(rows)
    return rows[[row[0] for row in rows].index("Function") + 1 :]


def run_with_addin(path, folder, windows=None):
    excel = Excel(build_addin(folder), path, windows)
    excel.recalculate()
    rows = excel.value(f"A1:E{stored(path).active.max_row}")
    return rows[1][:2], [row for row in cases(rows) if row[4] != "PASS"]


@pytest.mark.parametrize("cells", ["udf", "native"])
def test_the_stored_state_is_not_run(books, cells):
    sheet = stored(books[cells]).active
    assert sheet["A2"].value == "NOT RUN"
    assert {row[3:] for row in cases(sheet.values)} == {("not run", "not run")}
    assert schema_faults(books[cells]) == []


def test_every_function_is_called_on_good_and_on_bad_input(books):
    rows = cases(stored(books["udf"]).active.values)
    assert {row[0] for row in rows} == {function.name for function in functions()}
    for name in gp.formulas:
        expected = [row[2] for row in rows if row[0] == f"GP_{name.upper()}"]
        assert "#VALUE!" in expected
        assert any(isinstance(each, float | int) for each in expected)


def test_it_passes_with_the_addin(books, tmp_path):
    verdict, failed = run_with_addin(books["udf"], tmp_path, most_real())
    assert failed == []
    assert verdict[0] == "PASS"
    assert re.fullmatch(r"(\d+) of \1 cases passed", verdict[1])


def test_one_function_that_is_slightly_wrong_fails_it(books, tmp_path, monkeypatch):
    def call(formula, given, sound=calls.call):
        answer = sound(formula, given)
        [[first, *_], *_] = answer.rows
        is_spoilt = formula.name == "karaman" and not answer.errors
        return replace(answer, rows=[[first * (1 + 1e-7)]]) if is_spoilt else answer

    monkeypatch.setattr(calls, "call", call)
    verdict, failed = run_with_addin(books["udf"], tmp_path)
    assert verdict[0] == "FAIL"
    assert [row[:2] for row in failed] == [["GP_KARAMAN", "The example"]]


def test_in_libreoffice_the_inlined_cases_pass_and_no_addin_case_does(books):
    native, udf = (book.active for book in recomputed(books["native"], books["udf"]))
    for _, case, *_, result in cases(native.values):
        assert result == ("skipped" if case.startswith("LAMBDA") else "PASS")
    assert native["A2"].value == "PASS"
    assert (udf["A2"].value, udf["B2"].value[:5]) == ("FAIL", "0 of ")


def test_the_lambda_cases_pass_where_an_ordinary_cell_would_cut_ranges_to_one_value(
    books, tmp_path
):
    verdict, failed = run_with_addin(books["native"], tmp_path)
    assert (verdict[0], failed) == ("PASS", [])


def test_the_lambda_cases_pass_in_ironcalc(books):
    model = ironcalc.load_from_xlsx(str(books["native"]), "en", "UTC")
    model.evaluate()
    rows = range(1, stored(books["native"]).active.max_row + 1)
    shown = cases([model.get_cell_value(0, row, column) for column in range(1, 6)] for row in rows)
    assert {row[4] for row in shown if row[1].startswith("LAMBDA")} == {"PASS"}
