"""The audit's workbook: verdicts first, then the evidence, the data and where it came from."""

from dataclasses import replace
from functools import partial

from gpformulas import memory, progress
from gpformulas.options import settings_of
from gpformulas.studies.audit.options import Settings
from gpformulas.studies.audit.report import AuditReport, data_file, fits_a_sheet
from gpformulas.studies.audit.report.wording import title
from gpformulas_excel.layout import Book
from gpformulas_excel.reports import settings_sheet, sources_sheet
from gpformulas_excel.workbooks.audit import (
    accounting,
    changes,
    data,
    genetic_trend,
    statistics,
    trend,
    verdict,
)

_METHOD = "The LR method: Legarra and Reverter 2018, doi:10.1186/s12711-018-0426-6"
_ON_THE_SETTINGS = (
    "A new column adds a trait or a cut-off. Changing a variance or heritability that is filled "
    "in changes the figures at once, and hides any verdict that Python must work out again."
)


def fill(book: Book, report: AuditReport) -> None:
    assessments, path = report.assessments, report.provenance.path
    cells = sum(data.cell_count(each) for each in assessments if fits_a_sheet(each.data))
    memory.require(memory.WORKBOOK_CELL * cells, f"A workbook of {cells:,} cells")
    labels = [title(each.data) for each in assessments]

    front = verdict.FrontPage(book, report)
    trend_page = book.sheet("Trend", trend.WIDTHS) if trend.series(assessments) else None
    change_pages = [book.sheet(f"{label[:23]} changes", changes.WIDTHS) for label in labels]
    genetic_trend.write(book, assessments)
    statistics_page = statistics.page(book)
    accounting.write(book, report)
    data_pages = [
        book.sheet(f"{label[:26]} data", data.widths(each), landscape=False)
        for label, each in zip(labels, assessments, strict=True)
    ]
    # Each column is one trait's, so its cells take no NAME=VALUE and can be checked as typed.
    declared = {**report.provenance.declared, **settings_of(Settings)}
    in_columns = replace(report, provenance=replace(report.provenance, declared=declared))
    inputs = settings_sheet(book, in_columns, front.tolerances, _ON_THE_SETTINGS)
    sources_sheet(book, report, _METHOD)
    plotted = book.sheet("Chart points", [14] * 8, hidden=True)

    section = partial(statistics.section, book, statistics_page, tolerances=front.tolerances)
    scored, pooled = [], []
    with progress.step("Writing the data", len(assessments)) as advance:
        for number, each in enumerate(assessments):
            beside = data_file(path, number + 1).name if path else "a file of its own"
            sheet = data.write(book, data_pages[number], each, number + 1, beside)
            scored.append(section(sheet, inputs[number]))
            advance(1)
    for each in report.pooled:
        at = [n for n, part in enumerate(assessments) if part.data.name == each.data.name]
        pooled.append(section(data.Data(each), inputs[at[0]], parts=[scored[n] for n in at]))
    before_groups = statistics_page.row
    for cells_of_trait in scored:
        statistics.of_groups(book, statistics_page, cells_of_trait, front.tolerances)
    statistics_page.print_at_most(before_groups, "each group's are")
    shown = [
        changes.write(page, plotted, each) for page, each in zip(change_pages, scored, strict=True)
    ]
    front.finish([*scored, *pooled], shown)
    if trend_page:
        trend.write(trend_page, plotted, scored, pooled)
