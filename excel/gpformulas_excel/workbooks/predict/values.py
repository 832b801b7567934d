"""Everyone's values and reliabilities, side by side, with the index that the weights give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add, mul

import pandas as pd

from gpformulas.errors import InputError
from gpformulas.studies.predict.report import Prediction
from gpformulas_excel.layout import Area, Cells, Place
from gpformulas_excel.tracing import Expr, row_by_row
from gpformulas_excel.workbooks.crossval.scores import in_units

# Individuals times traits. Past this, a workbook is slow to write and to recalculate.
MOST_VALUES = 500_000


@dataclass(frozen=True)
class Lists:
    """A row for each individual, best first in the first trait, and a column for each trait."""

    traits: list[str]
    value: pd.DataFrame
    reliability: pd.DataFrame
    rank: pd.DataFrame
    records: "pd.Series[int]"

    @classmethod
    def of(cls, report: Prediction) -> "Lists":
        if len(report.table) > MOST_VALUES:
            raise InputError(
                f"A workbook holds up to {MOST_VALUES:,} values, but there are "
                f"{len(report.table):,}. Write a .csv file instead."
            )
        wide = report.table.set_index(["id", "trait"]).unstack().loc[report.table.id.unique()]
        value, reliability, rank = (wide[name] for name in ("value", "reliability", "rank"))
        return cls(
            list(report.table.trait.unique()), value, reliability, rank, wide["records"].max(axis=1)
        )

    @property
    def id_width(self) -> int:
        return max(12, min(40, 3 + int(self.records.index.str.len().max())))


@dataclass(frozen=True)
class Everyone:
    """Where the sheet has each. `values` and `reliabilities` are by trait."""

    ids: Cells
    records: Cells
    index: Cells
    values: list[Cells]
    reliabilities: list[Cells]


def in_its_row(cell: Place) -> Expr:
    """A reference that stays with its row when the rows are sorted."""
    return Expr("".join(cell.text.rsplit("$", 1)), cell.value)


def widths(lists: Lists) -> list[float]:
    return [lists.id_width, 10, 10, *[12] * (3 * len(lists.traits))]


def fill(page: Area, lists: Lists, per_unit: Sequence[Place]) -> Everyone:
    page.title(
        "Everyone's values",
        "A value is the genetic merit above or below the base, in the trait's own unit. The index "
        "follows the weights on the sheet Select.",
    )
    headers = [f"{trait}{what}" for trait in lists.traits for what in ("", " reliability", " rank")]
    table = page.table(["Id", "Records", "Index", *headers], len(lists.records), frozen=True)
    values, reliabilities = [], []
    for at, trait in enumerate(lists.traits, 1):
        values.append(table.fill(3 * at, lists.value[trait], in_units(lists.value[trait], 3)))
        reliabilities.append(table.fill(3 * at + 1, lists.reliability[trait], "0.00"))
        table.fill(3 * at + 2, lists.rank[trait], "#,##0")
    index = row_by_row(
        lambda *row: reduce(add, map(mul, per_unit, row)), *(map(in_its_row, x) for x in values)
    )
    ids, records = table.fill(0, lists.records.index), table.fill(1, lists.records, "0")
    page.print_first()
    table.add_filter()
    return Everyone(ids, records, table.fill(2, index, "0.00"), values, reliabilities)
