"""VCF: copies of the ALT allele from GT, or the dosage DS where there is no GT."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpformulas.errors import InputError, counted, option
from gpformulas.readers.genotypes.grid import Spelt
from gpformulas.readers.genotypes.lines import Line, file_of, first_lines, lines_of, shown_runs
from gpformulas.readers.genotypes.matrix import (
    POLYPLOID_SCALE,
    Copies,
    Genotypes,
    MarkerMap,
    require_few_enough,
)
from gpformulas.readers.genotypes.store import CodeFile
from gpformulas.readers.ids import Ids, as_ids, require_unique
from gpformulas.sources import Source

_FIXED_FIELDS = 9
# The standard has a dot. Breedbase also writes NA, or nothing.
_NO_VALUE = (b".", b"NA", b"")


class _Record(NamedTuple):
    line: int
    name: str
    place: str
    ref: str
    alt: str
    passed: bool
    keys: str
    calls: bytes


def is_vcf(source: Source[Any]) -> bool:
    start = first_lines(source)
    return bool(start) and start[0].lower().startswith((b"##fileformat=vcf", b"#chrom\tpos"))


def read_vcf(source: Source[Any]) -> Genotypes:
    """The ploidy is the highest dosage. A call in GT shows its own."""
    path, ploidy = file_of(source), source.options.ploidy or 2
    ids, store = None, CodeFile(np.float32)
    names, places, alts, refs, multiallelic = (list[str]() for _ in range(5))
    tally: Counter[str] = Counter()
    for run in shown_runs(path):
        lines = [line for line in lines_of(run) if not line[1].lstrip(b'" ').startswith(b"##")]
        if ids is None and lines:
            ids = _samples(lines.pop(0), path)
        if ids is None:
            continue
        records = [_record(line, path, len(ids)) for line in lines]
        multiallelic += [record.name for record in records if "," in record.alt]
        records = [record for record in records if "," not in record.alt]
        names += [record.name for record in records]
        places += [record.place for record in records]
        alts += [record.alt for record in records]
        refs += [record.ref for record in records]
        require_few_enough(len(names), str(path))
        tally["failed"] += sum(not record.passed for record in records)
        for _, alike in groupby(records, lambda record: record.keys):
            store.append(_codes(list(alike), ids, path, tally, ploidy))
    ids = _samples((1, b""), path) if ids is None else ids
    markers = MarkerMap(len(names), names, places, alts, refs)
    found = Genotypes(str(path), "VCF", ids, markers, store.turned, _remarks(tally, path))
    return found.having_left_out(multiallelic, "with more than two alleles")


def _samples(line: Line, path: Path) -> Ids:
    number, header = line[0], line[1].strip()
    names = header.decode().split("\t")
    if names[0].upper() != "#CHROM" or len(names) <= _FIXED_FIELDS:
        raise InputError(
            f"{path}, line {number}: expected the #CHROM line, with tabs between its "
            "nine fixed columns and the names of the samples."
        )
    ids = as_ids(names[_FIXED_FIELDS:], f"{path}, the samples in line {number}")
    require_unique(ids, lambda row: f"{path}, line {number}, column {row + _FIXED_FIELDS + 1}")
    return ids


def _record(line: Line, path: Path, samples: int) -> _Record:
    number, text = line
    *fixed, calls = text.lstrip().split(b"\t", _FIXED_FIELDS)
    if len(fixed) < _FIXED_FIELDS:
        raise InputError(
            f"{path}, line {number}: found {counted(len(fixed) + 1, 'field')}, but expected "
            "nine and then the calls, separated by tabs."
        )
    # A last call may be empty, so only the tabs past it are spare.
    if calls[-1:].isspace():
        bare = calls.rstrip()
        calls = bare + b"\t" * min(samples - 1 - bare.count(b"\t"), calls.count(b"\t", len(bare)))
    chromosome, position, name, ref, alt, _, verdict, _, keys = map(bytes.decode, fixed)
    place = f"{chromosome}:{position}"
    passed = verdict.encode() in (b"PASS", *_NO_VALUE)
    return _Record(
        number, place if name.encode() in _NO_VALUE else name, place, ref, alt, passed, keys, calls
    )


def _codes(
    records: list[_Record], ids: Ids, path: Path, tally: Counter[str], ploidy: int
) -> Copies:
    """Markers by samples, for records that have the same FORMAT."""
    keys = records[0].keys.split(":")
    key = next((key for key in ("GT", "DS") if key in keys), None)
    if key is None:
        raise InputError(
            f"{path}, line {records[0].line}: FORMAT is {records[0].keys}, but must hold GT or DS."
        )
    tally[key] += len(records)
    rows = pc.split_pattern(pa.array([record.calls for record in records], pa.binary()), "\t")
    for record, found in zip(records, pc.list_value_length(rows).to_pylist(), strict=True):
        if found != len(ids):
            raise InputError(
                f"{path}, line {record.line}: found {counted(found, 'call')}, "
                f"but the header names {counted(len(ids), 'sample')}."
            )
    # Each spelling is judged once.
    cells = Spelt.of(_field(rows.flatten(), keys.index(key), len(keys)), len(records))
    spellings = cells.spellings.to_pylist()
    meaning: Callable[[bytes], float] = _copies if key == "GT" else partial(_dosage, ploidy)
    values = np.empty(len(spellings), np.float32)
    for index, spelling in enumerate(spellings):
        try:
            values[index] = meaning(spelling)
        except ValueError:
            row, sample = cells.first(index)
            expected = (
                "a call such as ./., 0/1 or 1|1" if key == "GT" else f"a number from 0 to {ploidy}"
            )
            expected += f". For a polyploid, give {option('ploidy', 4)}" * (key == "DS")
            raise InputError(
                f"{path}, line {records[row].line}: {key} of {ids[sample]} is "
                f'"{spelling.decode()[:20]}", but expected {expected}.'
            ) from None
    tally["polyploid"] += any(len(_alleles(each)) > 2 for each in spellings) or (
        key == "DS" and ploidy > 2
    )
    return values.take(cells.places)


def _field(calls: pa.Array, position: int, fields: int) -> pa.Array:
    if position:
        # A call may drop its last fields.
        calls = pc.binary_join_element_wise(calls, b":." * position, b"")
    if fields == 1:
        return calls
    return pc.list_element(pc.split_pattern(calls, ":", max_splits=position + 1), position)


def _alleles(call: bytes) -> list[bytes]:
    return re.split(rb"[/|]", call.strip(b" |/"))


def _copies(call: bytes) -> float:
    """Twice the share of ALT, so that any ploidy runs from 0 to 2. Half a call is no call."""
    alleles = _alleles(call)
    if not set(alleles) <= {b"0", b"1", *_NO_VALUE}:
        raise ValueError
    return np.nan if set(alleles) & set(_NO_VALUE) else 2 * alleles.count(b"1") / len(alleles)


def _dosage(ploidy: int, text: bytes) -> float:
    if set(_alleles(text)) <= set(_NO_VALUE):
        return np.nan
    if not 0 <= float(text) <= ploidy:
        raise ValueError
    return 2 * float(text) / ploidy


def _remarks(tally: Counter[str], path: Path) -> tuple[str, ...]:
    remarks = {
        "DS": f"used the dosages (DS) of {counted(tally['DS'], 'marker')} without calls (GT)",
        "failed": f"kept {counted(tally['failed'], 'marker')} whose FILTER is not PASS",
        "polyploid": POLYPLOID_SCALE,
    }
    return tuple(f"{path}: {remark}." for key, remark in remarks.items() if tally[key])
