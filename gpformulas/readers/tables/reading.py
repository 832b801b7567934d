"""From a path or a pandas object to a `Table`."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from gpformulas import memory
from gpformulas.errors import InputError, option
from gpformulas.inputs.common import TableOptions
from gpformulas.readers.tables import delimited, workbooks
from gpformulas.readers.tables.assembly import Header, TableOutline
from gpformulas.readers.tables.blocks import Block, as_records
from gpformulas.readers.tables.frames import from_pandas
from gpformulas.readers.tables.heading import ROWS_JUDGED, Record
from gpformulas.readers.tables.stacking import are_trials, stacked
from gpformulas.readers.tables.summary_rows import without_summary_rows
from gpformulas.readers.tables.table import EmptyTableError, Spell, Table
from gpformulas.readers.text import FilePath, as_utf8, open_bytes, read_bytes
from gpformulas.sources import source_path

Given: TypeAlias = "FilePath | Block | pd.DataFrame | pd.Series[Any]"
Rewrite = Callable[[bytes], bytes]

_LARGE = 100_000_000
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_table(
    source: Given,
    name: str = "the table",
    stated: TableOptions | None = None,
    spell: Spell = option,
    *,
    header: Header = None,
    sheet: str | None = None,
    blanks: bool = True,
    rewrite: Rewrite | None = None,
) -> Table:
    """Read a delimited file, a workbook ("book.xlsx#Sheet"), a block of cells or a pandas object.

    `name` is what messages call an object. Where the caller knows, `header` says whether there is
    one, or gives one of its cells. Without `blanks`, spaces never separate cells. `rewrite` puts
    a text format's own quirks right, line for line, before anything is judged.
    """
    stated = stated or TableOptions()
    header = stated.header if header is None else header

    def finished(table: Table) -> Table:
        return without_summary_rows(replace(table, stated=stated, spell=spell))

    def of_cells(cells: workbooks.Sheet, name: str, path: Path | None) -> Table:
        outline = TableOutline.of(cells.records[:ROWS_JUDGED], name, path, "", header, spell)
        table = finished(outline.gather(cells.records))
        return _without_hidden_rows(table, cells.hidden)

    if isinstance(source, pd.DataFrame | pd.Series):
        return finished(from_pandas(source, name))
    if isinstance(source, Block):
        table = _block_table(source, source.name or name, header, spell)
        return _without_hidden_rows(finished(table), source.hidden)
    path = source_path(source)
    if path is None:
        raise InputError(
            f"{name} must be a file's path, a DataFrame or a Series, not {type(source).__name__}."
        )
    data = read_bytes(path)
    if len(data) > _LARGE:
        memory.require(5 * len(data), f"Reading {path}", "Leave out columns that are not needed")
    if data.startswith(_OLD_EXCEL):
        raise InputError(
            f"{path} is an old .xls workbook or has a password. Save it as a plain .xlsx or .csv."
        )
    if not data.startswith(_ZIP):
        text = _as_text(data, path)
        return finished(
            _text_table(rewrite(text) if rewrite else text, path, header, blanks, spell)
        )
    return _workbook_table(data, path, sheet or _sheet_named(source, path, stated), of_cells, spell)


def _workbook_table(
    data: bytes,
    path: Path,
    sheet: str | None,
    of_cells: Callable[[workbooks.Sheet, str, Path], Table],
    spell: Spell,
) -> Table:
    found = workbooks.sheets(data, str(path), sheet)
    if len(found) > 1:
        try:
            tables = {each.title: of_cells(each, f"{path}#{each.title}", path) for each in found}
            if sheet or are_trials(list(tables.values())):
                return stacked(tables, str(path))
        except InputError:
            # Sheets that nobody asked to stack need not all be tables.
            if sheet:
                raise
    only = workbooks.only_sheet(found, str(path), f", or stack them with {spell('sheet', 'all')}")
    return of_cells(only, f"{path}#{sheet}" if sheet else str(path), path)


def _block_table(block: Block, name: str, header: Header, spell: Spell) -> Table:
    cells, lines = block.columns()
    first = as_records(cells, lines[:ROWS_JUDGED])
    outline = TableOutline.of(first, name, None, "", header, spell)
    start = int(np.searchsorted(lines, outline.start))
    return outline.table([column[start:] for column in cells], lines[start:])


def _without_hidden_rows(table: Table, filtered: Collection[int]) -> Table:
    hidden = np.isin(table.lines, list(filtered))
    if table.stated.hidden == "read" or not hidden.any():
        return table
    if table.stated.hidden is None:
        raise InputError(
            f"{table.name}: a filter hides {hidden.sum():,} of its {len(table):,} rows. Add "
            f"{table.spell('hidden', 'skip')} to use the rows shown, or "
            f"{table.spell('hidden', 'read')} to use all."
        )
    if hidden.all():
        raise EmptyTableError(f"{table.name}: a filter hides every row.")
    left_out = {**table.left_out, "hidden by a filter": int(hidden.sum())}
    return replace(table.take(~hidden), left_out=left_out)


def read_records(
    source: Given, name: str, stated: TableOptions, spell: Spell = option
) -> list[Record]:
    """The rows of a sheet or a block of cells, for a reader that finds its own header."""
    if isinstance(source, Block):
        cells = workbooks.Sheet("", source.records(), frozenset(source.hidden))
    elif (path := source_path(source)) and _start(path) == _ZIP:
        sheet = _sheet_named(source, path, stated)
        cells = workbooks.only_sheet(workbooks.sheets(read_bytes(path), str(path), sheet), name)
    else:
        raise InputError(f"{read_table(source, name).name} must be a table with several columns.")
    lines = np.array([line for line, _ in cells.records], np.int64)
    rows = Table(name, [], False, [], lines, stated=stated, spell=spell)
    shown = set(_without_hidden_rows(rows, cells.hidden).lines.tolist())
    return [record for record in cells.records if record[0] in shown]


def sheet_names(path: FilePath) -> list[str]:
    """A workbook's sheets; none for a text file."""
    return workbooks.titles(read_bytes(path), str(path)) if _start(path) == _ZIP else []


def _sheet_named(source: Any, path: Path, stated: TableOptions) -> str | None:
    """As an option, or after the file's name."""
    return stated.sheet or str(Path(source))[len(str(path)) + 1 :] or None


def _start(path: FilePath) -> bytes:
    with open_bytes(path) as file:
        return file.read(len(_ZIP))


def _as_text(data: bytes, path: Path) -> bytes:
    # DOS programs end a file with Ctrl-Z.
    data = as_utf8(data).removesuffix(b"\x1a")
    if b"\0" in data:
        raise InputError(
            f"{path} is not a text file, or is UTF-16 without a byte-order mark. "
            "Expected a delimited text file or an .xlsx workbook."
        )
    return data


def _text_table(data: bytes, path: Path, header: Header, blanks: bool, spell: Spell) -> Table:
    lines = delimited.sample_lines(data)
    separator = delimited.find_separator(lines, blanks) if lines else ","
    first = list(islice(delimited.records(data, separator, str(path)), len(lines)))
    outline = TableOutline.of(first, str(path), path, separator, header, spell)
    cells = delimited.rectangle(data, separator, outline.start, outline.width)
    if cells is None:
        return outline.gather(delimited.records(data, separator, outline.name))
    return outline.table(cells, np.arange(outline.start, outline.start + len(cells[0])))
