"""H, the relationships that a pedigree and some individuals' genotypes give together.

H = A + P′(G* − A₂₂)P, where 2 marks those genotyped and P = A₂₂⁻¹A₂· regresses anyone's breeding
value on theirs (Legarra, Aguilar and Misztal 2009). Markers centred on those genotyped tell only
how they differ. So G is scaled to their variance in A₂₂, and their level is left to the pedigree:
their best estimate of the base, w′u with w ∝ A₂₂⁻¹1, keeps its variance and stays independent of
the differences. That reproduces a G on the founders' allele frequencies, where adding a constant
to G makes genotypes seem to lower an ungenotyped relative's accuracy. G* then leaves a small share
of the variance to the pedigree, for what the markers miss.
"""

import numpy as np
from scipy import linalg

from gpformulas import progress
from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.algebra import (
    product,
)
from gpformulas.genetics.genomic import block_size
from gpformulas.genetics.pedigree import Pedigree
from gpformulas.genetics.symmetric import NOBODY, Blocks
from gpformulas.matrices import spans

PEDIGREE_SHARE = 0.05


def pedigree_blocks(pedigree: Pedigree, rows: Positions, others: Positions = NOBODY) -> Blocks:
    """A among `rows`, A of `others` with them, and those others' own diagonal."""
    related, n = pedigree.among(np.r_[rows, others]), len(rows)
    columns = related.dense(n)
    return Blocks(columns[:n], columns[n:], related.diagonal()[n:])


class SingleStep:
    """`genotyped` are the pedigree's rows of the individuals in G."""

    def __init__(self, pedigree: Pedigree, genotyped: Positions, G: Floats) -> None:
        self._pedigree, self._genotyped = pedigree, genotyped
        self._place = np.full(len(pedigree), -1)
        self._place[genotyped] = np.arange(len(genotyped))
        A = pedigree_blocks(pedigree, genotyped).among
        scale = (A.diagonal().mean() - A.mean()) / (G.diagonal().mean() - G.mean(dtype=float))
        with progress.step("Factorising the pedigree's relationships"):
            self._factor = linalg.cho_factor(A.T, lower=True, check_finite=False)
        weights = linalg.cho_solve(self._factor, np.ones(len(A)), check_finite=False)
        self._gain = G.astype(np.float64)
        self._gain *= scale
        self._gain -= A
        with_base = self._gain @ weights / weights.sum()
        # Taken from G − A₂₂ and not from G, which leaves the base its variance in A₂₂.
        self._gain -= with_base - with_base @ weights / weights.sum()
        self._gain -= with_base[:, None]
        #: How G follows the pedigree between individuals, near 1, and that slope's standard error.
        self.agreement = _slope(self._gain, A)
        self._gain = np.multiply(self._gain, 1 - PEDIGREE_SHARE, dtype=G.dtype)

    @staticmethod
    def working_bytes(genotyped: int, rows: int, others: int = 0) -> float:
        return 8 * (3 * genotyped**2 + 3 * genotyped * rows + (rows + others) * (rows + genotyped))

    def blocks(self, rows: Positions, others: Positions = NOBODY) -> Blocks:
        """H among `rows`, H of `others` with them, and those others' own diagonal."""
        among, across, own = pedigree_blocks(self._pedigree, rows, others)
        with progress.step("Combining pedigree and genotypes"):
            regressions = self._regressions(rows)
            gains = np.ascontiguousarray(self._times(self._gain, rows, regressions).T)
            for at in spans(len(rows), block_size(len(rows))):
                among[at] += self._times(gains, rows[at], regressions[self._bare(rows, at)])
            regressions = self._regressions(others)
            for at in spans(len(others), block_size(len(self._gain))):
                some, theirs = others[at], regressions[self._bare(others, at)]
                across[at] += self._times(gains, some, theirs)
                products = self._times(self._gain, some, theirs)
                place = self._place[some]
                added = products[np.arange(len(some)), place]
                added[place < 0] = np.einsum("ij,ij->i", products[place < 0], theirs)
                own[at] += added
        return Blocks(among, across, own)

    def _regressions(self, rows: Positions) -> Floats:
        """The rows of P′ of those among `rows` that have no genotypes. The rest are unit rows."""
        bare = rows[self._place[rows] < 0]
        if not len(bare):
            return np.empty((0, len(self._gain)))
        related = pedigree_blocks(self._pedigree, self._genotyped, bare).across
        solved: Floats = linalg.cho_solve(self._factor, related.T, check_finite=False).T
        return solved

    def _bare(self, rows: Positions, at: slice) -> slice:
        """Where a span of `rows` lies among their regressions."""
        is_bare = self._place[rows] < 0
        return slice(int(is_bare[: at.start].sum()), int(is_bare[: at.stop].sum()))

    def _times(self, matrix: Floats, rows: Positions, regressions: Floats) -> Floats:
        """P′·matrix for these rows."""
        place = self._place[rows]
        result = matrix[place]
        result[place < 0] = product(matrix.T, regressions.T).T
        return np.asarray(result)


def _slope(deviations: Floats, A: Floats) -> tuple[float, float]:
    """Of G on A between individuals, from G − A. Only each individual counts as independent."""
    n = len(A)
    pairs = n * (n - 1)

    def moment(x: Floats, y: Floats) -> float:
        means = [(z.sum() - z.trace()) / pairs for z in (x, y)]
        return float((np.vdot(x, y) - x.diagonal() @ y.diagonal()) / pairs - means[0] * means[1])

    if n < 3 or (spread := moment(A, A)) < 1e-12:
        return 1.0, np.inf
    error = np.sqrt(max(moment(deviations, deviations), 0) / spread / n)
    return 1 + moment(deviations, A) / spread, float(error)
