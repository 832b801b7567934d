"""Pedigree algebra that never forms the relationship matrix A.

A = T·diag(d)·T′, where T holds each ancestor's share of an animal's genes and d the Mendelian
sampling variances. So A·v is one pass up the generations and one down (Colleau 2002,
doi 10.1186/1297-9686-34-4-409).
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError
from gpformulas.genetics.pedigree.inbreeding import inbreeding_of
from gpformulas.genetics.pedigree.lineage import Lineage, numbering
from gpformulas.matrices import spans

MOST_GENERATIONS = 1000


class Pedigree:
    """Animals and their parents, as row numbers in any order; -1 is an unknown parent.

    `names` (anything indexed by row) and `source` are for error messages.
    """

    def __init__(
        self, sire: ArrayLike, dam: ArrayLike, names: Any = None, source: str = "The pedigree"
    ) -> None:
        sire, dam = np.asarray(sire, dtype=np.intp), np.asarray(dam, dtype=np.intp)
        generations = _generations(sire, dam, names, source)
        order = np.concatenate([np.empty(0, np.intp), *generations])
        self._place = numbering(order, len(sire))
        starts = np.cumsum([0, *map(len, generations)])
        self._lineage = Lineage(self._place[sire[order]], self._place[dam[order]], starts)

    def __len__(self) -> int:
        return len(self._lineage)

    def inbreeding(self) -> Floats:
        """Every animal's inbreeding coefficient."""
        return inbreeding_of(self._lineage)[self._place[:-1]]

    def among(self, rows: ArrayLike) -> "Relationships":
        """The part of A that concerns these animals. Only their ancestors are worked on."""
        places = self._place[np.asarray(rows, dtype=np.intp)]
        lineage, _, renumber = self._lineage.leading_to(places)
        return Relationships(lineage, renumber[places])


class Relationships:
    """The additive relationships among chosen animals, in the order that they were chosen."""

    def __init__(self, lineage: Lineage, rows: Positions) -> None:
        self._lineage, self._rows = lineage, rows
        inbreeding = inbreeding_of(lineage)
        self._mendelian = lineage.mendelian_variances(inbreeding)
        self.inbreeding = inbreeding[rows]
        n = len(rows)
        self._to_lineage = sparse.csc_array(
            (np.ones(n), rows, np.arange(n + 1)), shape=(len(lineage) + 1, n)
        )

    def __len__(self) -> int:
        return len(self._rows)

    def __matmul__(self, vectors: Floats) -> Floats:
        """A·v, for one vector or for the columns of a matrix."""
        columns = vectors.reshape(len(self), -1)
        return self._products(columns.shape[1], lambda at: columns[:, at]).reshape(vectors.shape)

    def diagonal(self) -> Floats:
        return 1 + self.inbreeding

    def draw(self, rng: np.random.Generator) -> Floats:
        """Random breeding values whose covariance matrix this is."""
        values = np.append(rng.normal(0, np.sqrt(self._mendelian)), 0)
        for generation, _, parents in self._lineage.halves[1:]:
            values[generation] += parents @ values
        return values[self._rows]

    def recent_mean(self, crosses: int, weights: Floats | None = None) -> float:
        """The mean of A, counting only genes that came down through at most so many crosses."""
        lineage = self._lineage
        # Each ancestor's share of these animals' genes, by the number of crosses on the way.
        shares = np.zeros((len(lineage) + 1, crosses + 1))
        shares[:, 0] = np.bincount(self._rows, weights, len(shares)) / len(self)
        for generation in reversed(lineage.generations):
            sire, dam = lineage.sire[generation], lineage.dam[generation]
            half = shares[generation] / 2
            crossed = (sire != dam) & (sire >= 0) & (dam >= 0)
            half[crossed] = np.pad(half[crossed, :-1], [(0, 0), (1, 0)])
            np.add.at(shares, sire, half)
            np.add.at(shares, dam, half)
        return float(shares[:-1].sum(axis=1) ** 2 @ self._mendelian)

    def dense(self, columns: int | None = None) -> Floats:
        """The matrix itself, or its first so many columns."""
        n = len(self)
        count = n if columns is None else columns
        return self._products(count, lambda at: np.eye(n, at.stop - at.start, -at.start))

    def _products(self, count: int, columns: Callable[[slice], Floats]) -> Floats:
        result = np.empty((len(self), count))
        for at in spans(count, self._lineage.columns_at_once):
            everyone = np.asarray(self._to_lineage @ columns(at))
            result[:, at] = self._lineage.relate(everyone, self._mendelian)[self._rows]
        return result


def _generations(sire: Positions, dam: Positions, names: Any, source: str) -> list[Positions]:
    """The rows of each generation: founders, then those whose parents have all been placed."""
    placed = np.append(np.zeros(len(sire), dtype=bool), True)
    waiting = np.arange(len(sire))
    generations: list[Positions] = []
    while len(waiting):
        ready = placed[sire] & placed[dam]
        if not ready.any():
            raise InputError(
                _describe_loop(waiting, np.where(placed[sire], dam, sire), names, source)
            )
        if len(generations) == MOST_GENERATIONS:
            raise InputError(
                f"{source} is more than {MOST_GENERATIONS:,} generations deep, which is the limit. "
                "Check that its columns are animal, sire and dam."
            )
        generations.append(waiting[ready])
        placed[generations[-1]] = True
        later = ~ready
        waiting, sire, dam = waiting[later], sire[later], dam[later]
    return generations


def _describe_loop(animals: Positions, parents: Positions, names: Any, source: str) -> str:
    """Each of `animals` has its parent among them, so following parents must come round."""
    parent_of = dict(zip(animals.tolist(), parents.tolist(), strict=True))
    visited: dict[int, int] = {}
    animal = int(animals[0])
    while animal not in visited:
        visited[animal] = len(visited)
        animal = parent_of[animal]
    loop = [*list(visited)[visited[animal] :], animal]
    words = [f"row {row + 1}" if names is None else str(names[row]) for row in loop]
    if len(words) > 40:
        words[30:-1] = [f"({len(words) - 31:,} more)"]
    return (
        f"{source} has a loop, in which each is an offspring of the next: {', '.join(words)}. "
        "No animal can be its own ancestor: correct one of these parents, or set it to unknown."
    )
