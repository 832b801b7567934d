"""A trait's column in a file of true values, phenotypes, records or reliabilities."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.readers.evidence import keyed_table, record_table
from gpformulas.readers.ids import Ids, lookalikes, positions, require_unique
from gpformulas.readers.solutions.checks import check_shares
from gpformulas.readers.tables import Table, fold
from gpformulas.readers.tables.words import DESCRIPTIONS, ID
from gpformulas.readers.values import ALL, Codes, read_values
from gpformulas.sources import Source
from gpformulas.studies.audit.options import Settings
from gpformulas.studies.audit.read.joining import Joined, at
from gpformulas.studies.audit.read.kinds import as_ebvs
from gpformulas.studies.audit.read.pairs import Pair

# For each setting that names a column, the headers that mean it whatever the trait.
_USUAL_NAMES = {
    "true_column": ("tbv", "true", "true_value", "true_bv", "qtl"),
    "phenotype_column": ("corrected", "phenotype", "phen", "yd"),
    "record_column": ("phenotype", "phen", "value"),
    "weight_column": ("edc", "erc", "weight"),
    "reliability_column": ("reliability", "rel", "accuracy", "acc"),
}


class ValueTable:
    """Ids, and a column of values for one trait or for each."""

    def __init__(self, source: Source[Any]) -> None:
        self.source = source
        self.table = keyed_table(source)
        self.id_column = self.table.id_column()
        self.ids = self.table.ids(self.id_column)

    @cached_property
    def unique_ids(self) -> Ids:
        require_unique(self.ids, self.table.where)
        return self.ids


@dataclass(frozen=True, eq=False)
class Column:
    """A value for each row of a table, NaN where there is none."""

    within: ValueTable
    name: str
    values: Floats

    @property
    def table(self) -> Table:
        return self.within.table

    def of(self, ids: Ids) -> Floats:
        """These animals' values, where the table has one row for each animal."""
        return at(self.values, positions(ids, self.within.unique_ids))


def read_column(setting: str, chooser: str, pair: Pair, *, are_shares: bool = False) -> Column:
    """From the file in `setting`, the column that `chooser` names or that must be meant."""
    within: ValueTable = pair.read(setting)
    table = within.table
    if table.find("level") and table.find("solution"):
        raise InputError(
            f"{table.name} is by BLUPF90's level numbers, and {option(setting)} needs original "
            f"ids. Give such a file as {option('partial')} or {option('whole')}, which read its "
            "reliabilities too."
        )
    name = _choose(within, chooser, pair.settings)
    source = within.source
    missing = (*source.options.missing, *pair.settings.missing)
    if not are_shares:
        read = read_values(table, name, Codes(missing, source.options.keep))
    else:
        # The codes for no record, such as 0, are real reliabilities.
        own = Codes(source.options.missing, source.options.keep)
        read = check_shares(
            read_values(table, name, Codes(own.missing, [ALL])).values, table, name, own
        )
    empty = int(np.isnan(read.values).sum())
    left_out = {"without a value": empty}
    record_table(
        source, table, values=[name], rows=len(table) - empty, left_out=left_out, missing=read.codes
    )
    return Column(within, name, read.values)


def _choose(within: ValueTable, chooser: str, settings: Settings) -> str:
    table = within.table
    if wanted := getattr(settings, chooser):
        by_number = wanted.isdigit() and not table.has_header
        return table.columns[table.position(f"column {wanted}" if by_number else wanted)]
    usual = _USUAL_NAMES[chooser]
    traits = [name for name in (settings.name, settings.trait) if name]
    marked = [name for t in traits for word in usual for name in (t + word, word + t)]
    # Beside "tbv" or "rel", a column with the trait's bare name holds its EBVs.
    if found := table.has_header and table.find(*marked, *usual, *traits):
        return found
    others = [name for name in table.columns if name != within.id_column]
    numeric = [n for n in others if table.is_numeric(n) and fold(n) not in (*ID, *DESCRIPTIONS)]
    if len(numeric) != 1:
        raise InputError(
            f"{table.name} does not say which column is for {settings.name}. Its columns are "
            f"{listing(table.columns, 20)}. Name one with {option(chooser)}."
        )
    return numeric[0]


class OtherValues:
    """The focal animals' pedigree EBVs, true values and phenotypes. NaN is no value."""

    def __init__(self, pair: Pair, joined: Joined) -> None:
        self._pair, self._joined = pair, joined
        self.values: dict[str, Floats] = {}
        self.columns_read: dict[str, Any] = {}
        self.all_phenotypes: Floats | None = None
        self.notes: list[str] = []
        if pair.settings.pedigree_ebv is not None:
            self._run("pedigree_ebv")
        self.pedigree_whole: Floats | None = None
        if pair.settings.pedigree_whole is not None:
            self._run("pedigree_whole")
            self.pedigree_whole = self.values.pop("pedigree_whole")
        if pair.settings.true is not None:
            true = self._column("true", "true", "true_column", "true value")
            self.values["true"] -= self._shift_from_base(true)
        if pair.settings.phenotypes is not None:
            phenotypes = self._column("phenotype", "phenotypes", "phenotype_column", "phenotype")
            self.all_phenotypes = phenotypes.values

    def _run(self, setting: str) -> None:
        run = as_ebvs(self._pair.other_run(setting), self._pair)
        self._keep(setting, run.values, run.solutions.ids, f"EBV in {run.solutions.name}")

    def _column(self, role: str, setting: str, chooser: str, noun: str) -> Column:
        column = read_column(setting, chooser, self._pair)
        self.columns_read[chooser] = column.name
        ids = column.within.unique_ids
        self._keep(role, column.values, ids, f"{noun} in {column.table.name}")
        return column

    def _keep(self, role: str, values: Floats, ids: Ids, what: str) -> None:
        focal = self._joined.focal_ids
        rows = positions(focal, ids)
        self.values[role] = at(values, rows)
        absent, doubt = focal[np.isnan(self.values[role])], lookalikes(focal[rows < 0], ids)
        if len(absent) == len(focal):
            raise InputError(f"No focal animal has any {what}. {doubt}".strip())
        if len(absent):
            self.notes.append(
                f"{counted(len(absent), 'focal animal')} with no {what} left out of the statistics "
                f"that need one: {listing(absent, 4)}. {doubt}".strip()
            )

    def _shift_from_base(self, true: Column) -> float:
        """What puts the true values on the common base too."""
        joined = self._joined
        if joined.base is None:
            return 0.0
        among_base = true.of(joined.ids[joined.base])
        if np.isnan(among_base).any():
            self.notes.append("A base animal has no true value, so those stay on their own base.")
            return 0.0
        self.notes.append("The true values were moved onto the common base.")
        return float(np.mean(among_base - joined.whole[joined.base]))
