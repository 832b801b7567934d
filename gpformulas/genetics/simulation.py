"""A small breeding population whose true values are known, and correct evaluations of it.

The trait is additive, with a genetic variance of 1 among the founders.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator, aslinearoperator, cg

from gpformulas.array_types import Floats, Mask, Positions
from gpformulas.genetics.pedigree import Pedigree, Relationships

Alleles = NDArray[np.int8]


@dataclass(frozen=True)
class Design:
    """A breeding scheme. The counts are for each generation."""

    animals: int = 400
    sires: int = 20
    dams: int = 200
    generations: int = 4
    #: For how many generations an animal can be a parent. Above 1, they overlap.
    breeding_life: int = 1
    h2: float = 0.3
    #: Whether parents are those with the best EBVs, or taken at random.
    selection: bool = False
    #: Whether evaluations are by GBLUP, or by pedigree BLUP.
    genomic: bool = False
    #: Whether a few sires have most of the offspring, as with artificial insemination.
    popular_sires: bool = False
    males_recorded: bool = True
    chromosomes: int = 20
    markers_per_chromosome: int = 50


@dataclass(frozen=True)
class Population:
    """One row for each animal, oldest first. Genotypes count one allele; parents are rows."""

    design: Design
    sire: Positions
    dam: Positions
    genotypes: Alleles
    founder_frequencies: Floats
    true: Floats
    phenotype: Floats

    @property
    def generation(self) -> Positions:
        return np.arange(len(self.sire)) // self.design.animals

    @property
    def male(self) -> Mask:
        male: Mask = np.arange(len(self.sire)) % 2 == 0
        return male

    @property
    def pedigree(self) -> Pedigree:
        return Pedigree(self.sire, self.dam)

    def standardised_genotypes(self) -> Floats:
        """Z such that ZZ′ is the genomic relationship matrix on the founders' base."""
        p = self.founder_frequencies
        scaled: Floats = (self.genotypes - 2 * p) / np.sqrt(2 * p @ (1 - p))
        return scaled

    def evaluate(self, recorded: Mask | bool = True, classes: Positions | None = None) -> Floats:
        """Everyone's BLUP from the `recorded` animals, with one mean or one for each class."""
        n, h2 = len(self.sire), self.design.h2
        rows = np.flatnonzero(recorded & (self.design.males_recorded | ~self.male))
        labels = np.zeros(n, np.intp) if classes is None else classes
        return blup(self._relationships(), rows, self.phenotype[rows], (1 - h2) / h2, labels[rows])

    def _relationships(self) -> "LinearOperator[Any] | Relationships":
        if self.design.genomic:
            Z = self.standardised_genotypes()
            return aslinearoperator(Z) @ aslinearoperator(Z.T)
        return self.pedigree.among(np.arange(len(self.sire)))


def blup(
    K: "LinearOperator[Any] | Relationships",
    rows: Positions,
    records: Floats,
    errors: Floats | float,
    classes: Positions | None = None,
    *,
    tolerance: float = 1e-7,
) -> Floats:
    """Everyone's EBV from the records of `rows`, whose error variances are in genetic ones."""
    n = len(K) if isinstance(K, Relationships) else K.shape[0]
    member = np.unique(np.zeros(len(rows)) if classes is None else classes, return_inverse=True)[1]

    def deviations(values: Floats) -> Floats:
        means: Floats = np.bincount(member, values) / np.bincount(member)
        return values - means[member]

    def ebvs(weights: Floats) -> Floats:
        return np.asarray(K @ np.bincount(rows, weights, n).astype(np.float64), dtype=np.float64)

    # With the means absorbed, BLUP is K·w where (K + λI)·w = y.
    variance = LinearOperator(
        (len(rows), len(rows)),
        lambda weights: deviations(ebvs(weights)[rows] + errors * weights),
        dtype=np.float64,
    )
    return ebvs(cg(variance, deviations(records), rtol=tolerance)[0])


def simulate(design: Design, seed: int) -> Population:
    """Breed the population. Every marker has an effect on the trait."""
    rng = np.random.default_rng(seed)
    size, markers = design.animals, design.chromosomes * design.markers_per_chromosome
    p = rng.uniform(0.1, 0.9, markers)
    effects = rng.standard_normal(markers)
    effects /= np.sqrt(2 * p * (1 - p) @ effects**2)

    def generation(sire: Positions, dam: Positions, haplotypes: Alleles) -> Population:
        genotypes = haplotypes[0] + haplotypes[1]
        true = genotypes @ effects - 2 * p @ effects
        phenotype = true + rng.normal(0, np.sqrt((1 - design.h2) / design.h2), size)
        return Population(design, sire, dam, genotypes, p, true, phenotype)

    haplotypes = (rng.random((2, size, markers), dtype=np.float32) < p).astype(np.int8)
    population = generation(np.full(size, -1), np.full(size, -1), haplotypes)
    for _ in range(design.generations - 1):
        parents = _matings(population, rng)
        born = np.stack([_gametes(haplotypes[:, rows], design, rng) for rows in parents])
        population = _joined(population, generation(*parents, born))
        haplotypes = np.concatenate([haplotypes, born], axis=1)
    return population


def _matings(population: Population, rng: np.random.Generator) -> tuple[Positions, Positions]:
    """The sire and dam of each animal of the next generation. A dam has one mate."""
    design = population.design
    age = population.generation[-1] - population.generation
    alive = np.flatnonzero(age < design.breeding_life)
    merit = population.evaluate()[alive] if design.selection else rng.random(len(alive))
    ranked = alive[np.argsort(-merit)]
    sires = ranked[population.male[ranked]][: design.sires]
    dams = ranked[~population.male[ranked]][: design.dams]
    use = 1 / np.arange(1, len(sires) + 1) if design.popular_sires else np.ones(len(sires))
    mates = rng.choice(sires, len(dams), p=use / use.sum())
    litter = rng.integers(len(dams), size=design.animals)
    return mates[litter], dams[litter]


def _gametes(parents: Alleles, design: Design, rng: np.random.Generator) -> Alleles:
    """One gamete from each pair of haplotypes. A chromosome is one Morgan long."""
    switch = np.full((design.chromosomes, design.markers_per_chromosome), 0.5)
    switch[:, 1:] = 1 / design.markers_per_chromosome
    switched = rng.random(parents.shape[1:], dtype=np.float32) < switch.ravel()
    gametes: Alleles = np.where(np.logical_xor.accumulate(switched, axis=1), parents[0], parents[1])
    return gametes


def _joined(older: Population, younger: Population) -> Population:
    by_animal = ("sire", "dam", "genotypes", "true", "phenotype")
    columns: dict[str, Any] = {
        name: np.concatenate([getattr(older, name), getattr(younger, name)]) for name in by_animal
    }
    return replace(older, **columns)
