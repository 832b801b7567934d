"""Comparing two evaluations, from their files to the winner."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from bench_pedigree import herd
from gpformulas.genetics.pedigree import Pedigree
from timing import GPFORMULAS, Row, capped, process


def rows(folder: Path) -> Iterator[Row]:
    yield from _compare(folder, 20_000, 1_000)
    yield from _compare(folder, 200_000, 10_000)


def large_rows(folder: Path) -> Iterator[Row]:
    yield from _compare(folder, 1_000_000, 50_000)


def _compare(folder: Path, animals: int, focal: int) -> Iterator[Row]:
    ids, rng = np.arange(1, animals + 1), np.random.default_rng(1)
    sire, dam = herd(animals, 10, animals // 1000)
    pedigree = pd.DataFrame({"id": ids, "sire": sire + 1, "dam": dam + 1})
    pedigree.to_csv(folder / "pedigree.csv", index=False)
    np.savetxt(folder / "focal.txt", ids[-focal:], "%d")
    words = [*GPFORMULAS, "compare", "--focal", folder / "focal.txt"]
    words += ["--pedigree", folder / "pedigree.csv"]
    everyone = Pedigree(sire, dam).among(np.arange(animals))
    known, news = everyone.draw(rng), everyone.draw(rng)
    for model in ("old", "new"):
        partial = known + rng.normal(scale=0.4, size=animals)
        for run, ebvs in (("partial", partial), ("whole", partial + news)):
            path = folder / f"{model}_{run}.csv"
            pd.DataFrame({"id": ids, "ebv": ebvs.round(4)}).to_csv(path, index=False)
            words += [f"--{run}", f"{model}={path}"]
    work = f"Compare two models, {focal:,} focal of {animals:,} animals"
    for interface, more in (
        ("command line", []),
        ("workbook", ["-o", folder / "c.xlsx", "--force"]),
    ):
        seconds, megabytes = process(capped(4, [*words, *more]))
        yield Row(work, interface, seconds, megabytes=megabytes)
