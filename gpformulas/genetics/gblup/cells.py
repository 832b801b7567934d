"""Records reduced to cells, and the covariances of the cells' means.

A cell is an individual or, with genotype by environment, an individual in one environment. The
fixed effects and the groups' levels are columns of one design. Within cells only the residual is
random, so all that counts there is a matrix of products the size of that design's width.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse

from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.algebra import (
    cholesky,
    fastest_type,
    largest_row_sum,
    product,
)
from gpformulas.genetics.gblup.records import Grouping, Records
from gpformulas.genetics.symmetric import submatrix

NO_RESIDUAL = (
    "The model cannot be fitted: the records leave next to no residual variance. Look for "
    "records that are copies, or values that already come from a genetic evaluation."
)


class Covariance(Protocol):
    """That of the cells' means through one random effect, per unit of its variance."""

    def times(self, columns: Floats) -> Floats: ...

    def add_to(self, total: Floats, variance: float) -> None: ...

    def trace_with(self, matrix: Floats) -> float: ...


@dataclass(frozen=True)
class _Sparse:
    matrix: sparse.coo_array

    def times(self, columns: Floats) -> Floats:
        return np.asarray(self.matrix @ columns)

    def add_to(self, total: Floats, variance: float) -> None:
        total[self.matrix.coords] += variance * self.matrix.data

    def trace_with(self, matrix: Floats) -> float:
        return float(matrix[self.matrix.coords] @ self.matrix.data)


@dataclass(frozen=True)
class _BlockDiagonal:
    blocks: list[tuple[slice, Floats]]

    def times(self, columns: Floats) -> Floats:
        return np.concatenate([product(block, columns[span]) for span, block in self.blocks])

    def add_to(self, total: Floats, variance: float) -> None:
        for span, block in self.blocks:
            total[span, span] += variance * block

    def trace_with(self, matrix: Floats) -> float:
        return float(sum(np.einsum("ij,ij", matrix[at, at], block) for at, block in self.blocks))


class Cells:
    """`relationships` are among `records.individuals`.

    A vector of variances holds those of `kinds`, which run from the genetic to the residual, and
    then those of the groups.
    """

    def __init__(self, records: Records, relationships: Floats) -> None:
        self.records, self.relationships = records, relationships
        keys, self.of_record = np.unique(records.cell_keys, return_inverse=True)
        self.environment, self.owner = np.divmod(keys, len(records.individuals))
        self.weight = np.bincount(self.of_record, records.weight)
        self.to_owner = Grouping("", self.owner, len(records.individuals)).indicators().T.tocsr()
        shares = records.weight / self.weight[self.of_record]
        self.averaging = (Grouping("", self.of_record, len(keys)).indicators().T * shares).tocsr()
        self.record_design = records.effects_design
        self.design = self.averaging @ self.record_design
        self.within = self.within_product(np.arange(len(records))).toarray()
        self.covariances = self._covariances()
        self.kinds = ["genetic", *self.covariances]
        self.residual = len(self.covariances)
        self.variance_count = len(self.kinds) + len(records.groups)
        ends = np.cumsum([records.design.shape[1], *(group.levels for group in records.groups)])
        self.group_columns = list(map(slice, ends[:-1], ends[1:]))

    def __len__(self) -> int:
        return len(self.weight)

    def within_product(self, rows: Positions) -> sparse.csr_array:
        """The design's products within cells, over these records. They are whole cells."""
        cells, design = np.unique(self.of_record[rows]), self.record_design[rows]
        if len(cells) == len(rows):
            return sparse.csr_array((design.shape[1],) * 2)
        means = self.design[cells]
        total = design.T * self.records.weight[rows] @ design
        return sparse.csr_array(total - means.T * self.weight[cells] @ means)

    def genetic(self, columns: Floats) -> Floats:
        """The genetic covariance times columns with a row for each cell."""
        return product(self.relationships, self.to_owner @ columns)[self.owner]

    def factor(self, variances: Floats) -> Floats:
        """The lower Cholesky factor of the covariance of the cells' means, groups apart."""
        total = self.relationships
        if self.records.interaction:
            total = submatrix(total, self.owner, self.owner)
        total = np.multiply(total, variances[0], dtype=self._fastest_type(variances))
        for covariance, variance in zip(self.covariances.values(), variances[1:], strict=False):
            covariance.add_to(total, variance)
        return cholesky(total, NO_RESIDUAL)

    def _fastest_type(self, variances: Floats) -> type[np.floating]:
        shares = variances / variances.sum()
        condition = self._largest_row_sum * self.weight.max() / shares[self.residual]
        # The genetic slope is what the others leave, over the genetic share.
        return fastest_type(len(self), max(condition, 200 / shares[0]))

    @cached_property
    def _largest_row_sum(self) -> float:
        return largest_row_sum(self.relationships, np.bincount(self.owner).astype(float))

    def penalties(self, variances: Floats, estimable: Positions) -> Floats:
        """What the design's equations gain on their diagonal.

        A fixed effect that the others imply is held at 0 by any penalty, and changes nothing else.
        """
        penalties = np.ones(self.design.shape[1])
        penalties[estimable] = 0
        for place, columns in enumerate(self.group_columns, self.residual + 1):
            penalties[columns] = 1 / variances[place]
        return penalties

    def _covariances(self) -> dict[str, Covariance]:
        records, found = self.records, dict[str, Covariance]()
        if len(records) > len(records.individuals):
            found["permanent"] = _Sparse((self.to_owner.T @ self.to_owner).tocoo())
        if records.interaction:
            ends = np.append(np.unique(self.environment, return_index=True)[1], len(self))
            spans = map(slice, ends[:-1], ends[1:])
            found["genetic_by_environment"] = _BlockDiagonal(
                [(s, submatrix(self.relationships, self.owner[s], self.owner[s])) for s in spans]
            )
            if len(records) > len(self) > len(records.individuals):
                same_cell = sparse.eye_array(len(self), format="coo")
                found["permanent_by_environment"] = _Sparse(same_cell)
        found["residual"] = _Sparse(sparse.diags_array(1 / self.weight, format="coo"))
        return found
