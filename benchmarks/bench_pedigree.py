"""Inbreeding against pedigree-graph, and the audit's intervals on a large pedigree."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gpformulas.array_types import Positions
from gpformulas.genetics.intervals import lr_intervals
from gpformulas.genetics.kinship import Kinship
from gpformulas.genetics.pedigree import Pedigree
from timing import Row, best_of

# Both sides are timed from arrays of parents to inbreeding coefficients.
PEER = """
import sys, time
import numpy as np
from pedigree_graph import PedigreeGraph
sire, dam = np.load(sys.argv[1])
start = time.perf_counter()
graph = PedigreeGraph.from_arrays(ids=np.arange(len(sire)), mother_ids=dam, father_ids=sire)
inbreeding = graph.inbreeding()
print(time.perf_counter() - start)
np.save(sys.argv[2], inbreeding)
"""


def herd(
    animals: int, generations: int, sires: int, overlap: int = 1
) -> tuple[Positions, Positions]:
    """Random mating. Each parent comes from one of the last `overlap` generations."""
    rng = np.random.default_rng(1)
    size = animals // generations
    born = np.arange(animals) // size

    def parents(low: int, high: int) -> Positions:
        generation = born - rng.integers(1, overlap + 1, animals)
        return np.where(generation < 0, -1, generation * size + rng.integers(low, high, animals))

    return parents(0, sires), parents(size // 2, size)


def selfed_lines(
    lines: int, cycles: int, selfings: int, parents: int
) -> tuple[Positions, Positions]:
    """Cycles of one cross among the best lines and several generations of selfing."""
    sire, dam = herd(lines * cycles * (selfings + 1), cycles * (selfings + 1), parents)
    rows = np.arange(len(sire))
    selfed = rows // lines % (selfings + 1) > 0
    dam = np.where(dam < 0, -1, dam - dam % lines + dam % parents)
    return np.where(selfed, rows - lines, sire), np.where(selfed, rows - lines, dam)


def inbreeding_row(
    work: str,
    parents: tuple[Positions, Positions],
    folder: Path | None,
    target: float | None = None,
) -> Row:
    """With no folder, the peer is not run."""
    ours = Pedigree(*parents).inbreeding()
    peer_seconds = None
    if folder and (python := os.environ.get("PEDIGREE_GRAPH_PYTHON")):
        files = [folder / "parents.npy", folder / "inbreeding.npy"]
        np.save(files[0], parents)
        peer_seconds = float(subprocess.check_output([python, "-c", PEER, *files]))
        np.testing.assert_allclose(ours, np.load(files[1]), atol=1e-10)
    seconds = best_of(lambda: Pedigree(*parents).inbreeding(), 2)
    peer = "pedigree-graph" if folder else ""
    return Row(f"Inbreeding, {work}", "Python", seconds, peer, peer_seconds, target)


def intervals_row(animals: int, focal: int) -> Row:
    parents = herd(animals, 10, 200)
    partial, change = np.random.default_rng(2).normal(size=(2, focal))

    def work() -> None:
        kinship = Kinship(Pedigree(*parents).among(np.arange(animals - focal, animals)))
        lr_intervals(partial, partial + change, kinship)

    return Row(f"LR intervals, {focal:,} focal of {animals:,} animals", "Python", best_of(work, 1))


def rows(folder: Path) -> Iterator[Row]:
    yield inbreeding_row(
        "1,000,000 in 10 generations, 200 sires in each", herd(1_000_000, 10, 200), folder, 2
    )
    yield inbreeding_row(
        "200,000 in 20 generations, 50 sires in each", herd(200_000, 20, 50), folder, 10
    )
    yield inbreeding_row(
        "200,000 in 20 years, parents aged 1 to 5", herd(200_000, 20, 50, overlap=5), folder
    )
    yield inbreeding_row(
        "200,000 in 10 generations, 2,000 sires in each", herd(200_000, 10, 2000), folder, 2
    )
    for generations in (100, 300):
        work = f"{500 * generations:,} in {generations} generations, 20 sires in each"
        yield inbreeding_row(work, herd(500 * generations, generations, 20), None)
    # pedigree-graph refuses selfing.
    yield inbreeding_row(
        "1,050,000 plants in 30 cycles of 6 selfings", selfed_lines(5000, 30, 6, 60), None
    )
    yield intervals_row(1_000_000, 50_000)


def large_rows(folder: Path) -> Iterator[Row]:
    yield inbreeding_row(
        "10,000,000 in 40 years, 500 sires a year", herd(10_000_000, 40, 500, overlap=5), None
    )
    yield intervals_row(10_000_000, 500_000)
