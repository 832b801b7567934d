"""`template functions`: each GP_ function as a LAMBDA, with a live example of each."""

from typing import Any

import numpy as np

from gpformulas.definition import Argument
from gpformulas.evaluation import Formula
from gpformulas.registry import formulas
from gpformulas_excel.layout import Area, Book
from gpformulas_excel.names import excel_usage
from gpformulas_excel.native import by_name, why_not_native
from gpformulas_excel.tracing import Expr, call
from gpformulas_excel.workbooks.formula_parts import describe, label_of

_HOW = {
    "native": (
        "Type a function such as =GP_DAETWYLER(1000,0.5,1000) in any cell of this workbook. It "
        "needs Excel 365 or 2024, on Windows, Mac or the web, and no Python. Add your own "
        "sheets here: the functions travel with the file."
    ),
    "udf": "These cells call the gpformulas add-in, which runs in Excel for Windows.",
}


def fill(book: Book) -> None:
    catalogue = book.sheet("Catalogue", [50, 62, 14], landscape=False)
    examples = book.sheet("Examples", [60] + [10] * _longest_example(), landscape=False)
    catalogue.title("Genomic prediction functions")
    catalogue.text(_HOW[book.cells])
    examples.title("Example inputs", "Edit a yellow cell, and the result in Catalogue follows.")
    about = book.sheet("Reference", [14, 106], landscape=False)
    about.title("Equations, assumptions and sources")
    families = dict.fromkeys(formula.family for formula in formulas.values())
    for family in families:
        members = [formula for formula in formulas.values() if formula.family == family]
        catalogue.heading(family.capitalize())
        table = catalogue.table(["Function", "What it gives", "Example"], len(members))
        table.fill(0, map(excel_usage, members), style="label")
        table.fill(1, [_summary(book, formula) for formula in members], style="label")
        results = [_example(book, examples, formula) for formula in members]
        table.fill(2, results, "#,##0.0000", "result")
        for formula in members:
            about.heading(excel_usage(formula))
            describe(about, formula)


def _is_available(book: Book, formula: Formula) -> bool:
    return book.cells == "udf" or not why_not_native(formula)


def _summary(book: Book, formula: Formula) -> str:
    if _is_available(book, formula):
        return formula.summary
    return f"{formula.summary} Only in the add-in, because {why_not_native(formula)}."


def _longest_example() -> int:
    values = (value for formula in formulas.values() for value in formula.example.values())
    return max((np.atleast_2d(value).shape[1] for value in values), default=1)


def _example(book: Book, page: Area, formula: Formula) -> Any:
    if not _is_available(book, formula):
        return "add-in only"
    # A LAMBDA would hide the add-in's function of the same name.
    if book.cells == "native":
        book.define(formula)
    if not formula.has_example:
        return "no example"
    page.heading(excel_usage(formula))
    given = [argument for argument in formula.arguments if argument.name in formula.example]
    result = by_name(formula, {a.name: _input(page, a, formula.example[a.name]) for a in given})
    return (
        call("INDEX", result, 1, 1, value=result.value.flat[0]) if np.ndim(result.value) else result
    )


def _input(page: Area, argument: Argument, example: Any) -> Expr:
    block = page.inputs(label_of(argument), np.atleast_2d(example).tolist(), argument.parameter)
    return block if np.ndim(example) else block[0]
