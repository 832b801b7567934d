"""A verdict for each statistic that asks for one, and what would settle an uncertain one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil

import numpy as np

from gpformulas.genetics.intervals import SMALLER_GENOME, Margin
from gpformulas.studies.audit.compute.figures import Figure, Needs
from gpformulas.studies.audit.compute.sample import Sample
from gpformulas.studies.audit.compute.verdicts import (
    UNCERTAIN,
    BiasCheck,
    Check,
    RunsCheck,
    SlopeCheck,
    in_genetic_sd,
)

# A correct evaluation's interval fits four times in five if its reach is the room over this.
_ROOM_TO_SPARE = 1 + 1.28 / 1.96


@dataclass(frozen=True)
class Judge:
    """For the figures of one sample, which is one of so many `tests` that could raise an alarm."""

    sample: Sample
    tests: float
    resolved: float | None
    weaker: bool = False
    """Whether the slope of the runs counts only as weaker evidence."""
    families: Mapping[str, Figure] = field(default_factory=dict)
    """The figures within sire families."""
    within: Sequence[Mapping[str, Figure]] = ()
    hides_populations: bool = False

    def judged(self, figure: Figure) -> Figure:
        inner = [
            found
            for each in self.within
            if (found := each.get(figure.formula.name)) and isinstance(found.check, SlopeCheck)
        ]
        if (check := self._check(figure, inner)) is None:
            return figure
        figure = replace(
            figure, check=check, verdict=str(check.verdict(self.sample.data.tolerances))
        )
        if figure.verdict != UNCERTAIN or self.hides_populations:
            return figure
        return replace(figure, needs=self._needs([figure, *inner]))

    def _check(self, figure: Figure, inner: Sequence[Figure]) -> Check | None:
        data, result, value = self.sample.data, figure.formula.result, figure.value
        if not result.judged or figure.margin is None or value is None:
            return None
        alarm = figure.margin.for_alarms(self.tests)
        ends = (value, *figure.margin.around(value), *alarm.around(value))
        of_runs = "whole" in figure.columns.values()
        if result.interval == "mean":
            if not (of_runs and data.var_g and data.common_base):
                return None
            return BiasCheck(*(float(in_genetic_sd(end, data.var_g)) for end in ends))
        phenotypes_serve = data.phenotypes_on_scale and data.phenotypes_can_judge
        if "phenotype" in figure.columns.values() and not phenotypes_serve:
            return None
        within = tuple(each.check for each in inner if isinstance(each.check, SlopeCheck))
        if self.weaker or not of_runs:
            return SlopeCheck(
                *ends, within, self.hides_populations, self.resolved if of_runs else None
            )
        by_sire = self.families.get(figure.formula.name)
        families = by_sire.check if by_sire and isinstance(by_sire.check, SlopeCheck) else None
        return RunsCheck(*ends, within, self.hides_populations, self.resolved, families)

    def _needs(self, figures: Sequence[Figure]) -> Needs | None:
        data, chosen = self.sample.data, self.sample.chosen
        times = max(
            _times(each.margin, each.check, each.check.room(data.tolerances))
            for each in figures
            if each.margin and each.check
        )
        if np.isinf(times):
            return None
        # An estimate that is off by chance can leave even a narrow interval uncertain.
        times = max(times, 1.5)
        sires = 0 if data.parents is None else np.setdiff1d(data.parents[0][chosen], [-1]).size
        cutoffs = 1 if data.pooled is None else data.pooled.max() + 1
        animals, sires = _rounded_up(times * figures[0].n), _rounded_up(times * sires)
        return Needs(times, animals, sires or None, ceil(times * cutoffs))


def _times(margin: Margin, check: Check, room: float) -> float:
    """More families shrink all of the variance but that for hidden segments."""
    wanted = (room / _ROOM_TO_SPARE / (check.high - check.value)) ** 2
    can_be_reached = wanted > SMALLER_GENOME * margin.hidden
    return (1 - margin.hidden) / (wanted - margin.hidden) if can_be_reached else np.inf


def _rounded_up(count: float) -> int:
    """To two digits."""
    step = 10 ** max(0, len(str(int(count))) - 2)
    return int(ceil(count / step) * step)
