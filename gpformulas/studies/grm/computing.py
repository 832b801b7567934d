"""Who stands in which row of G, and G itself."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gpformulas import memory
from gpformulas.errors import InputError, option
from gpformulas.genetics.genomic import Markers
from gpformulas.inputs import MarkerFilters
from gpformulas.readers.genotypes import Genotypes
from gpformulas.readers.ids import Ids
from gpformulas.readers.tables import Table
from gpformulas.reading import Reading
from gpformulas.studies.grm.report import MatrixReport
from gpformulas.studies.populations import read_populations
from gpformulas.studies.relatedness import genomic_matrix
from gpformulas.studies.roles import assign

MOST_IN_A_WORKBOOK = 3000


@dataclass(frozen=True)
class Job:
    genotypes: Genotypes
    candidates: "Ids | None"
    populations: Table | None
    h2: float | None


def read(reading: Reading) -> Job:
    """A workbook that could not be written is refused here, before G is computed."""
    is_workbook = reading.output is not None and reading.output.suffix.lower() == ".xlsx"
    has_one_population = reading.setting("populations") is None
    if reading["h2"] and not (is_workbook and reading.setting("candidates") and has_one_population):
        raise InputError(
            f"{option('h2')} needs {option('candidates')}, one population and a .xlsx output."
        )
    genotypes, candidates = reading["genotypes"], reading["candidates"]
    genotypes = (candidates and candidates.genotypes) or genotypes
    if is_workbook:
        _require_room(len(genotypes.ids))
    return Job(genotypes, candidates and candidates.ids, reading["populations"], reading["h2"])


def _require_room(individuals: int) -> None:
    advice = "Write a .csv file, or GCTA's files by giving a name with no ending"
    if individuals > MOST_IN_A_WORKBOOK:
        raise InputError(
            f"A workbook holds G of up to {MOST_IN_A_WORKBOOK:,} individuals, "
            f"but there are {individuals:,}. {advice}."
        )
    memory.require(memory.WORKBOOK_CELL * individuals**2, "A workbook of G", advice)


def relationship_matrix(job: Job, filters: MarkerFilters) -> MatrixReport:
    genotypes = job.genotypes
    rows, notes, population = np.arange(len(genotypes.ids)), [], None
    if job.candidates is not None:
        roles = assign(genotypes.ids, genotypes.name, job.candidates, None)
        rows = np.r_[roles.reference, roles.candidates]
    if job.populations is not None:
        groups = read_populations(job.populations, genotypes.ids, rows)
        population = groups.number
        notes = [*groups.notes, "Each population was centred on its own allele frequencies."]
    markers = Markers(genotypes, population, filters)
    found = genomic_matrix(genotypes, markers, rows)
    families = genotypes.families or genotypes.ids.tolist()
    mean = float(found.matrix.diagonal().mean(dtype=float))
    return MatrixReport(
        table=pd.DataFrame(found.matrix, found.ids.rename("id"), found.ids, copy=False),
        summary={
            "individuals": len(rows),
            "candidates": 0 if job.candidates is None else len(job.candidates),
            "markers": int(markers.kept.sum()),
            "mean_diagonal": mean,
        },
        notes=[*found.notes, *notes],
        findings=[f"G of {len(rows):,} individuals, with a mean diagonal of {mean:.3f}."],
        ids=found.ids.tolist(),
        families=[families[row] for row in rows.tolist()],
        matrix=found.matrix,
        h2=job.h2,
    )
