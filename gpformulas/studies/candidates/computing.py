"""The candidates' equations, set up in the cheapest way, and what they foretell of more records."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from gpformulas import memory
from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.genetics.genomic import Markers, genomic_blocks, genomic_bytes
from gpformulas.genetics.reliability import (
    ByIndividuals,
    ByMarkers,
    Equations,
    PopulationModel,
    closest_relatives,
)
from gpformulas.genetics.symmetric import Blocks
from gpformulas.inputs import MarkerFilters
from gpformulas.readers.genotypes import Genotypes
from gpformulas.readers.ids import Ids
from gpformulas.readers.relationships import Relationships
from gpformulas.studies.binding import needed
from gpformulas.studies.candidates import Question, segments
from gpformulas.studies.candidates.report import CandidateReport, overview_of, reported
from gpformulas.studies.forecast import (
    BASELINE_FORMULA,
    FITTED_FORMULA,
    Forecast,
    from_reliabilities,
    from_single_step,
)
from gpformulas.studies.populations import Populations, model_of, read_populations
from gpformulas.studies.relatedness import marker_notes, related_by_markers
from gpformulas.studies.roles import Roles, assign
from gpformulas.studies.single_step import Combined

RELATIVES = 3
MOST_EQUATIONS = 50_000
# A half's mean reliability, as a share of the whole's, is settled by this many candidates.
_CANDIDATES_SAMPLED = 400
# Random halves of a small reference differ, so several are drawn: this many records in all.
_RECORDS_IN_HALVES = 2000

Halves = dict[int, list[Positions]]
"""Random halves of each population's places in the reference."""


def accuracies(question: Question) -> CandidateReport:
    if (question.genotypes is None) == (question.relationships is None):
        raise InputError(f"Give either {option('genotypes')} or {option('relationships')}.")
    if question.relationships and question.filters != MarkerFilters():
        filters = f"{option('min_maf')} and {option('min_call_rate')}"
        raise InputError(f"{filters} filter markers, so they need genotypes.")
    if question.pedigree and question.pedigree_relationships:
        raise InputError("Give a pedigree or pedigree relationships, not both.")
    source = question.candidates.genotypes or question.genotypes or question.relationships
    assert source
    return (_by_single_step if question.single_step else _by_gblup)(question, source)


def _by_gblup(question: Question, source: Genotypes | Relationships) -> CandidateReport:
    roles = assign(source.ids, source.name, question.candidates.ids, question.reference)
    reference_ids, candidate_ids = source.ids[roles.reference], source.ids[roles.candidates]
    groups = Populations.one(len(source.ids))
    if question.populations is not None:
        everyone = np.r_[roles.reference, roles.candidates]
        groups = read_populations(question.populations, source.ids, everyone)
    model = model_of(groups, roles, question.h2, question.rg)
    pedigree = question.pedigree or question.pedigree_relationships
    expected = segments.expected_from(pedigree, reference_ids, candidate_ids) if pedigree else None
    notes = [*source.notes, *roles.notes, *groups.notes, *(expected.notes if expected else ())]

    halves = _random_halves(model.reference, reference_ids)
    equations, markers = _set_up(source, roles, groups, question.filters, halves, notes)
    _require_variance(equations, model, candidate_ids, groups.names)
    reliability = alone = equations.reliabilities(model)
    table, apart = _table(candidate_ids, reliability), model
    if len(groups.names) > 1:
        apart = replace(model, correlations=np.eye(len(groups.names)))
        alone = equations.reliabilities(apart)
        table.insert(1, "population", np.array(groups.names)[model.candidates])
        table["accuracy_own_population"] = np.sqrt(alone)

    overview = overview_of(groups.names, model, reliability, alone)
    forecasts = {}
    if needed(FITTED_FORMULA, "The forecast for more records", notes):
        forecasts = _forecasts(equations, apart, alone, groups.names, halves)
    found, said = segments.fitted(overview), None
    if details := question.details or bool(expected):
        found += segments.estimates(equations, model, groups.names, expected)
        table = table.assign(**_relatives(equations, reference_ids))
    me = segments.as_table(found)
    if details:
        said = segments.formula_accuracies(me, model, groups.names, markers)
    return reported(table, overview, model, forecasts, markers, notes, me, said)


def _by_single_step(question: Question, source: Genotypes | Relationships) -> CandidateReport:
    flag = option("single_step", True)
    if question.pedigree is None or question.reference is None:
        raise InputError(
            f"{flag} needs {option('pedigree')}, and {option('reference')} to list everyone with "
            "a record, genotyped or not."
        )
    if question.populations is not None:
        raise InputError(f"{flag} is for one population. Leave out {option('populations')}.")
    combined = Combined(question.pedigree, source.ids, source.name)
    roles = assign(combined.ids, combined.name, question.candidates.ids, question.reference)
    model = model_of(Populations.one(len(combined.ids)), roles, question.h2, question.rg)
    rows, notes, markers = (roles.reference, roles.candidates), [*source.notes], None
    if isinstance(source, Genotypes):
        markers = Markers(source, filters=question.filters)
        genomic = partial(related_by_markers, source, markers, notes)
    else:
        genomic = partial(Blocks.of, source.matrix)
    equations = ByIndividuals(combined.blocks(genomic, *rows))
    reliability = equations.reliabilities(model)
    without = ByIndividuals(combined.expected(*rows)).reliabilities(model)

    table = _table(combined.ids[roles.candidates], reliability).assign(
        accuracy_without_genotypes=np.sqrt(without),
        genotyped=np.isin(roles.candidates, combined.genotyped),
    )
    if question.details:
        table = table.assign(**_relatives(equations, combined.ids[roles.reference]))
    notes, forecast = [*notes, *combined.notes, *roles.notes], None
    typed, records = table["genotyped"].to_numpy(), np.isin(rows[0], combined.genotyped).sum()
    if typed.any() and needed(BASELINE_FORMULA, "The forecast for more genotypes", notes):
        means = float(without[typed].mean()), float(reliability[typed].mean())
        forecast = from_single_step(int(records), float(model.h2[0]), *means)
    overview = overview_of(["all"], model, reliability)
    used = int(markers.kept.sum()) if markers else None
    return reported(table, overview, model, {"all": forecast} if forecast else {}, used, notes)


def _table(ids: Ids, reliability: Floats) -> pd.DataFrame:
    return pd.DataFrame({"id": ids, "accuracy": np.sqrt(reliability), "reliability": reliability})


def _set_up(
    source: Genotypes | Relationships,
    roles: Roles,
    groups: Populations,
    filters: MarkerFilters,
    halves: Halves,
    notes: list[str],
) -> tuple[Equations, int | None]:
    """The smaller set of equations, and the number of markers used."""
    records, chosen = len(roles.reference), len(roles.candidates)
    order = records
    if isinstance(source, Genotypes):
        order = min(records, source.shape[1] * len(groups.names))
    if order > MOST_EQUATIONS:
        raise InputError(
            f"candidates solves up to {MOST_EQUATIONS:,} equations, one for each individual in the "
            f"reference or for each marker in each population, but this takes {order:,}. Use the "
            "latest generations, or fewer markers."
        )
    job = f"The accuracy of {counted(chosen, 'candidate')} from {records:,} individuals"
    if isinstance(source, Relationships):
        blocks = source.matrix.itemsize * records * (records + chosen)
        memory.require(blocks + ByIndividuals.working_bytes(records), job)
        return ByIndividuals(Blocks.of(source.matrix, roles.reference, roles.candidates)), None
    individuals, count = source.shape
    advice = "Use fewer individuals or markers"
    markers = Markers(source, groups.number, filters)
    by_markers = ByMarkers.working_bytes(count, len(groups.names))
    by_individuals = genomic_bytes(individuals, records, chosen)
    by_individuals += ByIndividuals.working_bytes(records)
    equations: Equations
    if order < records or 2 * by_markers < by_individuals:
        memory.require(by_markers + genomic_bytes(individuals, 0), job, advice)
        for _ in markers.scan("Counting alleles"):
            pass
        firsts = [draws[0] for draws in halves.values()]
        equations = ByMarkers(markers, roles.reference, roles.candidates, firsts)
    else:
        memory.require(by_individuals, job, advice)
        equations = ByIndividuals(genomic_blocks(markers, roles.reference, roles.candidates))
    notes += marker_notes(source, markers, np.r_[roles.reference, roles.candidates])
    return equations, int(markers.kept.sum())


def _require_variance(
    equations: Equations, model: PopulationModel, ids: Ids, names: list[str]
) -> None:
    for number in np.unique(model.reference):
        if not equations.reference_diagonal[model.reference == number].any():
            raise InputError(f"The reference's genotypes do not vary (population {names[number]}).")
    if len(average := ids[equations.candidate_diagonal == 0]):
        raise InputError(
            f"The genotypes of {listing(average)} equal their population's mean at every marker, "
            "so they have no genetic variance and no accuracy. Leave them out of the candidates."
        )


def _random_halves(population: Positions, reference: Ids) -> Halves:
    halves, rng = Halves(), np.random.default_rng(0)
    by_id = np.asarray(reference.argsort())  # So that the order of a file's rows plays no part.
    for number in np.flatnonzero(np.bincount(population) >= 4).tolist():
        members = by_id[population[by_id] == number]
        for draw in range(int(np.clip(2 * _RECORDS_IN_HALVES // len(members), 1, 6))):
            members = members[::-1] if draw % 2 else rng.permutation(members)
            halves.setdefault(number, []).append(np.sort(members[: len(members) // 2]))
    return halves


def _forecasts(
    equations: Equations, model: PopulationModel, whole: Floats, names: list[str], halves: Halves
) -> dict[str, Forecast]:
    """For each population, from its own records: all of them, and their halves."""
    forecasts = {}
    for number, draws in halves.items():
        own = model.candidates == number
        if not whole[own].any():
            continue
        by_reliability = np.flatnonzero(own)[np.argsort(whole[own])]
        sample = by_reliability[:: -(len(by_reliability) // -_CANDIDATES_SAMPLED)]
        means = []
        for half in draws:
            part = replace(
                model, reference=model.reference[half], candidates=model.candidates[sample]
            )
            means.append(equations.part(half, sample).reliabilities(part).mean())
        mean, share = float(whole[own].mean()), float(np.mean(means) / whole[sample].mean())
        records = int((model.reference == number).sum())
        if found := from_reliabilities(records, float(model.h2[number]), mean, share * mean):
            forecasts[names[number]] = found
    return forecasts


def _relatives(equations: Equations, reference: Ids) -> dict[str, Any]:
    places, values = closest_relatives(equations, RELATIVES)
    columns: dict[str, Any] = {"g_self": equations.candidate_diagonal.astype(float)}
    for rank in range(places.shape[1]):
        columns[f"relative_{rank + 1}"] = reference[places[:, rank]]
        columns[f"relationship_{rank + 1}"] = values[:, rank]
    return columns
