"""Cutting a large file of records, beside data.table, which does not keep the lines unchanged."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from timing import GPFORMULAS, READ, Row, capped, process

PEER = """
library(data.table)
setDTthreads(0)
files <- commandArgs(TRUE)
records <- fread(files[1])
early <- records[born <= as.IDate("2020-06-30")]
fwrite(early, files[2])
writeLines(setdiff(records$id, early$id), files[3])
"""


def write_records(folder: Path, records: int) -> list[object]:
    """Write records.csv, and return the command that splits it."""
    rng = np.random.default_rng(1)
    animal = rng.integers(records // 3, size=records)
    day = np.datetime64("2005-01-01") + animal * 21_000 // records + rng.integers(700, size=records)
    columns = {
        "id": pc.binary_join_element_wise("NL", pa.array(animal + 10**8).cast(pa.string()), ""),
        "born": day,
        "herd": animal % 5000,
        "milk": rng.normal(9000, 1500, records).round(1),
    }
    file, out = folder / "records.csv", folder / "split"
    pyarrow.csv.write_csv(pa.table(columns), file, pyarrow.csv.WriteOptions(quoting_style="none"))
    words = ["split", "--phenotypes", file, "--date", "born", "--cutoff", "2020-06-30"]
    return [*GPFORMULAS, *words, "-o", out, "--force"]


def rows(folder: Path, records: int = 2_000_000) -> Iterator[Row]:
    command = write_records(folder, records)
    file, out = folder / "records.csv", folder / "split"
    seconds, megabytes = process(command, repeats=3)
    peer = None
    if rscript := shutil.which("Rscript"):
        (folder / "split.R").write_text(PEER, encoding="ascii")
        theirs = [folder / "peer.csv", folder / "peer.txt"]
        peer, _ = process([rscript, folder / "split.R", file, *theirs], repeats=3)
        assert theirs[1].read_text().split() == (out / "focal.txt").read_text().split()
    work = f"Split {records:,} records"
    yield Row(work, "command line", seconds, "data.table", peer, megabytes=megabytes)
    seconds, megabytes = process([*command, "--set-missing", "-999"])
    yield Row(f"{work}, setting late ones to missing", "command line", seconds, megabytes=megabytes)


def large_rows(folder: Path, records: int = 20_000_000) -> Iterator[Row]:
    """Ten times the size, each under a cap on its memory."""
    seconds, megabytes = process(capped(6, write_records(folder, records)))
    yield Row(f"Split {records:,} records", "command line", seconds, megabytes=megabytes)
    read = [sys.executable, "-c", READ, "Phenotypes", folder / "records.csv"]
    seconds, megabytes = process(capped(4, read))
    yield Row(f"Read {records:,} phenotypes", "Python", seconds, megabytes=megabytes)
