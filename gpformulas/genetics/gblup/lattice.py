"""Minimise many smooth functions at once, when a point costs little more for all than for one.

Every function is evaluated at the same whole-numbered nodes, and its minimum is interpolated.
Each walks downhill on its own values alone, so no function's answer depends on another's.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.polynomial import polynomial

from gpformulas.array_types import Floats

REACH = 3
_OFFSETS = np.arange(-REACH, REACH + 1.0)
_TO_COEFFICIENTS = np.linalg.inv(polynomial.polyvander(_OFFSETS, 2 * REACH))
# A smaller fall in −2 log L is rounding.
FLAT = 1e-7


def minimise(evaluate: Callable[[int], list[Floats]], nodes: range) -> list[Floats]:
    """Each function's vector where its first element is least, searching from node 0.

    `evaluate(node)` gives one vector per function: the criterion, then whatever is wanted at
    the minimum.
    """
    at = cache(evaluate)
    return [_minimum(at, function, nodes) for function in range(len(at(0)))]


def _minimum(at: Callable[[int], list[Floats]], function: int, nodes: range) -> Floats:
    best = 0
    for step in (1, -1):
        while best + step in nodes and at(best + step)[function][0] < at(best)[function][0] - FLAT:
            best += step
    centre = min(max(best, nodes[REACH]), nodes[-1 - REACH])
    around = [at(node)[function] for node in range(centre - REACH, centre + REACH + 1)]
    coefficients = _TO_COEFFICIENTS @ np.array(around)
    criterion = coefficients[:, 0]
    turns = polynomial.polyroots(polynomial.polyder(criterion)).real
    start = best - centre
    trials = np.append(start, turns.clip(max(start - 1, -REACH), min(start + 1, REACH)))
    least = trials[polynomial.polyval(trials, criterion).argmin()]
    return np.asarray(polynomial.polyval(least, coefficients))
