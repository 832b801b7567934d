"""A table of calls, as numbers or letters, with a row for each individual or for each marker."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, listing
from gpformulas.matrices import evenly
from gpformulas.readers.genotypes import orientation
from gpformulas.readers.genotypes.coding import Survey, find_coding
from gpformulas.readers.genotypes.evidence import matching, other_ids
from gpformulas.readers.genotypes.matrix import (
    POLYPLOID_SCALE,
    CopiesReader,
    Genotypes,
    MarkerMap,
    without_controls,
)
from gpformulas.readers.genotypes.names import require_one_column_each, require_only_markers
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
from gpformulas.readers.genotypes.parsed import Parsed
from gpformulas.readers.id_column import choose_ids
from gpformulas.readers.ids import Ids, as_ids
from gpformulas.readers.tables import fold
from gpformulas.sources import Source

# A1 and REF may be individuals, but then they do not hold one allele each.
_ALLELE = ("allele", "ref", "alt", "counted", "allele1", "allele2", "a1", "a2")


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
    rows, columns = source.options.rows or known.rows, known.columns
    if columns is None or source.options.first or source.options.last:
        columns = call_columns(source, outline, _about_rows(source, outline, rows))
    parsed = Parsed(source, outline, columns)
    rows = rows or orientation.of(parsed)
    found = (_by_marker if rows == MARKERS else _by_individual)(parsed, known.key)
    marker_names = found.markers.names
    if parsed.letters:
        alleles = parsed.text(outline.find("alleles")) if rows == MARKERS else []
        found = replace(parsed.letters.counted(found, alleles), layout="as letters")
    else:
        found = _decoded(parsed, found, known.coding)
    if not (known.rows or source.options.layout):
        if rows == INDIVIDUALS:
            require_one_column_each(source, marker_names)
        require_only_markers(source, marker_names, are_columns=rows == INDIVIDUALS)

    def in_header(individual: int) -> str:
        return f"{found.name}, column {parsed.columns[individual] + 1}"

    found = replace(found, layout=f"{known.name} with {rows} in rows, {found.layout}")
    return without_controls(found, in_header if rows == MARKERS else parsed.labels.where)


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


def _by_individual(parsed: Parsed, key: int | None) -> Genotypes:
    labels, source = parsed.labels, parsed.source
    is_alone = len(labels.columns) == 1
    if is_alone and len(labels) > 4 and set(labels.text(0)) <= {"-1", "0", "1", "2"}:
        raise InputError(
            f"{labels.name}: the first column holds genotypes, but must hold the individuals' ids."
        )
    if stated := source.options.id or (key is not None and parsed.outline.label(key)):
        column = labels.column(stated)
    else:
        column = labels.columns[0] if is_alone else choose_ids(labels, other_ids(source))
    markers = MarkerMap(len(parsed.names), parsed.names if labels.has_header else [])
    found = _as_stored(parsed, labels.ids(column), markers, parsed.store.take, column, "markers")
    return replace(found, id_column=column, families=parsed.text(parsed.outline.find("FID")))


def _by_marker(parsed: Parsed, key: int | None) -> Genotypes:
    labels, outline = parsed.labels, parsed.outline
    if outline.header_line is None:
        raise InputError(f"{labels.name} has no header with the individuals' ids.")
    names = parsed.text(outline.find(*MARKER) if key is None else key) or labels.text(0).tolist()
    chromosomes, positions, alleles = (
        parsed.text(outline.find(*words)) for words in (CHROMOSOME, POSITION, ("counted", "alt"))
    )
    places = [f"{c}:{p}" for c, p in zip(chromosomes, positions, strict=False)]
    markers = MarkerMap(len(labels), names, places, alleles, [""] * len(alleles))
    ids = as_ids(parsed.names, f"{labels.name}, the individuals in the header")
    found = _as_stored(parsed, ids, markers, parsed.store.turned, labels.columns[0], "individuals")
    return replace(found, id_column=f"header, {outline.grid.line(outline.header_line)}")


def _as_stored(
    parsed: Parsed, ids: Ids, markers: MarkerMap, stored: CopiesReader, key: str, across: str
) -> Genotypes:
    """With the codes that the table has, which are not yet copies."""
    labels = parsed.labels
    unused = [name for name in labels.columns if name != key]
    note = [f"{labels.name}: not taken for {across}: {listing(unused)}."] * bool(unused)
    return Genotypes(
        labels.name,
        "a table",
        ids,
        markers,
        stored,
        (*parsed.outline.notes, *labels.notes, *note),
        left_out={"closing rows": len(labels.summary_lines), "other columns": len(unused)},
    )


def _decoded(parsed: Parsed, found: Genotypes, usual: str) -> Genotypes:
    """With numbers as copies, and their coding as its layout."""
    options, store = parsed.source.options, parsed.store
    survey = Survey(options.ploidy or 2, list(map(parsed.outline.label, parsed.columns.tolist())))
    for band in store.bands():
        survey.add(store.band(band), parsed.where(parsed.labels.lines[band]))
    sample = found.read(evenly(len(found.ids), 500), evenly(found.markers.count, 3000))
    coding = find_coding(parsed.source, survey, sample, usual)
    no_calls = (*map(str, coding.no_calls), *options.no_call)
    note = [f"{found.name}: {listing(no_calls)} was read as a missing call."] * bool(no_calls)
    note += [f"{found.name}: {POLYPLOID_SCALE}."] * (coding.highest > 2)
    return replace(
        found,
        layout=coding.words,
        codes=lambda individuals, markers: coding.copies(found.read(individuals, markers)),
        remarks=(*found.remarks, *note),
        no_calls=no_calls,
    )
