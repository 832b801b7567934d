"""PLINK 1 binary files: .bed with its .bim and .fam."""

import re
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpformulas.errors import InputError, counted
from gpformulas.matrices import spans
from gpformulas.readers.genotypes.lines import file_of, line_runs
from gpformulas.readers.genotypes.matrix import Copies, Genotypes, MarkerMap
from gpformulas.readers.genotypes.store import Selection
from gpformulas.readers.ids import as_ids, require_unique
from gpformulas.readers.text import open_bytes
from gpformulas.sources import Source

_BY_MARKER = b"\x6c\x1b\x01"
# Two bits to a call, lowest first, as copies of the first allele.
_COPIES = np.array([2, np.nan, 1, 0], np.float32)
_FOUR_CALLS = _COPIES[np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3].view("V16").ravel()
_ENDING = re.compile(r"\.(bed|bim|fam)(\.gz)?$", re.IGNORECASE)


def fileset(path: Path) -> list[Path]:
    """The .bed, .bim and .fam that any one of them, or their stem, stands for; else nothing."""
    stem = _ENDING.sub("", str(path))
    files = []
    for ending in ("bed", "bim", "fam"):
        spellings = [Path(f"{stem}.{end}") for end in (ending, f"{ending}.gz", ending.upper())]
        choices = [path] if path in spellings else spellings
        files.append(next((file for file in choices if file.exists()), choices[0]))
    return files if stem != str(path) or (files[0].exists() and not path.is_file()) else []


def is_bed(source: Source[Any]) -> bool:
    return bool(source.path and fileset(source.path))


def read_bed(source: Source[Any]) -> Genotypes:
    path = file_of(source)
    bed, bim, fam = fileset(path) or fileset(Path(f"{path}.bed"))
    individuals = list(_rows(fam, "family, id, sire, dam, sex and phenotype"))
    ids = as_ids([row[1] for _, row in individuals], str(fam))
    require_unique(ids, lambda row: f"{fam}, line {individuals[row][0]}")
    names, places, first, second = (list[str]() for _ in range(4))
    for _, row in _rows(bim, "chromosome, name, cM, position and two alleles"):
        names.append(row[1])
        places.append(f"{row[0]}:{row[3]}" if row[0] != "0" else "")
        first.append(row[4])
        second.append(row[5])
    codes = _Bed(bed, len(ids), len(names), f"{fam.name} and {bim.name}")
    return Genotypes(
        str(bed),
        "PLINK .bed",
        ids,
        MarkerMap(len(names), names, places, first, second),
        codes,
        files=(bed, bim, fam),
        families=[row[0] for _, row in individuals],
        id_column=f"{fam.name}, column 2",
    )


def _rows(path: Path, expected: str) -> Iterator[tuple[int, list[str]]]:
    """Strictly, since the codes are tied to these lines by position alone."""
    is_empty = True
    for start, run in line_runs(path):
        for number, line in enumerate(run.decode().split("\n"), start):
            row = line.split()
            if len(row) > 6 and line.count("\t") == 5:
                row = line.strip().split("\t")
            if not row or row[0][:1] == "#" or row[:2] == ["FID", "IID"]:
                continue
            if len(row) != 6:
                raise InputError(
                    f"{path}, line {number}: found {counted(len(row), 'field')}, but expected 6, "
                    f"separated by spaces or tabs: {expected}."
                )
            is_empty = False
            yield number, row
    if is_empty:
        raise InputError(f"{path} is empty.")


class _Bed:
    """The codes, left on disk."""

    def __init__(self, path: Path, individuals: int, markers: int, listed_in: str) -> None:
        self._path, self._shape = path, (individuals, markers)
        with open_bytes(path) as file:
            if file.read(3) != _BY_MARKER:
                raise InputError(
                    f"{path} does not start as a PLINK 1 .bed file does. "
                    "Write it again with plink --make-bed."
                )
            if path.suffix.lower() == ".gz":
                folder = tempfile.mkdtemp()
                weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
                self._path = Path(folder, "unpacked.bed")
                with self._path.open("wb") as unpacked:
                    unpacked.write(_BY_MARKER)
                    shutil.copyfileobj(file, unpacked)
        width = -(-individuals // 4)
        size, expected = self._path.stat().st_size, 3 + width * markers
        if size != expected or self._holds_more(individuals):
            found = f"{size:,} bytes, not {expected:,}" if size != expected else "more individuals"
            raise InputError(
                f"{path} does not fit the {counted(individuals, 'individual')} and "
                f"{counted(markers, 'marker')} in {listed_in}: it holds {found}. "
                "The three files must be whole, unedited and from one run."
            )

    def _stored(self) -> NDArray[np.uint8]:
        """A row of bytes for each marker, mapped anew so that the pages read are given back."""
        return np.asarray(np.memmap(self._path, np.uint8, "r", offset=3)).reshape(
            self._shape[1], -1
        )

    def _holds_more(self, individuals: int) -> bool:
        """Four individuals share a byte, so a line lost from the .fam may leave the size right."""
        padding = self._stored()[:200, -1] >> 2 * (individuals % 4)
        return bool(individuals % 4) and len(np.unique(padding)) > 1

    def __call__(self, rows: Selection, markers: Selection) -> Copies:
        if not (isinstance(rows, slice) and rows == slice(None) and isinstance(markers, slice)):
            some: Copies = self._library.read((rows, markers), dtype="float32")
            return some
        # A scan for G: looking up four calls at a time is five times as fast as the library.
        stored, individuals = self._stored()[markers], self._shape[0]
        block = np.empty((len(stored), individuals), np.float32)
        # A few markers at a time, so that cutting off their padding takes no second large array.
        for span in spans(len(stored), 1 + 100_000 // individuals):
            block[span] = _FOUR_CALLS.take(stored[span]).view(np.float32)[:, :individuals]
        return block.T

    @cached_property
    def _library(self) -> Any:
        from bed_reader import open_bed

        return open_bed(self._path, *self._shape)
