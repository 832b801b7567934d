"""How often `compare` names a winner, in simulated herds whose true values are known.

    python benchmarks/winners.py [--replicates 400] [--seed 0] [WORD ...]

Prints a table for the herds whose names hold every WORD, and exits with 1 if a rate misses its
criterion by more than chance.
"""

import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.sparse.linalg import aslinearoperator

from audited import options, print_row
from gpformulas.array_types import Floats
from gpformulas.genetics.comparing import contest_of_runs, contest_on_phenotypes, overall_winner
from gpformulas.genetics.kinship import Kinship
from gpformulas.genetics.simulation import Design, Population, blup, simulate
from gpformulas.genetics.single_step import SingleStep

Model = Callable[[Population, np.random.Generator], Callable[..., Floats]]
"""Gives the function from who is recorded to everyone's EBV."""


def gblup(herd: Population, rng: np.random.Generator) -> Callable[..., Floats]:
    return herd.evaluate


def pedigree(herd: Population, rng: np.random.Generator) -> Callable[..., Floats]:
    return replace(herd, design=replace(herd.design, genomic=False)).evaluate


def shuffled(herd: Population, rng: np.random.Generator) -> Callable[..., Floats]:
    return replace(herd, genotypes=rng.permutation(herd.genotypes)).evaluate


def on_a_panel(herd: Population, rng: np.random.Generator) -> Population:
    kept = rng.random(len(herd.founder_frequencies)) < 0.8
    frequencies = herd.founder_frequencies[kept]
    return replace(herd, genotypes=herd.genotypes[:, kept], founder_frequencies=frequencies)


def panel(herd: Population, rng: np.random.Generator) -> Callable[..., Floats]:
    return on_a_panel(herd, rng).evaluate


def panel_with_wrong_h2(herd: Population, rng: np.random.Generator) -> Callable[..., Floats]:
    return panel(replace(herd, design=replace(herd.design, h2=0.5)), rng)


def single_step(herd: Population, rng: np.random.Generator) -> Callable[..., Floats]:
    everyone, h2 = np.arange(len(herd.sire)), herd.design.h2
    genotyped = everyone[herd.male & (herd.generation >= herd.generation[-1] - 1)]
    Z = on_a_panel(herd, rng).standardised_genotypes()[genotyped]
    H = aslinearoperator(SingleStep(herd.pedigree, genotyped, Z @ Z.T).blocks(everyone).among)
    return lambda known: blup(H, everyone[known], herd.phenotype[known], (1 - h2) / h2)


@dataclass(frozen=True)
class Match:
    """`most` bounds how often either wins if they are equal, or else how often the first does."""

    name: str
    first: Model
    second: Model
    least: float = 0
    most: float = 1


@dataclass(frozen=True)
class Herd:
    name: str
    design: Design
    matches: tuple[Match, ...]
    sires_are_focal: bool = False
    given_g: bool = False


BETTER = Match("GBLUP against pedigree BLUP", gblup, pedigree)
SHUFFLED = Match("Shuffled genotypes against pedigree BLUP", shuffled, pedigree, most=0.01)
EQUAL = Match("Two equal panels", panel, panel, most=0.07)
WRONG_H2 = Match("Two equal panels, both with h² 0.5", *[panel_with_wrong_h2] * 2, most=0.07)
STEPS = Match("Two equal single steps", single_step, single_step, most=0.07)

USUAL = Design(
    animals=500, sires=30, dams=250, chromosomes=10, markers_per_chromosome=60, genomic=True
)
TESTED = replace(USUAL, animals=600, sires=60, dams=300, generations=3, males_recorded=False)
FEW_LOCI = replace(USUAL, markers_per_chromosome=22)
HERDS = [
    Herd("Young animals", USUAL, (replace(BETTER, least=0.8), SHUFFLED, EQUAL, WRONG_H2)),
    Herd("Young animals, half genotyped", replace(USUAL, generations=3), (STEPS,)),
    Herd("Under selection", replace(USUAL, selection=True), (BETTER, SHUFFLED, EQUAL)),
    Herd("60 sires", TESTED, (BETTER, replace(SHUFFLED, most=0.025), EQUAL), sires_are_focal=True),
    Herd("220 loci", FEW_LOCI, (EQUAL,)),
    Herd("220 loci, with G", FEW_LOCI, (EQUAL,), given_g=True),
]


def replicate(setting: Herd, seed: int) -> list[list[float]]:
    """For each match, both true accuracies, and the winner without and with phenotypes."""
    herd, rng = simulate(setting.design, seed), np.random.default_rng([seed, 1])
    young = herd.generation == herd.generation[-1]
    focal = np.unique(herd.sire[young]) if setting.sires_are_focal else np.flatnonzero(young)
    Z = herd.standardised_genotypes()[focal]
    kinship = Kinship(Z @ Z.T if setting.given_g else herd.pedigree.among(focal))

    def runs(model: Model) -> tuple[Floats, Floats]:
        evaluate = model(herd, rng)
        return evaluate(~young)[focal], evaluate(np.ones_like(young))[focal]

    rival, results = cache(runs), []
    for match in setting.matches:
        partials, wholes = zip(runs(match.first), rival(match.second), strict=True)
        contests = [contest_of_runs(partials, wholes, kinship), None]
        if contests[0] and not setting.sires_are_focal:
            contests[1] = contest_on_phenotypes(partials, herd.phenotype[focal], kinship)
        winners = overall_winner(contests[0]), overall_winner(*contests)
        accuracies = [np.corrcoef(partial, herd.true[focal])[0, 1] for partial in partials]
        results.append([*accuracies, *(np.nan if w is None else w for w in winners)])
    return results


def main() -> int:
    given = options(__doc__, 400)
    print_row(
        "Focal", "Models", "True accuracies", "First, second wins", "With phenotypes", header=True
    )
    failed = False
    for herd in (each for each in HERDS if all(word in each.name for word in given.words)):
        seeds = np.random.SeedSequence([given.seed, zlib.crc32(herd.name.encode())])
        found = np.array([replicate(herd, s) for s in seeds.generate_state(given.replicates)])
        for match, results in zip(herd.matches, found.transpose(1, 2, 0), strict=True):
            cells = [herd.name, match.name, "{:.2f}, {:.2f}".format(*results[:2].mean(axis=1))]
            for winners in results[2 : 4 - herd.sires_are_focal]:
                first, second = np.mean(winners == 0), np.mean(winners == 1)
                rate = first + second * (match.first is match.second)
                bound = np.clip(rate, match.least, match.most)
                missed = abs(rate - bound) > 2 * np.sqrt(bound * (1 - bound) / len(winners))
                cells.append(f"{first:.1%}, {second:.1%}" + " **missed**" * bool(missed))
                failed |= bool(missed)
            print_row(*cells, *[""] * herd.sires_are_focal)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
