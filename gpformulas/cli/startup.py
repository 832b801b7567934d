"""Settings for the command's process, whose start takes most of a small study's time.

`import gpformulas` makes none of them, since that process is the user's.
"""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import LazyLoader, find_spec, module_from_spec

# SciPy copies every name of NumPy's as it starts, and so loads these, which nothing then calls.
_UNUSED_IN_NUMPY = ("f2py", "testing")


@contextmanager
def tuned_process() -> Iterator[None]:
    """For all that the process does, from before NumPy is imported."""
    statuses: list[int] = []
    atexit.register(_end, statuses)  # The first to be registered runs last.
    # NumPy and SciPy each bring an OpenBLAS, whose idle threads spin for 2^26 cycles or more and
    # take the cores from the other's, and from Python. The exponent is read as it loads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # Imports make some 200,000 objects that stay. Each search among them for garbage takes 30 ms.
    gc.set_threshold(1_000_000)
    for name in _UNUSED_IN_NUMPY:
        _load_on_first_use("numpy", name)
    try:
        yield
    except SystemExit as leaving:
        if isinstance(leaving.code, int):
            statuses.append(leaving.code)
        raise


def _end(statuses: list[int]) -> None:
    """Python would spend 20 ms more on taking its modules apart."""
    if statuses:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(statuses[0])


def _load_on_first_use(package: str, name: str) -> None:
    spec = find_spec(f"{package}.{name}")
    if spec and spec.loader and spec.name not in sys.modules:
        spec.loader = LazyLoader(spec.loader)
        module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(import_module(package), name, module)
