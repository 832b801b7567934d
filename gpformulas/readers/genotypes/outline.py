"""Where a table of genotypes starts, and which of its columns hold calls."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, listing, suggestion
from gpformulas.readers.genotypes.coding import USUAL_NO_CALLS
from gpformulas.readers.genotypes.grid import Grid, grid_of
from gpformulas.readers.genotypes.letters import NO_CALL, call_of
from gpformulas.readers.tables import fold
from gpformulas.readers.tables.heading import Record, Row, later_rows, usual_width
from gpformulas.readers.tables.numbers import is_number
from gpformulas.readers.tables.words import DAM, ID, SIRE, spellings
from gpformulas.sources import Source

MARKER = (*spellings("marker markers snp snps locus variant assay"), "rs", "rsid")
CHROMOSOME = ("chr", "chrom", "chromosome")
POSITION = ("pos", "position", "bp", "chrompos")
ABOUT_MARKER = frozenset((*MARKER, *CHROMOSOME, *POSITION, "cm", "alleles", "callrate"))
ABOUT_INDIVIDUAL = frozenset(
    (
        *(*ID, *SIRE, *DAM, *spellings("family population pop breed group herd")),
        *("fid", "sex", "gender", "phenotype", "pheno", "trait", "year", "generation", "origin"),
        *("subpop", "subpopulation", "cluster", "batch", "plate", "well", "fold", "set"),
        *("callrate", "note", "notes", "remark", "remarks", "comment", "comments"),
    )
)

_EDGE = 60
"""How many columns at each side may be about a row. Those between must hold calls."""
_HIGHEST_CODE = 12
_NAMING = frozenset((*ID, *MARKER))


def _edges(width: int) -> list[int]:
    return sorted({*range(min(width, _EDGE)), *range(max(0, width - _EDGE), width)})


@lru_cache(4096)
def _kind(cell: str) -> str:
    if cell.lower() in NO_CALL:
        return "gap"
    if not is_number(cell):
        return "other" if call_of(cell) is None else "letters"
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return "other"
    if value in USUAL_NO_CALLS or (0 <= value <= _HIGHEST_CODE and value.is_integer()):
        return "whole"
    return "fraction" if -1 <= value <= _HIGHEST_CODE else "other"


def _share(cells: Row, *kinds: str) -> float:
    """Of the cells that are no gaps, those of these kinds."""
    found = [kind for kind in map(_kind, cells) if kind != "gap"]
    return sum(kind in kinds for kind in found) / max(len(found), 1)


def _are_calls(cells: Row) -> bool:
    return _share(cells, "other") < 0.5


@dataclass(frozen=True)
class GridOutline:
    """The header, and the first rows below it. Rows are `width` cells wide."""

    grid: Grid
    titles: list[Record]
    header_line: int | None
    names: Row
    """Each column's header, or "" where it has none."""
    body: list[Record]
    notes: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def start(self) -> int:
        return self.body[0][0]

    @cached_property
    def key(self) -> int:
        """What names the rows: the first column, unless it holds calls and another says so."""
        first = self.cells(0)
        if fold(self.names[0]) in _NAMING or not _are_calls(first) or len(set(first)) == len(first):
            return 0
        return next((n for n in _edges(self.width) if fold(self.names[n]) in _NAMING), 0)

    def cells(self, column: int) -> Row:
        return [row[column] for _, row in self.body if len(row) > column]

    def label(self, column: int) -> str:
        return self.names[column] or f"column {column + 1}"

    def find(self, *words: str) -> int | None:
        """The leading column that the earliest of these words heads."""
        folded = [fold(name) for name in self.names[:_EDGE]]
        return next((folded.index(word) for word in map(fold, words) if word in folded), None)

    def position(self, name: str) -> int:
        """The column that the user names."""
        labels = list(map(self.label, range(self.width)))
        found = labels.index(name) if name in labels else self.find(name)
        if found is None:
            raise InputError(
                f"{self.grid.name} has no column {name}. Its columns are {listing(labels, 12)}."
                f"{suggestion(name, labels[:_EDGE])}"
            )
        return found

    def has_title(self, pattern: str) -> bool:
        return any(re.match(pattern, " ".join(row), re.IGNORECASE) for _, row in self.titles)

    def has_letters(self, columns: Positions) -> bool:
        some = columns[:: max(1, len(columns) // 40)].tolist()
        return _share([cell for column in some for cell in self.cells(column)], "letters") > 0.5


def outline_of(source: Source[Any]) -> GridOutline:
    """The header is the row with the most names above the columns of calls."""
    return source.reading.once(_outline, source, grid_of(source))


def _outline(source: Source[Any], grid: Grid) -> GridOutline:
    rows = [row for _, row in grid.head]
    width = usual_width(rows)
    if source.options.header_line is not None:
        lines = [line for line, _ in grid.head]
        if source.options.header_line not in lines:
            raise InputError(
                f"{grid.where(source.options.header_line)} is not one of its first rows."
            )
        at: int | None = lines.index(source.options.header_line)
    else:
        at = 0 if grid.has_header else _header_among(rows, width)
    if source.options.header is not None and source.options.header != (at is not None):
        at = next(n for n, row in enumerate(rows) if len(row) >= width - 1) if at is None else None
    names = [] if at is None else rows[at]
    if names[:1] == ["#"] and len(names) > width:
        names = names[1:]
    # R writes no name above its row names.
    if (
        grid.separator in (" ", "\t")
        and len(names) == width - 1
        and all(r[-1] for r in later_rows(rows))
    ):
        names = ["", *names]
    if any(names[width:]):
        raise InputError(
            f"{grid.where(grid.head[-1][0])}: found {width:,} fields, but the header has "
            f"{len(names):,}."
        )
    first = at + 1 if at is not None else next(n for n, r in enumerate(rows) if len(r) == width)
    # Rows with no label, such as those of chromosomes and positions, go on with the header.
    start = next((n for n in range(first, len(rows)) if rows[n][0]), first) if names else first
    if start >= len(rows):
        raise InputError(f"{grid.name} has a header but no rows of data.")
    skipped = grid.head[first:start] if names else grid.head[:start]
    notes = tuple(f"{grid.where(line)} was read as part of the heading." for line, _ in skipped)
    header_line = None if at is None else grid.head[at][0]
    titles = grid.head[: start if at is None else at]
    return GridOutline(
        grid, titles, header_line, (names + [""] * width)[:width], grid.head[start:], notes
    )


def _header_among(rows: list[Row], width: int) -> int | None:
    below = [row for row in later_rows(rows) if len(row) == width]
    judged = _edges(width)[1:]
    cells = {column: [row[column] for row in below] for column in judged}
    columns = [n for n in judged if any(cells[n]) and _are_calls(cells[n])] or judged
    scores = []
    for row in rows:
        above = [row[n] for n in columns if n < len(row) and row[n]]
        corner = fold(row[0][:40])
        is_full = 2 * len(above) >= len(columns) and bool(above)
        is_named = (not corner or corner in _NAMING or len(row) == width - 1) and (
            len(set(above)) == len(above) and not _share(above, "fraction")
        )
        # DArT marks the rows above its header with stars.
        if row[0] == "*" or not is_full:
            scores.append(0)
        elif _are_calls(above) and not (is_named and not any(scores)):
            break
        else:
            scores.append(len(set(above)))
    return int(np.argmax(scores)) if any(scores) else None


def call_columns(
    source: Source[Any], outline: GridOutline, about: frozenset[str], first: int = 0
) -> Positions:
    """The run of columns that hold calls, less any whose header is one of the words `about`."""
    width, names = outline.width, outline.names
    edges = _edges(width)
    cells = {n: outline.cells(n) for n in edges}
    fractions = {n: _share(cells[n], "fraction") for n in edges}
    # Among whole codes, a column of fractions is a statistic, unless it is a mean filled in.
    are_whole = np.median(list(fractions.values())) < 0.2
    are_letters = np.median([_share(cells[n], "letters") for n in edges[1:] or edges]) > 0.5
    named = {outline.key} | {
        n for n in edges if fold(names[n]) in about or not (names[n] or any(cells[n]))
    }
    unlike = {
        n
        for n in edges
        if not (_are_calls(cells[n]) or (are_letters and _share(cells[n], "letters") > 0.2))
        or _share(cells[n], *(("whole", "fraction") if are_letters else ("letters",))) > 0.5
        or (are_whole and fractions[n] > 0.5 and len(set(cells[n]) - {"0", "1", "2"}) > 2)
    }
    columns = np.delete(np.arange(width), list(named))
    stated = source.options
    first = outline.position(stated.first) if stated.first else first
    last = outline.position(stated.last) if stated.last else width
    columns = columns[(columns >= first) & (columns <= last)]
    alike = np.flatnonzero(~np.isin(columns, list(unlike)))
    if not len(alike):
        raise InputError(
            f"{outline.grid.name} has no columns of genotypes. Expected PLINK .bed or .raw, VCF, "
            "HapMap, a lab's report, or a table with a row for each individual or marker."
        )
    return columns[0 if first else alike[0] : None if stated.last else alike[-1] + 1]
