"""Whom to record, so that the candidates' mean reliability is highest.

Each step adds the individual whose record raises it most, and conditions the covariances on that
record by rank one. Swaps are then tried, a removal being a record whose error variance is negative.
With C the candidates' covariances with the pool, each row over its own standard deviation, and V
those within the pool, j's record adds (C′C)ⱼⱼ/(Vⱼⱼ + λ). Only the columns of V and C′C that are
chosen get updated, so a step costs the pool's size times the steps so far. Those of the likeliest
next choices are updated together, since one costs a pass over memory and many cost little more.
"""

from dataclasses import dataclass

import numpy as np

from gpformulas import progress
from gpformulas.array_types import Floats, Mask, Positions
from gpformulas.genetics.algebra import (
    cholesky,
    column_squares,
    fastest_type,
    largest_row_sum,
    product,
    substitute,
)
from gpformulas.genetics.reliability import TOO_NEAR_ONE, residual_ratio
from gpformulas.genetics.symmetric import Blocks, submatrix
from gpformulas.matrices import spans

# The unknown mean is a random effect with this many times the genetic variance.
_VAGUE = 1e4
# A swap gains less the larger the set, so a large one tries only its weakest members.
_MOST_SWAPS = 400
_EXPECTED_AT_ONCE = 32


@dataclass(frozen=True)
class Limits:
    """Places in the pool. At most `cap` are chosen from each `group`, those `forced` included."""

    recorded: Positions
    forced: Positions
    group: Positions
    cap: int

    def allowed(self, chosen: list[int]) -> Mask:
        taken = np.bincount(self.group[chosen], minlength=self.group.max() + 1)
        allowed: Mask = (taken < self.cap)[self.group]
        allowed[self.recorded] = allowed[chosen] = False
        return allowed


class _Posterior:
    """V = V₀ − Σ±vv′ and C′C = (C′C)₀ − Σ±(vw′ + wv′), with a row of v and w for each step."""

    def __init__(self, blocks: Blocks, ratio: float, steps: int) -> None:
        self._among, self._ratio = blocks.among, ratio
        self._C = blocks.across / np.sqrt(blocks.own[:, None] * len(blocks.own), dtype=np.float32)
        self._mean = _VAGUE * float(self._among.diagonal().mean())
        self._v, self._w = np.empty((2, steps, len(self._among)))
        self._signs: list[float] = []
        self._variances = self._among.diagonal().astype(float) + self._mean
        self._explained = column_squares(self._C)
        #: Columns of V and C′C, and how many steps they take into account.
        self._expected: dict[int, tuple[Floats, Floats, int]] = {}

    def gains(self, sign: float = 1) -> Floats:
        """What a record of each would add to the mean reliability or, with -1, take from it."""
        return np.asarray(self._explained / np.abs(self._variances + sign * self._ratio))

    def expect(self, ranked: Positions) -> None:
        """The first is recorded next, and the following ones are the likeliest after it."""
        if ranked[0] not in self._expected:
            self._expected = self._columns(ranked[:_EXPECTED_AT_ONCE])

    def record(self, one: int, sign: float = 1) -> None:
        step = len(self._signs)
        ones = np.array([one])
        covariances, squares, since = self._expected.get(one) or self._columns(ones)[one]
        [covariances], [squares] = self._updated(ones, covariances, squares, since)
        variance = covariances[one] + sign * self._ratio
        root = np.sqrt(abs(variance))
        self._v[step] = covariances / root
        self._w[step] = squares / root - squares[one] / variance / 2 * self._v[step]
        self._signs.append(float(np.sign(variance)))
        self._apply(step, 1)

    def undo(self) -> None:
        """The last `record`, with no `expect` since."""
        self._apply(len(self._signs) - 1, -1)
        self._signs.pop()

    def _columns(self, ones: Positions) -> dict[int, tuple[Floats, Floats, int]]:
        covariances = self._among[ones].astype(float) + self._mean
        squares = product(self._C.T, self._C[:, ones]).T
        columns = zip(ones.tolist(), *self._updated(ones, covariances, squares, 0), strict=True)
        return {one: (of_V, of_CC, len(self._signs)) for one, of_V, of_CC in columns}

    def _updated(
        self, ones: Positions, covariances: Floats, squares: Floats, since: int
    ) -> tuple[Floats, Floats]:
        """Columns of V and C′C, as rows, less what the steps from `since` on take away."""
        steps, signs = slice(since, len(self._signs)), np.array(self._signs[since:])[:, None]
        v, w = self._v[steps], self._w[steps]
        along_v, along_w = signs * v[:, ones], signs * w[:, ones]
        from_v, from_squares = np.split(product(v.T, np.hstack([along_v, along_w])).T, 2)
        return covariances - from_v, squares - from_squares - product(w.T, along_v).T

    def _apply(self, step: int, way: int) -> None:
        v, signed = self._v[step], way * self._signs[step]
        self._variances -= signed * v**2
        self._explained -= 2 * signed * v * self._w[step]


def best_to_record(blocks: Blocks, h2: float, n: int, limits: Limits) -> Positions:
    """n places in the pool, `among`, for the candidates, `across`. The most useful come first."""
    ratio = float(residual_ratio(blocks.among.diagonal().mean(), h2))
    steps = len(limits.recorded) + n
    posterior = _Posterior(blocks, ratio, steps + 2 * _MOST_SWAPS + 1)
    with progress.step("Choosing", n) as advance:
        chosen = _greedy(posterior, n, limits, advance)
    with progress.step("Trying swaps"):
        _swap(posterior, chosen, limits)
        del posterior
        # Put in order again, among themselves.
        members = np.sort(np.r_[limits.recorded, chosen])
        among = submatrix(blocks.among, members, members)
        own = _Posterior(Blocks(among, blocks.across[:, members], blocks.own), ratio, steps)
        recorded, forced = (members.searchsorted(x) for x in (limits.recorded, limits.forced))
        within = Limits(recorded, forced, limits.group[members], limits.cap)
        return np.asarray(members[_greedy(own, n, within, lambda _: None)])


def choosing_bytes(pool: int, candidates: int, records: int) -> float:
    """The memory that `best_to_record` needs, beside the relationships."""
    return 16 * pool * (candidates + records + 2 * _MOST_SWAPS) + 24 * records**2


def _greedy(posterior: _Posterior, n: int, limits: Limits, advance: progress.Advance) -> list[int]:
    chosen: list[int] = limits.forced.tolist()
    given = np.r_[limits.recorded, limits.forced]
    for at, one in enumerate(given.tolist()):
        posterior.expect(given[at:])
        posterior.record(one)
    while len(chosen) < n:
        posterior.expect(best := _highest(posterior.gains(), limits.allowed(chosen)))
        chosen.append(int(best[0]))
        posterior.record(chosen[-1])
        advance(1)
    return chosen


def _highest(values: Floats, allowed: Mask) -> Positions:
    """The places of a few, in falling order. Of equal ones, the first comes first."""
    places = np.flatnonzero(allowed)
    least = np.sort(values[places])[-_EXPECTED_AT_ONCE:][0]
    places = places[values[places] >= least]
    return np.asarray(places[np.argsort(-values[places], kind="stable")])


def _swap(posterior: _Posterior, chosen: list[int], limits: Limits) -> None:
    """Replace members of `chosen`, the weakest first, while that gains."""
    settled = limits.forced.tolist()
    for _ in range(_MOST_SWAPS if len(chosen) + len(limits.recorded) > 2 else 0):
        untried = np.zeros(len(limits.group), bool)
        untried[chosen], untried[settled] = True, False
        if not untried.any():
            break
        posterior.expect(weakest := _highest(-posterior.gains(-1), untried))
        posterior.record(out := int(weakest[0]), -1)
        place, gains = chosen.index(out), posterior.gains()
        better = int(_highest(gains, limits.allowed(chosen[:place] + chosen[place + 1 :]))[0])
        if better != out and gains[better] > 1.001 * gains[out]:
            posterior.record(better)
            chosen[place], settled = better, [*limits.forced.tolist(), better]
        else:
            posterior.undo()
            settled.append(out)


def at_random(n: int, limits: Limits, rng: np.random.Generator) -> Positions:
    """Up to n places drawn under the same limits."""
    free = np.setdiff1d(np.arange(len(limits.group)), np.r_[limits.recorded, limits.forced])
    order = np.r_[limits.forced, rng.permutation(free)]
    by_group = np.argsort(limits.group[order], kind="stable")
    groups = limits.group[order][by_group]
    rank = np.empty(len(order), np.intp)
    rank[by_group] = np.arange(len(order)) - np.searchsorted(groups, groups)
    return np.asarray(order[rank < limits.cap][:n])


def growing_reliability(blocks: Blocks, order: Positions, h2: float) -> Floats:
    """The candidates' mean reliability with none, the first, the first two ... of `order`.

    The mean is unknown. One Cholesky factor holds those of all its leading blocks.
    """
    among = submatrix(blocks.among, order, order)
    ratio = float(residual_ratio(among.diagonal().mean(dtype=float), h2))
    covariance = among.astype(fastest_type(len(order), largest_row_sum(among) / ratio))
    covariance.flat[:: len(order) + 1] += ratio
    factor = cholesky(covariance, TOO_NEAR_ONE)
    ones = substitute(factor, np.ones((len(order), 1))).astype(float)
    total = np.zeros(len(order))
    for at in spans(len(blocks.own), 1024):
        scaled = blocks.across[at].take(order, axis=1).T / np.sqrt(blocks.own[at].astype(float))
        solved = substitute(factor, scaled)
        spent = column_squares(np.cumsum(solved * ones, axis=0).T) / np.cumsum(ones**2)
        total += np.cumsum(column_squares(solved.T)) - spent
    return np.append(0, np.clip(total / len(blocks.own), 0, 1))
