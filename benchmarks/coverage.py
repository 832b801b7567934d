"""How often the audit's 95% intervals cover the truth, in simulated correct evaluations.

    python benchmarks/coverage.py [--replicates 1000] [--seed 0] [WORD ...]

Prints the table of docs/intervals.md, for the scenarios whose names hold every WORD, and exits
with 1 if a target is missed.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from audited import audited, generator, options, print_row, seems_genomic
from exact_runs import ExactRuns
from gpformulas.array_types import Positions
from gpformulas.genetics.simulation import Design, Population, simulate
from gpformulas.studies.audit.compute import assess, pool
from gpformulas.studies.audit.data import BaseAnimals, Relatives

LEAST_COVERAGE = 0.92
WIDEST_BIAS, MEDIAN_BIAS = 1.6, 1.3
# The error variance of about 50 daughters' mean, doubled, in genetic variances.
PROGENY_TESTED = 0.25


@dataclass(frozen=True)
class Scenario:
    name: str
    design: Design
    focal: Literal["youngest", "sires", "few", "one family"] = "youngest"
    given: Literal["pedigree", "A", "G", "G of the focal"] = "pedigree"
    mean_by_generation: bool = False
    base: Literal["founders", "previous", "five"] | None = None
    only_the_best: bool = False
    weighted: bool = False
    pooled: bool = False

    @property
    def is_selected(self) -> bool:
        """If so, the partial run's records made the population, and cannot be drawn again."""
        return self.design.selection or self.only_the_best

    @property
    def replicates_of_a_population(self) -> int:
        return 5 if self.is_selected else 50 if self.design.animals < 1000 else 500


FEW, MANY = Design(sires=10), Design(sires=50)
FEW_SELECTED, MANY_SELECTED = (replace(d, selection=True, dams=100) for d in (FEW, MANY))
PROGENY_TEST = Design(animals=600, sires=60, dams=300, generations=3, males_recorded=False)
LARGE = Design(animals=3000, sires=100, dams=1500, generations=3)
SMALL_FAMILIES = Design(animals=2000, sires=400, dams=1000, generations=2, h2=0.5, genomic=True)
SMALL_GENOME = replace(SMALL_FAMILIES, chromosomes=10)
OVERLAPPING = Design(animals=200, dams=150, generations=10, breeding_life=4, selection=True)
SCENARIOS = [
    Scenario("10 sires", FEW),
    Scenario("50 sires", MANY),
    Scenario("10 sires, selection", FEW_SELECTED),
    Scenario("50 sires, selection", MANY_SELECTED),
    Scenario("50 sires, a few popular, selection", replace(MANY_SELECTED, popular_sires=True)),
    Scenario("10 sires, h² 0.1", replace(FEW, h2=0.1)),
    Scenario("10 sires, h² 0.6", replace(FEW, h2=0.6)),
    Scenario("5 sires, selection, h² 0.6", replace(FEW_SELECTED, sires=5, h2=0.6)),
    Scenario("20 full-sib families, selection", Design(dams=20, selection=True)),
    Scenario("15 generations, 10 sires", replace(FEW, animals=200, dams=100, generations=15)),
    Scenario("20 generations, h² 0.05", Design(100, 10, 50, generations=20, h2=0.05)),
    Scenario("10 overlapping generations, selection", OVERLAPPING),
    Scenario("60 sires focal", PROGENY_TEST, "sires"),
    Scenario("60 sires focal, selection", replace(PROGENY_TEST, selection=True), "sires"),
    Scenario("60 sires focal, weighted", PROGENY_TEST, "sires", weighted=True),
    Scenario("15 animals focal", MANY, "few"),
    Scenario("One sire's offspring focal", replace(FEW, sires=3), "one family"),
    Scenario("3,000 focal, 100 sires", LARGE),
    Scenario("Only females recorded, selection", replace(FEW_SELECTED, males_recorded=False)),
    Scenario("Only the best tenth progeny tested", MANY, only_the_best=True),
    Scenario("Two cut-offs pooled", replace(MANY, sires=20, breeding_life=2), pooled=True),
    Scenario("10 sires, selection, A as a matrix", FEW_SELECTED, given="A"),
    Scenario("Base of founders", FEW_SELECTED, base="founders"),
    Scenario("Base of the previous generation", FEW_SELECTED, base="previous"),
    Scenario("Base of five animals", FEW_SELECTED, base="five"),
    Scenario("A mean for each generation", MANY, mean_by_generation=True),
    *(
        Scenario(f"GBLUP, {name}, {given}", replace(design, genomic=True), focal, given)
        for given in ("G", "pedigree")
        for name, design, focal in [
            ("10 sires", FEW, "youngest"),
            ("50 sires, selection", MANY_SELECTED, "youngest"),
            ("60 sires focal", PROGENY_TEST, "sires"),
        ]
    ),
    Scenario("GBLUP, 10 sires, G of the focal", replace(FEW, genomic=True), given="G of the focal"),
    Scenario("GBLUP, 2,000 focal, 400 sires, pedigree", SMALL_FAMILIES),
    Scenario("The same, 500 loci, pedigree", SMALL_GENOME),
    Scenario("The same, 500 loci, G", SMALL_GENOME, given="G"),
]


def focal_rows(scenario: Scenario, population: Population) -> Positions:
    youngest = np.flatnonzero(population.generation == population.generation[-1])
    sire = population.sire[youngest]
    return {
        "youngest": youngest,
        "sires": np.unique(sire),
        "few": youngest[:15],
        "one family": youngest[sire == sire[0]],
    }[scenario.focal]


def base_rows(scenario: Scenario, population: Population) -> Positions:
    generation = 0 if scenario.base == "founders" else population.generation[-1] - 1
    rows = np.flatnonzero(population.generation == generation)
    return rows[: {None: 0, "five": 5}.get(scenario.base)]


def relatives_of(rows: Positions, scenario: Scenario, population: Population) -> Relatives:
    if scenario.given == "pedigree":
        return Relatives(population.pedigree, rows)
    if scenario.given == "A":
        return Relatives(population.pedigree.among(rows).dense(), np.arange(len(rows)))
    # As a user's G would be: centred on those genotyped, not on the founders.
    Z = population.standardised_genotypes()
    Z = Z[rows] - (Z if scenario.given == "G" else Z[rows]).mean(axis=0)
    return Relatives(Z @ Z.T, np.arange(len(rows)))


def runs_of(
    scenario: Scenario, population: Population, wanted: Positions
) -> tuple[ExactRuns, Positions]:
    """The runs, and how many records there are up to each generation."""
    design, generation = population.design, population.generation
    recorded, young = design.males_recorded | ~population.male, generation == generation[-1]
    errors = np.full(len(generation), (1 - design.h2) / design.h2)
    if scenario.only_the_best:
        early = population.evaluate(~young)
        recorded &= ~young | (early > np.quantile(early[young], 0.9))
        errors[young] = PROGENY_TESTED
    records = np.flatnonzero(recorded)
    classes = generation[records] * scenario.mean_by_generation
    runs = ExactRuns(population, records, errors[records], classes, wanted)
    return runs, np.bincount(generation[records]).cumsum()


def replicates(scenario: Scenario, rng: np.random.Generator) -> Iterator[dict]:
    """Estimates and intervals, by column and part, from one population with fresh records."""
    population = simulate(scenario.design, int(rng.integers(2**32)))
    rows, others = focal_rows(scenario, population), base_rows(scenario, population)
    # Each cut-off has its focal animals, and the last generation whose records it keeps.
    cutoffs = [(rows, -2), *[(rows - scenario.design.animals, -3)] * scenario.pooled]
    parents = np.stack([population.sire, population.dam])
    wanted = np.unique(np.concatenate([others, *(r for r, _ in cutoffs), *parents[:, rows]]))
    runs, counts = runs_of(scenario, population, wanted[wanted >= 0])
    focal = relatives_of(rows, scenario, population)
    relatives = [focal, *(Relatives(focal.source, earlier) for earlier, _ in cutoffs[1:])]
    of_base = Relatives(population.pedigree, others)
    known = {last: runs.reliabilities(counts[last]) for last in (-1, -2, -3)[: len(cutoffs) + 1]}
    errors = np.mean([runs.error_variance(each) for each, _ in cutoffs])
    for _ in range(scenario.replicates_of_a_population):
        runs.redraw(counts[-2] * scenario.is_selected, rng)
        whole, audits = runs.ebvs(counts[-1]), []
        for (chosen, last), related in zip(cutoffs, relatives, strict=True):
            partial, base = runs.ebvs(counts[last]), None
            if scenario.base:
                base = BaseAnimals((whole - partial)[others], of_base)
                partial += base.change.mean()
            both = pd.DataFrame({"partial": known[last][chosen], "whole": known[-1][chosen]})
            gain = (both.whole - both.partial).to_numpy()
            audits.append(
                audited(
                    {"partial": partial[chosen], "whole": whole[chosen]},
                    relatives=related,
                    parents=parents[:, chosen],
                    genomic=scenario.design.genomic
                    or seems_genomic(partial, chosen, parents[:, chosen]),
                    base=base,
                    reliabilities=both,
                    weights=gain if scenario.weighted else None,
                )
            )
        (audit,) = pool([each.data for each in audits]) or audits
        yield summary(audit, errors)


def summary(audit, error_variance: float) -> dict:
    (group,), data = audit.groups, audit.data
    blind = assess(replace(data, reliabilities=None, parents=None)).groups[0]
    figures = {
        "slope": group.figures["lr_dispersion"],
        "bias": blind.figures["lr_bias"],
        "known bias": group.figures["lr_bias"],
        "reliability": group.figures["lr_reliability"],
        "selected": group.figures["lr_reliability_selected"],
        "ratio": group.figures["lr_accuracy_ratio"],
    }
    if group.within:
        figures["within"] = group.within[0].figures["lr_dispersion"]
    found = {
        (name, part): getattr(figure, part)
        for name, figure in figures.items()
        for part in ("value", "low", "high")
    }
    strata = np.zeros(len(data.focal), int) if data.pooled is None else data.pooled
    for run in ("partial", "whole"):
        each = data.focal[run].to_numpy()
        variances = [np.cov(each[strata == k], aweights=data.weights) for k in np.unique(strata)]
        found["true", run] = np.mean(variances)
    spread = 1 + group.numbers["F_mean"] - group.numbers["A_mean"]
    return found | {("true", "errors"): error_variance, ("true", "base"): spread}


def measure(scenario: Scenario, count: int, seed: int) -> dict[str, float]:
    """Shares covered, and mean widths over the width that the estimates' own spread calls for."""
    rng = generator(seed, scenario.name)
    populations = range(-(-count // scenario.replicates_of_a_population))
    table = pd.DataFrame(
        [row for _ in populations for row in replicates(scenario, rng)], dtype=float
    )
    table.columns = pd.MultiIndex.from_tuples(table.columns)
    # For BLUP the variance of the EBVs is their covariance with the true values.
    true = table["true"].mean()
    truths = {"slope": 1, "within": 1, "bias": 0, "known bias": 0} | {
        "reliability": true["partial"] / true["base"],
        "selected": true["partial"] / (true["whole"] + true["errors"]),
        "ratio": np.sqrt(true["partial"] / true["whole"]),
    }
    result = {}
    for name, truth in truths.items():
        if name in table and len(given := table[name].dropna()) > len(table) / 2:
            result[name] = ((given.low <= truth) & (truth <= given.high)).mean()
            result[f"{name} width"] = (given.high - given.low).mean() / 3.92 / given.value.std()
    return result


COLUMNS = {
    "slope": "Slope",
    "within": "Within sires",
    "bias": "Bias",
    "known bias": "With reliabilities",
    "reliability": "Reliability",
    "selected": "Under selection",
    "ratio": "Ratio",
}


def cell(scenario: Scenario, result: dict[str, float], name: str) -> str:
    """In bold if it misses its target."""
    if name not in result:
        return "–"
    width = result[f"{name} width"]
    text = f"{100 * result[name]:.0f}" + f" ×{width:.2f}" * (
        name in ("slope", "bias", "known bias")
    )
    too_wide = name == "known bias" and width > WIDEST_BIAS and not scenario.mean_by_generation
    return f"**{text}**" if too_wide or result[name] < LEAST_COVERAGE else text


def main() -> int:
    given, widths, missed = options(__doc__, 1000), [], False
    print_row("Scenario", *COLUMNS.values(), header=True)
    for scenario in SCENARIOS:
        if all(word in scenario.name for word in given.words):
            result = measure(scenario, given.replicates, given.seed)
            cells = [cell(scenario, result, name) for name in COLUMNS]
            print_row(scenario.name, *cells)
            missed |= "**" in "".join(cells)
            widths.append(result.get("known bias width"))
    median = pd.Series(widths, dtype=float).median()
    print(f"\nMedian width of bias with reliabilities: ×{median:.2f}")
    return int(missed or median > MEDIAN_BIAS)


if __name__ == "__main__":
    sys.exit(main())
