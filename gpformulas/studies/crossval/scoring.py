"""Scores for each split and overall. Every statistic is the registry's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import counted
from gpformulas.parameters import Observed, Predicted
from gpformulas.registry import formulas
from gpformulas.studies.binding import Bound
from gpformulas.studies.crossval.outcomes import FAMILY_MEAN, ROUNDING, Outcome
from gpformulas.studies.crossval.scheme import LEAVE_ONE_OUT

Row = dict[str, Any]

# The table's names for the formulas that the study interprets.
SHORT_NAMES = {"predictive_r": "r", "predictive_r2": "r2"}
ACCURACY = "predictivity"
# Two points always lie on a line.
LEAST_SCORED = 3
# In smaller test sets r is mostly noise and biased towards 0, so they are pooled.
LEAST_AVERAGED = 10
# Dividing by the root of a smaller h2 only magnifies noise.
LEAST_H2 = 0.01


def statistics() -> dict[str, Bound]:
    """Each formula that needs only observed and predicted values, by its column's name."""
    return {
        SHORT_NAMES.get(each.name, each.name): each
        for each in Bound.every([(Observed, "observed"), (Predicted, "predicted")])
        if len(each.symbols) == 2
    }


def pooled(outcomes: Sequence[Outcome]) -> Outcome:
    """Several test sets as one."""
    permanent = [each.permanent for each in outcomes if each.permanent is not None]
    return Outcome(
        outcomes[0].split,
        np.concatenate([outcome.individuals for outcome in outcomes]),
        np.concatenate([outcome.observed for outcome in outcomes]),
        np.concatenate([outcome.predicted for outcome in outcomes]),
        round(np.mean([outcome.trained_on for outcome in outcomes])),
        permanent=np.concatenate(permanent) if permanent else None,
        genetic_variance=float(np.mean([outcome.genetic_variance for outcome in outcomes])),
    )


def are_pooled(outcomes: Sequence[Outcome]) -> bool:
    """Whether the overall scores come from all predictions together, not from the splits'."""
    return bool(np.median([len(outcome.individuals) for outcome in outcomes]) < LEAST_AVERAGED)


class Scorer:
    """Scores one model's outcomes. `h2` is that of the observed values, NaN if unknown.

    If it is None, each test set has its own: its genetic variance over that of its observed values.
    Accuracy is then cov(û, y)/(sd(û)·σ), which holds whatever noise the corrections leave in y.
    """

    def __init__(self, h2: float | None, families: Positions | None = None) -> None:
        self.h2, self.families = h2, families
        self.statistics = statistics()
        self.accuracy = formulas.get(ACCURACY)
        self.undefined: Counter[str] = Counter()

    def rows(self, outcomes: Sequence[Outcome]) -> list[Row]:
        """A row for each split. Leaving one out gives a single row."""
        if outcomes[0].split == LEAVE_ONE_OUT:
            outcomes = [pooled(outcomes)]
        return [
            {
                "split": outcome.split,
                "n": len(outcome.individuals),
                **self._scores(outcome),
                **self._within_families([outcome]),
                "n_train": outcome.trained_on,
            }
            for outcome in outcomes
        ]

    def overall(self, outcomes: Sequence[Outcome], rows: Sequence[Row]) -> Row:
        """The splits' mean scores, weighted by their sizes; or those of all, if they are small."""
        together = pooled(outcomes)
        scores = Scorer(self.h2)._scores(together)
        overall = {"splits": len(rows), "n": len(np.unique(together.individuals)), **scores}
        table = pd.DataFrame(rows)
        if not are_pooled(outcomes):
            for name in scores.keys() - {"h2_scored"}:
                known = table[table[name].notna()]
                overall[name] = np.average(known[name], weights=known.n) if len(known) else np.nan
            is_divided = scores["h2_scored"] > 0 and overall["r"] * overall["accuracy"] > 0
            if self.h2 is None and is_divided:
                # Each split has its own, and this is the one that they amount to.
                overall["h2_scored"] = (overall["r"] / overall["accuracy"]) ** 2
        overall |= self._within_families(outcomes)
        return overall | {"r_sd": table.r.std(), "r_pooled": scores["r"]}

    def _scores(self, outcome: Outcome) -> dict[str, float]:
        observed = outcome.observed
        predicted = _without_rounding(observed, outcome.predicted)
        scores = dict.fromkeys(SHORT_NAMES.values(), np.nan) | {
            name: self._value(name, each, {"observed": observed, "predicted": predicted})
            for name, each in self.statistics.items()
        }
        few = len(observed) < LEAST_SCORED
        if few or not (np.ptp(observed) and np.ptp(predicted)):
            why = "too few were tested" if few else "the predictions or the records are all alike"
            self.undefined[f"r, because {why}"] += 1
            h2 = np.nan if self.h2 is None else self.h2
            return scores | {"r": np.nan, "r2": np.nan, "accuracy": np.nan, "h2_scored": h2}
        return scores | self._accuracy(outcome)

    def _accuracy(self, outcome: Outcome) -> dict[str, float]:
        has_own = outcome.permanent is not None and outcome.permanent.any()
        observed = outcome.observed - (0 if outcome.permanent is None else outcome.permanent)
        h2 = outcome.genetic_variance / observed.var(ddof=1) if self.h2 is None else self.h2
        accuracy = np.nan
        if self.accuracy and h2 >= LEAST_H2:
            # One test set's h2 can pass 1 by chance, which the formula would refuse.
            accuracy = self.accuracy(outcome.predicted, observed, min(h2, 1)) / max(h2, 1) ** 0.5
        # Where own records were taken into account, it is not r that h2 divides.
        return {"accuracy": accuracy, "h2_scored": np.nan if has_own else h2}

    def _value(self, name: str, statistic: Bound, given: Mapping[str, Any]) -> float:
        value, why = statistic.value(given)
        if why and name not in SHORT_NAMES.values():
            self.undefined[f"{name}: {why.rstrip('.')}"] += 1
        return value

    def _within_families(self, outcomes: Sequence[Outcome]) -> dict[str, float]:
        """r after taking out the mean of each family in each test set.

        Sibs in different splits are not compared: each one's record is in the other's training
        set, which would push r below its true value.
        """
        if self.families is None:
            return {}
        together = pooled(outcomes)
        split = np.repeat(np.arange(len(outcomes)), [len(each.individuals) for each in outcomes])
        family = self.families[together.individuals]
        known = family >= 0
        groups, group = np.unique((split * len(self.families) + family)[known], return_inverse=True)
        # Each group's mean uses up one comparison, so leaving one out leaves none.
        if len(group) - len(groups) < LEAST_SCORED - 1:
            return {"r_within": np.nan}
        observed, predicted = (
            values - (np.bincount(group, values) / np.bincount(group))[group]
            for values in (together.observed[known], together.predicted[known])
        )
        given = {"observed": observed, "predicted": _without_rounding(observed, predicted)}
        r = self.statistics.get("r")
        return {"r_within": r.value(given)[0] if r else np.nan}

    def notes(self, trait: str, model: str, h2: float) -> list[str]:
        notes = [
            f"{trait}, {model}: in {counted(count, 'split')} there is no value for {why}."
            for why, count in self.undefined.items()
        ]
        if h2 < LEAST_H2 and model != FAMILY_MEAN:
            notes.append(
                f"{trait}, {model}: h2 is below {LEAST_H2}, so there is next to nothing to "
                "predict and no accuracy is given."
            )
        return notes


def _without_rounding(observed: Floats, predicted: Floats) -> Floats:
    """The predictions, made equal if only rounding tells them apart."""
    alike = np.ptp(predicted) <= ROUNDING * np.ptp(observed)
    return np.full_like(predicted, predicted[0]) if alike else predicted


def win_rates(r: pd.DataFrame) -> tuple[dict[str, float], dict[str, dict[str, float]]]:
    """From r by split and model: the share that each wins against all, and against each other."""
    # Two sources of one matrix should tie, not win by turns on rounding.
    r = r.round(6)

    def rate(own: "pd.Series[float]", rival: "pd.Series[float]") -> float:
        both = own.notna() & rival.notna()
        return float(formulas.find("win_rate")(own[both], rival[both])) if both.any() else np.nan

    if min(r.shape) < 2 or "win_rate" not in formulas:
        return {}, {}
    against_each: dict[str, dict[str, float]] = {model: {} for model in r.columns}
    for model, rival in permutations(r.columns, 2):
        against_each[model][rival] = rate(r[model], r[rival])
    return {m: rate(r[m], r.drop(columns=m).max(axis=1)) for m in r.columns}, against_each
