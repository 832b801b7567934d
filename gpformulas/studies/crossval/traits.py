"""Each trait's records with their splits, and the individuals' families."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.genetics.gblup import Grouping
from gpformulas.readers.ids import Ids, positions
from gpformulas.readers.tables import fold
from gpformulas.readers.tables.words import DAM, SIRE
from gpformulas.studies.crossval import splits, trials
from gpformulas.studies.crossval.scheme import (
    DECISIONS,
    NEW_ENVIRONMENT,
    NEW_LINES,
    SPARSE_TESTING,
    Scheme,
)
from gpformulas.studies.crossval.splits import Split
from gpformulas.studies.effect_columns import BETWEEN_PARTS, Term
from gpformulas.studies.trait_records import LEAST_INDIVIDUALS, RecordedTraits, TraitRecords

LEAST_LEFT = LEAST_INDIVIDUALS // 2


@dataclass(frozen=True)
class Trait(TraitRecords):
    """`families` has a code for each individual, -1 where unknown."""

    splits: list[Split]
    families: Positions | None
    environment: Grouping | None

    @property
    def kinds(self) -> list[str]:
        """Of test. The first is the one that the summary and the curves are about."""
        return list(dict.fromkeys(split.kind for split in self.splits))


def split_traits(recorded: RecordedTraits, scheme: Scheme, family: str | None) -> list[Trait]:
    if scheme.test and not recorded.columns.environment:
        raise InputError(
            f"{option('test', scheme.test[0])} needs {option('environment', 'COLUMN')}."
        )
    gaps = {}
    if scheme.column:
        labels = recorded.phenotypes.labels(scheme.column)
        # 0 is the first of generations, but unknown among calendar years.
        is_dated = scheme.forward and labels.str.contains("[0-9]{4}").any()
        gaps[scheme.column] = labels.isin(["", "0"] if is_dated else [""])
    families = _families(recorded, family) if family else None
    return [with_splits(recorded, trait, scheme, families) for trait in recorded.traits(gaps)]


def with_splits(
    recorded: RecordedTraits, trait: TraitRecords, scheme: Scheme, families: Positions | None = None
) -> Trait:
    drawn, environment = _splits(recorded, trait, scheme), None
    if (left := len(trait.records.individuals) - max(len(s.test) for s in drawn)) < LEAST_LEFT:
        raise InputError(
            f"{trait.name}: one split leaves {counted(left, 'individual')} to train on, too "
            "few to fit. Use smaller test sets."
        )
    if term := recorded.columns.environment:
        environment = recorded.columns.grouping(term, trait.rows)
        drawn = _trial_tests(recorded, trait, scheme, drawn, term)
    return Trait(**vars(trait), splits=drawn, families=families, environment=environment)


def _trial_tests(
    recorded: RecordedTraits, trait: TraitRecords, scheme: Scheme, drawn: list[Split], term: Term
) -> list[Split]:
    labels = recorded.columns.labels[term][trait.rows].str.replace(BETWEEN_PARTS, ":")
    level, order = recorded.columns.grouping(term, trait.rows).level, recorded.ids.argsort()
    possible = {
        NEW_LINES: drawn,
        NEW_ENVIRONMENT: trials.new_environments(trait.records, labels, scheme.seed),
        SPARSE_TESTING: trials.sparse_testing(trait.records, level, order.argsort(), scheme),
    }
    wanted = [kind for kind in DECISIONS if kind in (scheme.test or DECISIONS)]
    if lacking := [kind for kind in wanted if not possible[kind]]:
        why = f"{trait.name}: too few lines are in several environments to test {listing(lacking)}."
        if lacking == wanted:
            raise InputError(why)
        recorded.notes.append(why)
    return [split for kind in wanted for split in possible[kind]]


def _splits(recorded: RecordedTraits, trait: TraitRecords, scheme: Scheme) -> list[Split]:
    records, rows = trait.records, trait.rows
    if scheme.forward:
        years = recorded.phenotypes.years(scheme.forward, rows)
        return splits.forward(trait.name, records, years, recorded.notes)
    if not scheme.column:
        return splits.draw(scheme, recorded.by_id(records.individuals))
    labels = recorded.phenotypes.labels(scheme.column)[rows]
    advice = (
        "All records of one individual must be in one fold, unless it is a check in most of them. "
        f"To test by year use {option('forward', scheme.column)}, and by trial "
        + option("environment", scheme.column)
    )
    is_check = trials.checks(records, labels)
    _require_one_label(recorded, scheme.column, labels[~is_check], rows[~is_check], advice)
    if labels.nunique() < 2:
        raise InputError(
            f"{recorded.table.name}: {scheme.column} is {labels[0]} in every record, but "
            "folds need at least two values."
        )
    if not is_check.any():
        return splits.by_label(records.individual, labels)
    named = recorded.ids[np.unique(records.individual[is_check])]
    recorded.notes.append(
        f"{trait.name}: those in most folds ({listing(named)}) were taken for checks. They train, "
        "with their records outside the fold, and are not tested."
    )
    return trials.around_checks(records, labels, is_check)


def _families(recorded: RecordedTraits, column: str) -> Positions:
    labels = recorded.phenotypes.labels(column)
    # The offspring of unknown parents are no family.
    gaps = ["", "0"] if fold(column) in (*SIRE, *DAM) else [""]
    rows = np.flatnonzero((recorded.individual >= 0) & ~labels.isin(gaps))
    _require_one_label(recorded, column, labels[rows], rows, "An individual has one family")
    families = np.full(len(recorded.ids), -1, dtype=np.intp)
    families[recorded.individual[rows]] = pd.factorize(labels[rows])[0]
    if unknown := int((families < 0).sum()):
        recorded.notes.append(
            f"No {column} is given for {counted(unknown, 'individual')}, left out of r within "
            "families only."
        )
    return families


def _require_one_label(
    recorded: RecordedTraits, column: str, labels: Ids, rows: Positions, advice: str
) -> None:
    ids, table = recorded.phenotypes.ids[rows], recorded.table
    first = positions(ids, ids)
    for place in np.flatnonzero(labels != labels[first])[:1]:
        raise InputError(
            f"{table.where(rows[place])}: {ids[place]} has {column} {labels[place]}, but "
            f"{labels[first[place]]} at {table.line(rows[first[place]])}. {advice}."
        )
