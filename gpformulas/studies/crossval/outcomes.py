"""What each model predicted for each test set, beside what was then observed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.gblup import Fit, Gblup, Records
from gpformulas.genetics.symmetric import NOBODY
from gpformulas.studies.crossval.scheme import NEW_LINES
from gpformulas.studies.crossval.splits import Split

FAMILY_MEAN = "family mean"
# Holding nobody out gives the fit to all records.
ALL_RECORDS = Split("all", NOBODY)
# Predictions closer together than this share of the phenotypes' spread differ only by rounding.
ROUNDING = 1e-8


@dataclass(frozen=True)
class Outcome:
    """One model on one split. `observed` is each individual's mean corrected phenotype."""

    split: int | str
    individuals: Positions
    observed: Floats
    predicted: Floats
    trained_on: int  # individuals
    new_levels: bool = False
    kind: str = NEW_LINES
    permanent: Floats | None = None  # what their own records in training foretell beyond û
    genetic_variance: float = np.nan  # to expect among these individuals


def fit_splits(
    model: Gblup,
    records: Records,
    splits: Sequence[Split],
    h2: float | None,
    allowed: Positions | None = None,
) -> list[Fit]:
    """Each split's fit, to the `allowed` individuals only if they are given."""
    usable = np.isin(records.individual, records.individuals if allowed is None else allowed)
    shared = [split.test for split in splits if split.trains is None]
    together = iter(model.fit(records[usable], shared, h2) if shared else [])
    return [
        next(together)
        if split.trains is None
        else model.fit_all(records[usable & split.trains], split.test, h2)
        for split in splits
    ]


def observe(records: Records, split: Split, fit: Fit, predicted: Floats) -> Outcome:
    """Set the corrected records against û, for those of the test set that have a prediction."""
    scored = np.isin(records.individual, split.test[~np.isnan(predicted)])
    test = records[scored if split.scored is None else scored & split.scored]
    place = np.searchsorted(split.test, test.individual)
    columns = [fit.corrected(test), predicted[place]]
    if split.scored is not None and fit.permanent is not None:
        columns.append(fit.permanent[place])
    pairs = np.column_stack(columns)
    unknown = test.design @ fit.unestimable
    unknown = unknown[:, np.abs(unknown).max(axis=0, initial=0) > 1e-6]
    if unknown.size:
        test, pairs = _within(unknown, test, pairs)
    observed, predicted, *permanent = map(test.means, pairs.T)
    return Outcome(
        split.name,
        test.individuals,
        observed,
        predicted,
        fit.individuals,
        new_levels=bool(unknown.size),
        kind=split.kind,
        permanent=next(iter(permanent), None),
    )


def _within(unknown: Floats, test: Records, pairs: Floats) -> tuple[Records, Floats]:
    """Compare within the levels that training never saw, such as next year's trials.

    Both sides lose their means in such a level, and a record alone in one says nothing.
    """
    root = np.sqrt(test.weight)[:, None]
    basis = linalg.orth(unknown * root, rcond=1e-7)
    pairs = pairs - basis @ (basis.T @ (pairs * root)) / root
    informative = (basis**2).sum(axis=1) < 1 - 1e-7
    return test[informative], pairs[informative]


def family_means(records: Records, split: Split, fit: Fit, families: Positions) -> Floats:
    """The baseline: a family's mean corrected phenotype in training, or 0 if it has none."""
    training = records[split.training(records)]
    if not len(training):
        return np.zeros(len(split.test))
    corrected = training.means(fit.corrected(training))
    # Shifted by one, so that those with no family share place 0.
    place, size = families[training.individuals] + 1, int(families.max()) + 2
    counts = np.bincount(place, minlength=size)
    means = np.bincount(place, corrected, size) / np.maximum(counts, 1)
    means[0] = 0
    return means[families[split.test] + 1]
