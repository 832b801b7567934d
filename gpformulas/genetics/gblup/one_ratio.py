"""REML with one record each, for every training set from one inverse at each ratio of variances.

Holding an individual out is the same as giving it a fixed effect of its own. So with W the
inverse of V for everyone, a training set needs only W's block for those held out (a Schur
complement), and nothing the size of the training set is factorised.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gpformulas import progress
from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.algebra import (
    cholesky,
    column_squares,
    log_determinant,
    lower_square,
    product,
    substitute,
)
from gpformulas.genetics.gblup.cells import NO_RESIDUAL
from gpformulas.genetics.gblup.estimates import Fit, Variances
from gpformulas.genetics.gblup.lattice import minimise
from gpformulas.genetics.gblup.records import Records
from gpformulas.genetics.gblup.roots import Roots
from gpformulas.genetics.gblup.training import Training
from gpformulas.genetics.symmetric import mirror_lower, submatrix

# The search steps through the log of the ratio of variances, in which the likelihood is analytic
# within π of the real line. Seven nodes give h² to about 1e-5, and five to about 1e-4.
FIRST_LOG, LOG_STEP = 0.8, 0.4  # from a typical h², of 0.3
NODES = range(-27, 24)  # h² from 0.99995 to 0.00005
FINE_REACH, ROUGH_REACH = 3, 2
# A training set's products are the whole's less the test set's. If under this share of an effect's
# is left, as when a covariate's outlier is held out, single precision would not do.
LEAST_SHARE_LEFT = 0.05


def noise_of(records: Records) -> Floats:
    """Each individual's residual variance, over their mean."""
    return np.asarray(1 / records.total_weight / np.mean(1 / records.total_weight))


@dataclass(frozen=True)
class _Solution:
    """One training set at one ratio of variances."""

    criterion: float  # −2 log restricted likelihood, less a constant
    genetic_variance: float
    effects: Floats  # beyond those by least squares
    held_values: Floats  # û of those held out


class Search:
    """`to_recorded` relates `unrecorded`, the tested who have no record, to those who have."""

    def __init__(
        self,
        records: Records,
        tests: Sequence[Positions],
        roots: Roots,
        unrecorded: Positions,
        to_recorded: Floats,
    ) -> None:
        self.records, self.tests, self.roots = records, tests, roots
        self.unrecorded, self.to_recorded = unrecorded, to_recorded
        self.trainings = [Training.without(records, test) for test in tests]
        self.held = [records.owner[each.held_records] for each in self.trainings]
        order = np.argsort(records.individual)
        self.design = records.design[order].toarray()
        starts = (
            self._start(training, held, training.values(records)[order])
            for training, held in zip(self.trainings, self.held, strict=True)
        )
        self.first_effects, values, shares = zip(*starts, strict=True)
        self.columns = np.vstack([self.design.T, values]).T  # [X, y], with a y for each set
        self.in_double = min(shares) < LEAST_SHARE_LEFT

    def fits(self, h2: float | None, *, rough: bool) -> list[Fit]:
        noise = float(np.mean(1 / self.records.weight))
        with progress.step("Estimating the variances"):
            if h2 is None:
                self.roots.start_search()
                vectors = minimise(
                    lambda node: self._vectors(np.exp(FIRST_LOG + node * LOG_STEP)),
                    NODES,
                    ROUGH_REACH if rough else FINE_REACH,
                )
            else:
                vectors = self._vectors(noise * (1 - h2) / h2)
        fits = []
        for training, first, vector in zip(
            self.trainings, self.first_effects, vectors, strict=True
        ):
            parts, effects, per_unit = np.split(vector[1:], [2, 2 + self.design.shape[1]])
            effects += first
            variances = Variances(float(parts[0]), 0.0, float(parts[1]) / noise)
            predicted = variances.genetic * per_unit
            fits.append(
                Fit(variances, effects, training.unestimable, training.individuals, predicted)
            )
        return fits

    def _start(
        self, training: Training, held: Positions, values: Floats
    ) -> tuple[Floats, Floats, float]:
        """The effects by least squares, and what they leave, so that large ones cost no digits.

        Last is the least share that the training set has of any effect's sum of squares.
        """
        columns, effects = training.columns, np.zeros(self.design.shape[1])
        whole, lost = self.records.cross_product[columns][:, columns], self.design[held][:, columns]
        own = whole - lost.T @ lost
        effects[columns] = np.linalg.solve(own, (values @ self.design)[columns])
        values -= self.design @ effects
        values[held] = 0
        effects[0] += training.level
        pivots = np.linalg.cholesky([whole, own]).diagonal(axis1=1, axis2=2)
        return effects, values, float((pivots[1] / pivots[0]).min() ** 2)

    def _vectors(self, ratio: float) -> list[Floats]:
        """Each training set's criterion, two variances, effects and predictions.

        The predictions are per unit of genetic variance, which keeps them smooth as that nears 0.
        """
        root, determinant = self.roots.at(ratio, in_double=self.in_double)
        solutions, recorded = self._solve(root, determinant), self.records.individuals
        if len(self.unrecorded):
            unrecorded = product(self.to_recorded, self._coefficients(root, solutions))
        everyone = np.empty(max(recorded[-1], self.unrecorded.max(initial=0)) + 1)
        vectors = []
        for place, solution in enumerate(solutions):
            everyone[recorded[self.held[place]]] = solution.held_values
            if len(self.unrecorded):
                everyone[self.unrecorded] = unrecorded[:, place]
            variance = solution.genetic_variance
            scalars = [solution.criterion, variance, variance * ratio]
            predicted = everyone[self.tests[place]] / variance
            vectors.append(np.concatenate([scalars, solution.effects, predicted]))
        return vectors

    def _solve(self, root: Floats, determinant: float) -> list[_Solution]:
        width = self.design.shape[1]
        whitened = product(root.T, self.columns)
        applied = product(root, whitened)  # W[X, y]
        with_design = product(whitened[:, :width].T.astype(float), whitened)  # X′W[X, y]
        squares = column_squares(whitened)  # y′Wy
        solutions = []
        parts = zip(self.trainings, self.held, self._blocks(root), strict=True)
        for y, (training, held, block) in enumerate(parts, start=width):
            columns, size = training.columns, len(held)
            # The lower triangle of the normal equations: those held out, then the fixed effects.
            left = np.zeros((size + len(columns),) * 2, order="F")
            left[:size, :size] = block
            left[size:, :size] = applied[held[:, None], columns].T
            left[size:, size:] = with_design[columns[:, None], columns]
            factor = cholesky(left, NO_RESIDUAL)
            right = np.concatenate([applied[held, y], with_design[columns, y]])
            half = substitute(factor, right[:, None])[:, 0]
            unknowns = substitute(factor, half[:, None], back=True)[:, 0]
            unexplained = max(squares[y] - half @ half, 1e-100)
            effects = np.zeros(width)
            effects[columns] = unknowns[size:]
            determinants = determinant + log_determinant(factor)
            solutions.append(
                _Solution(
                    criterion=training.freedom * np.log(unexplained) + determinants,
                    genetic_variance=unexplained / training.freedom,
                    effects=effects,
                    # A held-out phenotype stands as 0, which its own effect, Xβ and û add up to.
                    held_values=-unknowns[:size] - self.design[held] @ effects,
                )
            )
        return solutions

    def _blocks(self, root: Floats) -> Iterator[Floats]:
        """W's block for each held-out set: cut from the whole of W where the sets overlap much."""
        if sum(len(held) ** 2 for held in self.held) > len(root) ** 2:
            mirror_lower(whole := lower_square(root))
            return (submatrix(whole, held, held) for held in self.held)
        return (lower_square(root[held]) for held in self.held)

    def _coefficients(self, root: Floats, solutions: Sequence[_Solution]) -> Floats:
        """A column per training set, which anyone's relationships multiply to give their û."""
        fitted = self.design @ np.column_stack([each.effects for each in solutions])
        residuals = self.columns[:, self.design.shape[1] :] - fitted
        for column, (held, solution) in enumerate(zip(self.held, solutions, strict=True)):
            residuals[held, column] = solution.held_values
        return product(root, product(root.T, residuals))
