"""Matrices that hold their own ids: a labelled table, triplets, or TASSEL's kinship."""

import re
from contextlib import suppress
from functools import partial
from itertools import dropwhile
from typing import Any

import numpy as np
import pandas as pd

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing
from gpformulas.matrices import spans
from gpformulas.readers.genotypes.grid import Grid, grid_of
from gpformulas.readers.genotypes.lines import first_lines
from gpformulas.readers.ids import Ids, as_ids, lookalikes, positions, require_unique
from gpformulas.readers.relationships.matrix import Relationships, empty_matrix, from_pairs
from gpformulas.readers.tables import MISSING, Table, numbers, read_table
from gpformulas.sources import Source

LARGE_ORDER = 2000
"""Past this, a matrix in a text file is kept in float32, as G is."""
TASSEL = "TASSEL's kinship"
_SQUARE = "a labelled table"


def read_labelled(source: Source[Any]) -> Relationships:
    """A matrix as it stands. Whether it can be a relationship matrix is not checked here."""
    given = source.given
    if isinstance(given, pd.DataFrame) and (whole := _from_square_frame(given, source.name)):
        return whole
    start = [line for line in first_lines(source) if not line.startswith(b"#")]
    if len(start) > 1 and (order := start[0].rstrip(b",;").strip(b'"')).isdigit():
        return _read_tassel(source, int(order))
    is_large = start and len(start[-1]) > 2 * LARGE_ORDER
    if is_large and (large := _read_large(source, grid_of(source))):
        return large
    table = _read_table(source)
    if table.columns[0] == "column 1" and len(table.columns) == 4 < len(table):
        # R and pandas write the row numbers before the triplets.
        table = table.only(1, 2, 3)
    labelled = table.has_header and len(table.columns) == len(table) + 1
    if len(table.columns) == 3 and not (labelled and table.columns[1] in table.ids(0)):
        return _from_triplets(table)
    return _from_square(table)


def _read_table(source: Source[Any]) -> Table:
    read = partial(read_table, source.given, source.name, source.options, source.option)
    try:
        return read()
    except InputError:
        # Two headers pass for data: numeric ids with no corner cell, as R writes, and "id1 id2 g".
        with suppress(InputError):
            table = read(header=True)
            is_pair = re.fullmatch(r"(\D+)1 (?:\1)2 [A-Za-z].*", " ".join(table.columns))
            if is_pair or len(table.columns) == len(table) + 1:
                return table
        raise


def _read_tassel(source: Source[Any], order: int) -> Relationships:
    """The number of individuals, and then a row for each, with no header."""
    grid = grid_of(source)
    rows = [line for line, row in grid.head if not row[0].startswith("#")]
    ids, matrix = _streamed(source, grid, rows[1], order)
    return Relationships(grid.name, ids, matrix, (), TASSEL)


def _read_large(source: Source[Any], grid: Grid) -> Relationships | None:
    """A labelled table that would take many times its size as a `Table`. None for any other."""
    width = len(grid.head[-1][1])
    rows = list(dropwhile(lambda each: len(each[1]) < width - 1 or not each[1][-1], grid.head))
    if width <= 4 or len(rows) < 2 or source.options.header is False:
        return None
    (_, header), (start, first) = rows[:2]
    across = header[1 - width :]
    if len(first) != width or len(set(across)) < len(across) or first[0] not in across:
        return None
    ids, matrix = _streamed(source, grid, start, width - 1)
    columns = _columns_of(ids, as_ids(across, f"{grid.name}, the header"), grid.name)
    for span in spans(len(ids), 256):
        matrix[span] = matrix[span][:, columns]
    return _completed(grid.name, ids, matrix, ())


def _streamed(source: Source[Any], grid: Grid, start: int, order: int) -> tuple[Ids, Floats]:
    """Rows of an id and its values, from line `start` on."""
    is_large = order > LARGE_ORDER and not source.options.inverse
    matrix, names = (
        empty_matrix(order, grid.name, np.float32 if is_large else np.float64),
        list[str](),
    )
    for cells in grid.parts(start, order + 1):
        spelt = cells.spelt(np.arange(1, order + 1))
        try:
            values = numbers.parse_small(spelt.spellings, MISSING).take(spelt.places)
        except numbers.UnreadableError as error:
            line = cells.lines[spelt.first(error.index)[0]]
            cell = spelt.spellings[error.index]
            raise InputError(f'{grid.where(line)}: "{cell}" {error.reason}.') from None
        rows = matrix[len(names) : len(names) + len(values)]
        rows[:] = values[: len(rows)]
        names += cells.text(0).to_pylist()
    if len(names) != order:
        raise InputError(f"{grid.name} announces {order:,} individuals, but has {len(names):,}.")
    ids = as_ids(names, grid.name)
    require_unique(ids, lambda row: f"{grid.name}, individual {row + 1}")
    return ids, matrix


def _from_square_frame(frame: pd.DataFrame, name: str) -> Relationships | None:
    """A frame of numbers with the same labels down and across is taken whole, without a copy."""
    numeric = all(kind.kind in "iuf" for kind in set(frame.dtypes))
    if frame.empty or not numeric or not frame.index.equals(frame.columns):
        return None
    ids = as_ids(frame.index, name)
    require_unique(ids, lambda row: f"{name}, row {row + 1}")
    matrix = frame.to_numpy()
    if matrix.dtype not in (np.float32, np.float64):
        matrix = frame.to_numpy(np.float64, na_value=np.nan)
    return Relationships(name, ids, matrix, (), _SQUARE)


def _from_square(table: Table) -> Relationships:
    order, width = len(table), len(table.columns)
    if width != order + 1 and not (width == order and table.has_header):
        raise InputError(
            f"{table.name} has {counted(order, 'row')} and {counted(width, 'column')}. Expected "
            "a square table with the ids down the first column and across the top, three columns "
            "(id, id, relationship), or GCTA's .grm.bin."
        )
    across = as_ids(table.columns[-order:], f"{table.name}, the header")
    ids = table.ids(0) if width > order else across
    require_unique(ids, table.where)
    columns = _columns_of(ids, across, table.name) if table.has_header else np.arange(order)
    matrix = table.matrix((columns + width - order).tolist(), MISSING)
    return _completed(table.name, ids, matrix, table.notes)


def _completed(name: str, ids: Ids, matrix: Floats, notes: tuple[str, ...]) -> Relationships:
    if (absent := np.isnan(matrix)).any():
        matrix[absent] = matrix.T[absent]
        notes += (f"{name}: empty cells were filled from the other triangle.",)
    return Relationships(name, ids, matrix, notes, _SQUARE)


def _columns_of(ids: Ids, across: Ids, name: str) -> Positions:
    """The column of each row's id. R's read.csv turns the id 33-16 into the name X33.16."""
    columns = positions(ids, across)
    if (columns < 0).any():
        as_in_r = ids.str.replace(r"^(?=[\d_])", "X", regex=True)
        as_in_r = as_in_r.str.replace(r"[^\w.]", ".", regex=True)
        if as_in_r.equals(across):
            return np.arange(len(ids))
        absent = ids[columns < 0]
        raise InputError(
            f"{name}: the rows and the columns must have the same ids, but no column is headed "
            f"{listing(absent, 4)}. {lookalikes(absent, across)}".strip()
        )
    return columns


def _from_triplets(table: Table) -> Relationships:
    first, second = table.ids(0), table.ids(1)
    ids = first.append(second).unique()
    matrix, notes = from_pairs(table, positions(first, ids), positions(second, ids), ids)
    if set(ids) == {str(number + 1) for number in range(len(ids))}:
        notes += (
            f"{table.name}: the labels 1 to {len(ids):,} were taken for ids. "
            "If they are row numbers, replace them with the ids.",
        )
    return Relationships(table.name, ids, matrix, notes, "triplets")
