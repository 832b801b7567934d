"""A formula applied to cells: one evaluation, however many scenarios the ranges hold."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Floats
from gpformulas.definition import Argument
from gpformulas.errors import counted
from gpformulas.evaluation import Formula, Outcome
from gpformulas_excel.worksheet.cells import (
    BLANK,
    ERRORS,
    MOST_CELLS,
    NUM,
    OMITTED,
    VALUE,
    CellArgument,
    CellResult,
    Position,
    RefusedError,
    error_for,
)

Evaluate = Callable[[dict[str, Floats]], Outcome]


def named(arguments: Sequence[Argument], given: Sequence[Any], usage: str) -> dict[str, Any]:
    if len(given) > len(arguments):
        raise RefusedError(VALUE, f"{usage} was given {counted(len(given), 'value')}.")
    pairs = zip(arguments, given, strict=False)
    return {argument.name: value for argument, value in pairs if value != OMITTED}


def call(formula: Formula, given: Mapping[str, Any]) -> CellResult:
    # A column of cells that each call the function on single numbers is its commonest use.
    if formula.kind == "closed form" and all(
        type(x) is float and isfinite(x) for x in given.values()
    ):
        values = formula.evaluate(given).values
        if not values.ndim and isfinite(values):
            return CellResult([[float(values)]])
    cells = {name: CellArgument.read(name, value) for name, value in given.items()}
    return over_scenarios(formula, cells, formula.evaluate)


def over_scenarios(
    formula: Formula, cells: Mapping[str, CellArgument], evaluate: Evaluate
) -> CellResult:
    """Vectors and matrices must be sound as a whole. Plain numbers fail scenario by scenario."""
    with_axes = {argument.name for argument in formula.arguments if argument.dims}
    numbers = [each for name, each in cells.items() if name not in with_axes]
    if with_axes:
        _carry_errors([each for name, each in cells.items() if name in with_axes or each.is_one])
    data = _data(formula, cells)
    shape = _common_shape(numbers)
    plain = {each.name: each.numbers.squeeze() if each.is_one else each.numbers for each in numbers}
    outcome = evaluate(data | plain)
    scenarios = () if shape == (1, 1) else shape
    unusable, culprit = _unusable(numbers, shape)

    # Each place in the result keeps its number in the outcome, however it is laid out.
    places = np.arange(outcome.values.size).reshape(outcome.values.shape)
    places = _laid_out(places, scenarios, _runs_across(formula, cells))
    scenario_of = places // (outcome.values.size // prod(shape))
    errors = unusable.flat[scenario_of]
    errors = np.where((errors == 0) & outcome.failed.flat[places], NUM, errors)

    def why(place: Position) -> str:
        scenario = int(scenario_of[place])
        if unusable.flat[scenario]:
            return numbers[int(culprit.flat[scenario])].complaint_in(shape, scenario)
        return outcome.why(tuple(map(int, np.unravel_index(places[place], outcome.values.shape))))

    return CellResult.of(outcome.values.flat[places], errors, why)


def _carry_errors(ranges: Sequence[CellArgument]) -> None:
    for cells in ranges:
        cells.refuse_any(cells.kinds >= min(ERRORS))


def _data(formula: Formula, cells: Mapping[str, CellArgument]) -> dict[str, Floats]:
    """The vectors and matrices. Rows that are blank in every one of paired ranges are skipped."""
    arguments = [a for a in formula.arguments if a.dims and a.name in cells]
    # Skipping a row would shift a matrix, or a result, that shares the axis.
    fixed = {*formula.result.dims, *(d for a in arguments if a.shape == "matrix" for d in a.dims)}
    data: dict[str, Floats] = {}
    paired: dict[str, list[CellArgument]] = {}
    for argument in arguments:
        each = cells[argument.name]
        if argument.dims[0] in fixed or (argument.shape == "number" and each.is_one):
            each.refuse_any(each.kinds > 0)
            data[argument.name] = each.numbers
        else:
            paired.setdefault(argument.dims[0], []).append(each)
    for ranges in paired.values():
        data |= _without_blank_rows(ranges)
    return data


def _without_blank_rows(ranges: Sequence[CellArgument]) -> dict[str, Floats]:
    first = ranges[0]
    for cells in ranges:
        if min(cells.shape) > 1:
            found = f"{cells.name} must be one row or one column, but is {cells.size_in_words}."
            raise RefusedError(VALUE, found)
        if cells.kinds.size != first.kinds.size:
            raise RefusedError(
                VALUE,
                f"{first.name} and {cells.name} must be equally long, but have "
                f"{first.kinds.size:,} and {cells.kinds.size:,} cells.",
            )
    kept = np.any([cells.kinds.ravel() != BLANK for cells in ranges], axis=0)
    for cells in ranges:
        cells.refuse_any(cells.kinds > BLANK)
    for cells in ranges:
        partner = " Its partner has a value: fill in or clear both."
        cells.refuse_any(kept & (cells.kinds.ravel() == BLANK), partner)
    return {cells.name: cells.numbers.ravel()[kept] for cells in ranges}


def _common_shape(numbers: Sequence[CellArgument]) -> Position:
    """As in Excel's own arithmetic, a column and a row make a grid."""
    try:
        shape = np.broadcast_shapes((1, 1), *(cells.shape for cells in numbers))
    except ValueError:
        sizes = ", ".join(f"{c.name} is {c.size_in_words}" for c in numbers if not c.is_one)
        found = f"Ranges of scenarios must be equally long, but {sizes}."
        raise RefusedError(VALUE, found) from None
    if prod(shape) > MOST_CELLS:
        found = f"That is {prod(shape):,} scenarios; a worksheet function takes {MOST_CELLS:,}."
        raise RefusedError(VALUE, found)
    return shape


def _unusable(
    numbers: Sequence[CellArgument], shape: Position
) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each scenario, the error from a cell that holds no number, and whose cell that is."""
    errors, culprit = np.zeros(shape, np.int16), np.zeros(shape, np.int8)
    # What is written last stays: an error cell before anything else, then the leftmost argument.
    for least in (BLANK, min(ERRORS)):
        for position, cells in reversed(list(enumerate(numbers))):
            at_fault = cells.kinds >= least
            if at_fault.any():
                np.copyto(errors, error_for(cells.kinds), where=at_fault, casting="unsafe")
                np.copyto(culprit, position, where=at_fault)
    return errors, culprit


def _runs_across(formula: Formula, cells: Mapping[str, CellArgument]) -> bool:
    """Whether a vector result belongs in a row, because the vector that it answers is one."""
    return any(
        argument.shape == "vector"
        and argument.dims == formula.result.dims
        and cells[argument.name].shape[0] == 1
        for argument in formula.arguments
        if argument.name in cells
    )


def _laid_out(values: NDArray[Any], scenarios: Position, across: bool) -> NDArray[Any]:
    """Scenarios lie as their cells do, and several values for each take the other direction."""
    each = values.shape[len(scenarios) :]
    if not scenarios:
        return values if values.ndim == 2 else values.reshape((1, -1) if across else (-1, 1))
    if prod(each) == 1:
        return values.reshape(scenarios)
    if len(each) > 1 or min(scenarios) > 1:
        raise RefusedError(
            VALUE, "The results do not fit in rows and columns. Give fewer scenarios."
        )
    table = values.reshape(prod(scenarios), -1)
    return table.T if scenarios[0] == 1 else table
