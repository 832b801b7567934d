"""The cells of a file, a sheet or a DataFrame, a few rows at a time.

A `Table` has an array for each column, which costs too much where there are 500,000 of them. Here
the cells of a run of rows are one flat array, and each spelling in it is judged once.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, counted
from gpformulas.matrices import spans
from gpformulas.readers.genotypes import lines as text_lines
from gpformulas.readers.tables import EmptyTableError, delimited, read_records
from gpformulas.readers.tables.frames import from_pandas
from gpformulas.readers.tables.heading import Record, Row
from gpformulas.sources import Source

Where = Callable[[int, int], str]
"""Names the cell in a row and column."""

_HEAD_ROWS = 200
_FEWEST_HEAD_ROWS = 6
_CELLS_AT_ONCE = 1_000_000
_LABEL_COLUMNS = 50


class Spelt(NamedTuple):
    """The distinct spellings of some cells, and the place of each cell's spelling among them."""

    spellings: pa.Array
    places: NDArray[np.integer[Any]]

    @classmethod
    def of(cls, cells: pa.Array, rows: int) -> "Spelt":
        coded = pc.dictionary_encode(cells)
        return cls(coded.dictionary, coded.indices.to_numpy().reshape(rows, -1))

    def first(self, spelling: int) -> tuple[int, int]:
        """The row and column where a spelling first stands."""
        row, column = np.argwhere(self.places == spelling)[0]
        return row, column


@dataclass(frozen=True)
class Cells:
    """Some rows of equal width, and the line that each is on."""

    flat: pa.Array
    lines: NDArray[np.int64]

    def text(self, column: int) -> pa.Array:
        return _bare(self._taken(np.array([column])))

    def spelt(self, columns: Positions) -> Spelt:
        spellings, places = Spelt.of(self._taken(columns), len(self.lines))
        return Spelt(_bare(spellings), places)

    def numbers(self, columns: Positions) -> NDArray[np.float32] | None:
        """The values, if these cells hold numbers and not text."""
        return None

    def _taken(self, columns: Positions) -> pa.Array:
        starts = np.arange(0, len(self.flat), len(self.flat) // len(self.lines))
        return self.flat.take((starts[:, None] + columns).ravel())


def _bare(cells: pa.Array) -> pa.Array:
    """Without the blanks and quotes around them."""
    cells = pc.utf8_trim_whitespace(cells)
    quoted = pc.starts_with(cells, '"')
    if not pc.any(quoted).as_py():
        return cells
    inner = pc.replace_substring(pc.replace_substring_regex(cells, '^"(.*)"$', r"\1"), '""', '"')
    return pc.if_else(quoted, pc.utf8_trim_whitespace(inner), cells)


class Grid(ABC):
    """`head` holds the first rows that are not blank: enough to know the layout by."""

    name: str
    head: list[Record]
    path: Path | None = None
    separator = ""
    has_header = False
    """Whether the first row is known to be one, as in a DataFrame."""

    @abstractmethod
    def parts(self, start: int, width: int) -> Iterator[Cells]:
        """The rows from line `start` on, which must be `width` cells wide."""

    def where(self, line: int | np.integer[Any]) -> str:
        return f"{self.name}, {self.line(line)}"

    def line(self, line: int | np.integer[Any]) -> str:
        return f"{'line' if self.separator else 'row'} {line}"

    def _gathered(self, records: list[Record], width: int) -> Iterator[Cells]:
        """Rows that need not be equally long."""
        kept = [(line, row) for line, row in records if not _is_comment(row, width)]
        for line, row in kept:
            if len(row) < width or any(row[width:]):
                raise InputError(
                    f"{self.where(line)}: found {counted(len(row), 'field')}, "
                    f"but the other lines have {width:,}."
                )
        if kept:
            flat = pa.array(chain.from_iterable(row[:width] for _, row in kept), pa.string())
            yield Cells(flat, np.array([line for line, _ in kept]))


def _is_comment(row: Row, width: int) -> bool:
    return row[0].startswith("# ") or (row[0].startswith("#") and len(row) != width)


def grid_of(source: Source[Any]) -> Grid:
    return source.reading.once(_opened, source)


def _opened(source: Source[Any]) -> Grid:
    if isinstance(source.given, pd.DataFrame):
        return _Frame(source.given, source.name)
    grid = _Text(text_lines.file_of(source)) if text_lines.first_lines(source) else _Sheet(source)
    if not grid.head:
        raise EmptyTableError(f"{grid.name} is empty.")
    return grid


class _Text(Grid):
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.path = self._path = path
        start, lines = b"", list[bytes]()
        for run in text_lines.line_runs(path):
            start += run[1]
            lines += [line for _, line in islice(text_lines.lines_of(run), _HEAD_ROWS)]
            if len(lines) >= _FEWEST_HEAD_ROWS and len(start) >= 1 << 21:
                break
        # Of very long lines the last two will do, and save much time.
        judged = lines[-2:] if len(lines[-1]) > 100_000 else lines[:_HEAD_ROWS]
        self.separator = delimited.find_separator([line.decode() for line in judged], True)
        self.head = list(islice(delimited.records(start, self.separator, self.name), _HEAD_ROWS))

    def parts(self, start: int, width: int) -> Iterator[Cells]:
        for first, run in text_lines.shown_runs(self._path):
            lines = pc.split_pattern(pa.array([run]).view(pa.string()), "\n").flatten()
            numbers = np.arange(first, first + len(lines))
            filled = pc.binary_length(pc.ascii_ltrim(lines, f' \t"{self.separator}')).to_numpy()
            wanted = (numbers >= start) & (filled > 0)
            lines, numbers = lines.filter(wanted), numbers[wanted]
            if not len(lines):
                continue
            if self.separator == delimited.BLANKS:
                rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
            else:
                rows = pc.split_pattern(lines, self.separator)
            is_even = (pc.list_value_length(rows).to_numpy() == width).all()
            if is_even and not pc.any(pc.starts_with(lines, "#")).as_py():
                yield Cells(rows.flatten(), numbers)
            else:
                # Blank lines stand in for those already read, so that line numbers stay true.
                records = delimited.records(b"\n" * (first - 1) + run, self.separator, self.name)
                yield from self._gathered([each for each in records if each[0] >= start], width)


class _Sheet(Grid):
    """A workbook's sheet, or a block of cells."""

    def __init__(self, source: Source[Any]) -> None:
        self.name, self.path = source.name, source.path
        self._records = read_records(source.given, source.name, source.options, source.option)
        self.head = self._records[:_HEAD_ROWS]

    def parts(self, start: int, width: int) -> Iterator[Cells]:
        records = [record for record in self._records if record[0] >= start]
        for span in spans(len(records), max(1, _CELLS_AT_ONCE // width)):
            yield from self._gathered(records[span], width)


@dataclass(frozen=True)
class _FrameCells(Cells):
    """`flat` holds only the levels of the index."""

    frame: pd.DataFrame

    @property
    def _levels(self) -> int:
        return len(self.flat) // len(self.lines)

    def numbers(self, columns: Positions) -> NDArray[np.float32] | None:
        if columns[0] < self._levels:
            return None
        chosen = self.frame.iloc[:, columns - self._levels]
        if any(kind.kind not in "iuf" for kind in set(chosen.dtypes)):
            return None
        return chosen.to_numpy(np.float32, na_value=np.nan)

    def text(self, column: int) -> pa.Array:
        if column < self._levels:
            return super().text(column)
        alone = self.frame.iloc[:, [column - self._levels]].set_axis(["id"], axis=1)
        return pa.array(
            from_pandas(alone.reset_index(drop=True), "").text("id").tolist(), pa.string()
        )

    def spelt(self, columns: Positions) -> Spelt:
        cells = self.frame.iloc[:, columns - self._levels].to_numpy(object)
        places, values = pd.factorize(cells.ravel(), use_na_sentinel=False)
        return Spelt(_bare(pa.array(_as_text(values), pa.string())), places.reshape(cells.shape))


def _as_text(values: Any) -> Row:
    """Each value as a file would hold it."""
    absent = pd.isna(values).tolist()
    return ["" if gap else str(x).removesuffix(".0") for x, gap in zip(values, absent, strict=True)]


class _Frame(Grid):
    """Line 0 is the header. An index that holds ids comes first, as it would in a file."""

    has_header = True

    def __init__(self, frame: pd.DataFrame, name: str) -> None:
        self.name, self._frame = name, frame
        narrow = frame.iloc[:, :_LABEL_COLUMNS]
        table = from_pandas(narrow, name)
        levels = range(len(table.columns) - narrow.shape[1])
        self._index = np.array([table.text(n) for n in levels], object).reshape(-1, len(frame)).T
        names = [*table.columns[: len(levels)], *(str(label).strip() for label in frame.columns)]
        rows = min(_HEAD_ROWS, max(_FEWEST_HEAD_ROWS, 100_000 // len(names)))
        cells = enumerate(frame.iloc[:rows].to_numpy(object))
        self.head = [(0, names), *((n + 1, [*self._index[n], *_as_text(row)]) for n, row in cells)]

    def parts(self, start: int, width: int) -> Iterator[Cells]:
        # Each part costs a pass over the columns, so they are few.
        for span in spans(len(self._frame), max(1, 16 * _CELLS_AT_ONCE // width), start - 1):
            index = pa.array(self._index[span].ravel(), pa.string())
            yield _FrameCells(index, np.arange(span.start, span.stop) + 1, self._frame.iloc[span])
