"""The first sheet, which prints alone on one page: who was tested, the verdict, what follows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from gpformulas.errors import counted, listing
from gpformulas.parameters import Parameter
from gpformulas.studies.audit.compute import verdicts
from gpformulas.studies.audit.compute.groups import ACCURACY_RATIO, ALL, DISPERSION, RELIABILITY
from gpformulas.studies.audit.data import AuditData
from gpformulas.studies.audit.report import AuditReport, wording
from gpformulas.studies.audit.report.findings import Finding, findings_of, worst
from gpformulas.studies.audit.report.notes import on_the_gain
from gpformulas_excel.layout import Area, Book, Cells, Place, colour_by_text
from gpformulas_excel.tracing import call, concat
from gpformulas_excel.workbooks.audit import findings
from gpformulas_excel.workbooks.audit.changes import Shown
from gpformulas_excel.workbooks.audit.data import sealed
from gpformulas_excel.workbooks.audit.findings import NO_RANK, Ranked
from gpformulas_excel.workbooks.audit.statistics import PYTHON_ONLY, TONES, Line, Scored, show

_QUESTION = "Can this evaluation be trusted?"
_TOLERANCES = {
    "slope_low": ("Lowest sound slope", Parameter("Slope", gt=0, lt=1), "The ideal is 1."),
    "slope_high": ("Highest sound slope", Parameter("Slope", gt=1), None),
    "bias_tolerance": (
        "Largest sound bias",
        Parameter("Bias", gt=0),
        "In genetic standard deviations (SD), either way. The ideal is 0.",
    ),
}
_RULE = (
    "A fault is named when the 95% interval lies wholly outside the tolerances, and is suspected "
    "when it only excludes the ideal. Inside them the runs agree; sound also rules out a large "
    "fault that both share. Verdicts on groups allow for the number of groups."
)
_EDITED = "The data has been edited, so the verdicts are hidden. Undo the edit to see them."
_BACKGROUND = {
    RELIABILITY: (
        "Reliability of the early EBVs",
        "The share of genetic variance explained, if the spread is sound.",
    ),
    ACCURACY_RATIO: ("Accuracy ratio", "Their accuracy as a share of that of the later EBVs."),
}
_ALARMS_SHOWN = 5
_CHART_ROWS = 24


class FrontPage:
    """Laid out first for its tolerances, and finished once the statistics have their cells."""

    def __init__(self, book: Book, report: AuditReport) -> None:
        self._book, self._report = book, report
        self._findings = findings_of([*report.assessments, *report.pooled])
        self._main = sum(not each.only_as_alarm for each in self._findings)
        others = self._findings[self._main :]
        # One row to spare, for an alarm that other tolerances raise.
        alarms = 1 + sum(each.verdict in verdicts.ALARMS for each in others)
        self._alarms = min(alarms, _ALARMS_SHOWN, len(others))
        traits = [each.data for each in report.assessments]
        page = self._page = book.sheet(
            "Verdict", [20, 20, 21, 8, 9, 8, 42], landscape=False, one_page=True
        )
        name = traits[0].settings.title
        page.title(
            name or _QUESTION,
            f"{_QUESTION} " * bool(name) + "Early breeding values (EBVs), from data up to a "
            "cut-off, are held against the same animals' later ones: the LR method.",
        )
        self._lead = page.reserve(1)
        _facts(page, traits)
        page.gap()
        self._verdicts = page.reserve(1 + self._main + self._alarms)
        page.gap()
        self._chart = page.reserve(_CHART_ROWS)
        page.heading("What follows")
        self._follows = page.reserve(2)
        for each in report.pooled or report.assessments:
            if sentence := wording.on_genotypes(each):
                page.text(sentence)
        page.text(verdicts.BLIND_SPOT)
        page.heading("Tolerances: edit the yellow cells")
        self.tolerances: dict[str, Place] = {
            name: page.input(
                label, getattr(traits[0].settings, name), bounds, note=note, format="0.00"
            )
            for name, (label, bounds, note) in _TOLERANCES.items()
        }
        page.text(_RULE, "note")
        page.sheet.worksheet.print_area(0, 0, page.row - 1, page.columns[-1])

    def finish(self, scored: Sequence[Scored], shown: Sequence[Shown]) -> None:
        """`scored` has the pooled cut-offs last, and `shown` has none."""
        cells = {each.data.assessment: each for each in scored}
        found = [(f, cells[f.assessment].lines[f.group.label].get(f.name)) for f in self._findings]
        ranked = findings.write(self._book, found, self.tolerances)
        main = self._verdict_table(found[: self._main], ranked)
        self._headline(ranked, main, [seal for each in scored for seal in each.seals])
        at = self._charted()
        label = wording.title(self._report.assessments[at].data)
        chart = shown[at].chart
        self._chart.chart(replace(chart, title=f"{chart.title}: {label}"), _CHART_ROWS)
        self._follows.text(concat(f"In {label}, ", shown[at].stayed), lines=2)
        _behind(self._page, scored)

    def _charted(self) -> int:
        """The trait with the worst finding, at the last of its cut-offs if they are pooled."""
        assessments, first = self._report.assessments, worst(self._findings)
        if first is None:
            return 0
        if first.assessment in assessments:
            return assessments.index(first.assessment)
        name = first.assessment.data.name
        return max(at for at, each in enumerate(assessments) if each.data.name == name)

    def _verdict_table(self, main: Sequence[tuple[Finding, Line | None]], ranked: Ranked) -> Cells:
        """A row for each check, and for the groups' worst alarms. Returns the checks' verdicts."""
        headers = ["Trait", "Check", "Verdict", "Figure", "95% from", "to", "What it means"]
        table = self._verdicts.table(headers, len(main) + self._alarms)
        for row, (finding, line) in enumerate(main):
            is_first = not row or main[row - 1][0].assessment is not finding.assessment
            table.put(row, 0, finding.subject if is_first else None, style="label")
            table.put(row, 1, findings.check_label(finding), style="label")
            table.put(row, 2, ranked.columns["Verdict"][row], style="remark")
            show(table, row, 3, line)
            meaning = table.put(row, 6, ranked.columns["Meaning"][row], style="remark")
            meaning.sheet.fit(meaning.rows[0], meaning.columns, meaning, "remark", lines=2)
        columns = ["Subject", "Check", "Verdict", "Figure", "From", "To", "Meaning"]
        styles: list[Any] = ["label", "label", "remark", "result", "result", "result", "remark"]
        for nth in range(self._alarms):
            rank, at = ranked.place("Alarm", nth)
            for number, (column, style) in enumerate(zip(columns, styles, strict=True)):
                calm = "No single group or cut-off raises an alarm." * (
                    column == "Meaning" and not nth
                )
                value = np.where(rank < NO_RANK, ranked.at(column, at), calm)
                cell = table.put(
                    len(main) + nth, number, value, "0.000" * (style == "result"), style
                )
            cell.sheet.fit(cell.rows[0], cell.columns, cell, "remark", lines=3)
        colour_by_text(table.column(2), TONES)
        found: Cells = table.column(2)[: len(main)]
        return found

    def _headline(self, ranked: Ranked, main: Cells, seals: list[Any]) -> None:
        rank, row = ranked.place("Rank", 0)
        verdict = ranked.at("Verdict", row)
        lacking = call(
            "COUNTIF", main, wording.NO_VERDICT, value=main.contents.count(wording.NO_VERDICT)
        )
        cases = [
            *([(~reduce(np.logical_and, seals), _EDITED)] if seals else []),
            (rank >= NO_RANK, f"{wording.NOTHING_JUDGED} The table says what is needed."),
            (
                verdict == verdicts.SOUND,
                np.where(lacking > 0, wording.PASSED_IN_PART, wording.PASSED),
            ),
        ]
        tests, sentences = zip(*cases, strict=True)
        lead = self._lead.text(
            np.select(tests, sentences, ranked.at("Headline", row)), "lead", lines=3
        )
        tones = {f"Verdict: {word}": tone for word, tone in TONES.items()}
        colour_by_text(lead, tones | {wording.PASSED: "good"})
        advice = wording.WHAT_FOLLOWS
        follows: Any = np.select([verdict == word for word in advice], list(advice.values()), "")
        follows = np.where(rank < NO_RANK, follows, "")
        self._follows.text(follows, lines=2)


def _facts(page: Area, traits: Sequence[AuditData]) -> None:
    def by_trait(texts: Iterable[str]) -> str:
        """Said once where all agree, and else for each trait, each cut-off or each of both."""
        said = list(texts)
        for label in (lambda _: "", lambda x: x.name, lambda x: x.cutoff, wording.title):
            pairs = dict.fromkeys(zip(map(label, traits), said, strict=True))
            if len(pairs) == len(dict(pairs.keys())):
                break
        return "; ".join(f"{of}: {text}" if of else text for of, text in pairs)

    cutoffs = dict.fromkeys(filter(None, (data.settings.cutoff for data in traits)))
    page.fact("Cut-off", listing(cutoffs) or "Not stated")
    page.fact("Focal animals", by_trait(map(wording.who_is_focal, traits)))
    page.fact("Units", by_trait(map(_units, traits)))


def _units(data: AuditData) -> str:
    settings = data.settings
    unit = settings.units or ("liability" if settings.is_threshold else "the trait's own units")
    doubled = f" (twice the {str(settings.ebv_kind).upper()}s)" * (
        settings.ebv_kind in ("epd", "pta")
    )
    sd = f", where one genetic SD is {np.sqrt(data.var_g):,.4g}" if data.var_g else ""
    return f"EBVs{doubled} in {unit}{sd}"


def _behind(page: Area, scored: Sequence[Scored]) -> None:
    """Below the printed page."""
    page.gap()
    page.heading("Behind the verdicts")
    rows = [(each, *row) for each in scored for row in _background(each)]
    headers = ["Trait", "Measure", "Figure", "95% from", "to", "Comment"]
    table = page.table(headers, len(rows), spans=[1, 2])
    for row, (each, measure, line, comment) in enumerate(rows):
        first = row == 0 or rows[row - 1][0] is not each
        table.put(
            row, 0, wording.title(each.data.assessment.data) if first else None, style="label"
        )
        table.put(row, 1, measure, style="label")
        show(table, row, 2, line)
        table.put(row, 5, comment, style="remark")
    page.text(f"{PYTHON_ONLY} The Accounting sheet has every note.", "note")


def _background(scored: Scored) -> Iterator[tuple[str, Line, Any]]:
    data, lines = scored.data.assessment.data, scored.lines[ALL]
    if data.pooled is None:
        yield "Focal animals", scored.animals, sealed(_on_the_animals(scored), *scored.seals[:1])
    for name, (measure, comment) in _BACKGROUND.items():
        if name in lines:
            yield measure, lines[name], comment
    if scored.if_shared:
        comment = "A rough figure. A fault such as a wrong heritability shows only in part."
        yield "True slope, if both runs share the fault", scored.if_shared, comment
    for column, within in scored.within.items():
        if DISPERSION in within:
            yield f"Slope within {column}", within[DISPERSION], "Differences between them left out."
        if RELIABILITY in within:
            yield f"Reliability within {column}", within[RELIABILITY], None
    if scored.shift:
        unit = ", in genetic SD" * bool(data.var_g)
        comment = "Far from 0, it means that the runs stand on different bases."
        if data.accounting.base_shift is not None:
            comment = "As in the files. The bias is on the common base."
        yield f"Shift among the other animals{unit}", scored.shift, comment


def _on_the_animals(scored: Scored) -> str:
    data = scored.data.assessment.data
    gain, missing = data.accounting.gain, data.accounting.counts.focal_missing
    remarks = {
        on_the_gain(gain) if gain else "Information gained was not checked.": True,
        f"{counted(missing, 'focal animal')} left out: see Accounting.": missing,
        "All animals are focal, which flatters the evaluation.": scored.shift is None,
        "The verdicts take them as unrelated, as was stated.": data.settings.unrelated,
        "Too many for a sheet: their data is beside this workbook.": not scored.data.ranges,
    }
    return " ".join(remark for remark, applies in remarks.items() if applies)
