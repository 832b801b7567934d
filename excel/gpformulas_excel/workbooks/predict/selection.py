"""The list to select from, which follows the weights typed above it with no macro."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gpformulas.parameters import Parameter
from gpformulas_excel.layout import Area, Cells, Place, Table, colour_when
from gpformulas_excel.tracing import Expr, call, concat, if_error, row_by_row
from gpformulas_excel.workbooks.crossval.scores import in_units
from gpformulas_excel.workbooks.predict.values import Everyone, Lists, in_its_row

MOST_LISTED, USUALLY_SELECTED = 200, 20
PER_SD, PER_UNIT = "genetic SD", "unit"
EVERYONE, UNRECORDED, RECORDED = "everyone", "no record", "a record"
# The order of one who may not be chosen.
_BARRED = -1e30
_WEIGHT = Parameter("How much the trait counts, in its favourable direction", ge=0)


@dataclass(frozen=True)
class Goal:
    """What the user can type. `per_unit` are the weights as the values are multiplied by them."""

    traits: Table
    per_unit: list[Place]
    who: Place
    least_reliability: Place
    count: Place


def widths(lists: Lists) -> list[float]:
    name = max(24, lists.id_width, *(len(trait) + 2 for trait in lists.traits))
    return [name, 13, *[12] * max(4, 2 + 2 * len(lists.traits))]


def goal(page: Area, traits: pd.DataFrame, hidden: Area) -> Goal:
    page.title("Whom to select", "Type over the yellow cells, and the list follows.")
    headers = ["Trait", "Weight", "Favourable", "Genetic SD", "Mean of those selected"]
    table = page.table(headers, len(traits))
    table.fill(0, traits.trait)
    weights = table.fill(1, [1] * len(traits), style="input", allowed=_WEIGHT)
    ways = table.fill(2, traits.favourable, style="input", allowed=["high", "low"])
    sds = [
        table.put(n, 3, sd, in_units(pd.Series([sd]), 3)) for n, sd in enumerate(traits.genetic_sd)
    ]
    page.gap()
    per = page.input(
        "A weight is per", PER_SD, [PER_SD, PER_UNIT], note="Choose unit for economic values."
    )
    who = page.input("Choose among", EVERYONE, [EVERYONE, UNRECORDED, RECORDED])
    least = page.input(
        "Least reliability", 0, Parameter("", ge=0, le=1), format="0.00", note="In every trait."
    )
    count = page.input(
        "How many to select", USUALLY_SELECTED, Parameter("", ge=1, le=MOST_LISTED), format="0"
    )
    per_unit = [
        np.where(way == "low", -weight, weight) / np.where(per == PER_SD, sd, 1)
        for weight, way, sd in zip(weights, ways, sds, strict=True)
    ]
    return Goal(table, list(hidden.data({"Per unit": per_unit})["Per unit"]), who, least, count)


def fill(page: Area, hidden: Area, goal: Goal, everyone: Everyone, lists: Lists) -> None:
    found = _rows_in_order(hidden, goal, everyone)
    page.heading("The best by the index")
    headers = [f"{trait}{what}" for trait in lists.traits for what in ("", " reliability")]
    table = page.table(["Id", "Place", "Index", "Records", *headers], len(found))

    def listed(column: int, source: Cells, format: str = "") -> Cells:
        return table.fill(column, [_entry(source, row) for row in found], format)

    places = table.fill(1, [np.where(row > 0, n, "") for n, row in enumerate(found, 1)], "0")
    listed(0, everyone.ids)
    listed(2, everyone.index, "0.00")
    listed(3, everyone.records, "0")
    chosen = np.array(places.value) <= goal.count.value
    for at, trait in enumerate(lists.traits):
        format = in_units(lists.value[trait], 3)
        values = listed(4 + 2 * at, everyone.values[at], format)
        listed(5 + 2 * at, everyone.reliabilities[at], "0.00")
        mean = call(
            "AVERAGEIF", places, concat("<=", goal.count), values, value=values.value[chosen].mean()
        )
        goal.traits.put(at, 4, if_error(mean, ""), format)
    colour_when(
        table.block(slice(None), slice(None)), in_its_row(places[0]) <= goal.count, "marked"
    )


def _rows_in_order(hidden: Area, goal: Goal, everyone: Everyone) -> Cells:
    """For each place in the list, the row of Values that holds it, or 0 once none is left."""

    def key(tie_break: Any, index: Any, records: Any, *reliabilities: Any) -> Any:
        is_wanted = goal.who != np.where(records > 0, UNRECORDED, RECORDED)
        for reliability in reliabilities:
            is_wanted &= reliability >= goal.least_reliability
        return np.where(is_wanted, index - (np.abs(index) + 1e-6) * tie_break, _BARRED)

    # The row settles a tie, as between clones, so that both are listed.
    tie_breaks = (row * 1e-13 for row in range(len(everyone.index)))
    keys = row_by_row(key, tie_breaks, everyone.index, everyone.records, *everyone.reliabilities)
    order = hidden.data({"Order": keys})["Order"]
    rows = []
    for place, row in enumerate(np.argsort(-order.value, kind="stable")[:MOST_LISTED], 1):
        nth = call("LARGE", order, place, value=order.value[row])
        rows.append(np.where(nth > _BARRED, call("MATCH", nth, order, 0, value=int(row) + 1), 0))
    return hidden.data({"Row": rows})["Row"]


def _entry(source: Cells, row: Expr) -> Any:
    return np.where(
        row > 0, call("INDEX", source, row, value=source.contents[int(row.value) - 1]), ""
    )
