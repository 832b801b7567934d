"""Roots of the inverse of V = K + ratio·diag(noise), at one ratio after another.

A Cholesky factor and its inverse cost an eighth of K's eigenvectors, and a search needs about six.
The eigenvectors serve every ratio, so they pay from the second search on. They are also safer as
h² nears 1.
"""

from functools import cached_property

import numpy as np
from scipy import linalg

from gpformulas import progress
from gpformulas.array_types import Floats
from gpformulas.genetics.algebra import (
    cholesky,
    fastest_type,
    inverse_of_factor,
    largest_row_sum,
    log_determinant,
)
from gpformulas.genetics.gblup.cells import NO_RESIDUAL
from gpformulas.matrices import spans

# Twice the negative eigenvalue that rounding may leave in a matrix that was read from a file.
LEAST_NOISE = 0.1
# Past this ratio, u is so small a part of the records that single precision would blur it.
HIGHEST_RATIO = 100


class Roots:
    """K is `relationships` over their mean diagonal."""

    def __init__(self, relationships: Floats, noise: Floats) -> None:
        self.noise, self._relationships = noise, relationships
        self._unit = 1 / float(relationships.diagonal().mean(dtype=np.float64))
        self._largest = self._unit * largest_row_sum(relationships)
        self._searches = 0

    def start_search(self) -> None:
        """Before many ratios are tried."""
        self._searches += 1

    def at(self, ratio: float, *, in_double: bool) -> tuple[Floats, float]:
        """R, stored by rows, such that RR′ is the inverse of V; and log|V|."""
        least = ratio * self.noise.min()
        is_blurred = ratio > HIGHEST_RATIO
        kind = fastest_type(len(self.noise), self._largest / least)
        kind = np.float64 if in_double or is_blurred else kind
        if (self._searches > 1 or least < LEAST_NOISE) and not is_blurred:
            values, vectors = self._spectrum
            values = np.maximum(values + ratio, ratio / 2)
            root = np.multiply(vectors, values**-0.5, dtype=kind)
            return root, float(np.log(self.noise * values).sum())
        # Only one triangle is filled, since the root needs zeros in the other.
        V = np.zeros(self._relationships.shape, kind)
        for rows in spans(len(V), 64):
            upper = rows, slice(rows.start, None)
            np.multiply(self._relationships[upper], self._unit, out=V[upper], dtype=kind)
            V[rows, rows] = np.triu(V[rows, rows])
        V[np.diag_indices_from(V)] += ratio * self.noise
        inverse = inverse_of_factor(cholesky(V, NO_RESIDUAL))
        return inverse.T, -log_determinant(inverse)

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        """The inverse of V is vectors · diag(1/(values + ratio)) · vectors′."""
        scale = self.noise**-0.5
        largest = self._unit * largest_row_sum(self._relationships, scale) * scale.max()
        kind = fastest_type(len(scale), largest)
        scaled = np.multiply(self._relationships, self._unit * scale, dtype=kind, order="C")
        scaled *= scale[:, None]
        with progress.step("Decomposing the relationships"):
            values, vectors = linalg.eigh(
                scaled.T, overwrite_a=True, check_finite=False, driver="evd"
            )
        return values.astype(float), np.multiply(vectors, scale[:, None], dtype=kind, order="C")
