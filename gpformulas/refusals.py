"""Which values break their bounds, and the sentences that say so."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.hookspecs import Values, Verdicts
from gpformulas.parameters import Parameter

ROUNDING = 1e-12
"""How far a result may pass an inclusive bound and still count as lying on it."""
_FEW = 4  # Values that Python checks in less time than it takes to call NumPy.
_INFINITY_AS_BITS = np.float64(np.inf).view(np.uint64)

Failures = list[tuple[Any, str]]
"""For each condition that fails somewhere: where it holds, and its message."""


def is_within(parameter: Parameter, value: Floats) -> bool:
    """Whether every value is finite and in bounds. Its two extremes settle that."""
    if value.size <= _FEW:
        ends = value.ravel().tolist()
    elif parameter.ge == 0 and (top := value.view(np.uint64).max()) < _INFINITY_AS_BITS:
        # Read as integers, negative numbers and NaN come above infinity, so one pass is enough.
        ends = [float(top.view(np.float64))]
    else:
        ends = [float(value.min()), float(value.max())]
    return all(map(parameter.holds, ends))


def bad_argument(name: str, parameter: Parameter, value: Floats) -> Failures:
    found = f"but is {{{name}}}."
    outside = f"{name} must be {parameter.allowed}, {found}"
    if value.ndim == 0 and 1 in (parameter.le, parameter.lt) and 2 <= value <= 100:
        outside += f" For {value:g}%, enter {value / 100:g}."
    return _broken(parameter, value, f"{name} must be a finite number, {found}", outside)


def bad_result(name: str, parameter: Parameter, result: Floats) -> Failures:
    found = f"{name} gives {{result}} for these inputs"
    outside = f"{found}, but the result must be {parameter.allowed}."
    return _broken(parameter, result, no_value(name), outside)


def _broken(parameter: Parameter, value: Floats, not_finite: str, outside: str) -> Failures:
    bounds = [(compare(value, limit), outside) for compare, limit in parameter.bounds]
    return list(failing([(np.isfinite(value), not_finite), *bounds]))


def failing(verdicts: Verdicts) -> Iterator[tuple[Any, str]]:
    return ((holds, message) for holds, message in verdicts if not np.all(holds))


def no_value(name: str) -> str:
    return f"{name} has no finite value for these inputs."


def snapped(result: Floats, parameter: Parameter) -> Floats:
    """A result that misses a bound only by rounding, put on it."""
    for limit in (parameter.ge, parameter.le):
        if limit is not None:
            result = np.where(abs(result - limit) <= ROUNDING, limit, result)
    return result


def filled(message: str, values: Values, holds: Any) -> str:
    """Put values into a message. Of a vector or matrix, show the first one at fault."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in values:
            return match[0]
        array = np.asarray(values[match[1]])
        if array.size == 1 or array.shape != np.shape(holds):
            return _number(np.max(array))
        first = np.argwhere(np.logical_not(holds))[0]
        place = f"value {first[0] + 1}" if array.ndim == 1 else "row {}, column {}"
        return f"{_number(array[tuple(first)])} at {place.format(*first + 1)}"

    return re.sub(r"\{(\w+)\}", value, message)


def _number(value: float) -> str:
    short = f"{value:.6g}"
    # 1.0000001 must not be shown as the bound that it breaks.
    return short if "." in short or float(short) == value else f"{value:.15g}"
