"""The planner's steps on cells: its input cells, and a hidden sheet of intermediate results.

What is missing is a dash. Arithmetic on a dash is an error, which is a dash again, so it spreads to
everything that depends on it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from gpformulas.errors import PluginError
from gpformulas.evaluation import Formula
from gpformulas.parameters import Parameter
from gpformulas.studies.plan.inputs import PlanInputs
from gpformulas.studies.plan.steps import Steps, known, where
from gpformulas_excel.layout import COLOURS, Book, Cells, Place, Series
from gpformulas_excel.native import LONGEST_FORMULA, by_name
from gpformulas_excel.tracing import (
    CellError,
    Expr,
    as_expr,
    call,
    concat,
    error,
    if_error,
    to_text,
)

DASH = "–"


def or_dash(value: Any) -> Any:
    return if_error(value, DASH)


def is_blank(cell: Expr) -> Any:
    return replace(call("ISBLANK", cell, value=cell.value is None), is_logical=True)


def checked(cell: Any, parameter: Parameter) -> Any:
    """The cell's number if it is within bounds, else a dash. Pasting gets round a cell's rule."""
    conditions = [known(cell), *(compare(cell, limit) for compare, limit in parameter.bounds)]
    return where(reduce(np.logical_and, conditions), cell, DASH)


def unless_blank(cell: Any, parameter: Parameter, otherwise: Any) -> Any:
    return where(is_blank(cell), otherwise, checked(cell, parameter))


class Working(Steps):
    """Each step is a labelled line, which fills from left to right."""

    missing = as_expr(DASH)

    def __init__(self, book: Book, inputs: PlanInputs) -> None:
        super().__init__(inputs)
        self._book = book
        self._area = book.sheet("Working", [56, *[14] * 45], hidden=True)
        self._area.text("Steps behind the other sheets. There is nothing to edit here.", "note")
        self._row = self._column = 0
        self.cells: dict[str, Place] = {}
        self._labels: dict[str, str] = {}
        self._values: dict[str, Any] = {}

    def adopt(self, name: str, label: str, cell: Place, value: Any) -> None:
        """Take a cell as an input, with the `value` that it stands for."""
        self.cells[name], self._labels[name], self._values[name] = (
            cell,
            label,
            self.keep(name, value),
        )

    def __getitem__(self, name: str) -> Any:
        return self._values.get(name, self.missing)

    def is_given(self, name: str) -> Any:
        return ~is_blank(self.cells[name])

    def label(self, name: str) -> str:
        return f"“{self._labels[name]}”"

    def line(self, label: str) -> None:
        self._row, self._column = self._area.gap(), 0
        self._write(label)

    def put(self, value: Any) -> Any:
        """The line's next cell. A value that already has a cell stays where it is."""
        if isinstance(value, Place):
            return value
        if getattr(value, "is_logical", False):
            return self._write(if_error(value * 1, 0)) == 1
        # Empty text has to be a formula, or the cell would be blank and read as 0.
        return self._write(or_dash(value) if isinstance(value, Expr | str) else value)

    def apply(self, formula: Formula, arguments: Mapping[str, Any]) -> Any:
        """Arguments that are not yet cells go on the line, to keep the formula short."""
        cells = {name: self.put(value) for name, value in arguments.items()}
        try:
            return self._applied(formula, cells)
        except PluginError:
            # A plugin that raises at these values loses this cell, and not the whole planner.
            failed = {name: Expr(c.text, CellError("#NUM!")) for name, c in cells.items()}
            return self._applied(formula, failed)

    def pick(self, position: Any, options: Sequence[Any]) -> Any:
        is_known = isinstance(position.value, int | float)
        value = (
            as_expr(options[int(position.value) - 1]).value if is_known else CellError("#VALUE!")
        )
        return call("CHOOSE", position, *options, value=value)

    def choose(self, position: Any, work: Callable[[Any], Any], options: Sequence[Any]) -> Any:
        """Each option has a cell, so any number of them fit."""
        numbered = enumerate(options, 1)
        results = [self.put(where(position == at, work(each), DASH)) for at, each in numbered]
        return self.put(self.pick(position, results))

    def extremes(self, values: Sequence[Any]) -> tuple[Any, Any]:
        cells: Any = self.listed("Of these", [or_dash(value) for value in values])
        least, most = (where(np.size(cells) > 0, end(cells), DASH) for end in (np.min, np.max))
        return self.put(least), self.put(most)

    def text(self, number: Any, decimals: int = 2) -> Any:
        return to_text(number, decimals)

    def joined(self, *texts: Any) -> Any:
        return concat(*texts)

    def series(self, label: str, values: Sequence[Any]) -> Cells:
        """Points for a chart, which would draw a dash as 0 but leaves out #N/A."""
        points = [where(known(v), v, error()) if isinstance(v, Expr) else v for v in values]
        return self.listed(label, points)

    def point(self, x: Any, y: Any, name: str = "") -> Series:
        """The mark for where the inputs now stand on a curve."""
        place = self.series("x", [x]), self.series("y", [y])
        return Series(name, *place, "points", colour=COLOURS[6])

    def listed(self, label: str, values: Sequence[Any]) -> Cells:
        self.line(label)
        cells = [self._write(value) for value in values]
        return self._area.sheet.cells(cells[0].rows, range(1, self._column), cells)

    def _applied(self, formula: Formula, cells: Mapping[str, Any]) -> Expr:
        inlined = self._book.apply(formula, cells)
        length = len(inlined.text.replace(self._area.sheet.prefix, ""))
        return inlined if length < LONGEST_FORMULA - 200 else by_name(formula, cells)

    def _write(self, value: Any) -> Any:
        sheet = self._area.sheet
        sheet.write(self._row, self._column, value, None)
        self._column += 1
        return sheet.cell(self._row, self._column - 1, value)
