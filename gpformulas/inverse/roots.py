"""Where each piece of a curve meets its target."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Floats, Positions
from gpformulas.inverse.curves import Curves
from gpformulas.inverse.pieces import NOISE, Pieces
from gpformulas.matrices import spans

_ROWS_AT_ONCE = 16_000
_EPSILON = float(np.finfo(float).eps)


class Solutions(NamedTuple):
    """Every solution found, in order of row and then of x."""

    row: Positions
    x: Floats
    level: NDArray[np.bool_]
    """Whether the curve is level there, so that a whole range of values would do."""

    def single(self, rows: int) -> Floats:
        """Each row's solution, or NaN unless there is exactly one."""
        values = np.full(rows, np.nan)
        values[self.row] = np.where(self.level, np.nan, self.x)
        values[self.row[1:][self.row[1:] == self.row[:-1]]] = np.nan
        return values


def solutions(
    curves: Curves, pieces: Pieces, curve_of_row: Positions, targets: Floats
) -> Solutions:
    starts = np.searchsorted(pieces.curve, np.arange(len(curves) + 1))
    parts = [Solutions(np.empty(0, np.intp), np.empty(0), np.empty(0, bool))]
    for span in spans(len(targets), _ROWS_AT_ONCE):
        # Pair each row with every piece of its curve.
        first, after = starts[curve_of_row[span]], starts[curve_of_row[span] + 1]
        counts = after - first
        row = np.repeat(np.arange(span.start, span.stop), counts)
        piece = np.arange(len(row)) + np.repeat(after - counts.cumsum(), counts)
        paired = Pieces(pieces.curve[piece], pieces.x[:, piece], pieces.y[:, piece])
        parts.append(_meetings(curves, paired, row, targets[row]))
    return Solutions(*map(np.concatenate, zip(*parts, strict=True)))


def _meetings(curves: Curves, pieces: Pieces, row: Positions, target: Floats) -> Solutions:
    miss = pieces.y - target
    on_end = (np.abs(miss) <= NOISE * np.abs(target)) & np.isfinite(target)
    x = np.where(on_end[0], pieces.x[0], np.where(on_end[1], pieces.x[1], np.nan))
    inside = np.flatnonzero(
        ((miss[0] < 0) == (miss[1] > 0)) & ~on_end.any(axis=0) & ~np.isnan(target)
    )
    x[inside] = _crossing(
        curves, pieces.curve[inside], pieces.x[:, inside], miss[:, inside], target[inside]
    )
    met = np.flatnonzero(~np.isnan(x))
    row, x = row[met], x[met]
    level = _is_level(curves, pieces.curve[met], x, target[met])
    kept = level | ~curves.at_open_end(x)
    row, x, level = row[kept], x[kept], level[kept]
    # Two pieces share the turn between them.
    new = np.ones(len(row), bool)
    new[1:] = (row[1:] != row[:-1]) | (x[1:] != x[:-1])
    return Solutions(row[new], x[new], level[new])


def _is_level(curves: Curves, curve: Positions, x: Floats, target: Floats) -> NDArray[np.bool_]:
    step, noise = 1e-3 * np.maximum(np.abs(x), 1), NOISE * np.abs(target)
    below, above = np.abs(curves(curve, np.array([x - step, x + step]).T).T - target) <= noise
    return np.asarray(below | above)


def _crossing(curves: Curves, curve: Positions, x: Floats, miss: Floats, target: Floats) -> Floats:
    """The root between two ends that miss on opposite sides, or NaN where the curve jumps."""
    (a, b), (miss_a, miss_b) = x, miss
    # A piece can span thirty powers of ten, so first close in along the grid.
    first, after = np.searchsorted(curves.grid, a, "right"), np.searchsorted(curves.grid, b)
    while (first < after).any():
        middle = (first + after) // 2
        trial = curves.grid.take(middle, mode="clip")
        missed = np.where(first < after, curves(curve, trial) - target, np.nan)
        side = missed * np.sign(miss_a)
        is_a, is_b = side > 0, side <= 0
        a, miss_a = np.where(is_a, trial, a), np.where(is_a, missed, miss_a)
        b, miss_b = np.where(is_b, trial, b), np.where(is_b, missed, miss_b)
        first, after = np.where(is_b, first, middle + 1), np.where(is_b, middle, after)
    scale = np.maximum(np.abs(target), np.minimum(np.abs(miss_a), np.abs(miss_b)).clip(1e-3))
    root, missed = _chandrupatla(curves, curve, (a, b), (miss_a, miss_b), target)
    return np.where(np.abs(missed) <= 1e-9 * scale, root, np.nan)


def _chandrupatla(
    curves: Curves,
    curve: Positions,
    x: tuple[Floats, Floats],
    miss: tuple[Floats, Floats],
    target: Floats,
) -> tuple[Floats, Floats]:
    """Inverse quadratic steps where they are safe, else halving (10.1016/S0965-9978(96)00051-8)."""
    (a, b), (fa, fb) = x, miss
    roots, misses = np.full((2, len(a)), np.nan)
    left = np.arange(len(a))
    share: Floats = fa / (fa - fb)
    for _ in range(200):
        least: Floats = 2 * _EPSILON * np.abs(a / (b - a))
        closest = np.minimum(np.abs(fa), np.abs(fb))
        going = (closest > _EPSILON * np.abs(target)) & (least < 0.5)
        if not going.all():
            done, on = np.flatnonzero(~going), np.flatnonzero(going)
            roots[left[done]] = np.where(np.abs(fa[done]) < np.abs(fb[done]), a[done], b[done])
            misses[left[done]] = closest[done]
            left, curve = left[on], curve[on]
            a, b, fa, fb, share, least, target = (
                each[on] for each in (a, b, fa, fb, share, least, target)
            )
        if not len(left):
            break
        new = a + np.clip(share, least, 1 - least) * (b - a)
        missed = curves(curve, new) - target
        same_side = (missed > 0) == (fa > 0)
        c, fc = np.where(same_side, a, b), np.where(same_side, fa, fb)
        b, fb = np.where(same_side, b, a), np.where(same_side, fb, fa)
        a, fa = new, missed
        along, up = (a - b) / (c - b), (fa - fb) / (fc - fb)
        quadratic = fa / (fc - fb) * (fc / (fa - fb) + (c - a) / (b - a) * fb / (fc - fa))
        share = np.where((up**2 < along) & ((1 - up) ** 2 < 1 - along), quadratic, 0.5)
    return roots, misses
