"""VanRaden's G = ZZ′/(2Σp(1−p)) (10.3168/jds.2007-0980), from markers streamed in blocks.

A missing call is set to the mean, and markers that do not vary are dropped. With several
populations each is centred on its own p, and a block of G is divided by the root of the two
populations' 2Σp(1−p) (Wientjes 2017, Genetics 207:503).
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from scipy.linalg import blas

from gpformulas import progress
from gpformulas.array_types import Floats, Mask, Positions
from gpformulas.errors import InputError
from gpformulas.genetics.algebra import (
    add_products,
)
from gpformulas.genetics.symmetric import NOBODY, Blocks, as_slice, mirror_lower
from gpformulas.inputs import MarkerFilters
from gpformulas.matrices import spans

# BLAS runs at full speed on blocks of this many codes (16 MB), if they are not too thin.
_BLOCK_CODES = 4_000_000
_THINNEST_BLOCK = 512

Gaps = tuple[Positions, Positions]
"""The rows and columns of the missing calls."""


class Codes(Protocol):
    """Copies of one allele, from 0 to 2, for individuals by markers."""

    @property
    def shape(self) -> tuple[int, int]: ...

    def read(self, rows: Positions | slice, markers: Positions | slice) -> Floats:
        """A new float32 array, with NaN for a missing call."""


def block_size(other_side: int) -> int:
    """How many markers, or individuals, to take at a time."""
    return max(_THINNEST_BLOCK, _BLOCK_CODES // other_side)


class Markers:
    """Z, the centred codes. One pass of `scan` finds the frequencies and accounts for the rest."""

    def __init__(
        self,
        codes: Codes,
        population: Positions | None = None,
        filters: MarkerFilters | None = None,
    ) -> None:
        individuals, markers = codes.shape
        self.codes = codes
        self.filters = filters or MarkerFilters()
        self.population = np.zeros(individuals, np.intp) if population is None else population
        populations = int(self.population.max()) + 1
        self._members = [np.flatnonzero(self.population == n) for n in range(populations)]
        self.means = np.zeros((populations, markers), np.float32)
        self.varies = np.zeros((populations, markers), bool)
        self.kept = np.zeros(markers, bool)
        self.left_out = dict.fromkeys(["no calls", "no variation", "call rate", "rare allele"], 0)
        self.missing_calls = np.zeros(individuals, np.int64)

    def scan(self, description: str) -> Iterator[Floats]:
        """Yield Z, unscaled, for all individuals and a block of markers at a time."""
        individuals, markers = self.codes.shape
        with progress.step(description, markers) as advance:
            for span in spans(markers, block_size(individuals)):
                block = self.codes.read(slice(None), span)
                gaps = self._survey(block, span)
                yield self._centre(block, gaps, self.population, span)
                advance(span.stop - span.start)
        if not self.kept.any():
            raise InputError(
                f"None of the {markers:,} markers both varies and passes the filters, "
                "so the genotypes say nothing about relationship."
            )

    def rows(self, rows: Positions) -> Floats:
        """After `scan`: rows of Z, scaled so that their products are elements of G."""
        block = self.codes.read(rows, slice(None))
        block = self._centre(block, _gaps(block), self.population[rows], slice(None))
        block *= self.scales()[rows, None]
        return block

    def scales(self) -> Floats:
        """After `scan`: 1/√(2Σp(1−p)) of each individual's population; 0 if nothing varies."""
        p = self.means.astype(np.float64) / 2
        variances = 2 * (p * (1 - p)).sum(axis=1, where=self.varies & self.kept)
        scales: Floats = np.where(variances > 0, variances, np.inf) ** -0.5
        return scales.astype(np.float32)[self.population]

    def _survey(self, block: Floats, span: slice) -> Gaps:
        populations, width = len(self.means), block.shape[1]
        rows, columns = gaps = _gaps(block)
        absent = np.bincount(self.population[rows] * width + columns, minlength=populations * width)
        calls = np.bincount(self.population)[:, None] - absent.reshape(populations, width)
        for number, members in enumerate(self._members):
            self.varies[number, span] = _varies(_take(block, members))
        block[gaps] = 0
        parts = (_take(block, members) for members in self._members)
        totals = np.array([np.einsum("ij->j", part) for part in parts], np.float64)
        self.means[:, span] = totals / np.maximum(calls, 1)
        self._filter(totals.sum(axis=0), calls.sum(axis=0), span)
        self.missing_calls += np.bincount(rows[self.kept[span][columns]], minlength=len(block))
        return gaps

    def _filter(self, totals: Floats, calls: Floats, span: slice) -> None:
        rare_copies = np.minimum(totals, 2 * calls - totals)
        faults = {
            "no calls": calls == 0,
            "no variation": ~self.varies[:, span].any(axis=0),
            "call rate": calls / len(self.population) < self.filters.min_call_rate,
            "rare allele": rare_copies / np.maximum(2 * calls, 1) < self.filters.min_maf,
        }
        kept = np.ones(len(calls), bool)
        for reason, faulty in faults.items():
            self.left_out[reason] += int((kept & faulty).sum())
            kept &= ~faulty
        self.kept[span] = kept

    def _centre(self, block: Floats, gaps: Gaps, population: Positions, span: slice) -> Floats:
        means = self.means[:, span]
        block -= means if len(means) == 1 else means.T[:, population].T
        block[gaps] = 0
        kept = self.kept[span]
        return block if kept.all() else block[:, kept]


def _varies(block: Floats) -> Mask:
    varies = np.zeros(block.shape[1], bool)
    # The first individuals settle most markers, which saves a pass over the block.
    for part in (block[:256], block):
        undecided = part[:, ~varies]
        varies[~varies] = np.fmax.reduce(undecided) > np.fmin.reduce(undecided)
    return varies


def _gaps(block: Floats) -> Gaps:
    columns, rows = np.divmod(np.flatnonzero(np.isnan(block.T)), len(block))
    return rows, columns


def genomic_blocks(markers: Markers, rows: Positions, others: Positions = NOBODY) -> Blocks:
    """The parts of G, in float32, that concern `rows`. Frequencies come from all individuals."""
    among = np.zeros((len(rows), len(rows)), np.float32, order="F")
    across = np.zeros((len(others), len(rows)), np.float32, order="F")
    own = np.zeros(len(others))
    for block in markers.scan("Computing G"):
        chosen = _take(block, rows)
        add_products(among, chosen)
        if len(others) and block.size:
            rest = _take(block, others)
            blas.sgemm(1.0, rest, chosen, 1.0, across, trans_b=True, overwrite_c=True)
            own += np.einsum("ij,ij->i", rest, rest)
    scales = markers.scales()
    for span in spans(len(rows), 64):
        among[span.start :, span] *= np.outer(scales[rows[span]], scales[rows[span.start :]]).T
        across[:, span] *= np.outer(scales[rows[span]], scales[others]).T
    mirror_lower(among)
    return Blocks(among.T, across, own * scales[others] ** 2)


def genomic_bytes(individuals: int, rows: int, others: int = 0) -> float:
    """The memory that `genomic_blocks` needs."""
    return 4 * (rows * (rows + others) + 4 * individuals * block_size(individuals))


def _take(block: Floats, rows: Positions) -> Floats:
    """Of a block that is stored by columns, and stays so."""
    span = as_slice(rows)
    return block[span] if isinstance(span, slice) else block.T.take(rows, axis=1).T
