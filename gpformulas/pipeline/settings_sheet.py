"""The Settings sheet: a row for each setting, and a column of values, or one for each comparison.

A filled template is such a sheet with the data beside it. Users keep both for years, so what is
read here can grow but never change: each format version has a stored workbook among the tests.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gpformulas.errors import InputError, spelt
from gpformulas.options import Input, Setting
from gpformulas.pipeline.settings_format import (
    FORMAT,
    SETTING,
    SETTINGS_SHEET,
    SOURCES_SHEET,
    STAMP,
    STUDY,
    at_home,
    in_words,
)
from gpformulas.readers.tables import EmptyTableError, fold, read_table, sheet_names
from gpformulas.reading import Checked
from gpformulas.sources import source_path

if TYPE_CHECKING:
    from gpformulas.pipeline.study import Study

_NO_VALUES = {"setting", "meaning", "note", "notes", "comment", "comments", "remark", "remarks"}


class SettingsSheet:
    """A workbook's Settings sheet, or any table of that shape. No file that it names is touched."""

    def __init__(self, workbook: Any) -> None:
        self.path = path = source_path(workbook)
        self._folder = at_home(path.parent) if path else Path()
        self._sheets = sheet_names(path) if path and path == Path(workbook) else []
        sheet = SETTINGS_SHEET if self._sheets else None
        self._table = table = read_table(workbook, "the settings", header=SETTING, sheet=sheet)
        self._columns = [n for n, name in enumerate(table.columns) if fold(name) not in _NO_VALUES]
        # First, since a newer format may have settings that are unknown here.
        if unknown := self._stated(STAMP) - set(map(str, range(1, FORMAT + 1))):
            raise InputError(
                f"{table.name} has format {min(unknown)}, and this gpformulas reads up to format "
                f"{FORMAT}. Install a newer gpformulas."
            )

        self._format = max(map(int, self._stated(STAMP)), default=FORMAT)

    @property
    def study(self) -> str | None:
        """The study that it describes. Format 1 does not say, and is always an audit's."""
        return min(self._stated(STUDY), default="audit" if self._format == 1 else None)

    def columns(self, study: "Study") -> list[Checked]:
        """The checked settings of each column, with paths taken from the workbook's own folder."""
        table = self._table
        if self.study and fold(self.study) != fold(study.name):
            raise InputError(f"{table.name} describes {self.study}, not {study.name}.")
        rows: dict[str, int] = {}
        for row, label in enumerate(table.text(SETTING)):
            if fold(label) not in (STAMP, STUDY):
                name = self._at(row, study.setting, label).name
                if rows.setdefault(name, row) != row:
                    raise InputError(
                        f"{table.where(row)}: {name} is already at {table.line(rows[name])}."
                    )
        found = [values for at in self._columns if (values := self._column(study, at, rows))]
        pasted = study.checked(self._pasted(study))
        return [pasted | values for values in found or [{}]]

    def _stated(self, setting: str) -> set[str]:
        rows = self._table.take(np.array(self._table.text(SETTING).map(fold) == setting))
        return {cell for column in self._columns for cell in rows.text(column)} - {""}

    def _column(self, study: "Study", column: int, rows: dict[str, int]) -> Checked:
        values: Checked = {}
        for name, row in rows.items():
            setting, text = study.setting(name), self._table.text(column)[row]
            if setting.is_destination and text:
                raise InputError(f"{self._table.where(row)}: a sheet cannot name a file to write.")
            given: Any = in_words(setting, text, self._folder)
            if self._format == 1 and not setting.container and "=" in text:
                given = replace(given, words=(_without_names(setting, text),))
            if setting.kind is float and text and not any(map(str.isalpha, text.strip("eE"))):
                with suppress(InputError):  # The table knows its decimal mark.
                    given = self._table.take(np.array([row])).numbers(column)[0]
            values |= self._at(row, study.checked, {name: given if text else None})
        unchanged = [n for n, x in values.items() if x is False and not study.setting(n).default]
        return {name: value for name, value in values.items() if name not in unchanged}

    def _at(self, row: int, work: Any, argument: Any) -> Any:
        try:
            return work(argument)
        except InputError as error:
            raise InputError(f"{self._table.where(row)}: {error}") from None

    def _pasted(self, study: "Study") -> dict[str, Path]:
        """The sheets that are named for inputs and hold data. A result's sheets are no inputs."""
        if SOURCES_SHEET in self._sheets:
            return {}
        inputs = [name for name, each in study.settings.items() if isinstance(each.kind, Input)]
        pasted = {}
        for sheet in self._sheets:
            if name := spelt(sheet, inputs):
                with suppress(EmptyTableError):
                    path = Path(f"{self.path}#{sheet}")
                    if not study.settings[name].is_required:
                        read_table(path)
                    pasted[name] = path
        return pasted


def _without_names(setting: Setting, text: str) -> str:
    """Format 1 had no NAME=VALUE in a cell, so an equals sign is a condition's or a path's."""
    is_path = isinstance(setting.kind, Input) and not setting.kind.is_words(text)
    return f"./{text}" if is_path else text
