"""Reading, joining and scoring two large runs, beside data.table; reading a large pedigree."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

import gpformulas as gp
from gpformulas.array_types import Floats, Positions
from gpformulas.inputs import Pedigree
from gpformulas.reading import read_input
from timing import GPFORMULAS, READ, Row, best_of, capped, process

ANIMALS, FOCAL = 2_000_000, 50_000
STATISTICS = ["lr_bias", "lr_dispersion", "lr_accuracy_ratio"]

# The peer times itself, so that starting R is not counted against it.
SCORE = """
library(data.table)
setDTthreads(0)
files <- commandArgs(TRUE)
read <- function(file) {
  run <- fread(file)
  setnames(run[, c(1L, ncol(run)), with = FALSE], c("id", "ebv"))
}
score <- function() {
  both <- read(files[1])[read(files[2]), on = "id", nomatch = NULL]
  focal <- both[fread(files[3], header = FALSE, col.names = "id"), on = "id"]
  focal[, c(mean(ebv - i.ebv), cov(ebv, i.ebv) / var(ebv), cor(ebv, i.ebv))]
}
cat(sprintf("%.15g", c(min(replicate(3, system.time(score())[["elapsed"]])), score())))
"""
PARENTS = """
library(data.table)
setDTthreads(0)
number <- function() {
  fread(commandArgs(TRUE))[, .(match(sire, id, nomatch = 0), match(dam, id, nomatch = 0))]
}
cat(sprintf("%.15g", c(min(replicate(3, system.time(number())[["elapsed"]])), colMeans(number()))))
"""


def rows(folder: Path) -> Iterator[Row]:
    for form in ("CSV", "Solani", "CSV, text ids"):
        yield from _audit(folder, form)
    yield _pedigree(folder)


def large_rows(folder: Path) -> Iterator[Row]:
    """Ten times the size, each under a cap on its memory."""
    random, animals = np.random.default_rng(3), 10 * ANIMALS
    ids = random.permutation(animals) + 840_003_000_000_000
    runs = {name: folder / name for name in ("partial", "whole")}
    values = np.zeros(animals)
    for file in runs.values():
        values += random.normal(size=animals)
        _write_solani(file, ids, values, random.permutation(animals))
    np.savetxt(focal := folder / "focal.txt", ids[: 10 * FOCAL], "%d")
    options = ["--partial", runs["partial"], "--whole", runs["whole"], "--focal", focal]
    seconds, megabytes = process(capped(8, [*GPFORMULAS, "audit", *options]))
    work = f"Read, join and score two files of {animals:,} solutions (Solani, 15-digit ids)"
    yield Row(work, "command line", seconds, megabytes=megabytes)

    ids = np.append(0, ids[: animals // 2])
    sire, dam = random.integers(np.arange(1, len(ids)), size=(2, len(ids) - 1))
    columns = {"id": ids[1:], "sire": ids[sire], "dam": ids[dam]}
    pyarrow.csv.write_csv(pa.table(columns), file := folder / "pedigree.csv")
    seconds, megabytes = process(capped(4, [sys.executable, "-c", READ, "Pedigree", file]))
    yield Row(f"Read a pedigree of {len(sire):,}", "Python", seconds, megabytes=megabytes)


def _write_solani(file: Path, ids: Positions, values: Floats, order: Positions) -> None:
    with file.open("wb") as stream:
        for rows in np.array_split(order, 100):
            cells = (
                pa.array(each).cast(pa.string()) for each in (ids[rows], values[rows].round(4))
            )
            id_, value = (pc.ascii_lpad(each, 16) for each in cells)
            lines = pc.binary_join_element_wise(id_, "     3     1", value, "\n", "")
            stream.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])


def _audit(folder: Path, form: str) -> Iterator[Row]:
    files = write_runs(folder, form)

    def audit() -> pd.DataFrame:
        return gp.audit(partial=files[0], whole=files[1], focal=files[2]).table

    peer_seconds, expected = _peer(folder, SCORE, files)
    if expected:
        found = audit().set_index("statistic")["value"][STATISTICS]
        np.testing.assert_allclose(found.astype(float), expected, rtol=1e-9)
    work = f"Read, join and score two files of {ANIMALS:,} solutions ({form})"
    yield Row(
        work,
        "Python",
        best_of(audit),
        "data.table",
        peer_seconds,
        target=1.5 if form == "Solani" else 1,
    )
    if form == "Solani":
        options = ["--partial", files[0], "--whole", files[1], "--focal", files[2]]
        seconds, megabytes = process([*GPFORMULAS, "audit", *options])
        yield Row(work, "command line", seconds, megabytes=megabytes)


def write_runs(folder: Path, form: str) -> list[Path]:
    """Two runs, each in an order of its own, and a list of focal animals."""
    random = np.random.default_rng(1)
    ids = random.choice(10 * ANIMALS, ANIMALS, replace=False) + 1
    partial = random.normal(size=ANIMALS)
    whole = partial + random.normal(scale=0.5, size=ANIMALS)
    spelling = "NLD%012d" if "text" in form else "%d"
    line = "%11d      3      1 %12.5G\n" if form == "Solani" else f"{spelling},%.5g\n"
    files = [folder / name for name in ("partial.txt", "whole.txt", "focal.txt")]
    for file, values in zip(files, (partial, whole), strict=False):
        order = random.permutation(ANIMALS)
        body = "".join(
            map(line.__mod__, zip(ids[order].tolist(), values[order].tolist(), strict=True))
        )
        file.write_text(("" if form == "Solani" else "id,ebv\n") + body, encoding="ascii")
    np.savetxt(files[2], ids[:FOCAL], spelling)
    return files


def _pedigree(folder: Path, animals: int = 1_000_000) -> Row:
    random = np.random.default_rng(2)
    ids = np.append(0, random.choice(10 * animals, animals, replace=False) + 1)
    sire, dam = random.integers(np.arange(1, animals + 1), size=(2, animals))
    file = folder / "pedigree.csv"
    pd.DataFrame({"id": ids[1:], "sire": ids[sire], "dam": ids[dam]}).to_csv(file, index=False)
    pedigree = read_input(Pedigree, file)
    np.testing.assert_array_equal([pedigree.sire + 1, pedigree.dam + 1], [sire, dam])
    peer_seconds, means = _peer(folder, PARENTS, [file])
    if means:
        np.testing.assert_allclose(means, [sire.mean(), dam.mean()])
    work = f"Read a pedigree of {animals:,} and find each parent's row"
    return Row(
        work, "Python", best_of(lambda: read_input(Pedigree, file)), "data.table", peer_seconds, 1
    )


def _peer(folder: Path, script: str, files: list[Path]) -> tuple[float | None, list[float]]:
    if not (rscript := shutil.which("Rscript")):
        return None, []
    (folder / "peer.R").write_text(script, encoding="ascii")
    printed = subprocess.check_output([rscript, folder / "peer.R", *files])
    seconds, *answers = map(float, printed.split())
    return seconds, answers
