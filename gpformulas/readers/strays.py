"""Which values stand far from all the others, across a gap, alone or in a pile.

The gaps between a sample's largest values are about exponential, with the mean by which those
values exceed the next (Weissman 1978). A gap is held against that mean, on a logarithmic scale if
the values are skewed its way. benchmarks/false_alarms.py measures how often clean data fail.
"""

import re

import numpy as np

from gpformulas.array_types import Floats, Positions

_LEAST_OTHERS = 6
_TAIL = 20
_FEW = 10
# One tail this many times as long as the other shows a trait that is bounded at 0.
_SKEWED = 2.5
# How often an exponential tail would leave such a gap. Normal tails do so far more seldom.
_CHANCE = 0.001
_CHANCE_OF_A_CODE = 0.01
# In standard deviations of the other values, or in steps where those are scores or counts.
_FAR = 3
_ANOTHER_UNIT = 25


def is_run_of_nines(value: float) -> bool:
    """99, -999 or 9999.99. Not -9 or 99.9, which are as often slips as codes."""
    return bool(re.fullmatch(r"99|9{3,}(\.9+)?", f"{abs(value):.15g}"))


def find_strays(values: Floats) -> list[float]:
    """The distinct values that do not belong among the others. NaN is passed over."""
    rest = np.sort(values)
    rest = rest[: np.searchsorted(rest, np.nan)]
    strays = _piles_of_nines(rest)
    if strays:
        rest = rest[~np.isin(rest, strays)]
    while True:
        high, low = _beyond_the_gap(rest, 1), _beyond_the_gap(-rest[::-1], -1)
        if not high + low:
            return sorted(strays)
        strays += np.unique(np.append(rest[:low], rest[len(rest) - high :])).tolist()
        rest = rest[low : len(rest) - high]


def _is_code(value: float) -> bool:
    """Whether somebody might pick this number to mean "none"."""
    return value in (0, -1) or set(f"{abs(value):.15g}") <= set("9.")


def _piles_of_nines(ordered: Floats) -> list[float]:
    """-999 may lie among milk EBVs, but not several times as often as any other value."""
    nines = np.array([10.0**digits - 1 for digits in range(1, 10)])
    # Scores out of 100 do pile up at 99.
    codes = np.concatenate([-nines, nines[2:], [-99.9, -99.99, -999.9, -999.99, 999.9, 999.99]])
    counts = np.searchsorted(ordered, codes, "right") - np.searchsorted(ordered, codes)
    if counts[abs(codes) > 100].sum() == len(ordered):
        return list(codes[counts > 0].tolist())
    if counts.max() <= 5:
        return []
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    others = np.diff(starts, append=len(ordered))[~np.isin(ordered[starts], [*codes, 0])]
    return list(codes[counts > 3 * others.max() + 2].tolist()) if len(others) else []


def _beyond_the_gap(ordered: Floats, sign: int) -> int:
    """How many of the largest values are strays. Times `sign`, they are as the user wrote them."""
    starts = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    if not len(starts):
        return 0
    if _is_stray_code(ordered, starts, sign * ordered[-1]):
        return int(len(ordered) - starts[-1])
    # More distinct values than a few are a population of their own, such as another breed,
    # unless they are as far out as values in another unit would be.
    few = max(1, min(3, len(starts) // 15), len(starts) // 500)
    middle = ordered[len(ordered) // 2]
    for most, far in ((few, _FAR + 1), (len(starts) // 20, _ANOTHER_UNIT)):
        outer = starts[len(starts) - most :]
        if not len(outer := outer[(outer >= _LEAST_OTHERS) & (outer > starts[0])]):
            continue
        gaps = ordered[outer] - ordered[outer - 1]
        cut = outer[np.argmax(gaps / (abs(ordered[outer - 1] - middle) + gaps.min()))]
        others, value = ordered[:cut], ordered[cut]
        # The first test needs no pass over the values, and clean data seldom get further.
        if value - others[-1] > (others[-1] - middle) / 10:
            steps = starts[starts < cut][-5:]
            # Few distinct values, such as ten families' parent averages, may be close by chance.
            spread = others.std() * (1 + _FEW / np.searchsorted(starts, cut, "right"))
            is_far = value - others[-1] > far * max(spread, _step(others, steps))
            if is_far and _chance(others, steps, value, 1) < _CHANCE:
                return int(len(ordered) - cut)
    return 0


def _is_stray_code(ordered: Floats, starts: Positions, written: float) -> bool:
    """A likely code needs a smaller gap than any other number, and a pile of them smaller still."""
    if not _is_code(written):
        return False
    others, value, count = ordered[: starts[-1]], ordered[-1], len(ordered) - starts[-1]
    gap, steps = value - others[-1], starts[-6:-1]
    # Nothing is measured as exactly -999 by chance, if all else has decimals.
    if is_run_of_nines(written) and abs(written) > 99 and (others[-_TAIL:] % 1 != 0).any():
        return True
    # A normal sample's last value is often 3 SD out, and as likely to be 0 or -9 as any other.
    spread, distance = others.std(), value - others[len(others) // 2]
    is_out = distance > (_FAR + 2 / count) * spread
    if written <= -9 and written % 1 == 0 and others[-1] <= 0 and not others[-1] == others[0] < -9:
        # Alone in its sign, it is a code unless the others thin out towards it.
        is_few = len(others) < _LEAST_OTHERS or not len(steps) or is_run_of_nines(written)
        middle = value - distance
        is_bounded = middle - others[0] > _SKEWED * (others[-1] - middle)
        if is_few or is_out or is_bounded or _chance(others, steps, value, count**2) < _CHANCE / 10:
            return True
    if len(others) < _LEAST_OTHERS or not len(steps):
        # Too little to show a tail, or a trait of two values.
        wide = _FAR * max(np.ptp(others), min(abs(others[-1]), 30), 1)
        return bool(is_run_of_nines(written) and gap > wide)
    # Where most values are the same, as in counts of a rare event, that value is the trait.
    is_out = is_out and (count < len(others) or distance > 2 * _FAR * spread)
    is_far = is_out and gap > max(spread / 2, _FAR * _step(others, steps))
    bar = np.sqrt(_CHANCE_OF_A_CODE) if is_run_of_nines(written) else _CHANCE_OF_A_CODE
    # A long tail may reach 9 or 99, but seldom ends on 0 or below.
    wide = _FAR * spread if written <= 0 else 2 * np.ptp(others)
    return bool(is_far and (gap > wide or _chance(others, steps, value, count) < bar))


def _step(ordered: Floats, steps: Positions) -> float:
    """The usual distance between neighbouring values at the top."""
    return float(np.median(ordered[steps] - ordered[steps - 1]))


def _chance(others: Floats, steps: Positions, value: float, count: int) -> float:
    """How often a tail like the others' would leave this gap below its `count` largest values."""
    low, middle, high = others[0], others[len(others) // 2], others[-1]
    tail = min(_TAIL, len(others) // 2)
    step = float(np.min(others[steps] - others[steps - 1]))
    points = np.append(others[-tail - 1 :], [high + step, value])
    if (skew := low + high - 2 * middle) > 0:
        # The logarithm from this origin puts the median halfway between the ends. A small sample
        # is skewed by chance, so its origin is set further out.
        below = max((middle - low) ** 2 / skew, step) * (1 + 100 / len(others))
        points = np.log1p((points - low) / below)
    *top, one_step_on, stray = points
    scale = np.mean(top[1:]) - top[0] + one_step_on - top[-1]
    # Equal values, such as full sibs' parent averages, say no more about the tail than one does.
    known = len(set(top))
    return float((1 + count * (stray - top[-1]) / scale / known) ** -known)
