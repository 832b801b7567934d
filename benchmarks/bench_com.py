"""GP_AUDIT through xlwings' real DLL and COM, on Windows Python under Wine.

It starts tools/windows.py, and gives no rows without Wine. The ranges are laid out as VBA lays
them out before the clock starts: Excel's own share, of reading the cells, is not timed.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from timing import Row, best_of

CHECKOUT = Path(__file__).resolve().parents[1]
PEER = "`gp.audit` on the same data as CSV, there"


def rows(_: Path) -> Iterator[Row]:
    if shutil.which("wine"):
        command = [
            sys.executable,
            CHECKOUT / "tools/windows.py",
            "--python",
            "benchmarks/bench_com.py",
        ]
        printed = subprocess.check_output(command, encoding="utf-8", errors="replace")
        yield from (Row(**json.loads(line)) for line in printed.splitlines() if line[:1] == "{")


def _tables(animals: int) -> dict[str, pd.DataFrame]:
    """Five generations, each by 2% of the one before as sires. The last is focal."""
    rng, size = np.random.default_rng(animals), animals // 5
    ids = np.arange(1, animals + 1)
    before = (ids - 1) // size * size - size
    sire = before + rng.integers(1, size // 50 + 1, animals)
    dam = before + rng.integers(size // 2, size + 1, animals)
    partial = rng.normal(size=animals)
    for start in range(size, animals, size):
        born = slice(start, start + size)
        partial[born] = (partial[sire[born] - 1] + partial[dam[born] - 1]) / 2 + 0.7 * partial[born]
    return {
        "partial": pd.DataFrame({"id": ids, "milk": partial}),
        "whole": pd.DataFrame({"id": ids, "milk": partial + rng.normal(0, 0.5, animals)}),
        "focal": pd.DataFrame({"id": ids[-size:]}),
        "pedigree": pd.DataFrame({"id": ids, "sire": sire.clip(0), "dam": dam.clip(0)}),
    }


def _on_windows(folder: Path) -> Iterator[Row]:
    sys.path.append(str(CHECKOUT / "tests"))
    from pyopenvba.interpreter._values import VBAErrorValue

    import gpformulas as gp
    from gpformulas_excel.addin.machine import UDFS
    from gpformulas_excel.worksheet.cells import RANGE_MARK
    from support import com_client
    from support.addin import Excel, build_addin
    from support.windows import RealWindows, array_of, rows_of

    excel = Excel(build_addin(folder), windows=RealWindows())
    start = best_of(lambda: excel.enter("A1", "=GP_DAETWYLER(1000,0.5,1000)"), 1)
    yield Row("First call, Python's start included", "COM", start)

    def call_of(tables: dict[str, pd.DataFrame], var_g: float):
        arguments = ["var_g", var_g]
        for name, table in tables.items():
            cells = array_of([list(table), *table.to_numpy(float).tolist()], 1)
            arguments += [name, array_of([VBAErrorValue(RANGE_MARK), cells, name, 1, ""], 0)]
        packed = [com_client.pack(each) for each in (array_of(arguments, 0), "GP_AUDIT", UDFS)]
        variants = com_client.buffer(b"".join(packed))
        return lambda: rows_of(excel.windows.server.invoke("CallUDF", variants), lambda x: x)

    first = best_of(call_of(_tables(5_000), 1.0), 1)
    yield Row("`GP_AUDIT`, 5,000 animals, as the first study", "COM", first)
    for animals in (5_000, 100_000):
        tables, work = _tables(animals), f"`GP_AUDIT`, {animals:,} animals and a pedigree"
        files = {name: folder / f"{name}.csv" for name in tables}
        for name, table in tables.items():
            table.to_csv(files[name], index=False)
        # Each variance is new to the cache.
        calls = [call_of(tables, var_g) for var_g in (2.0, 3.0)]
        seconds = min(best_of(call, 1) for call in calls)
        header, *found = calls[0]()
        expected = gp.audit(**files, var_g=2).table["value"]
        shown = pd.to_numeric(pd.DataFrame(found, columns=header)["value"])
        np.testing.assert_allclose(shown, expected, rtol=1e-9)
        peer = best_of(lambda files=files: gp.audit(**files, var_g=2), 2)
        yield Row(work, "COM", seconds, PEER, peer)
        yield Row(f"{work}, asked again", "COM", best_of(calls[0], 2))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in _on_windows(Path(scratch)):
            print(json.dumps(asdict(row)))
