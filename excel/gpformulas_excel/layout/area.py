"""A band of columns that fills from the top down, so that no workbook counts rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise, product
from typing import Any

import numpy as np

from gpformulas.parameters import Parameter
from gpformulas_excel.layout.charts import Chart
from gpformulas_excel.layout.rules import Choices, restrict
from gpformulas_excel.layout.sheet import Cells, Place, Sheet
from gpformulas_excel.layout.styles import Style
from gpformulas_excel.layout.table import Table
from gpformulas_excel.tracing import Expr


class Area:
    """Anything that takes a value takes an `Expr` too, and returns a reference to its cell."""

    def __init__(self, sheet: Sheet, columns: range, row: int = 0, end: int | None = None) -> None:
        self.sheet, self.columns, self.row, self._end = sheet, columns, row, end

    def gap(self, rows: int = 1) -> int:
        """Move down, and return the first row passed over."""
        self.row += rows
        if self._end is not None and self.row > self._end:
            raise ValueError(f"{self.row - self._end} more rows must be reserved")
        return self.row - rows

    def reserve(self, rows: int) -> "Area":
        """Rows to fill later, such as an answer that stands above its inputs."""
        first = self.gap(rows)
        return Area(self.sheet, self.columns, first, first + rows)

    @contextmanager
    def beside(self, *sizes: int) -> Iterator[list["Area"]]:
        """Areas side by side, each so many columns wide. This one goes on below the longest."""
        edges = pairwise([0, *accumulate(sizes)])
        parts = [Area(self.sheet, self.columns[a:b], self.row, self._end) for a, b in edges]
        yield parts
        self.row = max(part.row for part in parts)

    def page_break(self) -> None:
        page = self.sheet.worksheet
        page.set_h_pagebreaks([*page.hbreaks, self.row])

    def print_first(self, rows: int = 36, what_follows: str = "any further rows are") -> None:
        """Print only so many rows of a long sheet, and say so in the footer."""
        self.sheet.worksheet.print_area(0, 0, rows - 1, self.columns[-1])
        self.sheet.worksheet.set_footer(f"&L&9&A: {what_follows} in the workbook&R&9Page &P of &N")

    def print_at_most(self, rows: int, what_follows: str) -> None:
        """`print_first`, if more rows than that have been filled."""
        if self.row > rows:
            self.print_first(rows, what_follows)

    def title(self, text: str | Expr, subtitle: str | Expr | None = None) -> None:
        self.text(text, "title")
        if subtitle is not None:
            self.text(subtitle, "note")

    def heading(self, text: str | Expr) -> None:
        """A heading, with an empty row above it."""
        self.gap()
        self.text(text, "heading")

    def text(self, text: str | Expr, style: Style = "text", *, lines: int = 0) -> Place:
        """A paragraph across the area. `lines` leaves room for a formula's text to grow."""
        return self.sheet.write_across(self.gap(), self.columns, text, style, lines=lines)

    def fact(
        self, label: str, text: str | Expr, style: Style = "label", *, lines: int = 0
    ) -> Place:
        """A label, and a paragraph in the other columns."""
        row = self.gap()
        self.sheet.write_across(row, self.columns[:1], label, "label")
        return self.sheet.write_across(row, self.columns[1:], text, style, lines=lines)

    def result(
        self,
        label: str | Expr,
        value: Any,
        format: str = "0.000",
        note: str | Expr | None = None,
        style: Style = "result",
    ) -> Place:
        """A label, a value in the second column, and a note in the rest."""
        row = self.gap()
        self.sheet.write_across(row, self.columns[:1], label, "label")
        if note is not None:
            self.sheet.write_across(row, self.columns[2:], note, "aside")
        return self.sheet.write_across(row, self.columns[1:2], value, style, format)

    def input(
        self,
        label: str | Expr,
        value: Any,
        allowed: Parameter | Choices | None = None,
        *,
        format: str = "",
        note: str | Expr | None = None,
    ) -> Place:
        """A marked cell for the user to edit, held to a parameter's bounds or to a drop-down."""
        cell = self.result(label, value, format, note, "input")
        restrict(cell, allowed)
        return cell

    def inputs(self, label: str, rows: Sequence[Sequence[Any]], allowed: Parameter) -> Cells:
        """A label, and a block of marked cells beside it."""
        down = range(self.gap(len(rows)), self.row)
        across = self.columns[1 : 1 + len(rows[0])]
        self.sheet.write_across(down[0], self.columns[:1], label, "label")
        values = [value for row in rows for value in row]
        for (row, column), value in zip(product(down, across), values, strict=True):
            self.sheet.write(row, column, value, self.sheet.formats("input"))
        cells = self.sheet.cells(down, across, values)
        restrict(cells, allowed)
        return cells

    def spill(self, formula: Expr, format: str = "0.000") -> Cells:
        """A formula with a column of results, which grows downwards as it needs."""
        values = np.ravel(formula.value).tolist()
        cells = self.sheet.cells(range(self.gap(len(values)), self.row), self.columns[:1], values)
        self.sheet.write_array(cells, formula.text, format, spills=True)
        return cells

    def table(
        self,
        headers: Sequence[Any],
        rows: int,
        *,
        spans: Sequence[int] = (),
        frozen: bool = False,
    ) -> Table:
        """An empty table to fill by column, by row or by cell.

        `spans` widens the first columns over several of the sheet's. A `frozen` header stays on
        the screen and is printed on every page.
        """
        sizes = [*spans, *[1] * (len(headers) - len(spans))]
        columns = [self.columns[a:b] for a, b in pairwise([0, *accumulate(sizes)])]
        top = self.gap(rows + 1)
        if frozen:
            self.sheet.worksheet.freeze_panes(top + 1, 0)
            self.sheet.worksheet.repeat_rows(top)
        return Table(self.sheet, top, rows, headers, columns)

    def data(
        self,
        columns: Mapping[str, Any],
        formats: Mapping[str, str] | None = None,
        *,
        frozen: bool = False,
    ) -> dict[str, Cells]:
        """A table of ready columns, such as a DataFrame's. Returns each column's range."""
        listed = {name: list(values) for name, values in columns.items()}
        table = self.table(list(listed), max(map(len, listed.values())), frozen=frozen)
        formats = formats or {}
        return {name: table.fill(name, v, formats.get(name, "")) for name, v in listed.items()}

    def chart(self, chart: Chart, rows: int = 16) -> None:
        """A chart as wide as the area."""
        chart.draw(self.sheet, self.gap(rows), rows, self.columns)
