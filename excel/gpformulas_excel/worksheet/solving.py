"""GP_SOLVE: a formula backwards, on cells."""

from collections.abc import Sequence
from typing import Any

from gpformulas.array_types import Floats
from gpformulas.arrays import unknown_parameter
from gpformulas.evaluation import Formula, Outcome
from gpformulas.inverse import invert
from gpformulas.registry import formulas
from gpformulas_excel.worksheet import calls
from gpformulas_excel.worksheet.cells import (
    OMITTED,
    VALUE,
    CellArgument,
    CellResult,
    RefusedError,
    read_text,
)

TARGET = "The target"  # No argument can have this name.


def solve(name: Any, parameter: Any, target: Any, *others: Any) -> CellResult:
    formula = formulas.find(read_text("The formula", name))
    unknown = _argument_name(formula, read_text("The parameter", parameter))
    given = {TARGET: target, **_named(formula, unknown, others)}
    cells = {name: CellArgument.read(name, value) for name, value in given.items()}
    between = _limits(cells.pop(unknown)) if unknown in cells else None
    advice = f'To choose one, name the arguments and add "{unknown}" with two limits.'

    def evaluate(values: dict[str, Floats]) -> Outcome:
        return invert(formula, unknown, values.pop(TARGET), values, between, advice)

    return calls.over_scenarios(formula, cells, evaluate)


def _named(formula: Formula, unknown: str, others: Sequence[Any]) -> dict[str, Any]:
    """The other arguments come in the formula's order, or else each after its name."""
    first = CellArgument.read("", others[0]).contents if others else []
    if not (len(first) == 1 and isinstance(first[0], str) and first[0].strip().isidentifier()):
        rest = [argument for argument in formula.arguments if argument.name != unknown]
        usage = f"Solving for {unknown} leaves ({', '.join(a.name for a in rest)}), which"
        return calls.named(rest, others, usage)
    names = [_argument_name(formula, read_text("Each name", name)) for name in others[::2]]
    if len(others) % 2 or len(set(names)) < len(names):
        raise RefusedError(VALUE, "Give each name once, and follow it with its value.")
    pairs = zip(names, others[1::2], strict=True)
    return {name: value for name, value in pairs if value != OMITTED}


def _argument_name(formula: Formula, typed: str) -> str:
    if argument := formula.argument(typed):
        return argument.name
    raise unknown_parameter(formula, typed)


def _limits(cells: CellArgument) -> tuple[float, float]:
    if cells.kinds.size != 2:
        wanted = "give it no value, or two limits to search between"
        raise RefusedError(VALUE, f"{cells.name} is what is solved for, so {wanted}.")
    cells.refuse_any(cells.kinds > 0)
    low, high = cells.numbers.ravel().tolist()
    return low, high
