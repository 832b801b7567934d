"""What every layout of a relationship matrix is read into."""

from dataclasses import dataclass, field

import numpy as np

from gpformulas import memory
from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing
from gpformulas.readers.ids import Ids
from gpformulas.readers.tables import Table


@dataclass(frozen=True, eq=False)
class Relationships:
    """A full square matrix, float32 or float64, in the order of `ids`. Do not write to it."""

    name: str
    ids: Ids
    matrix: Floats = field(repr=False)
    notes: tuple[str, ...] = ()
    layout: str = ""


def empty_matrix(order: int, name: str, dtype: type) -> Floats:
    # Checking the matrix takes a float32 copy of it.
    needed = (np.dtype(dtype).itemsize + 4) * order**2
    memory.require(needed, f"The matrix of {order:,} individuals in {name}")
    return np.empty((order, order), dtype)


def from_pairs(
    table: Table, rows: Positions, columns: Positions, ids: Ids
) -> tuple[Floats, tuple[str, ...]]:
    """The matrix from a table whose last column holds one triangle or both."""
    values = table.numbers(len(table.columns) - 1)
    matrix = empty_matrix(len(ids), table.name, np.float64)
    matrix.fill(np.nan)
    matrix[columns, rows] = values
    matrix[rows, columns] = values
    if len(clashes := np.flatnonzero(matrix[rows, columns] != values)):
        at = clashes[0]
        raise InputError(
            f"{table.where(at)}: {ids[rows[at]]} with {ids[columns[at]]} is {values[at]:g}, but a "
            f"later line makes it {matrix[rows[at], columns[at]]:g}. Give each pair once."
        )
    if len(lacking := ids[np.isnan(matrix.diagonal())]):
        raise InputError(
            f"{table.name} has no line for the relationship of {listing(lacking, 4)} with itself."
        )
    absent = np.isnan(matrix)
    matrix[absent] = 0
    pairs = counted(int(absent.sum()) // 2, "pair")
    zeros = [f"{table.name}: {pairs} with no line were taken as unrelated."] if absent.any() else []
    return matrix, (*table.notes, *zeros)
