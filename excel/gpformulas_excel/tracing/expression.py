"""A piece of a spreadsheet formula, together with the value that a spreadsheet will find for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite
from typing import Any, ClassVar, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

# How tightly an expression holds together.
COMPARISON, JOIN, SUM, PRODUCT, POWER, ATOM = range(6)
LONGEST_TEXT = 250  # Excel takes no more than 255 characters between quotes.

_METHODS = "all any clip diagonal dot max mean min std sum trace var".split()  # noqa: SIM905

TRANSLATIONS: dict[str, Callable[..., Any]] = {}
"""The spreadsheet's way to say each NumPy function, by name. `functions.py` fills it."""


class UntraceableError(TypeError):
    """The code did something that a spreadsheet formula cannot."""


@dataclass(frozen=True)
class CellError:
    """An error value, such as #NUM!. It carries through whatever uses it."""

    code: str


UNKNOWN = CellError("#N/A")
"""The value of what is traced once, for any cells."""


# It is never changed. Frozen, it would be slower to build, and the planner builds 200,000.
@dataclass(eq=False, slots=True)
class Expr(NDArrayOperatorsMixin):
    """Formula text without its `=`. Operators and NumPy functions build on it."""

    text: str
    value: Any
    """A number, text, a `CellError`, None for a blank cell, or an array for a range."""
    binding: int = ATOM
    over: str = ""
    """For a value in each cell of a range: that range, whose blank cells are skipped."""
    is_logical: bool = False
    needs_array: bool = False
    """Whether Excel before 365 must have it entered as an array formula."""
    sizes: tuple[str, ...] = ()
    """For a matrix, or a column computed from one: the formula of each axis's length."""

    is_traced: ClassVar[bool] = True

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        # `x += y` asks for `out`. Returning a new object gives the same result.
        if method != "__call__" or (options and options.keys() - {"out"}):
            raise UntraceableError(f"it calls {ufunc.__name__} in a way that a spreadsheet cannot")
        return _translated(ufunc.__name__, *inputs)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        return _translated(function.__name__, *args, **options)

    def __getattr__(self, name: str) -> Any:
        if name == "size":
            return _translated(name, self)
        if name == "T":
            return _translated("transpose", self)
        if name == "shape" and self.sizes:
            return tuple(Expr(size, UNKNOWN) for size in self.sizes)
        if name in _METHODS:
            return lambda *args, **options: _translated(name, self, *args, **options)
        raise AttributeError(f"a spreadsheet value has no .{name}")

    def __bool__(self) -> NoReturn:
        raise UntraceableError("it branches on a value with if, and or or; np.where can be traced")

    def __float__(self) -> NoReturn:
        raise UntraceableError("it turns a value into a float, as math does; NumPy can be traced")

    def __array__(self, *args: Any, **options: Any) -> NoReturn:
        raise UntraceableError("it turns a value into an array, as np.asarray and scipy.stats do")

    def operand(self, binding: int) -> str:
        """The text, in parentheses unless it holds together at least as tightly as `binding`."""
        return self.text if self.binding >= binding else f"({self.text})"


def _translated(name: str, *args: Any, **options: Any) -> Any:
    if name not in TRANSLATIONS:
        raise UntraceableError(f"it calls {name}, which has no spreadsheet form")
    return TRANSLATIONS[name](*args, **options)


def as_expr(value: Any) -> Expr:
    """A constant as it is written in a formula."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, (np.generic, np.ndarray)) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, (str, int, float)):
        raise UntraceableError(f"it uses a {type(value).__name__} where a single number must go")
    return _constant(value)


@lru_cache(maxsize=1024, typed=True)
def _constant(value: str | float) -> Expr:
    if isinstance(value, bool):
        return Expr("1" if value else "0", value, is_logical=True)
    if isinstance(value, str):
        parts = [value[at : at + LONGEST_TEXT] for at in range(0, len(value) or 1, LONGEST_TEXT)]
        quoted = ['"' + part.replace('"', '""') + '"' for part in parts]
        return Expr("&".join(quoted), value, JOIN if parts[1:] else ATOM)
    if not isfinite(value):
        return Expr("#NUM!", CellError("#NUM!"))
    text = repr(float(value) + 0.0).upper().removesuffix(".0")
    return Expr(text, value, SUM if value < 0 else ATOM)


def value_of(x: Any) -> Any:
    """What a cell would show, whether it is given an `Expr` or a constant."""
    return x.value if isinstance(x, Expr) else x


def built(
    text: str, value: Any, parts: list[Expr], binding: int = ATOM, *, is_logical: bool = False
) -> Expr:
    """An expression that spans the same range as its parts."""
    for part in parts:
        if part.over or part.sizes or part.needs_array:
            return _on_arrays(text, value, parts, binding, is_logical)
    return Expr(text, value, binding, "", is_logical)


def _on_arrays(text: str, value: Any, parts: list[Expr], binding: int, is_logical: bool) -> Expr:
    spanning = next((part for part in parts if part.over), None)
    arrays = [part.sizes for part in parts if part.sizes]
    # NumPy would lay a vector along each row, and a spreadsheet down each column.
    if arrays and (spanning is not None or len(set(map(len, arrays))) > 1):
        raise UntraceableError("it combines a matrix with a vector, element by element")
    if spanning is None:
        needs_array = any(part.needs_array for part in parts)
        return Expr(text, value, binding, "", is_logical, needs_array, arrays[0] if arrays else ())
    if isinstance(value, np.ndarray) and value.dtype.kind in "bif":
        # A comparison would turn a blank's NaN into False, which then counts.
        value = np.where(np.isnan(spanning.value), np.nan, value)
    return Expr(text, value, binding, spanning.over, is_logical, needs_array=True)


@np.errstate(all="ignore")
def computed(function: Callable[..., Any], parts: list[Expr]) -> Any:
    """What a spreadsheet gets from `function`: errors carry through, and a blank counts as 0."""
    values = [0.0 if part.value is None else part.value for part in parts]
    for value in values:
        if isinstance(value, CellError):
            return value
    try:
        result = function(*values)
    except TypeError:
        return CellError("#VALUE!")
    if isinstance(result, float) and not isfinite(result):
        by_zero = function is np.divide and values[1] == 0
        return CellError("#DIV/0!" if by_zero else "#NUM!")
    return result


def call(name: str, *args: Any, value: Any) -> Expr:
    """Any spreadsheet function of one result, with the value that it will give."""
    parts = [as_expr(arg) for arg in args]
    needs_array = any(part.over or part.needs_array for part in parts)
    return Expr(f"{name}({','.join(part.text for part in parts)})", value, needs_array=needs_array)
