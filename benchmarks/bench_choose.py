"""`choose` beside the plain greedy search, and single step."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import gpformulas as gp
from bench_genotypes import ids, simulate, write_bed
from gpformulas.genetics import simulation
from timing import GPFORMULAS, Row, best_of, capped, process


def plain_greedy(G: np.ndarray, pool: int, n: int, h2: float) -> list[int]:
    """Update the whole covariance matrix at each step."""
    ratio, C, chosen = G.diagonal()[:pool].mean() * (1 - h2) / h2, G.copy(), []
    C[:pool, :pool] += 1e4
    for _ in range(n):
        gains = (C[pool:, :pool] ** 2).T @ (1 / G.diagonal()[pool:]) / (C.diagonal()[:pool] + ratio)
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        C -= np.outer(C[best], C[best] / (C[best, best] + ratio))
    return chosen


def command(folder: Path, pool: int, candidates: int, markers: int, n: int) -> list[object]:
    everyone = -(-(pool + candidates) // 50) * 50
    bed = write_bed(folder / "pool.bed", simulate(everyone, markers))
    (folder / "young.txt").write_text("\n".join(ids(everyone)[pool:]), encoding="utf-8")
    given = ["--genotypes", bed, "--candidates", folder / "young.txt", "--n", n, "--h2", 0.5]
    return [*GPFORMULAS, "choose", *given]


def rows(folder: Path) -> Iterator[Row]:
    small, work = command(folder, 542, 58, 1279, 100), "choose, 100 of 542"
    given = {"genotypes": folder / "pool.bed", "candidates": folder / "young.txt", "h2": 0.5}
    yield Row(work, "Python", best_of(lambda: gp.choose(**given, n=100)))
    yield Row(work, "command line", process(small, 2)[0])
    yield Row(work, "workbook", process([*small, "-o", folder / "out.xlsx", "--force"], 2)[0])

    command(folder, 2500, 500, 5000, 400)
    G = gp.grm(genotypes=given["genotypes"]).table.to_numpy(float)
    found = {}
    peer = best_of(lambda: found.update(theirs=plain_greedy(G, 2500, 400, 0.5)), 1)
    seconds = best_of(lambda: found.update(ours=gp.choose(**given, n=400)), 1)
    theirs = gp.candidates(**given, reference=[ids(2500)[row] for row in found["theirs"]])
    assert found["ours"].summary["mean_reliability"] >= theirs.summary["mean_reliability"] - 1e-4
    yield Row("choose, 400 of 2,500", "Python", seconds, "plain greedy search, G given", peer)
    yield single_step_row(folder, 1000)


def single_step_row(folder: Path, animals: int) -> Row:
    design = simulation.Design(animals=animals, sires=animals // 20, dams=animals // 2)
    herd, names = simulation.simulate(design, 1), np.array([*ids(4 * animals), "0"])
    pedigree = pd.DataFrame({"id": names[:-1], "sire": names[herd.sire], "dam": names[herd.dam]})
    pedigree.to_csv(folder / "pedigree.csv", index=False)
    bed = write_bed(folder / "typed.bed", herd.genotypes[2 * animals :])
    fam = bed.with_suffix(".fam")
    fam.write_text("".join(f"0 {name} 0 0 0 0\n" for name in names[2 * animals : -1]), "utf-8")
    for name, rows in (("old.txt", names[: 3 * animals]), ("young.txt", names[3 * animals : -1])):
        (folder / name).write_text("\n".join(rows), encoding="utf-8")
    words = [*GPFORMULAS, "candidates", "--genotypes", bed, "--h2", 0.3, "--single-step"]
    words += ["--pedigree", folder / "pedigree.csv", "--reference", folder / "old.txt"]
    seconds, megabytes = process(capped(10, [*words, "--candidates", folder / "young.txt"]))
    work = f"candidates in single step, {3 * animals:,} records and {2 * animals:,} genotyped"
    return Row(work, "command line", seconds, megabytes=megabytes)


def large_rows(folder: Path) -> Iterator[Row]:
    seconds, megabytes = process(capped(6, command(folder, 20_000, 1000, 5000, 2000)))
    yield Row("choose, 2,000 of 20,000", "command line", seconds, megabytes=megabytes)
    yield single_step_row(folder, 4500)
