"""Anyone's value and reliability, from all records at known variances."""

import numpy as np
from scipy import linalg

from gpformulas.array_types import Floats
from gpformulas.genetics.algebra import (
    cholesky,
    column_squares,
    lower_square,
    product,
    substitute,
)
from gpformulas.genetics.gblup.cells import NO_RESIDUAL, Cells
from gpformulas.genetics.gblup.estimates import Variances
from gpformulas.genetics.gblup.likelihood import TrainingCells
from gpformulas.genetics.gblup.training import Training
from gpformulas.genetics.symmetric import NOBODY, as_slice


class Solved:
    """`scale` is the mean self-relationship of those with records."""

    def __init__(self, cells: Cells, variances: Variances, scale: float) -> None:
        given = variances.in_order(cells.kinds, cells.records.groups)
        # In units of the total, which the penalties on implied effects are sized for.
        shares = given / given.sum()
        training = Training.without(cells.records, NOBODY)
        own = TrainingCells(cells, training)
        within = own.within() / shares[cells.residual]
        self._owner, self._genetic = cells.owner, shares[0] / scale
        self._factor = cells.factor(shares)
        self._design = substitute(self._factor, cells.design.toarray()).astype(float)
        means = substitute(self._factor, own.means[:, None])
        left = lower_square(self._design.T) + within[:-1, :-1].T
        left[np.diag_indices_from(left)] += cells.penalties(shares, training.columns)
        self._design_factor = cholesky(np.asfortranarray(left), NO_RESIDUAL)
        right = self._design.T @ means + within[:-1, -1:]
        effects = linalg.cho_solve((self._design_factor, True), right, check_finite=False)
        by_cell = substitute(self._factor, means - self._design @ effects, back=True)
        self._coefficients = cells.to_owner @ by_cell[:, 0]  # Py

    def predict(self, to_recorded: Floats, own: Floats) -> tuple[Floats, Floats]:
        """û and 1 − PEV/var(u), from rows of relationships and their self-relationships."""
        related = substitute(self._factor, to_recorded[:, as_slice(self._owner)].T)
        absorbed = substitute(self._design_factor, product(self._design.T, related))
        explained = column_squares(related) - column_squares(absorbed)
        reliabilities = self._genetic * explained / np.where(own > 0, own, np.inf)
        return self._genetic * (to_recorded @ self._coefficients), reliabilities.clip(0, 1)
