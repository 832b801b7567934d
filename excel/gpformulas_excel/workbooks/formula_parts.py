"""What every workbook about a formula shares."""

from gpformulas.definition import Argument
from gpformulas.describing import background
from gpformulas.evaluation import Formula
from gpformulas_excel.layout import Area
from gpformulas_excel.native import native_limits

LEGEND = "Yellow cells are inputs. Everything else follows from them."


def label_of(argument: Argument) -> str:
    return f"{argument.name}: {argument.parameter.description}"


def describe(area: Area, formula: Formula) -> None:
    """The equation, assumptions and sources. A label that repeats is shown once."""
    previous = ""
    for label, text in background(formula):
        area.fact("" if label == previous else label, text)
        previous = label
    if limits := native_limits(formula):
        area.fact("Limits", limits)
