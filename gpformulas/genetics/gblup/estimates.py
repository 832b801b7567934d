"""What a fit gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.genetics.gblup.records import Grouping, Records


@dataclass(frozen=True)
class Variances:
    """Of an individual with the mean self-relationship, and of a record of weight 1."""

    genetic: float
    permanent: float
    residual: float
    genetic_by_environment: float = 0.0
    permanent_by_environment: float = 0.0
    groups: dict[str, float] = field(default_factory=dict)

    def in_order(self, kinds: Sequence[str], groups: Sequence[Grouping]) -> Floats:
        """These fields, then these groups' variances. A group that was not fitted has none."""
        of_groups = [self.groups.get(group.name, 0) for group in groups]
        return np.array([*(getattr(self, kind) for kind in kinds), *of_groups])

    def share(self, variance: float, weights: Floats | float = 1.0) -> float:
        """Of the variance of one record, or of records with these weights."""
        rest = self.permanent + self.genetic_by_environment + self.permanent_by_environment
        residual = self.residual * float(np.mean(1 / weights))
        return variance / (self.genetic + rest + sum(self.groups.values()) + residual)

    def h2(self, weights: Floats | float = 1.0) -> float:
        """Heritability of one record, or of the means of individuals with these total weights."""
        return self.share(self.genetic, weights)

    def summary(self) -> dict[str, Any]:
        """The three that every model has, and those of any other random effects."""
        return {name: x for name, x in vars(self).items() if x or name == "permanent"}


@dataclass(frozen=True)
class Fit:
    """One training set's estimates. A fixed effect that it cannot estimate is 0."""

    variances: Variances
    effects: Floats
    unestimable: Floats  # a design times this is 0 wherever `effects` apply
    individuals: int  # in the training set
    predicted: Floats  # û of the test set
    permanent: Floats | None = None  # p̂ of the test set, where it has records in training too
    random_effects: Callable[[Records], Floats] | None = None  # of groups and the interaction
    criterion: float = np.nan  # −2 log restricted likelihood; comparable between `fit_all`'s

    def corrected(self, records: Records) -> Floats:
        """Any records less the fixed effects, and the random ones that individuals share."""
        shared = self.random_effects(records) if self.random_effects else 0
        return np.asarray(records.value - records.design @ self.effects - shared)
