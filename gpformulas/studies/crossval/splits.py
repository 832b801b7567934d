"""Who is tested together. These splits are of individuals, who have no record in training."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.genetics.gblup import Records
from gpformulas.readers.ids import Ids
from gpformulas.studies.crossval.scheme import (
    LEAVE_ONE_OUT,
    NEW_LINES,
    USUAL_REPEATS,
    USUAL_TEST_SHARE,
    Scheme,
)

# Fewer individuals than this train nothing worth testing.
LEAST_TRAINING = 10


@dataclass(frozen=True)
class Split:
    """`test` are the individuals to predict.

    All their records are scored and all others train, unless `trains` or `scored` marks which.
    """

    name: int | str
    test: Positions
    trains: NDArray[np.bool_] | None = None
    scored: NDArray[np.bool_] | None = None
    kind: str = NEW_LINES

    def training(self, records: Records) -> NDArray[np.bool_]:
        return ~np.isin(records.individual, self.test) if self.trains is None else self.trains


def draw(scheme: Scheme, individuals: Positions) -> list[Split]:
    """The splits of a scheme that needs no column."""
    count, folds, rng = len(individuals), scheme.count, np.random.default_rng(scheme.seed)
    if scheme.leaves_one_out or (scheme.folds and folds == count):
        return [Split(LEAVE_ONE_OUT, test) for test in individuals[:, None]]
    if scheme.subsamples:
        size = max(1, round(count * (scheme.test_share or USUAL_TEST_SHARE)))
        draws = range(scheme.repeats or USUAL_REPEATS)
        tests = [rng.permutation(individuals)[:size] for _ in draws]
    elif folds > count:
        raise InputError(
            f"There are {folds:,} folds, but only {count:,} individuals have records. "
            f"Give fewer, or {option('folds', 'loo')} to leave one out at a time."
        )
    else:
        orders = [rng.permutation(individuals) for _ in range(scheme.repeats or 1)]
        tests = [test for order in orders for test in np.array_split(order, folds)]
    return [Split(number, np.sort(test)) for number, test in enumerate(tests, 1)]


def by_label(individuals: Positions, labels: Ids) -> list[Split]:
    """A split for each label, of the individuals that stand beside it."""
    groups = pd.Series(individuals).groupby(labels.to_numpy()).unique()
    named: dict[Any, Positions] = dict(zip(_names(groups.index), groups, strict=True))
    return [Split(name, np.sort(named[name])) for name in sorted(named)]


def _names(labels: Iterable[str]) -> list[int] | list[str]:
    """Labels as numbers if all are, so that 2 comes before 10; 007 stays text."""
    words = list(labels)
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", word) for word in words):
        return [int(word) for word in words]
    return words


def forward(trait: str, records: Records, years: Floats, notes: list[str]) -> list[Split]:
    """Each year tests those first recorded in it, and trains on records from before it."""
    first = pd.Series(years).groupby(records.individual).min().to_numpy()
    cohorts = np.unique(first)
    usable = [year for year in cohorts if (first < year).sum() >= LEAST_TRAINING]
    named = {year: int(year) if year.is_integer() else str(year) for year in cohorts}
    if not usable:
        raise InputError(
            f"{option('forward')} needs new individuals in a year that has at least "
            f"{LEAST_TRAINING} before it, but everyone's first record of {trait} is from "
            f"{listing(named.values())}."
        )
    untested = [name for year, name in named.items() if year < usable[0]]
    notes.append(
        f"{trait}: the {counted(int((first < usable[0]).sum()), 'individual')} first recorded in "
        f"{listing(untested)} only train: too few came before them."
    )
    return [Split(named[year], records.individuals[first == year], years < year) for year in usable]
