"""A study's inputs as tables, and what the ids of each say about the others."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from gpformulas.errors import InputError, counted, listing
from gpformulas.inputs.common import TableOptions
from gpformulas.inputs.tables import AnimalsOptions, PhenotypesOptions
from gpformulas.readers.id_column import choose_ids, counts_rows, id_candidates, is_named, is_open
from gpformulas.readers.id_lists import read_id_table
from gpformulas.readers.ids import Ids, padded, positions
from gpformulas.readers.numeric_ids import numeric_ids
from gpformulas.readers.tables import Table, read_table
from gpformulas.readers.tables.reading import Rewrite
from gpformulas.readers.text import open_bytes
from gpformulas.sources import Source

# A file with longer lines holds genotypes, and is too costly to open as a table for its ids.
_LONGEST_LINE = 20_000
_IDS_JUDGED = 100_000


def table_of(source: Source[Any], rewrite: Rewrite | None = None) -> Table:
    """An input's cells as its options say, read once however often it serves as evidence."""
    own = {field.name: getattr(source.options, field.name) for field in fields(TableOptions)}
    table = source.reading.once(_table, replace(source, options=TableOptions(**own)), rewrite)
    return replace(table, key=table.column(own["id"])) if own["id"] else table


def _table(source: Source[TableOptions], rewrite: Rewrite | None) -> Table:
    if issubclass(source.kind.options, AnimalsOptions):
        return read_id_table(source.given, source.name, source.options, source.option)
    return read_table(source.given, source.name, source.options, source.option, rewrite=rewrite)


def keyed_table(source: Source[Any], table: Table | None = None) -> Table:
    """The table, with its `id_column` settled by the other inputs and its ids spelt as theirs."""
    table = table_of(source) if table is None else table
    if not table.key:
        known = known_ids(source) if is_open(table) else []
        table = replace(table, key=choose_ids(table, known, _may_repeat_ids(source, table)))
    require_same_spelling(source, table.ids(table.id_column()))
    return table


def _may_repeat_ids(source: Source[Any], table: Table) -> set[int]:
    """Only records repeat an id, and not in a column that the user named as a trait or effect."""
    if not isinstance(stated := source.options, PhenotypesOptions):
        return set()
    used = [name for name in (*stated.trait, *stated.described_by) if table.find(name)]
    return set(range(len(table.columns))) - set(map(table.position, used))


def known_ids(source: Source[Any], skip: Sequence[Source[Any]] = ()) -> list[Ids]:
    """The ids of each other input that is sure of them; failing that, those that they may have.

    Tables are only looked at. Matrices are read, unless it is a matrix that asks.
    """
    sure, possible = list(_matrix_ids(source)), []
    for table in _other_tables(source, skip):
        with suppress(InputError):
            columns = _possible_keys(table)
            if len(columns) == 1:
                sure.append(table.ids(columns[0], allow_empty=True))
            elif not sure and not _numbers_rows_alike(source, table, columns):
                possible += [table.ids(column, allow_empty=True) for column in columns]
    return sure or possible


def _matrix_ids(source: Source[Any]) -> Iterator[Ids]:
    for other in source.others():
        if other.kind.is_matrix and not source.kind.is_matrix:
            # An input that cannot be read is refused in its own turn.
            with suppress(InputError):
                yield source.reading.read(other).ids


def _other_tables(source: Source[Any], skip: Sequence[Source[Any]]) -> Iterator[Table]:
    for other in (other for other in source.others() if other not in skip):
        is_table = isinstance(other.options, TableOptions) and not other.kind.is_matrix
        with suppress(InputError):
            if is_table and not isinstance(other.given, str) and not _is_wide(other.path):
                yield table_of(other)


def _is_wide(path: Path | None) -> bool:
    if path is None:
        return False
    with open_bytes(path) as file:
        start = file.read(4 * _LONGEST_LINE)
    is_long = max(map(len, start.splitlines()), default=0) > _LONGEST_LINE
    return start.startswith((b"##", b"\x6c\x1b")) or (is_long and not start.startswith(b"PK"))


def _possible_keys(table: Table) -> list[int]:
    """The column that the header suggests and, if it only counts the rows, its rivals."""
    columns = [table.position(table.key)] if table.key else id_candidates(table)
    if len(columns) < 2 or not (table.has_header and counts_rows(table, columns[0])):
        return columns[:1]
    rivals = (n for n in columns[1:] if is_named(table, n) or not table.is_numeric(n))
    return [columns[0], *filter(table.may_hold_ids, rivals)]


def _numbers_rows_alike(source: Source[Any], other: Table, columns: list[int]) -> bool:
    """Whether both tables give each row number the same names, so that either column will do."""
    if source.kind.is_matrix:
        return False
    own = table_of(source)
    names, rows = [other.columns[n] for n in columns], min(len(own), len(other))
    return all(
        name in own.columns and own.text(name)[:rows].equals(other.text(name)[:rows])
        for name in names
    )


def require_same_spelling(source: Source[Any], ids: Ids) -> None:
    """Stop where one input has 007 or b73 and another 7 or B73, unless the user has decided."""
    if not source.options.zeros:
        _require_same_padding(source, ids)
    if not (source.options.case or numeric_ids(ids)):
        _require_same_case(source, ids)


def _require_same_case(source: Source[Any], ids: Ids) -> None:
    some = ids[:: 1 + len(ids) // _IDS_JUDGED]
    upper = some.str.upper()
    # Of two spellings one has small letters, and a table that has them makes this check itself.
    for theirs in _matrix_ids(source) if upper.equals(some) else known_ids(source):
        near = theirs[positions(theirs.str.upper(), upper) >= 0]
        if len(near := near[positions(near, some) < 0]):
            near, unmatched = near[positions(near, ids) < 0], some[positions(some, theirs) < 0]
            rows = positions(near.str.upper(), unmatched.str.upper())
            if len(near := near[rows >= 0]):
                cases = {"upper": theirs.str.upper(), "lower": theirs.str.lower()}
                case = next((name for name, each in cases.items() if each.equals(theirs)), None)
                pair = unmatched[rows[rows >= 0][0]], near[0]
                raise _respelling(source, "letter case", pair, len(near), "case", case)


def _require_same_padding(source: Source[Any], ids: Ids) -> None:
    is_padded = len(padded(ids)) > 0
    # Another table makes this check for its own padded ids, but a matrix does not.
    for theirs in known_ids(source) if is_padded else _matrix_ids(source):
        for one, other in ((ids, theirs), (theirs, ids)):
            zeros = padded(one)
            if not len(zeros := zeros[positions(zeros, other) < 0]):
                continue
            bare = zeros.str.lstrip("0")
            alike = np.flatnonzero((positions(bare, other) >= 0) & (positions(bare, one) < 0))
            if len(alike):
                pair, answer = (zeros[alike[0]], bare[alike[0]]), "strip" if one is ids else None
                raise _respelling(source, "leading zeros", pair, len(alike), "zeros", answer)


def _respelling(
    source: Source[Any], what: str, pair: tuple[str, str], count: int, name: str, answer: str | None
) -> InputError:
    same = f"add {source.option(name, answer)}" if answer else "spell them alike"
    return InputError(
        f"{source.name}: {counted(count, 'id')} would match another input's but for {what}, as "
        f"{listing(pair)} do. If these are the same individuals, {same}; if not, add "
        f"{source.option(name, 'keep')}."
    )


def record_table(
    source: Source[Any],
    table: Table,
    layout: str = "",
    *,
    values: Iterable[str] = (),
    rows: int | None = None,
    left_out: Mapping[str, int] | None = None,
    missing: Iterable[object] = (),
    notes: Iterable[str] = (),
) -> None:
    """`Source.record`, with what the table knows of its form, its ids and the rows left out."""
    source.record(
        ", ".join(filter(None, [layout, table.form])),
        ids=table.id_column(),
        values=values,
        rows=len(table) if rows is None else rows,
        left_out={**table.left_out, **(left_out or {})},
        missing=missing,
        notes=[*table.notes, *notes],
    )
