"""The rows of a sheet in a user's workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from gpformulas.errors import InputError, listing
from gpformulas.readers.tables.blocks import cell_text, kept_columns
from gpformulas.readers.tables.heading import Record
from gpformulas.readers.tables.words import fold
from gpformulas.readers.text import most_unpacked

MOST_CELLS = 50_000_000
_PROSE = ("readme", "notes", "about", "info", "instructions", "legend", "cover", "metadata")


@dataclass(frozen=True)
class Sheet:
    """The rows that are not blank, equally long, and the numbers of those that a filter hides."""

    title: str
    records: list[Record]
    hidden: frozenset[int]


def titles(data: bytes, name: str) -> list[str]:
    """The names of the sheets."""
    with _opened(data, name) as worksheets:
        return [worksheet.title for worksheet in worksheets]


def sheets(data: bytes, name: str, title: str | None) -> list[Sheet]:
    """The named sheet, or, for none or "all", each visible one that holds data."""
    with _opened(data, name) as worksheets:
        if chosen := [s for s in worksheets if s.title.casefold() == (title or "").casefold()]:
            return [_read(chosen[0], name)]
        if title is not None and title.casefold() != "all":
            known = listing((worksheet.title for worksheet in worksheets), 20)
            raise InputError(f"{name} has no sheet {title}. Its sheets are {known}.")
        shown = [_read(s, name) for s in worksheets if s.sheet_state == "visible"]
    used = [sheet for sheet in shown if sheet.records]
    return [sheet for sheet in used if fold(sheet.title) not in _PROSE] or used


def only_sheet(found: list[Sheet], name: str, otherwise: str = "") -> Sheet:
    if len(found) > 1:
        raise InputError(
            f"{name} has {len(found)} sheets with data: {listing(s.title for s in found)}. "
            f'Name one after the file, as in "{name}#{found[0].title}"{otherwise}.'
        )
    return found[0] if found else Sheet("", [], frozenset())


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[list[Any]]:
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > (most := most_unpacked(len(data))):
            raise InputError(f"{name} unpacks to over {most / 1e6:,.0f} MB. Save it as CSV.")
        # openpyxl warns of styles and extensions that it drops, which no value depends on.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            yield list(book.worksheets)
    except InputError:
        raise
    except Exception as error:  # A damaged archive fails in many ways, from several libraries.
        raise InputError(
            f"{name} cannot be read as an .xlsx workbook ({error}). If it is a zip archive, "
            "unpack it; if it is another kind of spreadsheet, save it as .xlsx or .csv."
        ) from error


def _read(worksheet: Any, name: str) -> Sheet:
    # openpyxl's read-only rows are padded out to the last styled cell and do not say which are
    # hidden, so this uses the parser behind them.
    from openpyxl.worksheet._reader import WorkSheetParser

    book = worksheet.parent
    rows: dict[int, dict[int, str]] = {}
    with worksheet._get_source() as xml:
        parser: Any = WorkSheetParser(
            xml, worksheet._shared_strings, True, book.epoch, book._date_formats
        )
        hidden = []
        for number, cells in parser.parse():
            if parser.row_dimensions.pop(str(number), {}).get("hidden") in ("1", "true"):
                hidden.append(number)
            values = {cell["column"]: cell["value"] for cell in cells if cell["value"] is not None}
            if texts := {n: text for n, value in values.items() if (text := cell_text(value))}:
                rows[number] = texts
    # A filter belongs to the sheet or to one of its tables; an advanced one only sets a flag.
    flagged = getattr(getattr(parser, "sheet_properties", None), "filterMode", False)
    filtered = (
        flagged or getattr(parser, "auto_filter", None) is not None or parser.tables.tablePart
    )
    return Sheet(worksheet.title, _padded(rows, name), frozenset(hidden if filtered else ()))


def _padded(rows: dict[int, dict[int, str]], name: str) -> list[Record]:
    """Equally long rows, from the filled cells of each."""
    used = sorted({column for cells in rows.values() for column in cells})
    columns = kept_columns(used)
    if len(rows) * len(columns) > MOST_CELLS:
        raise InputError(
            f"{name} spreads over {len(rows):,} rows and {len(used):,} columns, and the limit is "
            f"{MOST_CELLS:,} cells. Clear the cells outside the table, or save it as CSV."
        )
    return [(number, [cells.get(n, "") for n in columns]) for number, cells in rows.items()]
