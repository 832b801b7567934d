"""Ids that are all digits are matched as numbers: several times quicker than hashing their text."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gpformulas.array_types import Mask, Positions
from gpformulas.readers.remembered import remembered

_MOST_DIGITS = 17
# A table with a place for every number pays while it has this many for each sought id.
_DENSE = 12
_SAMPLE = 1000


@dataclass(frozen=True, eq=False)
class NumericIds:
    """A number for each id, in their order, such that only equal ids have equal numbers."""

    numbers: NDArray[np.int64]
    least: int
    most: int
    bare: bool
    """No id has a leading zero."""

    @remembered
    def are_distinct(self) -> bool:
        numbers, _ = self._ascending()
        return bool((numbers[1:] != numbers[:-1]).all())

    def positions_of(self, sought: "NumericIds") -> Positions:
        """The row of each sought id among these distinct ones, or -1."""
        # Distinct ids get sorted to show that they are. Parents and records need not be.
        first = sought.numbers[:_SAMPLE]
        are_repeated = len(np.unique(first)) < len(first)
        if are_repeated and self.most - self.least < _DENSE * len(sought.numbers):
            return self._looked_up(sought.numbers)
        (numbers, rows), (wanted, places) = self._ascending(), sought._ascending()
        found = np.full(len(wanted), -1)
        if np.array_equal(numbers, wanted):
            found[places] = rows
        elif len(numbers) < len(wanted) and sought.are_distinct():
            shared, there = _shared(numbers, wanted)
            found[places[there]] = rows[shared]
        else:
            shared, here = _shared(wanted, numbers)
            found[places[shared]] = rows[here]
        return found

    def _looked_up(self, wanted: NDArray[np.int64]) -> Positions:
        # Rows count from 1 here. Numbers out of range land on a spare place at each end.
        rows = np.zeros(self.most - self.least + 3, np.int32)
        rows[self.numbers - (self.least - 1)] = np.arange(1, len(self.numbers) + 1, dtype=np.int32)
        found = wanted - (self.least - 1)
        return np.subtract(rows.take(found, mode="clip"), 1, out=found)

    @remembered
    def _ascending(self) -> tuple[NDArray[np.int64], Positions]:
        """Sorted, with their rows. Where a row fits below the number, one plain sort gives both."""
        bits = len(self.numbers).bit_length()
        if (self.most - self.least).bit_length() + bits > 63:
            rows = np.argsort(self.numbers)
            return self.numbers[rows], rows
        packed = self.numbers - self.least
        packed <<= bits
        packed |= np.arange(len(packed))
        packed.sort()
        rows = packed & ((1 << bits) - 1)
        packed >>= bits
        packed += self.least
        return packed, rows


def _shared(some: NDArray[np.int64], others: NDArray[np.int64]) -> tuple[Mask, Positions]:
    """Which of some sorted numbers are among the others, and where. Time goes with the first."""
    places = np.searchsorted(others[:-1], some)
    shared = others[places] == some
    return shared, places[shared]


@remembered
def numeric_ids(ids: "pd.Index[str]") -> NumericIds | None:
    """None unless there are some ids, and all are integers."""
    cells = as_arrow(ids)
    try:
        # A cast that fails still visits every cell, and slowly, so a few are tried first.
        cells[:200].cast(pa.int64())
        numbers = np.asarray(cells.cast(pa.int64()))
    except pa.ArrowInvalid:
        return None
    if not len(ids) or pc.max(pc.binary_length(cells)).as_py() > _MOST_DIGITS:
        return None
    # Arrow also takes -07 and 0x7 for numbers. Like 007, they sort before "1".
    is_early = pc.less(cells, "1")
    early = cells.filter(is_early)
    signed = early.filter(pc.invert(pc.ascii_is_decimal(early)))
    if not pc.all(pc.match_substring_regex(signed, "^-[1-9][0-9]*$"), min_count=0).as_py():
        return None
    lengths = np.array(pc.binary_length(early), np.int64)
    padded = np.array(pc.starts_with(early, "0"), dtype=bool) & (lengths > 1)
    if padded.any():
        # Its length, above its digits, keeps 007 apart from 07 and 7.
        numbers = numbers.copy()
        numbers[np.flatnonzero(is_early)] += padded * lengths * 10**_MOST_DIGITS
    return NumericIds(numbers, int(numbers.min()), int(numbers.max()), not padded.any())


def as_arrow(ids: "pd.Index[str]") -> pa.ChunkedArray:
    """The text that pandas holds, not a copy."""
    cells = pa.array(ids, pa.large_string())
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
