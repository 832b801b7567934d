"""A table of cells that remembers where each row came from."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing, option, suggestion
from gpformulas.inputs.common import TableOptions
from gpformulas.readers.numeric_ids import numeric_ids
from gpformulas.readers.remembered import remembered
from gpformulas.readers.tables import numbers
from gpformulas.readers.tables.words import DAM, ID, MISSING, ROW_NUMBERS, SIRE, fold

Column = str | int
"""A column's name in any letter case, its number from 1 as text, or its position from 0."""
Spell = Callable[..., str]
"""Takes the name of one of an input's options and a value, and says how to state it."""

_FORMS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "blanks"}
_HEAD_ROWS = 2_000
_CELLS_AT_ONCE = 1_000_000
_TIDY_ID = r"^([\w-]+|[A-Za-z]([ -~]*[!-~])?)$"
# What Excel leaves of a long id that it took for a number, and a float past 15 digits.
_ROUNDED_ID = r"^[0-9]([.,][0-9]+)?[eE]\+[0-9]{2}$"


class EmptyTableError(InputError):
    """There are no rows of data."""


@dataclass(frozen=True, eq=False)
class Table:
    """Cells stay as they were written until a reader asks for them as ids, text or numbers."""

    name: str
    columns: list[str]
    has_header: bool
    cells: list[pa.ChunkedArray] = field(repr=False)
    lines: NDArray[np.int64] = field(repr=False)
    separator: str = ""
    path: Path | None = None
    notes: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    fields: Sequence[int] = ()
    """Each column's place in a line of the file, where empty ones count too."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """How many rows of the source are not here, by reason."""
    summary_lines: Sequence[int] = ()
    """Where the rows of totals stood."""
    sheets: NDArray[np.str_] | None = field(default=None, repr=False)
    """Each row's sheet, where several were stacked."""
    key: str | None = None
    """The column of ids, once that is settled."""
    stated: TableOptions = field(default_factory=TableOptions, repr=False)
    spell: Spell = field(default=option, repr=False)

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, row: int | np.integer[Any]) -> str:
        """ "whole.csv, line 12", for the row at this position."""
        return f"{self.name}, {self.line(row)}"

    def line(self, row: int | np.integer[Any]) -> str:
        """ "line 12" in a text file, "row 12" elsewhere."""
        sheet = "" if self.sheets is None else f"sheet {self.sheets[row]}, "
        return f"{sheet}{'line' if self.separator else 'row'} {self.lines[row]}"

    @property
    def form(self) -> str:
        """How the table was stored, in a few words."""
        if not self.separator:
            return "workbook" if self.path else "table"
        return _FORMS.get(self.separator, "one column") + ", no header" * (not self.has_header)

    def find(self, *spellings: str) -> str | None:
        """The column that the earliest spelling names, ignoring case, accents and punctuation."""
        for spelling in spellings:
            close = [self.columns[index] for index in self._folded.get(fold(spelling), [])]
            found = [name for name in close if name == spelling] or close
            if len(found) > 1:
                raise InputError(
                    f"{self.name} has {len(found)} columns named {spelling} ({listing(found)}). "
                    "Rename or remove all but one."
                )
            if found:
                return found[0]
        return None

    def position(self, column: Column) -> int:
        """Where a column is, or an error that lists the columns."""
        if not isinstance(column, str):
            return column
        found = self.find(column)
        if found is None and column.isdecimal() and 0 < int(column) <= len(self.columns):
            return int(column) - 1
        if found is None:
            raise InputError(
                f"{self.name} has no column {column}. Its columns are "
                f"{listing(self.columns, 20)}.{suggestion(column, self.columns)}"
            )
        return self.columns.index(found)

    def column(self, column: Column) -> str:
        """A column's name as the header spells it."""
        return self.columns[self.position(column)]

    def id_column(self) -> str:
        """The column that was settled on, the one that is named like an id, or else the first."""
        if found := self.key or self.find(*ID):
            return found
        first, *others = self.columns
        numbered = self.has_header and fold(first) in ROW_NUMBERS and self.are_counts(0)
        if numbered and others and self.may_hold_ids(1):
            raise InputError(
                f"{self.name}: {first} may hold row numbers or ranks, and {others[0]} the ids. "
                f"Say which has the ids, as with {self.spell('id', others[0])}."
            )
        return first

    def may_hold_ids(self, position: int) -> bool:
        """Whether a column has words or whole numbers, most of them distinct, and no parents."""
        if fold(self.columns[position]) in (*SIRE, *DAM) and self.find(*SIRE) and self.find(*DAM):
            return False
        cells = self.head().text(position)
        measured = self.is_numeric(position) and not self.are_counts(position)
        return not measured and 2 * cells.nunique() > len(cells)

    def take(self, rows: NDArray[Any]) -> "Table":
        """The rows at these positions, or under this mask."""
        positions = np.flatnonzero(rows) if rows.dtype == bool else rows
        # Arrow joins all of a column's chunks before it takes any, so those above are cut off.
        first = int(positions.min(initial=len(self)))
        cells = [column[first:].take(positions - first) for column in self.cells]
        sheets = None if self.sheets is None else self.sheets[positions]
        return replace(self, cells=cells, lines=self.lines[positions], sheets=sheets)

    def head(self) -> "Table":
        """The first rows: enough to recognise a layout by."""
        return self.part(slice(_HEAD_ROWS))

    def part(self, rows: slice) -> "Table":
        """Consecutive rows, with no copy made."""
        cells = [column[rows] for column in self.cells]
        sheets = None if self.sheets is None else self.sheets[rows]
        return replace(self, cells=cells, lines=self.lines[rows], sheets=sheets)

    def only(self, *columns: Column) -> "Table":
        """Some columns, as a table."""
        kept = list(map(self.position, columns))
        names, cells = [self.columns[n] for n in kept], [self.cells[n] for n in kept]
        return replace(self, columns=names, cells=cells)

    def require_columns(self, least: int, what: str) -> None:
        """Refuse a table too narrow to be `what`."""
        if len(self.columns) < least:
            raise InputError(
                f"{self.name} has {counted(len(self.columns), 'column')}, but {what} should have "
                f"at least {least}."
            )

    def text(self, column: Column) -> "pd.Index[str]":
        """A column's cells without the spaces around them; "" where empty."""
        return _as_index(self._text(column))

    def ids(self, column: Column, *, allow_empty: bool = False) -> "pd.Index[str]":
        """A column as ids: text, with 4546.0 read as 4546, and 007 left as it is."""
        ids, are_tidy = _as_ids(self.cells[self.position(column)], self.stated)
        if are_tidy:
            return ids
        cells = self._text(column)
        if not allow_empty and (row := pc.index(cells, "").as_py()) >= 0:
            raise InputError(f"{self.where(row)}: the id is empty. Fill it in or remove the row.")
        if (row := pc.index(pc.match_substring_regex(cells, _ROUNDED_ID), True).as_py()) >= 0:
            raise InputError(
                f"{self.where(row)}: the id {cells[row]} has lost digits, as happens when a long "
                "id is taken for a number. Export the ids again, formatted as text."
            )
        return ids

    def levels(self, column: Column) -> tuple[Positions, "pd.Index[str]"]:
        """Each row's place among a column's distinct cells, and those as `ids` spells them."""
        coded = pc.dictionary_encode(self.cells[self.position(column)], "encode")
        places = np.asarray(
            pa.chunked_array([c.indices for c in coded.chunks], pa.int32()), np.intp
        )
        # Places are given out in order, so a cell first stands where the greatest so far rises.
        count = places.max(initial=-1) + 1
        first = np.searchsorted(np.maximum.accumulate(places), np.arange(count))
        return places, self.only(column).take(first).ids(0, allow_empty=True)

    def cells_as_ids(self, column: Column) -> "pd.Index[str]":
        """A column spelt as `ids` spells it, with nothing refused."""
        return _as_ids(self.cells[self.position(column)], self.stated)[0]

    def is_numeric(self, column: Column, missing: Collection[str] = MISSING) -> bool:
        """Whether most of a column's values are numbers. `numbers` names any that is not."""
        cells = self._text(column, slice(20_000))
        gaps = pa.array([spelling.lower() for spelling in missing])
        cells = cells.filter(pc.invert(pc.is_in(pc.utf8_lower(cells), gaps)))
        sample = cells[:100].to_pylist()
        return 2 * sum(map(numbers.is_number, sample)) >= max(len(sample), 1)

    def are_counts(self, *columns: Column) -> bool:
        """Whether the first rows of these columns hold nothing but digits."""
        heads = (self._text(column, slice(_HEAD_ROWS)) for column in columns)
        return all(pc.all(pc.ascii_is_decimal(cells)).as_py() for cells in heads)

    def numbers(self, column: Column, missing: Collection[str] = ()) -> Floats:
        """A column as finite numbers, with NaN for a cell that is spelt as in `missing`.

        A spelling that is a number, such as "-999", also stands for -999.0. Any other cell that
        is no number is an error with its line.
        """
        return self._parse([self.position(column)], missing)

    def matrix(self, columns: Sequence[Column], missing: Collection[str] = ()) -> Floats:
        """Many columns as a matrix of rows by columns, under the rules of `numbers`."""
        positions = [self.position(column) for column in columns]
        matrix = np.empty((len(positions), len(self)))
        step = max(1, _CELLS_AT_ONCE // max(len(self), 1))
        for start in range(0, len(positions), step):
            some = positions[start : start + step]
            matrix[start : start + step] = self._parse(some, missing).reshape(len(some), -1)
        return matrix.T

    def _parse(self, positions: list[int], missing: Collection[str]) -> Floats:
        columns = [self.cells[position] for position in positions]
        if len({column.type for column in columns}) > 1:
            columns = [column.cast(pa.string()) for column in columns]
        cells = pa.chunked_array([c for column in columns for c in column.chunks], columns[0].type)
        mark = next((m for m, name in numbers.NAMES.items() if name == self.stated.decimal), None)
        try:
            return numbers.parse(cells, missing, lambda: self._decimal_mark, mark)
        except numbers.UnreadableError as error:
            column, row = divmod(error.index, len(self))
            cell = self._text(positions[column])[row].as_py()
            found = f'holds "{cell[:40]}", which {error.reason}' if cell else "has no value"
            if isinstance(error, numbers.DoubtfulMarkError):
                marks = (self.spell("decimal", name) for name in numbers.NAMES.values())
                found += f". Say which is the decimal mark, with {' or '.join(marks)}"
            raise InputError(
                f"{self.where(row)}: {self.columns[positions[column]]} {found}."
            ) from None

    def _text(self, column: Column, rows: slice = slice(None)) -> pa.ChunkedArray:
        return _as_text(self.cells[self.position(column)][rows])

    @cached_property
    def _folded(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.columns):
            positions.setdefault(fold(name), []).append(position)
        return positions

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The mark that the first rows prove or, failing that, the one the separator implies."""
        sample = [self._text(column, slice(200)) for column in range(min(len(self.cells), 50))]
        marks: set[str] = set().union(*map(numbers.decimal_marks, sample))
        if len(marks) > 1:
            return None
        return marks.pop() if marks else "," if self.separator == ";" else "."


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_floating(cells.type):
        cells = numbers.float_text(cells)
    return pc.utf8_trim_whitespace(cells.cast(pa.string()).fill_null(""))


@remembered
def _as_ids(cells: pa.ChunkedArray, stated: TableOptions) -> tuple["pd.Index[str]", bool]:
    """The ids, and whether they are so plain that none can be empty or rounded."""
    cells = cells if pa.types.is_string(cells.type) else _as_text(cells)
    if numeric_ids(ids := _as_index(respelt(cells, stated))):
        return ids, True
    # Letters and digits alone need no closer look, and most ids have nothing else.
    others = cells.filter(pc.invert(pc.ascii_is_alnum(cells)))
    if pc.all(pc.match_substring_regex(others, _TIDY_ID), min_count=0).as_py():
        return ids, True
    return _as_index(respelt(_normalised(_as_text(cells)), stated)), False


def respelt(ids: pa.ChunkedArray, stated: TableOptions) -> pa.ChunkedArray:
    """Without leading zeros, or in one letter case, where the user said so."""
    if stated.zeros == "strip":
        ids = pc.replace_substring_regex(ids, "^0+(.)", r"\1")
    change = {"upper": pc.utf8_upper, "lower": pc.utf8_lower}.get(stated.case or "")
    return change(ids) if change else ids


def _normalised(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """One spelling for each id: 4546.0 is 4546, and an accent is one character, as on Windows."""
    cells = pc.replace_substring_regex(cells, r"^(-?[0-9]+)[.,]0+$", r"\1")
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    composed = pd.Series(cells.to_pylist(), dtype=object).str.normalize("NFC")
    return pa.chunked_array([composed], pa.string())


def _as_index(cells: pa.ChunkedArray) -> "pd.Index[str]":
    """Arrow's text as pandas' text, with no Python string made."""
    index: pd.Index[str] = pd.Index(pd.array(cells, dtype="str"), copy=False)
    return index
