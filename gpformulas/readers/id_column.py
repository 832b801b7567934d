"""Which column of a table holds the ids, judged by the ids of a study's other inputs."""

from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpformulas.errors import InputError, listing
from gpformulas.readers.ids import Ids
from gpformulas.readers.numeric_ids import as_arrow
from gpformulas.readers.tables import ID, Table, fold
from gpformulas.readers.tables.words import DESCRIPTIONS, FRACTION, ROW_NUMBERS

_COLUMNS_JUDGED = 60
_LONG = 100_000
# A column does as well as the best if it holds this share of the ids that the best one holds.
_AS_WELL = 0.8


def choose_ids(table: Table, known: Sequence[Ids], may_repeat: Collection[int] = ()) -> str:
    """The column that holds clearly the most of the `known` ids.

    Where no column holds them, the header decides, and the study will say that ids do not match.
    `may_repeat` are the columns that could hold ids with several rows each.
    """
    columns = id_candidates(table)
    if not (columns and any(map(len, known))):
        return table.id_column()
    others = pc.unique(pa.chunked_array([c for ids in known for c in as_arrow(ids).chunks]))
    cells = {n: pc.unique(as_arrow(table.cells_as_ids(n))) for n in columns}
    held = {n: int(pc.sum(pc.is_in(cells[n], value_set=others)).as_py()) for n in columns}
    best = max(columns, key=held.__getitem__)
    # Herd numbers or counts match a few ids by chance, and say nothing.
    if 2 * held[best] < min(len(others), len(cells[columns[0]])):
        return table.id_column()
    rivals = [n for n in columns if held[n] >= _AS_WELL * held[best]]
    if _may_number_records(table, best, len(cells[best])):
        # Beside animals with several records, a row counter holds more ids than they do.
        # One that ends just where the known ids do is no counter.
        unnamed = may_repeat if held[best] < len(others) else ()
        rivals += [
            n
            for n in columns
            if (is_named(table, n) or (n in unnamed and _follows_a_counter(table, n, best)))
            and held[n] >= max(_AS_WELL * len(cells[n]), held[best] / 20)
        ]
    distinct = [
        table.columns[n]
        for n in sorted({best, *rivals}, key=columns.index)
        if n == best or not table.cells_as_ids(n).equals(table.cells_as_ids(best))
    ]
    if len(distinct) > 1:
        ways = " or ".join(table.spell("id", name) for name in distinct[:4])
        raise InputError(
            f"{table.name}: {listing(distinct)} each hold ids of the other inputs. Say which "
            f"column has the ids, with {ways}."
        )
    return table.columns[best]


def is_open(table: Table) -> bool:
    """Whether to seek evidence. In a long table, counts are no rivals to ids with letters."""
    columns = id_candidates(table)
    if len(columns) < 2:
        return bool(columns) and not is_named(table, columns[0])
    if len(table) < _LONG or table.is_numeric(columns[0]):
        return True
    sample = table.take(np.arange(0, len(table), len(table) // 2000))
    first, *others = (sample.text(column).nunique() for column in columns)
    return first < 10 * max(others)


def id_candidates(table: Table) -> list[int]:
    """The columns that could hold ids, with the one that the header suggests first."""
    head, folded = table.head(), [fold(name) for name in table.columns[:_COLUMNS_JUDGED]]
    named = sorted(
        (n for n, name in enumerate(folded) if name in ID), key=lambda n: ID.index(folded[n])
    )
    # Parents, plots and ranks hold ids or look like them, and their headers say that they are not.
    passed_over = {*DESCRIPTIONS, *(ROW_NUMBERS if named else ())}
    others = [
        n
        for n, name in enumerate(folded)
        if n not in named and (name not in passed_over or not (n or named))
    ]
    return [n for n in [*named, *others] if not head.text(n).str.match(FRACTION).any()]


def is_named(table: Table, column: int) -> bool:
    return column == 0 or not table.has_header or fold(table.columns[column]) in ID


def _may_number_records(table: Table, column: int, distinct: int) -> bool:
    """Whole numbers, one for each row, that rise or stand under a header as plain as ID."""
    cells = table.head().text(column)
    if distinct < len(table) or not cells.str.fullmatch("[0-9]{1,9}").all():
        return False
    return fold(table.columns[column]) == "id" or cells.astype(int).is_monotonic_increasing


def _follows_a_counter(table: Table, column: int, counter: int) -> bool:
    """Between a row counter and the values is where ids stand, under whatever header."""
    later = range(column + 1, min(len(table.columns), _COLUMNS_JUDGED))
    is_next = column == counter + 1 and counts_rows(table, counter)
    is_next = is_next and table.head().text(counter)[0] in ("0", "1")
    return is_next and any(map(table.is_numeric, later))


def counts_rows(table: Table, column: int) -> bool:
    cells = table.head().text(column)
    return bool(cells.str.fullmatch("[0-9]{1,9}").all() and (np.diff(cells.astype(int)) == 1).all())
