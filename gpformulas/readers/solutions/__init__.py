"""Breeding values by original id, from a solver's own file or from any table."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from gpformulas.errors import InputError, PluginError, counted
from gpformulas.inputs.solutions import RunOptions
from gpformulas.options import Input, Option
from gpformulas.readers.evidence import require_same_spelling
from gpformulas.readers.ids import is_group, positions
from gpformulas.readers.layouts import Reader, reader_for
from gpformulas.readers.solutions import asreml, blupf90, dmu, gcta, hiblup, mix99, plain, wombat
from gpformulas.readers.solutions.checks import checked
from gpformulas.readers.solutions.families import pedigree_beside, require_own_ids
from gpformulas.readers.solutions.file import RunFile
from gpformulas.readers.solutions.run import Solutions
from gpformulas.readers.tables import Table
from gpformulas.readers.values import Codes
from gpformulas.reading import read_input
from gpformulas.sources import Source

__all__ = ["READERS", "RunFile", "Solutions", "read", "try_reader"]


def _by_table(recognises: Callable[[Table], bool]) -> Callable[[RunFile], bool]:
    return lambda file: file.is_table and recognises(file.table)


# The first that recognises a file reads it, so the more particular come first.
READERS = [
    Reader("wombat", "solutions", wombat.recognises, wombat.read),
    Reader("asreml", "solutions", _by_table(asreml.recognises), asreml.read),
    Reader("hiblup", "solutions", _by_table(hiblup.recognises), hiblup.read),
    Reader("gcta", "solutions", _by_table(gcta.recognises), gcta.read),
    Reader("dmu", "solutions", _by_table(dmu.recognises), dmu.read),
    Reader("blupf90", "solutions", _by_table(blupf90.recognises), blupf90.read),
    Reader("mix99", "solutions", _by_table(mix99.recognises), mix99.read),
    Reader("table", "solutions", None, plain.read),
]


def read(source: Source[RunOptions]) -> Solutions:
    """Read one run, or stop and list the choices where the effect or the trait is in doubt."""
    file = RunFile.of(source)
    solutions = _read_as(reader_for(source, "solutions", file), file)
    require_own_ids(solutions, source, _other_models(source))
    return solutions


def _other_models(source: Source[RunOptions]) -> Iterator[Solutions]:
    """The runs given beside this one, unchecked. One that cannot be read is refused in its turn."""
    for other in source.others():
        if other.setting == source.setting:
            with suppress(InputError):
                file = RunFile.of(other).asking(trait=source.options.trait)
                yield reader_for(other, "solutions", file)(file)


def try_reader(reader: Reader, given: Any, **stated: Any) -> Solutions:
    """Read a file with a layout that need not be registered yet, as its author's test does."""

    def read_it(source: Source[RunOptions]) -> Solutions:
        if reader.recognises and not reader.recognises(RunFile.of(source)):
            raise InputError(f"The reader {reader.name} does not recognise {source.name}.")
        return _read_as(reader, RunFile.of(source))

    kind = Annotated[Solutions, Option("A run"), Input(read_it, RunOptions)]
    solutions: Solutions = read_input(kind, given, "run", **stated)
    return solutions


def _read_as(reader: Reader, file: RunFile) -> Solutions:
    source = file.source
    solutions: object = reader(file)
    if not isinstance(solutions, Solutions):
        raise PluginError(f"The reader {reader.name} must return file.wide() or file.stacked().")
    table, stated = solutions.table, source.options
    solutions = _without_groups(solutions, source)
    require_same_spelling(source, solutions.ids)
    solutions, codes = checked(solutions, Codes(stated.missing, stated.keep))
    notes = [*table.notes, *solutions.notes]
    if solutions.groups:
        notes.append(f"{table.name}: {counted(solutions.groups, 'parent group')} left out.")
    solutions = replace(
        solutions,
        name=table.name,
        layout=solutions.layout or reader.name,
        paths=tuple(dict.fromkeys(path for path in (source.path, *solutions.paths) if path)),
        notes=tuple(notes),
    )
    precision = {
        "reliabilities": solutions.reliabilities,
        "accuracies": solutions.accuracies,
        "standard errors": solutions.standard_errors,
    }
    source.record(
        ", ".join(filter(None, [solutions.layout, table.form])),
        ids=solutions.ids_from,
        values=[*solutions.values, *(what for what, columns in precision.items() if columns)],
        rows=len(solutions.ids),
        left_out={**table.left_out, "parent groups": solutions.groups},
        missing=codes,
        notes=notes,
        files=solutions.paths,
    )
    return solutions


def _without_groups(solutions: Solutions, source: Source[RunOptions]) -> Solutions:
    """Groups have negative numbers, or are the pedigree's, or are the first rows as stated."""
    group = is_group(solutions.ids)
    group[: source.options.groups or 0] = True
    if (pedigree := pedigree_beside(source)) and len(pedigree.groups):
        group |= positions(solutions.ids, pedigree.groups) >= 0
    return solutions.without_groups(group)
