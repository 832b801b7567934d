"""From the phenotypes' table to each trait's records, accounting for every one left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.genetics.gblup import MOST_CELLS, Records
from gpformulas.readers.evidence import table_of
from gpformulas.readers.ids import positions
from gpformulas.readers.phenotypes import Phenotypes
from gpformulas.reading import Reading
from gpformulas.studies.effect_columns import EffectColumns, parts_of
from gpformulas.studies.gblup_options import Effects
from gpformulas.studies.models import GeneticModel, shared_individuals

LEAST_INDIVIDUALS = 10

Gaps = Mapping[str, NDArray[np.bool_]]
"""For each column that a record needs, the rows that have nothing there."""


@dataclass(frozen=True)
class TraitRecords:
    """One trait, ready to fit. `rows` are its records' rows of the table."""

    name: str
    records: Records
    rows: Positions
    given_h2: float | None


class RecordedTraits:
    """Reads `GblupOptions`. `ids` are the individuals with a record and a place in every model.

    `own_columns` are those that the study has a use of its own for.
    """

    def __init__(
        self, reading: Reading, models: list[GeneticModel], own_columns: Sequence[str] = ()
    ) -> None:
        self.effects = effects = reading.build(Effects)
        self.notes = reading.notes
        [source] = reading.sources("phenotypes")
        headers = table_of(source).columns
        parts = [part for effect in effects.columns for part in parts_of(effect, headers)]
        described_by = (*source.options.described_by, *parts, *own_columns)
        phenotypes: Phenotypes = reading.read(source, described_by=described_by)
        self.phenotypes, self.table = phenotypes, phenotypes.table
        if effects.h2:
            effects.h2.require_among(phenotypes.traits, "h2", "traits")
        self.models = models
        self.ids = shared_individuals(phenotypes, self.models, self.notes)
        self.individual = positions(phenotypes.ids, self.ids).astype(np.intp)
        self.columns = EffectColumns(phenotypes, effects, self.notes)

    def traits(self, own_gaps: Gaps | None = None) -> list[TraitRecords]:
        gaps = {**self.columns.gaps, **(own_gaps or {})}
        return [self._trait(name, self._usable_rows(name, gaps)) for name in self.phenotypes.traits]

    def _trait(self, name: str, rows: Positions) -> TraitRecords:
        records = self.columns.records(self.individual, self.phenotypes.traits[name], rows)
        self._require_variance(name, records)
        h2 = self.effects.h2.of(name) if self.effects.h2 else None
        return TraitRecords(name, records, rows, h2)

    def by_id(self, individuals: Positions) -> Positions:
        """In the order of their ids, so that no file's order changes a seed's draw."""
        return individuals[self.ids[individuals].argsort()]

    def _usable_rows(self, name: str, gaps: Gaps) -> Positions:
        value = self.phenotypes.traits[name]
        reasons = {"with no value": np.isnan(value), "of ids left out": self.individual < 0}
        reasons |= {f"with no {column}": rows for column, rows in gaps.items()}
        used, left_out = self.phenotypes.own_rows.get(name, np.ones(len(value), dtype=bool)), []
        for reason, faulty in reasons.items():
            if count := int((used & faulty).sum()):
                left_out.append(f"{count:,} {reason}")
            used = used & ~faulty
        rows = np.flatnonzero(used)
        individual, first = np.unique(self.individual[rows], return_index=True)
        distinct = pd.DataFrame({"id": self.individual[rows], "y": value[rows]}).drop_duplicates()
        # Copies would show a residual variance of 0, which no REML fit survives.
        if len(distinct) == len(individual) < len(rows):
            left_out.append(f"{len(rows) - len(first):,} that only copy their id's one value")
            rows = rows[np.sort(first)]
        account = (
            f"{name}: {counted(len(rows), 'record')} of {counted(len(individual), 'individual')}"
            + (f", leaving out {listing(left_out)}" if left_out else "")
        )
        if len(individual) < LEAST_INDIVIDUALS:
            raise InputError(
                f"{self.table.name}, {account}. A fit needs at least "
                f"{LEAST_INDIVIDUALS} individuals. Choose other traits with {option('trait')}."
            )
        repeated = (
            " What an individual's records share beyond the genetic value is fitted as a permanent "
            "effect."
        )
        self.notes.append(f"{account}.{repeated * (len(rows) > len(individual))}")
        return rows

    def _require_variance(self, name: str, records: Records) -> None:
        residuals = records.value - records.design @ records.least_squares()
        if not np.ptp(records.value):
            fault = f"every record is {records.value[0]:g}"
        elif np.ptp(residuals) < 1e-7 * np.ptp(records.value):
            fault = "the fixed effects explain all of it"
        else:
            return
        raise InputError(
            f"{self.table.name}: {name} has no variance to predict: {fault}. "
            f"Choose other traits with {option('trait')}."
        )

    def require_room(self, traits: Sequence[TraitRecords]) -> int:
        """Refuse a model too large to fit. Returns the side of its largest matrix."""
        cells = max(trait.records.cell_count for trait in traits)
        if (most := max(cells, len(self.ids))) > MOST_CELLS:
            what = "individuals" if most == len(self.ids) else "pairs of individual and environment"
            raise InputError(
                f"GBLUP is fitted to at most {MOST_CELLS:,} {what}, but {most:,} have records. "
                "Use a sample, or your own solver."
            )
        return most
