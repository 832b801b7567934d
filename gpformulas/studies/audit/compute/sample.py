"""Some focal animals with their weights and strata, and what their statistics rest on."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.intervals import LEAST_CHANGE, Base, Intervals, Reliabilities, lr_intervals
from gpformulas.genetics.kinship import Kinship
from gpformulas.studies.audit.data import AuditData

_UNCHANGED = (
    "No intervals and no verdicts: but for rounding or a constant, the focal animals' EBVs are "
    "the same in both runs. The partial run must leave out the latest records."
)
# The mean of the others stands in for a few missing reliabilities, but not for many.
_LEAST_WITH_RELIABILITIES = 0.9


@dataclass(frozen=True, eq=False)
class Sample:
    """The `chosen` focal animals, centred within each of `strata`, which label them all."""

    data: AuditData
    chosen: NDArray[np.bool_]
    strata: tuple[Positions, ...] = ()
    is_group: bool = False
    _intervals: dict[str, Intervals] = field(default_factory=dict, init=False, repr=False)
    _subsets: dict[bytes, "Sample"] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def size(self) -> int:
        return int(self.chosen.sum())

    @cached_property
    def columns(self) -> dict[str, Floats]:
        return {str(name): each.to_numpy()[self.chosen] for name, each in self.data.focal.items()}

    @property
    def is_plain(self) -> bool:
        return self.data.weights is None and not self.strata

    def within(self, labels: Positions) -> "Sample":
        return replace(self, strata=(*self.strata, labels))

    def having(self, columns: Iterable[str]) -> "Sample":
        """Those with a value in each of these columns."""
        chosen = self.chosen.copy()
        chosen[self.chosen] = ~np.isnan(sum(self.columns[name] for name in columns))
        if chosen.sum() == self.size:
            return self
        return self._subsets.setdefault(chosen.tobytes(), replace(self, chosen=chosen))

    @cached_property
    def kinship(self) -> Kinship:
        """With no relationships it serves only to weight and centre."""
        relatives, weights = self.data.relatives, self.data.weights
        kinship = relatives.kinship(self.chosen) if relatives else Kinship.unrelated(self.size)
        if weights is not None:
            kinship = kinship.weighted(weights[self.chosen])
        for labels in self.strata:
            kinship = kinship.within(labels[self.chosen])
        return kinship

    def variance(self, values: Floats) -> float:
        deviations = self.kinship.deviations(values)
        return float(deviations @ deviations / max(1, self.kinship.degrees))

    @cached_property
    def numbers(self) -> dict[str, Any]:
        """What a statistic can be given besides the columns."""
        data, kinship, numbers = self.data, self.kinship, dict(self.data.numbers)
        if data.own_variance and self.is_group:
            del numbers["var_g"]  # The variance of all focal animals is not that of one group.
        if data.relatives:
            numbers |= {"F_mean": kinship.F_mean, "A_mean": kinship.A_mean}
        if self.reliabilities and data.var_g and not data.own_variance:
            unknown = 1 - float(kinship.weights @ self.reliabilities.whole) / self.size
            # Relatives share errors only through ancestors, who are better known than they are.
            shared = max(0, kinship.A_mean) * unknown
            numbers["error_variance"] = data.var_g * unknown * max(0, 1 + kinship.F_mean - shared)
        return numbers

    @cached_property
    def stand_ins(self) -> list[dict[str, Floats]]:
        """Columns whose plain means and covariances are the weighted ones within the strata.

        So a formula needs no argument for either. Where that is not the data itself there are two,
        and a statistic that is made of anything else shows it by differing between them.
        """
        if self.is_plain or self.size == 1:
            return [self.columns]
        kinship, values = self.kinship, np.column_stack(list(self.columns.values()))
        absent, values = np.isnan(values), np.nan_to_num(values)
        # Deviations sum to 0 against the weights' roots. A reflection turns those into ones.
        centred = _reflected(kinship.deviations(values), np.sqrt(kinship.weights) - 1)
        centred *= np.sqrt((self.size - 1) / max(1, kinship.degrees))
        other = _reflected(centred, np.linspace(-1, 1, self.size))
        means = np.where(absent.any(axis=0), np.nan, kinship.weights @ values / self.size)
        return [dict(zip(self.columns, (means + each).T, strict=True)) for each in (centred, other)]

    @cached_property
    def reliabilities(self) -> Reliabilities | None:
        """As given, or else from the standard errors."""
        data = self.data
        if data.reliabilities is not None:
            both = data.reliabilities[["partial", "whole"]].to_numpy()[self.chosen]
        elif data.standard_errors is not None and data.var_g:
            errors = data.standard_errors[["partial", "whole"]].to_numpy()[self.chosen]
            both = 1 - errors**2 / (data.var_g * self.kinship.diagonal[:, None])
        else:
            return None
        known = np.isfinite(both).all(axis=1)
        if known.mean() < _LEAST_WITH_RELIABILITIES:
            return None
        partial, whole = np.where(known[:, None], both, both[known].mean(axis=0)).clip(0, 1).T
        return Reliabilities(partial, whole, data.var_g)

    @cached_property
    def base_variance(self) -> float | None:
        """The base population's genetic variance: as given, or roughly from the reliabilities."""
        if self.data.var_g and not self.data.own_variance:
            return self.data.var_g
        if not (known := self.reliabilities) or not known.gain.any():
            return None
        change = self.variance(self.columns["whole"] - self.columns["partial"])
        return float(change / self.kinship.spread / known.gain.mean())

    @cached_property
    def resolved(self) -> float | None:
        """The share of the partial run's uncertainty that the new data resolved."""
        if (known := self.reliabilities) and known.gain.any():
            shares = known.gain / np.maximum(1 - known.partial, np.finfo(float).eps)
            return float(self.kinship.weights @ shares / self.size)
        return self.resolved_variance

    @cached_property
    def resolved_variance(self) -> float | None:
        """The same from the variances, which unlike reliabilities are those within the strata."""
        partial, whole = self.columns["partial"], self.columns["whole"]
        variance = (
            self.base_variance * self.kinship.spread if self.base_variance else self.data.var_g
        )
        unknown = (variance or 0) - self.variance(partial)
        return min(1, self.variance(whole - partial) / unknown) if unknown > 0 else None

    def intervals(self, later: str = "whole") -> Intervals:
        """For the statistics of the partial EBVs and this column."""
        if later not in self._intervals:
            self._intervals[later] = self._fitted(later)
        return self._intervals[later]

    def _fitted(self, later: str) -> Intervals:
        data, partial, values = self.data, self.columns["partial"], self.columns[later]
        if data.relatives is None:
            return Intervals({})
        if later != "whole":
            return lr_intervals(partial, values, self.kinship, genomic=data.genomic)
        if self.variance(values - partial) < LEAST_CHANGE * self.variance(values):
            return Intervals({}, [_UNCHANGED])
        base = None
        if data.base and data.base.relatives:
            base = Base(data.base.change, data.base.relatives.kinship())
        known = self.reliabilities
        return lr_intervals(
            partial, values, self.kinship, base, genomic=data.genomic, reliabilities=known
        )


def _reflected(columns: Floats, normal: Floats) -> Floats:
    if normal @ normal < np.finfo(float).eps:
        return columns
    return columns - np.outer(normal, 2 * (normal @ columns) / (normal @ normal))
