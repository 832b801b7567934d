"""What the LR method needs to know of the focal animals' relationships, whatever the trait."""

from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.pedigree import Relationships

EXACT_UP_TO = 600
RECENT_CROSSES = 2


class Kinship:
    """A relationship matrix K, dense or from `Pedigree.among`, and how values are centred.

    B is the covariance matrix of `deviations(u)` where that of u is K.
    """

    def __init__(
        self,
        matrix: "Floats | Relationships | sparse.dia_array",
        weights: Floats | None = None,
        strata: Positions | None = None,
    ) -> None:
        self.matrix = matrix
        self.diagonal = np.asarray(matrix.diagonal(), dtype=np.float64)
        self.n = n = len(self.diagonal)
        #: Their mean is 1.
        self.weights = np.ones(n) if weights is None else weights / weights.mean()
        self._roots = np.sqrt(self.weights) if np.ptp(self.weights) else None
        self._strata = np.zeros(n, np.intp) if strata is None else strata
        shares = self.weights / np.bincount(self._strata, self.weights)[self._strata]
        self._averaging = sparse.csc_array((shares, self._strata, np.arange(n + 1)))
        #: The directions that centring leaves.
        self.degrees = n - self._averaging.shape[0]
        self.F_mean = float(self.weights @ self.diagonal) / n - 1
        self._variants: dict[tuple[str, bytes], Kinship] = {}

    @classmethod
    def unrelated(cls, n: int) -> Self:
        return cls(sparse.eye_array(n, format="dia"))

    def within(self, labels: Positions) -> "Kinship":
        """The same animals, centred within each label as well."""
        if (key := ("within", labels.tobytes())) not in self._variants:
            crossed = np.unique(labels, return_inverse=True)[1] * self.n + self._strata
            strata = np.unique(crossed, return_inverse=True)[1]
            self._variants[key] = Kinship(self.matrix, self.weights, strata)
        return self._variants[key]

    def weighted(self, weights: Floats) -> "Kinship":
        """The same animals, each counting for its weight."""
        if (key := ("weighted", weights.tobytes())) not in self._variants:
            self._variants[key] = Kinship(self.matrix, weights, self._strata)
        return self._variants[key]

    def deviations(self, values: Floats) -> Floats:
        """From the mean of each stratum, times the root of the weight. Takes columns too."""
        means = np.asarray(self._averaging @ values)
        return self._scaled(values - (means.take(self._strata, 0) if len(means) > 1 else means), 1)

    def centred(self, vectors: Floats) -> Floats:
        """B·v."""
        return self.deviations(self.matrix @ self._scaled(self._projected(vectors), 1))

    def variance_of(self, contrast: Floats) -> float:
        """c′Kc."""
        return float(contrast @ (self.matrix @ contrast))

    @cached_property
    def mean(self) -> float:
        return self.variance_of(self.weights / self.n)

    @cached_property
    def spread(self) -> float:
        """The variance among these animals, as a share of the base population's."""
        if not self.degrees:
            return 1 + self.F_mean
        if self._strata.any():
            return float(self.traces[1] / self.degrees)
        return self.n * (1 + self.F_mean - self.mean) / self.degrees

    @property
    def A_mean(self) -> float:
        """The mean relationship between different animals of one stratum."""
        return 1 + self.F_mean - self.spread

    @cached_property
    def from_pedigree(self) -> bool:
        """Whether K may be a pedigree's. Only markers give negative relationships."""
        if isinstance(self.matrix, np.ndarray):
            return bool(self.matrix.min() >= 0)
        return isinstance(self.matrix, Relationships)

    @cached_property
    def recent_mean(self) -> float:
        """The mean of K without old drift, which a pedigree can tell from recent kinship."""
        if isinstance(self.matrix, Relationships):
            return self.matrix.recent_mean(RECENT_CROSSES, self.weights)
        # A matrix cannot, so half of what is between animals is taken to be recent.
        return self.mean - self.A_mean / 2

    @cached_property
    def chance_variance(self) -> float:
        """Of the relationships that markers give unrelated pairs, who make up the lower half."""
        if not isinstance(self.matrix, np.ndarray) or self.from_pedigree:
            return 0
        step = 1 + self.n // EXACT_UP_TO
        some = self.matrix[::step, ::step]
        lower, middle = np.quantile(some[np.triu_indices_from(some, 1)], [0.25, 0.5])
        return float(((middle - lower) / ndtri(0.75)) ** 2)

    @cached_property
    def traces(self) -> Floats:
        """The traces of B⁰ to B⁴, over the directions that centring leaves."""
        exact = self.n <= EXACT_UP_TO
        probes = np.eye(self.n) if exact else self._probes()
        once = self.centred(probes)
        twice = once @ once if exact else self.centred(once)
        first = np.vdot(probes, once) if self._strata.any() else self.spread * self.degrees
        higher = map(np.vdot, (once, once, twice), (once, twice, twice))
        return np.array([self.degrees, first, *higher])

    def _projected(self, vectors: Floats) -> Floats:
        """The part of each vector that centring leaves."""
        return self.deviations(self._scaled(vectors, -1))

    def _scaled(self, values: Floats, power: int) -> Floats:
        return values if self._roots is None else (values.T * self._roots**power).T

    def _probes(self) -> Floats:
        """Columns Z with tr(Z′BᵏZ) ≈ tr(Bᵏ): the largest families exactly, the rest at random.

        This is the estimator known as Hutch++.
        """
        rng = np.random.default_rng(0)
        fewest = 4 if self._strata.any() else 8  # Strata take out the largest families.
        count = min(self.degrees, int(np.clip(1_600_000 // self.n, fewest, 32)))
        largest = rng.standard_normal((self.n, count))
        for _ in range(2):
            largest = np.linalg.qr(self.centred(largest)).Q
        if count == self.degrees:
            return largest
        rest = self._projected(rng.choice([-1.0, 1.0], largest.shape))
        rest -= largest @ (largest.T @ rest)
        rest *= np.sqrt((self.degrees - count) / np.vdot(rest, rest))
        return np.hstack([largest, rest])
