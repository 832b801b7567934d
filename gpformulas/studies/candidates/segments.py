"""Me by each estimator from data, and what the population formulas say with each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted
from gpformulas.genetics import segments
from gpformulas.genetics.reliability import Equations, PopulationModel
from gpformulas.genetics.symmetric import submatrix
from gpformulas.readers.ids import Ids, lookalikes, positions
from gpformulas.readers.pedigrees import Parentage
from gpformulas.readers.relationships import Relationships
from gpformulas.registry import formulas
from gpformulas.studies.pedigrees import pedigree_of
from gpformulas.studies.population_formulas import population_formulas

FITTED = "Fitted to the reliabilities"
WITHIN = "Variance in the reference"
ACROSS = "Variance, reference by candidates"
EIGENVALUES = "Eigenvalues holding 98%"

# This many individuals give millions of pairs, which settles a variance.
SAMPLE = 3000


class Estimate(NamedTuple):
    reference: str
    candidates: str
    estimator: str
    Me: float | None
    basis: str


@dataclass(frozen=True)
class Expected:
    """A, the relationships that a pedigree leads one to expect. A row is -1 where it has none."""

    reference: Positions
    candidates: Positions
    among: Callable[[Positions], Floats]
    notes: list[str]


def expected_from(found: Parentage | Relationships, reference: Ids, candidates: Ids) -> Expected:
    """From a pedigree or from its relationship matrix."""
    if isinstance(found, Parentage):
        lineage = pedigree_of(found)

    def among(rows: Positions) -> Floats:
        if isinstance(found, Relationships):
            return submatrix(found.matrix, rows, rows)
        return lineage.among(rows).dense()

    name, ids, notes = found.name, found.ids, []
    wanted = reference.append(candidates)
    rows = positions(wanted, ids)
    if len(absent := wanted[rows < 0]):
        sentence = (
            f"{len(absent):,} of the {len(wanted):,} individuals, such as {absent[0]}, are not in "
            f"{name}, so G − A leaves them out. {lookalikes(absent, ids)}"
        ).strip()
        if (rows[: len(reference)] >= 0).sum() < 3:
            raise InputError(sentence)
        notes.append(sentence)
    return Expected(rows[: len(reference)], rows[len(reference) :], among, notes)


def fitted(overview: pd.DataFrame) -> list[Estimate]:
    fits = overview.dropna(subset="Me")
    basis = "Gives the candidates' mean reliability, at this number of records"
    return [
        Estimate(n, n, FITTED, me, basis)
        for n, me in zip(fits["population"], fits["Me"], strict=True)
    ]


def as_table(found: list[Estimate]) -> pd.DataFrame:
    return pd.DataFrame(found, columns=Estimate._fields).astype({"Me": float})


def estimates(
    equations: Equations, model: PopulationModel, names: list[str], expected: Expected | None
) -> Iterator[Estimate]:
    """For each reference population: within it, and with each population of candidates."""
    of = "G − A" if expected else "G alone"
    for number in np.unique(model.reference):
        name, members = names[number], np.flatnonzero(model.reference == number)
        product = equations.cross_product(members)
        how = "Counted" if len(product) <= segments.LARGEST_EXACT_ORDER else "Estimated"
        count = segments.from_eigenvalues(product)
        basis = f"{how} in G of {counted(len(members), 'individual')}"
        yield Estimate(name, name, EIGENVALUES, count, basis)

        sample = _sample(members, expected.reference if expected else None)
        deviations = _within(equations, sample, expected)
        pairs = f"1/var of {of}, over {deviations.size:,} pairs"
        yield Estimate(name, name, WITHIN, segments.from_variance(deviations), pairs)
        for target in np.unique(model.candidates):
            chosen = np.flatnonzero(model.candidates == target)
            chosen = _sample(chosen, expected.candidates if expected else None)
            deviations = _across(equations, chosen, sample, expected)
            pairs = f"1/var of {of}, over {deviations.size:,} pairs"
            yield Estimate(name, names[target], ACROSS, segments.from_variance(deviations), pairs)


def _sample(places: Positions, pedigree_rows: Positions | None) -> Positions:
    if pedigree_rows is not None:
        places = places[pedigree_rows[places] >= 0]
    if len(places) <= SAMPLE:
        return places
    return np.sort(np.random.default_rng(0).choice(places, SAMPLE, replace=False))


def _within(equations: Equations, reference: Positions, expected: Expected | None) -> Floats:
    if len(reference) < 2:
        return np.empty(0)
    deviations = _per_mean_diagonal(equations.among(reference))
    if expected:
        deviations -= _per_mean_diagonal(expected.among(expected.reference[reference]))
    return np.extract(np.tri(len(reference), k=-1, dtype=bool), deviations)


def _across(
    equations: Equations, candidates: Positions, reference: Positions, expected: Expected | None
) -> Floats:
    if not len(candidates) or not len(reference):
        return np.empty(0)
    diagonal = np.r_[
        equations.candidate_diagonal[candidates], equations.reference_diagonal[reference]
    ]
    deviations: Floats = equations.across(candidates, reference) / diagonal.mean()
    if expected:
        rows = np.r_[expected.candidates[candidates], expected.reference[reference]]
        deviations -= _per_mean_diagonal(expected.among(rows))[: len(candidates), len(candidates) :]
    return deviations


def _per_mean_diagonal(matrix: Floats) -> Floats:
    scaled: Floats = matrix / matrix.diagonal().mean()
    return scaled


def formula_accuracies(
    me: pd.DataFrame, model: PopulationModel, names: list[str], markers: int | None
) -> pd.DataFrame:
    """Each formula with each Me, for every population of candidates that it applies to."""
    rows: list[tuple[str, str, str, float]] = []
    sizes = np.bincount(model.reference, minlength=len(names))
    for target in np.unique(model.candidates):
        name = names[target]
        own = me[(me["reference"] == name) & (me["candidates"] == name)].dropna()
        known = {"N": sizes[target], "h2": model.h2[target], "M": markers}
        for each in population_formulas(markers_known=markers is not None):
            for estimator, segments_found in zip(own["estimator"], own["Me"], strict=True):
                accuracy = float(each.accuracy(**known, Me=segments_found))
                rows.append((name, each.formula.name, estimator, accuracy))
        if arguments := _two_populations(me, model, names, int(target)):
            accuracy = float(formulas["wientjes2016"].evaluate(arguments).values)
            rows.append((name, "wientjes2016", ACROSS, accuracy))
    return pd.DataFrame(rows, columns=["population", "formula", "estimator", "accuracy"])


def _two_populations(
    me: pd.DataFrame, model: PopulationModel, names: list[str], target: int
) -> dict[str, Any] | None:
    """The arguments of wientjes2016, where one or two populations hold the records."""
    sources, sizes = np.unique(model.reference, return_counts=True)
    if len(names) == 1 or len(sources) > 2 or "wientjes2016" not in formulas:
        return None
    shared = me[(me["estimator"] == ACROSS) & (me["candidates"] == names[target])]["Me"]
    a, b, rg = sources[0], sources[-1], model.correlations
    return {
        "N_A": sizes[0],
        "N_B": sizes[1:].sum(),
        "h2_A": model.h2[a],
        "h2_B": model.h2[b],
        "Me_AC": shared.iloc[0],
        "Me_BC": shared.iloc[-1],
        "rG_AB": rg[a, b],
        "rG_AC": rg[a, target],
        "rG_BC": rg[b, target],
    }
