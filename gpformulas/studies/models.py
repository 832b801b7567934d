"""The genetic models that a study was given, and the individuals that they all know."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gpformulas import memory
from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.genetics.genomic import GenomicBlocks, Markers, genomic_blocks, genomic_bytes
from gpformulas.genetics.single_step import pedigree_blocks
from gpformulas.genetics.symmetric import submatrix
from gpformulas.inputs import MarkerFilters
from gpformulas.readers.genotypes import Genotypes
from gpformulas.readers.ids import Ids, lookalikes, positions
from gpformulas.readers.phenotypes import Phenotypes
from gpformulas.reading import Reading
from gpformulas.sources import Source
from gpformulas.studies.pedigrees import pedigree_of
from gpformulas.studies.relatedness import marker_notes
from gpformulas.studies.single_step import Combined


@dataclass
class GeneticModel(ABC):
    """Its relationships are the long step, so they wait until they are asked for."""

    name: str
    source: str
    ids: Ids

    def relationships(
        self, ids: Ids, notes: list[str], others: "Ids | None" = None
    ) -> GenomicBlocks:
        """Among these, and of any `others` with them."""
        rows = self._rows(ids)
        blocks = self._blocks(rows, rows[:0] if others is None else self._rows(others), notes)
        if np.count_nonzero(blocks.among) <= len(rows):
            raise InputError(
                f"{self.source} makes none of the {len(ids):,} individuals with records related "
                "to another, so it can predict nothing."
            )
        return blocks

    def _rows(self, ids: Ids) -> Positions:
        return positions(ids, self.ids).astype(np.intp)

    @abstractmethod
    def _blocks(self, rows: Positions, others: Positions, notes: list[str]) -> GenomicBlocks: ...


class GenomicModel(GeneticModel):
    def __init__(self, genotypes: Genotypes, filters: MarkerFilters) -> None:
        super().__init__("genomic", genotypes.name, genotypes.ids)
        self._genotypes, self._markers = genotypes, Markers(genotypes, filters=filters)

    def _blocks(self, rows: Positions, others: Positions, notes: list[str]) -> GenomicBlocks:
        needed = genomic_bytes(len(self.ids), len(rows), len(others))
        memory.require(needed, f"G of {counted(len(rows) + len(others), 'individual')}")
        blocks = genomic_blocks(self._markers, rows, others)
        notes += self._genotypes.notes
        notes += marker_notes(self._genotypes, self._markers, np.append(rows, others))
        return blocks

    def markers_in_use(self) -> Positions:
        """Once its relationships are known."""
        return np.flatnonzero(self._markers.kept)

    def of_panel(self, markers: Positions, ids: Ids) -> Floats:
        """G among these individuals, from only these markers."""
        whole = self._genotypes
        panel = replace(
            whole,
            markers=whole.markers.take(markers),
            codes=lambda rows, some: whole.read(rows, markers[some]),
        )
        return genomic_blocks(Markers(panel), self._rows(ids)).among


@dataclass
class _PedigreeModel(GeneticModel):
    related: Callable[[Positions, Positions], GenomicBlocks]

    def _blocks(self, rows: Positions, others: Positions, _: list[str]) -> GenomicBlocks:
        return self.related(rows, others)


@dataclass
class _SingleStepModel(GeneticModel):
    combined: Combined
    genomic: GenomicModel

    def _blocks(self, rows: Positions, others: Positions, notes: list[str]) -> GenomicBlocks:
        self.combined.require_room(len(rows), len(others))
        G = self.genomic.relationships(self.genomic.ids, notes).among
        return self.combined.with_genotypes(G).blocks(rows, others)


@dataclass
class _MatrixModel(GeneticModel):
    matrix: Floats

    def _blocks(self, rows: Positions, others: Positions, _: list[str]) -> GenomicBlocks:
        among, across = (submatrix(self.matrix, some, rows) for some in (rows, others))
        return GenomicBlocks(among, across, self.matrix.diagonal()[others])


def model_name(source: Source[Any]) -> str:
    """The name that it was given, or the file's less its extensions. K_0.5.csv.gz is K_0.5."""
    name = source.path.name if source.path else source.setting
    return source.key or re.sub(r"(?<=.)(\.[A-Za-z][A-Za-z0-9]*)+$", "", name)


def read_models(reading: Reading) -> list[GeneticModel]:
    """From `ModelOptions`: the genomic or single-step model, the pedigree's, then each matrix's."""
    if reading["single_step"] and not (
        reading.sources("genotypes") and reading.sources("pedigree")
    ):
        raise InputError(
            f"{option('single_step', True)} needs {option('genotypes')} and {option('pedigree')}."
        )
    calls, parentage, models = reading["genotypes"], reading["pedigree"], list[GeneticModel]()
    if calls is not None:
        models.append(genomic := GenomicModel(calls, reading.build(MarkerFilters)))
    if reading["single_step"]:
        both = Combined(parentage, calls.ids, calls.name)
        reading.note(*both.notes)
        models = [
            _SingleStepModel("single step", both.name, both.ids, both, genomic),
            _PedigreeModel("pedigree", both.name, both.ids, both.expected),
        ]
    elif parentage is not None:
        lineage = pedigree_of(parentage)
        related = partial(pedigree_blocks, lineage)
        models.append(_PedigreeModel("pedigree", parentage.name, parentage.ids, related))
    for source in reading.sources("relationships"):
        given = reading.read(source)
        models.append(_MatrixModel(model_name(source), given.name, given.ids, given.matrix))
    return models


def read_one_model(reading: Reading) -> GeneticModel:
    """From `ModelOptions`, for a study that compares no models."""
    ways = ("genotypes", "pedigree", "relationships")
    given = [name for name in ways[:2] if reading.sources(name)]
    count = (1 if reading["single_step"] else len(given)) + len(reading.sources(ways[2]))
    if count != 1:
        combine = f" To combine genotypes and a pedigree, add {option('single_step', True)}."
        raise InputError(
            f"One model is needed, but {count} are given. Give one of "
            f"{listing(map(option, ways))}.{combine * (len(given) == 2)}"
        )
    return read_models(reading)[0]


def shared_individuals(
    phenotypes: Phenotypes, models: Sequence[GeneticModel], notes: list[str]
) -> Ids:
    """Those with a record and a place in every model, so that all models get the same splits."""
    has_value = ~np.isnan(list(phenotypes.traits.values())).all(axis=0)
    recorded = phenotypes.ids[np.flatnonzero(has_value)].unique()
    shared, table = recorded, phenotypes.table
    for model in models:
        known = positions(recorded, model.ids) >= 0
        absent = recorded[~known]
        if len(recorded) and not known.any():
            raise InputError(
                f"No id in {table.name} ({listing(recorded, 3)}) is in {model.source} "
                f"({listing(model.ids, 3)}). "
                + (lookalikes(absent, model.ids) or f"Name the column of ids with {option('id')}.")
            )
        if len(absent):
            notes.append(
                f"Left out {counted(len(absent), 'individual')} with records but not in "
                f"{model.source}: {listing(absent, 5)}. {lookalikes(absent, model.ids)}".strip()
            )
        if unrecorded := len(model.ids) - int(known.sum()):
            notes.append(f"No record for {counted(unrecorded, 'individual')} of {model.source}.")
        shared = shared[positions(shared, model.ids) >= 0]
    # In the first model's order, so that genotypes are read as they lie.
    return shared[np.argsort(positions(shared, models[0].ids))] if models else shared
