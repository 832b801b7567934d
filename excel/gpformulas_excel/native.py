"""Spreadsheet formulas that need no Python, traced from a formula's own hooks, checks included."""

import re
from collections.abc import Mapping
from functools import cache, reduce
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from gpformulas.declaring import UNCHECKED
from gpformulas.definition import Argument
from gpformulas.evaluation import Formula
from gpformulas.parameters import Parameter
from gpformulas.refusals import ROUNDING
from gpformulas_excel.names import excel_name, lambda_names
from gpformulas_excel.tracing import (
    CellError,
    Expr,
    UntraceableError,
    as_expr,
    call,
    concat,
    error,
    if_error,
    is_number,
)
from gpformulas_excel.tracing.expression import ATOM, COMPARISON, UNKNOWN
from gpformulas_excel.tracing.matrices import column, matrix
from gpformulas_excel.tracing.slots import filled, slot

LONGEST_FORMULA = 8192
MOST_MATRIX_ROWS = 500
"""A spreadsheet inverts a matrix anew wherever the formula has it, so a larger one gives #N/A."""


def native(formula: Formula, arguments: Mapping[str, Any], *, checked: bool = True) -> Expr:
    """The formula inlined on cells, ranges or constants. Bad input shows an error, never a number.

    `checked=False` leaves out the checks, for a cell whose inputs another cell has checked.
    """
    given = {name: as_expr(value) for name, value in arguments.items()}
    traced = _trace(formula, frozenset(given), checked)
    text = filled(traced, {name: part.operand(ATOM) for name, part in given.items()})
    needs_array = traced.needs_array or any(part.needs_array for part in given.values())
    return Expr(text, _value(formula, given), traced.binding, needs_array=needs_array)


def by_name(formula: Formula, arguments: Mapping[str, Any]) -> Expr:
    """A call of `GP_<NAME>`, for the add-in or a LAMBDA to answer."""
    given = {name: as_expr(value) for name, value in arguments.items()}
    texts = ",".join(given[a.name].text if a.name in given else "" for a in formula.arguments)
    needs_array = any(part.needs_array for part in given.values())
    text = f"{excel_name(formula)}({texts.rstrip(',')})"
    return Expr(text, _value(formula, given), needs_array=needs_array)


def as_lambda(formula: Formula) -> str:
    """The definition of `GP_<NAME>` as a workbook stores it."""
    spelled = dict(zip((a.name for a in formula.arguments), lambda_names(formula), strict=True))
    declared, used = [], {}
    for argument in formula.arguments:
        name, default = spelled[argument.name], argument.default
        declared.append(f"_xlpm.{name}" if default is None else f"_xlop.{name}")
        used[argument.name] = f"_xlpm.{name}"
        if default is not None:
            fallback = used[default] if isinstance(default, str) else as_expr(default).text
            used[argument.name] = f"IF(_xlfn.ISOMITTED(_xlpm.{name}),{fallback},_xlpm.{name})"
    traced = _trace(formula, frozenset(used), True)
    for name in (a.name for a in formula.arguments if a.default is not None):
        if (conditions := _when_omitted(formula, name)) is not None:
            holds = np.where(_logical(f"_xlfn.ISOMITTED(_xlpm.{spelled[name]})"), conditions, 1)
            # An input that is no number fails further in, with its own error.
            traced = _provided([if_error(holds, 1)], traced, error("#NUM!"))
    body = filled(traced, used)
    return f"_xlfn.LAMBDA({','.join(declared)},{body})"


def on_first_cells(formula: Formula) -> tuple[Expr, dict[str, str]]:
    """The formula to paste, and where it looks: a column for each argument, under its header."""
    if formula.kind == "matrix":
        names = dict(zip((a.name for a in formula.arguments), lambda_names(formula), strict=True))
        pasted = native(formula, {name: Expr(at, UNKNOWN) for name, at in names.items()})
        return pasted, {name: f"cells named {at}" for name, at in names.items()}
    places = {}
    for place, argument in enumerate(formula.arguments):
        letter = xl_col_to_name(place)
        places[argument.name] = f"{letter}2:{letter}10001" if argument.dims else f"{letter}2"
    return native(formula, {name: Expr(at, UNKNOWN) for name, at in places.items()}), places


def as_typed(text: str) -> str:
    """A stored formula as a user types it, without the file format's prefixes."""
    return "=" + re.sub(r"_xlfn\.|_xlpm\.", "", re.sub(r"_xlop\.(\w+)", r"[\1]", text))


@cache
def why_not_native(formula: Formula) -> str:
    """Why a formula is a UDF only, or "" if it has native forms."""
    try:
        longest = len(as_lambda(formula))
        _trace(formula, frozenset(a.name for a in formula.arguments if a.default is None), True)
    except UntraceableError as reason:
        return str(reason)
    if longest > LONGEST_FORMULA:
        return f"it would take {longest:,} characters, and Excel allows {LONGEST_FORMULA:,}"
    return ""


def native_limits(formula: Formula) -> str:
    """In what the native forms of a matrix formula fall short of Python's, or ""."""
    if formula.kind != "matrix" or why_not_native(formula):
        return ""
    verdicts = formula.validate(_slots(formula, frozenset(a.name for a in formula.arguments)))
    unchecked = any(holds is UNCHECKED for holds, _ in verdicts)
    return (
        f"The native forms need Excel 2013, and give #N/A past {MOST_MATRIX_ROWS} rows in a matrix."
        + " They do not check that it is positive semi-definite," * unchecked
        + " but still refuse a result outside its bounds." * unchecked
    )


def _slots(formula: Formula, given: frozenset[str]) -> dict[str, Any]:
    """A ‹slot› for each given argument, and the defaults of the others."""
    values: dict[str, Any] = {"omitted": frozenset(a.name for a in formula.arguments) - given}
    lengths = _lengths(formula)
    for argument in formula.arguments:
        cells, default, dims = slot(argument.name), argument.default, argument.dims
        if argument.name not in given and default is not None:
            values[argument.name] = values[default] if isinstance(default, str) else default
        elif argument.shape == "matrix":
            values[argument.name] = matrix(cells)
        elif argument.shape == "number" and dims and dims[0] in lengths:
            values[argument.name] = column(cells, lengths[dims[0]][0])
        elif dims and (lengths or argument.shape == "number"):
            raise UntraceableError(f"the shape of {argument.name} has no native form")
        else:
            values[argument.name] = Expr(cells, UNKNOWN, over=cells if dims else "")
    return values


def _lengths(formula: Formula) -> dict[str, list[str]]:
    """For each axis of the matrices, every formula that must give its length."""
    lengths: dict[str, list[str]] = {}
    for argument in (a for a in formula.arguments if a.shape == "matrix"):
        for dim, size in zip(argument.dims, matrix(slot(argument.name)).sizes, strict=True):
            lengths.setdefault(dim, []).append(size)
    return lengths


def _when_omitted(formula: Formula, name: str) -> Any:
    """The condition, if there is one, that holds only where this argument is left out."""
    values = _slots(formula, frozenset(a.name for a in formula.arguments))
    always, omitted = (
        _distinct([holds for holds, _ in formula.validate(values | {"omitted": frozenset(names)})])
        for names in ([], [name])
    )
    further = [condition for text, condition in omitted.items() if text not in always]
    return reduce(np.logical_and, further) if further else None


@cache
def _trace(formula: Formula, given: frozenset[str], checked: bool) -> Expr:
    """The formula with a ‹slot› for each given argument. Tracing once serves every cell."""
    values = _slots(formula, given)
    try:
        with np.errstate(all="ignore"):
            result = as_expr(formula.compute(values))
            if result.over or len(result.sizes) > 1:
                raise UntraceableError("it gives more than one value")
            return _checked(formula, values, result) if checked else result
    except UntraceableError:
        raise
    except Exception as failure:
        raise UntraceableError(f"it does something that cannot be traced ({failure})") from failure


def _checked(formula: Formula, values: dict[str, Any], result: Expr) -> Any:
    given = [a for a in formula.arguments if a.name not in values["omitted"]]
    conditions = [
        *(compare(values[a.name], limit) for a in given for compare, limit in a.parameter.bounds),
        *(holds for holds, _ in formula.validate(values)),
        *(holds for holds, _ in formula.validate({**values, "result": result})),
        *_within(result, formula.result),
    ]
    refused = error("#NUM!")
    guarded = if_error(_provided(conditions, result, refused), refused)
    numbers = [values[a.name] for a in given if not a.dims]
    # Joining the cells to the error lets an error that is already in one of them carry through.
    not_numbers = concat(*numbers, "", error("#VALUE!"))
    guarded = _provided([*map(is_number, numbers)], guarded, not_numbers)
    if formula.kind == "matrix":
        guarded = _fitting(formula, [a for a in given if a.dims], guarded)
    for dims in dict.fromkeys(a.dims for a in given if a.shape == "vector"):
        guarded = _paired([values[a.name].text for a in given if a.dims == dims], guarded)
    if result.needs_array:
        # A range of numbers would be paired with the vectors instead of giving scenarios.
        single = [_logical(f"ROWS({n.text})*COLUMNS({n.text})=1") for n in numbers]
        guarded = _provided(single, guarded, error("#VALUE!"))
    return guarded


def _within(result: Expr, parameter: Parameter) -> list[Any]:
    low, high = parameter.ge, parameter.le
    if low is not None and high is not None:
        # One comparison, so that the text holds one more copy of the result and not two.
        middle = (low + high) / 2
        return [abs(result - middle if middle else result) <= high - middle + ROUNDING]
    slack = {low: -ROUNDING, high: ROUNDING}
    return [compare(result, limit + slack.get(limit, 0)) for compare, limit in parameter.bounds]


def _provided(conditions: list[Any], value: Any, otherwise: Expr) -> Any:
    distinct = _distinct(conditions)
    return (
        np.where(reduce(np.logical_and, distinct.values()), value, otherwise) if distinct else value
    )


def _distinct(conditions: list[Any]) -> dict[str, Any]:
    """Each as one truth, by its text, less those that always hold or cannot be traced."""
    traced = (as_expr(condition) for condition in conditions if condition is not UNCHECKED)
    whole: list[Any] = [np.all(c) if c.over or c.sizes else c for c in traced]
    return {condition.text: condition for condition in whole if condition.text != "1"}


def _fitting(formula: Formula, arguments: list[Argument], value: Any) -> Any:
    """The ranges are all numbers, agree on the length of each axis, and are not too large."""
    lengths, slots = _lengths(formula), {a.name: slot(a.name) for a in arguments}
    cells = {name: f"ROWS({each})*COLUMNS({each})" for name, each in slots.items()}
    shaped = [f"{other}={first}" for first, *others in lengths.values() for other in others]
    for argument in (a for a in arguments if a.shape == "number"):
        own, length = slots[argument.name], lengths[argument.dims[0]][0]
        is_line = f"(MIN(ROWS({own}),COLUMNS({own}))=1)*({cells[argument.name]}={length})"
        shaped.append(f"({cells[argument.name]}=1)+{is_line}>0")
        # COUNT takes text for a number where it gets a value, and not a range.
        shaped.append(f"SUM(ISTEXT({own})+ISLOGICAL({own}))=0")
    rows = ",".join(f"ROWS({each})" for each in slots.values())
    value = _provided([_logical(f"MAX({rows})<={MOST_MATRIX_ROWS}")], value, error())
    value = _provided([*map(_logical, shaped)], value, error("#VALUE!"))
    every = ",".join(slots.values())
    # A sum lets an error that is already in a cell carry through.
    not_numbers = concat(call("SUM", Expr(every, UNKNOWN), value=UNKNOWN), error("#VALUE!"))
    return _provided([_logical(f"COUNT({every})={'+'.join(cells.values())}")], value, not_numbers)


def _logical(text: str) -> Expr:
    return Expr(text, UNKNOWN, COMPARISON, is_logical=True)


def _paired(ranges: list[str], value: Any) -> Any:
    """Each range is one row or column of the same shape; each place is all numbers or all blank."""
    first, *others = ranges
    alike = [f"{size}({other})={size}({first})" for other in others for size in ("ROWS", "COLUMNS")]
    shaped = [f"MIN(ROWS({first}),COLUMNS({first}))=1", *alike]
    blanks = "*".join(f'({each}="")' for each in ranges)
    rest = f"ROWS({first})*COLUMNS({first})-SUMPRODUCT(1*{blanks})"
    counts = "+".join(f"COUNT({each})" for each in ranges)
    # No range can hold more numbers than there are places left, so one sum checks them all.
    complete = [f"{counts}={len(ranges)}*({rest})", f"COUNT({first})>0"]
    for conditions in (complete, shaped):
        value = _provided([*map(_logical, conditions)], value, error("#VALUE!"))
    return value


def _value(formula: Formula, given: dict[str, Expr]) -> Any:
    """What the cell will show, from the same evaluator that Python uses."""
    values = {name: part.value for name, part in given.items()}
    for value in values.values():
        if isinstance(value, CellError):
            return value
    if any(value is None or isinstance(value, str | bool) for value in values.values()):
        return CellError("#VALUE!")
    if formula.kind == "matrix" and any(np.isnan(value).any() for value in values.values()):
        return CellError("#VALUE!")
    for dims in {a.dims for a in formula.arguments if a.shape == "vector"}:
        names = [a.name for a in formula.arguments if a.dims == dims and a.name in values]
        if len({np.size(values[name]) for name in names}) > 1:
            return CellError("#VALUE!")
        blank = np.isnan([np.ravel(values[name]) for name in names])
        if blank.all() or (blank != blank[0]).any():
            return CellError("#VALUE!")
        values.update((name, np.ravel(values[name])[~blank[0]]) for name in names)
    result = formula.evaluate(values).values
    return CellError("#NUM!") if np.isnan(result).all() else result.squeeze()[()]
