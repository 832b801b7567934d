"""G beside plink2, reliabilities beside rrBLUP, and `candidates` at its largest."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from bed_reader import to_bed

import gpformulas as gp
from gpformulas.inputs import Relationships
from gpformulas.reading import read_input
from timing import GPFORMULAS, Row, best_of, capped, process

RRBLUP = """
paths <- commandArgs(TRUE)
y <- scan(paths[2], quiet = TRUE)
n <- length(y)
K <- matrix(readBin(paths[1], "double", n * n), n)
seconds <- system.time(fit <- rrBLUP::mixed.solve(y, K = K, SE = TRUE))[["elapsed"]]
reliability <- 1 - fit$u.SE^2 / (fit$Vu * diag(K))
cat(sprintf("%.15g", c(seconds, fit$Ve / fit$Vu, reliability[is.na(y)])))
"""


def simulate(individuals: int, markers: int, missing: float = 0.0) -> np.ndarray:
    """Half-sib families of 50, each genome a mosaic of 100 founder haplotypes in 500 segments."""
    random = np.random.default_rng(individuals)
    family = np.arange(individuals) % (individuals // 50)
    codes = np.empty((markers, individuals), np.int8)
    for segment in np.array_split(codes, 500):
        frequencies = random.uniform(0.05, 0.95, (len(segment), 1))
        haplotypes = (random.random((len(segment), 100)) < frequencies).astype(np.int8)
        sires = random.integers(100, size=(individuals // 50, 2))
        paternal = sires[family, random.integers(2, size=individuals)]
        segment[:] = haplotypes[:, paternal] + haplotypes[:, random.integers(100, size=individuals)]
        segment.flat[random.integers(segment.size, size=int(missing * segment.size))] = -127
    return codes.T


def ids(individuals: int) -> list[str]:
    return [f"A{number}" for number in range(individuals)]


def write_bed(path: Path, codes: np.ndarray) -> Path:
    individuals, markers = codes.shape
    places = {"chromosome": ["1"] * markers, "bp_position": np.arange(markers) + 1}
    to_bed(path, codes, {"iid": ids(individuals), **places})
    return path


def candidates_command(genotypes: Path, individuals: int, chosen: int) -> list[object]:
    listed = genotypes.with_name("candidates.txt")
    listed.write_text("\n".join(ids(individuals)[-chosen:]), encoding="utf-8")
    return [
        *GPFORMULAS,
        "candidates",
        "--genotypes",
        genotypes,
        "--candidates",
        listed,
        "--h2",
        0.3,
    ]


def rows(folder: Path) -> Iterator[Row]:
    yield matrix_row(folder, 5000)
    yield reliability_row(folder)
    yield from text_rows(folder, 1)
    small = candidates_command(write_bed(folder / "small.bed", simulate(600, 1500)), 600, 60)
    yield Row("candidates, 600 × 1,500", "command line", process(small, 2)[0])
    small += ["-o", folder / "small.xlsx", "--force"]
    yield Row("candidates, 600 × 1,500", "workbook", process(small, 2)[0])


def matrix_row(folder: Path, individuals: int, markers: int = 50_000) -> Row:
    bed = write_bed(folder / "g.bed", simulate(individuals, markers, missing=0.005))
    command = [*GPFORMULAS, "grm", "--genotypes", bed, "-o", folder / "g", "--force"]
    seconds, megabytes = process(capped(4, command), 2 if individuals <= 5000 else 1)
    peer = None
    if shutil.which("plink2"):
        relate = ["--make-rel", "cov", "meanimpute", "bin4", "--threads", os.cpu_count()]
        peer, _ = process(["plink2", "--bfile", folder / "g", *relate, "--out", folder / "peer"])
        theirs = np.fromfile(folder / "peer.rel.bin", np.float32, 500 * individuals)
        theirs = theirs.reshape(500, -1)[:, :500][np.tril_indices(500)]
        ours = np.fromfile(folder / "g.grm.bin", np.float32, len(theirs))
        # plink2 divides by the number of markers, where G divides by 2Σp(1−p).
        np.testing.assert_allclose(ours, theirs * (ours[0] / theirs[0]), atol=1e-5)
    work = f"G from a {individuals:,} × {markers:,} .bed"
    return Row(work, "command line", seconds, "plink2", peer, 2.5, megabytes)


def text_rows(folder: Path, scale: int) -> Iterator[Row]:
    """G from the formats that cost most to parse. The memory must not grow with the file."""
    codes = simulate(50, 50_000 * scale)
    names = [f"snp{number}" for number in range(codes.shape[1])]
    with (folder / "wide.raw").open("w", encoding="utf-8") as file:
        print("FID IID PAT MAT SEX PHENOTYPE", *(f"{name}_A" for name in names), file=file)
        for name, row in zip(ids(50), codes, strict=True):
            print(f"F {name} 0 0 1 -9", " ".join(np.array(list("012"))[row]), file=file)
    with (folder / "report.txt").open("w", encoding="utf-8") as file:
        print("[Data]\nSNP Name\tSample ID\tAllele1 - AB\tAllele2 - AB", file=file)
        for name, row in zip(ids(50), codes, strict=True):
            calls = np.array(["A\tA", "A\tB", "B\tB"], object)[row]
            file.writelines(f"{snp}\t{name}\t{x}\n" for snp, x in zip(names, calls, strict=True))
    for name, kind in (("wide.raw", ".raw"), ("report.txt", "Illumina final report")):
        command = [*GPFORMULAS, "grm", "--genotypes", folder / name, "-o", folder / "t", "--force"]
        seconds, megabytes = process(command)
        yield Row(
            f"G from a 50 × {len(names):,} {kind}", "command line", seconds, megabytes=megabytes
        )


def reliability_row(folder: Path) -> Row:
    """Takes the G that `matrix_row` wrote."""
    given = read_input(Relationships, folder / "g")
    matrix = pd.DataFrame(given.matrix.astype(float), given.ids, given.ids)
    h2, peer, theirs = 0.3, None, None
    if shutil.which("Rscript"):
        random = np.random.default_rng(1)
        genetic = given.matrix @ random.normal(size=5000)
        records = genetic / genetic.std() + 1.5 * random.normal(size=5000)
        records[4000:] = np.nan
        matrix.to_numpy().tofile(folder / "K.bin")
        np.savetxt(folder / "y.txt", records)
        (folder / "peer.R").write_text(RRBLUP, encoding="utf-8")
        command = ["Rscript", folder / "peer.R", folder / "K.bin", folder / "y.txt"]
        printed = subprocess.run(command, check=True, capture_output=True).stdout
        peer, ratio, *theirs = map(float, printed.split())
        mean_diagonal = given.matrix.diagonal()[:4000].mean(dtype=float)
        h2 = mean_diagonal / (mean_diagonal + ratio)

    def ours() -> pd.Series:
        report = gp.candidates(relationships=matrix, candidates=given.ids[4000:], h2=h2)
        return report.table["reliability"]

    if theirs:
        np.testing.assert_allclose(ours(), theirs, atol=1e-5)
    work = "Reliability of 1,000 candidates from 4,000, G given and checked"
    return Row(work, "Python", best_of(ours), "rrBLUP", peer, 41)


def large_rows(folder: Path) -> Iterator[Row]:
    yield matrix_row(folder, 10_000, 25_000)
    yield matrix_row(folder, 20_000, 10_000)
    yield from text_rows(folder, 10)
    for individuals, markers in ((100_000, 5000), (20_000, 20_000)):
        bed = write_bed(folder / "large.bed", simulate(individuals, markers))
        command = candidates_command(bed, individuals, individuals // 10)
        seconds, megabytes = process(capped(10, command))
        work = f"candidates, {individuals:,} × {markers:,}, a tenth of them candidates"
        yield Row(work, "command line", seconds, megabytes=megabytes)
