"""BLUPF90's renaddNN.ped: level, sire's and dam's levels, a parent code, and the id tenth."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gpformulas.array_types import Floats
from gpformulas.errors import InputError
from gpformulas.readers.ids import require_unique
from gpformulas.readers.pedigrees.parentage import Parentage
from gpformulas.readers.tables import Table


def renumbered_pedigree(table: Table) -> Parentage | None:
    """BLUPF90's renaddNN.ped, or its first four columns, in order of level; None if it is not."""
    if table.has_header or len(table.columns) not in (4, 10):
        return None
    named = bool(table.path and table.path.name.lower().startswith("renadd"))
    try:
        level, sire, dam, code = (table.numbers(column) for column in range(4))
    except InputError:
        if named:
            raise
        return None
    order = np.argsort(level, kind="stable")
    parents = np.stack([sire, dam])[:, order]
    known = (parents >= 1) & (parents <= len(table))
    if not np.array_equal(level[order], np.arange(1, len(table) + 1)):
        if named:
            raise InputError(
                f"{table.name} is not a whole renaddNN.ped: its first column should hold each "
                f"level from 1 to {len(table):,} once."
            )
        return None
    if not (named or _is_parent_code(code[order], known.sum(axis=0))):
        return None
    groups = pd.Index(np.unique(parents[parents > len(table)]).astype(int)).astype("str")
    ids = table.ids(9 if len(table.columns) == 10 else 0)
    require_unique(ids, table.where)
    rows = np.where(known, parents - 1, -1).astype(np.int64)
    return Parentage(table.name, ids[order], rows[0], rows[1], "level " + groups)


def _is_parent_code(code: Floats, known: NDArray[np.int64]) -> bool:
    """Column 4 is 3 less the known parents, or 1000, 1333 and 2000 raised by their inbreeding."""
    least, most = np.array([[1000, 1333, 2000], [1000, 2000, np.inf]])[:, known]
    return bool((code == 3 - known).all() or ((least <= code) & (code <= most)).all())
