"""Rows such as a total or a mean, above or below the data, which would pass for individuals."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from gpformulas.array_types import Floats, Mask
from gpformulas.errors import InputError, counted
from gpformulas.readers.tables.heading import shape
from gpformulas.readers.tables.numbers import is_number
from gpformulas.readers.tables.table import Table
from gpformulas.readers.tables.words import MISSING, SUMMARIES, fold

MOST_SUMMARIES = 8
_COLUMNS_JUDGED = 12
_ROWS_COMPARED = 200
# A longer table is looked at only if its outer labels are odd, since that takes a pass over it.
_ROWS_ALWAYS_JUDGED = 20_000
_TELLING_ROWS = 10
_TELLING_CHANCE = 0.05
_UNMATCHED = 3
# How likely individuals may be to match by chance, with 0, 1 or both of odd labels and many rows.
_CHANCE = (0, 1e-6, 1e-2)


def without_summary_rows(table: Table) -> Table:
    """Leave out the first or last rows if they sum up the others, and say so."""
    top, bottom = _End(table, is_top=True), _End(table, is_top=False)
    below = max(bottom.named, bottom.matching(top.named))
    above = max(top.named, top.matching(below))
    if not below and above > top.named:
        below = bottom.matching(above)
    return without_ends(table, min(above, len(table) - below - 1), below)


def without_ends(table: Table, above: int, below: int) -> Table:
    """Leave out so many rows of totals at the top and at the bottom, with a note."""
    if not above + below:
        return table
    end = len(table) - below
    notes = [
        f"{table.where(row)}: {counted(count, f'{which} row')} of totals left out."
        for row, count, which in ((0, above, "opening"), (end, below, "closing"))
        if count
    ]
    return replace(
        table.part(slice(above, end)),
        notes=(*table.notes, *notes),
        left_out={**table.left_out, "of totals or means": above + below},
        summary_lines=(*table.lines[:above], *table.lines[end:]),
    )


class _End:
    """A table's top or bottom. The rows are in order towards that end, the outermost last."""

    def __init__(self, table: Table, *, is_top: bool) -> None:
        self._table, self._step = table, -1 if is_top else 1
        self._near = table.part(slice(_ROWS_COMPARED) if is_top else slice(-_ROWS_COMPARED, None))
        columns = range(min(len(table.columns), _COLUMNS_JUDGED))
        self._cells = [self._near.text(column).tolist()[:: self._step] for column in columns]
        labels, most = self._cells[0], min(MOST_SUMMARIES, len(self._near) - 1)
        # A label that comes again further in is a trait's or a group's name.
        names = set(SUMMARIES) - set(map(fold, labels[-2 * most : -most]))
        self.named = next((n for n in range(most) if fold(labels[-1 - n]) not in names), most)
        """Rows named Total or Mean go even if their figures are out of date."""
        self._most = min(most, len(self._near) // 2)

    def matching(self, at_other_end: int) -> int:
        """How many rows here sum up the rest, apart from so many at the other end."""
        labels, *others = self._cells
        odd = [
            self._is_odd(labels, row)
            or any(self._is_odd(c, row) for c in others if c[row].lower() not in MISSING)
            for row in range(-self._most, 0)
        ]
        if not (any(odd) or (odd and len(self._table) <= _ROWS_ALWAYS_JUDGED)):
            return 0
        values = [self._values(n) for n in range(1, len(self._cells)) if self._near.is_numeric(n)]
        if not values:
            return 0
        rows = np.column_stack(values)[:: self._step][at_other_end:]
        return count_summary_rows(rows, odd, is_upside_down=self._step < 0)

    def _is_odd(self, cells: list[str], row: int) -> bool:
        # A short table's other end is in view, and may have such labels too.
        inner = cells[min(self._most, len(cells) // 10) : -self._most]
        return not is_number(cells[row]) and shape(cells[row]) not in map(shape, inner)

    def _values(self, column: int) -> Floats:
        """A column's numbers, passing over labels among the outer rows. NaN if unreadable."""
        labels = [cell for cell in self._cells[column][-self._most :] if not is_number(cell)]
        with suppress(InputError):
            return self._table.numbers(column, (*MISSING, *labels))
        return np.full(len(self._table), np.nan)


def count_summary_rows(values: Floats, odd: Sequence[bool], *, is_upside_down: bool = False) -> int:
    """How many of the last rows are each a total, mean, SD or the like of all the rows above.

    `odd` says, for each of the last few rows in order, whether its label is unlike the ids.
    """
    if (most := min(len(odd), len(values) - 2)) < 1:
        return 0
    values, is_odd = values.astype(float, copy=False), np.array(odd[-most:])
    # The figures may come from values with more digits than the file shows.
    place = _last_digit(values[:-most][-50:]).min(0)
    with np.errstate(all="ignore"):
        matches = _matches(values, most, place)
        for start in range(most):
            rows = np.arange(start, most)[:: -1 if is_upside_down else 1]
            if not (matches[start, rows] | is_odd[rows]).all():
                continue
            above, outer = values[: start - most], values[-most:]
            chances = np.array(
                [_chance(above, outer[n], place, is_sum=matches[start, n]) for n in rows]
            )
            signs = is_odd[rows].all() + int(len(above) >= _TELLING_ROWS)
            # Below a mean, a CV or a quartile belongs by its label alone, and weakens the case.
            chances[1:] = np.minimum(chances[1:], _UNMATCHED)
            fits = ((chances < 1) | is_odd[rows]).all() and (is_odd[rows[0]] or chances[0] < 1e-3)
            if fits and chances.prod() < _CHANCE[signs]:
                return len(rows)
    return 0


def _matches(values: Floats, most: int, place: Floats) -> Mask:
    """Of the last `most` rows, whether the data may end at one and be summed up by another."""
    known = np.isfinite(values)
    centre = values[known.argmax(0), np.arange(values.shape[1])]
    deviations = np.where(known, values - centre, 0)
    n, total, squares = (
        np.vstack([each[:-most].sum(0), each[-most:-1]]).cumsum(0)[:, None]
        for each in (known, deviations, deviations**2)
    )
    mean, variance = centre + total / n, np.maximum(squares / n - (total / n) ** 2, 0)
    sample = variance * n / (n - 1)
    summaries = np.array(
        [mean * n, mean, n, variance, sample, *np.sqrt([variance, sample, sample / n])]
    )
    rows = values[-most:]
    rounding = np.array([place * np.sqrt(n), *[place / np.sqrt(n)] * (len(summaries) - 1)])
    close = (abs(rows - summaries) <= _last_digit(rows) / 2 + rounding) | np.isnan(rows + mean)
    # One row may have the total of some columns, and the mean or the count of others.
    return np.asarray(close.all(axis=-1).any(axis=0) | close[:3].any(axis=0).all(axis=-1))


def _chance(above: Floats, row: Floats, place: Floats, *, is_sum: bool) -> float:
    """How likely an individual is to match as well; infinite if the row does not match."""
    used = np.isfinite(row) & np.isfinite(above).any(0)
    above, row, place = above[:, used], row[used], place[used]
    digit, n = _last_digit(row), np.isfinite(above).sum(0)
    density = 0.4 / (np.nanstd(above, 0) + abs(row - np.nanmean(above, 0)))
    each = np.maximum(density * (digit + place / np.sqrt(n)), (above == row).mean(0))
    # A common score or a 0 proves nothing, in however many columns it matches.
    chance = float(each[(each < _TELLING_CHANCE) & (row != 0)].prod())
    if is_sum:
        return chance
    # Relatives may tie for a minimum, a maximum or a median, so only an odd label gets here.
    ends = np.nanquantile(above, [0, 0.5, 1], axis=0)
    is_end = (abs(row - ends) <= digit / 2 + place).all(axis=-1).any()
    return min(1.0, len(ends) * chance) if is_end else np.inf


def _last_digit(values: Floats) -> Floats:
    """The place of each value's last digit: 0.01 for 2.25, and 1 for a whole number."""
    place = np.maximum(abs(np.nan_to_num(values)), 1) * 1e-9
    for digits in range(8, -1, -1):
        place = np.where(np.round(values, digits) == values, 10.0**-digits, place)
    return np.where(np.isnan(values), 1, place)
