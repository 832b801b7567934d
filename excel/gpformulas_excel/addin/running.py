"""Run: the study that a workbook describes. This is the process that a `Job` starts."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from gpformulas import progress
from gpformulas.errors import InputError, PluginError, listing, suggestion
from gpformulas.pipeline.settings_format import SETTINGS_SHEET, standing_in
from gpformulas.pipeline.settings_sheet import SettingsSheet
from gpformulas.pipeline.study import Study
from gpformulas.readers.tables import sheet_names
from gpformulas.reading import Reading, sources_in
from gpformulas.registry import formulas
from gpformulas.spelling import on_the_settings_sheet, speaking
from gpformulas_excel.addin.job import report


def run(copy: Path, home: Path, result: Path) -> None:
    study = study_of(copy)
    reading = study.prepare({}, copy)
    if files := named_files(reading, copy):
        heading = "Run will read these files, and any that belong with them in their folders."
        ask("confirm", "\n".join([heading, "Go on only if you expect every one.", "", *files]))
    folder = None if writes_workbook(study, result) else _folder_for(study, home)
    with progress.listening(_reporting), _reporting(f"Running {study.name}", None):
        done = study.run(reading, folder or result)
        if folder:
            written = listing(path.name for path in done.provenance.written)
            findings = [f"Wrote {written} in the folder {folder.name}.", *done.findings]
            formulas.offered("workbooks")["plain"].write(replace(done, findings=findings), result)


def writes_workbook(study: Study, path: Path) -> bool:
    try:
        return path in study.writes.paths(path)
    except InputError:
        return False


def _folder_for(study: Study, home: Path) -> Path:
    """The user chooses it, never the workbook. Excel's dialog ends a bare name with a dot."""
    return Path(ask("folder", study.writes.description, str(home / study.name)).rstrip("."))


def study_of(workbook: Path) -> Study:
    """A workbook can name a registered study, and nothing else that runs."""
    has_settings = SETTINGS_SHEET in sheet_names(workbook)
    if not (has_settings and (name := SettingsSheet(workbook).study)):
        raise InputError(
            f"This workbook has no {SETTINGS_SHEET} sheet that names a study. "
            "Start from New audit or New settings."
        )
    studies: dict[str, Study] = formulas.offered("studies")
    if name.lower() not in studies:
        raise InputError(f"There is no study named {name}.{suggestion(name, studies)}")
    return studies[name.lower()]


def named_files(reading: Reading, workbook: Path) -> list[str]:
    """By their text alone: even to ask whether a network path exists sends the user's name."""
    given = (source.given for source in sources_in(list(reading.columns)))
    paths = (os.path.normpath(each) for each in given if isinstance(each, Path))
    others = (path for path in paths if not path.startswith(f"{workbook}#"))
    return list(dict.fromkeys(" ".join(path.splitlines()) for path in others))


def ask(*reply: str) -> str:
    """Without an answer, the process ends here."""
    report(*reply)
    return str(json.loads(input()))


_steps: list[str] = []


@contextmanager
def _reporting(description: str, total: float | None) -> Iterator[progress.Advance]:
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done
        done += amount
        if total:
            report("busy", f"{description} ({done / total:.0%})")

    _steps.append(description)
    report("busy", description)
    yield advance
    _steps.remove(description)
    if _steps:
        report("busy", _steps[-1])


def main(copy: Path, home: Path, result: Path) -> None:
    try:
        with speaking(on_the_settings_sheet), standing_in(copy.parent, home):
            run(copy, home, result)
    except (InputError, PluginError) as error:
        report("refused", str(error).replace(f"{copy.parent}{os.sep}", ""))
    except MemoryError:
        report("refused", "There is not enough memory for this job.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
