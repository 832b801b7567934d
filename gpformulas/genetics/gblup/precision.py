"""When a matrix may be factorised in single precision, which takes half the time and memory.

The result is exact for a matrix that differs by as much as G's own rounding. Everything after the
factorisation stays in double precision.
"""

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.matrices import spans

LEAST_SIDE = 1500
# Rounding errors of 1e-7 grow at most so many times, and in practice far less.
WORST_CONDITION = 2e4


def largest_row_sum(matrix: Floats, counts: Floats | None = None) -> float:
    """A bound on the largest eigenvalue, if each row and column stands `counts` times."""
    counts = np.ones(len(matrix)) if counts is None else counts
    return max(float((np.abs(matrix[rows]) @ counts).max()) for rows in spans(len(matrix), 64))


def fastest_type(side: int, condition: float) -> type[np.floating]:
    return np.float32 if side >= LEAST_SIDE and condition < WORST_CONDITION else np.float64
