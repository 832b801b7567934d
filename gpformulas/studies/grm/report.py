"""G as a report, and as the files that other programs read."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.csv_files import check_csv_text
from gpformulas.errors import InputError
from gpformulas.pipeline.report import Report, Writer
from gpformulas.plain import Columns
from gpformulas.studies.grm import files_of


@dataclass(frozen=True, kw_only=True)
class MatrixReport(Report):
    """`table` is `matrix` under its ids. Any candidates come last."""

    ids: list[str]
    families: list[str]
    matrix: Floats
    h2: float | None

    @property
    def diagonal(self) -> Columns:
        return {"id": self.ids, "g_self": self.matrix.diagonal().astype(float)}

    def in_json(self) -> Columns:
        return self.diagonal

    def on_screen(self) -> dict[str, Columns]:
        return {}

    def writers(self, path: Path) -> dict[Path, Writer]:
        if path.suffix.lower() == ".csv":
            return {path: self._write_table}
        if path.suffix.lower() == ".xlsx":
            return {}
        values, counts, ids = files_of(path)
        return {ids: self._write_ids, values: self._write_triangle, counts: self._write_counts}

    def _write_ids(self, path: Path) -> None:
        if broken := [name for name in self.ids if re.search("[\t\r\n]", name)]:
            raise InputError(f"GCTA's files cannot hold the id {broken[0]!r}. Write a .csv file.")
        pairs = zip(self.families, self.ids, strict=True)
        path.write_text("".join(f"{f}\t{name}\n" for f, name in pairs), "utf-8", newline="")

    def _write_triangle(self, path: Path) -> None:
        """Four-byte floats: the lower triangle, row by row."""
        with path.open("wb", 1 << 20) as file:
            for length, row in enumerate(self.matrix, 1):
                file.write(np.ascontiguousarray(row[:length], "<f4").data)

    def _write_counts(self, path: Path) -> None:
        elements = len(self.ids) * (len(self.ids) + 1) // 2
        counts = np.full(1 << 18, self.summary["markers"], "<f4")
        with path.open("wb") as file:
            for start in range(0, elements, len(counts)):
                file.write(counts[: elements - start].data)

    def _write_table(self, path: Path) -> list[str]:
        """The ids down and across, a row at a time."""
        notes = check_csv_text(self.ids)
        numbers = ",%.7f" * len(self.ids) + "\r\n"
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            file.write(_quoted(["id", *self.ids]) + "\r\n")
            for name, row in zip(self.ids, self.matrix, strict=True):
                file.write(_quoted([name]) + numbers % tuple(row.tolist()))
        return notes


def _quoted(texts: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="").writerow(texts)
    return line.getvalue()
