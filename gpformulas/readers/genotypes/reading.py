"""The formats of genotypes, and the one way to read any of them."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from gpformulas.errors import InputError, counted
from gpformulas.readers.genotypes import blupf90, labs, lists, plink, vcf
from gpformulas.readers.genotypes.matrix import Genotypes
from gpformulas.readers.genotypes.outline import GridOutline, outline_of
from gpformulas.readers.genotypes.table import Conventions, read_calls
from gpformulas.readers.ids import as_ids, require_unique
from gpformulas.readers.layouts import Reader, reader_for
from gpformulas.readers.numeric_ids import as_arrow
from gpformulas.readers.tables.table import respelt
from gpformulas.sources import Source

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


def _by_outline(
    name: str,
    fits: Callable[[GridOutline], bool] | None,
    read: Callable[[Source[Any], GridOutline], Genotypes],
) -> Reader:
    recognises = (lambda source: fits(outline_of(source))) if fits else None
    return Reader(name, "genotypes", recognises, lambda source: read(source, outline_of(source)))


READERS = [
    Reader("bed", "genotypes", plink.is_bed, plink.read_bed),
    Reader("vcf", "genotypes", vcf.is_vcf, vcf.read_vcf),
    Reader("blupf90", "genotypes", blupf90.is_blupf90, blupf90.read_blupf90),
    Reader("calls", "genotypes", lists.is_list, lists.read_list),
    _by_outline("raw", labs.is_raw, labs.read_raw),
    _by_outline("hapmap", labs.is_hapmap, labs.read_hapmap),
    _by_outline("tassel", labs.is_tassel, labs.read_tassel),
    _by_outline("kasp", labs.is_kasp_grid, labs.read_kasp_grid),
    _by_outline("illumina", labs.is_illumina_matrix, labs.read_illumina_matrix),
    _by_outline("dart", labs.is_dart, labs.read_dart),
    _by_outline("table", None, lambda source, outline: read_calls(source, outline, Conventions())),
]
