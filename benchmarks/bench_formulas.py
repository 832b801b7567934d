"""Closed forms against bare NumPy, start-up against importing NumPy, and the templates."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import bare_formulas
import gpformulas as gp
from timing import GPFORMULAS, Row, best_of, process

ROWS = 1_000_000


def rows(folder: Path) -> Iterator[Row]:
    columns, timed = bare_formulas.inputs(ROWS), []
    for formula in (each for each in gp.formulas.values() if each.kind == "closed form"):
        bare = bare_formulas.BARE[formula.name]
        inputs = {argument.name: columns[argument.name] for argument in formula.arguments}
        np.testing.assert_allclose(formula(**inputs), bare(**inputs), rtol=1e-6)
        ours, theirs = (best_of(partial(each, **inputs), 9) for each in (formula, bare))
        work = f"`{formula.name}`, 1,000,000 rows"
        timed.append(Row(work, "Python", ours, "bare NumPy", theirs, 1 / 1.5))
    timed.sort(key=lambda row: row.peer_seconds / row.seconds)
    missed = sum(row.peer_seconds / row.seconds < row.target for row in timed)
    yield from timed[:missed]
    others = timed[missed:]
    for row, which in ((others[0], "slowest"), (others[len(others) // 2], "median")):
        yield replace(row, work=f"{row.work}: the {which} of {len(others)} that meet the target")
    yield Row("`daetwyler`, one row", "Python", best_of(lambda: gp.daetwyler(1000, 0.5, 1000), 999))

    calc = [*GPFORMULAS, "calc", "daetwyler"]
    seconds, megabytes = process([*calc, "N=1000", "h2=0.5", "Me=1000"], 15)
    numpy_seconds, _ = process([sys.executable, "-c", "import numpy"], 15)
    yield Row(
        "`calc`, one row", "command line", seconds, "import NumPy", numpy_seconds, 0.5, megabytes
    )

    table = folder / "scenarios.csv"
    pd.DataFrame(columns)[["N", "h2", "Me"]][:100_000].to_csv(table, index=False)
    for suffix, interface in ((".csv", "command line"), (".xlsx", "workbook")):
        seconds, megabytes = process([*calc, "--table", table, "-o", folder / f"out{suffix}"])
        yield Row(
            f"`calc --table`, 100,000 rows to {suffix}", interface, seconds, megabytes=megabytes
        )
    for name in ("daetwyler", "functions", "selftest"):
        command = [*GPFORMULAS, "template", name, "-o", folder / "book.xlsx", "--force"]
        seconds, megabytes = process(command, 3)
        yield Row(f"`template {name}`", "workbook", seconds, megabytes=megabytes)
