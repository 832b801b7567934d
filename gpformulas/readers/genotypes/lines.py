"""A run of lines at a time, through a text file that may be too large to hold."""

import codecs
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from gpformulas import progress
from gpformulas.errors import InputError
from gpformulas.readers.text import as_utf8, open_bytes
from gpformulas.sources import Source

Line = tuple[int, bytes]
"""Text in UTF-8, and the number of the line that it starts on."""

RUN_BYTES = 1 << 21
LONGEST_LINE = 50_000_000


def line_runs(path: Path) -> Iterator[Line]:
    """Whole lines, each ended by a line feed alone, a few megabytes at a time."""
    with open_bytes(path) as file:
        is_wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        file.seek(0)
        # Latin-1 gives the bytes back as they were, with every kind of line ending made one.
        text = io.TextIOWrapper(file, "utf-16" if is_wide else "latin-1", "replace")
        number = 1
        while run := text.read(RUN_BYTES):
            rest = text.readline(LONGEST_LINE)
            if "\0" in run:
                raise InputError(
                    f"{path} is not a text file, or is UTF-16 with no byte-order mark."
                )
            if len(rest) == LONGEST_LINE:
                raise InputError(
                    f"{path} has a line of over {LONGEST_LINE / 1e6:g} MB, the most that is read. "
                    "Give the genotypes as a PLINK .bed file."
                )
            data = (run + rest).encode("utf-8" if is_wide else "latin-1")
            if data.isspace() and rest:
                raise InputError(f"{path} holds megabytes of blank lines, from line {number:,}.")
            # DOS programs end a file with Ctrl-Z.
            yield number, as_utf8(data).removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
            number += data.count(b"\n")


def shown_runs(path: Path) -> Iterator[Line]:
    """The same, with progress shown."""
    # The unpacked size of a gzip file is not known in advance.
    total = None if path.suffix.lower().endswith("gz") else path.stat().st_size
    with progress.step(f"Reading {path.name}", total) as advance:
        for run in line_runs(path):
            yield run
            advance(len(run[1]))


def lines_of(run: Line) -> Iterator[Line]:
    """Each line that is not blank."""
    numbered = enumerate(io.BytesIO(run[1]), run[0])
    return ((number, line.removesuffix(b"\n")) for number, line in numbered if not line.isspace())


def file_of(source: Source[Any]) -> Path:
    if source.path is None:
        raise InputError(
            f"{source.name} must be a file to have the layout {source.options.layout}."
        )
    return source.path


def first_lines(source: Source[Any]) -> list[bytes]:
    """The start of a text file, to know its format by. Nothing for a workbook or an object."""
    return source.reading.once(_first_lines, source.path) if source.path else []


def _first_lines(path: Path) -> list[bytes]:
    with open_bytes(path) as file:
        if file.read(2) in (b"PK", b"\xd0\xcf"):
            return []
    return [line.strip() for _, line in islice(lines_of(next(line_runs(path), (1, b""))), 6)]
