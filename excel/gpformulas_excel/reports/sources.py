"""The Sources sheet: how each input was read, which files those were, and the command."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import gpformulas
from gpformulas.errors import listing
from gpformulas.options import Setting
from gpformulas.pipeline.report import Report
from gpformulas.pipeline.settings_format import SOURCES_SHEET, as_words, shown_path
from gpformulas.reading import sources_in
from gpformulas.spelling import on_the_command_line, quoted
from gpformulas_excel.layout import Book
from gpformulas_excel.reports.settings import folder_of

_TIME = "%Y-%m-%d %H:%M"
_HOW_READ = ["Input", "Source", "Format", "Ids", "Values", "Rows used", "Left out", "Missing"]


def sources_sheet(book: Book, report: Report, method: str = "") -> None:
    provenance, folder = report.provenance, folder_of(report)
    page = book.sheet(SOURCES_SHEET, [18, 36, 22, 17, 24, 11, 26, 12])
    page.title("Where this came from")
    page.fact("Program", f"gpformulas {gpformulas.__version__}")
    page.fact("Written", f"{datetime.now():{_TIME}}")
    if method:
        page.fact("Method", method)
    if provenance.accounts:
        page.heading("How the inputs were read")
        table = page.table(_HOW_READ, len(provenance.accounts))
        for header, column in zip(_HOW_READ, report.inputs.values(), strict=True):
            is_count = header == "Rows used"
            table.fill(header, column, "#,##0" * is_count, "cell" if is_count else "remark")
    if provenance.files:
        page.heading("Files")
        headers = ["Read for", "File", "Bytes", "Modified", "SHA-256"]
        table = page.table(headers, len(provenance.files), spans=[1, 1, 1, 1, 4])
        for row, file in enumerate(provenance.files):
            table.put(row, 0, file.setting, style="label")
            table.put(row, 1, short_name(file.path, folder), style="label")
            table.put(row, 2, file.size, "#,##0")
            table.put(row, 3, f"{datetime.fromtimestamp(file.modified):{_TIME}}", style="result")
            table.put(row, 4, file.checksum() or "changed since it was read", style="aside")
    page.heading("To run it again, in this workbook's folder")
    for header, values in report.settings().items():
        label = header if len(report.settings()) > 1 else "Command"
        page.fact(label, command(provenance.study, provenance.declared, values, folder), "code")
    given = sources_in(dict(provenance.given))
    if objects := {each.setting for each in given if not isinstance(each.given, Path | str)}:
        page.text(f"Given in memory, and not as files: {listing(sorted(objects))}.", "note")


def short_name(path: Path, folder: Path | None) -> str:
    """The way to a file from the workbook. Of one far off, just its name and its folder's."""
    shown = shown_path(path, folder)
    return f"…/{path.parent.name}/{path.name}" if shown.startswith("../../") else shown


def command(
    study: str, declared: Mapping[str, Setting], values: Mapping[str, Any], folder: Path | None
) -> str:
    """The settings as a line to paste into a shell."""
    words = ["gpformulas", study]
    for name, value in values.items():
        setting = declared[name]
        if setting.is_destination or value == setting.default or value is False:
            continue
        for key, word in as_words(value, folder):
            is_flag = name.isidentifier()  # A further setting, such as rabier.E, has none.
            words += [on_the_command_line(name, word, key) if is_flag else quoted(f"{name}={word}")]
    return " ".join(words)
