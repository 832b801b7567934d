"""What every benchmark shares: a clock, and a row that compares us with a peer."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

GPFORMULAS = [sys.executable, "-m", "gpformulas"]
READ = """
import sys
from gpformulas import inputs, reading
reading.read_input(getattr(inputs, sys.argv[1]), sys.argv[2])
"""
"""A program that only reads: it takes the kind of input, and a file."""


@dataclass(frozen=True)
class Row:
    """One timing. `target` is the least ratio of the peer's time to ours that will do."""

    work: str
    interface: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target: float | None = None
    megabytes: float | None = None


def best_of(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several wall-clock times, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


# Linux counts a parent's peak memory as its child's, so a small process starts the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def capped(gigabytes: int, command: Sequence[object]) -> list[object]:
    """A command that fails if it asks for more memory."""
    return ["prlimit", f"--data={gigabytes * 10**9}", *command]


def process(command: Sequence[object], repeats: int = 1) -> tuple[float, float]:
    """The shortest wall-clock seconds of a whole process, and its peak memory in MB."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    runs = [subprocess.check_output(launch).split() for _ in range(repeats)]
    return min(float(run[0]) for run in runs), max(float(run[1]) for run in runs)
