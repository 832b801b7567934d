"""From rows of cells to a `Table`: titles off, columns named, every other row accounted for."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gpformulas.array_types import Mask
from gpformulas.errors import InputError, counted
from gpformulas.readers.tables.heading import Heading, Record, Row, find_heading, usual_width
from gpformulas.readers.tables.table import EmptyTableError, Spell, Table
from gpformulas.readers.tables.words import fold

Header = bool | str | None


@dataclass(frozen=True)
class TableOutline:
    """What the first rows say about the rest. The data starts at line `start`."""

    name: str
    path: Path | None
    separator: str
    titles: tuple[str, ...]
    names: Row
    start: int
    width: int

    @classmethod
    def of(
        cls,
        first: list[Record],
        name: str,
        path: Path | None,
        separator: str,
        header: Header,
        spell: Spell,
    ) -> "TableOutline":
        if not first:
            raise EmptyTableError(f"{name} is empty.")
        rows = [row for _, row in first]
        if isinstance(header, str):
            heading = _heading_with(header, rows, name)
        else:
            unit = "line" if separator else "row"
            heading = find_heading(rows, header, lambda n: f"{name}, {unit} {first[n][0]}", spell)
        if not (body := rows[heading.start :]):
            raise EmptyTableError(f"{name} has a header but no rows of data.")
        above = rows[: heading.start if heading.header is None else heading.header]
        titles = tuple(" ".join(row).strip() for row in above)
        names = [] if heading.header is None else rows[heading.header]
        width = usual_width(body)
        if names[:1] == ["#"] and len(names) > width:
            names = names[1:]
        # R writes no name above its row names, and BLUPF90 one name for trait and effect.
        short = separator in " \t" and 0 < len(names) == width - 1 and all(r[-1] for r in body)
        if short and ("/" in names[0] or len({row[0] for row in body}) == len(body)):
            names = ["", *names]
        return cls(name, path, separator, titles, names, first[heading.start][0], width)

    def gather(self, records: Iterable[Record]) -> Table:
        """The table from rows that need not be equally long."""
        width = max(self.width, len(self.names))
        least = self._named or width
        cells: Row = []
        lines = []
        for line, row in records:
            if line < self.start or (len(row) != width and row[0].startswith("#")):
                continue
            if len(row) < least or any(row[width:]):
                raise self._miscount(line, len(row))
            cells += row[:width] + [""] * (width - len(row))
            lines.append(line)
        columns = [pa.chunked_array([cells[n::width]], pa.string()) for n in range(width)]
        return self.table(columns, np.array(lines))

    def table(self, cells: list[pa.ChunkedArray], lines: NDArray[np.int64]) -> Table:
        """The table from equally long columns, of which the blank and unnamed are left out."""
        if self._named > len(cells):
            raise self._miscount(self.start, len(cells))
        names = (self.names + [""] * len(cells))[: len(cells)]
        used = [n for n, name in enumerate(names) if name or _holds_anything(cells[n])]
        if not (used and len(lines)):
            raise EmptyTableError(f"{self.name} has no rows of data.")
        if not self.names:
            used = list(range(used[0], used[-1] + 1))
        elif used[-1] >= len(self.names):
            raise self._miscount(lines[np.argmin(_is_blank(cells[used[-1]]))], used[-1] + 1)
        unsure = [title for title in self.titles if not (self.names or title.startswith("#"))]
        table = Table(
            name=self.name,
            columns=[names[n] or f"column {n + 1}" for n in used],
            has_header=bool(self.names),
            cells=[cells[n] for n in used],
            lines=lines,
            separator=self.separator,
            path=self.path,
            titles=self.titles,
            fields=used,
            notes=tuple(f'{self.name}: "{title[:60]}" was read as a title.' for title in unsure),
        )
        return _without_blank_rows(table)

    @property
    def _named(self) -> int:
        """How many columns there are up to the last with a name."""
        return max((n for n, name in enumerate(self.names, 1) if name), default=0)

    def _miscount(self, line: int, found: int) -> InputError:
        expected = len(self.names) or self.width
        hint = ""
        if found > expected and self.separator in (",", " "):
            cause = "A decimal comma" if self.separator == "," else "A space in a name"
            hint = f" {cause} does this, unless the cell is in quotes or tabs separate the cells."
        return InputError(
            f"{self.name}, line {line}: found {counted(found, 'field')}, but "
            f"{'the header has' if self.names else 'the other lines have'} {expected}.{hint}"
        )


def _heading_with(cell: str, rows: list[Row], name: str) -> Heading:
    for n, row in enumerate(rows):
        if fold(cell) in map(fold, row):
            return Heading(n, n + 1)
    raise InputError(f"{name} has no header with a column named {cell}.")


def _is_blank(cells: pa.ChunkedArray) -> Mask:
    return np.array(pc.equal(pc.utf8_trim_whitespace(cells), ""), dtype=bool)


def _holds_anything(cells: pa.ChunkedArray) -> bool:
    return len(cells) > 0 and bool(cells[0].as_py().strip() or not _is_blank(cells).all())


def _without_blank_rows(table: Table) -> Table:
    """Leave out the rows that are blank, or a comment that happens to have the table's width."""
    # Only a cell that sorts before "$" can be blank or start with "#", and that is quick to see.
    rows = np.array(pc.indices_nonzero(pc.less(table.cells[0], "$")), np.intp)
    if not len(rows):
        return table
    comments = rows[pc.match_substring_regex(table.cells[0].take(rows), "^#( |$)").to_numpy()]
    for column in table.cells:
        if len(rows):
            rows = rows[_is_blank(column.take(rows))]
    if not len(rows) + len(comments):
        return table
    if len(rows) + len(comments) == len(table):
        raise EmptyTableError(f"{table.name} has no rows of data.")
    return table.take(np.delete(np.arange(len(table)), np.append(rows, comments)))
