"""Ids are text. All matching by id happens here."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gpformulas.array_types import Mask, Positions
from gpformulas.errors import InputError, counted, listing
from gpformulas.readers.numeric_ids import as_arrow, numeric_ids
from gpformulas.readers.tables import read_table

Ids: TypeAlias = "pd.Index[str]"


def as_ids(values: Iterable[Any], name: str = "the ids") -> Ids:
    """Ids from anywhere else, such as a header, spelt as `Table.ids` spells them."""
    return read_table(as_frame(values, name), name).ids(0)


def as_frame(values: Iterable[Any], name: str) -> pd.DataFrame:
    """Any list of ids as one column. A Series of true and false chooses among its index."""
    if isinstance(values, pd.Series) and values.dtype == bool:
        values = values.index[values]
    if not isinstance(values, Iterable):
        raise InputError(f"{name} must be a file's path or a list, not {type(values).__name__}.")
    column = values.array if isinstance(values, pd.Series | pd.Index) else list(values)
    return pd.DataFrame({"id": column})


def positions(wanted: Ids, among: Ids) -> Positions:
    """Where each wanted id first stands among the others, or -1."""
    keys = numeric_ids(among)
    if keys and keys.are_distinct() and (sought := numeric_ids(wanted)):
        return keys.positions_of(sought)
    found = pc.index_in(as_arrow(wanted), value_set=as_arrow(among))
    return np.asarray(found.fill_null(-1)).astype(np.intp)


def first_rows(ids: Ids) -> Positions:
    """Where each of these ids first stands."""
    keys = numeric_ids(ids)
    return np.arange(len(ids)) if keys and keys.are_distinct() else positions(ids, ids)


def numbered(ids: Ids) -> tuple[Positions, Ids]:
    """The distinct ids in order of appearance, after each id's place among them."""
    places, distinct = ids.factorize()
    return places, pd.Index(distinct, dtype="str")


def require_unique(ids: Ids, where: Callable[[int], str], advice: str = "") -> None:
    """Refuse an id that occurs twice, naming both places. `where` is usually `Table.where`."""
    if (keys := numeric_ids(ids)) and keys.are_distinct():
        return
    first = positions(ids, ids)
    repeats = np.flatnonzero(first != np.arange(len(ids)))
    if len(repeats):
        row = int(repeats[0])
        others = f" {len(repeats):,} rows repeat an id." if len(repeats) > 1 else ""
        raise InputError(
            f"{where(row)}: the id {ids[row]} is already at {where(int(first[row]))}."
            f"{others} {advice or 'Each id must occur once.'}"
        )


def lookalikes(unmatched: Ids, among: Ids) -> str:
    """A sentence on ids that match only without leading zeros or letter case; "" if none does."""
    if unmatched.empty or all(
        (keys := numeric_ids(ids)) and keys.bare for ids in (unmatched, among)
    ):
        return ""
    loose = _loosely(unmatched)
    near = among[np.array(pc.is_in(_loosely(among), value_set=loose), dtype=bool)]
    found = np.array(pc.index_in(loose, value_set=_loosely(near)).fill_null(-1))
    rows = np.flatnonzero(found >= 0)
    if not len(rows):
        return ""
    pairs = [f"{unmatched[row]} and {near[found[row]]}" for row in rows[:3]]
    return (
        f"{counted(len(rows), 'id')} would match but for leading zeros or letter case "
        f"({'; '.join(pairs)}). Ids are compared as text: if these are the same individuals, "
        "spell them alike in every file."
    )


def require_present(wanted: Ids, among: Ids, what: str, place: str) -> Positions:
    """`positions`, or an error such as "2 focal animals are not in whole.csv: 7 and 9."."""
    found = positions(wanted, among)
    absent = wanted[found < 0]
    if len(absent):
        raise InputError(
            f"{counted(len(absent), what)} {'is' if len(absent) == 1 else 'are'} not in {place}: "
            f"{listing(absent)}. {lookalikes(absent, among)}".strip()
        )
    return found


def spelt_alike(labels: Ids) -> "pd.Series[str]":
    """Each label as first written. Spreadsheets ignore case, and so do the people who type it."""
    return pd.Series(labels).groupby(labels.str.lower()).transform("first")


def is_group(ids: Ids) -> Mask:
    """Which ids are negative integers, as solvers number parent groups and metafounders."""
    if (keys := numeric_ids(ids)) and keys.least >= 0:
        return np.zeros(len(ids), bool)
    negative = np.array(pc.starts_with(as_arrow(ids), "-"), dtype=bool)
    negative[negative] = ids[negative].str.fullmatch("-[0-9]+")
    return negative


def padded(ids: Ids) -> Ids:
    """Those that start with a zero."""
    if (keys := numeric_ids(ids)) and keys.bare:
        return ids[:0]
    return ids[np.array(pc.starts_with(as_arrow(ids), "0"), dtype=bool)]


def shapes(ids: Ids) -> Ids:
    """What kind each id is of: DE0123-4 gives DE9-9, and every mere word nothing."""
    return ids.str.replace("^[^0-9]*$", "", regex=True).str.replace("[0-9]+", "9", regex=True)


def _loosely(ids: Ids) -> pa.ChunkedArray:
    return pc.ascii_ltrim(pc.utf8_lower(as_arrow(ids)), "0")
