"""What a cell accepts, and how its value colours it."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any

from gpformulas.parameters import Parameter
from gpformulas_excel.layout.quick_cells import column_letters
from gpformulas_excel.layout.sheet import Cells, Place
from gpformulas_excel.layout.styles import TONES, Tone
from gpformulas_excel.tracing import Expr, as_expr, is_number

Choices = Sequence[str] | Cells
"""A drop-down's entries. Written out, they hold no comma and 255 characters in all."""

_CRITERIA = {operator.ge: ">=", operator.gt: ">", operator.le: "<=", operator.lt: "<"}


def wanted(parameter: Parameter) -> str:
    return f"a number that is {parameter.allowed}" if parameter.bounds else "a number"


def restrict(cells: Place, allowed: Parameter | Choices | None) -> None:
    """Refuse typed entries that are out of bounds, or not in the list."""
    if allowed is None:
        return
    if isinstance(allowed, Parameter):
        rule = _bounds(allowed, _first(cells))
        rule["error_message"] = f"Enter {wanted(allowed)}."
    else:
        source = f"={allowed.text}" if isinstance(allowed, Cells) else list(allowed)
        rule = {"validate": "list", "source": source, "error_message": "Pick from the list."}
    if cells.sheet.worksheet.data_validation(*cells.corners, rule):
        raise ValueError(f"Excel cannot hold the rule {rule}")


def _bounds(parameter: Parameter, address: str) -> dict[str, Any]:
    if parameter.ge is not None and parameter.le is not None:
        limits = {"minimum": parameter.ge, "maximum": parameter.le}
        return {"validate": "decimal", "criteria": "between", **limits}
    if len(parameter.bounds) == 1:
        [(compare, limit)] = parameter.bounds
        return {"validate": "decimal", "criteria": _CRITERIA[compare], "value": limit}
    cell = Expr(address, None)
    conditions = [is_number(cell), *(compare(cell, limit) for compare, limit in parameter.bounds)]
    return {"validate": "custom", "value": f"=AND({','.join(c.text for c in conditions)})"}


def colour_scale(cells: Cells) -> None:
    """From white for the lowest value to blue for the highest."""
    rule = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#56B4E9"}
    cells.sheet.worksheet.conditional_format(*cells.corners, rule)


def colour_by_text(cells: Place, tones: Mapping[str, Tone]) -> None:
    """Colour each cell that starts with one of these texts."""
    for text, tone in tones.items():
        _colour(cells, f"LEFT({_first(cells)},{len(text)})={as_expr(text).text}", tone)


def mute_errors(cells: Place) -> None:
    """Grey out error values, such as the #N/A that keeps a point off a chart."""
    _colour(cells, f"ISERROR({_first(cells)})", "muted")


def colour_when(cells: Place, condition: Expr, tone: Tone) -> None:
    """Colour cells while a condition holds. Excel 2007's rules cannot look at another sheet."""
    _colour(cells, condition.text.replace(cells.sheet.prefix, ""), tone)


def _first(cells: Place) -> str:
    """A rule names the first cell, and moves with the others."""
    return f"{column_letters(cells.columns[0])}{cells.rows[0] + 1}"


def _colour(cells: Place, condition: str, tone: Tone) -> None:
    look = cells.sheet.workbook.add_format(TONES[tone])
    rule = {"type": "formula", "criteria": f"={condition}", "format": look}
    cells.sheet.worksheet.conditional_format(*cells.corners, rule)
