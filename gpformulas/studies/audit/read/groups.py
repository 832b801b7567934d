"""What the animal table says of each animal: its groups, and its year of birth."""

from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, option
from gpformulas.readers.animals import read_animals
from gpformulas.readers.dates import read_dates
from gpformulas.readers.ids import Ids, lookalikes, positions, spelt_alike
from gpformulas.readers.layouts import reader_for
from gpformulas.readers.tables import MISSING, Table, fold
from gpformulas.sources import Source
from gpformulas.studies.audit.read.joining import Joined, at
from gpformulas.studies.audit.read.pairs import Pair
from gpformulas.studies.audit.read.selection import animal_table

MOST_GROUPS = 200
UNKNOWN = "unknown"
GENOTYPED = "genotyped"

_BIRTH = ("birthyear", "yearofbirth", "yob", "born", "birthdate", "dateofbirth", "dob", "year")


def read_genotyped(source: Source[Any]) -> Ids:
    """The ids in a genotype file of any format, or in a list."""
    # Few audits need these readers, and all would wait for them.
    from gpformulas.readers.genotypes import read_genotypes
    from gpformulas.readers.genotypes.evidence import has_calls

    if isinstance(source.given, list | tuple | set | range | pd.Series | pd.Index | np.ndarray):
        return read_animals(source)
    is_list = reader_for(source, "genotypes", source).name == "table" and not has_calls(source)
    return read_animals(source) if is_list else read_genotypes(source).ids


def group_columns(ids: Ids, pair: Pair) -> pd.DataFrame:
    """Each animal's level in each `by` column, or in each crossing of columns."""
    wanted = [_parts(column, pair) for column in pair.settings.by]
    if pair.settings.genotyped and not any(fold(c) == GENOTYPED for each in wanted for c in each):
        wanted.append([GENOTYPED])
    groups = pd.DataFrame(index=ids)
    for columns in wanted:
        names, levels = zip(*(_levels(ids, column, pair) for column in columns), strict=True)
        name, crossed = ":".join(names), reduce(lambda a, b: a + ":" + b, levels)
        if crossed.nunique() > MOST_GROUPS:
            raise InputError(
                f"{option('by', name)} would split the focal animals into {crossed.nunique():,} "
                f"groups, and the limit is {MOST_GROUPS}. Choose a column such as birth year or "
                "sex."
            )
        groups[name] = crossed.array
    return groups


def _parts(column: str, pair: Pair) -> list[str]:
    is_one = pair.settings.animals and column in pair.read("animals").columns
    return [column] if is_one else [part.strip() for part in column.split(":")]


def _levels(ids: Ids, column: str, pair: Pair) -> "tuple[str, pd.Series[Any]]":
    if fold(column) == GENOTYPED and (source := pair.settings.genotyped):
        listed = pair.read(GENOTYPED)
        found = positions(ids, listed) >= 0
        if (doubt := lookalikes(ids[~found], listed)) or not found.any():
            missed = "Some focal animals seem to be" if doubt else "Every focal animal is"
            raise InputError(f"{missed} missing from {source.name}. {doubt}".strip())
        return GENOTYPED, pd.Series(np.where(found, "yes", "no"))
    table, listed = animal_table(pair, option("by", column))
    rows = positions(ids, listed)
    levels = table.ids(column, allow_empty=True)[rows]
    levels = levels.where((rows >= 0) & ~levels.str.lower().isin(MISSING), UNKNOWN)
    return table.columns[table.position(column)], spelt_alike(levels)


def birth_years(joined: Joined, pair: Pair) -> Floats | None:
    """For each row of the partial run, from the column that was named or that is headed so."""
    stated = pair.settings.birth
    if not (stated or pair.settings.animals):
        return None
    table, listed = animal_table(pair, option("birth", stated))
    if (years := pair.reading.once(_years, table, stated)) is None:
        return None
    return at(years, pair.reading.once(positions, joined.ids, listed))


def _years(table: Table, stated: str | None) -> Floats | None:
    if stated:
        return read_dates(table, stated).years()
    # Nobody asked for this column, so what is in it must not stop the audit.
    with suppress(InputError):
        return read_dates(table, column).years() if (column := table.find(*_BIRTH)) else None
    return None
