"""GCTA's matrix: one triangle, binary or as text, with its ids in a file of their own."""

import re
from pathlib import Path

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, counted
from gpformulas.readers.ids import Ids, as_ids, require_unique
from gpformulas.readers.relationships.matrix import Relationships, empty_matrix, from_pairs
from gpformulas.readers.tables import read_table
from gpformulas.readers.text import decode, open_bytes, read_bytes

_ENDING = re.compile(r"\.grm(\.bin(\.gz)?|\.N\.bin|\.id|\.gz)?$")
_LAYOUT = "GCTA's matrix"


def gcta_files(path: Path) -> list[Path]:
    """The matrix and its ids, if the path names either or is their stem."""
    stem = _ENDING.sub("", str(path))
    forms = [Path(f"{stem}.grm{ending}") for ending in (".bin", ".bin.gz", ".gz", "")]
    ids = Path(f"{stem}.grm.id")
    if path in forms[:2] or (path in forms and path.exists() and ids.exists()):
        return [path, ids]
    found = [form for form in forms if form.is_file() and form != path]
    return [found[0], ids] if found and (stem != str(path) or not path.is_file()) else []


def read_gcta(path: Path, id_path: Path) -> Relationships:
    numbered = enumerate(decode(read_bytes(id_path)).splitlines(), 1)
    lines = {n: line.strip() for n, line in numbered if line.strip() and line[:4] != "#FID"}
    lines = {number: line for number, line in lines.items() if line != "#IID"}
    names = [line.split("\t" if "\t" in line else None)[-1] for line in lines.values()]
    ids = as_ids(names, str(id_path))
    require_unique(ids, lambda row: f"{id_path}, line {list(lines)[row]}")
    if ".grm.bin" in path.name:
        return Relationships(str(path), ids, _read_triangle(path, ids, id_path), (), _LAYOUT)
    table = read_table(path, header=False)
    places = table.matrix([0, 1]) - 1
    if not np.isin(places, np.arange(len(ids))).all():
        raise InputError(
            f"{path}: the first two columns must be line numbers in {id_path.name}, "
            f"from 1 to {len(ids):,}."
        )
    rows, columns = places.astype(np.intp).T
    return Relationships(str(path), ids, *from_pairs(table, rows, columns, ids), _LAYOUT)


def _read_triangle(path: Path, ids: Ids, id_path: Path) -> Floats:
    """Four-byte floats: the lower triangle, row by row."""
    order = len(ids)
    misfit = InputError(
        f"{path} does not hold the {2 * order * (order + 1):,} bytes that the "
        f"{counted(order, 'id')} in {id_path.name} call for. Both must be whole and from one run."
    )
    with open_bytes(path) as file:
        matrix = empty_matrix(order, str(path), np.float32)
        for row in range(order):
            data = file.read(4 * (row + 1))
            if len(data) < 4 * (row + 1):
                raise misfit
            matrix[row, : row + 1] = matrix[: row + 1, row] = np.frombuffer(data, "<f4")
        if file.read(1):
            raise misfit
    return matrix
