"""A block of cells, such as a range in Excel, as text."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gpformulas.readers.tables.heading import Record
from gpformulas.readers.tables.numbers import float_text

_EMPTY_COLUMNS_KEPT = 3
_TOP_ROWS = 20


@dataclass(frozen=True, eq=False)
class Block:
    """Rows of Python values: None where empty, dates as datetime, and errors as their text.

    `name` is what messages call it, such as "Data!A1:C900". `hidden` holds the numbers of the
    rows that a filter hides, counted as `first_row` is.
    """

    rows: Sequence[Sequence[object]]
    name: str = ""
    first_row: int = 1
    hidden: Collection[int] = ()

    def records(self) -> list[Record]:
        return as_records(*self.columns())

    def columns(self) -> tuple[list[pa.ChunkedArray], NDArray[np.int64]]:
        """The text of the rows that are not blank, by column, and those rows' numbers."""
        cells = [_column_text(values) for values in zip_longest(*self.rows)]
        held = np.array([pc.not_equal(column, "") for column in cells], bool, ndmin=2)
        rows = np.flatnonzero(held.any(axis=0))
        kept = kept_columns(np.flatnonzero(held.any(axis=1)).tolist())
        return [cells[n].take(rows) for n in kept], rows + self.first_row


def as_records(columns: list[pa.ChunkedArray], lines: NDArray[np.int64]) -> list[Record]:
    """The rows of these columns, as far as there are `lines`."""
    rows = zip(*(column[: len(lines)].to_pylist() for column in columns), strict=True)
    return list(zip(lines.tolist(), map(list, rows), strict=True))


def _column_text(values: Sequence[object]) -> pa.ChunkedArray:
    """Below its titles and header, a column is mostly all numbers or all text."""
    top, rest = values[:_TOP_ROWS], values[_TOP_ROWS:]
    kinds, texts = set(map(type, rest)) - {type(None)}, None
    if kinds <= {str}:
        texts = pc.utf8_trim_whitespace(pa.array(rest, pa.string()))
    elif kinds == {float}:
        numbers = pa.array(rest, pa.float64())
        texts = float_text(numbers) if pc.max(pc.abs(numbers)).as_py() < 1e15 else None
    singly = values if texts is None else top
    first = pa.array(["" if value is None else cell_text(value) for value in singly], pa.string())
    return pa.chunked_array([first] if texts is None else [first, texts.fill_null("")])


def kept_columns(used: list[int]) -> list[int]:
    """Runs of empty columns are closed up, so that a stray cell far out costs nothing."""
    near = {n for column in used for n in range(column - _EMPTY_COLUMNS_KEPT, column + 1)}
    return sorted(n for n in near if n >= used[0])


def cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, int | float) and abs(value) >= 1e15:
        return f"{value:.16e}"  # Excel keeps 15 digits, so as an id this is refused.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()
