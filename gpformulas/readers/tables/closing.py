"""Closing rows, such as a total or a mean, which would pass for individuals."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, counted
from gpformulas.readers.tables.heading import shape
from gpformulas.readers.tables.numbers import is_number
from gpformulas.readers.tables.table import Table
from gpformulas.readers.tables.words import MISSING, SUMMARIES, fold

CLOSING = "of totals or means"
MOST_CLOSING = 8
_COLUMNS_JUDGED = 12
# A longer table is looked at only if its last labels are odd, since that takes a pass over it.
_ROWS_ALWAYS_JUDGED = 20_000
_TELLING_ROWS = 10
_TELLING_CHANCE = 0.05
_UNMATCHED = 3
# How likely individuals may be to match by chance, with 0, 1 or both of odd labels and many rows.
_CHANCE = (0, 1e-6, 1e-2)


def without_closing_rows(table: Table) -> Table:
    """Leave out the last rows if they sum up the others, and say so."""
    last = table.take(np.arange(max(len(table) - 200, 0), len(table)))
    columns = range(min(len(table.columns), _COLUMNS_JUDGED))
    cells = [list(last.text(column)) for column in columns]
    most = min(MOST_CLOSING, len(last) - 1)
    # Rows named Total or Mean go even if their figures are out of date.
    named = next((n for n in range(most) if fold(cells[0][-1 - n]) not in SUMMARIES), most)
    most = min(most, len(last) // 2)
    odd = [
        _is_odd(cells[0], -n, most)
        or any(_is_odd(c, -n, most) for c in cells[1:] if c[-n].lower() not in MISSING)
        for n in range(most, 0, -1)
    ]
    count = 0
    if len(columns) > 1 and most and (any(odd) or len(table) <= _ROWS_ALWAYS_JUDGED):
        values = [_values(table, column, most) for column in columns[1:] if last.is_numeric(column)]
        count = count_closing_rows(np.column_stack(values), odd) if values else 0
    if not (count := max(count, named)):
        return table
    return without_last(table, count)


def without_last(table: Table, count: int) -> Table:
    """Leave out this many closing rows, with a note."""
    end = len(table) - count
    note = f"{table.where(end)}: {counted(count, 'closing row')} of totals left out."
    left_out = {**table.left_out, CLOSING: count}
    return replace(table.take(np.arange(end)), notes=(*table.notes, note), left_out=left_out)


def _is_odd(cells: list[str], row: int, most: int) -> bool:
    return not is_number(cells[row]) and shape(cells[row]) not in map(shape, cells[:-most])


def _values(table: Table, column: int, most: int) -> Floats:
    """A column's numbers, passing over labels among the last rows. NaN if it cannot be read."""
    labels = [
        c for c in table.take(np.arange(-most, 0) + len(table)).text(column) if not is_number(c)
    ]
    with suppress(InputError):
        return table.numbers(column, (*MISSING, *labels))
    return np.full(len(table), np.nan)


def count_closing_rows(values: Floats, odd: Sequence[bool]) -> int:
    """How many of the last rows are each a total, mean, SD or the like of all the rows above.

    `odd` says, for each of the last few rows in order, whether its label is unlike the ids.
    """
    for count in range(min(len(odd), len(values) - 2), 0, -1):
        above = values[:-count].astype(float, copy=False)
        chances = _chances(above, values[-count:], odd[-count:])
        signs = all(odd[-count:]) + (len(values) - count >= _TELLING_ROWS)
        # Below a mean, a CV or a quartile belongs by its label alone, and weakens the case.
        chances[1:] = np.minimum(chances[1:], _UNMATCHED)
        fits = (chances < 1) | np.array(odd[-count:])
        if fits.all() and chances.prod() < _CHANCE[signs] and (odd[-count] or chances[0] < 1e-3):
            return count
    return 0


def _chances(above: Floats, rows: Floats, odd: Sequence[bool]) -> Floats:
    """For each row, how likely an individual is to match as well; infinite if it does not match."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        n, mean, spread = np.isfinite(above).sum(0), np.nanmean(above, 0), np.nanstd(above, 0)
        sample = spread * np.sqrt(n / (n - 1))
        ends = [np.nanmin(above, 0), np.nanmax(above, 0), np.nanmedian(above, 0)]
        summaries = [mean * n, mean, spread, sample, spread**2, sample**2, sample / np.sqrt(n), n]
        # The figures may come from values with more digits than the file shows.
        place = _last_digit(above[-50:]).min(0)
        rounding = place / np.sqrt(n)
        chances = []
        for row, is_odd in zip(rows, odd, strict=True):
            used, digit = np.isfinite(row + mean), _last_digit(row)
            slack = [digit / 2 + rounding * (n if k == 0 else 1) for k in range(len(summaries))]
            density = 0.4 / (spread + abs(row - mean))
            each = np.maximum(density * (digit + rounding), (above == row).mean(0))
            # A common score or a 0 proves nothing, in however many columns it matches.
            chance = each[used & (each < _TELLING_CHANCE) & (row != 0)].prod()
            matches = (abs(row - np.array(summaries)) <= slack)[:, used]
            # One row may have the total of some columns and the mean of others.
            if matches.all(axis=1).any() or matches[[0, 1, -1]].any(axis=0).all():
                chances.append(chance)
            else:
                # Relatives may tie for a minimum, a maximum or a median, so it needs an odd label.
                is_end = is_odd and any(
                    (abs(row - end) <= digit / 2 + place)[used].all() for end in ends
                )
                chances.append(min(1.0, len(ends) * chance) if is_end else np.inf)
    return np.array(chances)


def _last_digit(values: Floats) -> Floats:
    """The place of each value's last digit: 0.01 for 2.25, and 1 for a whole number."""
    place = np.maximum(abs(np.nan_to_num(values)), 1) * 1e-9
    for digits in range(8, -1, -1):
        place = np.where(np.round(values, digits) == values, 10.0**-digits, place)
    return np.where(np.isnan(values), 1, place)
