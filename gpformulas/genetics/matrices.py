"""Large symmetric matrices: worked on in tiles and in place, so that none is held twice."""

import numpy as np

from gpformulas.array_types import Floats, Positions
from gpformulas.matrices import lower_tiles, spans


def mirror_lower(matrix: Floats) -> None:
    """Copy the lower triangle over the upper one."""
    for rows, columns in lower_tiles(len(matrix)):
        tile = matrix[rows, columns]
        matrix[columns, rows] = (np.tril(tile) + np.tril(tile, -1).T if rows == columns else tile).T


def submatrix(matrix: Floats, rows: Positions, columns: Positions) -> Floats:
    """`matrix[np.ix_(rows, columns)]` of a symmetric matrix, but faster."""
    by_row = matrix.T if matrix.flags.f_contiguous else matrix
    result: Floats = np.empty((len(rows), len(columns)), matrix.dtype)
    for span in spans(len(rows), 32):
        result[span] = by_row[rows[span]].take(columns, axis=1)
    return result
