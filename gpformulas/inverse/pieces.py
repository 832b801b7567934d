"""Curves cut into pieces that only rise or only fall, at their turns and where checks refuse."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gpformulas.array_types import Floats, Positions
from gpformulas.inverse.curves import SHARES, Curves
from gpformulas.matrices import spans

NOISE = 1e-14
"""Results this close, relative to their size, count as equal."""
_POINTS_AT_ONCE = 400_000
_GOLDEN = (3 - 5**0.5) / 2


class Pieces(NamedTuple):
    """Each runs from x[0] to x[1]. They are in order of curve, and then of x."""

    curve: Positions
    x: Floats
    y: Floats


def survey(curves: Curves) -> Pieces:
    empty = Pieces(np.empty(0, np.intp), np.empty((2, 0)), np.empty((2, 0)))
    parts = [empty, *_surveyed(curves)]
    curve, x, y = (np.concatenate(column, axis=-1) for column in zip(*parts, strict=True))
    order = np.lexsort((x[0], curve))
    return Pieces(curve[order], x[:, order], y[:, order])


def _surveyed(curves: Curves) -> Iterator[Pieces]:
    for block in _blocks(_worth_a_look(curves), len(curves.grid)):
        x = np.broadcast_to(curves.grid, (len(block), len(curves.grid)))
        y = curves(block, x)
        refused = np.isnan(y)
        if not refused.any():
            yield _between_turns(curves, block, x, y)
            continue
        whole, hidden = ~refused.any(axis=1), refused.all(axis=1)
        yield _between_turns(curves, block[whole], x[whole], y[whole])
        cut = ~whole & ~hidden
        yield _within_windows(curves, block[cut], x[cut], y[cut])
        yield from _within_narrow_windows(curves, block[hidden])


def _blocks(chosen: Positions, points_each: int) -> Iterator[Positions]:
    return (chosen[span] for span in spans(len(chosen), _POINTS_AT_ONCE // points_each))


def _worth_a_look(curves: Curves) -> Positions:
    """The curves whose other numbers are within their bounds."""
    sound = np.ones(curves.scenario_count, bool)
    for argument in curves.formula.arguments:
        if argument.name in curves.numbers:
            sound &= argument.parameter.holds(curves.numbers[argument.name])
    return np.flatnonzero(np.repeat(sound, len(curves) // max(1, len(sound))))


def _within_narrow_windows(curves: Curves, chosen: Positions) -> Iterator[Pieces]:
    """Look closer. A check that ties two parameters often lets the other one's value through."""
    steps = 40 if curves.formula.kind == "closed form" else 4
    grid = curves.grid
    fine = np.interp(np.arange(steps * (len(grid) - 1) + 1) / steps, np.arange(len(grid)), grid)
    for block in _blocks(chosen, len(fine)):
        scenario = block // (len(curves) // curves.scenario_count)
        others = [
            np.broadcast_to(v, curves.scenario_count)[scenario] for v in curves.numbers.values()
        ]
        trials = np.column_stack([np.tile(fine, (len(block), 1)), *others, *np.negative(others)])
        x = np.sort(trials.clip(grid[0], grid[-1]))
        yield _within_windows(curves, block, x, curves(block, x))


def _within_windows(curves: Curves, curve: Positions, x: Floats, y: Floats) -> Pieces:
    """Find the edges of each stretch that the formula accepts, and look at it afresh."""
    changes = np.diff(~np.isnan(y), prepend=False, append=False)
    row, column = np.nonzero(changes)
    row, first, last = row[::2], column[::2], column[1::2] - 1
    curve = curve[row]
    low = _edge(curves, curve, x[row, first], x[row, np.maximum(first - 1, 0)])
    high = _edge(curves, curve, x[row, last], x[row, np.minimum(last + 1, x.shape[1] - 1)])
    low, high = low[:, None], high[:, None]
    spread = (low * (1 - SHARES) + high * SHARES).clip(low, high)
    x = np.sort(np.hstack([curves.grid.clip(low, high), spread]))
    return _between_turns(curves, curve, x, curves(curve, x))


def _edge(curves: Curves, curve: Positions, accepted: Floats, refused: Floats) -> Floats:
    """The last accepted value on the way to a refused one."""
    edge, moving = accepted.copy(), np.flatnonzero(accepted != refused)
    curve, accepted, refused = curve[moving], accepted[moving], refused[moving]
    for _ in range(56):
        middle = (accepted + refused) / 2
        fails = np.isnan(curves(curve, middle))
        accepted, refused = np.where(fails, accepted, middle), np.where(fails, middle, refused)
    edge[moving] = accepted
    return edge


def _between_turns(curves: Curves, curve: Positions, x: Floats, y: Floats) -> Pieces:
    """Cut each row of trial points, whose two ends are accepted, wherever it changes direction."""
    rise, noise = np.diff(y), NOISE * np.abs(y[:, 1:])
    up, down = rise > noise, rise < -noise
    turning = np.flatnonzero(up.any(axis=1) & down.any(axis=1))
    if not len(turning):
        return Pieces(curve, x[:, [0, -1]].T, y[:, [0, -1]].T)
    row, step = np.nonzero(up[turning] | down[turning])
    row = turning[row]
    rising = up[row, step]
    turns = np.flatnonzero((row[1:] == row[:-1]) & (rising[1:] != rising[:-1]))
    row, before, after = row[turns], step[turns], step[turns + 1]
    around = x[row, before], x[row, after], x[row, after + 1]
    turn_x, turn_y = _summit(curves, curve[row], around, y[row, after], rising[turns] * 2.0 - 1)

    every = np.arange(len(x))
    rows = np.concatenate([every, row, every])
    xs = np.concatenate([x[:, 0], turn_x, x[:, -1]])
    ys = np.concatenate([y[:, 0], turn_y, y[:, -1]])
    order = np.argsort(rows, kind="stable")
    ends = np.array([order[:-1], order[1:]])[:, np.diff(rows[order]) == 0]
    return Pieces(curve[rows[ends[0]]], xs[ends], ys[ends])


def _summit(
    curves: Curves, curve: Positions, around: tuple[Floats, Floats, Floats], y: Floats, sign: Floats
) -> tuple[Floats, Floats]:
    """Golden-section search for the top of sign·y. A gain within rounding does not move it."""
    low, best, high = around
    for _ in range(60 if len(curve) else 0):
        is_above = high - best > best - low
        trial = best + _GOLDEN * (np.where(is_above, high, low) - best)
        value = curves(curve, trial)
        better = sign * (value - y) > NOISE / 10 * np.abs(y)
        left_behind = np.where(better, best, trial)
        low = np.where(is_above == better, left_behind, low)
        high = np.where(is_above == better, high, left_behind)
        best, y = np.where(better, trial, best), np.where(better, value, y)
    return best, y
