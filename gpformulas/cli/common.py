"""What the commands that are no studies share: `--json`, `-o` and `--force`."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gpformulas import csv_files, progress
from gpformulas.cli.printing import print_notes, print_table, showing_progress
from gpformulas.output import check_writable, replacing, require_suffix
from gpformulas.plain import Columns, plain, records_of
from gpformulas.sources import source_path

if TYPE_CHECKING:
    from gpformulas_excel.layout import Book

FILE = click.Path(dir_okay=False, path_type=Path)
force_option = click.option("--force", is_flag=True, help="Replace the output file if it exists.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")


@dataclass(frozen=True)
class Output:
    """Where a command's result goes."""

    path: Path | None = None
    force: bool = False
    as_json: bool = False

    def check(
        self, inputs: Iterable[object] = (), suffixes: Sequence[str] = (".xlsx", ".csv")
    ) -> None:
        """Refuse the destination before the work starts. Of `inputs`, the paths count."""
        if self.path:
            files = filter(None, map(source_path, inputs))
            check_writable(require_suffix(self.path, *suffixes), force=self.force, inputs=files)

    def deliver(
        self,
        table: Columns,
        summary: Mapping[str, Any] | None = None,
        notes: Sequence[str] = (),
        *,
        show: Callable[[], object] | None = None,
    ) -> None:
        """Write the file, then print. `show` stands in for the bare table."""
        if self.path and self.path.suffix.lower() == ".csv":
            with replacing(self.path, force=self.force) as scratch:
                notes = [*notes, *csv_files.write_csv(scratch, table)]
        elif self.path:
            write_workbook(
                self.path, lambda book: _bare_sheet(book, table, notes), force=self.force
            )
        if self.as_json:
            print_json(table, summary or {}, notes)
            return
        (show or (lambda: print_table(table)))()
        print_notes([*notes, f"Wrote {self.path}"] if self.path else notes)


def reports(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options as one `output` argument, and show its progress."""

    @click.option("-o", "--output", "path", type=FILE, help="Write a .xlsx or .csv file.")
    @force_option
    @json_option
    @wraps(command)
    def run(path: Path | None, force: bool, as_json: bool, **options: Any) -> None:
        output = Output(path, force, as_json)
        output.check(options.values())
        with showing_progress():
            command(output=output, **options)

    return run


def write_workbook(
    path: Path, fill: "Callable[[Book], object]", cells: Any = "native", *, force: bool = True
) -> None:
    from gpformulas_excel.layout import Book

    with progress.step(f"Writing {path.name}"):
        book = Book(cells)
        fill(book)
        book.save(path, force=force)


def print_json(
    table: Columns, summary: Mapping[str, Any], notes: Sequence[str], **more: Any
) -> None:
    answer = {"table": records_of(table), "summary": plain(summary), "notes": list(notes)}
    click.echo(json.dumps(answer | more, allow_nan=False))


def _bare_sheet(book: "Book", table: Columns, notes: Sequence[str]) -> None:
    from gpformulas_excel.reports.plain import notes_sheet, table_sheet

    table_sheet(book, "Results", table)
    notes_sheet(book, notes)
