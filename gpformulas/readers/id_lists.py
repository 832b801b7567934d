"""A list of ids, from a file, a table or Python."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from gpformulas.errors import InputError, option
from gpformulas.inputs.common import TableOptions
from gpformulas.readers.ids import as_frame
from gpformulas.readers.tables import ID, Block, Given, Table, fold, read_table
from gpformulas.readers.tables.table import Spell

_TELLING_ROWS = 10


def read_id_table(
    source: "Given | Iterable[Any]",
    name: str = "the list of ids",
    stated: TableOptions | None = None,
    spell: Spell = option,
) -> Table:
    """A list of ids, a file with them in a line or a column, or a table that has them."""
    read = partial(read_table, name=name, stated=stated, spell=spell)
    if isinstance(source, pd.DataFrame):
        return read(source)
    if not isinstance(source, str | os.PathLike | Block):
        return read(as_frame(source, name))
    table = _read_id_file(partial(read, source))
    if len(table) == 1 and not table.has_header:
        in_a_line = [table.text(column)[0] for column in range(len(table.columns))]
        return replace(
            read(as_frame(filter(None, in_a_line), name)), name=table.name, path=table.path
        )
    if not (table.has_header or table.stated.id) and _has_other_ids(table):
        raise InputError(
            f"{table.name} has no header, and both of its first two columns could hold the ids. "
            f"List one id on each line, or say which, as with {spell('id', 2)}."
        )
    if table.has_header and len(table.columns) == 1 and not table.find(*ID):
        note = f'{table.name}: "{table.columns[0]}" was read as a header, not as an id.'
        return replace(table, notes=(*table.notes, note))
    return table


def _has_other_ids(table: Table) -> bool:
    """As in a list of families and ids, or one with several ids on each line."""
    telling = len(table) >= _TELLING_ROWS and len(table.columns) > 1
    return telling and table.may_hold_ids(1) and not table.text(0).equals(table.text(1))


def _read_id_file(read: Callable[..., Table]) -> Table:
    # An id may hold spaces, so they separate columns only under a header that says so.
    with suppress(InputError):
        table = read()
        one_name = table.columns[0] == "column 1" or fold("".join(table.columns)) in ID
        if table.separator != " " or (table.find(*ID) and not one_name):
            return table
    return read(blanks=False)
