"""The first sheet: the answer, its spread, and the Me to plan with."""

import numpy as np

from gpformulas.errors import counted
from gpformulas.parameters import Accuracy, parameter_of
from gpformulas.studies.candidates.report import CandidateReport
from gpformulas_excel.layout import Area, Axis, Cells, Chart, Series
from gpformulas_excel.tracing import concat, to_text
from gpformulas_excel.workbooks.candidates.individuals import Bins, at_least

WIDTHS = [26, 10, *[14] * 8]
_MOST_POINTS = 2000


def fill(page: Area, report: CandidateReport, columns: dict[str, Cells], bins: Bins) -> None:
    facts, accuracy = report.summary, columns["accuracy"]
    basis = [f"{facts['reference']:,} individuals with a record"]
    basis += [counted(facts["markers"], "marker")] if facts["markers"] else []
    basis += [f"heritability {facts['h2']:g}" if "h2" in facts else "several populations"]
    page.title("How accurate will the candidates' predictions be?", " · ".join(basis))
    answer = page.reserve(1)
    page.gap()
    with page.beside(2, 4, 4) as (figures, middle, right):
        mean = figures.result("Mean accuracy", np.mean(accuracy), "0.00", style="answer")
        figures.result("Lowest", np.min(accuracy), "0.00")
        low = figures.result("One in ten is below", np.quantile(accuracy, 0.1), "0.00")
        figures.result("Median", np.quantile(accuracy, 0.5), "0.00")
        high = figures.result("One in ten is above", np.quantile(accuracy, 0.9), "0.00")
        figures.result("Highest", np.max(accuracy), "0.00")
        figures.result("Mean reliability", np.mean(columns["reliability"]), "0.00")
        if (without := columns.get("accuracy_without_genotypes")) is not None:
            figures.result("Mean without genotypes", np.mean(without), "0.00", style="answer")
        figures.gap()
        start = round(20 * float(np.median(accuracy.value))) / 20
        needed = figures.input(
            "Accuracy you need (edit)", start, parameter_of(Accuracy), format="0.00"
        )
        reaching = figures.result("Candidates that reach it", at_least(accuracy, needed), "#,##0")
        figures.result("Their share", reaching / accuracy.size, "0.0%")
        middle.chart(_histogram(bins), 15)
        right.chart(_against_relationship(columns), 15)
    words = [f"The {counted(len(accuracy), 'candidate')} can expect an accuracy of ", to_text(mean)]
    if len(accuracy) >= 10:
        words += [" on average. Eight in ten lie between ", to_text(low), " and ", to_text(high)]
    answer.text(concat(*words, "."), "lead")
    page.text(
        "This is what the model promises if the heritability is right and the markers capture all "
        "genetic variance. It includes differences between families, so accuracy within a family "
        "is lower. Cross-validate once there are records.",
        "note",
    )
    if len(report.populations) > 1:
        _populations(page, report)
    if report.findings[1:]:
        page.heading("What follows")
        for sentence in report.findings[1:]:
            page.text(sentence)


def _histogram(bins: Bins) -> Chart:
    return Chart(
        "Candidates by accuracy",
        Axis("Accuracy, at the lower edge of each band", "0.00"),
        Axis("Candidates", "#,##0", low=0, step=1 if bins.counts.value.max() < 8 else None),
        [Series("Candidates", bins.edges, bins.counts)],
        "column",
    )


def _against_relationship(columns: dict[str, Cells]) -> Chart:
    x, y = columns["relationship_1"][:_MOST_POINTS], columns["accuracy"][:_MOST_POINTS]
    some = f" (first {_MOST_POINTS:,})" if len(columns["accuracy"]) > _MOST_POINTS else ""
    lowest = float(np.floor(y.value.min() * 20) / 20)
    return Chart(
        f"Accuracy and closest relative{some}",
        Axis("Relationship with the closest reference individual", "0.00"),
        Axis("Accuracy", "0.00", lowest, min(float(np.floor(y.value.max() * 20 + 1) / 20), 1)),
        [Series("Candidates", x, y, "points")],
    )


def _populations(page: Area, report: CandidateReport) -> None:
    frame = report.populations
    own = report.table.groupby("population")["accuracy_own_population"].mean()
    page.heading("By population")
    page.data(
        {
            "Population": frame["population"],
            "Records": frame["reference"],
            "Candidates": frame["candidates"],
            "Heritability": frame["h2"].where(frame["reference"] > 0),
            "Mean accuracy": frame["mean_accuracy"],
            "From its own records alone": frame["population"].map(own),
        },
        dict.fromkeys(["Heritability", "Mean accuracy", "From its own records alone"], "0.00")
        | dict.fromkeys(["Records", "Candidates"], "#,##0"),
    )
    names = list(frame["population"])
    pairs = [(a, b) for n, a in enumerate(names) for b in names[n + 1 :]]
    given = "; ".join(f"{a} with {b} {report.correlations.loc[a, b]:g}" for a, b in pairs)
    page.text(f"Genetic correlations given: {given}.", "note")
