"""Every statistic as a live formula over the data, with its interval and its verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from types import SimpleNamespace
from typing import Any

import numpy as np

from gpformulas.studies.audit.compute import Assessment, verdicts
from gpformulas.studies.audit.compute.figures import Figure
from gpformulas.studies.audit.compute.groups import DISPERSION, Group
from gpformulas.studies.audit.options import TOLERANCES
from gpformulas.studies.audit.report import shown_within
from gpformulas.studies.audit.report.wording import NO_VERDICT, statistic_name, title
from gpformulas_excel.layout import Area, Book, Place, Table, colour_by_text
from gpformulas_excel.layout.styles import Style, Tone
from gpformulas_excel.native import LONGEST_FORMULA, why_not_native
from gpformulas_excel.tracing import Expr, if_error, is_number
from gpformulas_excel.workbooks.audit.data import NO_VALUE, Data, ebv_format, sealed, unchanged

IN_SD = "    in genetic standard deviations"
PYTHON_ONLY = (
    "Grey italic figures were computed by Python from more than this workbook holds. "
    "They give way to the word “edited” when the data under them changes."
)
TONES: dict[str, Tone] = {
    verdicts.SOUND: "good",
    verdicts.SUSPECT: "warning",
    NO_VERDICT: "muted",
    **dict.fromkeys(verdicts.FAULTS, "bad"),
}

_TITLE_ROWS = 2
_DECIMALS = "0.000"
_WORDS = ["Verdict", "Formula"]
_HEADERS = ["Value", "95% from", "to", "Ideal", "Animals", *_WORDS]
# Each number that a statistic may take: its label, and the settings that can hold it.
_NUMBERS = {
    "var_g": ("Genetic variance", ["var_g", "var_g_focal"]),
    "h2": ("Heritability of the phenotypes", ["h2_observed", "h2"]),
    "h2_liability": ("Heritability of the liability", ["h2"]),
    "incidence": ("Incidence", ["incidence"]),
}
_KINSHIP = {"F_mean": "Mean inbreeding", "A_mean": "Mean relationship between different animals"}


@dataclass(frozen=True)
class Line:
    """A statistic's cells. Those that it lacks are None."""

    value: Place
    format: str
    style: Style
    low: Place | None = None
    high: Place | None = None
    verdict: Place | None = None
    animals: Place | None = None


@dataclass(frozen=True)
class Scored:
    """An assessment's cells. `lines` is by group and statistic, with bias in SD if it can be."""

    data: Data
    seals: list[Any]
    """Conditions that hold while the data is unedited: the animals, then their values."""
    animals: Line
    shift: Line | None
    if_shared: Line | None
    numbers: dict[str, Place]
    within: dict[str, dict[str, Line]] = field(default_factory=dict)
    """By the column that all focal animals are centred within, and by statistic."""
    lines: dict[str, dict[str, Line]] = field(default_factory=dict)


def page(book: Book) -> Area:
    sheet = book.sheet("Statistics", [68, 13, 13, 13, 8, 11, 24, 24])
    sheet.title("Statistics", f"Each value is a formula over a data sheet. {PYTHON_ONLY}")
    return sheet


def section(
    book: Book,
    sheet: Area,
    data: Data,
    settings: Mapping[str, Place],
    tolerances: Mapping[str, Place],
    parts: Sequence[Scored] = (),
) -> Scored:
    """The numbers that a trait rests on, and all its focal animals. `parts` are pooled in it."""
    assessment, everyone = data.assessment, data.assessment.groups[0]
    if sheet.row > _TITLE_ROWS:
        sheet.page_break()
    sheet.heading(title(assessment.data))
    questions = ("The animals are unedited", "Their values are unedited")
    seals = [sheet.result(*asked) == "yes" for asked in zip(questions, data.checks, strict=False)]
    seals += [seal for part in parts for seal in part.seals]
    numbers = _numbers(sheet, everyone, settings)
    count = np.size(data.named["partial"]) if data.ranges else len(assessment.data.focal)
    animals = Line(sheet.result("Focal animals", count, "#,##0"), "#,##0", "result")
    shift = None if parts else _shift(sheet, data, seals, numbers.get("var_g"))
    if_shared = _if_shared(sheet, everyone, [*seals, *map(unchanged, numbers.values())])
    scored = Scored(data, seals, animals, shift, if_shared, numbers)
    table = partial(_GroupTable, book, sheet, scored)
    scored.lines[everyone.label] = table(everyone, "All focal animals").filled(tolerances)
    for each in everyone.within:
        centred = replace(everyone, numbers={}, figures=shown_within(each))
        scored.within[each.column] = table(centred, f"Within {each.column}").filled(tolerances)
    return scored


def of_groups(book: Book, sheet: Area, scored: Scored, tolerances: Mapping[str, Place]) -> None:
    """A table for each group."""
    assessment = scored.data.assessment
    if groups := assessment.groups[1:]:
        sheet.heading(f"{title(assessment.data)}, by group")
    for group in groups:
        table = _GroupTable(book, sheet, scored, group, f"{group.column} = {group.level}")
        scored.lines[group.label] = table.filled(tolerances)


def show(table: Table, row: int, column: int, line: Line | None) -> None:
    """A figure and its interval, in three columns."""
    cells = [line.value, line.low, line.high] if line else [None] * 3
    for offset, cell in enumerate(cells):
        style = "result" if line is None or cell is None else "python" if offset else line.style
        table.put(row, column + offset, cell, line.format if line else "0", style)


def verdict_of(line: Line | None) -> Any:
    return NO_VERDICT if line is None or line.verdict is None else line.verdict


def bias_label(assessment: Assessment) -> str:
    return "Bias, in genetic SD" if assessment.data.var_g else "Bias, in trait units"


def _if_shared(sheet: Area, everyone: Group, seals: list[Any]) -> Line | None:
    check = everyone.figures[DISPERSION].check if DISPERSION in everyone.figures else None
    if not isinstance(check, verdicts.RunsCheck) or (check.if_shared or 0) <= 0:
        return None
    label = "Share of the partial run's uncertainty that new data resolved"
    sheet.result(label, sealed(check.resolved, *seals), "0.00", style="python")
    label = "True slope if both runs share the fault, roughly"
    cell = sheet.result(label, sealed(check.if_shared, *seals), "0.00", style="python")
    return Line(cell, "0.00", "python")


def _numbers(sheet: Area, everyone: Group, settings: Mapping[str, Place]) -> dict[str, Place]:
    cells = {}
    for role, (label, holders) in _NUMBERS.items():
        if (value := everyone.numbers.get(role)) is None:
            continue
        if given := [settings[name] for name in holders if settings[name].value == value]:
            cells[role] = sheet.result(label, given[0], "", "From the Settings sheet")
            continue
        sources = [settings[name] for name in ("var_g", "h2", "h2_observed", "incidence")]
        same = [unchanged(cell) for cell in sources if cell.value]
        cells[role] = sheet.result(label, sealed(value, *same), "0.0000", "Derived", "python")
    return cells


def _shift(sheet: Area, data: Data, seals: list[Any], var_g: Place | None) -> Line | None:
    if (shift := data.assessment.data.accounting.shift_among_others) is None:
        return None
    label = "Shift among the other animals, partial minus whole"
    look = ebv_format(data.assessment, more=1)
    cell = sheet.result(label, sealed(shift, *seals[:1]), look, style="python")
    if var_g is not None:
        look = _DECIMALS
        cell = sheet.result(IN_SD, in_sd(cell, var_g), look, style="python")
    return Line(cell, look, "python")


def in_sd(cell: Place, var_g: Place) -> Any:
    """A cell in genetic standard deviations. Words in it stay as they are."""
    return np.where(is_number(cell), if_error(verdicts.in_genetic_sd(cell, var_g), NO_VALUE), cell)


class _GroupTable:
    """One group's table, filled from the top."""

    def __init__(self, book: Book, sheet: Area, scored: Scored, group: Group, who: str) -> None:
        numbers = scored.numbers
        self._book, self._scored, self._group, self._numbers = book, scored, group, dict(numbers)
        self._rescaled = [
            n for n, f in group.figures.items() if f.in_ebv_units and "var_g" in numbers
        ]
        kinship = [role for role in _KINSHIP if role in group.numbers]
        rows = len(kinship) + len(group.figures) + len(self._rescaled)
        sheet.gap()
        self._table, self._row = sheet.table([who, *_HEADERS], rows), -1
        for role in kinship:
            value = sealed(group.numbers[role], *scored.seals[:1])
            self._numbers[role] = self._line(_KINSHIP[role], [value], "0.0000", "python").value

    def filled(self, tolerances: Mapping[str, Place]) -> dict[str, Line]:
        return {name: self._add(each, tolerances) for name, each in self._group.figures.items()}

    def _add(self, figure: Figure, tolerances: Mapping[str, Place]) -> Line:
        name, line = figure.formula.name, self._statistic(figure)
        if name in self._rescaled:
            limits = [cell for cell in (line.value, line.low, line.high) if cell is not None]
            rescaled = [in_sd(cell, self._numbers["var_g"]) for cell in limits]
            line = replace(self._line(IN_SD, rescaled, _DECIMALS, line.style), animals=line.animals)
        if not figure.check:
            return line
        verdict = self._put(
            "Verdict", self._verdict(figure.check, line, tolerances), style="remark"
        )
        colour_by_text(verdict, TONES)
        return replace(line, verdict=verdict)

    def _verdict(self, check: verdicts.Check, line: Line, tolerances: Mapping[str, Place]) -> Any:
        """Python's own rule, with the tolerances as cells."""
        low, high, most = (tolerances[setting] for setting in TOLERANCES)
        data, var_g = self._scored.data.assessment.data, self._numbers.get("var_g")
        limits: dict[str, Any] = dict(tolerances)
        usable = [is_number(low), is_number(high), low < 1, high > 1]
        if is_bias := isinstance(check, verdicts.BiasCheck):
            usable = [is_number(most), most > 0]
        if var_g is not None and is_bias and data.reliabilities is data.standard_errors is None:
            # The check is in the standard deviations of the run, and the variance may be edited.
            limits["bias_tolerance"] = most * np.sqrt(var_g / var_g.value)
        elif var_g is not None and (is_bias or isinstance(check, verdicts.RunsCheck)):
            usable.append(unchanged(var_g))
        verdict = check.verdict(SimpleNamespace(**limits))
        return np.where(reduce(np.logical_and, [is_number(line.low), *usable]), verdict, NO_VERDICT)

    def _statistic(self, figure: Figure) -> Line:
        data, formula = self._scored.data, figure.formula
        inputs = [self._numbers[role] for role in figure.numbers.values() if role in _NUMBERS]
        seals = [*self._scored.seals, *map(unchanged, inputs)]
        interval = [sealed(end, *seals) for end in (figure.low, figure.high) if end is not None]
        look = ebv_format(data.assessment, more=1) if figure.in_ebv_units else _DECIMALS
        vectors = data.vectors(list(figure.columns.values()), self._group)
        label = statistic_name(figure, data.assessment)
        if (live := self._live(figure, vectors)) is not None:
            line = self._line(label, [live, *interval], look, "result")
        else:
            value = NO_VALUE if figure.value is None else sealed(figure.value, *seals)
            line = self._line(label, [value, *interval], look, "python")
        self._put("Ideal", formula.result.ideal, "0")
        self._put("Formula", formula.name, style="remark")
        animals = np.size(next(iter(vectors.values()))) if vectors else figure.n
        return replace(line, animals=self._put("Animals", animals, "#,##0"))

    def _live(self, figure: Figure, vectors: Mapping[str, Expr]) -> Expr | None:
        if not (vectors and figure.plain) or why_not_native(figure.formula):
            return None
        if not self._numbers.keys() >= set(figure.numbers.values()):
            return None
        arguments = {name: vectors[role] for name, role in figure.columns.items()}
        arguments |= {name: self._numbers[role] for name, role in figure.numbers.items()}
        live = if_error(self._book.apply(figure.formula, arguments), NO_VALUE)
        return live if len(live.text) < LONGEST_FORMULA else None

    def _line(self, label: str, values: list[Any], look: str, style: Style) -> Line:
        """Start a row with a value, and its interval if it has one."""
        self._row += 1
        self._put(0, label, style="label")
        for header in _HEADERS:
            self._put(header, None, style="remark" if header in _WORDS else "result")
        ends = [self._put(column, end, look, "python") for column, end in enumerate(values[1:], 2)]
        return Line(self._put("Value", values[0], look, style), look, style, *ends)

    def _put(self, column: int | str, value: Any, look: str = "", style: Style = "result") -> Place:
        return self._table.put(self._row, column, value, look, style)
