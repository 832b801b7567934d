"""A study's arguments, from what COM hands over to what a sheet in a file would give."""

from datetime import datetime
from decimal import Decimal
from itertools import chain
from typing import Any

from gpformulas.readers.tables import Block
from gpformulas_excel.worksheet.cells import (
    COM_ERROR,
    ERRORS,
    OMITTED,
    RANGE_MARK,
    RefusedError,
    as_rows,
    error_in,
)

_PLAIN = {float, str, bool, type(None)}


def study_argument(given: Any) -> Any:
    """A value, or a `Block`. An argument that is itself an error carries through."""
    if not isinstance(given, tuple | list):
        _carry_error(given)
        return _cell(given)
    if given[0] != COM_ERROR + RANGE_MARK:
        return Block(_rows(given))
    _, values, name, first_row, hidden = given
    _carry_error(values)
    return Block(_rows(values), name, int(first_row), tuple(map(int, hidden.split())))


def _rows(values: Any) -> Any:
    rows = as_rows(values)
    if set(map(type, chain.from_iterable(rows))) <= _PLAIN:
        return rows
    return [tuple([cell if type(cell) in _PLAIN else _cell(cell) for cell in row]) for row in rows]


def _cell(cell: Any) -> Any:
    if isinstance(cell, datetime):  # pywin32 calls it UTC, but a cell has no time zone.
        return datetime.combine(cell.date(), cell.time())
    if error := error_in(cell):
        return ERRORS[error]
    return None if cell == OMITTED else float(cell) if isinstance(cell, Decimal) else cell


def _carry_error(value: Any) -> None:
    if error := error_in(value):
        raise RefusedError(error, f"An argument is the error {ERRORS[error]}.")
