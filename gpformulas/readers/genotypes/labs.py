"""Tables of calls that a program or a lab writes in a form of its own."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from gpformulas.errors import InputError, listing
from gpformulas.readers.genotypes.evidence import matching, other_ids
from gpformulas.readers.genotypes.matrix import Copies, Genotypes, MarkerMap
from gpformulas.readers.genotypes.orientation import INDIVIDUALS, MARKERS
from gpformulas.readers.genotypes.outline import ABOUT_MARKER, GridOutline, call_columns
from gpformulas.readers.genotypes.store import Selection
from gpformulas.readers.genotypes.table import Conventions, read_calls
from gpformulas.readers.tables import fold
from gpformulas.sources import Source

_RAW = ["fid", "iid", "pat", "mat", "sex", "phenotype"]
_RAW_MARKER = re.compile(r"(.+)_([^_(]+)(?:\(/(.+)\))?")
_HAPMAP_COLUMNS = 11
_DART_NAME = re.compile(r"\d+\|F\|0")
_DART_COLUMN = re.compile(
    r"(allele|clone)id|.*sequence.*|snpposition|(oneratio|freq|pic|avgcount|avgpic|repavg).*"
    r"|reproducibility|(avg|stdev)readdepth|qpmr|(chrom|aln).*"
)


def is_raw(outline: GridOutline) -> bool:
    return list(map(fold, outline.names[:6])) == _RAW


def read_raw(source: Source[Any], outline: GridOutline) -> Genotypes:
    """PLINK's --recode A. With AD, each marker is followed by its dominance code."""
    columns, names, counted_alleles, others = [], [], [], []
    for column, header in enumerate(outline.names[6:], 6):
        match = _RAW_MARKER.fullmatch(header)
        name, allele, other = match.groups("") if match else (header, "", "")
        if header and allele != "HET":
            columns.append(column)
            names.append(name)
            counted_alleles.append(allele)
            others.append(other)
    if not columns:
        raise InputError(f"{source.name} has no columns of genotypes.")
    known = Conventions("PLINK .raw", INDIVIDUALS, "0/1/2", np.array(columns), key=1)
    found = read_calls(source, outline, known)
    markers = MarkerMap(len(names), names, (), counted_alleles, others)
    return replace(found, layout=known.name, markers=markers)


def is_hapmap(outline: GridOutline) -> bool:
    return [fold(name) for name in outline.names[1:5:3]] == ["alleles", "strand"]


def read_hapmap(source: Source[Any], outline: GridOutline) -> Genotypes:
    names = outline.names
    if len(names) <= _HAPMAP_COLUMNS or fold(names[_HAPMAP_COLUMNS - 1]) != "qccode":
        raise InputError(
            f"{source.name}: expected HapMap's eleven columns, from rs# to QCcode, and then "
            f"the individuals, but the header starts {' '.join(names[:12])}."
        )
    columns = np.array([n for n in range(_HAPMAP_COLUMNS, len(names)) if names[n]])
    found = read_calls(source, outline, Conventions("HapMap", MARKERS, "", columns, key=0))
    return replace(found, layout="HapMap")


def is_tassel(outline: GridOutline) -> bool:
    return outline.names[0].lower() == "<marker>"


def read_tassel(source: Source[Any], outline: GridOutline) -> Genotypes:
    """<Marker> names the header, and not the column below it."""
    return read_calls(source, outline, Conventions("TASSEL's numeric file", INDIVIDUALS, key=0))


def is_kasp_grid(outline: GridOutline) -> bool:
    return fold(outline.names[0]) in ("dnaassay", "samplenamelabid")


def read_kasp_grid(source: Source[Any], outline: GridOutline) -> Genotypes:
    return read_calls(source, outline, Conventions("a KASP grid", INDIVIDUALS))


def is_illumina_matrix(outline: GridOutline) -> bool:
    return outline.has_title(r"\[Data\]")


def read_illumina_matrix(source: Source[Any], outline: GridOutline) -> Genotypes:
    if outline.find("Sample ID", "Sample Name") is not None:
        raise InputError(
            f"{source.name} has a line for each sample and marker, so it needs the columns SNP "
            f"Name, Allele1 and Allele2. Its header is {listing(outline.names, 12)}."
        )
    return read_calls(source, outline, Conventions("an Illumina final report", MARKERS, key=0))


def is_dart(outline: GridOutline) -> bool:
    has_names = all(map(_DART_NAME.match, outline.cells(0)))
    return has_names or outline.has_title(r"\* ") or outline.find("AlleleID", "CloneID") is not None


def read_dart(source: Source[Any], outline: GridOutline) -> Genotypes:
    """DArTseq in one row a marker or in two, SilicoDArT, and DArTag's dosages."""
    stars = [row for _, row in outline.titles if row[0] == "*" and len(row) >= outline.width]
    if stars:
        first = max(n for n, cell in enumerate(stars[0]) if cell == "*") + 1
        outline = _with_sample_names(source, outline, stars, first)
        columns = call_columns(source, outline, frozenset(), first)
    else:
        own = filter(_DART_COLUMN.fullmatch, map(fold, outline.names[:60]))
        columns = call_columns(source, outline, ABOUT_MARKER | set(own))
    is_dosage = outline.find("MarkerID") == 0 and outline.find("AlleleID", "CloneID") is None
    coding = "0/1/2" if is_dosage and stars else "dart" if stars else "dart?"
    known = Conventions("a DArT report", MARKERS, coding, columns, key=0)
    found = read_calls(source, outline, known)
    pairs = _pairs(found) if "0/1 " in found.layout else None
    return found if pairs is None else _from_two_rows(found, pairs)


def _with_sample_names(
    source: Source[Any], outline: GridOutline, stars: list[list[str]], first: int
) -> GridOutline:
    """DArTag heads each column with its own number, and has the sample's name in the row above."""
    if source.options.header_line is not None:
        return outline
    own, above = outline.names[first:], stars[-1][first : outline.width]
    known = other_ids(source)
    by_header, by_above = matching(own, known), matching(above, known)
    are_names = all(map(str.isdigit, own)) and not all(map(str.isdigit, above))
    if by_above > by_header or (not by_header and are_names and len(set(above)) > len(above) / 2):
        line = max(line for line, row in outline.titles if row[0] == "*")
        return replace(outline, names=outline.names[:first] + above, header_line=line)
    return outline


def _pairs(found: Genotypes) -> dict[str, list[int]] | None:
    """The two rows of each marker, named as 10|F|0--5:A>G and 10|F|0-5:A>G-5:A>G are."""
    rows = defaultdict(list)
    for row, name in enumerate(found.markers.names):
        rows[re.sub("-.*-", "-", name)].append(row)
    odd = [name for name, its in rows.items() if len(its) != 2]
    if 2 * len(odd) > len(rows):
        return None
    if odd:
        raise InputError(
            f"{found.name} has two rows for each marker, one for each allele, but "
            f"{len(rows[odd[0]])} for {found.markers.names[rows[odd[0]][0]]}."
        )
    return rows


def _from_two_rows(found: Genotypes, pairs: dict[str, list[int]]) -> Genotypes:
    """Each row says whether an allele is there. The second is counted, as in one row."""
    names = found.markers.names
    ordered = [sorted(rows, key=lambda row: "--" not in names[row]) for rows in pairs.values()]
    reference, other = np.array(ordered).T

    def codes(individuals: Selection, markers: Selection) -> Copies:
        first, second = (found.read(individuals, rows[markers]) for rows in (reference, other))
        with np.errstate(invalid="ignore"):
            return 2 * second / (first + second)

    markers = MarkerMap(len(other), [names[row] for row in other])
    return replace(
        found, layout="a DArT report with two rows a marker", markers=markers, codes=codes
    )
