"""REML with one record each, for every training set from one decomposition.

Holding an individual out is the same as giving it a fixed effect of its own. So with W the
inverse of V for everyone, a training set needs only W's block for those held out (a Schur
complement), and nothing the size of the training set is factorised.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, eigh

from gpformulas import progress
from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.gblup.estimates import Fit, Variances
from gpformulas.genetics.gblup.lattice import minimise
from gpformulas.genetics.gblup.precision import fastest_type, largest_row_sum
from gpformulas.genetics.gblup.records import Records
from gpformulas.genetics.gblup.training import Training

# The search steps through the log of the ratio of variances, in which the likelihood is analytic
# within π of the real line. Steps of this size give h² to about 1e-5.
RATIO_STEP, RATIO_NODES = 0.4, range(-25, 26)  # h² from 0.00005 to 0.99995


@dataclass(frozen=True)
class Spectrum:
    """K + λ·diag(noise) has the inverse vectors · diag(1/(values + λ)) · vectors′, for any λ."""

    noise: Floats
    values: Floats
    vectors: Floats

    @classmethod
    def of(cls, relationships: Floats, noise: Floats) -> "Spectrum":
        """Works in place on `relationships`."""
        scale = noise**-0.5
        relationships *= scale
        relationships *= scale[:, None]
        # Beside a noise of about 1, the largest eigenvalue is the condition number.
        kind = fastest_type(len(noise), largest_row_sum(relationships))
        relationships = relationships.astype(kind, copy=False)
        with progress.step("Decomposing the relationships"):
            values, vectors = eigh(
                relationships.T, overwrite_a=True, check_finite=False, driver="evd"
            )
        # By rows, since every test set picks its own.
        vectors = np.ascontiguousarray(vectors, np.float64)
        vectors *= scale[:, None]
        return cls(noise, values.astype(np.float64).clip(min=0), vectors)


def noise_of(records: Records) -> Floats:
    """Each individual's residual variance, over their mean."""
    return np.asarray(1 / records.total_weight / np.mean(1 / records.total_weight))


@dataclass(frozen=True)
class _Solution:
    """One training set at one ratio of variances."""

    criterion: float  # −2 log restricted likelihood, less a constant
    genetic_variance: float
    effects: Floats  # of the phenotypes less the training set's level
    held_values: Floats  # û of those held out


class Search:
    """`to_recorded` relates `unrecorded`, the tested who have no record, to those who have."""

    def __init__(
        self,
        records: Records,
        tests: Sequence[Positions],
        spectrum: Spectrum,
        unrecorded: Positions,
        to_recorded: Floats,
    ) -> None:
        self.records, self.tests, self.spectrum = records, tests, spectrum
        self.unrecorded, self.to_recorded = unrecorded, to_recorded
        self.trainings = [Training.without(records, test) for test in tests]
        self.held = [records.owner[training.held_records] for training in self.trainings]
        order = np.argsort(records.individual)
        self.design = records.design[order].toarray()
        self.values = np.column_stack([each.values(records)[order] for each in self.trainings])
        self._rotated = spectrum.vectors.T @ np.hstack([self.design, self.values])

    def fits(self, h2: float | None) -> list[Fit]:
        noise = float(np.mean(1 / self.records.weight))
        if h2 is None:
            vectors = minimise(lambda node: self._vectors(np.exp(node * RATIO_STEP)), RATIO_NODES)
        else:
            vectors = self._vectors(noise * (1 - h2) / h2)
        fits = []
        for training, vector in zip(self.trainings, vectors, strict=True):
            parts, effects, per_unit = np.split(vector[1:], [2, 2 + self.design.shape[1]])
            effects[0] += training.level
            variances = Variances(float(parts[0]), 0.0, float(parts[1]) / noise)
            predicted = variances.genetic * per_unit
            fits.append(
                Fit(variances, effects, training.unestimable, training.individuals, predicted)
            )
        return fits

    def _vectors(self, ratio: float) -> list[Floats]:
        """Each training set's criterion, two variances, effects and predictions.

        The predictions are per unit of genetic variance, which keeps them smooth as that nears 0.
        """
        solutions, recorded = self._solve(ratio), self.records.individuals
        if len(self.unrecorded):
            unrecorded = self.to_recorded @ self._coefficients(ratio, solutions)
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

    def _solve(self, ratio: float) -> list[_Solution]:
        """Solve at V = K + ratio·diag(noise)."""
        width = self.design.shape[1]
        inverse = 1 / (self.spectrum.values + ratio)
        weighted = self._rotated * inverse[:, None]
        applied = self.spectrum.vectors @ weighted  # W[X, y]
        with_design = self._rotated[:, :width].T @ weighted  # X′W[X, y]
        squares = np.einsum("ij,ij->j", self._rotated, weighted)  # y′Wy
        log_determinant = np.log(self.spectrum.noise / inverse).sum()
        solutions = []
        parts = zip(self.trainings, self.held, self._blocks(np.sqrt(inverse)), strict=True)
        for y, (training, held, block) in enumerate(parts, start=width):
            columns, size = training.columns, len(held)
            # The lower triangle of the normal equations: those held out, then the fixed effects.
            left = np.zeros((size + len(columns),) * 2)
            left[:size, :size] = block
            left[size:, :size] = applied[held[:, None], columns].T
            left[size:, size:] = with_design[columns[:, None], columns]
            factor = np.linalg.cholesky(left).T
            right = np.concatenate([applied[held, y], with_design[columns, y]])
            half = blas.dtrsv(factor, right, trans=1)
            unknowns = blas.dtrsv(factor, half)
            unexplained = max(squares[y] - half @ half, 1e-100)
            effects = np.zeros(width)
            effects[columns] = unknowns[size:]
            determinants = log_determinant + 2 * np.log(factor.diagonal()).sum()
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

    def _blocks(self, roots: Floats) -> Iterator[Floats]:
        """W's block for each held-out set: cut from the whole of W where the sets overlap much."""
        vectors = self.spectrum.vectors
        if sum(len(held) ** 2 for held in self.held) > len(vectors) ** 2:
            whole = _square(vectors * roots)
            return (whole[held[:, None], held] for held in self.held)
        return (_square(vectors[held] * roots) for held in self.held)

    def _coefficients(self, ratio: float, solutions: Sequence[_Solution]) -> Floats:
        """A column per training set, which anyone's relationships multiply to give their û."""
        vectors = self.spectrum.vectors
        residuals = self.values - self.design @ np.column_stack([s.effects for s in solutions])
        for column, (held, solution) in enumerate(zip(self.held, solutions, strict=True)):
            residuals[held, column] = solution.held_values
        return np.asarray(
            vectors @ (vectors.T @ residuals / (self.spectrum.values + ratio)[:, None])
        )


def _square(rows: Floats) -> Floats:
    return rows @ rows.T
