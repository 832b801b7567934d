"""Which of two evaluations ranks the focal animals better.

Neither whole run can be the judge, since each agrees with its own partial run. But in a correct
evaluation nothing that was known at the cut-off predicts the later change. So a model is beaten
where its rival's partial EBVs do: the rival knew something that it learnt only later.
Scale plays no part, and a run that only rescales another ties with it.
"""

from dataclasses import dataclass

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.genetics.change_variance import ROUNDING
from gpformulas.genetics.intervals import FEWEST_ANIMALS, LEAST_CHANGE, t_quantile, variance_along
from gpformulas.genetics.kinship import Kinship

Pair = tuple[Floats, Floats]
"""The focal animals' values in the first model and in the second, in the order of the kinship."""


@dataclass(frozen=True)
class Contest:
    """One test of two models. Between equals, `lead` is about standard normal.

    `scores` are the two models' own figures, `lead` is positive where the first is ahead, and
    `winner` is 0, 1, or None where chance could explain the lead.
    """

    scores: tuple[float, float]
    lead: float
    threshold: float
    winner: int | None


def contest_of_runs(
    partials: Pair,
    wholes: Pair,
    kinship: Kinship,
    *,
    genomic: bool = True,
) -> Contest | None:
    """A model's score is z for how well its partial EBVs predict the other model's change.

    Values are weighted and centred as `kinship` says. None if the runs allow no test.
    """
    p, w = (np.column_stack([_within(run, kinship) for run in runs]) for runs in (partials, wholes))
    changes = _residual(w, p)
    if not _can_be_tested(p, w, changes, kinship):
        return None
    # The same new records move both models one way. A swapped pair of runs would win unfairly.
    if _correlation(*(_residual(w[:, n], p[:, [n]]) for n in (0, 1))) <= 0:
        return None
    first, second = (
        _z(_residual(p[:, own], p[:, [rival]]), w[:, rival], p, kinship, genomic=genomic)
        for own, rival in ((0, 1), (1, 0))
    )
    # The more alike the models, the more nearly one z is the other's negative.
    alike = max(0, _correlation(*p.T) * _correlation(*changes.T))
    # The last term is fitted. Near twins differ in a few segments, and without it one of two
    # equal panels won 8 times in 100 under selection or with few loci (benchmarks/winners.py).
    lead = (first - second) / float(np.sqrt(2 + 2 * alike + alike**6))
    t = t_quantile(kinship)
    winner = 0 if min(first, lead) > t else 1 if min(second, -lead) > t else None
    return Contest((first, second), lead, t, winner)


def contest_on_phenotypes(
    partials: Pair,
    phenotypes: Floats,
    kinship: Kinship,
    *,
    genomic: bool = True,
) -> Contest | None:
    """A model's score is its correlation with corrected phenotypes that neither partial run saw."""
    p = np.column_stack([_within(run, kinship) for run in partials])
    y = _within(phenotypes, kinship)
    if not _can_be_tested(p, y[:, None], _residual(y, p)[:, None], kinship):
        return None
    p /= np.linalg.norm(p, axis=0)
    lead = _z(p[:, 0] - p[:, 1], y, p, kinship, genomic=genomic)
    t = t_quantile(kinship)
    winner = 0 if lead > t else 1 if lead < -t else None
    return Contest((_correlation(p[:, 0], y), _correlation(p[:, 1], y)), lead, t, winner)


def are_one_run(runs: Pair) -> bool:
    """Whether two runs are the same one, rounded or rescaled."""
    x, y = (each - each.mean() for each in runs)
    return bool(x @ y > (1 - 1e-7) * np.sqrt((x @ x) * (y @ y)))


def overall_winner(*contests: Contest | None) -> int | None:
    """The model that wins some test and loses none."""
    winners = {contest.winner for contest in contests if contest} - {None}
    return winners.pop() if len(winners) == 1 else None


def _within(values: Floats, kinship: Kinship) -> Floats:
    """The deviations, or zeros if they are nothing but rounding."""
    deviations = kinship.deviations(values)
    varies = np.ptp(deviations) > ROUNDING * np.abs(values).max()
    return deviations if varies else np.zeros(len(values))


def _residual(values: Floats, regressors: Floats) -> Floats:
    residual: Floats = values - regressors @ np.linalg.lstsq(regressors, values, ROUNDING)[0]
    return residual


def _can_be_tested(partials: Floats, later: Floats, news: Floats, kinship: Kinship) -> bool:
    """Whether enough animals differ, and what came later holds more than the partial runs did."""
    return bool(
        kinship.degrees >= FEWEST_ANIMALS - 1
        and kinship.traces[1] > ROUNDING * kinship.n * (1 + kinship.F_mean)
        and partials.any(axis=0).all()
        and (np.sum(news**2, axis=0) > LEAST_CHANGE * np.sum(later**2, axis=0)).all()
    )


def _z(
    direction: Floats, later: Floats, partials: Floats, kinship: Kinship, *, genomic: bool
) -> float:
    """direction′later over its standard error, with the variance fitted to what was news."""
    if np.linalg.norm(direction) <= ROUNDING * np.linalg.norm(partials, axis=0).min():
        return 0.0
    news = _residual(later, partials)
    variance = variance_along(direction, news, partials, kinship, genomic=genomic)
    return float(direction @ later / np.sqrt(variance))


def _correlation(first: Floats, second: Floats) -> float:
    return float(first @ second / np.sqrt((first @ first) * (second @ second)))
