"""Whom to record, so that the candidates' mean reliability is highest.

Each step adds the individual whose record raises it most, and conditions the covariances on that
record by rank one. Swaps are then tried, a removal being a record whose error variance is negative.
With C the candidates' covariances with the pool, each row over its own standard deviation, and V
those within the pool, j's record adds (C′C)ⱼⱼ/(Vⱼⱼ + λ). Only the columns of V and C′C that are
chosen get updated, so a step costs the pool's size times the steps so far.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from gpformulas import progress
from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.genomic import GenomicBlocks, add_products
from gpformulas.genetics.matrices import mirror_lower, submatrix
from gpformulas.genetics.reliability import residual_ratio
from gpformulas.matrices import spans

# The unknown mean is a random effect with this many times the genetic variance.
_VAGUE = 1e4
# A swap gains less the larger the set, so a large one tries only its weakest members.
_MOST_SWAPS = 400


@dataclass(frozen=True)
class Limits:
    """Places in the pool. At most `cap` are chosen from each `group`, those `forced` included."""

    recorded: Positions
    forced: Positions
    group: Positions
    cap: int

    def allowed(self, chosen: list[int]) -> NDArray[np.bool_]:
        taken = np.bincount(self.group[chosen], minlength=self.group.max() + 1)
        allowed: NDArray[np.bool_] = (taken < self.cap)[self.group]
        allowed[self.recorded] = allowed[chosen] = False
        return allowed


class _Posterior:
    """V = V₀ − Σ±vv′ and C′C = (C′C)₀ − Σ±(vw′ + wv′), with a row of v and w for each step."""

    def __init__(self, blocks: GenomicBlocks, ratio: float, steps: int) -> None:
        self._among, self._ratio, size = blocks.among, ratio, len(blocks.among)
        self._squares = np.zeros((size, size), np.float32, order="F")
        for at in spans(len(blocks.own), 2048):
            scaled = blocks.across[at] / np.sqrt(blocks.own[at, None] * len(blocks.own))
            add_products(self._squares, scaled.astype(np.float32).T)
        mirror_lower(self._squares)
        self._mean = _VAGUE * float(self._among.diagonal().mean())
        self._v, self._w = np.empty((2, steps, size))
        self.restart()

    def restart(self) -> None:
        self._signs: list[float] = []
        self._variances = self._among.diagonal().astype(float) + self._mean
        self._explained = self._squares.diagonal().astype(float)

    def gains(self, sign: float = 1) -> Floats:
        """What a record of each would add to the mean reliability or, with -1, take from it."""
        return np.asarray(self._explained / np.abs(self._variances + sign * self._ratio))

    def record(self, one: int, sign: float = 1) -> None:
        step, signs = len(self._signs), np.array(self._signs)
        v, w = self._v[:step], self._w[:step]
        along_v, along_w = signs * v[:, one], signs * w[:, one]
        through_v = np.stack([along_v, along_w]) @ v
        covariances = self._among[one].astype(float) + self._mean - through_v[0]
        squares = self._squares[:, one] - through_v[1] - along_v @ w
        variance = covariances[one] + sign * self._ratio
        root = np.sqrt(abs(variance))
        self._v[step] = covariances / root
        self._w[step] = squares / root - squares[one] / variance / 2 * self._v[step]
        self._signs.append(float(np.sign(variance)))
        self._apply(step, 1)

    def undo(self) -> None:
        self._apply(len(self._signs) - 1, -1)
        self._signs.pop()

    def _apply(self, step: int, way: int) -> None:
        v, signed = self._v[step], way * self._signs[step]
        self._variances -= signed * v**2
        self._explained -= 2 * signed * v * self._w[step]


def best_to_record(blocks: GenomicBlocks, h2: float, n: int, limits: Limits) -> Positions:
    """n places in the pool, `among`, for the candidates, `across`. The most useful come first."""
    ratio = float(residual_ratio(blocks.among.diagonal().mean(), h2))
    posterior = _Posterior(blocks, ratio, len(limits.recorded) + n + 2 * _MOST_SWAPS + 1)
    with progress.step("Choosing", n) as advance:
        chosen = _greedy(posterior, n, limits, np.ones(len(blocks.among), bool), advance)
    with progress.step("Trying swaps"):
        if not _swap(posterior, chosen, limits):
            return np.array(chosen, np.intp)
        posterior.restart()
        members = np.isin(np.arange(len(blocks.among)), chosen)
        return np.array(_greedy(posterior, n, limits, members, lambda _: None), np.intp)


def _greedy(
    posterior: _Posterior,
    n: int,
    limits: Limits,
    among: NDArray[np.bool_],
    advance: progress.Advance,
) -> list[int]:
    chosen: list[int] = limits.forced.tolist()
    for one in [*limits.recorded, *chosen]:
        posterior.record(one)
    while len(chosen) < n:
        chosen.append(_best(posterior, among & limits.allowed(chosen)))
        posterior.record(chosen[-1])
        advance(1)
    return chosen


def _best(posterior: _Posterior, allowed: NDArray[np.bool_]) -> int:
    return int(np.where(allowed, posterior.gains(), -np.inf).argmax())


def _swap(posterior: _Posterior, chosen: list[int], limits: Limits) -> bool:
    """Replace members of `chosen`, the weakest first, while that gains. Returns whether any was."""
    settled, swapped = set(limits.forced.tolist()), False
    for _ in range(_MOST_SWAPS if len(chosen) + len(limits.recorded) > 2 else 0):
        losses = posterior.gains(-1)
        if not (open_ones := [one for one in chosen if one not in settled]):
            break
        out = min(open_ones, key=lambda one: losses[one])
        posterior.record(out, -1)
        better = _best(posterior, limits.allowed([one for one in chosen if one != out]))
        if better != out and posterior.gains()[better] > 1.001 * posterior.gains()[out]:
            posterior.record(better)
            chosen[chosen.index(out)] = better
            settled, swapped = {*limits.forced.tolist(), better}, True
        else:
            posterior.undo()
            settled.add(out)
    return swapped


def at_random(n: int, limits: Limits, rng: np.random.Generator) -> Positions:
    """Up to n places drawn under the same limits."""
    free = np.setdiff1d(np.arange(len(limits.group)), np.r_[limits.recorded, limits.forced])
    order = np.r_[limits.forced, rng.permutation(free)]
    by_group = np.argsort(limits.group[order], kind="stable")
    groups = limits.group[order][by_group]
    rank = np.empty(len(order), np.intp)
    rank[by_group] = np.arange(len(order)) - np.searchsorted(groups, groups)
    return np.asarray(order[rank < limits.cap][:n])


def growing_reliability(blocks: GenomicBlocks, order: Positions, h2: float) -> Floats:
    """The candidates' mean reliability with none, the first, the first two ... of `order`.

    The mean is unknown. One Cholesky factor holds those of all its leading blocks.
    """
    covariance = submatrix(blocks.among, order, order).astype(np.float64)
    covariance.flat[:: len(order) + 1] += residual_ratio(covariance.diagonal().mean(), h2)
    factor = linalg.cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
    ones = linalg.solve_triangular(factor, np.ones(len(order)), lower=True, check_finite=False)
    total = np.zeros(len(order))
    for at in spans(len(blocks.own), 1024):
        scaled = blocks.across[at][:, order].T / np.sqrt(blocks.own[at].astype(float))
        solved = linalg.solve_triangular(factor, scaled, lower=True, check_finite=False)
        spent = (np.cumsum(solved * ones[:, None], axis=0) ** 2).sum(axis=1) / np.cumsum(ones**2)
        total += np.cumsum((solved**2).sum(axis=1)) - spent
    return np.append(0, np.clip(total / len(blocks.own), 0, 1))
