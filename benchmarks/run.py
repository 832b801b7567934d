"""Time every interface against its peer, and print the two tables of docs/speed.md.

python benchmarks/run.py [TOPIC ...] [--large]
"""

import argparse
import compileall
import sys
import tempfile
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from timing import Row

TOPICS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*"))
INTERFACES = ["Python", "command line", "workbook", "cell", "COM"]


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    unit, size = next((u for u in (("s", 1), ("ms", 1e-3)) if seconds >= u[1]), ("µs", 1e-6))
    return f"{seconds / size:.3g} {unit}"


def cost(row: Row) -> str:
    return duration(row.seconds) + (f", {row.megabytes:,.0f} MB" if row.megabytes else "")


def line(*cells: str) -> str:
    return "|" + "".join(f" {cell} |" if cell else "|" for cell in cells)


def against_peers(rows: Sequence[Row]) -> Iterator[str]:
    """Those with a target come first."""
    yield line("Work", "Interface", "Ours", "Peer", "Speed against it", "Target")
    yield "|---|---|--:|---|--:|---|"
    for row in sorted(rows, key=lambda row: row.target is None):
        ratio = row.peer_seconds / row.seconds if row.peer_seconds else None
        target = ""
        if row.target and ratio:
            target = f"{row.target:.2g}×, {'met' if ratio >= row.target else '**missed**'}"
        peer = f"{row.peer}: {duration(row.peer_seconds) or 'not installed'}"
        yield line(
            row.work, row.interface, cost(row), peer, f"{ratio:.2f}×" if ratio else "", target
        )


def by_interface(rows: Sequence[Row]) -> Iterator[str]:
    yield line("Work", *(name[0].upper() + name[1:] for name in INTERFACES))
    yield "|---" + "|--:" * len(INTERFACES) + "|"
    works: dict[str, list[str]] = {}
    for row in rows:
        works.setdefault(row.work, [""] * len(INTERFACES))[INTERFACES.index(row.interface)] = cost(
            row
        )
    yield from (line(work, *cells) for work, cells in works.items())


def measured(topics: Sequence[str], *, large: bool) -> Iterator[Row]:
    for topic in topics:
        module = import_module(f"bench_{topic}")
        for name in ("rows", "large_rows") if large else ("rows",):
            with tempfile.TemporaryDirectory() as folder:
                for row in getattr(module, name, lambda _: ())(Path(folder)):
                    print(row, file=sys.stderr, flush=True)
                    yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    parser.add_argument("--large", action="store_true", help="add the runs that take minutes")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(TOPICS):
        parser.error(f"no topic {min(unknown)}; there are {', '.join(TOPICS)}")
    # An installed package has its bytecode; a checkout may not.
    for source in ("gpformulas", "plugins", "excel"):
        compileall.compile_dir(Path(__file__).resolve().parents[1] / source, quiet=1)
    rows = list(measured(options.topics or TOPICS, large=options.large))
    print(*against_peers([row for row in rows if row.peer]), sep="\n", end="\n\n")
    print(*by_interface([row for row in rows if not row.peer]), sep="\n")


if __name__ == "__main__":
    main()
