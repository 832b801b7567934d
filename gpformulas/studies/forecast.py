"""The one forecast: what data say of the accuracy at another size, and how sure that is.

Large families are learnt first and small segments last, so the Me that fits grows with the
information in the records. `candidates` and `crossval` fit a `Forecast`, and `plan` carries it on.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpformulas.array_types import Floats
from gpformulas.evaluation import Formula
from gpformulas.registry import formulas

FITTED_FORMULA = "daetwyler_full"
BASELINE_FORMULA = "single_step_accuracy"
EXACT, CROSS_VALIDATED, SINGLE_STEP = FITTED_TO = ("exact GBLUP", "cross-validation", "single step")
#: The sheet of a study's workbook that `plan` reads, which holds `plan_table`.
PLAN_SHEET = "For the planner"

#: Between half a reference and three times it, the growth moved by less than this.
GROWTH_SPREAD = 0.3
# No fit looks at a smaller share of the data, so below it Me stays as it is.
_LEAST_SHARE = 1 / 8
_LOWEST, _HIGHEST = 0.1, 1e8

#: How a formula is run: on numbers, or on a workbook's cells by `Book.apply`.
Apply = Callable[[Formula, Mapping[str, Any]], Any]


def _on_numbers(formula: Formula, arguments: Mapping[str, Any]) -> Any:
    return formula.evaluate(arguments).values[()]


def grown(Me: Any, times: Any, growth: Any) -> Any:
    """Me with so many times the information that it was fitted on. Accuracy then never falls."""
    return Me * np.maximum(times, _LEAST_SHARE) ** growth


def growth_at_end(growth: Any, times: Any, end: int) -> Any:
    """The growth that gives the low (-1) or the high (1) end of the range."""
    above, below = (np.clip(growth + way * end * GROWTH_SPREAD, 0, 1) for way in (-1, 1))
    return np.where(times > 1, above, below)


def information(N: Any, h2: Any, accuracy: Any) -> Any:
    """Records times their signal to noise, where the markers predict with this accuracy."""
    return N * h2 / (1 - h2 * accuracy**2)


@dataclass(frozen=True)
class Forecast:
    """Each field is the input of `plan` with the same name."""

    fitted_to: str
    N_fitted: float
    h2_fitted: float
    Me: float
    """At `N_fitted`."""
    growth: float = 0.0
    """Me is multiplied by (N/N_fitted) to this power, which lies between 0 and 1."""
    ceiling: float = 1.0
    """Multiplies the accuracy, for variance that no number of records reaches."""
    margin: float = 0.0
    """How far the accuracy at `N_fitted` may itself be out."""
    baseline: float = 0.0
    """For single step, the accuracy without genotypes."""

    @property
    def keywords(self) -> dict[str, Any]:
        """For `gp.plan`. A plan with no N of its own is for `N_fitted`."""
        found = {"h2": self.h2_fitted, **asdict(self)}
        return {name: value for name, value in found.items() if name != "baseline" or value}

    def accuracy(self, N: Any, apply: Apply = _on_numbers) -> Any:
        return self._at(N, 0, apply)

    def range(
        self, N: Any, apply: Apply = _on_numbers, keep: Callable[[Any], Any] = lambda value: value
    ) -> tuple[Any, Any]:
        """The low and the high end. On cells, `keep` gives a step a cell of its own."""
        low, high = (keep(self._at(N, end, apply, keep) + end * self.margin) for end in (-1, 1))
        return np.maximum(low, 0), np.minimum(high, 1)

    def _at(
        self, N: Any, end: int, apply: Apply, keep: Callable[[Any], Any] = lambda value: value
    ) -> Any:
        values = {"N": N, "h2": self.h2_fitted, "Me": self.Me}
        if self.fitted_to == SINGLE_STEP:
            return apply(formulas.find(BASELINE_FORMULA), values | {"r0": self.baseline})
        times = N / self.N_fitted
        growth = growth_at_end(self.growth, times, end) if end else self.growth
        values["Me"] = keep(grown(self.Me, times, growth))
        return self.ceiling * apply(formulas.find(FITTED_FORMULA), values)


def plan_table(forecasts: Mapping[str, Forecast]) -> dict[str, list[Any]]:
    """The columns of `PLAN_SHEET`: a row for each trait or population, under its name."""
    rows = [{"name": name, **asdict(each)} for name, each in forecasts.items()]
    return {column: [row[column] for row in rows] for column in rows[0]} if rows else {}


def fit_me(N: ArrayLike, h2: float, accuracy: ArrayLike) -> float | None:
    """The fixed Me that fits best, by least squares on reliability, at one N or at several.

    None where no Me fits, as when the accuracies are 0 or 1, or the formula is blocked. A negative
    accuracy counts against the fit with its sign, so that noise around 0 does not pass for any.
    """
    sizes, accuracies = _known(N, accuracy)
    if not (len(sizes) and 0 < h2 <= 1 and FITTED_FORMULA in formulas):
        return None

    def loss(Me: Floats) -> Any:
        expected = formulas[FITTED_FORMULA](sizes, h2, Me[..., None]) ** 2
        return ((expected - accuracies * np.abs(accuracies)) ** 2).sum(axis=-1)

    return _inside(_least(loss, rounds=12))


def from_reliabilities(N: int, h2: float, whole: float, halves: float) -> Forecast | None:
    """From the candidates' mean reliability with all N of the reference, and with half of it.

    For `halves`, split the reference at random and take the mean of what each half gives.
    """
    Me, at_half = fit_me(N, h2, np.sqrt(whole)), fit_me(N / 2, h2, np.sqrt(halves))
    if Me is None or at_half is None:
        return None
    growth = float(np.clip(np.log2(Me / at_half), 0, 1))
    return Forecast(EXACT, N, h2, Me, growth, margin=0.01)


def from_learning_curve(N: ArrayLike, h2: float, accuracy: ArrayLike) -> Forecast | None:
    """From cross-validated accuracies at several training sizes.

    A few noisy points cannot settle Me, its growth and a ceiling. So the growth is drawn towards
    the 0.4 that exact GBLUP shows in herds and in lines, and the ceiling towards 1.
    """
    sizes, accuracies = _known(N, accuracy)
    if fit_me(sizes, h2, accuracies) is None:
        return None
    largest = float(sizes.max())
    growths, ceilings = np.meshgrid(np.arange(10) / 10, np.arange(100, 19, -2) / 100)
    prior = ((growths - 0.4) / 0.2) ** 2 + ((1 - ceilings) / 0.5) ** 2

    def loss(Me: Floats) -> Any:
        segments = grown(Me[..., None], sizes / largest, growths[..., None])
        expected = ceilings[..., None] * formulas[FITTED_FORMULA](sizes, h2, segments)
        # The points share their test sets, so each errs about the curve by only ½/√N.
        return 4 * largest * ((expected - accuracies) ** 2).sum(axis=-1) + prior

    trials = _least(loss, rounds=5, shape=prior.shape)
    best = np.unravel_index(loss(trials).argmin(), prior.shape)
    if (Me := _inside(trials[best])) is None:
        return None
    # An accuracy is r/√h2, so a low heritability magnifies the sampling error of r.
    margin = max(2, 1.5 / h2**0.5) / largest**0.5
    fitted = Forecast(CROSS_VALIDATED, largest, h2, Me, margin=min(margin, 1))
    return replace(fitted, growth=float(growths[best]), ceiling=float(ceilings[best]))


def from_single_step(N: int, h2: float, pedigree: float, combined: float) -> Forecast | None:
    """From the candidates' mean reliability without genotypes, and with N records genotyped."""
    if not (N and 0 <= pedigree < combined < 1 and BASELINE_FORMULA in formulas):
        return None
    baseline = pedigree**0.5

    def loss(Me: Floats) -> Any:
        return abs(formulas[BASELINE_FORMULA](baseline, N, h2, Me) ** 2 - combined)

    Me = _inside(_least(loss, rounds=12))
    return Forecast(SINGLE_STEP, N, h2, Me, margin=0.03, baseline=baseline) if Me else None


def _known(N: ArrayLike, accuracy: ArrayLike) -> tuple[Floats, Floats]:
    sizes, accuracies = np.array(np.broadcast_arrays(np.atleast_1d(N), accuracy), dtype=float)
    known = np.isfinite(accuracies)
    return sizes[known], accuracies[known]


def _least(loss: Callable[[Floats], Any], rounds: int, shape: tuple[int, ...] = ()) -> Floats:
    """The Me with the least loss, for each of an array of fits. A round narrows it tenfold."""
    low, high = np.full(shape, _LOWEST), np.full(shape, _HIGHEST)
    for _ in range(rounds):
        trials = np.geomspace(low, high, 21)
        best = loss(trials).argmin(axis=0)[None]
        low, found, high = (
            np.take_along_axis(trials, np.clip(best + step, 0, 20), 0)[0] for step in (-1, 0, 1)
        )
    return np.asarray(found)


def _inside(Me: Any) -> float | None:
    return float(Me) if _LOWEST * 1.001 < Me < _HIGHEST / 1.001 else None
