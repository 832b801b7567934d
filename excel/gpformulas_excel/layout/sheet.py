"""One worksheet: writes a value or a formula into a cell, and gives back a reference to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil, isfinite
from textwrap import wrap
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range_abs

from gpformulas.errors import InputError
from gpformulas_excel.layout.quick_cells import QuickWorksheet, column_letters
from gpformulas_excel.layout.styles import STYLES, Style
from gpformulas_excel.names import calls_by_name
from gpformulas_excel.native import LONGEST_FORMULA
from gpformulas_excel.tracing import CellError, Expr

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
ROW_POINTS = 18
_TALLEST_ROW = 409


@dataclass(eq=False, slots=True)
class Place(Expr):
    """A reference that knows where it points."""

    sheet: "Sheet" = field(kw_only=True)
    rows: range = field(kw_only=True)
    columns: range = field(kw_only=True)

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.rows[0], self.columns[0], self.rows[-1], self.columns[-1]


@dataclass(eq=False, slots=True)
class Cells(Place):
    """A range. As a whole it is a vector for NumPy; `cells[3]` is one cell, `cells[1:]` a range."""

    contents: Sequence[Any] = field(kw_only=True)

    def __len__(self) -> int:
        return len(self.contents)

    def __iter__(self) -> Iterator[Place]:
        return (self[place] for place in range(len(self)))

    def __getitem__(self, place: int | slice) -> Any:
        if isinstance(place, slice):
            is_row = len(self.rows) == 1
            rows = self.rows if is_row else self.rows[place]
            columns = self.columns[place] if is_row else self.columns
            return self.sheet.cells(rows, columns, self.contents[place])
        down, across = divmod(range(len(self))[place], len(self.columns))
        return self.sheet.cell(self.rows[down], self.columns[across], self.contents[place])


class Sheet:
    def __init__(self, workbook: Any, name: str, widths: Sequence[float], formats: "Formats"):
        self.workbook, self.widths, self.formats = workbook, widths, formats
        self.worksheet = workbook.add_worksheet(name, QuickWorksheet)
        self.prefix = "'" + name.replace("'", "''") + "'!"
        self.reworded: Callable[[str], str] = str
        self._heights: dict[int, float] = {}
        for column, width in enumerate(widths):
            self.worksheet.set_column(column, column, width)

    def cell(self, row: int, column: int, value: Any) -> Place:
        """A reference to a cell that holds `value`."""
        text = f"{self.prefix}${column_letters(column)}${row + 1}"
        rows, columns = range(row, row + 1), range(column, column + 1)
        return Place(text, _plain(value), sheet=self, rows=rows, columns=columns)

    def cells(self, rows: range, columns: range, contents: Sequence[Any]) -> Cells:
        """A reference to a range, whose contents are given row by row."""
        text = self.prefix + xl_range_abs(rows[0], columns[0], rows[-1], columns[-1])
        plain = [x if type(x) is float and isfinite(x) else _plain(x) for x in contents]
        numbers = np.array([v if type(v) in (int, float) else np.nan for v in plain], dtype=float)
        if len(rows) > 1 and len(columns) > 1:
            numbers = numbers.reshape(len(rows), len(columns))
        return Cells(
            text, numbers, over=text, sheet=self, rows=rows, columns=columns, contents=plain
        )

    def write(self, row: int, column: int, value: Any, look: Any) -> None:
        """Text is always written as text, whatever it looks like."""
        self._require_room(row, column)
        if isinstance(value, Expr):
            self._write_formula(row, column, value, look)
        elif (value := _plain(value)) is None:
            self.worksheet.write_blank(row, column, None, look)
        elif isinstance(value, str):
            self._write_text(row, column, value, look)
        elif isinstance(value, bool):
            self.worksheet.write_boolean(row, column, value, look)
        else:
            self.worksheet.put_number(row, column, value, look)

    def _write_text(self, row: int, column: int, text: str, look: Any) -> None:
        text = self.reworded(text)
        if text.startswith("<r>"):  # XlsxWriter would take it for markup of its own.
            cut = self.worksheet.write_rich_string(row, column, text[0], look, text[1:], look)
        else:
            cut = self.worksheet.write_string(row, column, text, look)
        if cut:
            raise InputError(f"The text that starts {text[:30]!r} is too long for a cell.")

    def _write_formula(self, row: int, column: int, formula: Expr, look: Any) -> None:
        text = self._as_stored(formula.text)
        stored = _stored(_plain(formula))
        if calls_by_name(text):
            # In an ordinary cell Excel would put @ before the call, and cut ranges to one value.
            self.worksheet.write_dynamic_array_formula(row, column, row, column, text, look, stored)
        elif formula.needs_array:
            self.worksheet.write_array_formula(row, column, row, column, text, look, stored)
        else:
            self.worksheet.put_formula(row, column, text, look, stored)

    def write_column(self, rows: range, column: int, values: Sequence[Any], look: Any) -> None:
        self._require_room(rows.stop - 1, column)
        put_number = self.worksheet.put_number
        for row, value in zip(rows, values, strict=True):
            if type(value) is float and isfinite(value):
                put_number(row, column, value, look)
            else:
                self.write(row, column, value, look)

    def write_array(self, cells: Cells, text: str, format: str, *, spills: bool = False) -> None:
        """One formula for a whole column, whose contents are its stored values."""
        page, look = self.worksheet, self.formats("cell", format)
        first, *others = map(_stored, cells.contents)
        write = page.write_dynamic_array_formula if spills else page.write_array_formula
        write(*cells.corners, self._as_stored(text), look, first)
        self.write_column(cells.rows[1:], cells.columns[0], others, look)

    def _require_room(self, row: int, column: int) -> None:
        if row >= MOST_ROWS or column >= MOST_COLUMNS:
            raise InputError(
                f"A sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and "
                f"{self.worksheet.name} needs more. Write a .csv file instead."
            )

    def _as_stored(self, text: str) -> str:
        """Without this sheet's own name. Every other piece lies between quotes, and is text."""
        if self.prefix in text:
            pieces = text.split('"')
            pieces[::2] = [piece.replace(self.prefix, "") for piece in pieces[::2]]
            text = '"'.join(pieces)
        if len(text) >= LONGEST_FORMULA:
            raise InputError(
                f"A formula on the sheet {self.worksheet.name} takes {len(text) + 1:,} characters, "
                f"and Excel allows {LONGEST_FORMULA:,}."
            )
        return text

    def write_across(
        self, row: int, columns: range, value: Any, style: Style, format: str = "", lines: int = 0
    ) -> Place:
        """Write into columns merged as one, in a row that is tall enough for the text."""
        look = self.formats(style, format)
        if len(columns) > 1:
            self.worksheet.merge_range(row, columns[0], row, columns[-1], "", look)
        self.write(row, columns[0], value, look)
        self.fit(row, columns, value, style, lines)
        return self.cell(row, columns[0], value)

    def fit(self, row: int, columns: range, value: Any, style: Style, lines: int = 0) -> None:
        """No spreadsheet fits a row to merged cells or to a formula's text, so estimate it."""
        look, text = STYLES[style], _plain(value)
        size = look.get("font_size", 11)
        if look.get("text_wrap") and isinstance(text, str) and text:
            # A width counts digits at 11 points. Prose runs a little narrower, code and bold wider.
            letter = 1.15 if style == "code" else 1 if look.get("bold") else 0.95
            room = sum(self.widths[column] for column in columns) - 2 * look.get("indent", 0)
            fitting = max(1, int(room * 11 / size / letter))
            needed = sum(len(wrap(line, fitting)) or 1 for line in text.split("\n"))
            lines = max(lines, needed)
        height = ceil(max(lines, 1) * size * 1.3) + (12 if style == "lead" else 3)
        if height > self._heights.get(row, ROW_POINTS):
            self._heights[row] = height
            self.worksheet.set_row(row, min(height, _TALLEST_ROW))


Formats = Callable[..., Any]
"""The workbook's one format object for a style, a number format and an alignment."""


def _stored(value: Any) -> Any:
    """A formula's value as the file holds it."""
    return value.code if isinstance(value, CellError) else 0 if value is None else value


def _plain(value: Any) -> Any:
    """A cell's content as a Python value. A missing number is a blank."""
    if type(value) in (str, int) or (type(value) is float and isfinite(value)):
        return value  # Nearly every cell of a large table.
    if isinstance(value, Expr):
        value = value.value
    if isinstance(value, (np.generic, np.ndarray)):
        value = value.item()
    return None if isinstance(value, float) and not isfinite(value) else value
