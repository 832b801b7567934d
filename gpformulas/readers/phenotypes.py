"""Phenotypes as people keep them: a row per record, with any number of records for an id."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gpformulas.array_types import Floats, Mask, Positions
from gpformulas.errors import InputError, listing, option, suggestion
from gpformulas.inputs.tables import PhenotypesOptions
from gpformulas.readers.dates import read_dates
from gpformulas.readers.evidence import keyed_table, record_table, table_of
from gpformulas.readers.ids import Ids
from gpformulas.readers.strays import find_strays
from gpformulas.readers.tables import Table, fold
from gpformulas.readers.trait_columns import trait_columns
from gpformulas.readers.values import (
    ALL,
    NO_VALUE,
    Codes,
    Measured,
    check_values,
    read_values,
    words_among,
)
from gpformulas.sources import Source

_NO_LEVEL = ("-999", "-9999", "-99999", "-999999", "-999.9", "-999.99")
# A herd or a season, a point, and a year; or the other way round.
_LEVEL_AND_YEAR = r"\d+[.,](19|20)\d\d|(19|20)\d\d[.,]\d\d?"
# Up to the first count, numbers are levels; past the second, or with rare values, a measurement.
_FEW_LEVELS, _MANY_LEVELS = 10, 30


@dataclass(frozen=True)
class Phenotypes:
    """Each trait has a value for every row of `table`, NaN where it is missing.

    In a long table, `own_rows` marks the rows of `value_column` that are about each trait.
    """

    source: Source[Any]
    table: Table
    ids: Ids
    codes: Codes
    traits: dict[str, Floats] = field(default_factory=dict)
    own_rows: dict[str, Mask] = field(default_factory=dict)
    value_column: str | None = None

    @property
    def no_value(self) -> tuple[str, ...]:
        return (*NO_VALUE, *self.codes.missing)

    @property
    def has_value(self) -> Mask:
        """The rows with a value of any trait."""
        return np.asarray(np.any([~np.isnan(values) for values in self.traits.values()], axis=0))

    def cells(self) -> dict[str, Mask]:
        """The columns that the traits were read from, each with its rows."""
        if self.value_column:
            return {self.value_column: np.any(list(self.own_rows.values()), axis=0)}
        return {trait: np.ones(len(self.table), bool) for trait in self.traits}

    def labels(self, column: str) -> Ids:
        """A column of classes, such as herds, with "" where the class is missing."""
        labels = self.table.ids(column, allow_empty=True)
        # "None" and "ND" are likelier to be a treatment and a place than gaps.
        gaps = {code.lower() for code in (*_but_zero(self.no_value), *_NO_LEVEL)} - {"none", "nd"}
        return labels.where(~labels.str.lower().isin(gaps), "")

    def levels(self, column: str) -> Ids:
        """`labels` of an effect to be fitted by levels, unless they look like a measurement."""
        labels = self.labels(column)
        counts = labels[labels != ""].value_counts(sort=False)
        found = counts.index
        decimals = found[found.str.fullmatch(r"-?\d*[.,]\d+")]
        is_spread = len(found) > _FEW_LEVELS and (len(found) > _MANY_LEVELS or counts.min() < 3)
        is_measured = is_spread and len(decimals) and self.table.is_numeric(column)
        is_stated = fold(column) in map(fold, self.source.options.levels)
        if is_measured and not (is_stated or decimals.str.fullmatch(_LEVEL_AND_YEAR).all()):
            raise InputError(
                f"{self.table.name}: {column} has {len(found):,} values such as "
                f"{listing(decimals[:3])}, and looks like a measurement. For a regression on it, "
                f"give {option('covariate', column)} instead. If each value is a level, add "
                f"{self.source.option('levels', column)}."
            )
        return labels

    def numbers(self, column: str) -> Floats:
        """A covariate, with NaN where it is missing. A 0 is that only if it also lies far out."""
        others = _but_zero(self.codes.missing)
        values = self.table.numbers(column, (*NO_VALUE, *others))
        codes = self.codes if 0 in find_strays(values) else replace(self.codes, missing=others)
        found = read_values(self.table, column, codes)
        self.source.reading.note(*found.notes(f"{self.table.name}, {column}"))
        return found.values

    def years(self, column: str, rows: Positions) -> Floats:
        """Of dates, the year in each; of other numbers, such as generations or 20231, those."""
        return read_dates(self.table.take(rows), column).periods()


def read_phenotypes(source: Source[PhenotypesOptions]) -> Phenotypes:
    """The traits named, or else every numeric column that does not describe the record."""
    table, own = table_of(source), source.options
    if _is_plinks(table):
        table = replace(table, key=table.key or table.columns[1])
        own = replace(own, missing=(*own.missing, "-9"))
    described_by = (*own.described_by, *table.columns[: _is_plinks(table)])
    codes = Codes(own.missing, own.keep)
    return phenotypes_in(source, keyed_table(source, table), own.trait, described_by, codes)


def phenotypes_in(
    source: Source[Any],
    table: Table,
    traits: Sequence[str],
    described_by: Collection[str],
    codes: Codes,
    value_names: Sequence[str] = ("phenotype", "y"),
) -> Phenotypes:
    """Read a table of records. A long one may call its column of values by `value_names`."""
    found = Phenotypes(source, table, table.ids(table.id_column()), codes)
    used = {table.id_column(), *map(table.column, described_by)}
    kind = table.find("trait", "variable", "observationVariableName")
    value = table.find(*value_names, "value")
    if kind and value and kind not in used and not table.is_numeric(kind):
        found = replace(found, value_column=value)
        measured, notes = _unstacked(found, kind, value, traits), []
    else:
        columns = trait_columns(table, traits, used, found.no_value)
        if clash := [column for column in columns if column in used]:
            raise InputError(
                f"{table.name}: {clash[0]} cannot be a trait and have another use too."
            )
        measured = {column: read_values(table, column, codes) for column in columns}
        notes = [] if traits else _passed_over(table, columns, used)
    for name, each in measured.items():
        found.traits[name] = each.values
        notes += each.notes(f"{table.name}, {name}")
    empty = int((~found.has_value).sum())
    record_table(
        source,
        table,
        values=measured,
        rows=len(table) - empty,
        left_out={"without a value": empty},
        missing=dict.fromkeys(code for each in measured.values() for code in each.codes),
        notes=notes,
    )
    return found


def _is_plinks(table: Table) -> bool:
    """PLINK's and GCTA's files have the family before the id, and -9 for no value."""
    if len(table.columns) < 3:
        return False
    if table.has_header:
        return [fold(name) for name in table.columns[:2]] == ["fid", "iid"]
    named_so = table.path is not None and {".phen", ".pheno"} & set(table.path.suffixes)
    return bool(named_so) or table.text(0).equals(table.text(1))


def _passed_over(table: Table, traits: list[str], used: Collection[str]) -> list[str]:
    others = [name for name in table.columns if name not in used and name not in traits]
    note = (
        f"{table.name}: took {listing(traits)} as the trait{'s' * (len(traits) > 1)}, and not "
        f"{listing(others)}. Choose with {table.spell('trait')}."
    )
    return [note] if others else []


def _unstacked(
    found: Phenotypes, kind: str, value: str, wanted: Sequence[str]
) -> dict[str, Measured]:
    """The traits of a long table, whose column `kind` says which trait each row holds."""
    table = found.table
    names, values = (
        table.ids(kind),
        table.numbers(value, (*NO_VALUE, *words_among(found.codes.missing))),
    )
    present, measured = list(names.unique()), {}
    for trait in present if list(wanted) in ([], [ALL]) else wanted:
        if trait not in present:
            raise InputError(
                f"{table.name} has no trait {trait} in its column {kind}, which holds "
                f"{listing(present, 20)}.{suggestion(trait, present)}"
            )
        found.own_rows[trait] = np.asarray(names == trait)
        own = np.where(found.own_rows[trait], values, np.nan)
        measured[trait] = check_values(own, table, trait, found.codes)
    return measured


def _but_zero(codes: Collection[str]) -> list[str]:
    """Outside a trait, 0 is a sex, a fold or a generation."""
    return [code for code in codes if not re.fullmatch(r"0+([.,]0*)?", code)]
