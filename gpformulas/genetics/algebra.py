"""Products and factors of large matrices, each in the precision of its first argument.

All go through SciPy's BLAS, as factors must, since NumPy's has threads of its own that get in the
way. Single precision takes half the time and memory, and its result is exact for a matrix that
differs by as much as G's own rounding.
"""

from typing import Any

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from gpformulas.array_types import Floats
from gpformulas.errors import InputError
from gpformulas.genetics.symmetric import mirror_lower
from gpformulas.matrices import spans

#: From this many equations on, time counts for more than the sixth digit.
LARGE = 650
# Rounding errors of 1e-7 grow at most so many times, and in practice far less.
_WORST_CONDITION = 2e4


def fastest_type(order: int, condition: float) -> type[np.floating]:
    """The precision to factorise in."""
    return np.float32 if order >= LARGE and condition < _WORST_CONDITION else np.float64


def largest_row_sum(matrix: Floats, counts: Floats | None = None) -> float:
    """A bound on the largest eigenvalue, if each row and column stands `counts` times."""
    counts = np.ones(len(matrix), matrix.dtype) if counts is None else counts
    return max(float((np.abs(matrix[rows]) @ counts).max()) for rows in spans(len(matrix), 64))


def product(left: Floats, right: Floats) -> Floats:
    """`left @ right`, of two matrices."""
    if not (left.size and right.size):
        return np.zeros((len(left), right.shape[1]), left.dtype)
    (a, trans_a), (b, trans_b) = _by_column(left), _by_column(right)
    if right.shape[1] <= 2:  # gemm would first copy all of `left`, which takes longer.
        gemv = get_blas_funcs("gemv", [a])
        return np.column_stack([gemv(1, a, column, trans=trans_a) for column in right.T])
    return np.asarray(get_blas_funcs("gemm", [a])(1, a, b, trans_a=trans_a, trans_b=trans_b))


def add_products(total: Floats, block: Floats) -> Floats:
    """Add block·block′ to the lower triangle of `total`, which is stored by columns."""
    if block.size:
        stored, trans = _by_column(block)
        syrk = get_blas_funcs("syrk", [total])
        syrk(1, stored, 1, total, trans=trans, lower=True, overwrite_c=True)
    return total


def lower_square(block: Floats) -> Floats:
    """The lower triangle of block·block′."""
    return add_products(np.zeros((len(block), len(block)), block.dtype, order="F"), block)


def cholesky(symmetric: Floats, refusal: str) -> Floats:
    """The lower factor, in place, from the lower triangle as it is stored by columns.

    The other triangle keeps what it held. `refusal` is raised if there is no factor.
    """
    potrf = _lapack("potrf", symmetric)
    factor, failed = potrf(_by_column(symmetric)[0], lower=True, overwrite_a=True, clean=False)
    if failed:
        raise InputError(refusal)
    return np.asarray(factor)


def inverse_of_factor(factor: Floats) -> Floats:
    """In place."""
    return np.asarray(_lapack("trtri", factor)(factor, lower=True, overwrite_c=True)[0])


def inverse_from_factor(factor: Floats) -> Floats:
    """Of the matrix that has this Cholesky factor, in place."""
    inverse, _ = _lapack("potri", factor)(factor, lower=True, overwrite_c=True)
    mirror_lower(inverse)
    return np.asarray(inverse.T)


def log_determinant(factor: Floats) -> float:
    """Of the matrix that has this Cholesky factor."""
    return 2 * float(np.log(factor.diagonal(), dtype=np.float64).sum())


def substitute(factor: Floats, columns: Floats, *, back: bool = False) -> Floats:
    """The inverse of a lower factor, or with `back` of its transpose, times these columns."""
    trsm = get_blas_funcs("trsm", [factor])
    return np.asarray(trsm(1, factor, columns, lower=True, trans_a=back))


def column_squares(matrix: Floats) -> Floats:
    """Each column's sum of squares, in double precision."""
    return np.asarray(np.einsum("ij,ij->j", matrix, matrix, dtype=np.float64))


def _lapack(name: str, matrix: Floats) -> Any:
    return get_lapack_funcs(name, [matrix])


def _by_column(matrix: Floats) -> tuple[Floats, bool]:
    """The matrix or its transpose, whichever BLAS can take as it lies; and if it is transposed."""
    transposed = matrix.strides[1] < matrix.strides[0]
    return matrix.T if transposed else matrix, transposed
