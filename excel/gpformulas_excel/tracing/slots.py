"""Tracing once, with a ‹slot› for each argument, serves any number of cells."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from gpformulas_excel.tracing.expression import ATOM, Expr, as_expr


def slot(name: str) -> str:
    return f"‹{name}›"


def filled(traced: Expr, texts: Mapping[str, str]) -> str:
    """The text with each slot filled in."""
    pieces = traced.text.replace("›", "‹").split("‹")
    pieces[1::2] = map(texts.__getitem__, pieces[1::2])
    return "".join(pieces)


def row_by_row(work: Callable[..., Any], *columns: Iterable[Any]) -> list[Expr]:
    """Like `map(work, *columns)`, for long columns of numbers on which `work` gives no error."""
    cells = {str(at): [*map(as_expr, column)] for at, column in enumerate(columns)}
    numbers = ([cell.value or 0.0 for cell in column] for column in cells.values())
    traced = work(*map(Expr, map(slot, cells), map(np.array, numbers)))
    texts = ([cell.operand(ATOM) for cell in column] for column in cells.values())
    return [
        Expr(filled(traced, dict(zip(cells, row, strict=True))), value, traced.binding)
        for value, *row in zip(traced.value.tolist(), *texts, strict=True)
    ]
