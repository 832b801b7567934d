"""A table of calls, as numbers or letters, with a row for each individual or for each marker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, listing
from gpformulas.readers.genotypes import orientation
from gpformulas.readers.genotypes.coding import Survey, as_numbers, find_coding
from gpformulas.readers.genotypes.evidence import known_markers, matching, other_ids
from gpformulas.readers.genotypes.grid import Cells
from gpformulas.readers.genotypes.letters import Letters, Stored
from gpformulas.readers.genotypes.matrix import (
    POLYPLOID_SCALE,
    Copies,
    Genotypes,
    MarkerMap,
    require_few_enough,
    without_controls,
)
from gpformulas.readers.genotypes.orientation import INDIVIDUALS, MARKERS
from gpformulas.readers.genotypes.outline import (
    ABOUT_INDIVIDUAL,
    ABOUT_MARKER,
    CHROMOSOME,
    MARKER,
    POSITION,
    GridOutline,
    call_columns,
)
from gpformulas.readers.genotypes.store import CodeFile, spread
from gpformulas.readers.id_column import choose_ids
from gpformulas.readers.ids import as_ids
from gpformulas.readers.tables import Table, fold
from gpformulas.readers.tables.summary_rows import MOST_SUMMARIES, count_summary_rows, without_ends
from gpformulas.readers.tables.words import SUMMARIES
from gpformulas.sources import Source

# A1 and REF may be individuals, but then they do not hold one allele each.
_ALLELE = ("allele", "ref", "alt", "counted", "allele1", "allele2", "a1", "a2")
# Beside a column of alleles, dashes may be a deletion. TASSEL's 0 is an insertion with a deletion.
_WITH_DELETIONS = {"-": "-/-", "--": "-/-", "0": "+/-"}


@dataclass(frozen=True)
class Conventions:
    """What a format settles about its table. The rest is found from evidence."""

    name: str = "a table"
    rows: str | None = None
    coding: str = ""
    columns: Positions | None = None
    key: int | None = None
    """The column that names the rows."""


def read_calls(source: Source[Any], outline: GridOutline, known: Conventions) -> Genotypes:
    rows = source.options.rows or known.rows
    columns = known.columns
    if columns is None or source.options.first:
        columns = call_columns(source, outline, _about_rows(source, outline, rows))
    parsed = _Parsed(source, outline, columns)
    rows = rows or parsed.orientation()
    if rows == INDIVIDUALS and not (known.rows or source.options.layout):
        _require_one_column_each(source, parsed.names)
    described = (
        parsed.of_markers(known.key) if rows == MARKERS else parsed.of_individuals(known.key)
    )
    stored = parsed.store.by_marker if rows == MARKERS else parsed.store.by_individual
    if parsed.letters:
        found, coding = parsed.counted(described, stored, parsed.letters, rows), "as letters"
    else:
        found, coding = parsed.decoded(described, stored, known.coding)
    layout = f"{known.name} with {rows} in rows, {coding}"
    return without_controls(replace(found, layout=layout), parsed.place_of(rows))


def _require_one_column_each(source: Source[Any], names: list[str]) -> None:
    """A marker's two alleles, as in snp7_1 and snp7_2, would pass for two inbred markers."""
    firsts, seconds = names[::2], names[1::2]
    if len(firsts) != len(seconds) or len(firsts) < 3 or not all(firsts):
        return
    stems, endings = set(), set()
    for first, second in zip(firsts, seconds, strict=True):
        stem = second or first
        while not first.startswith(stem):
            stem = stem[:-1]
        stems.add(stem)
        endings.add((first[len(stem) :], second[len(stem) :]))
        if len(endings) > 1:
            return
    if len(stems) == len(firsts):
        raise InputError(
            f"{source.name} seems to have a column for each of a marker's two alleles, as it "
            f"starts with {listing(name or 'a blank' for name in names[:4])}. Join each pair into "
            f"one call, such as AG. If each column is a marker, give "
            f"{source.option('layout', 'table')}."
        )


def _about_rows(source: Source[Any], outline: GridOutline, rows: str | None) -> frozenset[str]:
    """The headers of the columns that describe a row. Parent1 may be either, or an individual."""
    if rows is None:
        across = matching(outline.names[1:], other_ids(source))
        rows = MARKERS if across else orientation.by_header(outline)
    if rows == INDIVIDUALS:
        return ABOUT_INDIVIDUAL
    columns = [column for word in _ALLELE if (column := outline.find(word)) is not None]
    alleles = [n for n in columns if not all(len(c) == 2 or c.isdigit() for c in outline.cells(n))]
    alleles = [n for n in alleles if outline.has_letters(np.array([n]))]
    about = ABOUT_MARKER | {fold(outline.names[n]) for n in alleles}
    return about if rows == MARKERS else about | ABOUT_INDIVIDUAL


class _Parsed:
    """The calls on disk as the table has them, and the columns before them in memory."""

    def __init__(self, source: Source[Any], outline: GridOutline, columns: Positions) -> None:
        self.source, self.outline, self.columns = source, outline, columns
        self.names = [outline.names[n] for n in columns.tolist()]
        others = np.setdiff1d(np.arange(outline.width), columns).tolist()
        others.sort(key=lambda column: column != outline.key)
        self._others = [n for n in others if outline.names[n] or any(outline.cells(n))][:60]
        respelt = {} if outline.find("alleles") is None else _WITH_DELETIONS
        self.letters = Letters(source, respelt) if outline.has_letters(columns) else None
        self.store = CodeFile(np.uint8 if self.letters else np.float32)
        self.labels = self._read()
        self.closing = 0 if self.letters else self._leave_out_closing_rows()

    def _read(self) -> Table:
        grid, texts, lines = self.outline.grid, [], []
        for cells in grid.parts(self.outline.start, self.outline.width):
            self.store.append(self._codes(cells))
            require_few_enough(max(self.store.shape), grid.name)
            texts.append([cells.text(column) for column in self._others])
            lines.append(cells.lines)
        if not (lines and self._others):
            raise InputError(f"{grid.name} has no rows with a name and calls.")
        return Table(
            name=grid.name,
            columns=list(map(self.outline.label, self._others)),
            has_header=self.outline.header_line is not None,
            cells=[pa.chunked_array(column) for column in zip(*texts, strict=True)],
            lines=np.concatenate(lines),
            separator=grid.separator,
            path=grid.path,
            stated=self.source.options,
            spell=self.source.option,
        )

    def _codes(self, cells: Cells) -> NDArray[Any]:
        where = self._where(cells.lines)
        if self.letters:
            return self.letters.numbered(cells.spelt(self.columns), where)
        # A stated code is found by its spelling.
        numbers = None if self.source.options.no_call else cells.numbers(self.columns)
        return (
            as_numbers(cells.spelt(self.columns), self.source, where)
            if numbers is None
            else numbers
        )

    def _where(self, lines: NDArray[np.int64]) -> Callable[[int, int], str]:
        outline = self.outline
        return lambda row, n: f"{outline.grid.where(lines[row])}: {outline.label(self.columns[n])}"

    def _leave_out_closing_rows(self) -> int:
        rows = len(self.labels)
        last = np.arange(max(rows - MOST_SUMMARIES, rows // 2 + 1), rows)
        named = np.array(
            [fold(label) in SUMMARIES for label in self.labels.take(last).text(0)], bool
        )
        codes = self.store.take(last, slice(40))
        odd = named | (~np.isin(codes, range(-1, 3)) & ~np.isnan(codes)).any(axis=1)
        if not odd[-1:].any():
            return 0
        written = self.store.take(slice(None), slice(40)).astype(float).round(5)
        count = count_summary_rows(written, odd.tolist())
        # Below whole codes, a row of fractions is a statistic, whichever it is.
        fractions = (written % 1 > 0).mean(axis=1)
        named |= (fractions[last] > 0.5) & (np.median(fractions) < 0.1)
        if count := max(count, int(np.cumprod(named[::-1]).sum())):
            self.labels = without_ends(self.labels, 0, count)
            self.store.shape = (rows - count, self.store.shape[1])
        return count

    def orientation(self) -> str:
        known = other_ids(self.source)
        down = sum(matching(self.labels.text(n), known) for n in range(len(self._others)))
        sample = self.store.take(*(spread(size, 500) for size in self.store.shape))
        if self.letters:
            counts = (self.letters.allele_counts(sample, axis) for axis in (1, 0))
            values = orientation.by_alleles(*counts)
            if not values and self.letters.allele_counts(sample.reshape(1, -1), 1)[0] <= 2:
                values = orientation.by_means(self.letters.of_first_allele(sample))
        else:
            sample[(sample < -1) | (sample > (self.source.options.ploidy or 2))] = np.nan
            values = orientation.by_means(sample)
        words = orientation.by_header(self.outline) or orientation.by_names(
            self.labels.head().text(0).tolist(), self.names
        )
        ids = orientation.by_ids(down, matching(self.names, known))
        if markers := known_markers(self.source):
            sides = (self.names, self.labels.text(0))
            ids = orientation.by_ids(*(matching(side, markers) for side in sides)) or ids
        return orientation.settled(self.source, ids, words, values)

    def of_individuals(self, key: int | None) -> Genotypes:
        labels, source = self.labels, self.source
        if (
            len(labels) > 4
            and set(labels.text(0)) <= {"-1", "0", "1", "2"}
            and len(self._others) < 2
        ):
            raise InputError(
                f"{labels.name}: the first column holds genotypes, but must hold the "
                "individuals' ids."
            )
        stated = source.options.id or (None if key is None else self.outline.label(key))
        column = labels.column(stated) if stated else labels.columns[0]
        if not stated and len(labels.columns) > 1:
            column = choose_ids(labels, other_ids(source))
        names = self.names if labels.has_header else []
        found = self._genotypes(labels.ids(column), MarkerMap(len(self.names), names), column)
        families = labels.text(family).tolist() if (family := labels.find("FID")) else []
        return replace(found, families=families)

    def of_markers(self, key: int | None) -> Genotypes:
        labels = self.labels
        if not labels.has_header:
            raise InputError(f"{labels.name} has no header with the individuals' ids.")

        def text(*words: str) -> list[str]:
            column = self.outline.find(*words)
            return (
                labels.text(self._others.index(column)).tolist() if column in self._others else []
            )

        names = text(*MARKER) if key is None else labels.text(self._others.index(key)).tolist()
        places = [f"{c}:{p}" for c, p in zip(text(*CHROMOSOME), text(*POSITION), strict=False)]
        alleles = text("counted", "alt")
        markers = MarkerMap(
            len(labels), names or labels.text(0).tolist(), places, alleles, [""] * len(alleles)
        )
        ids = as_ids(self.names, f"{labels.name}, the individuals in the header")
        return self._genotypes(ids, markers, None)

    def _genotypes(self, ids: Any, markers: MarkerMap, id_column: str | None) -> Genotypes:
        labels = self.labels
        unused = [name for name in labels.columns if name != (id_column or labels.columns[0])]
        what = "markers" if id_column else "individuals"
        note = [f"{labels.name}: not taken for {what}: {listing(unused)}."] * bool(unused)
        return Genotypes(
            labels.name,
            "a table",
            ids,
            markers,
            self.store.by_individual,
            (labels.path,) if labels.path else (),
            (*self.outline.notes, *labels.notes, *note),
            id_column=id_column
            or f"header, {self.outline.grid.line(self.outline.header_line or 0)}",
            left_out={"closing rows": self.closing, "other columns": len(unused)},
        )

    def place_of(self, rows: str) -> Callable[[int], str]:
        if rows == INDIVIDUALS:
            return self.labels.where
        return lambda n: f"{self.labels.name}, column {self.columns[n] + 1}"

    def counted(self, found: Genotypes, stored: Stored, letters: Letters, rows: str) -> Genotypes:
        column = self.labels.find("alleles") if rows == MARKERS else None
        return letters.counted(found, stored, self.labels.text(column).tolist() if column else ())

    def decoded(self, found: Genotypes, stored: Stored, usual: str) -> tuple[Genotypes, str]:
        survey = Survey(
            self.source.options.ploidy or 2, list(map(self.outline.label, self.columns))
        )
        for band in self.store.bands():
            survey.add(self.store.band(band), self._where(self.labels.lines[band]))
        sample = stored(spread(len(found.ids), 500), spread(found.markers.count, 3000))
        coding = find_coding(self.source, survey, sample, usual)

        def codes(individuals: Any, markers: Any) -> Copies:
            return coding.copies(stored(individuals, markers))

        no_calls: Sequence[str] = [*map(str, coding.no_calls), *self.source.options.no_call]
        note = [f"{found.name}: {listing(no_calls)} was read as a missing call."] * bool(no_calls)
        note += [f"{found.name}: {POLYPLOID_SCALE}."] * (coding.highest > 2)
        remarks = (*found.remarks, *note)
        return replace(found, codes=codes, remarks=remarks, no_calls=tuple(no_calls)), coding.words
