"""Cells as COM hands them to Python, and results as COM takes them back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A relationship matrix of 5,000 individuals. Excel and Python each hold about 1 GB for it.
MOST_CELLS = 25_000_000
# Of the function wizard's help, and of text in an array that VBA returns.
LONGEST_TEXT = 255

# What a cell holds: one of these, or an error's number in VBA's CVErr.
NUMBER, BLANK, NOT_A_NUMBER = 0, 1, 2
VALUE, NUM = 2015, 2036
ERRORS = {
    2000: "#NULL!",
    2007: "#DIV/0!",
    VALUE: "#VALUE!",
    2023: "#REF!",
    2029: "#NAME?",
    NUM: "#NUM!",
    2042: "#N/A",
    2043: "#GETTING_DATA",
    2045: "#SPILL!",
    2046: "#CONNECT!",
    2047: "#BLOCKED!",
    2048: "#UNKNOWN!",
    2049: "#FIELD!",
    2050: "#CALC!",
}
# COM gives an error as the integer 0x800A0000 plus that number. Every number comes as a float.
COM_ERROR = -2146828288
CELL_ERRORS = range(COM_ERROR + 2000, COM_ERROR + 2100)
# An argument left out. No cell can hold this error, and xlwings does not turn it into a blank.
LEFT_OUT = 449
OMITTED = COM_ERROR + LEFT_OUT
# Likewise, heads a range that comes with its address and its hidden rows.
RANGE_MARK = 450

Grid = list[list[float | str]]
Position = tuple[int, ...]


@dataclass(frozen=True)
class CellArgument:
    """An argument as rows and columns, however many it has. `numbers` is NaN for the rest."""

    name: str
    numbers: NDArray[np.float64]
    kinds: NDArray[np.int16]
    contents: list[Any]

    @classmethod
    def read(cls, name: str, given: Any) -> "CellArgument":
        rows = as_rows(given)
        contents = list(chain.from_iterable(rows))
        numbers = np.array([cell if type(cell) is float else nan for cell in contents])
        kinds = np.zeros(len(contents), np.int16)
        for index in np.flatnonzero(np.isnan(numbers)).tolist():
            kinds[index] = kind = _kind(contents[index])
            if kind == NUMBER:
                numbers[index] = contents[index]
        return cls(name, numbers.reshape(len(rows), -1), kinds.reshape(len(rows), -1), contents)

    @property
    def shape(self) -> Position:
        return self.kinds.shape

    @property
    def is_one(self) -> bool:
        return self.kinds.size == 1

    @property
    def size_in_words(self) -> str:
        return f"{self.shape[0]:,} × {self.shape[1]:,}"

    def where(self, index: int) -> str:
        """ "h2", "h2 in row 3" or "G in row 3, column 2", for a cell counted along the rows."""
        places = zip(("row", "column"), divmod(index, self.shape[1]), self.shape, strict=True)
        words = [f"{word} {place + 1:,}" for word, place, length in places if length > 1]
        return f"{self.name} in {', '.join(words)} of its range" if words else self.name

    def complaint(self, index: int) -> str:
        """Why a cell that holds no number cannot be used."""
        kind, content = int(self.kinds.flat[index]), self.contents[index]
        start = f"{self.where(index)} must be a number, but is"
        if kind == BLANK:
            return f"{start} blank."
        if kind != NOT_A_NUMBER:
            return f"{start} the error {ERRORS[kind]}."
        if isinstance(content, str):
            return f'{start} the text "{shortened(content, 30)}".{_if_stored_as_text(content)}'
        return f"{start} {str(content).upper()}."

    def refuse_any(self, at_fault: NDArray[np.bool_], more: str = "") -> None:
        """Fail the whole call on the first cell at fault, if there is one."""
        if at_fault.any():
            first = int(at_fault.argmax())
            raise RefusedError(int(error_for(self.kinds).flat[first]), self.complaint(first) + more)

    def complaint_in(self, scenarios: Position, scenario: int) -> str:
        """The complaint about whichever cell serves that scenario of a grid."""
        (row, column), (height, width) = divmod(scenario, scenarios[1]), self.shape
        return self.complaint(row % height * width + column % width)


@dataclass(frozen=True)
class CellResult:
    """A function's result. `why` has the sentence for each place among `errors`.

    COM cannot carry an error value back, so `rows` have its name, for the VBA to convert.
    """

    rows: Grid
    errors: Sequence[Sequence[int]] = ()
    why: Callable[[Position], str] = str

    @classmethod
    def of(
        cls, values: NDArray[Any], errors: NDArray[Any], why: Callable[[Position], str]
    ) -> "CellResult":
        """`errors` has 0 for each value that holds."""
        rows, places = values.tolist(), np.argwhere(errors).tolist()
        for (row, column), error in zip(places, errors[errors != 0].tolist(), strict=True):
            rows[row][column] = ERRORS[error]
        return cls(rows, places, why)

    @classmethod
    def refused(cls, error: int, sentence: str) -> "CellResult":
        return cls([[ERRORS[error]]], [(0, 0)], lambda _: sentence)

    def sentences(self) -> Grid:
        rows: Grid = [[""] * len(row) for row in self.rows]
        for row, column in self.errors:
            rows[row][column] = self.why((row, column))
        return rows


class RefusedError(Exception):
    """The whole call has one error for its result."""

    def __init__(self, error: int, sentence: str) -> None:
        super().__init__(sentence)
        self.error = error


def error_for(kinds: NDArray[Any]) -> NDArray[Any]:
    """An error cell carries through, and anything else that is no number is #VALUE!."""
    return np.where((kinds == BLANK) | (kinds == NOT_A_NUMBER), VALUE, kinds)


def read_text(name: str, given: Any) -> str:
    """An argument that names something."""
    cells = CellArgument.read(name, given)
    kind, content = int(cells.kinds.flat[0]), cells.contents[0]
    if kind in ERRORS:
        raise RefusedError(kind, f"{name} is the error {ERRORS[kind]}.")
    if cells.shape != (1, 1) or not isinstance(content, str) or kind == BLANK:
        raise RefusedError(VALUE, f"{name} must be a name in double quotes, or one cell with one.")
    return content.strip()


def shortened(text: str, most: int = LONGEST_TEXT) -> str:
    """On one line, and within `most` characters as Excel counts them, in UTF-16."""
    line = " ".join(text.split())
    units = line.encode("utf-16-le", "replace")
    return (
        line
        if len(units) <= 2 * most
        else units[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"
    )


def as_rows(given: Any) -> Any:
    """One cell comes as a value, a typed-in row as a tuple, and any other range as rows."""
    if not isinstance(given, tuple | list):
        return [[given]]
    return given if isinstance(given[0], tuple | list) else [given]


def error_in(content: Any) -> int:
    """The number of the error that a cell holds, or 0."""
    if type(content) is not int or content not in CELL_ERRORS:
        return 0
    return content - COM_ERROR if content - COM_ERROR in ERRORS else VALUE


def _kind(content: Any) -> int:
    if content in (None, "", OMITTED):
        return BLANK
    is_number = isinstance(content, int | float | Decimal) and not isinstance(content, bool)
    return error_in(content) or (NUMBER if is_number else NOT_A_NUMBER)


def _if_stored_as_text(text: str) -> str:
    try:
        float(text.replace(",", "."))
    except ValueError:
        return ""
    return " It is a number stored as text: convert it with Data > Text to Columns, or VALUE()."
