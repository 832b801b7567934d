"""Fit records to a relationship matrix, and predict individuals from the fit."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache, partial
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.algebra import (
    LARGE,
)
from gpformulas.genetics.gblup import one_ratio
from gpformulas.genetics.gblup.cells import Cells
from gpformulas.genetics.gblup.estimates import Fit, Variances
from gpformulas.genetics.gblup.likelihood import Likelihood, TrainingCells
from gpformulas.genetics.gblup.newton import Optimum, maximise
from gpformulas.genetics.gblup.records import Records
from gpformulas.genetics.gblup.roots import Roots
from gpformulas.genetics.gblup.solved import Solved
from gpformulas.genetics.gblup.training import Training
from gpformulas.genetics.symmetric import NOBODY, submatrix

# LAPACK counts a decomposition's workspace of 2n² numbers in 32 bits.
MOST_CELLS = 32_000
# Newton's last step, in standard errors. It leaves an error of about a tenth of its length. The
# finest is taken where it is cheap; a large job's test sets need less than its reported variances.
FINEST, FOR_ALL_RECORDS, FOR_TEST_SETS = 1e-4, 0.02, 0.4
NEXT_TO_NONE = 1e-6


class Gblup:
    """A relationship matrix to fit records to. It keeps its last `Roots` for the next trait.

    A given `h2` stands in for REML's estimate, with the mean self-relationship of those with
    records as its scale. `rough` fits search no more finely for small jobs than for large ones.
    """

    def __init__(self, relationships: Floats, *, rough: bool = False) -> None:
        self.relationships, self._rough = relationships, rough
        self._last: tuple[Positions, Roots] | None = None

    def fit(
        self, records: Records, tests: Sequence[Positions], h2: float | None = None
    ) -> list[Fit]:
        """For each test set, fit everyone else's records and predict it.

        A test set lists rows of the matrix, with or without records.
        """
        recorded = records.individuals
        with _one_blas():
            if records.has_random_effects or len(records) > len(recorded):
                return self._by_newton(records, tests, tests, h2)
            unrecorded = np.setdiff1d(np.concatenate(tests), recorded)
            to_recorded = self.block(unrecorded, recorded)
            roots = self._roots(recorded, one_ratio.noise_of(records))
            search = one_ratio.Search(records, tests, roots, unrecorded, to_recorded)
            return search.fits(h2, rough=self._rough or len(recorded) >= LARGE)

    def fit_all(self, records: Records, wanted: Positions = NOBODY, h2: float | None = None) -> Fit:
        """Fit all the records, and predict the `wanted` rows, with or without records."""
        with _one_blas():
            return self._by_newton(records, [NOBODY], [wanted], h2)[0]

    def solve(self, records: Records, variances: Variances) -> Solved:
        """The equations of all the records, from which anyone's value and reliability follow."""
        return Solved(self._cells(records), variances, self.scale(records.individuals))

    def evidence_for_last_group(self, records: Records, variances: Variances) -> float:
        """The score test, as a standard normal, of a group that `variances` were found without."""
        cells = self._cells(records)
        given = variances.in_order(cells.kinds, records.groups)
        shares = (given / given.sum()).clip(min=NEXT_TO_NONE)
        own = [TrainingCells(cells, Training.without(records, NOBODY))]
        with _one_blas():
            [(_, slopes)] = Likelihood(cells, shares).slopes(own, [0])
        # The other variances were free to take up what they could of the group's.
        free, information = np.flatnonzero(shares > 100 * NEXT_TO_NONE), slopes.information
        taken = np.linalg.pinv(information[np.ix_(free, free)]) @ information[free, -1]
        left = information[-1, -1] - taken @ information[free, -1]
        score = slopes.score[-1] - taken @ slopes.score[free]
        return float(score / np.sqrt(left)) if left > 1e-6 * max(information[-1, -1], 1) else 0.0

    def spread(self, rows: Positions, recorded: Positions) -> float:
        """The variance to expect among these individuals, for a genetic variance of 1."""
        among = submatrix(self.relationships, rows, rows)
        centred = among.diagonal().sum(dtype=np.float64) - among.sum(dtype=np.float64) / len(rows)
        return float(centred) / (len(rows) - 1) / self.scale(recorded)

    def scale(self, recorded: Positions) -> float:
        """The mean self-relationship of those with records, to which the variances refer."""
        return float(self.relationships.diagonal()[recorded].mean(dtype=np.float64))

    def block(self, rows: Positions, recorded: Positions) -> Floats:
        """Relationships to those with records, over their `scale`."""
        block = submatrix(self.relationships, rows, recorded)
        return np.asarray(np.divide(block, self.scale(recorded), dtype=np.float64))

    def _roots(self, recorded: Positions, noise: Floats) -> Roots:
        if not (
            self._last
            and np.array_equal(self._last[0], recorded)
            and np.allclose(self._last[1].noise, noise, rtol=1e-13, atol=0)
        ):
            self._last = None  # free the old one first
            self._last = recorded, Roots(submatrix(self.relationships, recorded, recorded), noise)
        return self._last[1]

    def _cells(self, records: Records) -> Cells:
        return Cells(records, self.block(records.individuals, records.individuals))

    def _by_newton(
        self,
        records: Records,
        tests: Sequence[Positions],
        wanted: Sequence[Positions],
        h2: float | None,
    ) -> list[Fit]:
        trainings = [Training.without(records, test) for test in tests]
        cells = self._cells(records)
        tolerances = [FOR_TEST_SETS if len(test) else FOR_ALL_RECORDS for test in wanted]
        # The work of ten test sets at a size that counts as large.
        operations = max(len(tests), 10) * (len(cells) ** 3 + cells.design.shape[1] ** 3)
        if operations < 10 * LARGE**3 and not self._rough:
            tolerances = [FINEST] * len(tests)
        optima = maximise(cells, [TrainingCells(cells, each) for each in trainings], tolerances, h2)
        return [self._fit(cells, *each) for each in zip(trainings, optima, wanted, strict=True)]

    def _fit(self, cells: Cells, training: Training, optimum: Optimum, wanted: Positions) -> Fit:
        records, recorded = cells.records, cells.records.individuals
        found = iter(optimum.variances.tolist())
        by_kind = {"permanent": 0.0} | dict(zip(cells.kinds, found, strict=False))
        variances = Variances(**by_kind, groups={g.name: next(found) for g in records.groups})
        effects = optimum.effects.copy()
        effects[0] += training.level
        by_individual = np.zeros(len(self.relationships))
        by_individual[recorded] = cells.to_owner @ optimum.coefficients
        width, shared = records.design.shape[1], None
        if records.has_random_effects:
            by_cell = optimum.coefficients * variances.genetic_by_environment / self.scale(recorded)
            of_groups = np.append(np.zeros(width), effects[width:])
            keys = recorded[cells.owner], cells.environment
            shared = partial(_shared, self.relationships, of_groups, by_cell, *keys)
        return Fit(
            variances,
            effects[:width],
            training.unestimable,
            training.individuals,
            predicted=variances.genetic * self.block(wanted, recorded) @ by_individual[recorded],
            permanent=variances.permanent * by_individual[wanted],
            random_effects=shared,
            criterion=optimum.criterion,
        )


def _shared(
    relationships: Floats,
    effects: Floats,
    by_cell: Floats,
    individual: Positions,
    environment: Positions,
    records: Records,
) -> Floats:
    """The predicted effects of these records' groups, and of genotype by environment."""
    shared = np.asarray(records.effects_design @ effects)
    if records.interaction:
        for level in np.unique(records.interaction.level):
            rows, cells = records.interaction.level == level, environment == level
            related = submatrix(relationships, records.individual[rows], individual[cells])
            shared[rows] += related @ by_cell[cells]
    return shared


def _one_blas() -> AbstractContextManager[Any]:
    """Leaves the cores to SciPy's threads, which do all the large products."""
    return _numpys_pools().limit(limits=1)  # type: ignore[no-any-return]


@cache
def _numpys_pools() -> Any:
    pools = ThreadpoolController()
    paths = (pool["filepath"] for pool in pools.info())
    return pools.select(filepath=[path for path in paths if path.startswith(np.__path__[0])])
