"""The sheets with a row for each candidate, and for each band of accuracy."""

from typing import NamedTuple

import numpy as np

from gpformulas.studies.candidates.report import CandidateReport
from gpformulas_excel.layout import Book, Cells, colour_scale
from gpformulas_excel.layout.styles import Style
from gpformulas_excel.tracing import Expr, call, concat

_HEADERS = {
    "id": "Candidate",
    "population": "Population",
    "accuracy": "Accuracy",
    "reliability": "Reliability",
    "accuracy_own_population": "Accuracy from own population",
    "accuracy_without_genotypes": "Accuracy without genotypes",
    "genotyped": "Genotyped",
    "g_self": "Relationship with itself",
    "relative_1": "Closest relative",
    "relative_2": "Second closest",
    "relative_3": "Third closest",
}


class Bins(NamedTuple):
    edges: Cells
    counts: Cells


def candidates_sheet(book: Book, report: CandidateReport) -> dict[str, Cells]:
    """Returns the range of each of the report's columns."""
    frame = report.table.replace({"genotyped": {True: "yes", False: "no"}})
    is_text = {name: frame[name].dtype.kind != "f" for name in frame}
    widths = [
        min(max(17, frame[name].str.len().max() + 3), 45) if is_text[name] else 15 for name in frame
    ]
    page = book.sheet("Candidates", widths)
    page.title(
        "Each candidate and its closest relatives with a record",
        "A candidate with no close relative in the reference is the one to trust least.",
    )
    headers = [_HEADERS.get(name, "Relationship") for name in frame.columns]
    table = page.table(headers, len(frame), frozen=True)
    columns = {}
    for at, name in enumerate(frame.columns):
        # A relative's id stands to the right, next to its relationship.
        style: Style = "result" if name.startswith("relative") else "cell"
        look = "" if is_text[name] else "0.000"
        columns[name] = table.fill(at, frame[name].tolist(), look, style)
    colour_scale(columns["accuracy"])
    table.add_filter()
    return columns


def distribution_sheet(book: Book, accuracy: Cells) -> Bins:
    values = accuracy.value
    step = next(step for step in (1, 2, 5) if np.ptp(values) * 100 / step <= 10 or step == 5)
    first = min(int(values.min() * 100 // step), 100 // step - 1)
    edges = np.arange(first, min(int(values.max() * 100 // step) + 1, 100 // step) + 1) * step / 100
    page = book.sheet("Distribution", [12, 12, 14, 14, 20], landscape=False)
    page.title("How the accuracies are spread", "Counted from the Candidates sheet.")
    headers = ["From", "To", "Candidates", "Share", "Share at or above"]
    table = page.table(headers, len(edges) - 1)
    lows, highs = table.fill("From", edges[:-1], "0.00"), table.fill("To", edges[1:], "0.00")
    reaching = [at_least(accuracy, low) for low in lows]
    # The last band takes in its upper edge, which may be 1.
    within = [
        count - at_least(accuracy, high) for count, high in zip(reaching[:-1], highs, strict=False)
    ]
    counts = table.fill("Candidates", [*within, reaching[-1]], "#,##0")
    table.fill("Share", [count / accuracy.size for count in counts], "0%")
    table.fill("Share at or above", [count / accuracy.size for count in reaching], "0%")
    return Bins(lows, counts)


def at_least(cells: Cells, limit: Expr) -> Expr:
    """How many of the cells reach the limit."""
    return call(
        "COUNTIF", cells, concat(">=", limit), value=int((cells.value >= limit.value).sum())
    )
