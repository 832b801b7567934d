"""A table under a header."""

from collections.abc import Iterable, Sequence
from typing import Any

from gpformulas.parameters import Parameter
from gpformulas_excel.layout.rules import Choices, restrict
from gpformulas_excel.layout.sheet import Cells, Place, Sheet
from gpformulas_excel.layout.styles import Style
from gpformulas_excel.tracing import value_of


class Table:
    """A column is named by its position or its header.

    Text in the style "label" wraps, and makes its row as tall as it needs.
    """

    def __init__(
        self, sheet: Sheet, top: int, rows: int, headers: Sequence[Any], columns: Sequence[range]
    ) -> None:
        self._sheet, self._top, self._columns, self._headers = sheet, top, columns, headers
        self._rows = range(top + 1, top + 1 + max(rows, 1))
        self._contents: list[list[Any]] = [[None] * len(self._rows) for _ in headers]
        self._positions = {name: at for at, name in enumerate(headers) if isinstance(name, str)}
        self._aligned: set[int] = set()
        for span, header in zip(columns, headers, strict=True):
            sheet.write_across(top, span, header, "header")

    def put(
        self,
        row: int,
        column: int | str,
        value: Any,
        format: str = "",
        style: Style = "cell",
        allowed: Parameter | Choices | None = None,
    ) -> Place:
        """Write one cell, counting rows from 0."""
        at = self._position(column)
        self._contents[at][row] = value
        self._align_header(at, value, format, style)
        cell = self._sheet.write_across(self._rows[row], self._columns[at], value, style, format)
        restrict(cell, allowed)
        return cell

    def fill(
        self,
        column: int | str,
        values: Iterable[Any],
        format: str = "",
        style: Style = "cell",
        allowed: Parameter | Choices | None = None,
    ) -> Cells:
        """Write a column from the top. None and NaN are blank."""
        at, values = self._position(column), list(values)
        if style in ("label", "remark") or len(self._columns[at]) > 1:
            for row, value in enumerate(values):
                self.put(row, at, value, format, style)
        elif values:
            self._contents[at][: len(values)] = values
            self._align_header(at, values[0], format, style)
            look, across = self._sheet.formats(style, format), self._columns[at][0]
            self._sheet.write_column(self._rows[: len(values)], across, values, look)
        restrict(cells := self.column(at), allowed)
        return cells

    def column(self, column: int | str) -> Cells:
        at = self._position(column)
        return self._sheet.cells(self._rows, self._columns[at][:1], self._contents[at])

    def row(self, row: int) -> Cells:
        return self.block(slice(row, row + 1 or None), slice(None))

    def block(self, rows: slice, columns: slice) -> Cells:
        """A rectangle of columns that are each one column wide."""
        spans, contents = self._columns[columns], self._contents[columns]
        values = [column[row] for row in range(len(self._rows))[rows] for column in contents]
        return self._sheet.cells(self._rows[rows], range(spans[0][0], spans[-1][0] + 1), values)

    def add_filter(self) -> None:
        """Buttons in the header, to sort and filter by."""
        corners = self._top, self._columns[0][0], self._rows[-1], self._columns[-1][-1]
        self._sheet.worksheet.autofilter(*corners)

    def hide_from(self, column: int) -> None:
        """Hide this column and those after it."""
        for at in range(self._columns[column][0], self._columns[-1].stop):
            self._sheet.worksheet.set_column(at, at, self._sheet.widths[at], None, {"hidden": True})

    def _position(self, column: int | str) -> int:
        return self._positions[column] if isinstance(column, str) else column

    def _align_header(self, at: int, value: Any, format: str, style: Style) -> None:
        """A header stands on the same side as the first value beneath it."""
        is_text = isinstance(value_of(value), str) and format in ("", "@")
        on_left = style == "label" or (is_text and style == "cell")
        if at not in self._aligned and not on_left:
            indented = style in ("aside", "remark")
            look = self._sheet.formats(
                *["indented header"] if indented else ["header", "", "right"]
            )
            self._sheet.write(self._top, self._columns[at][0], self._headers[at], look)
        self._aligned.add(at)
