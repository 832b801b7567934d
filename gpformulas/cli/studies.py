"""Any study as a command."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from gpformulas.cli.common import force_option, json_option, print_json
from gpformulas.cli.printing import print_notes, print_table, showing_progress
from gpformulas.errors import InputError
from gpformulas.options import Setting
from gpformulas.options.checking import Typed
from gpformulas.pipeline.report import Report
from gpformulas.pipeline.study import Study
from gpformulas.plain import as_columns, records_of
from gpformulas.reading import Reading, sources_in
from gpformulas.sources import source_path
from gpformulas.spelling import on_the_command_line

_WORDS = (
    "Any option can be written as NAME=VALUE. WORKBOOK is a filled template, an earlier result or "
    "a settings sheet; options override it."
)


class StudyCommand(click.Command):
    """Its options are built when it is called, and not for the list of commands."""

    def __init__(self, study: Study) -> None:
        run = partial(_run, study)
        super().__init__(study.name, callback=run, help=study.__doc__, epilog=_WORDS)
        self._study = study

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if not self.params:
            writes = self._study.writes
            self.params = [
                click.Argument(["words"], nargs=-1, metavar="[WORKBOOK] [NAME=VALUE]..."),
                *map(_option, self._study.settings.values()),
                click.Option(
                    ["-o", "--output"],
                    type=Path,
                    metavar="PATH",
                    required=writes.required,
                    help=writes.description,
                ),
            ]
            json_option(force_option(self))
        return super().get_params(ctx)


def _option(setting: Setting) -> click.Option:
    names = [on_the_command_line(setting.name, None, ""), f"given_{setting.name}"]
    if setting.kind is bool:
        names[0] += f"/--no-{names[0][2:]}" * (setting.default is True)
        return click.Option(names, is_flag=True, default=None, help=setting.help)
    alone: dict[str, Any] = {"is_flag": False, "flag_value": "yes"} if setting.option.alone else {}
    # Click would keep only the last of a repeated option, and say nothing.
    return click.Option(
        names, multiple=True, metavar=setting.placeholder, help=setting.help, **alone
    )


def _run(study: Study, **options: Any) -> None:
    with showing_progress():
        report = report_of(study, **options)
    if options["as_json"]:
        more = {"findings": report.findings, "inputs": records_of(report.inputs)}
        print_json(report.in_json(), report.summary, report.notes, **more)
    else:
        _show(report)


def report_of(
    study: Study,
    words: tuple[str, ...],
    output: Path | None,
    force: bool,
    as_json: bool,
    **got: Any,
) -> Report:
    """Run a study on what its command parsed."""
    given = {name.removeprefix("given_"): value for name, value in got.items() if value != ()}
    workbooks = [word for word in words if "=" not in word or os.path.lexists(word)]
    if workbooks[1:] or (workbooks and not os.path.lexists(source_path(workbooks[0]) or "")):
        raise InputError(
            f"Expected one workbook, or NAME=VALUE with no spaces, but got {workbooks[-1]}, which "
            + ("is a second." if workbooks[1:] else "is no file.")
        )
    for name, _, value in (word.partition("=") for word in words if word not in workbooks):
        name = study.setting(name).name
        earlier = given.get(name)
        if not value.strip():
            raise InputError(f"Expected NAME=VALUE with no spaces, but {name}= has no value.")
        given[name] = (*(earlier if isinstance(earlier, tuple) else ()), value)
    typed = {name: Typed(x) if isinstance(x, tuple) else x for name, x in given.items()}
    reading = study.prepare(typed, workbooks[0] if workbooks else None)
    if workbooks and not (output or as_json) and _holds_data(Path(workbooks[0]), reading):
        output = Path(workbooks[0]).with_name(f"{Path(workbooks[0]).stem}-{study.name}.xlsx")
    return study.run(reading, output, force=force)


def _holds_data(workbook: Path, reading: Reading) -> bool:
    return any(source.path == workbook for source in sources_in(list(reading.columns)))


def _show(report: Report) -> None:
    """The findings come last, where a terminal leaves them in view."""
    read = {name: column for name, column in report.inputs.items() if any(column)}
    tables = {"How the inputs were read": read, **report.on_screen()}
    for number, (title, table) in enumerate((t, c) for t, c in tables.items() if as_columns(c)):
        click.echo("\n" * bool(number) + f"{title}\n" * bool(title), nl=False)
        print_table(table)
    print_notes(note for note in report.notes if note not in report.findings)
    print_notes(report.findings)
    if written := report.provenance.written:
        print_notes([f"Wrote {', '.join(map(str, written))}"])
