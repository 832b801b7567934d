"""The restricted likelihood of many training sets at one vector of variances, with its slopes.

W, the inverse covariance of all cells, is computed once. A training set then gives each held-out
cell a fixed effect of its own, and solves equations only as large as those and the design.

Every vector over the records is held in two parts: its cells' means, and its deviations within
cells as a combination of the design's columns and, last, the phenotypes.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.genetics.algebra import (
    cholesky,
    inverse_from_factor,
    log_determinant,
    product,
)
from gpformulas.genetics.gblup.cells import NO_RESIDUAL, Cells
from gpformulas.genetics.gblup.training import Training

# Training sets that share one product with W, and the numbers that their equations may hold.
MOST_IN_BATCH, MOST_NUMBERS = 32, 20_000_000


@dataclass(frozen=True)
class Slopes:
    """One training set at `variances` times the `scale` that suits it best.

    `coefficients` is Py summed by cell and `effects` solve the design. Each has a first column
    here, and then one of what it loses for a unit more of each variance.
    """

    variances: Floats
    scale: float
    criterion: float  # −2 log restricted likelihood, less a constant
    score: Floats
    information: Floats  # the average of the observed and the expected
    coefficients: Floats
    effects: Floats


class TrainingCells:
    """A training set's phenotypes by cell. Nothing in it depends on a held-out phenotype."""

    def __init__(self, cells: Cells, training: Training) -> None:
        records, values = cells.records, training.values(cells.records)
        self.training = training
        self.held = np.unique(cells.of_record[training.held_records])
        self.repeats = len(records) - len(training.held_records) - (len(cells) - len(self.held))
        self.means = cells.averaging @ values
        deviations = values - self.means[cells.of_record]
        weighted = deviations * records.weight
        self._with_values = np.append(weighted @ cells.record_design, weighted @ deviations)
        self._all, self._lost = cells.within, cells.within_product(training.held_records)

    def within(self) -> Floats:
        """The products of the design and the phenotypes, within the training cells."""
        within = np.empty((len(self._with_values),) * 2)
        within[:-1, :-1] = self._all - self._lost.toarray()
        within[-1] = within[:, -1] = self._with_values
        return within


class Likelihood:
    """What all training sets share at these variances."""

    def __init__(self, cells: Cells, variances: Floats) -> None:
        self.cells, self.variances = cells, variances
        self.inverse, self.log_determinant = _inverted(cells.factor(variances))
        self.on_design = np.asarray(cells.design.T @ self.inverse)  # M′W
        self.normal = np.asarray(cells.design.T @ self.on_design.T)  # M′WM
        covariances = cells.covariances.values()
        self.traces = [each.trace_with(self.inverse) for each in covariances]
        self.products = [
            product(self.on_design, each.times(self.on_design.T)) for each in covariances
        ]

    def slopes(
        self, sets: Sequence[TrainingCells], wanted: Collection[int]
    ) -> Iterator[tuple[int, Slopes]]:
        """For the sets at the `wanted` places.

        A set always has the same column of the same batch, so that not even its rounding depends
        on which others are wanted.
        """
        size = max(len(each.held) for each in sets) + len(self.normal)
        step = int(np.clip(MOST_NUMBERS // (size * (2 * size + len(self.cells))), 1, MOST_IN_BATCH))
        for first in sorted({place - place % step for place in wanted}):
            batch = sets[first : first + step]
            columns = [column for column in range(len(batch)) if first + column in wanted]
            for column, slopes in self._batch(batch, columns):
                yield first + column, slopes

    def _batch(
        self, batch: Sequence[TrainingCells], columns: list[int]
    ) -> Iterator[tuple[int, Slopes]]:
        cells = self.cells
        applied = product(self.inverse, np.column_stack([each.means for each in batch]))
        equations = {at: _Equations(self, batch[at], applied[:, [at]]) for at in columns}
        coefficients = np.zeros((len(cells), len(batch)))
        # Each variance's covariance times Py: the working variates of average information.
        variates = np.zeros((len(cells), len(batch), cells.variance_count))
        for column, each in equations.items():
            coefficients[:, column] = each.coefficients[:, 0]
            variates[:, column] = cells.design @ each.group_variates()[:-1]
        variates[:, :, 0] = cells.genetic(coefficients)
        for place, covariance in enumerate(cells.covariances.values(), 1):
            variates[:, :, place] = covariance.times(coefficients)
        applied = product(self.inverse, variates.reshape(len(cells), -1)).reshape(variates.shape)
        for column, each in equations.items():
            yield column, each.slopes(variates[:, column].copy(), applied[:, column].copy())


class _Equations:
    """One training set's mixed model equations: the held-out cells, then the design."""

    def __init__(self, shared: Likelihood, own: TrainingCells, applied_means: Floats) -> None:
        self.shared, self.own, self.size = shared, own, len(own.held)
        cells, variances, size = shared.cells, shared.variances, self.size
        self.within = own.within() / variances[cells.residual]
        self.on_held = shared.inverse[own.held]
        left = np.empty((size + len(shared.normal),) * 2)
        left[:size, :size] = self.on_held[:, own.held]
        left[size:, :size] = shared.on_design[:, own.held]
        left[:size, size:] = left[size:, :size].T
        left[size:, size:] = shared.normal + self.within[:-1, :-1]
        penalties = cells.penalties(variances, own.training.columns)
        left[np.diag_indices_from(left)] += np.append(np.zeros(size), penalties)
        self.inverse, own_determinant = _inverted(cholesky(left, NO_RESIDUAL))
        self.log_determinant = (
            shared.log_determinant
            + own_determinant
            + own.repeats * np.log(variances[cells.residual])
            - np.log(penalties[penalties > 0]).sum()
        )
        phenotypes = np.zeros((len(self.within), 1))
        phenotypes[-1] = 1
        self.coefficients, self.effects, self.left_within = self._solve(applied_means, phenotypes)

    def _solve(self, applied: Floats, deviations: Floats) -> tuple[Floats, Floats, Floats]:
        """From W times some vectors' means: P times them by cell, their effects, what is left."""
        shared, size = self.shared, self.size
        with_design = shared.cells.design.T @ applied + self.within[:-1] @ deviations
        unknowns = self.inverse @ np.vstack([applied[self.own.held], with_design])
        effects, left = unknowns[size:], deviations.copy()
        left[:-1] -= effects
        fitted = self.on_held.T @ unknowns[:size] + shared.on_design.T @ effects
        return applied - fitted, effects, left

    def group_variates(self) -> Floats:
        """The groups' working variates as combinations of the design, in their own columns."""
        cells = self.shared.cells
        variates = np.zeros((len(self.within), cells.variance_count))
        for place, columns in enumerate(cells.group_columns, cells.residual + 1):
            variates[columns, place] = self.effects[columns, 0] / self.shared.variances[place]
        return variates

    def slopes(self, means: Floats, applied: Floats) -> Slopes:
        """From the working variates' means, and W times those."""
        variances, residual = self.shared.variances, self.shared.cells.residual
        deviations = self.group_variates()
        deviations[:, residual] = self.left_within[:, 0] / variances[residual]
        coefficients, effects, left = self._solve(applied, deviations)
        own, own_within = self.coefficients[:, 0], self.within @ self.left_within[:, 0]
        freedom = self.own.training.freedom
        scale = max(self.own.means @ own + own_within[-1], 1e-100) / freedom
        squares = own @ means + own_within @ deviations
        information = means.T @ coefficients + deviations.T @ (self.within @ left)
        return Slopes(
            variances=variances,
            scale=scale,
            criterion=freedom * np.log(scale) + self.log_determinant,
            score=(squares / scale - self._traces()) / 2,
            information=(information + information.T) / (4 * scale),
            coefficients=np.hstack([self.coefficients, coefficients]),
            effects=np.hstack([self.effects, effects]),
        )

    def _traces(self) -> Floats:
        """tr(PVᵢ) for each variance."""
        shared, size, inverse = self.shared, self.size, self.inverse
        cells, variances = shared.cells, shared.variances
        of_design, traces = inverse[size:, size:], np.zeros(len(variances))
        held = product(inverse[:size, :size], self.on_held).T
        held += product(2 * inverse[:size, size:], shared.on_design).T
        for place, covariance in enumerate(cells.covariances.values()):
            fitted = np.einsum("ij,ij", covariance.times(held), self.on_held.T)
            fitted += np.einsum("ij,ij", of_design, shared.products[place])
            traces[place + 1] = shared.traces[place] - fitted
        within = self.own.repeats - np.einsum("ij,ij", of_design, self.within[:-1, :-1])
        traces[cells.residual] += within / variances[cells.residual]
        for place, columns in enumerate(cells.group_columns, cells.residual + 1):
            unexplained = of_design.diagonal()[columns] / variances[place]
            traces[place] = (1 - unexplained).sum() / variances[place]
        # tr(PV) is the degrees of freedom, which spares the one product with a dense matrix.
        traces[0] = (self.own.training.freedom - traces @ variances) / variances[0]
        return traces


def _inverted(factor: Floats) -> tuple[Floats, float]:
    """From a lower Cholesky factor, in place: the inverse, and the log of the determinant."""
    determinant = log_determinant(factor)
    return inverse_from_factor(factor).astype(np.float64, copy=False), determinant
