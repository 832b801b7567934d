"""Some of a table's rows, written as its source had them."""

import csv
import gzip
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gpformulas.array_types import Mask
from gpformulas.matrices import spans
from gpformulas.readers.tables.delimited import BLANKS
from gpformulas.readers.tables.table import Table
from gpformulas.readers.text import read_bytes

_UTF16 = {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}
_BYTES_AT_ONCE, _LINES_AT_ONCE = 1 << 18, 1 << 16
_QUOTED = rb'"(?:[^"]|"")*"'


class Copier:
    """A text file is copied byte for byte, and any other source cell by cell."""

    def __init__(self, table: Table) -> None:
        self._table, path = table, table.path
        self._lines = self._codec = None
        self.suffix = ".xlsx" if path else ".csv"
        if not (path and table.separator):
            return
        self.suffix = "".join(path.suffixes[-2 if path.suffix.lower() == ".gz" else -1 :])
        text = read_bytes(path)
        if codec := _UTF16.get(text[:2]):
            text = text.decode(codec, "surrogatepass").encode(errors="surrogatepass")
        self._lines, self._codec = _lines_of(text), codec
        # Each row's first line and its last, from 0. A quoted cell may hold line breaks.
        self._first, cells = table.lines - 1, table.cells if b'"' in text else []
        self._last = self._first + sum(np.asarray(pc.count_substring(c, "\n")) for c in cells)

    def write_only(self, path: Path, kept: Mask) -> None:
        """Write some of the rows."""
        if self._lines is None:
            self._write_cells(path, [cells[kept] for cells in self._cells()])
        else:
            self._write_text(path, self._lines, self._outside(~kept, len(self._lines)))

    def write_coded(self, path: Path, coded: Mapping[str, Mask], code: str) -> None:
        """Write all rows, with `code` in each of these columns' marked rows."""
        table, lines = self._table, self._lines
        if lines is None:
            cells = self._cells()
            for column, marked in coded.items():
                cells[table.position(column)] = table.text(column).where(~marked, code)
            self._write_cells(path, cells)
            return
        rows = np.asarray(np.any(list(coded.values()), axis=0))
        first, last = self._first[rows], self._last[rows]
        new = lines.take(first).to_pylist()
        for n in np.flatnonzero(last > first).tolist():
            new[n] = b"".join(lines[first[n] : last[n] + 1].to_pylist())
        for column, marked in coded.items():
            field = self._field(column)
            for n in np.flatnonzero(marked[rows]).tolist():
                new[n] = _with_code(new[n], field, code.encode(), table.separator)
        is_new = np.zeros(len(lines), bool)
        is_new[first] = True
        lines = pc.replace_with_mask(lines, is_new, pa.array(new, lines.type))
        self._write_text(path, lines, is_new | self._outside(rows, len(lines)))

    def _outside(self, rows: Mask, count: int) -> Mask:
        """The lines outside these rows, less the totals, which would sum up those rows too."""
        others, first, last = np.ones(count, bool), self._first[rows], self._last[rows]
        others[first] = others[np.array(self._table.summary_lines, int) - 1] = False
        for n in np.flatnonzero(last > first):
            others[first[n] : last[n] + 1] = False
        return others

    def _write_text(self, path: Path, lines: pa.Array, chosen: Mask) -> None:
        with (gzip.open if self.suffix.lower().endswith(".gz") else open)(path, "wb") as file:
            for part in spans(len(lines), _LINES_AT_ONCE):
                some = lines[part].filter(chosen[part])
                text = some.buffers()[2][: some.total_values_length]
                if self._codec:
                    text = str(text, "utf-8", "surrogatepass").encode(self._codec, "surrogatepass")
                file.write(text)

    def _cells(self) -> "list[pd.Index[str]]":
        return [self._table.text(column) for column in range(len(self._table.columns))]

    def _write_cells(self, path: Path, columns: "list[pd.Index[str]]") -> None:
        header = [self._table.columns] * self._table.has_header
        rows = chain(header, zip(*(column.tolist() for column in columns), strict=True))
        (_write_workbook if self.suffix == ".xlsx" else _write_csv)(path, rows)

    def _field(self, column: str) -> re.Pattern[bytes]:
        """Matches a line up to a column, and that column's cell with the blanks before it."""
        separator, count = self._table.separator, self._table.fields[self._table.position(column)]
        if separator == BLANKS:
            before = cell = rb"[ \t]*(?:%s|[^ \t\r\n]++)" % _QUOTED
        else:
            mark = re.escape(separator.encode())
            cell = rb"(?: *%s)?[^%s\r\n]*+" % (_QUOTED, mark)
            before = cell + mark
        return re.compile(rb"(?:%s){%d}(%s)" % (before, count, cell))


def _lines_of(text: bytes) -> pa.Array:
    """Each with its ending, which is LF, CR LF or CR. The text is not copied."""
    codes, edges = np.frombuffer(text, np.uint8), [np.array([0])]
    for part in spans(len(codes) - 1, _BYTES_AT_ONCE):
        this, following = codes[part], codes[1:][part]
        is_end = (this == ord("\n")) | ((this == ord("\r")) & (following != ord("\n")))
        edges.append(np.flatnonzero(is_end) + part.start + 1)
    offsets = np.concatenate([*edges, [len(text)]])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)


def _with_code(line: bytes, field: re.Pattern[bytes], code: bytes, separator: str) -> bytes:
    if not (found := field.match(line)):
        return line
    start, end = found.span(1)
    if separator == BLANKS:
        # Right-aligned in the same width, for a solver that reads fixed columns.
        blanks = found[1][: len(found[1]) - len(found[1].lstrip())]
        code = (blanks if b"\t" in blanks else blanks[:1]) + code
        code = code if b"\t" in blanks else code.rjust(end - start)
    return line[:start] + code + line[end:]


def _write_csv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _write_workbook(path: Path, rows: Iterable[Sequence[str]]) -> None:
    import xlsxwriter

    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Partial")
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                # Only what Excel would show the same again is a number, so 007 and 1E5 stay text.
                if re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?(e-\d+)?", cell):
                    sheet.write_number(number, column, float(cell))
                elif cell:
                    sheet.write_string(number, column, cell)
