"""The workbook of a study that brings none: its findings and charts, its tables, its notes."""

from collections.abc import Mapping, Sequence
from typing import Any

from gpformulas import memory
from gpformulas.pipeline import report as reports
from gpformulas.plain import Columns, as_columns, plain
from gpformulas_excel.layout import Area, Axis, Book, Cells, Chart, Series

_ROWS_JUDGED = 200


def fill(book: Book, report: reports.Report) -> None:
    facts = {key: x for key, x in plain(report.summary).items() if isinstance(x, str | int | float)}
    has_front = report.findings or report.charts or facts
    front = book.sheet("Summary", [34, 18, 48], landscape=False) if has_front else None
    tables = {"": report.table, **report.tables}
    columns = {title: table_sheet(book, title or "Results", t) for title, t in tables.items()}
    notes_sheet(book, report.notes)
    if front:
        front.title(_in_words(report.provenance.study), report.provenance.question)
        for number, sentence in enumerate(report.findings):
            front.text(sentence, "text" if number else "lead")
        front.gap(bool(facts))
        for key, value in facts.items():
            front.result(_in_words(key), value, number_format([value]))
        for chart in report.charts:
            front.gap()
            draw(front, chart, columns[chart.table])


def draw(area: Area, chart: reports.Chart, columns: Mapping[str, Cells]) -> None:
    is_numeric = not any(isinstance(x, str) for x in columns[chart.x].contents)
    marks: Any = "points" if chart.kind == "points" else "both"
    series = [Series(_in_words(name), columns[chart.x], columns[name], marks) for name in chart.y]
    kind: Any = "column" if chart.kind == "bars" else "scatter" if is_numeric else "line"
    up = Axis(chart.y_title or ", ".join(map(_in_words, chart.y)))
    area.chart(Chart(chart.title, Axis(_in_words(chart.x)), up, series, kind))


def table_sheet(
    book: Book, title: str, table: Columns, *, prints_all: bool = True
) -> dict[str, Cells]:
    """A sheet that holds one table and nothing else, so that it can be sorted and read back."""
    columns = {header: plain(column) for header, column in as_columns(table).items()}
    cells = sum(map(len, columns.values()))
    memory.require(memory.WORKBOOK_CELL * cells, f"A sheet of {cells:,} cells", "Write a .csv file")
    heads = {header: column[:_ROWS_JUDGED] for header, column in columns.items()}
    widths = [
        min(max(12, *(len(x) + 3 for x in [header, *head] if isinstance(x, str))), 70)
        for header, head in heads.items()
    ]
    page = book.sheet(title, widths, landscape=sum(widths) > 95)
    if not prints_all:
        page.print_first()
    formats = {header: number_format(head) for header, head in heads.items()}
    return page.data(columns, formats, frozen=True) if columns else {}


def notes_sheet(book: Book, notes: Sequence[str]) -> None:
    if notes:
        page = book.sheet("Notes", [45, 45], landscape=False)
        page.title("Notes")
        for note in notes:
            page.text(note, "label")


def number_format(values: Sequence[Any]) -> str:
    """About four significant digits, lined up. Whole numbers and text stay as they are."""
    sizes = [abs(x) for x in values if isinstance(x, float) and not x.is_integer()]
    largest = max(sizes, default=0)
    return "" if largest < 0.01 else "0.000" if largest < 100 else "#,##0.0"


def _in_words(name: str) -> str:
    """`mean_accuracy` as a label. A symbol such as h2 keeps its case."""
    words = name.replace("_", " ")
    return words.capitalize() if words.islower() and words[:2].isalpha() and words[2:] else words
