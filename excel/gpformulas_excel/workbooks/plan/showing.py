"""What the planner's sheets share: a leading sentence, rows of figures, formats and axes."""

from typing import Any

from gpformulas.studies.plan.inputs import PlanInputs
from gpformulas.studies.plan.prediction import Need
from gpformulas.studies.plan.returns import SMALL_GAIN
from gpformulas.studies.plan.steps import known, where
from gpformulas_excel.layout import Area, Axis, Place, colour_by_text
from gpformulas_excel.layout.styles import Style
from gpformulas_excel.tracing import concat, if_error
from gpformulas_excel.workbooks.plan.working import DASH, or_dash

NO_ANSWER = "No answer yet: "
# A figure too long for its column would show as ###.
WHOLE = "[>=1000000000]0.0E+00;#,##0"
GAIN = f"[>={SMALL_GAIN}]#,##0.000;[<0]-#,##0.000;0.00000"
ACCURACY_AXIS = Axis("Accuracy", "0.0", 0, 1, step=0.2)


def size_axis(inputs: PlanInputs) -> Axis:
    return Axis(inputs.individuals.capitalize(), "#,##0", low=0)


def title(page: Area, inputs: PlanInputs, heading: str, about: str) -> None:
    page.title(heading, about)
    if inputs.is_example:
        warning = (
            "A worked example. Each orange input is invented: type your own over it, or clear it."
        )
        page.text(warning, "warning")


def lead(area: Area, problem: Any, sentence: Any, lines: int = 1) -> Place:
    """A sheet's answer in a sentence, or what stands in its way."""
    text = where(problem == "", if_error(sentence, DASH), concat(NO_ANSWER, problem))
    cell = area.text(text, "lead", lines=lines)
    colour_by_text(cell, {NO_ANSWER: "bad"})
    return cell


def sentences(area: Area, problem: Any, *texts: Any, lines: int = 2) -> None:
    """One paragraph, of the texts that are not empty. It has room to grow to so many lines."""
    spaced = (where(text == "", "", concat(text, " ")) for text in texts)
    area.text(where(problem == "", if_error(concat(*spaced), ""), ""), lines=lines)


def records(need: Need) -> Any:
    return where(known(need.best) & ~known(need.records), "out of reach", need.records)


def figure(
    area: Area, label: Any, value: Any, format: str, style: Style = "result", span: int = 1
) -> Place:
    """A label across the area, and a value in its last columns."""
    row = area.gap()
    area.sheet.write_across(row, area.columns[:-span], label, "label")
    shown = value if style == "input" else or_dash(value)
    return area.sheet.write_across(row, area.columns[-span:], shown, style, format)
