"""The formats of genotypes, and the one way to read any of them."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from gpformulas.errors import InputError, counted
from gpformulas.readers.genotypes import blupf90, labs, lists, plink, vcf
from gpformulas.readers.genotypes.grid import grid_of
from gpformulas.readers.genotypes.lines import first_lines
from gpformulas.readers.genotypes.matrix import Genotypes
from gpformulas.readers.genotypes.outline import GridOutline, outline_of
from gpformulas.readers.genotypes.table import Conventions, read_calls
from gpformulas.readers.ids import as_ids, require_unique
from gpformulas.readers.layouts import Reader, reader_for
from gpformulas.readers.numeric_ids import as_arrow
from gpformulas.readers.tables.table import respelt
from gpformulas.sources import Source

View = TypeVar("View")

_TO_CONVERT = re.compile(r"\.(ped|pgen|pvar|psam|bcf|bgen|tped)(\.gz)?$", re.IGNORECASE)


def read_genotypes(source: Source[Any]) -> Genotypes:
    """A plugin's reader may return a DataFrame: individuals by markers, in copies from 0 to 2."""
    if source.path and _TO_CONVERT.search(source.path.name):
        raise InputError(f"{source.path} is in a format that is not read. Use plink2 --make-bed.")
    reader = reader_for(source, "genotypes", source)
    found: Genotypes | pd.DataFrame = reader(source)
    if isinstance(found, pd.DataFrame):
        framed = replace(source, given=found.rename_axis("id"))
        known = Conventions(reader.name, "individuals", "0/1/2", key=0)
        found = read_calls(framed, outline_of(framed), known)
        found = replace(found, name=source.name, layout=reader.name)
    if source.options.zeros or source.options.case:
        found = replace(found, ids=as_ids(respelt(as_arrow(found.ids), source.options).to_pylist()))
        require_unique(found.ids, lambda row: f"{found.name}, individual {row + 1}")
    found = replace(found, alleles=source.options.alleles, option=source.option)
    source.record(
        found.layout,
        ids=found.id_column,
        values=[counted(found.markers.count, "marker")],
        rows=len(found.ids),
        left_out=found.left_out,
        missing=found.no_calls,
        notes=found.notes,
        files=found.files,
    )
    return found


def _start(source: Source[Any]) -> list[bytes]:
    return source.reading.once(first_lines, source.path)


def _file(source: Source[Any]) -> Path:
    if source.path is None:
        raise InputError(
            f"{source.name} must be a file to have the layout {source.options.layout}."
        )
    return source.path


def _format(
    name: str,
    view: Callable[[Source[Any]], View],
    fits: Callable[[View], bool],
    read: Callable[[Source[Any]], Genotypes],
) -> Reader:
    return Reader(name, "genotypes", lambda source: fits(view(source)), read)


def _table(
    name: str,
    fits: Callable[[GridOutline], bool],
    read: Callable[[Source[Any], GridOutline], Genotypes],
) -> Reader:
    return _format(name, outline_of, fits, lambda source: read(source, outline_of(source)))


def _read_table(source: Source[Any]) -> Genotypes:
    return read_calls(source, outline_of(source), Conventions())


READERS = [
    _format(
        "bed", _file, lambda path: bool(plink.fileset(path)), lambda s: plink.read_bed(_file(s))
    ),
    _format("vcf", _start, vcf.is_vcf, lambda s: vcf.read_vcf(_file(s), s.options.ploidy or 2)),
    _format("blupf90", _start, blupf90.is_blupf90, lambda s: blupf90.read_blupf90(_file(s))),
    _format("calls", grid_of, lists.is_list, lambda s: lists.read_list(s, grid_of(s))),
    _table("raw", labs.is_raw, labs.read_raw),
    _table("hapmap", labs.is_hapmap, labs.read_hapmap),
    _table("tassel", labs.is_tassel, labs.read_tassel),
    _table("kasp", labs.is_kasp_grid, labs.read_kasp_grid),
    _table("illumina", labs.is_illumina_matrix, labs.read_illumina_matrix),
    _table("dart", labs.is_dart, labs.read_dart),
    Reader("table", "genotypes", None, _read_table),
]
