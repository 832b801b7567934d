"""Fortran's output, whose lines are equally long, is cut by position: twice as quick as parsing."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gpformulas.array_types import Positions
from gpformulas.matrices import spans

_BLANK = ord(" ")
_ROWS_AT_ONCE = 1 << 15


def aligned_columns(data: bytes, line: int, width: int) -> list[pa.ChunkedArray] | None:
    """The columns from `line` on; None unless cutting at blanks would give the very same."""
    start = 0
    for _ in range(line - 1):
        start = data.find(b"\n", start) + 1
    length = data.find(b"\n", start) + 1 - start
    if length <= 0 or (len(data) - start) % length:
        return None
    grid = np.frombuffer(data, np.uint8, offset=start).reshape(-1, length)
    is_used = np.asarray((grid[:_ROWS_AT_ONCE] > _BLANK).any(axis=0))
    ends = np.flatnonzero(is_used[:-1] & ~is_used[1:]) + 1
    if len(ends) != width:
        return None
    ends[-1] = length - 1 - data.endswith(b"\r\n")
    parts = []
    for rows in spans(len(grid), _ROWS_AT_ONCE):
        if (cells := _cut(grid[rows], ends)) is None:
            return None
        parts.append(cells)
    return [pa.chunked_array(column) for column in zip(*parts, strict=True)]


def _cut(grid: NDArray[np.uint8], ends: Positions) -> list[pa.Array] | None:
    if (grid[:, ends] > _BLANK).any() or (grid[:, -1] != ord("\n")).any():
        return None
    columns = []
    for first, end in zip([0, *ends[:-1] + 1], ends, strict=True):
        text = pa.py_buffer(grid[:, first:end].view(f"V{end - first}").copy().view(np.uint8))
        offsets = pa.py_buffer(np.arange(0, len(text) + 1, end - first, dtype=np.int32))
        # Right-aligned cells, the usual kind, need trimming on one side only.
        is_flush = grid[:, end - 1].min() > _BLANK
        trim = pc.ascii_ltrim_whitespace if is_flush else pc.ascii_trim_whitespace
        columns.append(trim(pa.StringArray.from_buffers(len(grid), offsets, text)))
    # A cell that is empty, or holds a blank, is not one field.
    lengths = [np.asarray(pc.binary_length(column)) for column in columns]
    is_whole = sum(each.sum() for each in lengths) == np.count_nonzero(grid > _BLANK)
    return columns if is_whole and all(each.all() for each in lengths) else None
