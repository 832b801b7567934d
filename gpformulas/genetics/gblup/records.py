"""Phenotype records, and which fixed effects a set of them can estimate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack

from gpformulas.array_types import Floats, Positions

# A column with less than this share of its sum of squares left by the others adds nothing.
DEPENDENT = 1e-9


@dataclass(frozen=True)
class Grouping:
    """Each record's level of a column such as litter or trial, numbered from 0."""

    name: str
    level: Positions
    levels: int

    def __getitem__(self, rows: Positions | NDArray[np.bool_]) -> "Grouping":
        return Grouping(self.name, self.level[rows], self.levels)

    def indicators(self) -> sparse.csr_array:
        """A row for each record, with a 1 in its level's column."""
        count = len(self.level)
        parts = np.ones(count), self.level, np.arange(count + 1)
        return sparse.csr_array(parts, shape=(count, self.levels))


@dataclass(frozen=True)
class Records:
    """One trait's records. `individual` numbers the rows of a relationship matrix.

    The first column of `design` is the mean's column of ones. The levels of each of `groups` have
    independent random effects. Within each level of `interaction`, individuals have a further
    genetic effect that follows their relationships.
    """

    individual: Positions
    value: Floats
    weight: Floats
    design: sparse.csr_array
    groups: tuple[Grouping, ...] = ()
    interaction: Grouping | None = None

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, rows: Positions | NDArray[np.bool_]) -> "Records":
        return Records(
            self.individual[rows],
            self.value[rows],
            self.weight[rows],
            self.design[rows],
            tuple(group[rows] for group in self.groups),
            self.interaction and self.interaction[rows],
        )

    @property
    def has_random_effects(self) -> bool:
        """Whether records of different individuals share more than their genes."""
        return bool(self.groups or self.interaction)

    @cached_property
    def individuals(self) -> Positions:
        """Those with records, in ascending order: the order of every result by individual."""
        return np.unique(self.individual)

    @cached_property
    def owner(self) -> Positions:
        """Each record's place in `individuals`."""
        return np.searchsorted(self.individuals, self.individual)

    @cached_property
    def total_weight(self) -> Floats:
        return np.asarray(np.bincount(self.owner, self.weight), dtype=np.float64)

    @cached_property
    def cross_product(self) -> Floats:
        return np.asarray((self.design.T @ self.design).toarray())

    @cached_property
    def cell_keys(self) -> Positions:
        """A number for each record's individual in its environment, ordered by environment."""
        environment = self.interaction.level if self.interaction else 0
        return environment * len(self.individuals) + self.owner

    @property
    def cell_count(self) -> int:
        return len(np.unique(self.cell_keys))

    @property
    def effects_design(self) -> sparse.csr_array:
        """The fixed effects' columns, then one for each level of each group."""
        parts = [self.design, *(group.indicators() for group in self.groups)]
        return sparse.csr_array(sparse.hstack(parts, format="csr"))

    def least_squares(self) -> Floats:
        """The fixed effects, if the records were independent. The design has full rank."""
        weighted = (self.design.T * self.weight).tocsr()
        left = (weighted @ self.design).toarray()
        return np.asarray(np.linalg.solve(left, weighted @ self.value), float)

    def means(self, values: Floats) -> Floats:
        """Each individual's weighted mean of something that has a value for each record."""
        return np.bincount(self.owner, values * self.weight) / self.total_weight


def estimable(cross_product: Floats, sums_of_squares: Floats) -> Positions:
    """A largest set of independent columns, from X′X. The mean's column is always one of them.

    `sums_of_squares` are the columns' over all records, so that a column that is empty in these
    records is seen as empty whatever the rounding.
    """
    scale = np.sqrt(np.where(sums_of_squares > 0, sums_of_squares, 1))
    scaled = cross_product / np.outer(scale, scale)
    centred = scaled[1:, 1:] - np.outer(scaled[0, 1:], scaled[0, 1:]) / scaled[0, 0]
    # LAPACK applies its tolerance only from the second pivot on.
    if centred.diagonal().max(initial=0) <= DEPENDENT:
        return np.zeros(1, dtype=np.intp)
    _, pivots, rank, _ = lapack.dpstrf(centred, tol=DEPENDENT)
    return np.sort(np.append([0], pivots[:rank])).astype(np.intp)


def unestimable(cross_product: Floats, columns: Positions) -> Floats:
    """Directions in which β could move unseen by the records that estimate only `columns`."""
    others = np.delete(np.arange(len(cross_product)), columns)
    directions = np.zeros((len(cross_product), len(others)))
    if len(others):
        directions[others, np.arange(len(others))] = 1
        known = cross_product[columns]
        directions[columns] = -np.linalg.solve(known[:, columns], known[:, others])
    return directions
