"""Whether genotypes made the early EBVs better, which `lr_inc_g` alone cannot show."""

from dataclasses import dataclass

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.genetics.comparing import (
    are_one_run,
    contest_of_runs,
    contest_on_phenotypes,
    overall_winner,
)
from gpformulas.genetics.kinship import Kinship
from gpformulas.studies.audit.compute.sample import Sample
from gpformulas.studies.audit.data import AuditData

GAIN, LOSS, UNDECIDED, UNTESTED = "gain", "loss", "cannot tell", "not tested"


def effect_of_genotypes(data: AuditData) -> str | None:
    """How the evaluation fares against the pedigree model, if that model's run is given."""
    if "pedigree_ebv" not in data.focal:
        return None
    if data.relatives is None:
        return UNTESTED
    contests = []
    if data.pedigree_whole_ebv is not None and (known := _Known.of(data, data.pedigree_whole_ebv)):
        wholes = (known.whole, known.later)
        if not are_one_run(wholes):
            contests.append(contest_of_runs(known.partials, wholes, known.kinship))
    phenotypes = data.judging_phenotypes
    if phenotypes is not None and (known := _Known.of(data, phenotypes)):
        contests.append(contest_on_phenotypes(known.partials, known.later, known.kinship))
    if not any(contests):
        return UNTESTED
    return {0: GAIN, 1: LOSS, None: UNDECIDED}[overall_winner(*contests)]


@dataclass(frozen=True)
class _Known:
    """The animals that have a pedigree EBV and a later value, centred within their populations."""

    partials: tuple[Floats, Floats]
    whole: Floats
    later: Floats
    kinship: Kinship

    @classmethod
    def of(cls, data: AuditData, later: Floats) -> "_Known | None":
        chosen = ~np.isnan(later + data.focal["pedigree_ebv"].to_numpy())
        if not chosen.any():
            return None
        sample = Sample(data, chosen, tuple(data.strata.values()))
        partials = (sample.columns["partial"], sample.columns["pedigree_ebv"])
        return cls(partials, sample.columns["whole"], later[chosen], sample.kinship)
