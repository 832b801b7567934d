"""A pedigree sorted by generation, and the two passes through it that multiply by A."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from gpformulas.array_types import Floats, Positions

COLUMNS_AT_ONCE = 64


@dataclass(frozen=True)
class Lineage:
    """A pedigree sorted by generation, which `starts` divides it into.

    Arrays indexed by a parent carry one spare last row, where an unknown parent (-1) lands.
    """

    sire: Positions
    dam: Positions
    starts: Positions

    def __len__(self) -> int:
        return len(self.sire)

    @cached_property
    def generations(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(self.starts.tolist()) if ends[0] < ends[1]]

    @property
    def columns_at_once(self) -> int:
        """As many as keep the work array near 64 MB."""
        return max(4, min(COLUMNS_AT_ONCE, 8_000_000 // (len(self) + 1)))

    def leading_to(self, rows: Positions) -> tuple["Lineage", Positions, Positions]:
        """These animals and their ancestors: the lineage, its rows here, and our rows there."""
        wanted = np.zeros(len(self) + 1, dtype=bool)
        wanted[rows] = True
        for generation in reversed(self.generations):
            found = np.flatnonzero(wanted[generation]) + generation.start
            wanted[self.sire[found]] = wanted[self.dam[found]] = True
        kept = np.flatnonzero(wanted[:-1])
        renumber = numbering(kept, len(self))
        starts = np.searchsorted(kept, self.starts)
        return Lineage(renumber[self.sire[kept]], renumber[self.dam[kept]], starts), kept, renumber

    def mendelian_variances(self, inbreeding: Floats, rows: slice = slice(None)) -> Floats:
        sire, dam = self.sire[rows], self.dam[rows]
        from_sire = np.where(sire < 0, 0, 1 + inbreeding[sire])
        from_dam = np.where(dam < 0, 0, 1 + inbreeding[dam])
        variances: Floats = 1 - (from_sire + from_dam) / 4
        return variances

    def relate(self, columns: Floats, mendelian: Floats) -> Floats:
        """Turn `columns`, which has the spare row, into A·columns in place."""
        for generation, offspring, _ in reversed(self.halves):
            columns[generation] += offspring @ columns
        columns[:-1] *= mendelian[:, None]
        for generation, _, parents in self.halves[1:]:
            columns[generation] += parents @ columns
        return columns

    @cached_property
    def halves(self) -> list[tuple[slice, Any, Any]]:
        """For each generation, the halves that tie it to its offspring and to its parents."""
        n = len(self)
        both = np.column_stack([self.sire, self.dam]).ravel() % (n + 1)
        # SciPy keeps the type that it is given, and narrow indices are quicker.
        both = both.astype(np.int32)
        ends = np.minimum(2 * np.arange(n + 2, dtype=np.int32), 2 * n)
        parents = sparse.csr_array((np.full(2 * n, 0.5), both, ends), shape=(n + 1, n + 1))
        offspring = parents.T.tocsr()
        return [(rows, offspring[rows], parents[rows]) for rows in self.generations]


def numbering(rows: Positions, count: int) -> Positions:
    """For each of `count` rows and the spare one, its position in `rows`, or -1."""
    position = np.full(count + 1, -1)
    position[rows] = np.arange(len(rows))
    return position
