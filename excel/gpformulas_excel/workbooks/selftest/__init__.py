"""A workbook with which users check every function in their own spreadsheet program."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from gpformulas.errors import listing
from gpformulas.registry import formulas
from gpformulas_excel.layout import Area, Book, colour_by_text
from gpformulas_excel.names import excel_name
from gpformulas_excel.native import by_name, native, why_not_native
from gpformulas_excel.tracing import CellError, Expr
from gpformulas_excel.workbooks.selftest.cases import (
    DIV0,
    NOT_RUN,
    NUM,
    VALUE,
    Case,
    Placing,
    addin_cases,
    example_of,
    formula_cases,
    lambda_cases,
    whole_column_cases,
)
from gpformulas_excel.workbooks.selftest.study_cases import study_cases

TOLERANCE = "1E-9"
ERROR_TYPES = {DIV0: 2, VALUE: 3, NUM: 6}


def fill(book: Book) -> None:
    page = book.sheet("Self-test", [28, 46, 30, 30, 10], landscape=False)
    inputs = book.sheet("Inputs", [18] + [11] * 6, landscape=False)
    place = _placing_on(inputs)
    examples = {formula: example_of(formula) for formula in formulas.values()}
    usable = [f for f in examples if examples[f] and (book.cells == "udf" or not why_not_native(f))]
    if book.cells == "udf":
        general = [*addin_cases(usable, place, inputs), *whole_column_cases(book, usable)]
        tried = [*general, *study_cases(book), *formula_cases(usable, by_name, place)]
        subject = "the gpformulas add-in"
    else:
        tried = [*formula_cases(usable, native, place), *lambda_cases(book, usable, place, inputs)]
        subject = "the native formulas"

    page.title(f"Self-test of {subject}")
    verdict = page.reserve(1)
    page.text(
        f"If it says {NOT_RUN.upper()}, click Enable Editing. To run it again, press Ctrl+Alt+F9. "
        + (
            "#NAME? means that the add-in is not loaded, and #N/A that Python did not start: "
            "run gpformulas excel doctor."
            if book.cells == "udf"
            else "In LibreOffice, press Ctrl+Shift+F9. There, and before Excel 2024, the LAMBDA "
            "cases are skipped."
        ),
        "note",
    )
    if untested := [excel_name(formula) for formula in examples if formula not in usable]:
        reason = "example that runs" if book.cells == "udf" else "native form or no example"
        page.text(f"Not tested, having no {reason}: {listing(untested, 50)}.", "note")
    _verdict(verdict, _table(page, tried), len(tried))


def _verdict(area: Area, results: str, cases: int) -> None:
    passed, skipped = (f'COUNTIF({results},"{word}")' for word in ("PASS", "skipped"))
    word = f'IF({passed}+{skipped}={cases},"PASS","FAIL")'
    count = f'{passed}&" of {cases} cases passed"&IF({skipped}>0,", "&{skipped}&" skipped","")'
    with area.beside(1, 4) as (left, right):
        cell = left.text(Expr(word, NOT_RUN.upper()), "lead")
        right.text(Expr(count, f"{cases} cases"), "lead")
    colour_by_text(cell, {"PASS": "good", "FAIL": "bad", NOT_RUN: "warning"})


def _table(page: Area, cases: list[Case]) -> str:
    """No stored value may look like a pass, since a preview shows them without computing."""
    table = page.table(["Function", "Case", "Expected", "Got", "Result"], len(cases), frozen=True)
    for row, case in enumerate(cases):
        table.put(row, "Function", case.function, style="label")
        table.put(row, "Case", case.description, style="label")
        shown = case.expected.code if isinstance(case.expected, CellError) else case.expected
        expected = table.put(row, "Expected", shown, style="result").text
        got = table.put(row, "Got", replace(case.call, value=NOT_RUN), style="result").text
        if isinstance(case.expected, CellError):
            agrees = f"ERROR.TYPE({got})={ERROR_TYPES[case.expected]}"
        elif isinstance(case.expected, str):
            agrees = f"EXACT({got},{expected})"
        else:
            close = f"ABS({got}-{expected})<={TOLERANCE}*MAX(1,ABS({expected}))"
            agrees = f"AND(ISNUMBER({got}),{close})"
        result = f'IFERROR(IF({agrees},"PASS","FAIL"),"FAIL")'
        if case.only_if:
            result = f'IF({case.only_if},{result},"skipped")'
        table.put(row, "Result", Expr(result, NOT_RUN), style="result")
    results = table.column("Result")
    colour_by_text(results, {"PASS": "good", "FAIL": "bad", "skipped": "muted"})
    return results.text


def _placing_on(page: Area) -> Placing:
    page.title("Inputs of the cases")

    @cache
    def block(name: str, rows: tuple[tuple[Any, ...], ...]) -> Expr:
        top, sheet = page.gap(len(rows)), page.sheet
        sheet.write(top, 0, name, sheet.formats("cell"))
        for (down, across), content in np.ndenumerate(np.array(rows, dtype=object)):
            cell = Expr("1/0", DIV0) if content == DIV0 else content
            sheet.write(top + down, 1 + across, cell, sheet.formats("result"))
        if len(rows) == len(rows[0]) == 1:
            return sheet.cell(top, 1, rows[0][0])
        contents = [content for row in rows for content in row]
        return sheet.cells(range(top, page.row), range(1, 1 + len(rows[0])), contents)

    def place(name: str, value: Any) -> Expr:
        contents = np.array(value, dtype=object)
        rows = contents if contents.ndim == 2 else contents.reshape(-1, 1)
        return block(name, tuple(map(tuple, rows)))

    return place
