"""How many of the top animals a correct evaluation would have kept there."""

import numpy as np
from scipy.special import ndtr

from gpformulas.array_types import Floats
from gpformulas.genetics.intervals import FEWEST_ANIMALS
from gpformulas.studies.audit.compute import ranking

_HALVINGS = 30


def expected_to_stay(partial: Floats, whole: Floats, direction: str) -> float | None:
    """Of those that `ranking.top_counts` starts from, if changes as large owed nothing to rank."""
    if len(partial) < FEWEST_ANIMALS or not np.ptp(partial) > 0:
        return None
    top = ranking.in_top(partial, ranking.threshold(partial, direction), direction)
    x = (partial - partial.mean()) * (1 if direction == "higher" else -1)
    # What the partial EBVs predict of the change is a fault, and no part of chance.
    chance = whole - x * (x @ whole / (x @ x))
    spread = np.full(len(x), chance.std(ddof=2))
    if min(top.sum(), (~top).sum()) >= FEWEST_ANIMALS:
        # The best often gain most information, and so move most.
        spread = np.where(top, chance[top].std(ddof=1), chance[~top].std(ddof=1))
    spread = np.maximum(spread, 1e-6 * x.std())
    low, high = x.min() - 5 * spread.max(), x.max() + 5 * spread.max()
    for _ in range(_HALVINGS):
        limit = (low + high) / 2
        above = ndtr((x - limit) / spread)
        low, high = (limit, high) if above.sum() > ranking.top_size(len(x)) else (low, limit)
    return float(above[top].sum())
