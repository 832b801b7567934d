"""Conditions on the animal table, such as "year>=2018 and sex=F"."""

import operator
import re
from contextlib import suppress
from typing import Any

import numpy as np

from gpformulas.array_types import Floats, Mask
from gpformulas.errors import InputError, listing
from gpformulas.readers.dates import Dates, as_day, read_dates
from gpformulas.readers.ids import as_ids, positions
from gpformulas.readers.strays import find_strays, is_run_of_nines
from gpformulas.readers.tables import MISSING, Table

_TEST = re.compile(r"\s*([^<>=!]+?)\s*(<=|>=|!=|=|<|>)\s*([^<>=]+?)\s*")
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DATE = r"(19|20)\d\d([-/.].*)?|.*[-/. ](19|20)\d\d"


def meeting(table: Table, condition: str) -> Mask:
    """The rows that meet a condition. It is an error if none does."""
    tests = [_TEST.fullmatch(part) for part in re.split(r"\s+and\s+", condition, flags=re.I)]
    if not all(tests):
        raise InputError(
            f'"{condition}" is neither a file nor a condition. Conditions look like year=2020, '
            'year=2018..2020, breed=A,B or "year>=2018 and sex=F".'
        )
    met: Mask = np.all([_test(table, *t.groups()) for t in tests if t], axis=0)
    if not met.any():
        held = (
            f"{test[1]} holds {listing(table.text(test[1]).unique().sort_values(), 12)}"
            for test in filter(None, tests)
        )
        raise InputError(f"No animal in {table.name} has {condition}: {'; '.join(held)}.")
    return met


def _test(table: Table, column: str, relation: str, wanted: str) -> Any:
    if relation in _ORDER:
        return _ORDER[relation](_against(table, column, wanted), 0)
    if relation == "=" and ".." in wanted:
        first, _, last = wanted.partition("..")
        return _test(table, column, ">=", first) & _test(table, column, "<=", last)
    levels = table.ids(column, allow_empty=True).str.lower()
    values = as_ids(wanted.lower().split(","), f"the condition on {column}")
    listed = positions(levels, values) >= 0
    for value in values[positions(values, levels) < 0]:
        # A year stands for each of its days.
        dates = _dates(table, column) if re.fullmatch(_DATE, value) else None
        day = as_day(value) if dates else None
        same = dates.against(day) == 0 if dates and day else listed[:0]
        if same.any():
            listed |= same
        elif len(values) > 1 or relation == "!=":
            raise InputError(f"No animal in {table.name} has {column}={value}.")
    return listed if relation == "=" else ~listed & ~levels.isin(MISSING)


def _against(table: Table, column: str, limit: str) -> Floats:
    """For each row, a number with the sign of its value less the limit."""
    is_number = bool(re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", limit))
    if is_number and table.is_numeric(column):
        numbers = table.numbers(column, MISSING)
        if not _are_dates(table, column, numbers[numbers > 0], limit):
            return np.where(np.isin(numbers, _no_value(numbers)), np.nan, numbers) - float(limit)
    if (day := as_day(limit)) is None:
        raise InputError(f'A range in a condition needs numbers or dates, but has "{limit}".')
    return read_dates(table, column).against(day)


def _are_dates(table: Table, column: str, numbers: Floats, limit: str) -> bool:
    """Whether numbers and their limit are dates, such as 20240315 and 2024, or plain quantities."""
    if table.stated.dates or not len(numbers) or not limit.isdecimal():
        return table.stated.dates not in (None, "number")
    if 1900 <= int(limit) < 2100:
        # Weights may lie on both sides of 2024, but not 03.2024, nor 2024.03 and the years near it.
        is_near = bool(((numbers >= 1900) & (numbers < 2100)).all() and (numbers % 1).any())
        return is_near or not 100 <= np.median(numbers) < 10_000
    if numbers.max() < 100:
        return bool((numbers % 1 == 0).all())
    return len(limit) >= 6 and _dates(table, column) is not None


def _no_value(numbers: Floats) -> list[float]:
    """The codes for no value. Among calendar years, 0 is one too."""
    codes = [0.0, -9, -99, -999, -9999, 9999]
    others = numbers[~np.isin(numbers, codes) & ~np.isnan(numbers)]
    are_years = ((others >= 1900) & (others < 2100)).all()
    return codes if are_years else list(filter(is_run_of_nines, find_strays(numbers)))


def _dates(table: Table, column: str) -> Dates | None:
    with suppress(InputError):
        return read_dates(table, column)
    return None
