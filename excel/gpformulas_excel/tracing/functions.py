"""NumPy's functions in the spreadsheet's words, and the spreadsheet's own functions for text."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from gpformulas_excel.tracing.expression import (
    ATOM,
    COMPARISON,
    JOIN,
    POWER,
    PRODUCT,
    SUM,
    TRANSLATIONS,
    CellError,
    Expr,
    as_expr,
    built,
    computed,
)
from gpformulas_excel.tracing.matrices import MATRICES
from gpformulas_excel.tracing.reductions import REDUCTIONS


def error(code: str = "#N/A") -> Expr:
    """An error value. A chart leaves out a point that is #N/A."""
    return Expr("NA()" if code == "#N/A" else code, CellError(code))


def is_number(x: Any) -> Expr:
    x = as_expr(x)
    if isinstance(x.value, np.ndarray):
        found: Any = ~np.isnan(x.value)
    else:
        found = isinstance(x.value, (int, float, np.number)) and not isinstance(x.value, bool)
    return built(f"ISNUMBER({x.text})", found, [x], is_logical=True)


def if_error(x: Any, otherwise: Any) -> Expr:
    x, otherwise = as_expr(x), as_expr(otherwise)
    value = otherwise.value if isinstance(x.value, CellError) else x.value
    logical = x.is_logical and otherwise.is_logical
    return built(f"IFERROR({x.text},{otherwise.text})", value, [x, otherwise], is_logical=logical)


def concat(*pieces: Any) -> Expr:
    """Pieces of text joined. Put numbers through `to_text` first."""
    parts = [as_expr(piece) for piece in pieces]
    errors = [part.value for part in parts if isinstance(part.value, CellError)]
    words = (f"{p.value:.15g}" if isinstance(p.value, float) else p.value for p in parts)
    value = errors[0] if errors else "".join(str(word) for word in words if word is not None)
    return built("&".join(part.operand(JOIN) for part in parts), value, parts, binding=JOIN)


def to_text(x: Any, decimals: int = 2) -> Expr:
    """A number with thousands marks. FIXED, unlike TEXT, needs no locale's format code."""
    x = as_expr(x)
    # A spreadsheet rounds a half away from zero, and looks at 15 digits only.
    value = computed(lambda v: f"{round(v * (1 + 1e-15), decimals) + 0.0:,.{decimals}f}", [x])
    return built(f"FIXED({x.text},{decimals})", value, [x])


def _infix(
    symbol: str,
    binding: int,
    function: Callable[..., Any],
    a: Any,
    b: Any,
    *,
    is_logical: bool = False,
) -> Expr:
    a, b = as_expr(a), as_expr(b)
    # Excel's ^ groups from the left and binds less tightly than a sign.
    left = a.operand(ATOM if binding == POWER else binding)
    text = f"{left}{symbol}{b.operand(binding + 1)}"
    return built(text, computed(function, [a, b]), [a, b], binding, is_logical=is_logical)


def _compare(symbol: str, function: Callable[..., Any], a: Any, b: Any) -> Expr:
    # In Excel, TRUE is greater than every number.
    a, b = [x * 1 if x.is_logical else x for x in (as_expr(a), as_expr(b))]
    if isinstance(a.value, str) or isinstance(b.value, str):  # Beside text, a blank is "".
        a, b = (replace(x, value="") if x.value is None else x for x in (a, b))
    return _infix(symbol, COMPARISON, partial(_ordered, function), a, b, is_logical=True)


def _ordered(function: Callable[..., Any], a: Any, b: Any) -> Any:
    """A spreadsheet ignores case, and puts text after every number."""
    if np.ndarray in (type(a), type(b)) or not (isinstance(a, str) or isinstance(b, str)):
        return function(a, b)
    return function(*((1, x.lower()) if isinstance(x, str) else (0, x) for x in (a, b)))


def _truth(x: Any) -> Expr:
    x = as_expr(x)
    return x if x.is_logical else _compare("<>", operator.ne, x, 0)


def _both(a: Any, b: Any) -> Expr:
    # AND would collapse a range to one value.
    return _infix("*", PRODUCT, np.multiply, _truth(a), _truth(b), is_logical=True)


def _either(a: Any, b: Any) -> Expr:
    return _compare(
        ">", operator.gt, _infix("+", SUM, partial(np.add, dtype=float), _truth(a), _truth(b)), 0
    )


def _not(x: Any) -> Expr:
    return _infix("-", SUM, lambda one, v: one - v * 1, 1, _truth(x), is_logical=True)


def _arithmetic(on_logicals: Callable[..., Expr], on_numbers: Callable[..., Expr]) -> Any:
    """In NumPy, adding two booleans is `or`, and multiplying them is `and`."""
    return lambda a, b: (
        on_logicals if as_expr(a).is_logical and as_expr(b).is_logical else on_numbers
    )(a, b)


def _negative(x: Expr) -> Expr:
    return built(f"-{x.operand(ATOM)}", computed(np.negative, [x]), [x], binding=SUM)


def _power(a: Any, b: Any) -> Expr:
    result = _infix("^", POWER, np.float_power, a, b)
    # 0^0 is 1 in NumPy and an error in Excel.
    return _where(b == 0, 1, result) if isinstance(b, Expr) else result if b else as_expr(1)


def _where(condition: Any, if_true: Any, if_false: Any) -> Expr:
    parts = test, yes, no = [as_expr(part) for part in (condition, if_true, if_false)]
    if isinstance(test.value, np.ndarray):
        value = computed(np.where, parts)
    else:
        value = (
            test.value if isinstance(test.value, CellError) else (yes if test.value else no).value
        )
    text = f"IF({test.text},{yes.text},{no.text})"
    return built(text, value, parts, is_logical=yes.is_logical and no.is_logical)


def _select(condlist: Sequence[Any], choicelist: Sequence[Any], default: Any = 0) -> Any:
    cases = reversed(list(zip(condlist, choicelist, strict=True)))
    return reduce(lambda rest, case: _where(case[0], case[1], rest), cases, default)


def _clip(a: Any, a_min: Any = None, a_max: Any = None) -> Any:
    raised = a if a_min is None else np.maximum(a, a_min)
    return raised if a_max is None else np.minimum(raised, a_max)


def _function(name: str, function: Callable[..., Any], *args: Any) -> Expr:
    parts = [as_expr(arg) for arg in args]
    return built(f"{name}({','.join(p.text for p in parts)})", computed(function, parts), parts)


def _special(name: str, x: Any) -> Any:
    from scipy import special

    return getattr(special, name)(x)


def _near_zero(x: Expr, series: Expr, exact: Expr) -> Expr:
    """1 + x would round away the digits that log1p and expm1 exist to keep."""
    return _where(abs(x) < 1e-5, series, exact)


_ALIKE = {
    "absolute": "ABS",
    "arccos": "ACOS",
    "arcsin": "ASIN",
    "arcsinh": "ASINH",
    "arctan": "ATAN",
    "arctanh": "ATANH",
    "cos": "COS",
    "cosh": "COSH",
    "exp": "EXP",
    "fabs": "ABS",
    "floor": "INT",
    "log": "LN",
    "log10": "LOG10",
    "remainder": "MOD",
    "sign": "SIGN",
    "sin": "SIN",
    "sinh": "SINH",
    "sqrt": "SQRT",
    "tan": "TAN",
    "tanh": "TANH",
    "trunc": "TRUNC",
}
_SPECIAL = {"gammaln": "GAMMALN", "ndtr": "NORMSDIST", "ndtri": "NORMSINV"}
_COMPARISONS = {
    "equal": ("=", operator.eq),
    "not_equal": ("<>", operator.ne),
    "less": ("<", operator.lt),
    "less_equal": ("<=", operator.le),
    "greater": (">", operator.gt),
    "greater_equal": (">=", operator.ge),
}

TRANSLATIONS.update(
    {name: partial(_function, word, getattr(np, name)) for name, word in _ALIKE.items()},
    **{name: partial(_function, word, partial(_special, name)) for name, word in _SPECIAL.items()},
    **{name: partial(_compare, *how) for name, how in _COMPARISONS.items()},
    **REDUCTIONS | MATRICES,
    add=_arithmetic(_either, partial(_infix, "+", SUM, partial(np.add, dtype=float))),
    subtract=partial(_infix, "-", SUM, partial(np.subtract, dtype=float)),
    multiply=_arithmetic(_both, partial(_infix, "*", PRODUCT, np.multiply)),
    divide=partial(_infix, "/", PRODUCT, np.divide),
    floor_divide=lambda a, b: np.floor(a / b),
    power=_power,
    float_power=_power,
    negative=_negative,
    positive=lambda x: x,
    square=lambda x: x**2,
    reciprocal=lambda x: 1 / x,
    cbrt=lambda x: np.sign(x) * abs(x) ** (1 / 3),
    hypot=lambda a, b: np.sqrt(a**2 + b**2),
    exp2=lambda x: _infix("^", POWER, np.float_power, 2, x),
    log2=lambda x: np.log(x) / np.log(2),
    log1p=lambda x: _near_zero(x, x * (1 - x / 2), np.log(1 + x)),
    expm1=lambda x: _near_zero(x, x * (1 + x / 2), np.exp(x) - 1),
    expit=lambda x: 1 / (1 + np.exp(-x)),
    logit=lambda x: np.log(x / (1 - x)),
    erf=lambda x: 2 * TRANSLATIONS["ndtr"](x * np.sqrt(2)) - 1,
    erfc=lambda x: 2 * TRANSLATIONS["ndtr"](-x * np.sqrt(2)),
    ceil=lambda x: -np.floor(-x),
    maximum=lambda a, b: _where(a > b, a, b),
    minimum=lambda a, b: _where(a < b, a, b),
    clip=_clip,
    polyval=lambda p, x: reduce(lambda total, coefficient: total * x + coefficient, p),
    where=_where,
    select=_select,
    isfinite=is_number,
    isnan=lambda x: _not(is_number(x)),
    isclose=lambda a, b, rtol=1e-5, atol=1e-8: abs(a - b) <= atol + rtol * abs(b),
    logical_and=_both,
    bitwise_and=_both,
    logical_or=_either,
    bitwise_or=_either,
    logical_not=_not,
    invert=_not,
)
