"""Cross-validation and prediction against gaston, and in the forms that have no peer."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from bed_reader import to_bed

import gpformulas as gp
from timing import GPFORMULAS, Row, capped, process

# The size of the mouse data that genomic prediction software is often tried on.
INDIVIDUALS, MARKERS = 1814, 10_346
REPEATS = 4

# A whole process, as ours is. With no file of test sets, it fits all records once.
GASTON = """
suppressMessages(library(gaston))
folder <- commandArgs(TRUE)[1]
genotypes <- read.bed.matrix(file.path(folder, "genotypes"), rds = NULL, verbose = FALSE)
y <- read.csv(file.path(folder, "phenotypes.csv"))
# Centred but not weighted by frequency, which makes gaston's GRM ours but for a factor.
genotypes@mu <- 2 * genotypes@p
genotypes@sigma <- rep(1, ncol(genotypes))
standardize(genotypes) <- "mu_sigma"
G <- GRM(genotypes, autosome.only = FALSE)
fit <- function(rows) lmm.diago(y$yield[rows], eigenK = eigen(G[rows, rows]), verbose = FALSE)
if (is.na(commandArgs(TRUE)[2])) {
  found <- fit(seq_len(nrow(y)))$BLUP_omega
} else {
  tests <- read.csv(commandArgs(TRUE)[2])
  found <- sapply(split(match(tests$id, y$id), tests$split), function(test) {
    cor(y$yield[test], G[test, -test] %*% fit(-test)$Py)
  })
}
writeLines(sprintf("%.9f", found), file.path(folder, "gaston.txt"))
"""


def herd(folder: Path, individuals: int, markers: int) -> dict[str, Any]:
    """Full-sib families of 12 from 200 parents, with h2 = 0.45. Returns the study's inputs."""
    rng = np.random.default_rng(1)
    parents = rng.random((200, 2, markers), np.float32) < rng.uniform(0.05, 0.95, markers)
    family = np.arange(individuals) // 12
    codes = np.zeros((individuals, markers), np.int8)
    sires_and_dams = (rng.integers(0, 100, (2, family[-1] + 1)) + np.array([[0], [100]]))[:, family]
    for parent in sires_and_dams:
        side = rng.integers(0, 2, (individuals, markers // 100 + 1), np.int8).repeat(100, axis=1)
        codes += np.where(side[:, :markers], parents[parent, 0], parents[parent, 1])
    true = codes[:, ::10] @ rng.normal(size=len(range(0, markers, 10)))
    true *= np.sqrt(0.45) / true.std()
    ids = [f"A{number}" for number in range(individuals)]
    folder.mkdir(exist_ok=True)
    to_bed(folder / "genotypes.bed", codes, {"iid": ids})
    records = pd.DataFrame({"id": ids, "yield": true + rng.normal(0, np.sqrt(0.55), individuals)})
    records.to_csv(folder / "phenotypes.csv", index=False)
    for name, times in (("repeated", 1), ("tenfold", 10)):
        rows = np.arange(individuals).repeat(times * rng.integers(1, 5, individuals))
        repeated = records.iloc[rows].assign(trial=rng.integers(0, 30 * times, len(rows)))
        repeated["yield"] += rng.normal(repeated.trial / (10 * times), 1)
        repeated.to_csv(folder / f"{name}.csv", index=False)
    litters = records.assign(litter=family)
    litters["yield"] += rng.normal(0, 0.4, family[-1] + 1)[family]
    litters.to_csv(folder / "litters.csv", index=False)
    trial, line = np.indices((4, individuals // 6)).reshape(2, -1).repeat(2, axis=1)
    plots = records.iloc[line].assign(trial=trial)
    plots["yield"] += rng.normal(trial, 1)
    plots.to_csv(folder / "plots.csv", index=False)
    sire, dam = np.char.add("P", sires_and_dams.astype(str))
    pd.DataFrame({"id": ids, "sire": sire, "dam": dam}).to_csv(folder / "pedigree.csv", index=False)
    to_bed(folder / "half.bed", codes[::2].copy(), {"iid": ids[::2]})
    return {"genotypes": folder / "genotypes.bed", "phenotypes": folder / "phenotypes.csv"}


def gaston_seconds(folder: Path, expected: Any, *tests: Path) -> float | None:
    """gaston's time, once its answers are seen to be ours."""
    if not shutil.which("Rscript"):
        return None
    (folder / "peer.R").write_text(GASTON, encoding="utf-8")
    seconds, _ = process(["Rscript", folder / "peer.R", folder, *tests], REPEATS)
    np.testing.assert_allclose(expected, np.loadtxt(folder / "gaston.txt"), atol=1e-3)
    return seconds


def timed(work: str, study: str, options: dict[str, Any], *peer: Any, repeats: int = 1) -> Row:
    words = [f"{name}={value}" for name, value in options.items() if name != "output"]
    output = ["-o", options["output"], "--force"] if "output" in options else []
    seconds, megabytes = process(capped(10, [*GPFORMULAS, study, *words, *output]), repeats)
    is_workbook = str(options.get("output")).endswith(".xlsx")
    interface = "workbook" if is_workbook else "command line"
    return Row(work, interface, seconds, *peer, megabytes=megabytes)


def against_gaston(folder: Path, inputs: dict[str, Any], folds: int, size: str) -> Row:
    report = gp.crossval(**inputs, folds=folds)
    report.predictions.to_csv(folder / "tests.csv", index=False)
    peer = gaston_seconds(folder, report.table.r, folder / "tests.csv")
    work = f"G and {folds}-fold cross-validation, {size}"
    return timed(work, "crossval", inputs | {"folds": folds}, "gaston", peer, 8, repeats=REPEATS)


def rows(folder: Path) -> Iterator[Row]:
    inputs, size = herd(folder, INDIVIDUALS, MARKERS), f"{INDIVIDUALS:,} × {MARKERS:,}"
    yield against_gaston(folder, inputs, 5, size)
    yield (single := against_gaston(folder, inputs, 10, size))
    repeated = inputs | {"phenotypes": folder / "repeated.csv", "fixed": "trial"}
    work = "10-fold with 1 to 4 records each in 30 trials"
    yield (
        few := timed(
            work, "crossval", repeated, "one record each", single.seconds, 0.5, repeats=REPEATS
        )
    )
    tenfold = repeated | {"phenotypes": folder / "tenfold.csv"}
    work = "The same with ten times the records and trials"
    yield timed(work, "crossval", tenfold, "a tenth of them", few.seconds, 0.1)

    values = gp.predict(**inputs).table.set_index("id").value
    peer = gaston_seconds(folder, values[pd.read_csv(inputs["phenotypes"]).id])
    listed, work = inputs | {"output": folder / "values.csv"}, f"predict with reliabilities, {size}"
    yield timed(work, "predict", listed, "gaston, without them", peer, 2, repeats=REPEATS)
    yield timed(work, "predict", inputs | {"output": folder / "values.xlsx"})


def large_rows(folder: Path) -> Iterator[Row]:
    inputs, size = herd(folder, INDIVIDUALS, MARKERS), f"{INDIVIDUALS:,} × {MARKERS:,}"
    trials = {"phenotypes": folder / "plots.csv", "environment": "trial", "random": "trial"}
    pedigree = {"pedigree": folder / "pedigree.csv", "single_step": "yes"}
    cases = {
        "100 random splits": {"repeats": 100},
        "Leave-one-out": {"folds": "loo"},
        "10-fold and a learning curve": {"output": folder / "crossval.xlsx"},
        "10-fold with random litters": {"phenotypes": folder / "litters.csv", "random": "litter"},
        "10-fold with three smaller panels": {"markers": "100,1000,3000"},
        "10-fold in single step, half genotyped": {"genotypes": folder / "half.bed", **pedigree},
    }
    for work, options in cases.items():
        yield timed(f"{work}, {size}", "crossval", inputs | options)
    work = f"Three tests with genotype by environment, {INDIVIDUALS // 6} lines in 4 trials"
    yield timed(work, "crossval", inputs | trials)
    large, size = (
        herd(folder / "large", 10 * INDIVIDUALS, MARKERS),
        f"{10 * INDIVIDUALS:,} × {MARKERS:,}",
    )
    yield timed(f"5-fold, {size}", "crossval", large | {"folds": 5})
    yield timed(f"predict with reliabilities, {size}", "predict", large)
