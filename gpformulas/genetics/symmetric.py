"""Large symmetric matrices: worked on in tiles and in place, so that none is held twice."""

from typing import NamedTuple

import numpy as np

from gpformulas.array_types import Floats, Positions
from gpformulas.matrices import lower_tiles, spans

NOBODY: Positions = np.zeros(0, np.intp)


class Blocks(NamedTuple):
    """Relationships among some individuals, of others with them, and those others' diagonal."""

    among: Floats
    across: Floats
    own: Floats

    @classmethod
    def of(cls, matrix: Floats, rows: Positions, others: Positions) -> "Blocks":
        among, across = (submatrix(matrix, some, rows) for some in (rows, others))
        return cls(among, across, matrix.diagonal()[others])


def mirror_lower(matrix: Floats) -> None:
    """Copy the lower triangle over the upper one."""
    for rows, columns in lower_tiles(len(matrix)):
        tile = matrix[rows, columns]
        if rows == columns:
            tile = np.where(np.tri(len(tile), dtype=bool), tile, tile.T)
        matrix[columns, rows] = tile.T


def submatrix(matrix: Floats, rows: Positions, columns: Positions) -> Floats:
    """`matrix[np.ix_(rows, columns)]` of a symmetric matrix, but faster. It may be a view."""
    by_row = matrix.T if matrix.flags.f_contiguous else matrix
    down, across = as_slice(rows), as_slice(columns)
    if isinstance(across, slice):
        return by_row[down, across]
    result: Floats = np.empty((len(rows), len(columns)), matrix.dtype)
    for span in spans(len(rows), 32):
        result[span] = by_row[rows[span]].take(columns, axis=1)
    return result


def as_slice(places: Positions) -> Positions | slice:
    """A slice if the places are consecutive, since to index with it copies nothing."""
    if len(places) and (np.diff(places) == 1).all():
        return slice(places[0], places[-1] + 1)
    return places
