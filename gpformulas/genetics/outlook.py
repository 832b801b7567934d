"""How wide the audit's intervals are likely to be, before either run is made."""

from dataclasses import dataclass

import numpy as np

from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.intervals import lr_intervals
from gpformulas.genetics.kinship import Kinship
from gpformulas.genetics.pedigree import Pedigree
from gpformulas.genetics.simulation import blup

# Small herds need several trials for a typical width. Large ones give much the same each time.
_MOST_TRIALS = 15
_ANIMALS_IN_ALL_TRIALS = 100_000


@dataclass(frozen=True)
class Outlook:
    """Half the width of each interval, that of bias in genetic SD. None where there is none."""

    slope: float | None
    bias: float | None


def likely_margins(
    pedigree: Pedigree,
    focal: Positions,
    before: Floats | Positions,
    after: Floats | Positions,
    h2: float,
) -> Outlook:
    """From each animal's number of records up to the cut-off, and after it.

    It audits pedigree BLUP on simulated records, so it knows nothing of genotypes, which narrow
    the slope's interval, or of selection, which widens it.
    """
    if not (before.any() and after.any() and len(focal)):
        return Outlook(None, None)
    animals = np.union1d(focal, np.flatnonzero(before + after))
    A, kinship = pedigree.among(animals), Kinship(pedigree.among(focal))
    counts = np.stack([before[animals], (before + after)[animals]])
    places, error = np.searchsorted(animals, focal), (1 - h2) / h2
    rng = np.random.default_rng(0)

    def run(true: Floats, error_sums: Floats, count: Floats) -> Floats:
        rows = np.flatnonzero(count)
        means = true[rows] + error_sums[rows] / count[rows]
        return blup(A, rows, means, error / count[rows], tolerance=1e-3)[places]

    trials = []
    for _ in range(np.clip(_ANIMALS_IN_ALL_TRIALS // len(animals), 1, _MOST_TRIALS)):
        true = A.draw(rng)
        sums = rng.normal(0, np.sqrt(error * np.diff(counts, axis=0, prepend=0))).cumsum(axis=0)
        partial, whole = (run(true, *each) for each in zip(sums, counts, strict=True))
        trials.append(lr_intervals(partial, whole, kinship, genomic=False).margins)
    slope, bias = ([t[kind].above for t in trials if kind in t] for kind in ("slope", "mean"))
    return Outlook(*(float(np.median(halves)) if halves else None for halves in (slope, bias)))
