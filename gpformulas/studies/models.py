"""The genetic models that a study was given, and the individuals that they all know."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.genetics.genomic import Markers
from gpformulas.genetics.single_step import pedigree_blocks
from gpformulas.genetics.symmetric import NOBODY, Blocks
from gpformulas.inputs import MarkerFilters
from gpformulas.readers.ids import Ids, lookalikes, positions
from gpformulas.readers.phenotypes import Phenotypes
from gpformulas.reading import Reading
from gpformulas.sources import Source
from gpformulas.studies.pedigrees import pedigree_of
from gpformulas.studies.relatedness import related_by_markers
from gpformulas.studies.single_step import Combined


@dataclass(frozen=True)
class GeneticModel:
    """Its relationships are the long step, so they wait until they are asked for."""

    name: str
    source: str
    ids: Ids
    blocks: Callable[[Positions, Positions], Blocks]
    markers: Markers | None = None
    """Where they alone make the model."""

    def relationships(self, ids: Ids, others: "Ids | None" = None) -> Blocks:
        """Among these, and of any `others` with them."""
        rows = positions(ids, self.ids)
        blocks = self.blocks(rows, NOBODY if others is None else positions(others, self.ids))
        if np.count_nonzero(blocks.among) <= len(rows):
            raise InputError(
                f"{self.source} makes none of the {len(ids):,} individuals with records related "
                "to another, so it can predict nothing."
            )
        return blocks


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
        markers = Markers(calls, filters=reading.build(MarkerFilters))
        genomic = partial(related_by_markers, calls, markers, reading.notes)
        models.append(GeneticModel("genomic", calls.name, calls.ids, genomic, markers))
    if reading["single_step"]:
        both = Combined(parentage, calls.ids, calls.name)
        reading.note(*both.notes)
        models = [
            GeneticModel("single step", both.name, both.ids, partial(both.blocks, genomic)),
            GeneticModel("pedigree", both.name, both.ids, both.expected),
        ]
    elif parentage is not None:
        expected = partial(pedigree_blocks, pedigree_of(parentage))
        models.append(GeneticModel("pedigree", parentage.name, parentage.ids, expected))
    for source in reading.sources("relationships"):
        given = reading.read(source)
        blocks = partial(Blocks.of, given.matrix)
        models.append(GeneticModel(model_name(source), given.name, given.ids, blocks))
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
