"""The figures of each group of focal animals, with their intervals and verdicts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from gpformulas import progress
from gpformulas.errors import listing
from gpformulas.genetics.intervals import SEGMENTS
from gpformulas.studies.audit.compute import populations
from gpformulas.studies.audit.compute.figures import Figure, figures
from gpformulas.studies.audit.compute.judging import Judge
from gpformulas.studies.audit.compute.populations import SIRES, Within
from gpformulas.studies.audit.compute.sample import Sample
from gpformulas.studies.audit.compute.verdicts import ALARMS, SlopeCheck
from gpformulas.studies.audit.data import AuditData

ALL = "all"
# The statistics that the reports lead with. Nothing is computed or judged by its name.
BIAS = "lr_bias"
DISPERSION = "lr_dispersion"
RELIABILITY = "lr_reliability"
ACCURACY_RATIO = "lr_accuracy_ratio"

# A second look at the slope adds at most 1 in 100 to the 5 false alarms of the first.
_SECOND_LOOK = 5
_MUCH_HIDDEN = 0.1
_ASK_FOR_G = (
    f"The slope's interval assumes {SEGMENTS:,} independent chromosome segments, since a pedigree "
    "cannot show them. With a smaller genome or few founders it is too narrow: give genomic "
    "relationships before you act on this verdict."
)


@dataclass(frozen=True)
class Group:
    """All focal animals, or those with one `level` in one `column` of the animal table."""

    column: str
    level: str
    numbers: Mapping[str, float]
    figures: Mapping[str, Figure]
    within: list[Within]
    notes: list[str]

    @property
    def label(self) -> str:
        return f"{self.column}={self.level}" if self.column else ALL


def score_groups(data: AuditData) -> list[Group]:
    """All focal animals, and then each level of each column."""
    everyone = Sample(data, np.ones(len(data.focal), bool))
    if data.pooled is not None:
        everyone = everyone.within(data.pooled)
    parts = {
        (str(column), level): (values == level).to_numpy()
        for column, values in data.groups.items()
        for level in sorted(values.unique(), key=lambda text: text.zfill(20 * text.isdigit()))
    }
    with progress.step(f"Scoring {data.label}", 1 + len(parts)) as advance:
        groups = [_group("", "", everyone, tests=1, looks_within=True)]
        advance(1)
        # Populations that hide nothing among all the animals hide nothing in a part of them.
        looks_within = any(_lowered(figure, data) for figure in groups[0].figures.values())
        # Groups are a second look too, and each has both a bias and a slope.
        tests = 2 * len(parts)
        for (column, level), chosen in parts.items():
            sample = replace(everyone, chosen=chosen, is_group=True)
            groups.append(_group(column, level, sample, tests=tests, looks_within=looks_within))
            advance(1)
    return groups


def _group(column: str, level: str, sample: Sample, *, tests: int, looks_within: bool) -> Group:
    parts = populations.partitions(sample) if looks_within else {}
    several = looks_within and populations.sires_differ_too_much(sample)
    # Sire families stand in for populations only in part, since their dams may be of several.
    named = [part for name, part in parts.items() if name != SIRES]
    unnamed = several and all(map(populations.sires_differ_too_much, named))
    looks = {name: part for name, part in parts.items() if populations.shows_slope(part)}
    second, within, families = tests * _SECOND_LOOK * len(looks), [], {}
    if by_sire := looks.pop(SIRES, None):
        judge = Judge(by_sire, second, by_sire.resolved_variance, weaker=True)
        families = _scored(judge, slopes_only=not unnamed)
    for name, part in looks.items():
        judge = Judge(part, second, part.resolved, families=families)
        within.append(Within(name, _scored(judge), are_populations=True))
    if families:
        within.append(Within(SIRES, families, are_populations=unnamed))
    # Differences between populations would pass for uncertainty that is already resolved.
    shares = [
        each.resolved for each in [sample, *looks.values(), by_sire if unnamed else None] if each
    ]
    judge = Judge(
        sample,
        tests,
        min(filter(None, shares), default=None),
        families=families,
        within=[each.figures for each in within],
        hides_populations=unnamed,
    )
    scored = {figure.formula.name: judge.judged(figure) for figure in figures(sample)}
    notes = [
        *sample.intervals().notes,
        *(f"{name} has no value: {f.refusal}" for name, f in scored.items() if f.refusal),
        *_on_populations(sample, scored, several, unnamed),
        *[_ASK_FOR_G] * any(map(_rests_on_segments, scored.values())),
    ]
    return Group(column, level, sample.numbers, scored, within, notes)


def _scored(judge: Judge, *, slopes_only: bool = False) -> dict[str, Figure]:
    """Within populations, where a difference in mean has no place."""
    found = figures(judge.sample, slopes_only=slopes_only)
    return {each.formula.name: judge.judged(each) for each in found if not each.in_ebv_units}


def _lowered(figure: Figure, data: AuditData) -> bool:
    """Whether the verdict is that of a slope within populations, and not the figure's own."""
    if not isinstance(check := figure.check, SlopeCheck):
        return False
    alone = replace(check, within=(), hides_populations=False)
    return str(alone.verdict(data.tolerances)) != figure.verdict


def _rests_on_segments(figure: Figure) -> bool:
    return figure.verdict in ALARMS and bool(figure.margin and figure.margin.hidden > _MUCH_HIDDEN)


def _on_populations(
    sample: Sample, scored: Mapping[str, Figure], several: bool, unnamed: bool
) -> Iterator[str]:
    causes = "several breeds, lines or birth years among the focal animals"
    if several:
        yield (
            "Sire families differ by more than the genetic variance allows. The likely cause is "
            f"{causes}, whose differences raise the accuracy and can hide a wrong slope. Trust the "
            "figures within populations."
        ) + " The slope cannot be called sound until groups name them." * unnamed
    shares = {n: f for n, f in scored.items() if f.formula.result.interval == "covariance"}
    stated = sample.reliabilities.partial.mean() if sample.reliabilities else 1
    if impossible := [name for name, figure in shares.items() if (figure.value or 0) > 1]:
        yield (
            f"{listing(impossible)} is above 1, which no reliability can be. The likely cause is "
            f"{causes}, or a genetic variance that is too small or in other units than the EBVs."
        )
    elif not several and any((figure.low or 0) > stated for figure in shares.values()):
        yield (
            f"The reliability is clearly above the {stated:.2f} that the partial run states. "
            f"The likely cause is {causes}: name them as groups, and trust the figures within."
        )
