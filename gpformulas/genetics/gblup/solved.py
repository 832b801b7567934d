"""Anyone's value and reliability, from all records at known variances."""

import numpy as np
from scipy.linalg import blas

from gpformulas.array_types import Floats
from gpformulas.genetics.gblup.cells import Cells, cholesky
from gpformulas.genetics.gblup.estimates import Variances
from gpformulas.genetics.gblup.likelihood import TrainingCells
from gpformulas.genetics.gblup.training import Training


class Solved:
    """`scale` is the mean self-relationship of those with records."""

    def __init__(self, cells: Cells, variances: Variances, scale: float) -> None:
        given = variances.in_order(cells.kinds, cells.records.groups)
        # In units of the total, which the penalties on implied effects are sized for.
        shares = given / given.sum()
        training = Training.without(cells.records, cells.owner[:0])
        own = TrainingCells(cells, training)
        within = own.within() / shares[cells.residual]
        self._owner, self._genetic = cells.owner, shares[0] / scale
        self._factor = cells.factor(shares)
        self._design = _forward(self._factor, cells.design.toarray())
        self._means = _forward(self._factor, own.means[:, None])[:, 0]
        left = self._design.T @ self._design + within[:-1, :-1]
        left[np.diag_indices_from(left)] += cells.penalties(shares, training.columns)
        self._design_factor = cholesky(left)
        right = self._means @ self._design + within[-1, :-1]
        self._effects = _forward(self._design_factor, right[:, None])[:, 0]

    def predict(self, to_recorded: Floats, own: Floats) -> tuple[Floats, Floats]:
        """û and 1 − PEV/var(u), from rows of relationships and their self-relationships."""
        related = _forward(self._factor, to_recorded[:, self._owner].T)
        absorbed = _forward(self._design_factor, self._design.T @ related)
        values = self._genetic * (self._means @ related - self._effects @ absorbed)
        explained = np.einsum("ij,ij->j", related, related) - (absorbed**2).sum(axis=0)
        reliabilities = self._genetic * explained / np.where(own > 0, own, np.inf)
        return values, reliabilities.clip(0, 1)


def _forward(factor: Floats, columns: Floats) -> Floats:
    return np.asarray(blas.dtrsm(1.0, factor, columns, lower=True))
