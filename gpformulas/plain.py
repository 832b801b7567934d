"""Tables and values as Python's own, without loading pandas."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

Columns = Any
"""A table: a DataFrame, or a mapping from each header to its column."""


def plain(value: Any) -> Any:
    """NumPy and pandas values as Python's own, with None for a missing one."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return value if isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        # Most of a long column needs no call.
        return [
            x if type(x) in (str, int) or (type(x) is float and isfinite(x)) else plain(x)
            for x in value
        ]
    if value is None or isinstance(value, str | int):
        return value
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


def as_columns(table: Columns) -> dict[str, Any]:
    """Each column by its header. A DataFrame's index counts as one if it has a name."""
    if any(getattr(getattr(table, "index", None), "names", ())):
        table = table.reset_index()
    return {str(header): column for header, column in table.items()}


def records_of(table: Columns) -> list[dict[str, Any]]:
    columns = as_columns(table)
    rows = zip(*map(plain, columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
