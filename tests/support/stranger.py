"""A third party's study, with an option of every kind."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import click
from click.testing import CliRunner

import gpformulas as gp
from gpformulas.cli.studies import StudyCommand
from gpformulas.inputs import Animals, Count, Run
from gpformulas.options import Destination
from gpformulas.parameters import Heritability
from gpformulas.spelling import on_the_command_line, speaking

CALLS = []


@dataclass(frozen=True)
class Display:
    top: Count = 2
    way: Literal["up", "down"] = "up"
    chart: Annotated[bool, gp.Option("Draw it", for_workbooks=True)] = False


@gp.study
def best(
    runs: gp.ByName[Run],
    display: Display,
    among: Animals | None = None,
    h2: gp.ByName[Heritability] | None = None,
    label: tuple[str, ...] = (),
    save: Annotated[Path | None, Destination("All")] = None,
) -> gp.Report:
    """Who is best?"""
    CALLS.append(display)
    if "stop" in label:
        raise gp.InputError(f"Give {gp.option('h2', 0.3, key='milk')}.")
    if "crash" in label:
        return 1 / 0
    ebv = sum(run.ebv for run in runs.values()).rename("ebv").rename_axis("id")
    ebv = (ebv if among is None else ebv[among]).sort_values(ascending=display.way == "down")
    return gp.Report(
        table=ebv[: display.top].reset_index(),
        tables={"All": ebv.to_frame()},
        summary={"runs": list(runs), "h2": h2 and dict(h2), "label": label},
        findings=[f"{ebv.index[0]} is best."],
        notes=[f"Read {run.name}." for run in runs.values()],
        charts=[gp.Chart("The best", "id", ["ebv"], kind="bars")] * display.chart,
    )


def command(*words):
    """What `gpformulas best` prints."""
    with speaking(on_the_command_line):
        arguments = [str(word) for word in words]
        result = CliRunner().invoke(StudyCommand(best), arguments, standalone_mode=False)
    if isinstance(result.exception, click.ClickException):
        raise gp.InputError(result.exception.message)
    if result.exception:
        raise result.exception
    return result.stdout
