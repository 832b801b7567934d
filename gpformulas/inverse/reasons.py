"""Why a target has no single solution, in a sentence."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np

from gpformulas.errors import listing
from gpformulas.inverse.curves import Curves, Problem
from gpformulas.inverse.pieces import Pieces
from gpformulas.inverse.roots import Solutions
from gpformulas.parameters import Accuracy, Markers


def reason(problem: Problem, pieces: Pieces, found: Solutions, row: int, advice: str) -> str:
    curves, curve, target = problem.curves, int(problem.curve_of_row[row]), problem.targets[row]
    name = curves.unknown.name
    if not np.isfinite(target):
        return f"The target must be a finite number, but is {target}."
    own = slice(*np.searchsorted(pieces.curve, [curve, curve + 1]))
    x, y = pieces.x[:, own].ravel(), pieces.y[:, own].ravel()
    if not x.size:
        return _refusal(curves, curve)
    roots = slice(*np.searchsorted(found.row, [row, row + 1]))
    setting = _setting(curves, curve)
    if found.level[roots].any():
        return (
            f"There are many solutions: {setting}{_result(curves)} is {_shown(target)} for a whole "
            f"range of {name}."
        )
    if found.x[roots].size:
        values = found.x[roots]
        digits = next(d for d in range(6, 18) if len({_shown(v, d) for v in values}) == len(values))
        return (
            f"There are {'two' if len(values) == 2 else len(values)} solutions: {setting}"
            f"{_result(curves)} is {_shown(target)} at "
            f"{listing(f'{name} = {_shown(value, digits)}' for value in values)}. {advice}"
        ).strip()
    opening = f"No {name} gives {_shown(target)}: {setting}{_result(curves)}"
    if y.min() < target < y.max() and not np.isclose(y, target, rtol=1e-13, atol=0).any():
        return f"{opening} jumps past it, or is refused there."
    too_high = target > (y.min() + y.max()) / 2
    best = y.argmax() if too_high else y.argmin()
    is_percentage = curves.formula.result.le == 1 and 2 <= target <= 100
    hint = f" For {target:g}%, enter {target / 100:g}." if is_percentage else ""
    return f"{opening} {_limit(curves, curve, x[best], y[best], target, too_high)}{hint}"


def _limit(curves: Curves, curve: int, x: float, y: float, target: float, too_high: bool) -> str:
    name = curves.unknown.name
    digits = 6 if _shown(y) != _shown(target) else 12
    where = f"at {name} = {_shown(x)}"
    if curves.at_open_end(np.array(x)):
        is_top = x == curves.grid[-1]
        before = curves(np.array([curve]), curves.grid[[-2 if is_top else 1]])[0]
        if not abs(before - y) <= 1e-5 * abs(y):
            return f"comes no nearer than {_shown(y)}, {where}, where the search ends."
        bound = curves.domain.lt if is_top else curves.domain.gt
        endless = "grows without limit" if is_top else "falls without limit"
        where = f"as {name} {endless if bound is None else f'nears {bound:g}'}"
        if _shown(y) == _shown(target):
            return f"only approaches it, {where}."
    verb = "pass" if too_high else "fall below"
    rounded = _outwards(y, target, too_high)
    return f"cannot {verb} {rounded}. The nearest is {_shown(y, digits)}, {where}."


def _outwards(limit: float, target: float, up: bool) -> str:
    """The limit in few digits, rounded so that it still holds and still misses the target."""
    for digits in range(2, 13):
        rounding = Context(digits, ROUND_CEILING if up else ROUND_FLOOR)
        short = float(rounding.plus(Decimal(f"{limit:.12g}")))
        if (short < target) if up else (short > target):
            break
    return _shown(short, 12)


def _refusal(curves: Curves, curve: int) -> str:
    """The formula's own reason, at an ordinary value of the unknown."""
    name, formula = curves.unknown.name, curves.formula
    trials = np.array(
        [formula.example.get(name, np.nan), *np.roll(curves.grid, len(curves.grid) // 2)]
    )
    x = trials[curves.domain.holds(trials)][0]
    outcome = formula.evaluate(curves.given(curve, x))
    why = outcome.why((0,) * outcome.values.ndim)
    return f"{why} No other {name} was accepted either." if name in why.split() else why


def _result(curves: Curves) -> str:
    result = curves.formula.result
    is_accuracy = result.means(Accuracy) and result.scale == "genetic"
    return "accuracy" if is_accuracy else curves.formula.name


def _setting(curves: Curves, curve: int) -> str:
    """Such as "with h2 = 0.5 and 3,000 markers, "."""
    given = curves.given(curve, 0.0)
    words = [
        f"{_shown(given[a.name])} markers"
        if a.parameter.means(Markers)
        else f"{a.name} = {_shown(given[a.name])}"
        for a in curves.formula.arguments
        if a.name in curves.numbers
    ]
    return f"with {listing(words, most=12)}, " if words else ""


def _shown(value: float, digits: int = 6) -> str:
    rounded = float(f"{value:.{digits}g}") + 0.0
    return f"{rounded:,.{max(digits, 12)}g}"
