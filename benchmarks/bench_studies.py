"""Every study on the demo's herd, through each interface."""

import shlex
import subprocess
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import pandas as pd

import gpformulas as gp
from gpformulas.cli.demo.tour import STOPS
from gpformulas.cli.studies import StudyCommand, report_of
from gpformulas.inputs import Genotypes
from gpformulas.readers.tables import Block
from gpformulas.reading import read_input
from gpformulas_excel.worksheet.studies import spilled
from timing import GPFORMULAS, Row, best_of, process

COMMANDS = {stop.command.split()[0]: stop.command for stop in STOPS.values()} | {
    "plan": "plan --N 3000 --h2 0.3 --Me 700 --target 0.8",
    "split": "split --phenotypes phenotypes.csv --date year --cutoff 2023 --pedigree pedigree.csv",
    "grm": "grm --genotypes genotypes.bed",
}
# These commands are of no use without an output, and theirs is no workbook.
OUTPUTS = {"split": "cut", "grm": "G"}


def rows(folder: Path) -> Iterator[Row]:
    subprocess.run([*GPFORMULAS, "demo", folder], check=True, capture_output=True)
    with chdir(folder):
        for name, line in COMMANDS.items():
            yield from _study(name, shlex.split(line)[1:])


def _study(name: str, words: list[str]) -> Iterator[Row]:
    study, work = gp.formulas.offered("studies")[name], f"`{name}` on the demo"
    output = ["-o", OUTPUTS.get(name, "out.xlsx"), "--force"]
    options = StudyCommand(study).make_context(name, [*words, *output]).params | {"output": None}
    yield Row(work, "Python", best_of(lambda: report_of(study, **options), 2))
    command = [*GPFORMULAS, name, *words]
    yield Row(work, "command line", process([*command, *output * (name in OUTPUTS)], 2)[0])
    cells = list(_as_cells(words))
    yield Row(work, "cell", best_of(lambda: spilled(study, cells), 1))
    if name not in OUTPUTS:
        yield Row(work, "workbook", process([*command, *output])[0])


def _as_cells(words: list[str]) -> Iterator[object]:
    for option in " ".join(words).split("--")[1:]:
        name, _, value = option.strip().partition(" ")
        key, _, value = value.rpartition("=")
        yield f"{name} {key}".strip()
        yield _block(Path(value)) if Path(value).is_file() else value or True


def _block(path: Path) -> Block:
    if path.suffix == ".bed":
        calls = read_input(Genotypes, path)
        codes = calls.read(slice(None), slice(None)).astype(float)
        table = pd.DataFrame(codes, calls.ids).add_prefix("snp").reset_index(names="id")
    else:
        table = pd.read_csv(path, names=["id"] if path.suffix == ".txt" else None)
    return Block([tuple(table), *table.itertuples(index=False, name=None)])
