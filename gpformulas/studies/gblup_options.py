"""The options of every study that fits GBLUP to records."""

from dataclasses import dataclass
from typing import Annotated

from gpformulas.genetics import HIGHEST_H2
from gpformulas.inputs import Column, Genotypes, MarkerFilters, Pedigree, Phenotypes, Relationships
from gpformulas.options import ByName, Option


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """Each input gives a model. `models.read_models` reads them."""

    genotypes: Genotypes | None = None
    pedigree: Annotated[Pedigree | None, Option("Id, sire and dam, for a pedigree model")] = None
    relationships: Annotated[tuple[Relationships, ...], Option("Any relationship matrix")] = ()
    single_step: Annotated[
        bool, Option("Combine pedigree and genotypes, to use the records of those not genotyped")
    ] = False
    filters: MarkerFilters


@dataclass(frozen=True, kw_only=True)
class Effects:
    """What the columns beside the traits are for."""

    fixed: Annotated[tuple[Column, ...], Option("An effect with levels, such as Trial:Rep")] = ()
    covariate: Annotated[tuple[Column, ...], Option("A fixed regression, such as on age")] = ()
    random: Annotated[
        tuple[Column, ...],
        Option("A random effect: a litter, a small herd or, of the environment, genotype by it"),
    ] = ()
    environment: Annotated[Column | None, Option("The trial, site or year of each record")] = None
    weights: Annotated[Column | None, Option("Each record's weight")] = None
    h2: Annotated[
        ByName[float] | None,
        Option("A heritability in place of REML's, for all or by trait", gt=0, le=HIGHEST_H2),
    ] = None

    @property
    def columns(self) -> list[str]:
        named = [*self.fixed, *self.covariate, *self.random, self.environment, self.weights]
        return [column for column in named if column]


@dataclass(frozen=True, kw_only=True)
class GblupOptions:
    """`trait_records.RecordedTraits` reads them."""

    phenotypes: Phenotypes
    models: ModelOptions
    effects: Effects
