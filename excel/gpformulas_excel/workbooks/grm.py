"""G as a table, laid out to feed GP_VANRADEN."""

from dataclasses import replace

import numpy as np

from gpformulas import progress
from gpformulas.errors import InputError, option
from gpformulas.evaluation import Formula
from gpformulas.parameters import Heritability, parameter_of
from gpformulas.studies.binding import needed
from gpformulas.studies.grm.report import MatrixReport
from gpformulas_excel.layout import Area, Book, Cells, Table
from gpformulas_excel.names import excel_usage
from gpformulas_excel.native import MOST_MATRIX_ROWS, by_name, native
from gpformulas_excel.tracing import Expr


def fill(book: Book, report: MatrixReport) -> None:
    """With an h2, the first sheet calls GP_VANRADEN on the report's candidates."""
    ids, notes = report.ids, list(report.notes)
    formula = needed("vanraden", "GP_VANRADEN", notes)
    h2 = report.h2 if formula else None
    width = min(max(12, *(len(name) + 3 for name in ids)), 40)
    accuracy = None if h2 is None else book.sheet("Accuracy", [34, 16, 22, 22], landscape=False)
    page = book.sheet("G", [width, *[min(width - 3, 20)] * len(ids)])
    table = _matrix(page, ids, report)
    about = book.sheet("About", [width + 8, 14, 70])

    about.title("Genomic relationships", "G = ZZ′/(2Σp(1−p)), as in VanRaden 2008")
    about.heading("Named ranges")
    own = about.reserve(3)
    if formula:
        about.heading("In GP_VANRADEN")
        about.text(f"={excel_usage(formula)}", "code")
        about.text(
            "c has a row for each candidate, with its relationships to those that have records, "
            "and G is the block among those. ratio is (1−h2)/h2 times the mean diagonal of that "
            "block. g_self is each candidate's own relationship. The function needs the add-in."
        )
    about.heading("Notes")
    for note in notes:
        about.text(note)
    page = book.sheet("Diagonal", [width, 14], landscape=False)
    diagonal = page.data(report.diagonal, {"g_self": "0.000"}, frozen=True)["g_self"]

    records = len(ids) - report.summary["candidates"]
    if records == len(ids):
        book.name("G_all", table.block(slice(None), slice(1, None)))
        own.fact("G_all", "The whole matrix, without its labels")
        lacking = f"{option('candidates')} and {option('h2')}"
        own.text(f"With {lacking}, the blocks and the call are laid out for you.", "note")
        return
    columns = slice(1, records + 1)
    ranges = {
        "c": (
            "G_candidates",
            table.block(slice(records, None), columns),
            "Candidates by reference",
        ),
        "G": ("G_reference", table.block(slice(records), columns), "Among the reference"),
        "g_self": ("G_self", diagonal[records:], "Each candidate with itself"),
    }
    arguments = {key: book.name(name, cells) for key, (name, cells, _) in ranges.items()}
    for name, _, meaning in ranges.values():
        own.fact(name, meaning)
    if accuracy and formula:
        _accuracies(book, accuracy, formula, h2, ids[records:], diagonal[:records], arguments)


def _matrix(page: Area, ids: list[str], report: MatrixReport) -> Table:
    table = page.table(["id", *ids], len(ids), frozen=True)
    page.sheet.worksheet.freeze_panes(1, 1)
    # One page across would be too small to read.
    page.sheet.worksheet.set_print_scale(70)
    page.sheet.worksheet.repeat_columns(0)
    table.fill(0, ids, style="header")
    with progress.step("Laying out G", len(ids)) as advance:
        for column, values in enumerate(report.matrix, 1):
            table.fill(column, values.astype(float).round(7).tolist(), "0.000")
            advance(1)
    return table


def _accuracies(
    book: Book,
    page: Area,
    formula: Formula,
    h2: float | None,
    ids: list[str],
    diagonal: Cells,
    arguments: dict[str, Expr],
) -> None:
    page.title(
        "Each candidate's accuracy",
        "The column GP_VANRADEN needs the gpformulas add-in, and shows #NAME? without it. The "
        "formula takes the mean as known, so the candidates command gives lower values.",
    )
    page.gap()
    allowed = replace(parameter_of(Heritability), ge=None, gt=0)
    heritability = page.input("Heritability, h2", h2, allowed, format="0.00", note="Edit this")
    mean = page.result("Mean diagonal of the reference", np.mean(diagonal))
    ratio = page.result(
        "ratio", mean * (1 - heritability) / heritability, note="Residual over genetic variance"
    )
    arguments = {**arguments, "ratio": ratio}
    calls = {"GP_VANRADEN": by_name(formula, arguments)}
    if max(len(ids), len(diagonal)) <= MOST_MATRIX_ROWS:
        calls = {"With no add-in": native(formula, arguments), **calls}
    if not isinstance(value := calls["GP_VANRADEN"].value, np.ndarray | float):
        raise InputError(f"With h2 = {h2:g}, GP_VANRADEN cannot solve this G. Give a lower h2.")
    page.gap()
    table = page.table(["Candidate", *calls, f"By Python, at h2 = {h2:g}"], len(ids))
    table.fill(0, ids)
    table.fill(len(calls) + 1, np.atleast_1d(value), "0.000", "python")
    for header, call in calls.items():
        # One formula for the whole column, since each would factorise G again.
        cells = table.fill(header, np.atleast_1d(value), "0.000")
        page.sheet.write_array(cells, call.text, "0.000")
