"""The calls that the self-test makes, and what must come of each."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from gpformulas.errors import PluginError
from gpformulas.evaluation import Formula
from gpformulas.parameters import Parameter
from gpformulas_excel.layout import Area, Book
from gpformulas_excel.names import excel_name, excel_usage
from gpformulas_excel.native import by_name
from gpformulas_excel.tracing import CellError, Expr, as_expr

NOT_RUN = "not run"
NUM, VALUE, DIV0 = CellError("#NUM!"), CellError("#VALUE!"), CellError("#DIV/0!")
# Past the 65,536 rows at which some versions of Excel cut an array on its way to or from VBA.
MANY_ROWS = 70_000

Placing = Callable[[str, Any], Expr]
"""Puts a named value, vector or matrix into cells, and returns the reference."""


@dataclass(frozen=True)
class Case:
    function: str
    description: str
    call: Expr
    expected: float | str | CellError
    only_if: str = ""


def example_of(formula: Formula) -> dict[str, Any]:
    """The formula's example, or nothing if it does not run."""
    try:
        formula(**formula.example)
    except (ValueError, PluginError):
        return {}
    return {name: np.asarray(value, float).tolist() for name, value in formula.example.items()}


def formula_cases(
    tested: list[Formula], apply: Callable[[Formula, Mapping[str, Any]], Expr], place: Placing
) -> Iterator[Case]:
    for formula in tested:
        for description, inputs, expected in _trials(formula):
            call = apply(formula, {name: place(name, value) for name, value in inputs.items()})
            if np.size(expected) > 1:
                call = Expr(f"SUM({call.text})", None, needs_array=True)
                description += ", summed"
            known = expected if isinstance(expected, CellError) else float(np.sum(expected))
            yield Case(excel_name(formula), description, call, known)


def _trials(formula: Formula) -> Iterator[tuple[str, dict[str, Any], Any]]:
    """A description, the inputs, and what must come of them."""
    example, first = example_of(formula), formula.arguments[0]
    yield "The example", example, formula(**example)

    required = {a.name: example[a.name] for a in formula.arguments if a.default is None}
    if required and required != example and not (bare := formula.evaluate(required)).failed.any():
        yield "Optional arguments left out", required, bare.values
    if bounded := next((a for a in formula.arguments if a.parameter.bounds and not a.dims), None):
        outside = _outside(bounded.parameter)
        yield (
            f"{bounded.name} = {outside:g} is out of bounds",
            example | {bounded.name: outside},
            NUM,
        )

    for words, content, error in (
        ("A number stored as text", "1", VALUE),
        ("A blank", None, VALUE),
        ("An error cell", DIV0, DIV0),
    ):
        spoilt = np.array(example.get(first.name, 0.0), dtype=object)
        spoilt.flat[0] = content
        partners = [a.name for a in formula.arguments if a.dims == first.dims and a.name in example]
        if content is not None or first.shape != "vector" or len(partners) > 1:
            yield f"{words} in {first.name}", example | {first.name: spoilt}, error

    vectors = [a.name for a in formula.arguments if a.shape == "vector"]
    if formula.kind == "statistic" and len(vectors) > 1 and not formula.result.dims:
        gapped = {name: [example[name][0], None, *example[name][1:]] for name in vectors}
        yield "A row that is blank throughout is skipped", example | gapped, formula(**example)
        if len({a.dims for a in formula.arguments if a.dims}) == 1:
            shorter = {vectors[0]: example[vectors[0]][1:]}
            yield "Ranges of unequal length", example | shorter, VALUE


def _outside(parameter: Parameter) -> float:
    compare, limit = parameter.bounds[-1]
    return limit - 1 if compare(limit + 1, limit) else limit + 1


def lambda_cases(book: Book, tested: list[Formula], place: Placing, inputs: Area) -> Iterator[Case]:
    probe = Expr("_xlfn.LAMBDA(_xlpm.x,_xlpm.x)(1)", NOT_RUN)
    has_lambda = f"ISNUMBER({inputs.result('1 if LAMBDA works', probe, '0').text})"
    for formula in tested:
        book.define(formula)
    for case in formula_cases(tested, by_name, place):
        description = f"LAMBDA: {case.description}"
        yield replace(case, description=description, only_if=has_lambda)
    squares = "_xlfn.LAMBDA(_xlpm.x_,SUM(_xlpm.x_*_xlpm.x_))"
    book.workbook.define_name("GP_SQUARES", f"={squares}")
    call = Expr(f"GP_SQUARES({place('whole range', [1.0, 2.0, 3.0]).text})", None)
    yield Case("LAMBDA", "LAMBDA: A range is not cut to one value by @", call, 14.0, has_lambda)


def addin_cases(tested: list[Formula], place: Placing, inputs: Area) -> Iterator[Case]:
    """What the add-in does for every formula, tried on the first closed form with a bound."""

    def whole(text: str) -> Expr:
        return Expr(text, None, needs_array=True)

    yield Case("GP_LIST", "Starts with its heading", whole("INDEX(GP_LIST(),1,1)"), "Function")
    yield Case("GP_HELP", "An unknown name", whole('GP_HELP("no such")'), VALUE)
    suitable = (f for f in tested if f.kind == "closed form" and f.arguments[0].parameter.bounds)
    if (formula := next(suitable, None)) is None:
        return
    name, example, first = excel_name(formula), example_of(formula), formula.arguments[0]
    good, value = example[first.name], formula(**example)
    bad = _outside(first.parameter)

    def call(cells: str) -> str:
        return by_name(formula, example | {first.name: Expr(cells, good)}).text

    down, across = (call(place(first.name, x).text) for x in ([good, bad], [[bad, good]]))
    many = call(f"ROW($1:${MANY_ROWS})*0+{as_expr(good).text}")
    sentence = formula.evaluate(example | {first.name: bad}).why()
    refusal = call(as_expr(bad).text)
    refused = inputs.result("A refused call", Expr(refusal, NOT_RUN)).text
    others = [as_expr(example[a.name]).text for a in formula.arguments[1:] if a.name in example]

    def solve(target: float | str) -> str:
        return f'GP_SOLVE("{name}","{first.name}",{",".join([as_expr(target).text, *others])})'

    for function, description, text, expected in (
        ("GP_SOLVE", f"Finds the example's {first.name}", solve(value), good),
        ("GP_SOLVE", "A target that is text", solve("high"), VALUE),
        ("GP_HELP", "Starts with the call", f'INDEX(GP_HELP("{name}"),1,1)', excel_usage(formula)),
        ("GP_WHY", "Explains a call", f"GP_WHY({refusal})", sentence),
        ("GP_WHY", "Explains a cell", f"GP_WHY({refused})", sentence),
        (name, "A column of scenarios: the good row", f"INDEX({down},1,1)", value),
        (name, "A column of scenarios: the bad row", f"INDEX({down},2,1)", NUM),
        (name, "A row of scenarios stays a row", f"INDEX({across},1,2)", value),
        (
            name,
            "IFERROR catches a refusal",
            f"IFERROR({refusal},{call(as_expr(good).text)})",
            value,
        ),
        (name, f"{MANY_ROWS:,} scenarios at once", f"COUNT({many})", float(MANY_ROWS)),
        (name, f"The last of {MANY_ROWS:,} results", f"INDEX({many},{MANY_ROWS},1)", value),
    ):
        yield Case(function, description, whole(text), expected)


def whole_column_cases(book: Book, tested: list[Formula]) -> Iterator[Case]:
    suitable = (f for f in tested if all(a.dims == ("individuals",) for a in f.arguments))
    if (formula := next(suitable, None)) is None:
        return
    example = example_of(formula)
    sheet = book.sheet("Columns", [11] * len(example), hidden=True).sheet
    for column, values in enumerate(example.values()):
        sheet.worksheet.write_column(1, column, values)
    columns = [
        f"{sheet.prefix}${letter}:${letter}" for letter in map(xl_col_to_name, range(len(example)))
    ]
    call = Expr(f"{excel_name(formula)}({','.join(columns)})", None)
    yield Case(excel_name(formula), "Whole columns", call, formula(**example))
