"""Minimise many smooth functions at once, when a point costs little more for all than for one.

Every function is evaluated at the same whole-numbered nodes, and its minimum is interpolated.
Each walks downhill on its own values alone, so no function's answer depends on another's.
"""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np

from gpformulas.array_types import Floats

# A smaller fall in −2 log L is rounding.
FLAT = 1e-7
# Once a walk has come this far, it takes steps this long until it overshoots.
STRIDE = 4


def minimise(evaluate: Callable[[int], list[Floats]], nodes: range, reach: int) -> list[Floats]:
    """Each function's vector where its first element is least, searching from node 0.

    `evaluate(node)` gives one vector per function: the criterion, then whatever is wanted at
    the minimum. That is interpolated from `reach` nodes on each side of the best.
    """
    at = cache(evaluate)
    to_coefficients = np.linalg.inv(np.vander(np.arange(-reach, reach + 1.0)))
    minima = []
    for function in range(len(at(0))):
        best = _downhill(at, function, nodes)
        centre = min(max(best, nodes[reach]), nodes[-1 - reach])
        around = [at(node)[function] for node in range(centre - reach, centre + reach + 1)]
        minima.append(_least(to_coefficients @ np.array(around), best - centre, reach))
    return minima


def _downhill(at: Callable[[int], list[Floats]], function: int, nodes: range) -> int:
    def height(node: int) -> float:
        return float(at(node)[function][0]) if node in nodes else np.inf

    best = 0
    for stride, way in product((STRIDE, 1), (1, -1)):
        while True:
            there = best + way * (stride if abs(best) >= stride else 1)
            if not height(there) < height(best) - FLAT:
                break
            best = there
    return best


def _least(coefficients: Floats, start: int, reach: int) -> Floats:
    """Each column's polynomial where the first is least, within one node of `start`."""
    criterion = coefficients[:, 0]
    turns = np.roots(np.polyder(criterion)).real
    trials = np.append(start, turns.clip(max(start - 1, -reach), min(start + 1, reach)))
    return np.asarray(np.polyval(coefficients, trials[np.polyval(criterion, trials).argmin()]))
