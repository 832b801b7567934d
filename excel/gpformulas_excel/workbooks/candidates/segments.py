"""For one population of candidates: Me by each estimator, and the formulas' answers with each."""

from typing import Any

import numpy as np
import pandas as pd

from gpformulas.registry import formulas
from gpformulas.studies.candidates.report import CandidateReport
from gpformulas.studies.candidates.segments import ACROSS, EIGENVALUES, FITTED, WITHIN
from gpformulas.studies.population_formulas import population_formulas
from gpformulas_excel.layout import (
    Area,
    Axis,
    Book,
    Cells,
    Chart,
    Place,
    Series,
    colour_by_text,
    mute_errors,
)

_FIT_FOR_PLANNING = {
    FITTED: "Near this size: see Forecast",
    EIGENVALUES: "No: it grows with the sample",
    WITHIN: "No: population structure distorts it",
    ACROSS: "No: population structure distorts it",
}


def sheet(book: Book, report: CandidateReport, population: Any, said: pd.DataFrame) -> None:
    """`population` is a row of `report.populations`."""
    name, several = population.population, len(report.populations) > 1
    page = book.sheet(
        f"Me {name}" if several else "Me", [34, 17, 17, 17, 18, 17], landscape=False, one_page=True
    )
    page.title(
        f"Me, and what the population formulas would have said{f' for {name}' if several else ''}",
        "The formulas know only N, h2 and Me. The estimate of Me matters more than the formula.",
    )
    assert report.me is not None
    cells = _estimates(page, report.me[report.me["candidates"] == name], name)
    if cells:
        _formulas(book, page, population, report.summary["markers"], cells)
    across = said[(said["population"] == name) & ~said["formula"].isin(_within_one())]
    for formula, accuracy in zip(across["formula"], across["accuracy"], strict=True):
        page.heading("With the records of all populations")
        gblup = np.sqrt(population.mean_reliability)
        page.result("GBLUP", gblup, "0.00", "The root of the mean reliability", "python")
        note = "With Me from the variance, reference by candidates"
        note = "These inputs are outside the formula's range" if np.isnan(accuracy) else note
        page.result(formulas[formula].title, accuracy, "0.00", note, "python")


def _within_one() -> list[str]:
    return [each.formula.name for each in population_formulas(markers_known=True)]


def _estimates(page: Area, me: pd.DataFrame, name: str) -> dict[str, Place]:
    """Returns the cell of each estimate that was made within the population."""
    page.heading("Me by each estimator")
    own = me["reference"] == name
    labels = me["estimator"].where(own, "Variance, " + me["reference"] + " by candidates")
    headers = ["Estimator", "Basis", "Fit for planning?", "Me"]
    table = page.table(headers, len(me), spans=(1, 2, 2, 1))
    table.fill(0, labels, style="label")
    table.fill(1, me["basis"], style="label")
    colour_by_text(
        table.fill(2, me["estimator"].map(_FIT_FOR_PLANNING)), {_FIT_FOR_PLANNING[FITTED]: "good"}
    )
    values = table.fill(3, me["Me"], "#,##0", "python")
    usable = zip(labels, values, own & me["Me"].notna(), strict=True)
    return {label: cell for label, cell, wanted in usable if wanted}


def _formulas(
    book: Book, page: Area, population: Any, markers: int | None, me: dict[str, Place]
) -> None:
    page.heading("Accuracy by each formula, with each Me")
    compared = population_formulas(markers_known=markers is not None)
    table = page.table(["Formula", *me, "GBLUP"], len(compared))
    page.gap()
    picture = page.reserve(16)
    page.heading("What the formulas were given")
    known = {
        "N": page.result("Records, N", population.reference, "#,##0", style="python"),
        "h2": page.result("Heritability, h2", population.h2, "0.00", style="python"),
        "M": markers and page.result("Markers, M", markers, "#,##0", style="python"),
    }
    about = "From this population's records. The GBLUP column is its root."
    reliability = page.result(
        "Mean reliability", population.own_reliability, "0.000", about, "python"
    )
    page.text(
        "The fitted Me makes the formula with a shrinking residual agree with GBLUP. One that "
        "predicts the phenotype is divided by √h2, so that all are on one scale. Grey cells were "
        "computed by Python.",
        "note",
    )
    names = table.fill(0, [each.formula.title for each in compared], style="label")
    series = []
    for column, (estimator, segments) in enumerate(me.items(), 1):
        results = [book.apply(f.formula, f.arguments(**known, Me=segments)) for f in compared]
        pairs = zip(compared, results, strict=True)
        cells = table.fill(column, [f.on_genetic_scale(r, known["h2"]) for f, r in pairs], "0.00")
        mute_errors(cells)
        series.append(Series(estimator, names, cells))
    gblup = table.fill(len(me) + 1, [np.sqrt(reliability)] * len(compared), "0.00", "answer")
    picture.chart(_chart(series, names, gblup), 16)


def _chart(series: list[Series], names: Cells, gblup: Cells) -> Chart:
    return Chart(
        "What each formula promises, by the Me it is given",
        Axis("Formula"),
        Axis("Accuracy", "0.0", 0, 1),
        [*series, Series("GBLUP", names, gblup, colour="#000000")],
        "column",
    )
