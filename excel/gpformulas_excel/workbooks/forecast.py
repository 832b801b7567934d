"""A study's forecast in its workbook: the curve with its range, and the sheet that `plan` reads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gpformulas.parameters import Parameter
from gpformulas.studies.forecast import PLAN_SHEET, Forecast, plan_table
from gpformulas_excel.layout import COLOURS, GREY, Area, Axis, Book, Cells, Chart, Series

_SIZE = Parameter("Individuals with a genotype and a record", ge=1)
# Closer together near 0, where the curve bends most.
_ALONG = np.linspace(0, 1, 31) ** 2


def plan_sheet(book: Book, forecasts: Mapping[str, Forecast]) -> None:
    """Only the table, so that it reads back as any other does."""
    if columns := plan_table(forecasts):
        formats = dict.fromkeys(list(columns)[3:], "0.000") | {"N_fitted": "#,##0", "Me": "#,##0.0"}
        book.sheet(PLAN_SHEET, [24, 18, *[12] * (len(columns) - 2)]).data(columns, formats)


def curve(
    book: Book,
    table_area: Area,
    chart_area: Area,
    hidden: Area,
    forecast: Forecast,
    observed: Mapping[float, float],
    sizes: Sequence[float],
) -> None:
    """A chart, and five columns of the `observed` accuracies and of `sizes` to type over."""

    def keep(value: Any) -> Any:
        return hidden.sheet.write_across(hidden.gap(), hidden.columns[:1], value, "cell")

    def lines(along: Cells) -> dict[str, list[Any]]:
        low, high = zip(*(forecast.range(N, book.apply, keep) for N in along), strict=True)
        middle = [forecast.accuracy(N, book.apply) for N in along]
        return {"Forecast": middle, "Low": list(low), "High": list(high)}

    headers = ["Individuals", "Found", "Forecast", "Low", "High"]
    table = table_area.table(headers, len(observed) + len(sizes))
    table.fill(0, observed, "#,##0")
    for row, size in enumerate(sizes, len(observed)):
        table.put(row, 0, size, "#,##0", "input", _SIZE)
    found = table.fill(1, [*observed.values(), *[None] * len(sizes)], "0.000")
    every = table.column(0)
    for name, values in lines(every).items():
        table.fill(name, values, "0.000")

    x = hidden.data({"N": [np.max(every) * share for share in _ALONG]})["N"]
    y = {name: hidden.data({name: values})[name] for name, values in lines(x).items()}
    series = [
        Series(
            "Found", every[: len(observed)], found[: len(observed)], "points", colour=COLOURS[1]
        ),
        Series("Forecast", x, y["Forecast"], colour=COLOURS[0]),
        Series("Range", x, y["Low"], "dashed", colour=GREY),
        Series("", x, y["High"], "dashed", colour=GREY),
    ]
    axes = Axis("Individuals to train on", "#,##0", 0), Axis("Accuracy", "0.0", 0, 1, step=0.2)
    chart_area.chart(Chart(f"Forecast of {forecast.fitted_to}", *axes, series))
