"""A trait's data sheet, and the seals that tell whether it has been edited.

Each row carries its seals in hidden columns, so sorting and filtering leave them whole.
"""

import math
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range_abs

from gpformulas.studies.audit.compute import Assessment
from gpformulas.studies.audit.compute.groups import Group
from gpformulas.studies.audit.report import fits_a_sheet, values_of
from gpformulas.studies.audit.report.wording import title
from gpformulas_excel.layout import MOST_ROWS, Area, Book, Cells
from gpformulas_excel.tracing import Expr, as_expr, call, if_error

EDITED = "edited"
NO_VALUE = "no value"

_ROWS_PRINTED = 23
# A file keeps 15 or 16 digits of each number.
_DIGITS_KEPT = 1e-12
_HEADERS = {
    "partial": "Partial EBV",
    "whole": "Whole EBV",
    "pedigree_ebv": "Pedigree EBV",
    "true": "True value",
    "phenotype": "Phenotype",
    "weight": "Weight",
}


@dataclass(frozen=True)
class Data:
    """A trait's ranges, which are none where the data is too long for a sheet."""

    assessment: Assessment
    ranges: dict[str, Cells] = field(default_factory=dict)
    named: dict[str, Expr] = field(default_factory=dict)
    levels: dict[str, Expr] = field(default_factory=dict)
    checks: tuple[Expr, ...] = ()
    """Two formulas that give "yes": while the animals are unedited, and while their values are."""

    def vectors(self, roles: list[str], group: Group) -> dict[str, Expr]:
        """These columns, blank but for the group's animals that have a value in every one."""
        if not self.ranges:
            return {}
        roles = list(dict.fromkeys(roles))
        gaps = [role for role in roles if self.assessment.data.focal[role].hasnans]
        if not gaps and not group.column:
            return {role: self.named[role] for role in roles}
        tests = [f"ISNUMBER({self.named[role].text})" for role in roles]
        kept = self.assessment.data.focal[roles].notna().all(axis=1)
        if group.column:
            tests.append(f"({self.levels[group.column].text}={as_expr(group.level).text})")
            kept &= self.assessment.data.groups[group.column] == group.level
        texts = {role: f'IF({"*".join(tests)},{self.named[role].text},"")' for role in roles}
        return {
            role: Expr(
                text, np.where(kept, self.named[role].value, np.nan), over=text, needs_array=True
            )
            for role, text in texts.items()
        }


def sealed(value: float | str | None, *seals: Any) -> Any:
    """A figure from Python, which shows only while every seal holds."""
    if value is None or not seals:
        return value
    return np.where(reduce(np.logical_and, seals), value, EDITED)


def unchanged(cell: Expr) -> Expr:
    """Whether an input still holds the number that Python used."""
    return if_error(np.isclose(cell, cell.value, rtol=_DIGITS_KEPT, atol=0), False)


def ebv_format(assessment: Assessment, more: int = 0) -> str:
    """Enough decimals for an EBV, whatever its unit."""
    spread = float(assessment.data.focal["whole"].std()) or 1
    decimals = min(max(2 + more - math.floor(math.log10(spread)), 0), 12)
    return f"#,##0.{'0' * decimals}".rstrip(".")


def cell_count(assessment: Assessment) -> int:
    return len(assessment.data.focal) * len(widths(assessment))


def widths(assessment: Assessment) -> list[float]:
    texts = [
        assessment.data.focal.index,
        *(column.array for _, column in assessment.data.groups.items()),
    ]
    ids, *levels = (min(max(18, 4 + max(map(len, text[-2000:]))), 60) for text in texts)
    return [ids + 6, *[18] * len(values_of(assessment.data).columns), *levels, 12, 12]


def write(book: Book, page: Area, assessment: Assessment, number: int, beside: str) -> Data:
    """`number` ends the defined names, as in partial_1. `beside` is the file for too much data."""
    shown = Area(page.sheet, page.columns[:-2])
    shown.text(f"Data: {title(assessment.data)}", "title")
    if not fits_a_sheet(assessment.data):
        shown.text(
            f"{len(assessment.data.focal):,} animals are too many for a sheet's {MOST_ROWS:,} "
            f"rows, so the data is beside this workbook, in {beside}. "
            "Python computed all its figures."
        )
        return Data(assessment)
    about = "One row for each focal animal."
    if (shift := assessment.data.accounting.base_shift) is not None:
        about += f" On the common base: partial EBVs as read, less {shift:.7g}."
    shown.text(about, "note")
    page.gap(shown.row)
    data = _table(book, page, assessment, number)
    page.print_at_most(_ROWS_PRINTED, "the other animals are")
    return data


def _table(book: Book, page: Area, assessment: Assessment, number: int) -> Data:
    frame, levels = values_of(assessment.data), assessment.data.groups
    headers = [
        "Animal",
        *(_HEADERS[role] for role in frame.columns),
        *levels.columns,
        "Seal",
        "Seal",
    ]
    table = page.table(headers, len(frame), frozen=True)
    look = ebv_format(assessment, more=1)
    ranges = {"id": table.fill(0, frame.index.tolist(), "@")}
    for at, role in enumerate(frame.columns, 1):
        ranges[role] = table.fill(at, frame[role].tolist(), look)
    groups = {
        column: table.fill(at, levels[column].tolist(), "@")
        for at, column in enumerate(levels.columns, len(ranges))
    }
    named = {role: book.name(f"{role}_{number}", cells) for role, cells in ranges.items()}
    # No round change to two values can cancel out between weights like these.
    weights = np.sqrt([2, 3, 5, 7, 11, 13])[: len(frame.columns)]
    labels = reduce(lambda a, b: a + "|" + b, (levels[c] for c in levels), frame.index.to_series())
    seals = [
        table.fill(len(headers) - 2, labels.tolist(), "@"),
        table.fill(len(headers) - 1, (frame.fillna(0).to_numpy() @ weights).tolist()),
    ]
    table.hide_from(-2)
    table.add_filter()
    same_animals = _same_text([ranges["id"], *groups.values()], seals[0])
    values = [ranges[role] for role in frame.columns]
    by = {c: book.name(f"group_{number}_{n}", g) for n, (c, g) in enumerate(groups.items(), 1)}
    return Data(
        assessment, ranges, named, by, (same_animals, _same_numbers(values, weights, seals[1]))
    )


def _same_text(columns: list[Cells], seal: Cells) -> Expr:
    ids = columns[0]
    joined = '&"|"&'.join(column.text for column in columns)
    # To the foot of the sheet, so that a row typed in below the table counts as an edit.
    below = ids.sheet.prefix + xl_range_abs(ids.rows[0], 0, MOST_ROWS - 1, 0)
    matching = Expr(f"SUMPRODUCT(1*EXACT({joined},{seal.text}))", len(ids))
    return _holds(
        (matching == len(ids)) & (call("COUNTA", Expr(below, None), value=len(ids)) == len(ids))
    )


def _same_numbers(columns: list[Cells], weights: Any, seal: Cells) -> Expr:
    total = "+".join(f"{c.text}*{w:.17g}" for c, w in zip(columns, weights, strict=True))
    rounding = as_expr(_DIGITS_KEPT * max(float(np.nanmax(np.abs(c.value))) for c in columns)).text
    differing = Expr(f"SUMPRODUCT(1*(ABS({total}-{seal.text})>{rounding}))", 0)
    known = sum(int(np.sum(~np.isnan(column.value))) for column in columns)
    counted = Expr(f"COUNT({','.join(column.text for column in columns)})", known)
    return _holds((differing == 0) & (counted == known))


def _holds(test: Any) -> Expr:
    return if_error(np.where(test, "yes", "no"), "no")
