"""What a matrix of relationships or correlations must satisfy, allowing for rounding."""

from collections.abc import Iterator

import numpy as np

from gpformulas.array_types import Floats, Positions
from gpformulas.declaring import UNCHECKED, Check, traced_as

# Transposing a tile of this side stays in the processor's cache.
_TILE = 256


def spans(stop: int, size: int, start: int = 0) -> Iterator[slice]:
    """Consecutive slices of at most `size` that cover `start` to `stop`."""
    return (slice(at, min(at + size, stop)) for at in range(start, stop, size))


def evenly(count: int, most: int) -> Positions:
    """Up to `most` of `count` places, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def lower_tiles(order: int) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of small tiles that cover a lower triangle."""
    return ((rows, columns) for rows in spans(order, _TILE) for columns in spans(rows.stop, _TILE))


@traced_as(lambda G: np.max(abs(G - G.T)) <= 1.01e-3 * np.trace(G) / G.shape[0])
def is_symmetric(matrix: Floats) -> bool:
    """Whether the matrix equals its transpose, but for rounding."""
    return asymmetric_at(matrix) is None


@traced_as(UNCHECKED)
def is_semidefinite(matrix: Floats) -> bool:
    """Whether no eigenvalue of a symmetric matrix is further below zero than rounding explains."""
    return indefinite_at(matrix) is None


def asymmetric_at(matrix: Floats) -> tuple[int, int] | None:
    """The row and column of an element that differs from its mirror image, if one does."""
    tolerance = 1.01 * max(_rounding(matrix), 1e-3) * _scale(matrix)
    for rows, columns in lower_tiles(len(matrix)):
        gaps = np.abs(matrix[rows, columns] - matrix[columns, rows].T)
        if not gaps.max() <= tolerance:
            down, across = np.unravel_index(gaps.argmax(), gaps.shape)
            return rows.start + int(down), columns.start + int(across)
    return None


def indefinite_at(matrix: Floats) -> int | None:
    """The first row that cannot hold together with the rows before it, if there is one."""
    from scipy.linalg import lapack

    # Rounding to a unit q moves an eigenvalue by about 0.6 q √n (Wigner's semicircle).
    allowance = min(_rounding(matrix) * np.sqrt(len(matrix)), 0.05)
    shifted = np.multiply(matrix, 1 / _scale(matrix), out=np.empty_like(matrix, np.float32))
    np.fill_diagonal(shifted, shifted.diagonal() + allowance)
    by_column = shifted if shifted.flags.f_contiguous else shifted.T
    _, failed_at = lapack.spotrf(by_column, lower=True, clean=False, overwrite_a=True)
    return int(failed_at) - 1 if failed_at else None


def _scale(matrix: Floats) -> float:
    return float(np.abs(matrix.diagonal()).mean()) or 1.0


def _rounding(matrix: Floats) -> float:
    """The unit to which the values seem to be rounded, as a share of the mean diagonal."""
    sample = matrix[:: max(1, len(matrix) // 16)]
    # A small matrix with two decimals was typed that way, not rounded.
    units = (1e-2, 1e-3, 1e-4) if len(matrix) > 10 else (1e-3, 1e-4)
    unit = next((u for u in units if np.abs(sample / u - np.rint(sample / u)).max() < 0.01), 0.0)
    return float(np.clip(unit / _scale(matrix), 1e-4, 1e-2))


CORRELATIONS_FIT = Check(
    # With each correlation inside ±1, the determinant's sign settles positive semi-definiteness.
    lambda ab, ac, bc: ab**2 + ac**2 + bc**2 - 2 * ab * ac * bc <= 1 + 1e-12,
    "The correlations rG_AB = {rG_AB}, rG_AC = {rG_AC} and rG_BC = {rG_BC} cannot hold together: "
    "their matrix is not positive semi-definite.",
    of=["rG_AB", "rG_AC", "rG_BC"],
)
