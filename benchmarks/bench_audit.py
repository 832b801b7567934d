"""A whole audit, pedigree and intervals included, through Python, the command and the workbook."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import gpformulas as gp
from bench_pedigree import herd
from timing import GPFORMULAS, Row, best_of, capped, process

GENERATIONS = 10
MOST_MEGABYTES = 1500


def rows(folder: Path) -> Iterator[Row]:
    yield from _audit(folder, animals=5000, focal=500, sires=25)
    yield from _audit(folder, animals=1_000_000, focal=50_000, sires=500)
    template = [*GPFORMULAS, "template", "audit", "-o", folder / "template.xlsx", "--force"]
    seconds, megabytes = process(template)
    yield Row("The audit template", "workbook", seconds, megabytes=megabytes)


def large_rows(folder: Path) -> Iterator[Row]:
    yield from _audit(folder, animals=5_000_000, focal=500_000, sires=1000)


def _audit(folder: Path, animals: int, focal: int, sires: int) -> Iterator[Row]:
    files, slope = write_evaluation(folder, animals, focal, sires)

    def audit() -> pd.DataFrame:
        return gp.audit(**files, var_g=1, base="others").table

    found = audit().set_index("statistic").loc["lr_dispersion"]
    np.testing.assert_allclose(found["value"], slope, rtol=1e-9)
    assert found["low"] < slope < found["high"]
    work = f"Audit of {animals:,} animals, {focal:,} focal, with pedigree and intervals"
    yield Row(work, "Python", best_of(audit, repeats=1 if animals > 100_000 else 3))

    options = [word for name, file in files.items() for word in (f"--{name}", file)]
    command = [*GPFORMULAS, "audit", *options, "--var-g", 1, "--base", "others"]
    workbook = folder / "audit.xlsx"
    for interface, more in (("command line", []), ("workbook", ["-o", workbook, "--force"])):
        seconds, megabytes = process(capped(8, [*command, *more]))
        assert megabytes < MOST_MEGABYTES * max(1, animals / 1_000_000)
        yield Row(work, interface, seconds, megabytes=megabytes)


def write_evaluation(
    folder: Path, animals: int, focal: int, sires: int
) -> tuple[dict[str, Path], float]:
    """Files in random order, with overlapping generations, and the slope that they hold."""
    random = np.random.default_rng(4)
    sire, dam = herd(animals, GENERATIONS, sires, overlap=3)
    inherited = np.zeros((animals + 1, 2))
    for born in np.array_split(np.arange(animals), GENERATIONS):
        own = random.normal(scale=0.4, size=(len(born), 2))
        inherited[born] = (inherited[sire[born]] + inherited[dam[born]]) / 2 + own
    partial, whole = inherited[:-1].cumsum(axis=1).round(5).T
    ids = np.append(random.choice(10 * animals, animals, replace=False) + 1, 0)
    tables = {
        "partial": {"id": ids[:-1], "ebv": partial},
        "whole": {"id": ids[:-1], "ebv": whole},
        "pedigree": {"id": ids[:-1], "sire": ids[sire], "dam": ids[dam]},
        "focal": {"id": ids[-1 - focal : -1]},
    }
    files = {name: folder / f"{name}.csv" for name in tables}
    for name, table in tables.items():
        pd.DataFrame(table).sample(frac=1, random_state=random).to_csv(files[name], index=False)
    return files, np.polyfit(partial[-focal:], whole[-focal:], 1)[0]
