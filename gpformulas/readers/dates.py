"""Dates, for conditions, cut-offs and forward validation.

A column is read in every way that fits all its cells. A question about it is answered if those
readings agree, so 03/04/2024 has a year at once, but needs its order stated to have a day.
"""

import datetime
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError
from gpformulas.readers.ids import numbered
from gpformulas.readers.tables import MISSING, Column, Table

_MEANINGS = {
    "dmy": "day, month, year",
    "mdy": "month, day, year",
    "ymd": "year first",
    "number": "a plain number",
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = r"[ T]\d\d?:\d\d.*$"
_YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)"
_EXCEL_DAYS = range(25_000, 70_000)  # From 1968. A lower number, such as 20231, has a year first.
_EXCEL_ORIGIN = datetime.date(1899, 12, 30)
# Two-digit years that span more than this are not years, or their century is in doubt.
_LONGEST_SPAN = 60


class Day(NamedTuple):
    """A year, a month or a day. A part that is not known is 0."""

    year: float
    month: int = 0
    day: int = 0

    def __str__(self) -> str:
        return f"{self.year:.10g}" + "".join(f"-{part:02}" for part in self[1:] if part)


@dataclass(frozen=True, eq=False)
class Dates:
    """A column's distinct cells, the one that each row holds, and their readings as `Day`s."""

    table: Table
    column: str
    spellings: "pd.Index[str]"
    codes: Positions
    readings: dict[str, Floats]

    def years(self) -> Floats:
        """Each row's year, NaN where it has none. A plain number, as a generation, is kept."""
        return self._agreed(lambda days: days[:, 0])

    def periods(self) -> Floats:
        """As `years`, but a year and its season or month, such as 20231, stay one number."""
        years = self.years()
        digits = self.spellings.str.fullmatch(r"\d{5,6}")
        numbers = self.spellings.where(digits, "0").astype(float).to_numpy()[self.codes]
        is_season = (numbers // 10 == years) | (numbers // 100 == years) | np.isnan(years)
        return np.where(np.isnan(years), years, numbers) if is_season.all() else years

    def against(self, limit: Day) -> Floats:
        """For each row -1 before the limit, 0 in that year, month or day, 1 after it, or NaN."""
        return self._agreed(lambda days: self._signs(days, limit))

    def _signs(self, days: Floats, limit: Day) -> Floats:
        signs: Floats = np.sign(days[:, 0] - limit.year)
        dated = days[:, 0][days[:, 0] > 0]
        if len(dated) and (1900 <= limit.year < 2100) != (1900 <= np.median(dated) < 2100):
            raise InputError(
                f"{self._cell(int(np.argmax(days[:, 0] > 0)))}, which cannot be held against "
                f"{limit}. Write years with four digits or, if the column has them with two, add "
                f"{self.table.spell('dates', 'ymd')}."
            )
        for part in (1, 2):
            if limit[part]:
                for vague in np.flatnonzero((signs == 0) & (days[:, part] == 0))[:1]:
                    raise InputError(
                        f"{self._cell(vague)}, which may be before or after {limit}. "
                        "Give a year instead of a day, or a column of full dates."
                    )
                signs = np.where(signs == 0, np.sign(days[:, part] - limit[part]), signs)
        return signs

    def _agreed(self, answer: Callable[[Floats], Floats]) -> Floats:
        (_, first), *others = ((order, answer(days)) for order, days in self.readings.items())
        for _, other in others:
            for doubt in np.flatnonzero((first != other) & ~np.isnan(first))[:1]:
                ways = (
                    f"{self.table.spell('dates', order)} ({_MEANINGS[order]}: "
                    f"{Day(days[doubt, 0], *map(int, days[doubt, 1:]))})"
                    for order, days in self.readings.items()
                )
                raise InputError(
                    f"{self._cell(doubt)}, which can be read in more than one way. "
                    f"Say which, with {' or '.join(ways)}."
                )
        return first[self.codes]

    def _cell(self, spelling: int) -> str:
        where = self.table.where(np.argmax(self.codes == spelling))
        return f'{where}: {self.column} is "{self.spellings[spelling]}"'


def read_dates(table: Table, column: Column, missing: Collection[str] = MISSING) -> Dates:
    """A column of dates, years, seasons such as 2019/20, or numbers such as generations."""
    codes, spellings = table.levels(column)
    cells = spellings.str.replace(_TIME, "", regex=True).str.lower()
    known = ~cells.isin([*map(str.lower, missing), "", "-999", "-9999"])
    # 0 is the first of generations, but unknown among calendar years.
    if cells.str.contains(r"[1-9]\d{3}|\d[-/]\d").any():
        known &= ~cells.str.fullmatch("[-0./]+")
    shared, distinct = numbered(cells[known])
    found = _readings(list(distinct), order := table.stated.dates)
    readings = {}
    for name, days in found.items():
        readings[name] = np.full((len(cells), 3), np.nan)
        readings[name][known] = np.array(days, float).reshape(-1, 3)[shared]
    dates = Dates(table, table.column(column), spellings, codes, readings)
    if not readings:
        misfits = [[c for c in distinct if not _day(c, o)] for o in _orders(order)]
        misfit = [*min(misfits, key=len), distinct[0]][0]
        raise InputError(
            f"{dates._cell(int(np.argmax(cells == misfit)))}, which is not a date like the others. "
            "It must be a number, a year of four digits, or a date such as 2024-03-15."
        )
    return dates


def as_day(written: object) -> Day | None:
    """A limit as the user wrote it: 2024, 2024-03, 2024-03-15, 15.03.2024, or a plain number."""
    text = re.sub(_TIME, "", str(written).strip().lower())
    if re.fullmatch(r"-?\d{1,5}(\.\d+)?", text):
        return Day(float(text))
    days = {day for (day,) in _readings([text], None).values()}
    if len(days) > 1:
        raise InputError(f"{written} could be more than one day. Write it as in 2024-03-15.")
    return days.pop() if days else None


def _orders(order: str | None) -> list[str]:
    return [order] if order else ["dmy", "mdy", "ymd"]


def _readings(cells: list[str], order: str | None) -> dict[str, list[Day]]:
    """Each way in which all of these cells can be read."""
    numbers = all(re.fullmatch(r"-?\d+([.,]\d+)?", cell) for cell in cells)
    plain = [Day(float(cell.replace(",", "."))) for cell in cells] if numbers else []
    if numbers and (order == "number" or not cells):
        return {"number": plain}
    if plain and not order and all(int(day.year) in _EXCEL_DAYS for day in plain):
        days = (_EXCEL_ORIGIN + datetime.timedelta(int(day.year)) for day in plain)
        return {"ymd": [Day(day.year, day.month, day.day) for day in days]}
    if plain and all(re.fullmatch(r"\d\d?", cell) for cell in cells):
        years = [Day(_with_century(int(cell))) for cell in cells]
        if order:
            return {"ymd": years}
        # 98, 99, 00, 01: in another order as years than as numbers.
        wraps = min(plain).year < 5 and max(plain).year > 95 and _span(years) < _LONGEST_SPAN / 2
        return {"number": plain} | ({"ymd": years} if wraps else {})
    readings = {}
    year_first = all(re.match(r"\d{4}\D", cell) for cell in cells)
    for name in ["ymd"] if year_first else _orders(order):
        fitting = [day for cell in cells if (day := _day(cell, name))]
        if len(fitting) == len(cells):
            readings[name] = fitting
    seasons = list(filter(None, map(_year_and_season, cells)))
    if len(seasons) == len(cells) and "ymd" in _orders(order):
        readings = (readings if len(max(cells, key=len)) > 5 else {}) | {"ymd": seasons}
    if not any(re.search(r"(19|20)\d\d", cell) and not _is_six_digits(cell) for cell in cells):
        likely = {name: days for name, days in readings.items() if _span(days) < _LONGEST_SPAN}
        readings = likely or readings
    # Numbers long enough to hold a day are never in order of time if they are not dates.
    is_plain = plain and not (readings or order) and max(plain).year < 100_000
    return {"number": plain} if is_plain else readings


def _is_six_digits(cell: str) -> bool:
    return cell.isdecimal() and len(cell) <= 6


def _span(days: list[Day]) -> float:
    return max(days).year - min(days).year


def _with_century(year: int) -> int:
    """Records are of the past, so two digits stand for the latest year that is not far ahead."""
    latest = datetime.date.today().year + 1
    return latest - (latest - year) % 100


def _day(cell: str, order: str) -> Day | None:
    """One cell as a date in this order. Where the year comes first in full, the order is plain."""
    parts = re.findall(r"\d+|[^\W\d]+", cell)
    if cell.isdecimal() and 5 <= len(cell) <= 8:
        return _undivided(cell, order)
    named = [_MONTHS.index(part[:3]) + 1 for part in parts if part[:3] in _MONTHS]
    digits = [part for part in parts if part.isdecimal()]
    if len(named) == 1 and len(digits) == 2:
        day, year = digits[::-1] if len(digits[0]) == 4 else digits
        return _checked([year, str(named[0]), day], "ymd")
    if named and re.fullmatch(r"[a-z]{3}-\d\d", cell):
        # Excel's way of showing a month: Mar-24.
        return Day(_with_century(int(digits[0])), named[0])
    if len(digits) == len(parts) == 3:
        return _checked(parts, "ymd" if len(parts[0]) == 4 else order)
    # A month, a season such as 2019/20, or a name such as Spring 2020.
    if not (years := re.findall(_YEAR, cell)):
        return None
    month = re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", cell)
    return Day(int(years[0]), int(month[1]) if month else named[0] if len(named) == 1 else 0)


def _year_and_season(cell: str) -> Day | None:
    """20231, 202403 or 2024120: a year, and then a season, a month or a day of the year."""
    if not re.fullmatch(r"(19[5-9]|20[0-4])\d{2,4}", cell):
        return None
    year, rest = int(cell[:4]), int(cell[4:])
    if year > _with_century(year % 100) or (len(cell) == 6 and rest > 12):
        return None
    return Day(year, rest if len(cell) == 6 else 0)


def _undivided(cell: str, order: str) -> Day | None:
    """20240315, 15032024 or 150324, perhaps without its leading zero."""
    cell = cell.zfill(len(cell) + len(cell) % 2)
    first = len(cell) - 4 if order == "ymd" else 2
    return _checked([cell[:first], cell[first : first + 2], cell[first + 2 :]], order)


def _checked(parts: list[str], order: str) -> Day | None:
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    if not re.fullmatch(r"(19|20)?\d\d", year) or int(month) > 12 or int(day) > 31:
        return None
    # Herd books write 00 for a day or month that is not known, but only beside a full year.
    if len(year) == 2 and not (int(month) and int(day)):
        return None
    return Day(int(year) if len(year) == 4 else _with_century(int(year)), int(month), int(day))
