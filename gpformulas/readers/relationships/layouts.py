"""Relationship matrices: a labelled table, triplets, or GCTA's and TASSEL's files."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gpformulas import memory
from gpformulas.errors import InputError, counted, listing
from gpformulas.matrices import spans
from gpformulas.readers.genotypes.grid import Grid, grid_of
from gpformulas.readers.genotypes.lines import first_lines
from gpformulas.readers.ids import Ids, as_ids, lookalikes, positions, require_unique
from gpformulas.readers.tables import MISSING, Table, numbers, read_table
from gpformulas.readers.text import decode, open_bytes, read_bytes
from gpformulas.sources import Source

Matrix = NDArray[np.floating[Any]]

_GCTA = re.compile(r"\.grm(\.bin(\.gz)?|\.N\.bin|\.id|\.gz)?$")
LARGE_ORDER = 2000
"""Past this, a matrix in a text file is kept in float32, as G is."""
TASSEL = "TASSEL's kinship"


@dataclass(frozen=True, eq=False)
class Relationships:
    """A full square matrix, float32 or float64, in the order of `ids`. Do not write to it."""

    name: str
    ids: Ids
    matrix: Matrix = field(repr=False)
    notes: tuple[str, ...] = ()
    paths: tuple[Path, ...] = ()
    layout: str = ""


def read_matrix(source: Source[Any]) -> Relationships:
    """A matrix as it stands. Whether it can be a relationship matrix is not checked here."""
    given, path = source.given, source.path
    if isinstance(given, pd.DataFrame) and (whole := _from_square_frame(given, source.name)):
        return whole
    if path and (files := _gcta_files(path)):
        return _read_gcta(*files)
    start = [line for line in first_lines(path) if not line.startswith(b"#")]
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


def _gcta_files(path: Path) -> list[Path]:
    """The matrix and its ids, if the path names either or is their stem."""
    stem = _GCTA.sub("", str(path))
    forms = [Path(f"{stem}.grm{ending}") for ending in (".bin", ".bin.gz", ".gz", "")]
    ids = Path(f"{stem}.grm.id")
    if path in forms[:2] or (path in forms and path.exists() and ids.exists()):
        return [path, ids]
    found = [form for form in forms if form.is_file() and form != path]
    return [found[0], ids] if found and (stem != str(path) or not path.is_file()) else []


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
    _require_finite(matrix, ids, grid.name)
    return _found(grid.name, TASSEL, ids, matrix, [], [grid.path])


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
    return _completed(grid.name, ids, matrix, [], grid.path)


def _streamed(source: Source[Any], grid: Grid, start: int, order: int) -> tuple[Ids, Matrix]:
    """Rows of an id and its values, from line `start` on."""
    is_large = order > LARGE_ORDER and not source.options.inverse
    matrix, names = _empty(order, grid.name, np.float32 if is_large else np.float64), list[str]()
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


def _found(
    name: str, layout: str, ids: Ids, matrix: Matrix, notes: list[str], paths: list[Path | None]
) -> Relationships:
    return Relationships(name, ids, matrix, tuple(notes), tuple(filter(None, paths)), layout)


def _empty(order: int, name: str, dtype: type) -> Matrix:
    # Checking the matrix takes a float32 copy of it.
    needed = (np.dtype(dtype).itemsize + 4) * order**2
    memory.require(needed, f"The matrix of {order:,} individuals in {name}")
    return np.empty((order, order), dtype)


def _require_finite(matrix: Matrix, ids: Ids, name: str) -> None:
    if not np.isfinite([matrix.min(), matrix.max()]).all():
        row, column = divmod(int(np.isfinite(matrix).argmin()), len(matrix))
        raise InputError(
            f"{name}: the relationship of {ids[row]} with {ids[column]} is missing or not finite. "
            "Every pair needs a number."
        )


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
    _require_finite(matrix, ids, name)
    return _found(name, "a labelled table", ids, matrix, [], [])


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
    return _completed(table.name, ids, matrix, list(table.notes), table.path)


def _completed(
    name: str, ids: Ids, matrix: Matrix, notes: list[str], path: Path | None
) -> Relationships:
    if (absent := np.isnan(matrix)).any():
        matrix[absent] = matrix.T[absent]
        notes.append(f"{name}: empty cells were filled from the other triangle.")
    _require_finite(matrix, ids, name)
    return _found(name, "a labelled table", ids, matrix, notes, [path])


def _columns_of(ids: Ids, across: Ids, name: str) -> NDArray[np.int64]:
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
    matrix, notes = _fill(table, positions(first, ids), positions(second, ids), ids)
    if set(ids) == {str(number + 1) for number in range(len(ids))}:
        notes.append(
            f"{table.name}: the labels 1 to {len(ids):,} were taken for ids. "
            "If they are row numbers, replace them with the ids."
        )
    return _found(table.name, "triplets", ids, matrix, notes, [table.path])


def _fill(
    table: Table, rows: NDArray[np.int64], columns: NDArray[np.int64], ids: Ids
) -> tuple[Matrix, list[str]]:
    """The matrix from a table whose last column holds one triangle or both."""
    values = table.numbers(len(table.columns) - 1)
    matrix = _empty(len(ids), table.name, np.float64)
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
    return matrix, [*table.notes, *zeros]


def _read_gcta(path: Path, id_path: Path) -> Relationships:
    numbered = enumerate(decode(read_bytes(id_path)).splitlines(), 1)
    lines = {n: line.strip() for n, line in numbered if line.strip() and line[:4] != "#FID"}
    lines = {number: line for number, line in lines.items() if line != "#IID"}
    names = [line.split("\t" if "\t" in line else None)[-1] for line in lines.values()]
    ids = as_ids(names, str(id_path))
    require_unique(ids, lambda row: f"{id_path}, line {list(lines)[row]}")
    if ".grm.bin" in path.name:
        matrix, notes = _read_triangle(path, ids, id_path), list[str]()
    else:
        table = read_table(path, header=False)
        places = table.matrix([0, 1]) - 1
        if not np.isin(places, np.arange(len(ids))).all():
            raise InputError(
                f"{path}: the first two columns must be line numbers in {id_path.name}, "
                f"from 1 to {len(ids):,}."
            )
        rows, columns = places.astype(np.int64).T
        matrix, notes = _fill(table, rows, columns, ids)
    _require_finite(matrix, ids, str(path))
    return _found(str(path), "GCTA's matrix", ids, matrix, notes, [path, id_path])


def _read_triangle(path: Path, ids: Ids, id_path: Path) -> Matrix:
    """Four-byte floats: the lower triangle, row by row."""
    order = len(ids)
    misfit = InputError(
        f"{path} does not hold the {2 * order * (order + 1):,} bytes that the "
        f"{counted(order, 'id')} in {id_path.name} call for. Both must be whole and from one run."
    )
    with open_bytes(path) as file:
        matrix = _empty(order, str(path), np.float32)
        for row in range(order):
            data = file.read(4 * (row + 1))
            if len(data) < 4 * (row + 1):
                raise misfit
            matrix[row, : row + 1] = matrix[: row + 1, row] = np.frombuffer(data, "<f4")
        if file.read(1):
            raise misfit
    return matrix
