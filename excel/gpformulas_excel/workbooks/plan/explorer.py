"""A sheet for one formula: its inputs, a curve along any of them, and its assumptions."""

from itertools import pairwise
from typing import Any

import numpy as np

from gpformulas.parameters import Parameter
from gpformulas.studies.plan.answer import Answer
from gpformulas.studies.plan.steps import exceeds, where
from gpformulas.studies.population_formulas import Linked
from gpformulas_excel.layout import Area, Axis, Chart, Series
from gpformulas_excel.layout.rules import restrict, wanted
from gpformulas_excel.native import why_not_native
from gpformulas_excel.tracing import if_error, is_number, to_text
from gpformulas_excel.workbooks.formula_parts import describe, label_of
from gpformulas_excel.workbooks.plan.form import Form, position
from gpformulas_excel.workbooks.plan.showing import figure, lead, title
from gpformulas_excel.workbooks.plan.working import DASH, checked, or_dash, unless_blank

WIDTHS = [11, 50, 11, 11, 11, 11, 2, 9, *[11] * 6]
_POINTS = 41
_SHOWN_EVERY = 8
_VALUE, _IN_USE, _FROM, _TO = range(2, 6)
# A format with a condition drops the sign of a negative number.
_SIGNED, _UNSIGNED = "#,##0.0###", "[>=100]#,##0;[=0]0;0.0###"


class Explorer:
    """Its own inputs come first, since the plan may rest on them. `finish` adds the rest."""

    def __init__(self, page: Area, each: Linked, form: Form) -> None:
        self.each, self.formula, self.form, self.working = each, each.formula, form, form.working
        title(
            page,
            form.inputs,
            self.formula.title,
            f"{self.formula.summary} Its name is {each.name}.",
        )
        self.banner = page.reserve(1)
        self.names = [argument.name for argument in self.formula.arguments]
        self.is_signed = any(_lowest(a.parameter) < 0 for a in self.formula.arguments)
        self.format = _SIGNED if self.is_signed else _UNSIGNED
        with page.beside(6, 1, 7) as (left, _, self.right):
            left.heading("Inputs")
            entries, note = form.entries(each.name, self.names), "Pick what runs along the chart."
            axis = left.input("x axis", self.names[0], entries, note=note)
            self.axis = self.working.keep(f"Axis of {each.name}", position(axis, self.names))
            headers = ["Parameter", "Meaning", "Your value", "In use", "From", "To"]
            self.table = left.table(headers, len(self.names))
            following = "A blank value follows the first sheet. " * bool(each.symbols)
            left.text(
                f"{following}The x axis runs between From and To, with the others held fixed.",
                "note",
            )
            left.heading("Result")
            self.results = left.reserve(3)
            left.heading("About the formula")
            describe(left, self.formula)
            if reason := why_not_native(self.formula):
                left.fact("Needs", f"The gpformulas add-in, because {reason}.")
        self.cells = []
        for row, argument in enumerate(self.formula.arguments):
            own_name = f"{each.name}.{argument.name}"
            self.table.put(row, 0, argument.name, style="label")
            self.table.put(row, 1, argument.parameter.description, style="label")
            self.cells.append(self._input(row, _VALUE, form.inputs.values.get(own_name)))
            if argument.name not in each.symbols:
                form.adopt(own_name, self.cells[-1], f"{argument.name} of {self.formula.title}")

    def finish(self, answer: Answer) -> None:
        working = self.working
        self.values = self._in_use(answer.prediction.shared | {"Me": answer.figures["Me"]})
        self.axis_name = working.keep("x axis", working.pick(self.axis, self.names))
        # On one sheet, references are short enough for the longest formulas to fit in a cell.
        self.values = {name: working.put(or_dash(cell)) for name, cell in self.values.items()}
        result = working.put(working.apply(self.formula, self.values))
        figure(self.results, self.formula.result.description, result, "0.000", "answer", 2)
        low, high = (
            working.keep("End", working.pick(self.axis, column)) for column in self._ends()
        )
        xs, ys = [], []
        for share in np.linspace(0, 1, _POINTS):
            xs.append(working.keep(self.formula.name, low * (1 - share) + high * share))
            ys.append(working.put(self._result_at(xs[-1])))
        here = working.keep("Here", working.pick(self.axis, list(self.values.values())))
        on_chart = working.put(where((here - low) * (here - high) <= 0, here, DASH))
        point = working.point(on_chart, result)

        self.right.heading("Along the curve")
        self._readings(xs, ys)
        self.right.chart(self._chart(xs, ys, point), rows=18)
        # LibreOffice does not let an axis's title follow a cell, so the cell is the title.
        labels = [*map(label_of, self.formula.arguments)]
        self.right.text(or_dash(working.pick(self.axis, labels)), "caption")
        results = working.listed("Results", ys)
        self._backwards(xs, results)
        self._lead(result, results, high - low)

    def _format(self, row: int) -> str:
        return _SIGNED if _lowest(self.formula.arguments[row].parameter) < 0 else _UNSIGNED

    def _input(self, row: int, column: int, value: Any) -> Any:
        allowed = self.formula.arguments[row].parameter
        return self.table.put(row, column, value, self._format(row), "input", allowed)

    def _in_use(self, shared: dict[str, Any]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for row, argument in enumerate(self.formula.arguments):
            symbol = self.each.symbols.get(argument.name)
            default = DASH if argument.default is None else argument.default
            fallback = shared[symbol] if symbol else values.get(str(default), default)
            value = or_dash(unless_blank(self.cells[row], argument.parameter, fallback))
            values[argument.name] = self.table.put(row, _IN_USE, value, self._format(row), "result")
        return values

    def _ends(self) -> list[list[Any]]:
        ends: list[list[Any]] = [[], []]
        for row, argument in enumerate(self.formula.arguments):
            span = _span(argument.parameter, self.values[argument.name])
            for column, side, start in zip((_FROM, _TO), ends, span, strict=True):
                side.append(checked(self._input(row, column, start), argument.parameter))
        return ends

    def _result_at(self, x: Any) -> Any:
        numbered = enumerate(self.values.items(), 1)
        moved = {name: where(self.axis == at, x, value) for at, (name, value) in numbered}
        return self.working.apply(self.formula, moved)

    def _chart(self, xs: list[Any], ys: list[Any], point: Series) -> Chart:
        working, result = self.working, self.formula.result
        curve = Series("", working.series("x", xs), working.series("y", ys))
        x = Axis("", "General" if self.is_signed else "[>=1000]#,##0;General")
        y = Axis(result.description, "0.0" if result.le == 1 else "General", result.ge, result.le)
        return Chart(self.formula.title, x, y, [curve, point])

    def _readings(self, xs: list[Any], ys: list[Any]) -> None:
        area = self.right
        for label, cells, format in ((self.axis_name, xs, self.format), ("Result", ys, "0.000")):
            row = area.gap()
            area.sheet.write_across(row, area.columns[:1], label, "label")
            for at, cell in enumerate(cells[::_SHOWN_EVERY], 1):
                area.sheet.write_across(row, area.columns[at : at + 1], cell, "result", format)

    def _backwards(self, xs: list[Any], curve: Any) -> None:
        """Where the curve meets a target. It may turn, so first count the steps that cross it."""
        working, result = self.working, self.formula.result
        is_like_the_plan = self.each.is_accuracy and result.scale == "genetic"
        start = working["target"] if is_like_the_plan else None
        cell = figure(self.results, "Target", start, "", "input", 2)
        restrict(cell, result)
        target = working.keep("Target", checked(cell, result))
        steps = [(b - target >= 0) * 1 - (a - target >= 0) for a, b in pairwise(curve)]
        crossings: Any = working.listed("Crossings", [if_error(step, 0) for step in steps])
        count = working.keep("How many", np.sum(abs(crossings)))
        sign = working.put(np.sum(crossings))
        before = working.put(np.sum(abs(crossings) * working.listed("Steps", xs[:-1])))
        step = working.keep("Step", xs[1] - xs[0])

        def along(share: Any) -> Any:
            return working.put(before + (share - 1) * step)

        found = working.search(
            "Share of the step", lambda s: sign * self._result_at(along(s)), sign * target, (1, 2)
        )
        answer = np.select(
            [~is_number(target * step), np.size(curve) == 0, count == 0, count > 1],
            [DASH, DASH, "none on the curve", "more than one"],
            along(found.answer),
        )
        format = "#,##0.000" if self.is_signed else "[>=100]#,##0.0;0.0000"
        label = self.working.phrase("{} that gives the target, between From and To", self.axis_name)
        figure(self.results, label, answer, format, span=2)

    def _lead(self, result: Any, curve: Any, width: Any) -> None:
        faults = [
            (~is_number(self.values[a.name]), f"Give {a.name} as {wanted(a.parameter)}.")
            for a in self.formula.arguments
        ]
        needs_addin = ", or the add-in is missing" if why_not_native(self.formula) else ""
        faults += [
            (~is_number(result), f"These inputs do not fit together{needs_addin}."),
            (~is_number(self.axis), "Pick the x axis from its list."),
            (
                ~if_error(width != 0, False),
                "From and To must be two different values within bounds.",
            ),
        ]
        gaps = where(np.size(curve) < _POINTS, " It refuses part of the range on the x axis.", "")
        sentence = self.working.phrase(
            "At these inputs the formula gives {}.{}", to_text(result, 3), gaps
        )
        lead(self.banner, self.working.first("Problem", faults), sentence)


def _lowest(parameter: Parameter) -> float:
    return next((end for end in (parameter.ge, parameter.gt) if end is not None), -np.inf)


def _span(parameter: Parameter, cell: Any) -> tuple[Any, Any]:
    """The usual range, or else the bounds. One with no upper bound follows the value in use."""
    value = cell.value
    size = float(f"{2 * abs(value):.1g}") if isinstance(value, int | float) else 0
    low = _lowest(parameter) if np.isfinite(_lowest(parameter)) else -(size or 1)
    high = next((end for end in (parameter.le, parameter.lt) if end is not None), None)
    if parameter.span:
        first, last = parameter.span
        if high is None and 10 * first < last:
            is_sized = exceeds(cell / 4, low)
            return where(is_sized, cell / 4, first) if first else 0, where(is_sized, 3 * cell, last)
        return first, max(last, size) if high is None else last
    high = max(low, 0) + (size or 1) if high is None else high
    margin = (high - low) / 100
    return low + margin * (parameter.gt is not None), high - margin * (parameter.lt is not None)
