"""BLUPF90's SNP file: an id, then one unbroken string of 0, 1 and 2, with 5 for missing."""

import re
from itertools import chain, dropwhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpformulas.errors import InputError, counted
from gpformulas.readers.genotypes.lines import file_of, first_lines, lines_of, shown_runs
from gpformulas.readers.genotypes.matrix import Copies, Genotypes, MarkerMap, require_few_enough
from gpformulas.readers.genotypes.store import CodeFile, Selection
from gpformulas.readers.ids import as_ids, require_unique
from gpformulas.sources import Source

# The string is long enough to be no year or id, which a list of candidates might have beside it.
_LINE = re.compile(rb"([^\s,;]+)[\s,;]+([0-9.]{20,}|[0125]{5,})")

_MISSING, _UNKNOWN = 3, -1
_CODES = np.full(256, _UNKNOWN, np.int8)
_CODES[list(b"0125")] = 0, 1, 2, _MISSING
_COPIES = np.array([0, 1, 2, np.nan], np.float32)


def is_blupf90(source: Source[Any]) -> bool:
    start = first_lines(source)
    return bool(start) and 2 * sum(bool(_LINE.fullmatch(line)) for line in start) >= len(start)


def read_blupf90(source: Source[Any]) -> Genotypes:
    path = file_of(source)
    # A header or title has no string of codes; a damaged first line has one, and is refused.
    lines = dropwhile(
        lambda line: not re.search(rb"[0125]{5}|\.\d+\.", line[1]),
        chain.from_iterable(map(lines_of, shown_runs(path))),
    )
    store, names, numbers = CodeFile(np.int8), [], []
    for number, line in lines:
        name, *strings = line.replace(b",", b" ").replace(b";", b" ").split() or [b""]
        if name:
            store.append(_codes(strings, store.shape[1], f"{path}, line {number}")[None])
            names.append(name.decode())
            numbers.append(number)
            require_few_enough(len(names), str(path))
    ids = as_ids(names, str(path))
    require_unique(ids, lambda row: f"{path}, line {numbers[row]}")

    def codes(individuals: Selection, markers: Selection) -> Copies:
        return _COPIES.take(store.take(individuals, markers))

    markers = MarkerMap(store.shape[1])
    return Genotypes(str(path), "a BLUPF90 SNP file", ids, markers, codes, no_calls=("5",))


def _codes(strings: list[bytes], markers: int, where: str) -> NDArray[np.int8]:
    if len(strings) != 1:
        raise InputError(
            f"{where}: found {counted(len(strings) + 1, 'field')}, "
            "but expected an id and one unbroken string of genotypes."
        )
    if b"." in strings[0]:
        raise InputError(
            f"{where}: this looks like BLUPF90's dosage form, with no space between the numbers, "
            "which is not read. Give the dosages as a table, one column for each marker."
        )
    codes = np.frombuffer(strings[0].translate(_CODES.tobytes()), np.int8)
    if codes.min() == _UNKNOWN:
        marker = int(codes.argmin())
        raise InputError(
            f'{where}: marker {marker + 1:,} is "{chr(strings[0][marker])}", '
            "but expected 0, 1, 2, or 5 for missing."
        )
    if markers and len(codes) != markers:
        raise InputError(
            f"{where}: found {counted(len(codes), 'genotype')}, "
            f"but the lines above have {markers:,}."
        )
    return codes
