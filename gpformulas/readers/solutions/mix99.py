"""MiX99 and MiXBLUP: Solani holds id, progeny, data rows, then a column for each solution."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.errors import InputError
from gpformulas.readers.ids import positions
from gpformulas.readers.solutions.file import RunFile
from gpformulas.readers.solutions.run import Solutions
from gpformulas.readers.tables import Table, read_table

_FIRST_VALUE = 3


def recognises(table: Table) -> bool:
    return (
        not table.has_header
        and len(table.columns) > _FIRST_VALUE
        and table.are_counts(1, 2)
        and (table.separator == " " or "solani" in table.name.lower())
    )


def read(file: RunFile) -> Solutions:
    table = file.table
    table.require_columns(_FIRST_VALUE + 1, "a Solani file")
    path = table.path or Path(table.name)
    if "relani" in path.name.lower():
        raise InputError(f"{table.name} holds reliabilities. Give the Solani file beside it.")
    if re.match(r"solani_(peek|1?\d00\.)", path.name.lower()):
        raise InputError(
            f"{table.name} is named as if written before convergence. Give the final Solani."
        )
    # Where ids are alphanumeric, MiXBLUP's Solani.txt has internal codes, and Solani.out the ids.
    may_be_coded = bool(table.path) and "solani" in path.name.lower() and ".txt" in path.suffixes
    notes: tuple[str, ...] = ()
    if may_be_coded and (twin := _twin(table, path)):
        table, may_be_coded = twin, False
        notes = (f"{path} may hold internal codes, so {twin.name} was read instead.",)
    file = file.holding(table)
    columns = file.choose_columns(range(_FIRST_VALUE, len(table.columns)))
    solutions = replace(
        file.wide(0, columns),
        records=_if_it_varies(table.numbers(2)),
        layout="MiX99 or MiXBLUP Solani",
        paths=(table.path,) if table.path else (),
        notes=notes,
        may_be_coded=may_be_coded,
    )
    return _with_reliabilities(solutions, table, columns)


def _twin(table: Table, path: Path) -> Table | None:
    """The Solani.out of the same run, if it is beside this Solani.txt."""
    stem = path.name.removesuffix(".gz").replace(".txt", ".out")
    twin = next(
        (p for p in (path.with_name(stem), path.with_name(f"{stem}.gz")) if p.is_file()), None
    )
    if twin is None:
        if path.with_name("code.inp").is_file():
            raise InputError(
                f"{path} has a code.inp beside it, so its first column holds MiXBLUP's internal "
                "codes, not ids. Give the run's Solani.out."
            )
        return None
    original = read_table(twin)
    original.require_columns(_FIRST_VALUE + 1, "a Solani file")
    coded, named = (np.sort(run.numbers(_FIRST_VALUE)) for run in (table, original))
    if not np.array_equal(coded, named):
        raise InputError(
            f"{path} and {twin.name} beside it hold different solutions, so they come from "
            f"different runs. Give {twin.name} or move it away."
        )
    return original


def _with_reliabilities(solutions: Solutions, table: Table, columns: dict[str, int]) -> Solutions:
    if table.path is None or "Solani" not in table.path.name:
        return solutions
    path = table.path.with_name(table.path.name.replace("Solani", "Relani"))
    if not path.is_file():
        return solutions
    relani = read_table(path)
    rows = positions(solutions.ids, relani.ids(0))
    if len(relani.columns) == len(table.columns):
        found = {trait: relani.numbers(column) for trait, column in columns.items()}
        if all(((values >= 0) & (values <= 1)).all() for values in found.values()):
            aligned = {trait: np.append(values, np.nan)[rows] for trait, values in found.items()}
            return replace(solutions, reliabilities=aligned, paths=(*solutions.paths, path))
    note = f"{path} was not used: it does not hold a reliability from 0 to 1 for each solution."
    return replace(solutions, notes=(*solutions.notes, note))


def _if_it_varies(counts: Floats) -> Floats | None:
    """One row for every animal means that rows without a phenotype were counted too."""
    return counts if np.ptp(counts) else None
