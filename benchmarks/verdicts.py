"""How often the audit gives each verdict, to correct evaluations and to each kind of fault.

    python benchmarks/verdicts.py [--replicates 300] [--seed 0] [WORD ...]

Prints the table of docs/intervals.md, for the cases whose names hold every WORD, and exits with 1
if a target is missed. Without selection each size has one pedigree, on which genes and records
are drawn afresh.
"""

import sys
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd
from scipy.linalg import cho_factor, cho_solve

from audited import audited, generator, options, print_row, seems_genomic
from gpformulas.array_types import Floats
from gpformulas.genetics.pedigree import Pedigree
from gpformulas.genetics.simulation import Design, blup, simulate
from gpformulas.studies.audit.compute import verdicts
from gpformulas.studies.audit.data import Relatives

SIZES = (1000, 4000, 10_000)
HERDS = 40
MOST_FALSE_ALARMS, MOST_FALSELY_SOUND, LEAST_SOUND = 0.07, 0.05, 0.8


@dataclass(frozen=True)
class Evaluation:
    """How the data arise, and what the model takes them for. Phenotypic variance is 1/0.3."""

    true_h2: float = 0.3
    h2: float = 0.3
    wrong_sires: float = 0
    trend: float = 0
    """Of the environment, in genetic SD a generation."""
    genomic: bool = False
    shuffled: bool = False
    breeds: int = 1
    crossbred: float = 0
    selection: bool = False
    sires_are_focal: bool = False


@dataclass(frozen=True)
class Case:
    name: str
    evaluation: Evaluation = Evaluation()
    correct: bool = False
    inflation: float = 1
    scale: float = 1
    named: bool = False
    bad_herd: float | None = None
    """How far one herd's partial EBVs are too high. None for an audit without groups."""


TWO_BREEDS = Evaluation(breeds=2)
CASES = [
    Case("Correct", correct=True),
    Case("Correct GBLUP", Evaluation(genomic=True), correct=True),
    Case("Correct, selection", Evaluation(selection=True), correct=True),
    Case("Correct, their sires focal", Evaluation(sires_are_focal=True), correct=True),
    Case("Correct, two breeds named", TWO_BREEDS, correct=True, named=True),
    Case("Correct, two breeds", TWO_BREEDS, correct=True),
    Case("Correct, 40 herds", correct=True, bad_herd=0),
    Case("One herd of 40 up 0.5 SD", bad_herd=0.5),
    Case("Partial × 1.35", inflation=1.35),
    Case("Partial × 0.79", inflation=0.79),
    Case("Two breeds, × 1.5", TWO_BREEDS, inflation=1.5),
    Case("The same, 30% crossbred", replace(TWO_BREEDS, crossbred=0.3), inflation=1.5),
    Case("h² 0.3 for 0.18", Evaluation(true_h2=0.18)),
    Case("The same, selection", Evaluation(true_h2=0.18, selection=True)),
    Case("The same, their sires focal", Evaluation(true_h2=0.18, sires_are_focal=True)),
    Case("h² 0.2 for 0.3", Evaluation(h2=0.2)),
    Case("50% wrong sires", Evaluation(wrong_sires=0.5)),
    Case("Shuffled genotypes", Evaluation(genomic=True, shuffled=True)),
    Case("A missing trend", Evaluation(trend=0.5)),
    Case("Both runs × 1.35", scale=1.35),
]


class Herd:
    """Three generations with 25 offspring to a sire, the youngest focal. Breeds are 3 SD apart."""

    def __init__(self, size: int, evaluation: Evaluation, rng: np.random.Generator) -> None:
        self.evaluation, self.rng, each = evaluation, rng, size // evaluation.breeds
        design = Design(each, each // 25, each // 2, 3, h2=evaluation.true_h2, chromosomes=1)
        if evaluation.genomic or evaluation.selection:
            design = replace(design, chromosomes=20, selection=evaluation.selection)
        self.line = simulate(design, int(rng.integers(2**32)))
        generation = np.tile(self.line.generation, evaluation.breeds)
        breed = np.arange(3 * size) // (3 * each)
        parents = np.tile([self.line.sire, self.line.dam], evaluation.breeds)
        parents = np.where(parents < 0, -1, parents + 3 * each * breed)
        self.generation, self.focal = generation, np.flatnonzero(generation == 2)
        crossed = self.focal[rng.random(size) < evaluation.crossbred]
        parents[1, crossed] = (parents[1, crossed] + 3 * each) % (3 * size)
        self.breed_effect = 3 * breed[parents[:, self.focal]].mean(axis=0)
        self.true_A = Pedigree(*parents).among(np.arange(3 * size))
        for rows in (self.focal, np.flatnonzero(generation == 1)):
            wrong = rows[rng.random(size) < evaluation.wrong_sires]
            parents[0, wrong] = rng.permutation(parents[0, wrong])
        if evaluation.sires_are_focal:
            self.focal = np.unique(parents[0, self.focal])
            self.breed_effect = np.zeros(len(self.focal))
        pedigree = Pedigree(*parents)
        self.A, self.relatives = (
            pedigree.among(np.arange(3 * size)),
            Relatives(pedigree, self.focal),
        )
        self.parents = parents[:, self.focal]
        self.herds = pd.DataFrame({"herd": rng.integers(HERDS, size=size).astype(str)})

    def replicate(self) -> dict[str, Floats]:
        """Everyone's true values, corrected phenotypes and EBVs."""
        evaluation, rng = self.evaluation, self.rng
        if evaluation.selection:
            true, errors = self.line.true, self.line.phenotype - self.line.true
        else:
            effects = rng.standard_normal(self.line.genotypes.shape[1])
            true = self.markers @ effects if evaluation.genomic else self.true_A.draw(rng)
            errors = rng.normal(0, np.sqrt(1 / evaluation.true_h2 - 1), len(true))
        true, phenotype = np.sqrt(evaluation.true_h2 / 0.3) * np.array([true, true + errors])
        records = phenotype + evaluation.trend * self.generation
        runs = {"partial": self._run(records, 2), "whole": self._run(records, 3)}
        return runs | {"true": true, "phenotype": phenotype}

    @cached_property
    def markers(self) -> Floats:
        return self.line.standardised_genotypes()

    @cached_property
    def _marker_equations(self) -> tuple[Floats, dict[int, tuple]]:
        Z, h2 = self.markers, self.evaluation.h2
        Z = self.rng.permutation(Z) if self.evaluation.shuffled else Z
        ridge = (1 - h2) / h2 * np.eye(Z.shape[1])
        known = {count: Z[self.generation < count] for count in (2, 3)}
        return Z, {g: cho_factor(len(z) * np.cov(z.T, ddof=0) + ridge) for g, z in known.items()}

    def _run(self, records: Floats, generations: int) -> Floats:
        rows, h2 = np.flatnonzero(self.generation < generations), self.evaluation.h2
        if not self.evaluation.genomic:
            return blup(self.A, rows, records[rows], (1 - h2) / h2, tolerance=1e-4)
        Z, factors = self._marker_equations
        centred = records[rows] - records[rows].mean()
        return Z @ cho_solve(factors[generations], centred @ Z[: len(rows)])


@cache
def replicates_of(size: int, evaluation: Evaluation, count: int, seed: int) -> list[tuple]:
    """The focal animals' columns and what else the audit gets. Cases share them."""
    rng, found = generator(seed, f"{size} {evaluation}"), []
    for _ in range(count):
        if evaluation.selection or not found:
            herd = Herd(size, evaluation, rng)
        everyone = herd.replicate()
        known = {
            "relatives": herd.relatives,
            "parents": herd.parents,
            "genomic": seems_genomic(everyone["partial"], herd.focal, herd.parents),
            "phenotypes_can_judge": not evaluation.sires_are_focal,
            "numbers": {"var_g": evaluation.h2 / 0.3},
        }
        columns = {name: values[herd.focal] for name, values in everyone.items()}
        found.append((columns, known, herd.breed_effect, herd.herds))
    return found


def outcome(
    case: Case, columns: dict, known: dict, breed_effect: Floats, herds: pd.DataFrame
) -> dict:
    partial, true = columns["partial"] * case.inflation * case.scale, columns["true"]
    if case.named:
        known = known | {"populations": pd.DataFrame({"breed": breed_effect})}
    if case.bad_herd is not None:
        partial = partial + case.bad_herd * (herds.herd == "0").to_numpy()
        known = known | {"groups": herds}
    given = {
        "partial": partial,
        "whole": columns["whole"] * case.scale,
        "phenotype": columns["phenotype"],
    }
    everyone, *groups = audited({n: v + breed_effect for n, v in given.items()}, **known).groups
    of_runs = ("lr_bias", "lr_dispersion")
    alarmed = {g.level for g in groups for n in of_runs if g.figures[n].verdict in verdicts.ALARMS}
    slope = everyone.figures["lr_dispersion"].verdict
    return {
        "covariance": np.cov(true, partial)[0, 1],
        "variance": partial.var(ddof=1),
        "True bias": np.mean(partial - true),
        "Fault": slope in verdicts.FAULTS,
        "Suspect": slope == verdicts.SUSPECT,
        "Uncertain": slope == verdicts.UNCERTAIN,
        "Agree": slope == verdicts.RUNS_AGREE,
        "Sound": slope == verdicts.SOUND,
        "Bias": everyone.figures["lr_bias"].verdict in verdicts.ALARMS,
        "Phenotypes": everyone.figures["phenotype_dispersion"].verdict in verdicts.ALARMS,
        "Herd": ("0" in alarmed if case.bad_herd else bool(alarmed)) if groups else np.nan,
    }


def misses(case: Case, size: int, shares: "pd.Series[float]") -> bool:
    if case.correct:
        alarms = [shares.Fault + shares.Suspect, shares.Bias, shares.Phenotypes, shares.Herd]
        are_alike = case.named or case.evaluation.breeds == 1
        can_be_sound = size == max(SIZES) and are_alike and not case.evaluation.sires_are_focal
        too_seldom = can_be_sound and shares.Sound < LEAST_SOUND
        return np.nanmax(alarms) > MOST_FALSE_ALARMS or too_seldom
    # Scaling both runs leaves their slope as it was: only phenotypes can show it.
    return (
        case.scale == 1
        and abs(shares.covariance / shares.variance - 1) > 0.25
        and shares.Sound > MOST_FALSELY_SOUND
    )


def main() -> int:
    given, missed = options(__doc__, 300), False
    slope = ["Fault", "Suspect", "Uncertain", "Agree", "Sound"]
    alarms = ["Bias", "Phenotypes", "Herd"]
    sizes = [f"{size:,} young" for size in SIZES]
    print_row("Case", "True slope, bias", *sizes, header=True)
    for case in CASES:
        if all(word in case.name for word in given.words):
            cells = []
            for size in SIZES:
                runs = replicates_of(size, case.evaluation, given.replicates, given.seed)
                shares = pd.DataFrame([outcome(case, *each) for each in runs], dtype=float).mean()
                bold = "**" * bool(misses(case, size, shares))
                parts = (shares[names].dropna() for names in (slope, alarms))
                text = "; ".join("/".join(f"{100 * x:.0f}" for x in part) for part in parts)
                cells.append(bold + text + bold)
                missed |= bool(bold)
            truth = f"{shares.covariance / shares.variance:z.2f}, {shares['True bias']:z.2f}"
            print_row(case.name, truth, *cells)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
