"""Shorter ways through XlsxWriter for numbers and plain formulas, which fill every large sheet.

They lean on its internals, so a test holds the file to the bytes that its own methods give.
"""

from functools import cache
from typing import Any

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import CellFormulaTuple, CellNumberTuple, Worksheet

column_letters = cache(xl_col_to_name)


class QuickWorksheet(Worksheet):  # type: ignore[misc]
    def put_number(self, row: int, column: int, number: float, look: Any) -> None:
        """The number is finite."""
        self._check_dimensions(row, column)
        self.table[row][column] = CellNumberTuple(number, look)

    def put_formula(self, row: int, column: int, text: str, look: Any, value: Any) -> None:
        """`text` is as the file stores it. `write_formula` would search it twice for prefixes."""
        self._check_dimensions(row, column)
        self.table[row][column] = CellFormulaTuple(text, look, value)

    def _write_cell(self, row: int, col: int, cell: Any) -> None:
        if type(cell) is CellNumberTuple and cell.format:
            place, style = f"{column_letters(col)}{row + 1}", cell.format._get_xf_index()
            self.fh.write(f'<c r="{place}" s="{style}"><v>{cell.number:.16G}</v></c>')
        else:
            super()._write_cell(row, col, cell)
