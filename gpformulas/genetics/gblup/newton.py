"""Average-information REML for many training sets, which share the points that they visit.

Each set takes Newton's steps on its own likelihood, from one start. It rounds each step to as
coarse a lattice as the step's length allows, so similar sets land on the same points and one
inverse serves them all. No set's path depends on another's phenotypes.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gpformulas import progress
from gpformulas.array_types import Floats
from gpformulas.genetics.algebra import LARGE
from gpformulas.genetics.gblup.cells import Cells
from gpformulas.genetics.gblup.likelihood import Likelihood, Slopes, TrainingCells

# A point is the logs of the variances' ratios to the residual, within these bounds.
WIDEST_LOG = 12.0
MOST_STEPS = 100
# Rounding may move a step's end by this share of its length, or by this share of the tolerance.
SLACK, LAST_SLACK = 0.4, 0.8
# A smaller rise in −2 log L is rounding, in double precision and in a job that may use single.
FLAT, FLAT_IF_LARGE = 1e-7, 0.05


@dataclass(frozen=True)
class Optimum:
    """One training set's variances, with Py by cell and the design's solutions there."""

    variances: Floats
    coefficients: Floats
    effects: Floats
    criterion: float


def maximise(
    cells: Cells, sets: Sequence[TrainingCells], tolerances: Sequence[float], h2: float | None
) -> list[Optimum]:
    """A set stops at a step shorter than its tolerance, in standard errors, and takes that step."""
    basis, residual = _basis(cells, h2)
    flat = FLAT if len(cells) < LARGE else FLAT_IF_LARGE
    walks = [_Walk(basis, residual, tolerance, flat) for tolerance in tolerances]
    with progress.step("Estimating the variances"):
        for _ in range(MOST_STEPS):
            visitors = defaultdict[tuple[float, ...], set[int]](set)
            for place, walk in enumerate(walks):
                if walk.point is not None:
                    visitors[tuple(walk.point)].add(place)
            for point, places in visitors.items():
                variances = basis @ _shares(np.array(point))
                for place, slopes in Likelihood(cells, variances).slopes(sets, places):
                    walks[place].advance(slopes)
    return [walk.optimum() for walk in walks]


def _basis(cells: Cells, h2: float | None) -> tuple[Floats, int]:
    """The variances for a unit of each free parameter, and the residual's place among those."""
    basis = np.eye(cells.variance_count)
    basis[cells.residual, cells.residual] = 1 / np.mean(1 / cells.records.weight)
    if h2 is None:
        return basis, cells.residual
    basis[0] = h2 / (1 - h2) * basis.diagonal()
    return basis[:, 1:], cells.residual - 1


def _shares(point: Floats) -> Floats:
    return np.asarray(np.exp(point) / np.exp(point).sum())


class _Walk:
    """One training set's search. `point` is where it next wants slopes, or None once it is done."""

    def __init__(self, basis: Floats, residual: int, tolerance: float, flat: float) -> None:
        self.basis, self.residual, self.tolerance = basis, residual, tolerance
        self.flat = flat
        start = np.full(basis.shape[1], -1.0)
        start[residual] = 0
        self.point: Floats | None = start
        self._best: tuple[Floats, Slopes] | None = None
        self._reach = 1.0
        self._step = np.zeros(basis.shape[1])

    def advance(self, slopes: Slopes) -> None:
        assert self.point is not None
        if self._best is None or slopes.criterion < self._best[1].criterion + self.flat:
            self._best, self._reach = (_shares(self.point), slopes), min(1, 2 * self._reach)
        else:
            self._reach /= 4
        shares, slopes = self._best
        information = self.basis.T @ slopes.information @ self.basis
        step = self._reach * self._newton(shares, slopes.score @ self.basis, information)
        target = shares + step
        target = target.clip(min=target[self.residual] * np.exp(-WIDEST_LOG))
        self._step = target - shares
        length = _distance(shares, target, information)
        if length < self.tolerance:
            self.point = None
            return
        exact = np.log(target / target[self.residual])
        for spacing in 0.5 ** np.arange(40):
            self.point = np.round(exact / spacing) * spacing
            rounding = _distance(target, _shares(self.point), information)
            if rounding < max(SLACK * length, LAST_SLACK * self.tolerance):
                break

    def _newton(self, shares: Floats, score: Floats, information: Floats) -> Floats:
        """The best step that leaves no variance negative, and the residual a tenth of itself."""
        least = np.zeros(len(shares))
        least[self.residual] = max(shares[self.residual] / 10, np.exp(-WIDEST_LOG))
        unit = np.sqrt(information.diagonal().clip(min=1e-6))
        # The ridge keeps variances that the records cannot tell apart where they are.
        curvature = information / np.outer(unit, unit) + 1e-8 * np.eye(len(unit))
        return np.asarray(_bounded_step(curvature, score / unit, (least - shares) * unit) / unit)

    def optimum(self) -> Optimum:
        """The last step is short, so the solutions follow it to first order."""
        assert self._best is not None
        slopes, step = self._best[1], self.basis @ self._step
        weights = np.append(1, -step)
        return Optimum(
            slopes.scale * (slopes.variances + step),
            slopes.coefficients @ weights / slopes.scale,
            slopes.effects @ weights,
            slopes.criterion,
        )


def _bounded_step(curvature: Floats, slope: Floats, least: Floats) -> Floats:
    """The top of a quadratic where no element is below `least`.

    So few variances can be tried at their bounds in less time than scipy.optimize takes to import.
    """
    places = range(len(slope))
    for bound in (list(some) for size in places for some in combinations(places, size)):
        free, step = np.delete(places, bound), least.copy()
        pull = slope[free] - curvature[free][:, bound] @ least[bound]
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], pull)
        if (step >= least).all() and ((slope - curvature @ step)[bound] <= 1e-9).all():
            return step
    return np.zeros(len(slope))


def _distance(shares: Floats, others: Floats, information: Floats) -> float:
    """In standard errors, from `shares` to the nearest multiple of `others`."""
    nearest = others * (shares @ information @ others) / (others @ information @ others)
    return float(np.sqrt(np.maximum((nearest - shares) @ information @ (nearest - shares), 0)))
