"""Tables, notes and progress on the screen."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import zip_longest
from shutil import get_terminal_size
from textwrap import fill
from typing import Any

import click
from rich.cells import cell_len

from gpformulas import progress
from gpformulas.plain import Columns, as_columns, plain

MOST_ROWS_SHOWN = 200
_NARROWEST_PROSE = 30
_GAP = "  "


def shown(value: Any) -> str:
    """A value for the screen: a number gets seven significant digits."""
    return "" if value is None else f"{value:.7g}" if isinstance(value, float) else str(value)


def print_table(table: Columns, most: int = MOST_ROWS_SHOWN) -> None:
    """Print a DataFrame or a mapping of columns. Only prose wraps; a number is never cut."""
    # rich's own tables would take a tenth of `calc`'s time, and 0.1 s for 200 rows.
    table = as_columns(table)
    columns = [_Column(header, plain(column[:most])) for header, column in table.items()]
    prose = [column for column in columns if column.is_prose]
    if prose and sys.stdout.isatty():
        taken = sum(len(_GAP) + column.width * (not column.is_prose) for column in columns)
        share = max((get_terminal_size().columns - taken) // len(prose), _NARROWEST_PROSE)
        for column in prose:
            column.wrap(share)
    lines = [
        _GAP.join(map(_Column.padded, columns, line))
        for row in zip(*(column.cells for column in columns), strict=True)
        for line in zip_longest(*row, fillvalue="")
    ]
    rule = "─" if (sys.stdout.encoding or "").lower().startswith("utf") else "-"
    lines[1:1] = [rule * cell_len(header) for header in lines[:1]]
    click.echo("\n".join(map(str.rstrip, lines)))
    rows = max(map(len, table.values()), default=0)
    if rows > most:
        click.echo(f"... and {rows - most:,} more rows. -o or --json gives them all.")


class _Column:
    """`cells` holds the lines of the header, and of each value."""

    def __init__(self, header: str, values: list[Any]) -> None:
        self.is_text = any(isinstance(value, str) for value in values)
        self._hold([[" ".join(header.split())], *(shown(x).splitlines() or [""] for x in values)])
        has_words = any(" " in line for cell in self.cells[1:] for line in cell)
        self.is_prose = has_words and self.width > _NARROWEST_PROSE

    def wrap(self, width: int) -> None:
        header, *values = self.cells
        self._hold([header, *(_wrapped(" ".join(cell), width).split("\n") for cell in values)])

    def padded(self, line: str) -> str:
        padding = " " * (self.width - cell_len(line))
        return line + padding if self.is_text else padding + line

    def _hold(self, cells: list[list[str]]) -> None:
        self.cells = cells
        self.width = max(cell_len(line) for cell in cells for line in cell)


def _wrapped(text: str, width: int) -> str:
    return fill(text, width, break_long_words=False, break_on_hyphens=False)


def print_notes(notes: Iterable[str]) -> None:
    """Print sentences below a table, wrapped only where a person is reading."""
    width = min(get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize
    if lines := [_wrapped(note, width) for note in notes]:
        click.echo("\n" + "\n".join(lines))


def showing_progress() -> AbstractContextManager[None]:
    """Show long steps on standard error, if a person is watching it."""
    return progress.listening(_Bars()) if sys.stderr.isatty() else nullcontext()


class _Bars:
    """One bar for each step under way. They are gone before anything is printed."""

    def __init__(self) -> None:
        self._display: Any = None

    @contextmanager
    def __call__(self, description: str, total: float | None) -> Iterator[progress.Advance]:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        display = self._display = self._display or Progress(
            console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        task = display.add_task(escape(description), total=total)
        display.start()
        try:
            yield lambda done: display.advance(task, done)
        finally:
            display.remove_task(task)
            if not display.tasks:
                display.stop()
