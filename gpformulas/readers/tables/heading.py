"""Where a table starts among its first rows, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from gpformulas.errors import InputError
from gpformulas.readers.tables.numbers import is_number
from gpformulas.readers.tables.words import DAM, ID, MISSING, SIRE, fold

Row = list[str]
Record = tuple[int, Row]
"""A row with the number of its line."""

ROWS_JUDGED = 200
_COLUMNS_JUDGED = 40
_WIDE = 10
_DIGITS, _LETTERS = re.compile(r"\d+"), re.compile(r"[^\W\d]+")
_ID_WORDS = frozenset((*ID, *SIRE, *DAM))


@dataclass(frozen=True)
class Heading:
    """Positions among the rows. Those before the header, or else before `start`, are titles."""

    header: int | None
    start: int


def find_heading(
    rows: list[Row], header: bool | None, where: Callable[[int], str], spell: Callable[..., str]
) -> Heading:
    """Judge the first rows, none of them blank, by how they differ from the later ones."""
    body = _Body(rows)
    typical = next((n for n, row in enumerate(rows) if body.is_typical(row)), len(rows))
    if header is not False:
        # Of a title, names and units, the names are the row that names the ids, or the fullest.
        for is_header in (body.names_ids, body.is_names):
            if found := [n for n in range(typical) if is_header(rows[n])]:
                chosen = max(found, key=lambda n: (body.filled(rows[n]), body.words(rows[n]), n))
                units = chosen + 2 < len(rows) and body.is_units(rows[chosen + 1])
                return Heading(chosen, chosen + 1 + units)
    start = next((n for n, row in enumerate(rows) if not body.is_title(row)), 0)
    if header:
        return Heading(start, start + 1)
    if header is None and body.is_doubtful(rows[start]):
        raise InputError(
            f'{where(start)}: cannot tell whether "{" ".join(rows[start][:6])[:80]}" is a header '
            f"or data. Add {spell('header', 'yes')} or {spell('header', 'no')}, or correct any "
            "text that should be a number."
        )
    return Heading(None, start)


def later_rows(rows: list[Row]) -> list[Row]:
    """The rows that are surely below any titles."""
    return rows[len(rows) // 2 :]


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells in the later rows."""
    widths = Counter(map(len, later_rows(rows)))
    return max(widths, key=lambda width: (widths[width], width))


class _Body:
    """What each column's cells look like further down, to hold a first row against."""

    def __init__(self, rows: list[Row]) -> None:
        self.width = usual_width(rows)
        self.all_rows = rows
        self.rows = [row[:_COLUMNS_JUDGED] for row in later_rows(rows) if len(row) == self.width]
        cells = list(zip(*self.rows, strict=True))
        self.columns_in_use = sum(map(any, cells))
        # In a pedigree, 0 stands in a column of names too.
        columns = [[c for c in column if c != "0" and not _is_missing(c)] for column in cells]
        self.numeric = [2 * sum(map(is_number, cells)) >= max(len(cells), 1) for cells in columns]
        self.shapes = [set(map(shape, cells)) for cells in columns]
        self.numbered = [bool(kinds) and all("9" in s for s in kinds) for kinds in self.shapes]
        self.has_years = any(_is_year(cell) for cells in columns[1:] for cell in cells)

    def filled(self, row: Row) -> int:
        return sum(map(bool, row[: self.width]))

    def words(self, row: Row) -> int:
        return sum(not is_number(cell) for cell in row[:_COLUMNS_JUDGED] if cell)

    def is_typical(self, row: Row) -> bool:
        """Data beyond doubt, so that nothing below it is a header."""
        return (
            len(row) == self.width
            and any("9" in shape(cell) for cell in row[:_COLUMNS_JUDGED])
            and all(self._fits(column, cell) for column, cell in enumerate(row[:_COLUMNS_JUDGED]))
            and not (self.names_ids(row) or self._is_numbered_names(row))
        )

    def names_ids(self, row: Row) -> bool:
        """A word such as id or sire, where the rows below do not have it as data."""
        if self._is_short(row) or any(map(_is_fraction, row[:3])):
            return False
        return any(
            _is_id_word(cell)
            and (column == 0 or not self._is_id(row[0]))
            and sum(other[column : column + 1] == [cell] for other in self.all_rows) == 1
            for column, cell in enumerate(row[:_COLUMNS_JUDGED])
        )

    def is_names(self, row: Row) -> bool:
        """Words above numbers, in a row that does not start with an id."""
        if self._is_short(row):
            return False
        if self._is_numbered_names(row):
            return True
        if self._is_id(row[0]) or any(map(_is_fraction, row[:_COLUMNS_JUDGED])):
            return False
        if any(self.numeric):
            return self._words_above_numbers(row) > 0
        # Among ids such as A12, only several words together are sure to be names.
        return sum(self._is_odd_word(n, cell) for n, cell in enumerate(row[: len(self.shapes)])) > 1

    def is_units(self, row: Row) -> bool:
        """No id and no number, as in ",kg,%"."""
        return not row[0] and any(self.numeric) and not any(map(is_number, row))

    def is_title(self, row: Row) -> bool:
        prose = not is_number(row[0]) and (" " in row[0] or not self._is_id(row[0]))
        return row[0].startswith("#") or (prose and (self._is_short(row) or len(row) != self.width))

    def is_doubtful(self, row: Row) -> bool:
        if self.width == 1:
            return self._is_odd_word(0, row[0]) and len(self.shapes[0]) == 1
        return self._words_above_numbers(row) > 0 and not any(map(is_number, row[1:]))

    def _is_numbered_names(self, row: Row) -> bool:
        """Years, or the ids across a wide table, beside a corner that is blank, odd or absent."""
        names = row[1:_COLUMNS_JUDGED]
        if not names or len(set(names)) < len(names) or any(map(_is_fraction, names)):
            return False
        if all(map(_is_year, names)) and not self.has_years:
            return not self._is_id(row[0])
        odd_corner = self._is_odd_word(0, row[0]) or len(row) == self.width - 1
        blank_corner = not row[0] and all(names) and all(other[0] for other in self.rows)
        return blank_corner or (odd_corner and self.width > _WIDE)

    def _fits(self, column: int, cell: str) -> bool:
        if cell == "0" or _is_missing(cell):
            return True
        if self.numeric[column] or not self.shapes[column]:
            return is_number(cell)
        return shape(cell) in self.shapes[column]

    def _is_id(self, cell: str) -> bool:
        return is_number(cell) or ("9" in shape(cell) and shape(cell) in self.shapes[0])

    def _is_short(self, row: Row) -> bool:
        """A header may leave the ids unnamed, but a single cell is a title."""
        return self.filled(row) < min(2, self.columns_in_use - (not row[0]))

    def _is_odd_word(self, column: int, cell: str) -> bool:
        return self.numbered[column] and "9" not in shape(cell) and not _is_missing(cell)

    def _words_above_numbers(self, row: Row) -> int:
        return sum(
            numeric and not self._fits(column, cell) and "a" in shape(cell)
            for column, (cell, numeric) in enumerate(zip(row, self.numeric, strict=False))
            # Ids may be numbers with a few names among them.
            if column > 0 or not (any(self.numeric[1:]) or ("9" in shape(cell) and self.width > 1))
        )


def shape(cell: str) -> str:
    """ "DE0123-4" gives "a9-9"."""
    return _DIGITS.sub("9", _LETTERS.sub("a", cell[:60]))


def _is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def _is_fraction(cell: str) -> bool:
    return is_number(cell) and bool(re.search("[.,]", cell))


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))


def _is_id_word(cell: str) -> bool:
    return len(cell) < 40 and fold(cell) in _ID_WORDS
