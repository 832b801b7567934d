"""Some of a table's rows, written as its source had them."""

import csv
import gzip
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from gpformulas.array_types import Mask, Positions
from gpformulas.readers.tables.closing import CLOSING
from gpformulas.readers.tables.delimited import BLANKS
from gpformulas.readers.tables.table import Table
from gpformulas.readers.text import read_bytes

_UTF16 = {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}
_QUOTED = rb'"(?:[^"]|"")*"'


class Copier:
    """A text file is copied byte for byte, and any other source cell by cell."""

    def __init__(self, table: Table) -> None:
        self._table, path = table, table.path
        self._text = read_bytes(path) if path and table.separator else None
        self._codec = _UTF16.get(self._text[:2]) if self._text else None
        if self._text and self._codec:
            self._text = self._text.decode(self._codec, "surrogatepass").encode(
                errors="surrogatepass"
            )
        if path and self._text:
            self.suffix = "".join(path.suffixes[-2 if path.suffix.lower() == ".gz" else -1 :])
        else:
            self.suffix = ".xlsx" if path else ".csv"

    def write(
        self, path: Path, kept: Mask, replaced: Mapping[str, Mask] | None = None, code: str = ""
    ) -> None:
        """Write the rows `kept`, or else all with `code` in each column's rows to be `replaced`."""
        if self._text is None:
            rows = self._rows(kept, replaced or {}, code)
            (_write_workbook if self.suffix == ".xlsx" else _write_csv)(path, rows)
            return
        with (gzip.open if self.suffix.lower().endswith(".gz") else open)(path, "wb") as file:
            for piece in self._pieces(self._text, kept, replaced or {}, code.encode()):
                if self._codec:
                    piece = piece.decode(errors="surrogatepass").encode(
                        self._codec, "surrogatepass"
                    )
                file.write(piece)

    def _pieces(
        self, text: bytes, kept: Mask, replaced: Mapping[str, Mask], code: bytes
    ) -> Iterator[bytes]:
        """The new text, in order."""
        table = self._table
        starts, ends = self._spans(text)
        patterns = [(self._field(column), rows) for column, rows in replaced.items()]
        if not replaced:
            # Alternately the text before a row, and the row.
            lengths = np.diff(np.column_stack([starts, ends]).ravel(), prepend=0)
            copied = np.repeat(np.column_stack([np.ones_like(kept), kept]).ravel(), lengths)
            yield np.frombuffer(text, np.uint8, ends[-1])[copied].tobytes()
        done = 0 if replaced else ends[-1]
        for row in np.flatnonzero(np.any(list(replaced.values()), axis=0)).tolist():
            line = text[starts[row] : ends[row]]
            for pattern, rows in patterns:
                line = _with_code(line, pattern, code, table.separator) if rows[row] else line
            yield text[done : starts[row]] + line
            done = ends[row]
        # Closing rows sum up the rows that were taken out too.
        yield text[done : ends[-1] if CLOSING in table.left_out else len(text)]

    def _spans(self, text: bytes) -> tuple[Positions, Positions]:
        """Where each row starts and ends. A quoted cell may hold line breaks."""
        codes = np.frombuffer(text, np.uint8)
        is_end = codes == ord("\n")
        if b"\r" in text:
            is_end[:-1] |= (codes[:-1] == ord("\r")) & ~is_end[1:]
        edges = np.concatenate([[0], np.flatnonzero(is_end) + 1, [len(text)]])
        lines, cells = self._table.lines, self._table.cells if b'"' in text else []
        breaks = sum(np.asarray(pc.count_substring(column, "\n")) for column in cells)
        return edges[lines - 1], edges[lines + breaks]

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

    def _rows(self, kept: Mask, replaced: Mapping[str, Mask], code: str) -> Iterator[list[str]]:
        table = self._table
        columns = [
            table.text(n).where(~replaced.get(name, ~kept), code)[kept]
            for n, name in enumerate(table.columns)
        ]
        if table.has_header:
            yield table.columns
        yield from map(list, zip(*columns, strict=True))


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


def _write_csv(path: Path, rows: Iterator[list[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _write_workbook(path: Path, rows: Iterator[list[str]]) -> None:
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
