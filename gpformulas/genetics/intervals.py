"""95% intervals for the LR statistics that allow for relationship.

In a correct evaluation the change d = whole − partial is uncorrelated with the partial EBVs, but
relatives' changes move together. docs/intervals.md has the method and its measured coverage.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import chdtri, stdtrit

from gpformulas.array_types import Floats
from gpformulas.genetics.change_variance import ROUNDING, ChangeVariance
from gpformulas.genetics.kinship import Kinship
from gpformulas.parameters import IntervalKind

TAIL = 0.025
FEWEST_ANIMALS = 10
#: A run that changed by a smaller share of its variance was only saved again, with other rounding.
LEAST_CHANGE = 0.001
FEWEST_DEGREES = 3
#: D is fitted within bounds, so far out the tails are lighter than a few families suggest.
FEWEST_ALARM_DEGREES = 10
#: How far past the observed families the variance of the mean may be extrapolated.
FURTHEST_EXTRAPOLATION = 2
#: The independent segments assumed behind a genomic evaluation when only a pedigree is given:
#: Goddard's (2009) Me for an effective size of 100 and 30 chromosomes of one Morgan.
SEGMENTS = 1000
#: That is a guess. So no number of families takes a slope's variance below so many times its part.
SMALLER_GENOME = 3
#: Ancestors are better known than their descendants. Their share of its uncertainty, as fitted.
ANCESTORS_UNCERTAINTY = 0.45
#: The records of other animals than these tell of their ancestors too. Their worth, as fitted.
OTHER_RECORDS = 6
#: G is centred on the genotyped. That halves their young's distance from the founders, or more.
HIDDEN_BY_CENTRING = 4

ONLY_RESCALED = (
    "No intervals: the whole EBVs are the partial ones shifted or rescaled, so the focal animals "
    "show no new information from which to estimate chance variation."
)
ONE_FAMILY = (
    "Bias has no interval: the focal animals are mostly one family, whose luck cannot be told "
    "from bias. Add other families. If their kinship is old, a pedigree shows that and a matrix "
    "does not."
)


@dataclass(frozen=True)
class Margin:
    """How far an interval reaches below and above its estimate, or what share of it."""

    below: float
    above: float
    relative: bool = False
    hidden: float = 0
    """The share of the variance that is there for segments which a pedigree cannot show."""
    degrees: float = np.inf

    def around(self, estimate: float) -> tuple[float, float]:
        unit = abs(estimate) if self.relative else 1
        return float(estimate - self.below * unit), float(estimate + self.above * unit)

    def for_alarms(self, tests: float) -> "Margin":
        """Widened so that chance takes any of so many estimates past it only 5% of the time."""
        degrees = max(self.degrees, FEWEST_ALARM_DEGREES)
        factor = float(stdtrit(degrees, TAIL / tests) / stdtrit(degrees, TAIL))
        return Margin(self.below * factor, self.above * factor, self.relative)


@dataclass(frozen=True)
class Intervals:
    """A margin that cannot be given is absent, and a note says why."""

    margins: dict[IntervalKind, Margin]
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Base:
    """The animals whose mean change, whole − partial, is taken out of the bias."""

    change: Floats
    kinship: Kinship


@dataclass(frozen=True)
class Reliabilities:
    """Each focal animal's, in both runs, with the genetic variance if it is known."""

    partial: Floats
    whole: Floats
    var_g: float | None = None

    @property
    def gain(self) -> Floats:
        return np.maximum(self.whole - self.partial, 0)


def lr_intervals(
    partial: Floats,
    whole: Floats,
    kinship: Kinship,
    base: Base | None = None,
    *,
    genomic: bool = True,
    reliabilities: Reliabilities | None = None,
) -> Intervals:
    """The margins for one trait, whose EBVs are in the order of `kinship`.

    Unless `genomic` is false, they allow for the sharing of segments that a pedigree cannot show.
    """
    if kinship.degrees < FEWEST_ANIMALS - 1:
        return Intervals({}, [f"An interval needs at least {FEWEST_ANIMALS} focal animals."])
    if kinship.spread <= ROUNDING * (1 + kinship.F_mean):
        return Intervals({}, ["No intervals: the focal animals are genetically identical."])
    x, w = kinship.deviations(partial), kinship.deviations(whole)
    rounding = ROUNDING * max(np.abs(partial).max(), np.abs(whole).max())
    varies = min(np.ptp(x), np.ptp(w)) > rounding
    if np.ptp(w - x * (x @ w / (x @ x)) if varies else w - x) <= rounding:
        return Intervals({}, [ONLY_RESCALED])

    margins: dict[IntervalKind, Margin] = {}
    notes = []
    if half := _mean_reach(w - x, kinship):
        if reliabilities and reliabilities.gain.any():
            half = min(half, _mean_reach_from(reliabilities, w - x, kinship, base))
        if base:
            half = _reach_with(base, half, (w - x) @ (w - x) / kinship.traces[1])
        margins["mean"] = Margin(half, half, degrees=families(kinship))
    else:
        notes.append(ONE_FAMILY)
    if varies:
        margins |= _regression_margins(x, w, kinship, genomic=genomic)
    else:
        notes.append("Only bias can have an interval: in one run all focal animals have one EBV.")
    return Intervals(margins, notes)


def are_parent_averages(ebv: Floats, of_sire: Floats, of_dam: Floats) -> bool:
    """Whether these EBVs show that their evaluation used no markers. NaN is an absent parent."""
    own_part = ebv - (of_sire + of_dam) / 2
    known = ~np.isnan(own_part)
    # One percent leaves room for a solver's rounding and convergence.
    return bool(known.sum() > len(ebv) / 2 and own_part[known].var() < 0.01 * ebv[known].var())


def variance_along(
    e: Floats, residual: Floats, regressors: Floats, kinship: Kinship, *, genomic: bool
) -> float:
    """e′De, with D fitted to a residual from `regressors` (n × k). All three are centred."""
    fit = ChangeVariance.fitted(residual, kinship, regressors)
    return float(fit.along(e) + _hidden(kinship, genomic) * (residual @ residual) * (e @ e))


def t_quantile(kinship: Kinship) -> float:
    """How many standard errors the slope's 95% interval reaches."""
    return _reach(1, min(families(kinship), kinship.degrees - 1))


def families(kinship: Kinship) -> float:
    """The effective number of families, less one: the degrees of freedom of B² itself."""
    t = kinship.traces
    return float(max(FEWEST_DEGREES, t[2] ** 2 / t[4]))


def _hidden(kinship: Kinship, genomic: bool) -> float:
    """The variance of true relationships about those given. It adds to each 1/degrees."""
    return 1 / SEGMENTS if genomic and kinship.from_pedigree else 0


def _reach(variance: float, degrees: float) -> float:
    """Half the width of a t interval."""
    return float(stdtrit(degrees, 1 - TAIL) * np.sqrt(variance))


def _mean_reach(change: Floats, kinship: Kinship) -> float | None:
    """The mean is one direction, seen once, so its variance is read off the largest families'."""
    t = kinship.traces
    # A centred matrix hides what families share; twice their excess allows for it.
    size = 2 * t[4] / t[3] - t[1] / t[0]
    beyond = kinship.n * kinship.recent_mean / size
    if beyond > FURTHEST_EXTRAPOLATION:
        return None
    # Variance can grow no faster than the square of a family's size.
    variance = ChangeVariance.fitted(change, kinship).at(size) * max(1, beyond) ** 2 / kinship.n
    # Earlier records settle most old drift, but not all of it when they say little.
    variance *= np.clip(kinship.n * kinship.mean / size / 2, 1, 3)
    return _reach(variance, families(kinship))


def _mean_reach_from(
    reliabilities: Reliabilities, change: Floats, kinship: Kinship, base: Base | None
) -> float:
    """What each animal learnt alone, plus what the new records together say of their ancestors."""
    t, weights, n = kinship.traces, kinship.weights, kinship.n
    gain = weights @ reliabilities.gain / n
    # Two animals move together by the geometric mean of their gains.
    joint_gain = (weights @ np.sqrt(reliabilities.gain) / n) ** 2
    unknown = max(1 - weights @ reliabilities.partial / n, gain * (1 + ROUNDING))
    # Reliabilities are approximations, and may understate how far the EBVs really moved.
    var_g = max(reliabilities.var_g or 0, change @ change / t[1] / gain)
    own = t[1] / t[0] * (weights @ weights) / n
    # Drift that the base animals had already moves both means, and cancels.
    shared = _shared_kinship(kinship, own, max(0, base.kinship.A_mean) if base else 0)
    # The odds that a direction is resolved grow in step with its eigenvalue.
    odds = joint_gain / (unknown - joint_gain) * (shared / own + OTHER_RECORDS)
    resolved = ANCESTORS_UNCERTAINTY * unknown * odds / (1 + odds)
    return _reach(var_g * (own * gain + shared * resolved) / n, kinship.degrees)


def _shared_kinship(kinship: Kinship, own: float, cancelled: float) -> float:
    """An animal's summed relationship to the others, counting old drift only in part.

    Earlier records have settled most of that drift, so this is the geometric mean of the sum
    within families and the whole sum.
    """
    t, n = kinship.traces, kinship.n
    within = max(t[4] / t[3], n * kinship.recent_mean, own) - own
    # A finite genome spreads G's eigenvalues as families do, but moves no mean.
    within = max(within - 1.5 * n * kinship.chance_variance, within / 3)
    uncentring = 1 if kinship.from_pedigree else HIDDEN_BY_CENTRING
    whole = n * (uncentring * kinship.mean - cancelled) - own
    return float(np.sqrt(within * max(whole, uncentring * within)))


def _reach_with(base: Base, half: float, focal_scale: float) -> float:
    """Adds the variance of the base's own mean change, with Welch's degrees of freedom."""
    kinship = base.kinship
    own = 1 + kinship.F_mean
    spread, degrees = own - kinship.mean, np.inf
    if kinship.n <= FEWEST_DEGREES or spread <= ROUNDING:
        # Too few to show how much they move, so they are taken to move as focal animals do.
        scale, spread = focal_scale, own
    else:
        scale, degrees = base.change.var() / spread, kinship.n - 1
    added = scale * max(kinship.recent_mean, spread / kinship.n)
    variance = (half / _reach(1, np.inf)) ** 2 + added
    return _reach(variance, degrees / max(added / variance, ROUNDING) ** 2)


def _regression_margins(
    x: Floats, w: Floats, kinship: Kinship, *, genomic: bool
) -> dict[IntervalKind, Margin]:
    """Given the centred partial EBVs x, the slope's variance is x′Dx/(x′x)²."""
    slope, hidden = float(x @ w / (x @ x)), _hidden(kinship, genomic)
    # Fitting to the residual keeps a wrong slope from widening its own interval.
    residual = w - slope * x
    fit = ChangeVariance.fitted(residual, kinship, x[:, None])
    # Where only the best gain information, the animals with most leverage also move most.
    uneven = max(1, float(np.mean((x * residual) ** 2) / np.mean(x**2) / np.mean(residual**2)))
    unseen = float(hidden * residual @ residual / (x @ x))
    seen = float(uneven * fit.along(x) / (x @ x) ** 2)
    variance = max(seen + unseen, SMALLER_GENOME * unseen)
    if unseen:
        hidden *= (variance - seen) / unseen
    slope_degrees = min(families(kinship), kinship.degrees - 1)
    half = _reach(variance, slope_degrees)
    margins: dict[IntervalKind, Margin] = {
        "slope": Margin(half, half, hidden=unseen / variance, degrees=slope_degrees)
    }

    # cov(w, p) is the slope times var(p), whose interval is a skewed chi-square one. A small
    # var(p) also overstates its own degrees of freedom, so they are held toward the families'.
    x_degrees = _degrees(x, ChangeVariance.fitted(x, kinship))
    if not genomic:
        x_degrees = min(x_degrees, slope_degrees)  # Parents' means differ only between families.
    degrees = 1 / ((1 / x_degrees + 1 / slope_degrees) / 2 + hidden)
    if slope:
        least, most = degrees / chdtri(degrees, [TAIL, 1 - TAIL])
        inward = float(np.hypot(1 - least, half / slope))
        # The slope's error counts for more where var(p) is truly larger.
        outward = float(np.hypot(most - 1, half / slope * np.sqrt(most)))
        below, above = (inward, outward) if slope > 0 else (outward, inward)
        margins["covariance"] = Margin(below, above, relative=True)

    # Fisher's z is arcsinh(slope · sd(p)/sd(residual)), and all three are uncertain.
    spread = np.sqrt(x @ x / (residual @ residual))
    variance += slope**2 * ((1 / x_degrees + 1 / _degrees(residual, fit)) / 2 + hidden)
    z = np.arcsinh(slope * spread)
    step = _reach(variance, slope_degrees) * spread / np.cosh(z)
    margins["correlation"] = Margin(*np.diff(np.tanh([z - step, z, z + step])).tolist())
    return margins


def _degrees(v: Floats, fit: ChangeVariance) -> float:
    """Of v′v. They are fewer where a few animals, such as the tested, make up most of it."""
    kurtosis = float(np.mean((v * v) ** 2) / np.mean(v * v) ** 2)
    return fit.degrees / max(1, (kurtosis - 1) / 2)
