"""What else is known of a checked figure: above all, the slips that would look like its fault."""

from collections.abc import Iterator
from dataclasses import replace

from gpformulas.errors import option
from gpformulas.studies.audit.compute.figures import Figure
from gpformulas.studies.audit.compute.groups import Group
from gpformulas.studies.audit.compute.verdicts import (
    RUNS_AGREE,
    BiasCheck,
    RunsCheck,
    in_genetic_sd,
)
from gpformulas.studies.audit.data import AuditData
from gpformulas.studies.audit.options import is_word

# About what one own record resolves at a heritability of 0.03.
_LITTLE_RESOLVED = 0.03


def remarks(figure: Figure, group: Group, data: AuditData) -> Iterator[str]:
    if isinstance(check := figure.check, RunsCheck):
        yield from _on_populations(figure, check, group, data)
        if not group.column:
            yield from _on_the_runs(check, data)
        yield from _on_a_shared_fault(figure, check)
    elif isinstance(check, BiasCheck):
        if doubts_same_base(data):
            yield "The other animals shifted too, so the runs may stand on different bases."
    elif check and "phenotype" in figure.columns.values():
        if check.alarm_low > 1:
            yield "Phenotypes that the partial run saw, or that are not corrected, look the same."
        if check.alarm_low > 1 and check.low <= 2 <= check.high:
            yield f"EPDs and PTAs give a slope of 2: for such runs, give {option('ebv_kind')}."
        if check.alarm_high < 1 and check.low <= 0.5 <= check.high:
            yield "Progeny means and DYDs give a slope of 0.5: if these are such, double them."


def doubts_same_base(data: AuditData) -> bool:
    """Whether the animals that are not focal moved, where one base was stated."""
    shift, settings = data.accounting.shift_among_others, data.settings
    if not (settings.same_base and shift and data.var_g):
        return False
    return bool(abs(in_genetic_sd(shift, data.var_g)) > settings.bias_tolerance / 2)


def _on_populations(
    figure: Figure, check: RunsCheck, group: Group, data: AuditData
) -> Iterator[str]:
    alone = str(replace(check, within=()).verdict(data.tolerances))
    for each in group.within:
        inner = each.figures.get(figure.formula.name)
        if inner and (slope := inner.check) and inner.verdict == figure.verdict != alone:
            interval = f"{slope.low:.2f} to {slope.high:.2f}"
            yield f"Within {each.column} the slope is {slope.value:.2f} ({interval})."
            break
    if check.hides_populations:
        yield (
            "The animals seem to be of several populations, which can hide a wrong slope, or the "
            "genetic variance is too small."
        )


def _on_the_runs(check: RunsCheck, data: AuditData) -> Iterator[str]:
    gain, scale = data.accounting.gain, data.accounting.scale_among_others
    if check.is_off and scale and (scale < 1) == (check.value < 1):
        yield (
            f"Even the other animals' whole EBVs are {scale:.2f} times their partial ones: check "
            "that both runs are in the same units."
        )
    elif check.is_off and check.value < 1 and _may_be_swapped(data):
        yield "Inflation and swapped files look alike: check which run is the partial one."
    if (
        is_word(data.settings.focal, "all")
        or (gain and gain.animals < gain.checked / 2)
        or (check.resolved or 1) < _LITTLE_RESOLVED
    ) and not check.is_off:
        yield "Animals that gained little information are among these, and flatter the evaluation."


def _on_a_shared_fault(figure: Figure, check: RunsCheck) -> Iterator[str]:
    # No shared fault turns a ranking round, so a true slope below 0 rules that cause out.
    if check.is_off and (shared := check.if_shared or 0) > 0 and abs(shared - check.value) > 0.01:
        low, high = (max(0, check.undamped(end)) for end in (check.low, check.high))
        yield (
            f"If both runs share the fault, the true slope is roughly {shared:.2f} "
            f"({low:.2f} to {high:.2f})."
        )
    if not check.resolved and figure.verdict == RUNS_AGREE:
        yield "Ruling it out takes the genetic variance or reliabilities."


def _may_be_swapped(data: AuditData) -> bool:
    """Information widens EBVs, so narrower whole ones need other evidence of the runs' order."""
    gain = data.accounting.gain
    is_ordered = not data.genomic or (gain is not None and gain.animals > 0 and gain.in_the_runs)
    return not is_ordered and bool(data.focal["whole"].var() < data.focal["partial"].var())
