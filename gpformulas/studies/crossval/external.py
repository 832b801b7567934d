"""Predictions made by other software, to be scored as our own are."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.genetics.gblup import Fit
from gpformulas.inputs.solutions import RunOptions
from gpformulas.readers.evidence import keyed_table, table_of
from gpformulas.readers.ids import Ids, lookalikes, positions, require_unique
from gpformulas.readers.phenotypes import phenotypes_in
from gpformulas.readers.tables import Table, fold
from gpformulas.readers.values import ALL, Codes
from gpformulas.sources import Source
from gpformulas.studies.crossval.outcomes import observe
from gpformulas.studies.crossval.scheme import LEAVE_ONE_OUT
from gpformulas.studies.crossval.splits import Split, by_label
from gpformulas.studies.crossval.traits import Trait
from gpformulas.studies.models import model_name
from gpformulas.studies.trait_records import RecordedTraits

_SPLIT = ("split", "fold")
_PREDICTED = ("predicted", "prediction", "pred", "yhat", "gebv", "ebv")
# A fall in the squared errors of this many variances comes by chance once in 700 times at most.
_CLEAR_FALL = 9


@dataclass(frozen=True)
class Predictions:
    """One file's values by trait. `labels` name each row's split, if the file does."""

    name: str
    source: str
    individual: Positions  # among those in the study, or -1
    values: dict[str, Floats]
    labels: "Ids | None"

    @property
    def is_by_split(self) -> bool:
        """Whether an individual has a prediction for each of several splits."""
        known = self.individual >= 0
        return any(
            np.bincount(self.individual[known & ~np.isnan(values)]).max(initial=0) > 1
            for values in self.values.values()
        )

    def splits(self, trait: Trait) -> list[Split]:
        """The file's own test sets: one of everyone in it, unless it names them."""
        rows = self._rows(trait)
        if self.labels is None:
            return [Split("all", np.sort(self.individual[rows]))]
        if (self.labels == LEAVE_ONE_OUT).all():
            return [Split(LEAVE_ONE_OUT, test) for test in self.individual[rows, None]]
        return by_label(self.individual[rows], self.labels[rows])

    def share_covered(self, trait: Trait) -> float:
        return len(np.unique(self.individual[self._rows(trait)])) / len(trait.records.individuals)

    def by_split(self, trait: Trait, fits: Sequence[Fit], notes: list[str]) -> list[Floats]:
        """Each test set's predictions less any mean and fixed effects; NaN where it has none."""
        rows, records = self._rows(trait), trait.records
        labels = self.labels[rows] if self.labels is not None and self.is_by_split else None
        individual, values = self.individual[rows], self.values[trait.name][rows]
        centre, mean = values.mean(), records.value.mean()
        with_mean = abs(centre - mean) < abs(centre)
        average = records.design.mean(axis=0) * with_mean
        genetic, corrected = [], []
        for split, fit in zip(trait.splits, fits, strict=True):
            own = slice(None) if labels is None else np.asarray(labels == str(split.name))
            everyone = np.full(records.individuals[-1] + 1, np.nan)
            everyone[individual[own]] = values[own]
            effects = records.means(records.design @ fit.effects)
            effects = effects[records.individuals.searchsorted(split.test)]
            genetic.append(everyone[split.test] - average @ fit.effects)
            corrected.append(everyone[split.test] - effects)
        if records.design.shape[1] > 1 and _fit_clearly_better(corrected, genetic, trait, fits):
            notes.append(
                f"{self.source}: its predictions of {trait.name} include the fixed effects, so "
                "these were taken out of them, as they are out of the records."
            )
            return corrected
        notes.append(
            f"{self.source}: its predictions of {trait.name} average {centre:.4g} and the records "
            f"{mean:.4g}, so they were taken to {'include' if with_mean else 'leave out'} the "
            "mean. Only MSE depends on that."
        )
        return genetic

    def _rows(self, trait: Trait) -> Positions:
        recorded = np.isin(self.individual, trait.records.individuals)
        rows = np.flatnonzero(recorded & ~np.isnan(self.values[trait.name]))
        if len(rows) < 3:
            raise InputError(
                f"{self.source} predicts {counted(len(rows), 'individual')} with a record of "
                f"{trait.name}, but at least 3 are needed. Check that the ids are spelt alike."
            )
        return rows


def _fit_clearly_better(
    first: list[Floats], second: list[Floats], trait: Trait, fits: Sequence[Fit]
) -> bool:
    def errors(predictions: list[Floats]) -> Floats:
        parts = zip(trait.splits, fits, predictions, strict=True)
        outcomes = [observe(trait.records, *part) for part in parts]
        return np.concatenate([outcome.observed - outcome.predicted for outcome in outcomes])

    own = errors(first)
    return len(own) > 0 and bool(errors(second).var() > own.var() * (1 + _CLEAR_FALL / len(own)))


def read_predictions(given: Source[Any], recorded: RecordedTraits) -> Predictions:
    """A table with a column that names the split, or any file that holds breeding values."""
    name, notes = model_name(given), given.reading.notes
    traits, ids = list(recorded.phenotypes.traits), recorded.ids
    if table := _table_by_split(given):
        column = str(table.find(*_SPLIT))
        # A long table names its traits, so it must have ours.
        wanted = traits if table.find("trait") else [ALL]
        codes = Codes(given.options.missing, given.options.keep)
        read = phenotypes_in(given, keyed_table(given), wanted, [column], codes, _PREDICTED)
        found, own, labels = table.name, read.ids, table.ids(column)
        values = _paired(read.traits, traits, found, notes)
        for each in values.values():
            rows = np.flatnonzero(~np.isnan(each))
            keys = own[rows] + f" in {column} " + labels[rows]
            require_unique(keys, table.take(rows).where, "Give one model in each file.")
    else:
        from gpformulas.readers import solutions  # Few runs need it, and it takes 8 ms.

        run = solutions.read(replace(given, options=RunOptions(**vars(given.options))))
        found, own, labels = run.name, run.ids, None
        values = _paired(run.values, traits, found, notes)
    individual = positions(own, ids).astype(np.intp)
    if len(absent := own[individual < 0].unique()):
        notes.append(
            f"{found}: {counted(len(absent), 'predicted individual')} had no usable record. "
            f"{lookalikes(absent, ids)}".strip()
        )
    notes.append(
        f"{found} is scored as it stands: whether its predictions were made without the test "
        "records cannot be checked."
    )
    return Predictions(name, found, individual, values, labels)


def _table_by_split(source: Source[Any]) -> Table | None:
    # What is no plain table may be a solver's file; if not, reading it as one says what is wrong.
    with suppress(InputError):
        table = table_of(source)
        return table if table.find(*_SPLIT) else None
    return None


def _paired(
    values: Mapping[str, Floats], traits: Sequence[str], source: str, notes: list[str]
) -> dict[str, Floats]:
    """Each trait's column. One marked as a prediction goes before one that may hold the records."""
    by_name = {spell(label): label for spell in (fold, str) for label in values}
    paired = {}
    for trait in traits:
        names = [name for mark in _PREDICTED for name in (fold(trait) + mark, mark + fold(trait))]
        names += [*_PREDICTED * (len(traits) == 1), trait, fold(trait)]
        label = next((by_name[name] for name in names if name in by_name), None)
        if label is None and len(traits) == len(values) == 1:
            [label] = values
        if label is None:
            raise InputError(
                f"{source} has predictions for {listing(values)}, but none for {trait}. Name its "
                f"columns like the traits, or choose the traits with {option('trait')}."
            )
        if fold(label) != fold(trait):
            notes.append(f"{source}: {label} was taken as the predictions of {trait}.")
        paired[trait] = values[label]
    return paired
