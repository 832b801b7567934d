"""`solve` beside SciPy's root finders on the bare expression, and the planner.

SciPy is given the bracket and checks nothing. `solve` also searches the whole domain for a second
solution.
"""

import math
import sys
from collections.abc import Iterator
from pathlib import Path

import ironcalc
import numpy as np
from scipy.optimize import brentq, elementwise

import gpformulas as gp
from timing import GPFORMULAS, Row, best_of, process

ME = 1000
BRACKET = (0, 1e9)


def rows(folder: Path) -> Iterator[Row]:
    yield _one_target()
    rng = np.random.default_rng(5)
    for size in (100_000, 1_000_000):
        targets = rng.uniform(0.05, 0.95, size)
        yield _many_targets(f"solve, {size:,} targets", targets, 0.3)
        own_h2 = rng.uniform(0.05, 0.9, size)
        yield _many_targets(f"solve, {size:,} targets, each with its own h2", targets, own_h2)
    words = ["solve", "daetwyler", "N", "--target", "0.7", "h2=0.3", f"Me={ME}"]
    seconds, megabytes = process([*GPFORMULAS, *words], repeats=5)
    start_up, _ = process([sys.executable, "-c", "import numpy"], repeats=5)
    yield Row(
        "solve, one target", "command line", seconds, "import numpy", start_up, None, megabytes
    )
    yield from _planner(folder / "planner.xlsx")


def _miss(N, h2, target):
    return (N * h2 / (N * h2 + ME)) ** 0.5 - target


def _one_target() -> Row:
    def ours():
        return gp.solve("daetwyler", "N", 0.7, h2=0.3, Me=ME)

    def peer():
        return brentq(_miss, *BRACKET, args=(0.3, 0.7))

    assert math.isclose(ours(), peer(), rel_tol=1e-9)
    return Row("solve, one target", "Python", best_of(ours, 50), "SciPy brentq", best_of(peer, 50))


def _many_targets(work, targets, h2) -> Row:
    def ours():
        return gp.solve("daetwyler", "N", targets, h2=h2, Me=ME)

    def peer():
        return elementwise.find_root(_miss, BRACKET, args=(h2, targets)).x

    np.testing.assert_allclose(ours(), peer(), rtol=1e-9)
    return Row(work, "Python", best_of(ours, 2), "SciPy find_root", best_of(peer, 2))


def _planner(path: Path) -> Iterator[Row]:
    given = {"N": 5000, "h2": 0.3, "Me": ME, "target": 0.8}
    command = [*GPFORMULAS, "plan", *(f"{name}={value}" for name, value in given.items())]
    yield Row("a plan", "Python", best_of(lambda: gp.plan(**given)))
    seconds, megabytes = process(command, repeats=3)
    yield Row("a plan", "command line", seconds, megabytes=megabytes)
    seconds, megabytes = process([*command, "-o", path, "--force"], repeats=3)
    yield Row("a plan", "workbook", seconds, megabytes=megabytes)

    # IronCalc recomputes every cell, where Excel would take only those that the edit reaches.
    model = ironcalc.load_from_xlsx(str(path), "en", "UTC")
    row = next(r for r in range(1, 40) if model.get_cell_value(0, r, 6) == "Target accuracy")
    model.set_user_input(0, row, 7, "0.65")
    seconds = best_of(model.evaluate)
    needed = gp.solve("daetwyler_full", "N", 0.65, h2=0.3, Me=ME)
    assert f"takes {math.ceil(needed):,} records" in model.get_cell_value(0, 3, 1)
    yield Row("recompute the whole planner after an edit, in IronCalc", "workbook", seconds)
