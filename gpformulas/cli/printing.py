"""Tables, notes and progress on the screen."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from shutil import get_terminal_size
from textwrap import fill
from typing import Any

import click

from gpformulas import progress
from gpformulas.plain import Columns, as_columns, plain

MOST_ROWS_SHOWN = 200


def shown(value: Any) -> str:
    """A value for the screen: a number gets seven significant digits."""
    return "" if value is None else f"{value:.7g}" if isinstance(value, float) else str(value)


def print_table(table: Columns, most: int = MOST_ROWS_SHOWN) -> None:
    """Print a DataFrame or a mapping of columns. Only prose wraps; a number is never cut."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table

    table = as_columns(table)
    columns = {header: plain(column[:most]) for header, column in table.items()}
    grid = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    needed = 0
    for header, column in columns.items():
        is_text = any(isinstance(value, str) for value in column)
        longest = max(len(text) for text in [header, *map(shown, column)])
        wraps = longest > 30 and any(" " in shown(value) for value in column)
        grid.add_column(header, justify="left" if is_text else "right", no_wrap=not wraps)
        needed += (30 if wraps else longest) + 2
    for row in zip(*columns.values(), strict=True):
        grid.add_row(*map(shown, row))
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = max(console.width, needed) if console.is_terminal else 10_000
    with console.capture() as drawn:
        console.print(grid)
    click.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()))
    rows = max(map(len, table.values()), default=0)
    if rows > most:
        click.echo(f"... and {rows - most:,} more rows. -o or --json gives them all.")


def print_notes(notes: Iterable[str]) -> None:
    """Print sentences below a table, wrapped only where a person is reading."""
    width = min(get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize
    lines = [fill(note, width, break_long_words=False, break_on_hyphens=False) for note in notes]
    if lines:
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
