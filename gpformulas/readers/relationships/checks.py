"""Whether a matrix holds relationships: not distances, not their inverse, and none impossible."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from gpformulas import memory, progress
from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError
from gpformulas.matrices import asymmetric_at, evenly, indefinite_at
from gpformulas.readers.relationships.labelled import TASSEL
from gpformulas.readers.relationships.matrix import Relationships
from gpformulas.sources import Source

_INVERSE_NAME = re.compile(r"(?<![a-z])[aghk][-_.]?inv(?![a-z])|inverse|\.giv", re.IGNORECASE)
_CLEAR_SKEW = 0.5
# That of inbred lines.
_HIGHEST_DIAGONAL = 2.1
_ROWS_JUDGED = 1000


def checked(source: Source[Any], found: Relationships) -> Relationships:
    name, ids, matrix = found.name, found.ids, found.matrix
    memory.require(4 * matrix.size, f"Checking {name}")
    if not np.isfinite([matrix.min(), matrix.max()]).all():
        row, column = divmod(int(np.isfinite(matrix).argmin()), len(matrix))
        raise InputError(
            f"{name}: the relationship of {ids[row]} with {ids[column]} is missing or not finite. "
            "Every pair needs a number."
        )
    if matrix.diagonal().min() <= 0:
        row = int(matrix.diagonal().argmin())
        raise InputError(
            f"{name}: the relationship of {ids[row]} with itself is {matrix[row, row]:g}, but must "
            "be above 0. Give relationships, not distances."
        )
    if pair := asymmetric_at(matrix):
        row, column = pair
        raise InputError(
            f"{name} is not symmetric: {ids[row]} with {ids[column]} is {matrix[row, column]:g}, "
            f"but {ids[column]} with {ids[row]} is {matrix[column, row]:g}. They must be equal."
        )
    if source.options.inverse:
        return _inverted(found)
    with progress.step("Checking the relationships"):
        last = indefinite_at(matrix)
    # TASSEL's scaled kinship has its negative values set to 0, which always has this effect.
    if last is not None and (source.options.bend or (found.layout == TASSEL and not matrix.min())):
        return _bent(found)
    if last is not None:
        raise InputError(
            f"{name} is not positive semi-definite, beyond what rounding explains: the "
            f"relationships of {ids[last]} cannot hold together with those before it. Look for "
            "edited, missing or heavily rounded values, or give the genotypes instead. "
            f"{source.option('bend', True)} uses the nearest matrix that is."
        )
    if source.options.inverse is None and (sign := _sign_of_an_inverse(source, matrix)):
        raise InputError(
            f"{name} seems to hold the inverse of a relationship matrix: {sign}. If so, give "
            f"{source.option('inverse', True)} to invert it; if not, "
            f"{source.option('inverse', 'no')}."
        )
    return found


def _sign_of_an_inverse(source: Source[Any], matrix: Floats) -> str:
    """Close relatives are the few large values of a matrix, and the few negative of its inverse."""
    if source.path and _INVERSE_NAME.search(source.path.name):
        return "it is named like one"
    rows = evenly(len(matrix), _ROWS_JUDGED)
    # Each row of a centred G sums to its small ridge, and of its inverse to one over that.
    sums, diagonal = matrix[rows].sum(axis=1), matrix.diagonal().mean()
    is_level = np.ptp(sums) < 0.01 * max(diagonal, sums.mean())
    if is_level and sums.mean() > diagonal > _HIGHEST_DIAGONAL:
        return f"its diagonal averages {diagonal:.3g}, and every row has the same greater sum"
    # Chance alone skews the few values of a small matrix.
    limit = max(_CLEAR_SKEW, 5 / len(rows))
    if _skew(matrix[rows], rows, matrix.diagonal()) > -limit:
        return ""
    # The founders of a closed family skew its A as well. An inverse has no negative value only
    # if it is that of a centred G with a small ridge, and then all its rows have one sum.
    if matrix.min() >= 0 and not is_level:
        return ""
    return "the values that stand out are the lowest, where those of relatives would be highest"


def _skew(block: Floats, rows: Positions, diagonal: Floats) -> float:
    """Of these rows' off-diagonal values, scaled to correlations."""
    scale = diagonal.astype(np.float32) ** -0.5
    values = block.astype(np.float32) * scale[rows, None] * scale
    own = np.arange(len(rows)), rows
    values[own] = 0
    count = max(values.size - len(rows), 1)
    values -= values.sum(dtype=float) / count
    values[own] = 0
    squares = values * values
    variance = squares.sum(dtype=float) / count
    return float((squares * values).sum(dtype=float) / count / max(variance, 1e-12) ** 1.5)


def _inverted(found: Relationships) -> Relationships:
    from scipy import linalg

    memory.require(24 * found.matrix.size, f"Inverting {found.name}")
    try:
        with progress.step("Inverting the matrix"):
            factor = linalg.cho_factor(found.matrix.astype(float), overwrite_a=True)
            matrix = linalg.cho_solve(factor, np.eye(len(found.ids), order="F"), overwrite_b=True)
    except np.linalg.LinAlgError:
        raise InputError(f"{found.name} is not positive definite, so it is no inverse.") from None
    return replace(found, matrix=matrix, layout=f"{found.layout} of the inverse")


def _bent(found: Relationships) -> Relationships:
    memory.require(32 * found.matrix.size, f"Bending {found.name}")
    values, vectors = np.linalg.eigh(found.matrix.astype(float))
    negative = vectors[:, values < 0]
    change = (negative * values[values < 0]) @ negative.T
    note = (
        f"{found.name} had negative eigenvalues, down to {values[0]:.3g}, which were set to 0. "
        f"No relationship moved by more than {np.abs(change).max():.2g}."
    )
    return replace(found, matrix=found.matrix - change, notes=(*found.notes, note))
