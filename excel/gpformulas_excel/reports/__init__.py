"""The sheets that any study's workbook has, whether or not it brings richer ones."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from gpformulas.errors import PluginError
from gpformulas.options.marks import Deferred, resolved
from gpformulas.pipeline.report import Report
from gpformulas.pipeline.settings_format import SETTINGS_SHEET, SOURCES_SHEET
from gpformulas.reading import sources_in
from gpformulas_excel.layout import Book
from gpformulas_excel.reports.plain import notes_sheet, table_sheet
from gpformulas_excel.reports.settings import blank_settings, folder_of, settings_sheet
from gpformulas_excel.reports.sources import short_name, sources_sheet

__all__ = [
    "blank_settings",
    "notes_sheet",
    "settings_sheet",
    "sources_sheet",
    "table_sheet",
    "workbook_of",
]


def workbook_of(report: Report, fill: Deferred) -> Book:
    book, function = Book(), resolved(fill)
    book.reworded = _without_folders(report)
    with PluginError.blaming(f"The workbook of {report.provenance.study}", function):
        function(book, report)
    for name, sheet in ((SETTINGS_SHEET, settings_sheet), (SOURCES_SHEET, sources_sheet)):
        if book.workbook.get_worksheet_by_name(name) is None:
            sheet(book, report)
    return book


def _without_folders(report: Report) -> Callable[[str], str]:
    """A workbook gets mailed, so no sentence in it may tell where the sender keeps files."""
    given = [source.path for source in sources_in(dict(report.provenance.given)) if source.path]
    paths: set[Path] = {*given, *(file.path for file in report.provenance.files)}
    names = {str(p): short_name(p, folder_of(report)) for p in paths if p.is_absolute()}
    if not names:
        return str
    # A relative path, as the settings have, may end in the whole of an absolute one.
    longest_first = sorted(names, key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w.])({'|'.join(map(re.escape, longest_first))})")
    return lambda text: pattern.sub(lambda found: names[found[0]], text) if os.sep in text else text
