"""What the changes meant for selection: who moved most, and who stayed at the top.

The functions that take `Any` are also traced into the workbook.
"""

from typing import Any

import numpy as np

from gpformulas.array_types import Floats

MOVERS = 10


def top_size(animals: Any) -> Any:
    return np.ceil(animals / 10)


def threshold(ebv: Floats, direction: str) -> float:
    """The least favourable EBV that is still in the top tenth."""
    size = int(top_size(len(ebv)))
    return float(np.sort(ebv)[-size if direction == "higher" else size - 1])


def in_top(ebv: Any, limit: Any, direction: str) -> Any:
    """Ties at the limit are all in: full sibs often share one EBV, and no order parts them."""
    return ebv >= limit if direction == "higher" else ebv <= limit


def top_counts(partial: Floats, whole: Floats, direction: str) -> tuple[int, int]:
    """How many were in the top tenth by the partial run, and how many of those stayed there."""
    before, after = (in_top(ebv, threshold(ebv, direction), direction) for ebv in (partial, whole))
    return int(before.sum()), int((before & after).sum())


def movement(partial: Any, whole: Any, row: Any) -> Any:
    """The size of each change, shaded by its row so that no two are equal."""
    return abs(whole - partial) * (1 - row * 1e-12)


def movers(partial: Floats, whole: Floats) -> list[int]:
    """The rows whose EBV changed most, either way, largest first."""
    sizes = movement(partial, whole, np.arange(len(partial)))
    count = min(MOVERS, int(np.count_nonzero(sizes)))
    largest = np.argpartition(-sizes, min(count, len(sizes) - 1))[:count]
    return [int(row) for row in largest[np.argsort(-sizes[largest])]]
