"""Columns that the model leaves out, although they group the records and explain their residuals.

What such a group shares passes for genetic merit, in the values and in their accuracy alike.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gpformulas.array_types import Positions
from gpformulas.errors import listing, option
from gpformulas.genetics.gblup import Gblup, Grouping, Records, Variances
from gpformulas.readers.tables import fold
from gpformulas.readers.tables.words import DESCRIPTIONS, FRACTION
from gpformulas.readers.values import NO_VALUE
from gpformulas.studies.effect_columns import MOST_LEVELS, are_few, grouping_of, regression
from gpformulas.studies.trait_records import RecordedTraits, TraitRecords

# A quick score test picks the columns that are worth a fit. Chance then passes the likelihood ratio
# once in 200 times. To matter, a column must also hold this share of the variance, or take that
# share of the genetic variance away.
LEAST_SCORE, LEAST_RATIO = 1.5, 6.6
LEAST_SHARE, LEAST_TAKEN = 0.05, 0.1


@dataclass(frozen=True)
class Unfitted:
    effect: str
    share: float  # of the variance, when it is fitted as random
    remedy: str


def unfitted_columns(
    recorded: RecordedTraits, trait: TraitRecords, model: Gblup, variances: Variances
) -> list[Unfitted]:
    """The most important first. `variances` are those of all records without them."""
    found = []
    for records in _with_each_column(recorded, trait):
        if model.evidence_for_last_group(records, variances) < LEAST_SCORE:
            continue
        group, without = records.groups[-1], replace(records, groups=records.groups[:-1])
        if share := _share(model, records, without, group.name):
            way = "fixed" if are_few(group.levels, len(records.individuals)) else "random"
            remedy = f"{option(way, group.name)} or, if it is no cause, take it out of the file"
            found.append(Unfitted(group.name, share, remedy))
    if (trial := _nesting_trial(recorded, trait)) and not found:
        records = replace(trait.records, interaction=trial)
        if share := _share(model, records, trait.records):
            found.append(Unfitted(f"genotype by {trial.name}", share, option("random", trial.name)))
    return sorted(found, key=lambda each: -each.share)


def advice(found: list[Unfitted]) -> str:
    """What was found and the remedy, to follow a colon."""
    shares = listing(f"{each.effect} explains {each.share:.0%}" for each in found)
    return (
        f"{shares} of the records' variance without being in the model, and can pass for genetic "
        f"merit. Add {found[0].remedy}."
    )


def _share(model: Gblup, records: Records, without: Records, group: str | None = None) -> float:
    """Of the variance, of the group or else the interaction; 0 unless it is real and matters."""
    fit, plain = model.fit_all(records), model.fit_all(without)
    fitted = fit.variances
    variance = fitted.groups[group] if group else fitted.genetic_by_environment
    share, taken = (
        fitted.share(variance, records.weight),
        1 - fitted.genetic / plain.variances.genetic,
    )
    is_real = plain.criterion - fit.criterion > LEAST_RATIO
    return share if is_real and (share >= LEAST_SHARE or taken >= LEAST_TAKEN) else 0.0


def _nesting_trial(recorded: RecordedTraits, trait: TraitRecords) -> Grouping | None:
    """Fixed trials with most lines in only one, so that a line's records tell only of that one."""
    columns, records = recorded.columns, trait.records
    if not columns.trial or columns.environment or records.interaction:
        return None
    trial = grouping_of(columns.trial, recorded.phenotypes.labels(columns.trial)[trait.rows])
    cells = replace(records, interaction=trial).cell_count
    return trial if trial.levels > 1 and cells < 1.5 * len(records.individuals) else None


def _with_each_column(recorded: RecordedTraits, trait: TraitRecords) -> Iterator[Records]:
    """The records with one more random effect, for each distinct way that a column groups them."""
    records, table = trait.records, recorded.table.take(trait.rows)
    taken = {*recorded.columns.in_model, *recorded.phenotypes.traits}
    seen = {_partition(records.owner)}
    for column in (column for column in table.columns if column not in taken):
        is_measured = fold(column) not in DESCRIPTIONS and table.is_numeric(column)
        if is_measured and table.text(column).str.match(FRACTION).any():
            continue
        group = grouping_of(column, recorded.phenotypes.labels(column)[trait.rows])
        too_many = min(0.9 * len(records), max(len(records.individuals), 1000), MOST_LEVELS)
        if not 1 < group.levels < too_many or (partition := _partition(group.level)) in seen:
            continue
        seen.add(partition)
        some_value = np.empty(group.levels)
        some_value[group.level] = records.value
        if (some_value[group.level] == records.value).all():  # The trait under another name.
            continue
        design = records.design
        if is_measured:
            # Whole numbers may be another trait's scores, which go with this one along a line.
            scores = table.numbers(column, NO_VALUE)
            line = regression(np.nan_to_num(scores, nan=float(np.nanmean(scores))))
            design = sparse.hstack([design, line], format="csr")
        yield replace(records, design=design, groups=(*records.groups, group))


def _partition(levels: Positions) -> bytes:
    """Equal for two columns that group the records alike."""
    _, first, level = np.unique(levels, return_index=True, return_inverse=True)
    return bytes(first[level].tobytes())
