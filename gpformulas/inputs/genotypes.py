"""Genotypes, relationship matrices, and candidates who may come with genotypes of their own."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from gpformulas.inputs.common import Column, TableOptions
from gpformulas.inputs.tables import AnimalsOptions
from gpformulas.options import Input, Option

if TYPE_CHECKING:
    from gpformulas.readers import candidates, genotypes, ids, relationships


@dataclass(frozen=True, kw_only=True)
class GenotypesOptions(TableOptions):
    layout: Annotated[str | None, Option("The format, if it is not recognised")] = None
    rows: Annotated[Literal["individuals", "markers"] | None, Option("What each row is")] = None
    header_line: Annotated[int | None, Option("The line that heads the columns of calls", ge=1)] = (
        None
    )
    first: Annotated[Column | None, Option("The first column of calls")] = None
    last: Annotated[Column | None, Option("The last column of calls")] = None
    coding: Annotated[
        Literal["0/1/2", "-1/0/1", "0/1", "1/2", "dart", "dosage"] | None,
        Option("What the numbers mean. In dart, 2 is the heterozygote; dosage is 0 to the ploidy"),
    ] = None
    ploidy: Annotated[
        int | None,
        Option("The highest dosage, such as 4 in a tetraploid", ge=2, le=12, common=True),
    ] = None
    no_call: Annotated[
        tuple[str, ...], Option("A further code for a missing call", placeholder="CODE")
    ] = ()
    alleles: Annotated[
        Literal["same", "infer"] | None,
        Option("Whether it counts the same alleles as the file before, or that is to be inferred"),
    ] = None


Genotypes = Annotated[
    "genotypes.Genotypes",
    Option("PLINK .bed or .raw, VCF, HapMap, a BLUPF90 SNP file, a lab's report or a table"),
    Input(
        "gpformulas.readers.genotypes:read_genotypes",
        GenotypesOptions,
        join="gpformulas.readers.genotypes:merge",
        is_matrix=True,
    ),
]


@dataclass(frozen=True, kw_only=True)
class MarkerFilters:
    """What a marker must reach, over all individuals, to be kept."""

    min_maf: Annotated[
        float, Option("Leave out markers with a rarer minor allele", ge=0, le=0.5)
    ] = 0.0
    min_call_rate: Annotated[float, Option("Leave out markers called less often", ge=0, le=1)] = 0.0


@dataclass(frozen=True, kw_only=True)
class RelationshipsOptions(TableOptions):
    inverse: Annotated[
        bool | None, Option("yes if it holds the inverse, which is then inverted; no if not")
    ] = None
    bend: Annotated[
        bool, Option("Use the nearest matrix that has no negative eigenvalue, if it has some")
    ] = False


Relationships = Annotated[
    "relationships.Relationships",
    Option("A relationship matrix"),
    Input(
        "gpformulas.readers.relationships:read_relationships", RelationshipsOptions, is_matrix=True
    ),
]


@dataclass(frozen=True, kw_only=True)
class CandidatesOptions(AnimalsOptions, GenotypesOptions):
    """Those of a list of animals, and those of genotypes."""


Candidates = Annotated[
    "candidates.Candidates",
    Option("The candidates' ids, or a genotype file of their own", placeholder="WHO"),
    Input("gpformulas.readers.candidates:read_candidates", CandidatesOptions, words="[<=>]"),
]
Recorded = Annotated[
    "ids.Ids",
    Option("The ids that have a record", placeholder="WHO"),
    Input("gpformulas.readers.candidates:read_recorded", AnimalsOptions, words="[<=>]"),
]
