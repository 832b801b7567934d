"""`template NAME`: a calculator for any one formula."""

from dataclasses import replace
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range_abs

from gpformulas.definition import Argument
from gpformulas.describing import requirements
from gpformulas.evaluation import Formula
from gpformulas_excel.layout import Area, Book, Cells
from gpformulas_excel.layout.sheet import MOST_COLUMNS, MOST_ROWS
from gpformulas_excel.names import excel_usage, lambda_names
from gpformulas_excel.native import MOST_MATRIX_ROWS, why_not_native
from gpformulas_excel.tracing import Expr, call, error, if_error, is_number
from gpformulas_excel.workbooks.formula_parts import LEGEND, describe, label_of

PASTE_ROWS = 20_000
MOST_RESULTS = 5000


def fill(book: Book, formula: Formula) -> None:
    page = book.sheet("Calculator", [48, 16, 44], landscape=False)
    page.title(formula.name, f"{formula.summary} {LEGEND}")
    page.heading("Result")
    answer = page.reserve(2)
    page.heading("Inputs")
    cells: dict[str, Any] = {}
    all_counted: list[Any] = []
    vectors = [argument for argument in formula.arguments if argument.shape == "vector"]
    if vectors:
        cells, all_counted = _vectors(book, page, formula, vectors)
    optional, lengths = {}, dict[tuple[str, ...], Expr]()
    for argument in (argument for argument in formula.arguments if argument.shape != "vector"):
        if not argument.dims:
            cells[argument.name] = _number(page, formula, argument, cells)
            continue
        pasted, filled, is_whole = _pasted(book, page, formula, argument)
        all_counted.append(is_whole)
        if argument.default is None:
            cells[argument.name] = pasted
            rows = call("ROWS", pasted, value=len(pasted.value))
            lengths.setdefault(argument.dims[:1], if_error(rows, 1))
        else:
            optional[argument.name] = pasted, filled == 0
    result = _applied(book, formula, cells, optional)
    for condition in all_counted:
        result = np.where(condition, result, error("#VALUE!"))
    _answer(book, answer, formula, result, lengths.get(formula.result.dims))
    page.heading("About the formula")
    describe(page, formula)
    page.fact("With the add-in", excel_usage(formula))


def _applied(
    book: Book, formula: Formula, cells: dict[str, Any], optional: dict[str, tuple[Expr, Expr]]
) -> Any:
    """An optional range that is empty is left out, which some checks must know."""
    if not optional:
        return book.apply(formula, cells)
    (name, (pasted, is_empty)), *others = optional.items()
    without, given = (
        _applied(book, formula, each, dict(others)) for each in (cells, cells | {name: pasted})
    )
    return np.where(is_empty, without, given)


def _number(page: Area, formula: Formula, argument: Argument, cells: dict[str, Any]) -> Expr:
    """An optional input starts at its default, so that an example cannot slip into real work."""
    start = formula.example.get(argument.name) if argument.default is None else argument.default
    note = ". ".join(requirements(replace(argument, default=None)))
    value = cells[start] if isinstance(start, str) else start
    return page.input(label_of(argument), value, argument.parameter, note=note)


def _count(cells: Cells, corners: tuple[int, int, int, int], value: int) -> Expr:
    """How many cells are filled in some other range of the same sheet."""
    return call("COUNTA", Expr(cells.sheet.prefix + xl_range_abs(*corners), None), value=value)


def _vectors(
    book: Book, page: Area, formula: Formula, vectors: list[Argument]
) -> tuple[dict[str, Any], list[Any]]:
    """Columns to paste into, and the condition that nothing was pasted past their end."""
    page.fact(", ".join(a.name for a in vectors), "Paste your values on the sheet Data.")
    sheet = book.sheet("Data", [32] * len(vectors), landscape=False)
    sheet.text(
        f"Replace the examples with up to {PASTE_ROWS:,} rows. "
        "Fill a row in every column, or in none.",
        "note",
    )
    table = sheet.table([label_of(argument) for argument in vectors], PASTE_ROWS, frozen=True)
    columns = {
        a.name: table.fill(at, formula.example.get(a.name, ()), "", "input", a.parameter)
        for at, a in enumerate(vectors)
    }
    beyond = _count(table.column(0), (sheet.row, 0, MOST_ROWS - 1, len(vectors) - 1), 0)
    return columns, [beyond == 0]


def _pasted(
    book: Book, page: Area, formula: Formula, argument: Argument
) -> tuple[Expr, Expr, Expr]:
    """A range that grows with what is pasted, its count of cells, and that it leaves none out."""
    is_optional = argument.default is not None
    example = np.atleast_2d(formula.example.get(argument.name, np.nan))
    sheet = book.sheet(argument.name, [36] + [10] * max(example.shape[1], 8))
    where = f"Paste it on the sheet {sheet.sheet.worksheet.name}."
    page.fact(label_of(argument), where + f" If left empty, {argument.default}." * is_optional)
    what = "a block of numbers" if argument.shape == "matrix" else "a column, or one value,"
    sheet.text(f"Paste {what} from the first yellow cell on, without labels.", "note")
    block = sheet.inputs(
        label_of(argument), [[None]] if is_optional else example.tolist(), argument.parameter
    )
    top, left = block.corners[:2]
    shape = (0, 0) if is_optional else example.shape
    rows = _count(block, (top, left, MOST_ROWS - 1, left), shape[0])
    columns = _count(block, (top, left, top, MOST_COLUMNS - 1), shape[1])
    filled = _count(block, (top, left, MOST_ROWS - 1, MOST_COLUMNS - 1), shape[0] * shape[1])
    cells = call("OFFSET", block[0], 0, 0, rows, columns, value=example)
    # A name keeps the formula short.
    name = lambda_names(formula)[list(formula.arguments).index(argument)]
    return book.name(name, cells), filled, filled == rows * columns


def _answer(book: Book, area: Area, formula: Formula, result: Expr, rows: Expr | None) -> None:
    label, note = formula.result.description, None
    reason = why_not_native(formula)
    needs_addin = bool(reason) or book.cells == "udf"
    if formula.result.dims or np.ndim(result.value):
        most = MOST_RESULTS if needs_addin else MOST_MATRIX_ROWS
        result, note = _results(book, label, result, rows, most), "The first. Results has them all."
    cell = area.result(label, result, "#,##0.000000", note, "answer")
    if needs_addin:
        because = f", because {reason}" if reason else ""
        area.text(f"This result needs the gpformulas add-in{because}.", "note")
    else:
        fault = "The inputs are incomplete, out of bounds, or do not fit together."
        area.text(np.where(is_number(cell), "", fault), "note")  # type: ignore[arg-type]


def _results(book: Book, label: str, result: Expr, rows: Expr | None, most: int) -> Expr:
    """A column of results, and its first cell. Excel 2016 and 2019 do not spill, so the formula
    stands in every row that it may need."""
    page = book.sheet("Results", [36, 16], landscape=False)
    if rows is None:
        page.text(label, "header")
        first: Expr = page.spill(result, "0.000000")[0]
        return first
    table = page.table([label, ""], most, frozen=True)
    page.print_first()
    values = np.ravel(result.value).tolist()
    stored = [getattr(x, "code", x) for x in values] + [""] * (most - len(values))
    cells = table.fill(0, stored, "0.000000")
    count = table.put(0, 1, rows, '0 "in all"').text
    text = f'IF({count}>{most},NA(),IF(ROW({table.column(1).text})-1>{count},"",{result.text}))'
    page.sheet.write_array(cells, text, "0.000000")
    return page.sheet.cell(*cells.corners[:2], values[0])
