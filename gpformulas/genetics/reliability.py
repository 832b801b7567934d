"""GBLUP reliability of candidates without records: 1 − PEV/(g_self·σ²g), each mean unknown.

Breeding values of i and j covary as rG·G_ij, with rG the genetic correlation of their populations
(10.1186/s12711-014-0086-0). The equations can be set up by individuals or by markers. Both give the
same answer, and the smaller is the one to solve.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gpformulas import progress
from gpformulas.array_types import Floats, Positions
from gpformulas.genetics import HIGHEST_H2
from gpformulas.genetics.algebra import (
    add_products,
    cholesky,
    column_squares,
    fastest_type,
    largest_row_sum,
    product,
    substitute,
)
from gpformulas.genetics.genomic import Markers, block_size
from gpformulas.genetics.symmetric import Blocks, mirror_lower, submatrix
from gpformulas.matrices import spans

TOO_NEAR_ONE = (
    "With h2 so near 1, the rounding errors in the relationships would decide the answer. "
    "Give a lower h2, or relationships with more decimals."
)


def residual_ratio(mean_diagonal: Any, h2: Any) -> Floats:
    """σ²e/σ²g, where h² is that of individuals with this mean relationship with themselves."""
    h2 = np.minimum(h2, HIGHEST_H2)
    return np.asarray(mean_diagonal * (1 - h2) / h2, np.float64)


@dataclass(frozen=True)
class PopulationModel:
    """The population number of each individual, and each population's parameters."""

    reference: Positions
    candidates: Positions
    h2: Floats
    correlations: Floats

    def ratios(self, diagonal: Floats) -> Floats:
        """σ²e/σ²g of each reference individual: h² refers to its population's mean diagonal."""
        sizes = np.bincount(self.reference)[self.reference]
        mean_diagonal = np.bincount(self.reference, diagonal)[self.reference] / sizes
        return residual_ratio(mean_diagonal, self.h2[self.reference])

    def correlated(self, block: Floats, down: Positions, kind: type[np.floating]) -> Floats:
        """A copy of rows of G with the reference, each element times its genetic correlation."""
        result = block.astype(kind, order="C")
        if len(self.correlations) > 1:
            for span in spans(len(result), 64):
                result[span] *= self.correlations[down[span]].take(self.reference, axis=1)
        return result


class ByIndividuals:
    """Equations of the order of the reference population, from blocks of G."""

    def __init__(self, blocks: Blocks) -> None:
        self._among, self._across, self.candidate_diagonal = blocks
        self.reference_diagonal: Floats = self._among.diagonal()

    @staticmethod
    def working_bytes(reference: int) -> float:
        return 8 * reference * (reference + 3 * block_size(reference))

    def part(self, reference: Positions, candidates: Positions) -> "ByIndividuals":
        """The equations of some of the reference and some of the candidates, by their places."""
        own = self.candidate_diagonal[candidates]
        blocks = Blocks(self.among(reference), self.across(candidates, reference), own)
        return ByIndividuals(blocks)

    def among(self, reference: Positions) -> Floats:
        """G among some of the reference, by their places in it."""
        return submatrix(self._among, reference, reference)

    def across(self, candidates: Positions, reference: Positions) -> Floats:
        """G of some candidates with some of the reference."""
        return self._across[candidates].take(reference, axis=1)

    def cross_product(self, reference: Positions) -> Floats:
        """A symmetric matrix with the non-zero eigenvalues of `among(reference)`."""
        return self.among(reference)

    def reliabilities(self, model: PopulationModel) -> Floats:
        order, ratios = len(self._among), model.ratios(self.reference_diagonal)
        kind = fastest_type(order, largest_row_sum(self._among) / ratios.min())
        covariance = model.correlated(self._among, model.reference, kind)
        covariance.flat[:: order + 1] += ratios
        factor = _factor(covariance)
        means = (model.reference[:, None] == np.unique(model.reference)).astype(np.float64)
        # What the records spend on estimating the means lies in the span of this basis.
        basis = np.linalg.qr(substitute(factor, means)).Q
        explained = np.empty(len(self._across))
        with progress.step("Solving for each candidate", len(explained)) as advance:
            for span in spans(len(explained), block_size(order)):
                relatives = model.correlated(self._across[span], model.candidates[span], kind)
                solved = substitute(factor, relatives.T)
                explained[span] = column_squares(solved) - column_squares(product(basis.T, solved))
                advance(span.stop - span.start)
        return np.clip(explained / self.candidate_diagonal, 0, 1)


class _Sums(NamedTuple):
    """Over some rows of Z: Z′Z, and each column's total."""

    products: Floats
    totals: Floats


class ByMarkers:
    """Equations of the order of the markers, from Z′Z. G is never formed.

    The markers must have been scanned. `halves` are places in the reference, one list at most from
    each population. Their sums are kept on the way to the whole's, so that `part` has them free.
    """

    def __init__(
        self,
        markers: Markers,
        reference: Positions,
        candidates: Positions,
        halves: Sequence[Positions] = (),
    ) -> None:
        self._markers, self._reference, self._candidates = markers, reference, candidates
        self._order = int(markers.kept.sum())
        self._population = markers.population[reference]
        self.reference_diagonal: Floats = np.empty(len(reference))
        self.candidate_diagonal: Floats = np.empty(len(candidates))
        with progress.step("Multiplying markers", len(reference) + len(candidates)) as advance:
            self._sums = {self._population[half[0]]: self._add_up(half, advance) for half in halves}
            self._of_halves = dict(zip(map(bytes, halves), self._sums.values(), strict=True))
            rest = np.delete(np.arange(len(reference)), [at for half in halves for at in half])
            for number in np.unique(self._population):
                members = rest[self._population[rest] == number]
                self._sums[number] = self._add_up(members, advance, self._sums.get(number))
            for span in spans(len(candidates), block_size(self._order)):
                self.candidate_diagonal[span] = column_squares(markers.rows(candidates[span]).T)
                advance(span.stop - span.start)

    @staticmethod
    def working_bytes(markers: int, populations: int) -> float:
        order = markers * populations
        return 8 * order * (order + 4 * block_size(markers)) + (8 * populations + 4) * markers**2

    def part(self, reference: Positions, candidates: Positions) -> "ByMarkers":
        """The equations of some of one population's reference, and some of the candidates."""
        part = copy(self)
        part._reference, part._candidates = self._reference[reference], self._candidates[candidates]
        part.reference_diagonal = self.reference_diagonal[reference]
        part.candidate_diagonal = self.candidate_diagonal[candidates]
        part._population, part._of_halves = self._population[reference], {}
        sums = self._of_halves.get(bytes(reference)) or self._add_up(reference, lambda _: None)
        part._sums = {part._population[0]: sums}
        return part

    def among(self, reference: Positions) -> Floats:
        rows = self._markers.rows(self._reference[reference])
        return rows @ rows.T

    def across(self, candidates: Positions, reference: Positions) -> Floats:
        rows = self._markers.rows
        return rows(self._candidates[candidates]) @ rows(self._reference[reference]).T

    def cross_product(self, reference: Positions) -> Floats:
        """Z′Z, for the whole of one population's reference."""
        return self._sums[self._population[reference[0]]].products

    def reliabilities(self, model: PopulationModel) -> Floats:
        # A marker's effects in the populations are `loadings` times independent ones.
        values, vectors = np.linalg.eigh(model.correlations)
        loadings = vectors[:, values > 1e-10] * np.sqrt(values[values > 1e-10])
        factor = _factor(self._precision(model, loadings))
        unexplained = np.empty(len(self._candidates))
        with progress.step("Solving for each candidate", len(unexplained)) as advance:
            for span in spans(len(unexplained), block_size(self._order)):
                codes = self._markers.rows(self._candidates[span])
                spread = loadings[model.candidates[span], :, None] * codes[:, None, :]
                solved = substitute(factor, spread.reshape(len(codes), -1).T)
                unexplained[span] = column_squares(solved)
                advance(span.stop - span.start)
        return np.clip(1 - unexplained / self.candidate_diagonal, 0, 1)

    def _add_up(
        self, members: Positions, advance: progress.Advance, start: _Sums | None = None
    ) -> _Sums:
        start = start or _Sums(np.zeros((self._order,) * 2, np.float32), np.zeros(self._order))
        products, totals = start.products.copy().T, start.totals.copy()
        for span in spans(len(members), block_size(self._order)):
            block = self._markers.rows(self._reference[members[span]])
            add_products(products, block.T)
            totals += block.sum(axis=0)
            self.reference_diagonal[members[span]] = column_squares(block.T)
            advance(span.stop - span.start)
        mirror_lower(products)
        return _Sums(products.T, totals)

    def _precision(self, model: PopulationModel, loadings: Floats) -> Floats:
        """The mixed-model equations of the independent marker effects, with the means absorbed."""
        rank, ratios = loadings.shape[1], model.ratios(self.reference_diagonal)
        largest = sum(largest_row_sum(each.products) for each in self._sums.values()) / ratios.min()
        precision = np.eye(rank * self._order, dtype=fastest_type(rank * self._order, largest))
        blocks = precision.reshape(rank, self._order, rank, self._order)
        for number, (products, totals) in self._sums.items():
            members = model.reference == number
            weights = np.outer(loadings[number], loadings[number]) / ratios[members][0]
            means = totals / members.sum()
            for rows in spans(self._order, 64):
                centred = products[rows] - np.outer(totals[rows], means)
                for (down, across), weight in np.ndenumerate(weights):
                    blocks[down, rows, across, :] += weight * centred
        return precision


Equations = ByIndividuals | ByMarkers


def _factor(matrix: Floats) -> Floats:
    with progress.step("Factorising the equations"):
        return cholesky(matrix, TOO_NEAR_ONE)


def closest_relatives(equations: Equations, count: int) -> tuple[Positions, Floats]:
    """For each candidate, the places of its nearest reference individuals, and G with them."""
    candidates = np.arange(len(equations.candidate_diagonal))
    reference = np.arange(len(equations.reference_diagonal))
    places = np.zeros((len(candidates), min(count, len(reference))), np.intp)
    values = np.full(places.shape, -np.inf)
    with progress.step("Finding closest relatives", len(candidates) * len(reference)) as advance:
        for down in spans(len(candidates), 4096):
            for across in spans(len(reference), 4096):
                tile = equations.across(candidates[down], reference[across])
                _keep_highest(tile, across.start, places[down], values[down])
                advance(tile.size)
    return places, values


def _keep_highest(tile: Floats, offset: int, places: Positions, values: Floats) -> None:
    """Merge each row's highest elements into the running best, which is kept in falling order."""
    rows = np.arange(len(tile))
    for _ in range(places.shape[1]):
        highest = tile.argmax(axis=1)
        better = tile[rows, highest] > values[:, -1]
        places[better, -1] = offset + highest[better]
        values[better, -1] = tile[rows, highest][better]
        tile[rows, highest] = -np.inf
        order = np.argsort(-values, axis=1, kind="stable")
        places[:], values[:] = (np.take_along_axis(best, order, 1) for best in (places, values))
