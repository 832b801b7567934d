"""What became of every animal, and the notes."""

from dataclasses import astuple

from gpformulas.studies.audit.report import AuditReport
from gpformulas.studies.audit.report.wording import title
from gpformulas_excel.layout import Book

_COUNTS = [
    "In the partial run",
    "In the whole run",
    "Matched",
    "Left out: only in partial",
    "Left out: only in whole",
    "Left out: not focal",
    "Focal, asked for",
    "Focal, missing",
    "Focal, used",
]
_MOST_LISTED, _MOST_PRINTED = 10_000, 23


def write(book: Book, report: AuditReport) -> None:
    page, assessments = book.sheet("Accounting", [24, *[15] * 10]), report.assessments
    page.title("Accounting", "What Python found in the files when the audit was run.")
    page.heading("Animals")
    table = page.table(["Trait", *_COUNTS, "Gained information"], len(assessments))
    for row, each in enumerate(assessments):
        table.put(row, 0, title(each.data), style="label")
        counts = [
            *astuple(each.data.accounting.counts),
            each.data.accounting.gain.animals if each.data.accounting.gain else "not checked",
        ]
        for column, count in enumerate(counts, 1):
            table.put(row, column, count, "#,##0", "result")
    page.heading("Notes")
    for note in report.notes:
        page.text(note, "label")
    missing = [
        (title(each.data), *animal)
        for each in assessments
        for animal in each.data.accounting.missing.items()
    ]
    if missing:
        printed = page.row + _MOST_PRINTED
        page.heading("Focal animals that were left out")
        if len(missing) > _MOST_LISTED:
            page.text(
                f"The first {_MOST_LISTED:,} of {len(missing):,}; the summary has all.", "note"
            )
        listed = missing[:_MOST_LISTED]
        table = page.table(["Trait", "Animal", "Why"], len(listed), spans=[1, 2, 8])
        for column, cells in enumerate(zip(*listed, strict=True)):
            table.fill(column, cells, "@")
        page.print_at_most(printed, "more animals are listed")
