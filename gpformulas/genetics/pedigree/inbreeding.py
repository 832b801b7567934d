"""Inbreeding: half the relationship between each animal's parents.

No one way to that relationship is quick for every pedigree, so the cheapest of three is taken.

| Way | Time goes with | Suits |
|---|---|---|
| A table of A among the current parents | generations × parents² | narrow and deep |
| A column of A for each sire | sires × their ancestors | few sires |
| Each mating's common ancestors | matings × one animal's ancestors | shallow, with many sires |
"""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.pedigree.lineage import Lineage
from gpformulas.matrices import spans
from gpformulas.progress import step

# Measured nanoseconds for each unit of work. They pick the way, and never change the answer.
_TABLE_CELL, _COLUMN_CELL, _COLUMN_GENERATION, _ANCESTOR = 4, 2.4, 40_000, 10
# Each about 300 MB at the peak.
_MOST_IN_TABLE, _MOST_ANCESTORS = 3_000, 12_000_000


def inbreeding_of(lineage: Lineage) -> Floats:
    """Every animal's inbreeding coefficient, in the lineage's order."""
    table, matings = _Table(lineage), _Matings(lineage)
    ways: list[tuple[float, Callable[[], Floats]]] = [(table.cost, table.inbreeding)]
    for way in (_Columns(matings), _CommonAncestors(matings)):
        ways.append((way.cost, partial(matings.inbreeding, way)))
    return min(ways, key=lambda way: way[0])[1]()


class _Table:
    """The tabular method, holding only the animals whose offspring are still to come."""

    def __init__(self, lineage: Lineage) -> None:
        self.lineage = lineage
        count = len(lineage.generations)
        #: The generation of each animal's last offspring; 0 if it has none.
        self.last_use = np.zeros(len(lineage) + 1, np.int16)
        for number, generation in enumerate(lineage.generations):
            self.last_use[lineage.sire[generation]] = number
            self.last_use[lineage.dam[generation]] = number
        entering = [np.count_nonzero(self.last_use[rows]) for rows in lineage.generations]
        leaving = np.bincount(self.last_use[:-1], minlength=count) * (np.arange(count) > 0)
        held = np.cumsum(entering - leaving)
        too_wide = held.max(initial=0) > _MOST_IN_TABLE
        self.cost = np.inf if too_wide else _TABLE_CELL * float(held @ held)

    def inbreeding(self) -> Floats:
        lineage = self.lineage
        inbreeding = np.zeros(len(lineage))
        held, table, place = np.empty(0, np.intp), np.zeros((1, 1)), np.full(len(lineage) + 1, -1)
        for number, generation in enumerate(lineage.generations):
            sire, dam = place[lineage.sire[generation]], place[lineage.dam[generation]]
            inbreeding[generation] = table[sire, dam] / 2
            staying = np.flatnonzero(self.last_use[held] > number)
            new = np.flatnonzero(self.last_use[generation])
            # One that stays is both of its own parents, and so is the spare row.
            left, right = (np.concatenate([staying, side[new], [-1]]) for side in (sire, dam))
            table = table[left] + table[right]
            table = (table.take(left, axis=1) + table.take(right, axis=1)) / 4
            held = np.concatenate([held[staying], new + generation.start])
            place[held] = diagonal = np.arange(len(held))
            table[diagonal, diagonal] = 1 + inbreeding[held]
        return inbreeding


class _Matings:
    """The crosses of a lineage, each under its busier parent, here called its sire.

    Relationships are looked up only in the core: the sires and their ancestors.
    """

    def __init__(self, lineage: Lineage) -> None:
        self.lineage = lineage
        sire, dam = lineage.sire, lineage.dam
        both_known = (sire >= 0) & (dam >= 0)
        self.selfed = both_known & (sire == dam)
        crossed = both_known & ~self.selfed
        uses = np.bincount(np.concatenate([sire[crossed], dam[crossed]]), minlength=len(sire) + 1)
        # A lone known parent counts as the dam, so that the maternal line leads to it.
        swap = np.where(both_known, uses[dam] > uses[sire], dam < 0)
        sire, self.dam = np.where(swap, dam, sire), np.where(swap, sire, dam)
        crosses = np.flatnonzero(crossed)
        by_sire = sparse.csr_array(
            (np.ones(len(crosses), bool), (sire[crosses], crosses)), shape=(len(sire), len(sire))
        )
        self.sires = np.flatnonzero(np.diff(by_sire.indptr))
        self.offspring = by_sire.indices.astype(np.intp)
        self.ends = np.append(by_sire.indptr[self.sires], len(crosses))
        self.core, self.core_rows, self.in_core = lineage.leading_to(self.sires)
        self.sire_in_core = self.in_core[np.where(crossed, sire, -1)]

    def inbreeding(self, way: "_Columns | _CommonAncestors") -> Floats:
        """A sire's matings need only his own ancestors finished, however generations overlap."""
        lineage = self.lineage
        inbreeding, mendelian = np.zeros(len(lineage)), np.zeros(len(lineage))
        with step("Computing inbreeding", len(self.sires)) as advance:
            for generation in lineage.generations:
                selfed = np.flatnonzero(self.selfed[generation]) + generation.start
                inbreeding[selfed] = (1 + inbreeding[lineage.sire[selfed]]) / 2
                mendelian[generation] = lineage.mendelian_variances(inbreeding, generation)
                in_core = mendelian[self.core_rows]
                first, last = np.searchsorted(self.sires, [generation.start, generation.stop])
                for block in spans(last, way.at_once, start=first):
                    ends = self.ends[block.start : block.stop + 1]
                    offspring = self.offspring[ends[0] : ends[-1]]
                    sires = self.in_core[self.sires[block]]
                    mating, ancestor, share = self._core_ancestry(self.dam[offspring])
                    whose = np.repeat(np.arange(len(sires)), np.diff(ends))[mating]
                    parts = share * way.between(sires, whose, ancestor, in_core)
                    inbreeding[offspring] = np.bincount(mating, parts, len(offspring)) / 2
                    advance(len(sires))
        return inbreeding

    def _core_ancestry(self, dams: Positions) -> tuple[Positions, Positions, Floats]:
        """Each dam as shares of core animals: half her sire, a quarter her dam's sire, and so on.

        What arose outside the core on the way down is shared with no sire.
        """
        mating, share = np.arange(len(dams)), np.ones(len(dams))
        terms = []
        while len(dams):
            herself = self.in_core[dams]
            outside = herself < 0
            share = np.where(outside & ~self.selfed[dams], share / 2, share)
            terms.append((mating, np.where(outside, self.sire_in_core[dams], herself), share))
            dams = self.dam[dams]
            going_on = np.flatnonzero(outside & (dams >= 0))
            mating, dams, share = mating[going_on], dams[going_on], share[going_on]
        mating, ancestor, share = map(np.concatenate, zip(*terms, strict=True))
        return mating, ancestor, share


class _Columns:
    """One column of A serves all of a sire's matings."""

    def __init__(self, matings: _Matings) -> None:
        self.core = core = matings.core
        sires = np.diff(np.searchsorted(matings.in_core[matings.sires], core.starts))
        self.at_once = core.columns_at_once
        blocks = np.ceil(sires / self.at_once)
        generations = blocks @ np.arange(len(blocks))
        self.cost = float(_COLUMN_CELL * sires @ core.starts[1:] + _COLUMN_GENERATION * generations)

    def between(
        self, sires: Positions, whose: Positions, others: Positions, mendelian: Floats
    ) -> Floats:
        """The relationship of each of the others to `sires[whose]`."""
        lineage, kept, renumber = self.core.leading_to(np.concatenate([sires, others]))
        columns = np.zeros((len(lineage) + 1, len(sires)))
        columns[renumber[sires], np.arange(len(sires))] = 1
        return lineage.relate(columns, mendelian[kept])[renumber[others], whose]


class _CommonAncestors:
    """Rows of T are held, and a relationship is the sum of T·d·T over the ancestors in both."""

    def __init__(self, matings: _Matings) -> None:
        self.core = core = matings.core
        self.at_once = 2 * core.columns_at_once
        # The paths upward, which are at least as many as the ancestors.
        paths = np.zeros(len(core) + 1)
        for rows in core.generations:
            paths[rows] = 1 + (paths[core.sire[rows]] + paths[core.dam[rows]]).clip(0, rows.start)
        # A dam is taken to have as many ancestors as her mate.
        visits = np.diff(matings.ends) @ paths[matings.in_core[matings.sires]] + paths.sum()
        self.cost = np.inf if paths.sum() > _MOST_ANCESTORS else _ANCESTOR * float(visits)

    def between(
        self, sires: Positions, whose: Positions, others: Positions, mendelian: Floats
    ) -> Floats:
        """The relationship of each of the others to `sires[whose]`."""
        # The sires' rows of T·d lie end to end, and each other's row is moved over its sire's.
        own = self._shares[sires]
        at = (own.indices + self._moves(own, np.arange(len(sires)))).astype(np.intp)
        self._sires[at] = own.data * mendelian.take(own.indices)
        # Sire by sire, what is looked up stays in the cache.
        order = np.argsort(whose, kind="stable")
        order = order[others[order] >= 0]
        rows = self._shares[others[order]]
        rows.indices += self._moves(rows, whose[order])
        shape = len(order), len(self._sires)
        moved = sparse.csr_array((rows.data, rows.indices, rows.indptr), shape=shape)
        relationships = np.zeros(len(others))
        relationships[order] = moved @ self._sires
        self._sires[at] = 0
        return relationships

    def _moves(self, rows: sparse.csr_array, whose: Positions) -> Positions:
        moves: Positions = (whose * (len(self.core) + 1)).astype(rows.indices.dtype)
        return np.repeat(moves, np.diff(rows.indptr))

    @cached_property
    def _sires(self) -> Floats:
        return np.zeros(self.at_once * (len(self.core) + 1))

    @cached_property
    def _shares(self) -> sparse.csr_array:
        """T. Each pass adds a generation."""
        width = len(self.core) + 1
        shares = sparse.csr_array((0, width))
        for generation, _, parents in self.core.halves:
            own = sparse.eye_array(parents.shape[0], width, k=generation.start, format="csr")
            inherited = parents[:, : generation.start] @ shares
            shares = sparse.vstack([shares, inherited + own], format="csr")
        return shares
