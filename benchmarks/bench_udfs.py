"""The UDFs through xlwings' CallUDF, beside a UDF written as xlwings' manual would have it.

This is Python's share of a call. bench_com.py adds COM's; Excel's cannot be timed without Excel.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from timing import Row, best_of, process

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.append(str(TESTS))

from support.xlwings_shim import call_udf, com_server  # noqa: E402

PEER = "an unchecked xlwings UDF"
PEER_SOURCE = """
import numpy as np
import xlwings as xw

@xw.func
@xw.arg("N", np.array, ndim=2)
@xw.arg("h2", np.array, ndim=2)
def GP_DAETWYLER(N, h2, Me):
    return np.sqrt(N * h2 / (N * h2 + Me))

@xw.func
@xw.arg("partial", np.array)
@xw.arg("whole", np.array)
def GP_LR_DISPERSION(partial, whole):
    return np.cov(partial, whole)[0, 1] / np.var(partial, ddof=1)

@xw.func
@xw.arg("c", np.array, ndim=2)
@xw.arg("G", np.array, ndim=2)
def GP_VANRADEN(c, G, ratio):
    return np.sqrt(np.sum(c * np.linalg.solve(G + ratio * np.eye(len(G)), c.T).T, 1))[:, None]
"""
FIRST_CALL = """
import contextlib, sys
sys.path += {paths!r}
from gpformulas_excel.addin.server import without_unused
from support.xlwings_shim import com_server
with {context}():
    server = com_server()
assert abs(server.CallUDF({module!r}, "GP_DAETWYLER", (1000.0, 0.5, 1000.0)) - 3**-0.5) < 1e-12
"""


def rows(folder: Path) -> Iterator[Row]:
    (folder / "peer_udfs.py").write_text(PEER_SOURCE, encoding="ascii")
    sys.path.append(str(folder))
    yield _first_call(folder)
    yield _beside_peer("daetwyler, one cell", "GP_DAETWYLER", 1000.0, 0.5, 1000.0, repeats=300)
    rng = np.random.default_rng(3)
    for size in (100_000, 1_000_000):
        N, h2 = _cells(rng.uniform(0, 1e5, size)), _cells(rng.uniform(0, 1, size))
        yield _beside_peer(f"daetwyler, {size:,} rows", "GP_DAETWYLER", N, h2, 1000.0)
        yield _beside_peer(f"lr_dispersion, {size:,} pairs", "GP_LR_DISPERSION", N, h2)

    spoilt = _cells(rng.choice(np.array([1e3, -1.0, None], object), 100_000, p=[0.9, 0.05, 0.05]))
    work = "daetwyler, 100,000 rows with a tenth bad"
    yield Row(work, "cell", best_of(partial(call_udf, "GP_DAETWYLER", spoilt, 0.5, 1000.0)))
    why = partial(call_udf, "GP_WHY", "daetwyler", spoilt, 0.5, 1000.0)
    yield Row(f"GP_WHY on {work}", "cell", best_of(why))

    targets = rng.uniform(0.1, 0.9, 100_000)
    solve = partial(call_udf, "GP_SOLVE", "daetwyler", "N", _cells(targets), 0.5, 1000.0)
    np.testing.assert_allclose(np.ravel(solve()), 2000 / (targets**-2 - 1), rtol=1e-9)
    yield Row("GP_SOLVE, 100,000 targets", "cell", best_of(solve))

    markers = rng.normal(size=(1200, 3000))
    G = markers @ markers.T / 3000
    c, reference = _cells(G[1000:, :1000]), _cells(G[:1000, :1000])
    yield _beside_peer("vanraden, 200 candidates from 1,000", "GP_VANRADEN", c, reference, 2.0)


def _cells(values: np.ndarray) -> tuple[tuple[object, ...], ...]:
    return tuple(map(tuple, values.reshape(len(values), -1).tolist()))


def _beside_peer(work: str, name: str, *arguments: object, repeats: int = 3) -> Row:
    ours = partial(call_udf, name, *arguments)
    theirs = partial(com_server().CallUDF, "peer_udfs", name, arguments)
    np.testing.assert_allclose(ours(), theirs(), rtol=1e-9)
    return Row(work, "cell", best_of(ours, repeats), PEER, best_of(theirs, min(repeats, 30)))


def _first_call(folder: Path) -> Row:
    def start(context: str, module: str) -> tuple[float, float]:
        code = FIRST_CALL.format(paths=[str(TESTS), str(folder)], context=context, module=module)
        return process([sys.executable, "-E", "-P", "-c", code], repeats=3)

    seconds, megabytes = start("without_unused", "gpformulas_excel.udfs")
    peer_seconds, _ = start("contextlib.nullcontext", "peer_udfs")
    return Row(
        "First call, Python's start included", "cell", seconds, PEER, peer_seconds, None, megabytes
    )
