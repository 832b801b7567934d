"""A line for each call, as in Illumina's final report and KASP's list of results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gpformulas.errors import InputError, counted, listing
from gpformulas.matrices import spans
from gpformulas.readers.genotypes.evidence import matching, other_ids
from gpformulas.readers.genotypes.grid import Cells, Grid, Spelt, grid_of
from gpformulas.readers.genotypes.letters import Letters, call_of
from gpformulas.readers.genotypes.matrix import (
    Genotypes,
    MarkerMap,
    require_few_enough,
    without_controls,
)
from gpformulas.readers.genotypes.store import CodeFile
from gpformulas.readers.ids import as_ids
from gpformulas.readers.tables import ID, fold
from gpformulas.readers.tables.heading import Row
from gpformulas.sources import Source

_MARKER = ("snpname", "markername", "snpid", "markerid", "marker", "assay", "snp")
_SAMPLE = ("sampleid", "samplename", "subjectid", *ID)
_CALL = ("snpcall", "call", "gtype", "genotype", "gt")
_STRANDS = ("top", "forward", "plus", "ab", "design", "")
_RUNS_AT_ONCE = 6


@dataclass(frozen=True)
class _Columns:
    row: int
    """The header's place among the first rows."""
    names: Row
    marker: int
    samples: list[int]
    calls: list[int]
    """The column of calls, or those of the two alleles."""

    def parts(self, grid: Grid) -> Iterator[Cells]:
        line, first = grid.head[self.row + 1]
        return grid.parts(line, len(first))


def _columns(grid: Grid) -> _Columns | None:
    for at, (_, names) in enumerate(grid.head):
        folded = [fold(name) for name in names[:60]]
        if not (markers := [folded.index(word) for word in _MARKER if word in folded]):
            continue
        choices = [[f"allele1{strand}", f"allele2{strand}"] for strand in _STRANDS]
        choices += [[word] for word in _CALL]
        below = [row for _, row in grid.head[at + 1 :] if len(row) >= len(names)]
        for words in (words for words in choices if set(words) <= set(folded)):
            calls = list(map(folded.index, words))
            samples = [folded.index(w) for w in dict.fromkeys(_SAMPLE) if w in folded]
            samples = [n for n in samples if n not in calls and any(row[n] for row in below)]
            if samples and any(call_of(_joined(row, calls)) for row in below):
                return _Columns(at, names, markers[0], samples, calls)
    return None


def _joined(row: Row, calls: list[int]) -> str:
    return "".join(row[n] for n in calls)


def is_list(source: Source[Any]) -> bool:
    return _columns(grid_of(source)) is not None


def read_list(source: Source[Any]) -> Genotypes:
    columns = _columns(grid := grid_of(source))
    if columns is None:
        raise InputError(f"{grid.name} has no columns for the marker, the sample and its call.")
    names, letters = columns.names, Letters(source)
    sample = _sample_column(source, grid, columns)
    samples = markers = pa.array([], pa.string())
    entries = CodeFile(np.int32)
    parts = (_entries(grid, cells, columns, sample, letters) for cells in columns.parts(grid))
    # Numbering costs a pass over the names seen so far, so many lines are numbered at once.
    while some := list(islice(parts, _RUNS_AT_ONCE)):
        who, which, calls = zip(*some, strict=True)
        samples, rows = _numbered(samples, who)
        markers, places = _numbered(markers, which)
        require_few_enough(max(len(samples), len(markers)), grid.name)
        entries.append(np.c_[rows, places, np.concatenate(calls)])
    ids, marker_names = as_ids(samples.to_pylist(), grid.name), markers.to_pylist()
    store = _filled(entries, ids.tolist(), marker_names, grid.name)
    is_illumina = len(columns.calls) == 2
    found = Genotypes(
        grid.name,
        f"{'an Illumina final report' if is_illumina else 'a list of calls'}, from "
        f"{listing(names[n] for n in columns.calls)}",
        ids,
        MarkerMap(len(marker_names), marker_names),
        store.take,
        tuple(_against_its_header(grid, columns.row, store.shape)),
        id_column=names[sample],
    )
    return without_controls(letters.counted(found), lambda _: grid.name)


def _sample_column(source: Source[Any], grid: Grid, columns: _Columns) -> int:
    """Illumina's Sample ID may be a barcode, and Sample Name the animal."""
    if stated := source.options.id:
        if fold(stated) not in (folded := list(map(fold, columns.names))):
            raise InputError(f"{grid.name} has no column {stated}: {listing(columns.names, 20)}.")
        return folded.index(fold(stated))
    known = other_ids(source)
    if len(columns.samples) == 1 or not known:
        return columns.samples[0]
    held = dict.fromkeys(columns.samples, 0)
    for cells in columns.parts(grid):
        held = {n: matching(pc.unique(cells.text(n)).to_pylist(), known) for n in held}
        if any(held.values()):
            break
    return max(held, key=held.__getitem__)


def _entries(
    grid: Grid, cells: Cells, columns: _Columns, sample: int, letters: Letters
) -> tuple[pa.Array, pa.Array, NDArray[np.uint8]]:
    """Each line's sample, its marker, and the number of its call."""
    text = pc.binary_join_element_wise(*map(cells.text, columns.calls), "")
    calls = letters.numbered(
        Spelt.of(text, len(text)), lambda row, _: f"{grid.where(cells.lines[row])}: the call"
    ).ravel()
    who, which = cells.text(sample), cells.text(columns.marker)
    named = np.array(pc.and_(pc.not_equal(who, ""), pc.not_equal(which, "")))
    if named.all():
        return who, which, calls
    if len(lacking := cells.lines[~named & (calls > 0)]):
        raise InputError(f"{grid.where(lacking[0])}: the call has no sample or no marker.")
    return who.filter(named), which.filter(named), calls[named]


def _numbered(seen: pa.Array, names: Sequence[pa.Array]) -> tuple[pa.Array, NDArray[np.int32]]:
    """The distinct names, those already seen first, and the place of each name among them."""
    listed = pa.concat_arrays(names)
    # A report goes round its markers in one order, which is far quicker to confirm than to find.
    if len(listed) and (start := pc.index(seen, listed[0]).as_py()) >= 0:
        places = np.resize(np.roll(np.arange(len(seen), dtype=np.int32), -start), len(listed))
        if seen.take(places[:100]).equals(listed[:100]) and seen.take(places).equals(listed):
            return seen, places
    coded = pc.dictionary_encode(pa.concat_arrays([seen, listed]))
    return coded.dictionary, coded.indices.to_numpy()[len(seen) :]


def _filled(entries: CodeFile, ids: Row, markers: Row, name: str) -> CodeFile:
    """Individuals by markers. A call that was made twice must be the same both times."""
    if len(ids) * len(markers) > max(100 * entries.shape[0], 1e6):
        raise InputError(f"{name} has a call for under 1% of its samples and markers.")
    store = CodeFile(np.uint8)
    for span in spans(len(ids), 64):
        store.append(np.zeros((span.stop - span.start, len(markers)), np.uint8))
    for band in entries.bands():
        who, which, calls = entries.band(band).T
        place, calls = (who * np.int64(len(markers)) + which)[calls > 0], calls[calls > 0]
        stored = store.band(slice(0, len(ids))).ravel()
        before = stored[place]
        stored[place] = calls
        if (differs := (stored[place] != calls) | ((before != calls) & (before > 0))).any():
            row, column = divmod(place[differs.argmax()], len(markers))
            raise InputError(
                f"{name} has two different calls of {markers[column]} for {ids[row]}. "
                "Keep one, or give each sample its own name."
            )
    return store


def _against_its_header(grid: Grid, header: int, shape: tuple[int, int]) -> list[str]:
    """Illumina says how many samples and markers there are."""
    said = {fold(row[0]): "".join(row[1:]) for _, row in grid.head[:header]}
    return [
        f"{grid.name} announces {int(said[key]):,}, but holds {counted(found, what)}."
        for key, what, found in zip(
            ("numsamples", "numsnps"), ("sample", "marker"), shape, strict=True
        )
        if said.get(key, "").isdigit() and int(said[key]) != found
    ]
