"""The Settings sheet, which any study reads back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gpformulas.options import Setting
from gpformulas.pipeline.report import Report
from gpformulas.pipeline.settings_format import (
    FORMAT,
    MEANING,
    SETTING,
    SETTINGS_SHEET,
    STAMP,
    STUDY,
    as_cell,
)
from gpformulas.pipeline.study import Study
from gpformulas_excel.layout import Book, Place, restrict
from gpformulas_excel.tracing import Expr


def folder_of(report: Report) -> Path | None:
    """Where the workbook will be, from which it names its files."""
    return report.provenance.path.parent if report.provenance.path else None


def settings_sheet(
    book: Book, report: Report, linked: Mapping[str, Expr] | None = None, about: str = ""
) -> list[dict[str, Place]]:
    """All that is needed to run the study again. `linked` settings follow other cells."""
    study, declared = report.provenance.study, report.provenance.declared
    columns = {
        header: {name: as_cell(value, folder_of(report)) for name, value in values.items()}
        | dict(linked or {})
        for header, values in report.settings().items()
    }
    how = f"To run this again, edit the values and give this workbook to gpformulas {study}."
    return write_settings(book, study, declared, columns, f"{how} {about}")


def blank_settings(book: Book, study: Study) -> None:
    """A sheet to fill in, for any study."""
    how = (
        f"{study.question} Fill in what you have and save. Then press Run on the gpformulas tab, "
        f"or give this workbook to gpformulas {study.name}. In place of a file, data can be pasted "
        "on a new sheet that is named for its setting."
    )
    write_settings(book, study.name, study.settings, {"Value": {}}, how)


def write_settings(
    book: Book,
    study: str,
    declared: Mapping[str, Setting],
    columns: Mapping[str, Mapping[str, Any]],
    about: str,
) -> list[dict[str, Place]]:
    """A row for each declared setting. Returns each column's cells."""
    settings = [each for each in declared.values() if not each.is_destination]
    texts = ([x for x in column.values() if isinstance(x, str)] for column in columns.values())
    widths = [min(max(20, 3 + max(map(len, text), default=0)), 70) for text in texts]
    page = book.sheet(SETTINGS_SHEET, [24, *widths, 70], landscape=sum(widths) > 30)
    page.title(
        "Settings",
        f"{about.strip()} Paths start from the workbook's own folder. Several values go in one "
        "cell, between semicolons.",
    )
    page.gap()
    table = page.table([SETTING, *columns, MEANING], len(settings) + 2, frozen=True)
    table.fill(0, [STUDY, *(each.label for each in settings), STAMP], style="label")
    meanings = [
        "The study that these settings are for.",
        *(each.help for each in settings),
        "The version of this layout. Leave it as it is.",
    ]
    for row, meaning in enumerate(meanings):
        table.put(row, len(columns) + 1, meaning, style="aside")
    places: list[dict[str, Place]] = [{} for _ in columns]
    for at, column in enumerate(columns.values(), 1):
        table.put(0, at, study, style="result")
        table.put(len(settings) + 1, at, FORMAT, style="result")
        for row, setting in enumerate(settings, 1):
            value, is_number = column.get(setting.name), setting.kind in (int, float)
            style: Any = "result" if isinstance(value, Expr) else "input"
            cell = table.put(row, at, value, "" if is_number or style == "result" else "@", style)
            bounds = setting.option if is_number and setting.option.bounds else None
            allowed = ["yes", "no"] if setting.kind is bool else setting.choices or bounds
            if allowed and not (setting.by_name or setting.repeats):
                restrict(cell, allowed)
            places[at - 1][setting.name] = cell
    return places
