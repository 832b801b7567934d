"""Parsed codes wait in a temporary file, so that a large text file need not fit in memory."""

import tempfile
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpformulas.array_types import Positions
from gpformulas.errors import InputError
from gpformulas.matrices import spans

Selection = Positions | slice

_MAPPED_BYTES = 1 << 25


class CodeFile:
    """A matrix on disk, row after row."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.dtype = np.dtype(dtype)
        self.shape = (0, 0)
        self._first = 0

    def append(self, rows: NDArray[Any]) -> None:
        try:
            self._file.seek(0, 2)
            self._file.write(np.ascontiguousarray(rows, self.dtype).data)
            self._file.flush()
        except OSError as error:
            raise InputError(
                f"Cannot keep the genotypes in {tempfile.gettempdir()}: {error.strerror}. "
                "Free some space there, or give them as a PLINK .bed file."
            ) from error
        self.shape = (self.shape[0] + len(rows), rows.shape[1])

    def keep(self, rows: slice) -> None:
        """Forget the rows before and after these. None can be appended afterwards."""
        self._first += rows.start
        self.shape = (rows.stop - rows.start, self.shape[1])

    def bands(self) -> Iterator[slice]:
        """Runs of rows that are small enough to work on."""
        row_bytes = max(1, self.shape[1] * self.dtype.itemsize)
        return spans(self.shape[0], max(1, _MAPPED_BYTES // row_bytes))

    def band(self, rows: slice) -> NDArray[Any]:
        """Some rows, to read or write. The pages are given back when the array is let go."""
        width = self.shape[1]
        offset = (self._first + rows.start) * width * self.dtype.itemsize
        mapped = np.memmap(self._file, self.dtype, "r+", offset, (rows.stop - rows.start, width))
        return np.asarray(mapped)

    def take(self, rows: Selection, columns: Selection) -> NDArray[Any]:
        """A new array of these rows by these columns."""
        wanted = np.arange(self.shape[0])[rows]
        width = len(range(self.shape[1])[columns] if isinstance(columns, slice) else columns)
        block = np.empty((len(wanted), width), self.dtype)
        for band in self.bands():
            if len(inside := np.flatnonzero((wanted >= band.start) & (wanted < band.stop))):
                stored, local = self.band(band), wanted[inside] - band.start
                is_run = isinstance(columns, slice)
                block[inside] = stored[local, columns] if is_run else stored[local][:, columns]
        return block

    def turned(self, columns: Selection, rows: Selection) -> NDArray[Any]:
        """Individuals by markers, where each stored row is a marker."""
        return self.take(rows, columns).T
