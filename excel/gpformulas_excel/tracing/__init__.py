"""NumPy code, run on `Expr` objects, writes its own spreadsheet formula."""

from gpformulas_excel.tracing.expression import (
    CellError,
    Expr,
    UntraceableError,
    as_expr,
    call,
    value_of,
)
from gpformulas_excel.tracing.functions import concat, error, if_error, is_number, to_text
from gpformulas_excel.tracing.slots import row_by_row

__all__ = [
    "CellError",
    "Expr",
    "UntraceableError",
    "as_expr",
    "call",
    "concat",
    "error",
    "if_error",
    "is_number",
    "row_by_row",
    "to_text",
    "value_of",
]
