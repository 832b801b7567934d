"""Correct partial and whole runs of a simulated population, with their exact reliabilities.

With the records in order of time and V = LL′, the EBVs are Z′ε, where Z = L⁻¹K and ε = L⁻¹y. The
ε of later records are independent standard normals, whatever was selected on the earlier ones. So
one factorisation gives any number of replicates.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.simulation import Population

# A fixed effect is a random one with a vast variance.
VAST = 1e5


class ExactRuns:
    """Runs on the first so many `records`, which are rows of animals. NaN but for the `wanted`."""

    def __init__(
        self,
        population: Population,
        records: Positions,
        errors: Floats,
        classes: Positions,
        wanted: Positions,
    ) -> None:
        K = relationships(population)
        V = K[np.ix_(records, records)] + VAST * (classes[:, None] == classes)
        V[np.diag_indices_from(V)] += errors
        L = cholesky(V.T, lower=True, overwrite_a=True, check_finite=False)
        given = np.column_stack([K[np.ix_(records, wanted)], population.phenotype[records]])
        solved = solve_triangular(L, given, lower=True, check_finite=False)
        self.Z, self.news = solved[:, :-1], solved[:, -1]
        self.K, self.wanted = K, wanted

    def redraw(self, kept: int, rng: np.random.Generator) -> None:
        """New records in place of all but the first `kept`."""
        self.news[kept:] = rng.standard_normal(len(self.news) - kept)

    def ebvs(self, count: int) -> Floats:
        return self._everyone(self.news[:count] @ self.Z[:count])

    def reliabilities(self, count: int) -> Floats:
        return (
            self._everyone(np.einsum("ij,ij->j", self.Z[:count], self.Z[:count]))
            / self.K.diagonal()
        )

    def error_variance(self, animals: Positions) -> float:
        """The expected variance of true minus whole among some of the wanted animals."""
        K, Z = self.K[np.ix_(animals, animals)], self.Z[:, np.searchsorted(self.wanted, animals)]
        return (K.trace() - K.sum() / len(K) - len(K) * Z.var(axis=1).sum()) / (len(K) - 1)

    def _everyone(self, values: Floats) -> Floats:
        everyone = np.full(len(self.K), np.nan)
        everyone[self.wanted] = values
        return everyone


def relationships(population: Population) -> Floats:
    if population.design.genomic:
        Z = population.standardised_genotypes()
        return Z @ Z.T
    return population.pedigree.among(np.arange(len(population.sire))).dense()
