"""A workbook to paste two runs into. It computes with no Python, and `audit` reads it back."""

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from gpformulas.options import Option, settings_of
from gpformulas.options.stating import READ
from gpformulas.pipeline.settings_format import FORMAT, as_cell
from gpformulas.studies.audit.compute.figures import applicable
from gpformulas.studies.audit.compute.groups import BIAS, DISPERSION
from gpformulas.studies.audit.compute.verdicts import BLIND_SPOT
from gpformulas.studies.audit.options import TOLERANCES, Settings
from gpformulas.studies.audit.read.joining import FEWEST_FOCAL
from gpformulas_excel.layout import Area, Book, Place, colour_by_text
from gpformulas_excel.native import why_not_native
from gpformulas_excel.reports.settings import write_settings
from gpformulas_excel.tracing import Expr, call, concat, error, if_error, is_number, to_text
from gpformulas_excel.workbooks.audit.changes import scatter
from gpformulas_excel.workbooks.audit.data import NO_VALUE
from gpformulas_excel.workbooks.audit.statistics import IN_SD, in_sd
from gpformulas_excel.workbooks.audit_template import checks, matching

_OFFERED = (
    *("title", "name", "units", "var_g", "var_g_focal", "ebv_kind", "inbred", "direction"),
    *("same_base", "base", "unrelated", "focal", "by", "birth"),
)
_PASTED = {
    "partial": (["id", "EBV"], "Paste ids and EBVs from the run without the latest records."),
    "whole": (["id", "EBV"], "Paste ids and EBVs from the run with all records, in any order."),
    "focal": (["id"], "Paste the ids of the young animals that gained records in between."),
    "pedigree": (["id", "sire", "dam"], "Optional. gpformulas audit needs it for its verdicts."),
    "animals": (
        ["id", "", "", ""],
        "Optional. Ids with columns such as year, sex and breed, under headers of your own in "
        "row 1. The settings by, birth, base and focal use them.",
    ),
}
_READY = "Ready"
_POINTS = 1000


def fill(book: Book) -> None:
    page = book.sheet("Audit", [64, 14, 26, 2, *[13] * 6], one_page=True)
    pasted = {name: _paste_sheet(book, name) for name in _PASTED}
    declared = {name: settings_of(Settings)[name] for name in (*_OFFERED, *TOLERANCES)}
    condition = Option("A condition on the Animals sheet, in place of the Focal sheet")
    declared |= {"focal": replace(declared["focal"], default=None, option=condition), "read": READ}
    usual = {name: as_cell(each.default, None) for name, each in declared.items()}
    about = "The variance, ebv_kind and inbred are used at once. The rest is for gpformulas audit."
    [given] = write_settings(book, "audit", declared, {"Value": usual}, about)
    working = book.sheet("Checks", [34, 14, 14, 14], hidden=True)
    is_half = (given["ebv_kind"] == "epd") | (given["ebv_kind"] == "pta")
    scale = working.result("EBV over pasted value", np.where(is_half, 2, 1))
    matched = matching.write(book, pasted["focal"], pasted["partial"], pasted["whole"], scale)
    found = checks.write(working, pasted, matched, given)
    plotted = book.sheet("Chart points", [14] * 3, hidden=True)

    page.title(
        "Audit of a genetic evaluation",
        "Early breeding values (EBVs) against later ones, by the LR method. "
        f"Template format {FORMAT}.",
    )
    state = page.text(_state(matched, found), "lead", lines=2)
    colour_by_text(state, {f"{_READY}:": "good", f"{_READY}, but": "warning", "Stop": "bad"})
    ready = call("LEFT", state, len(_READY), value="") == _READY
    cautions = page.reserve(1)
    with page.beside(3, 1, 6) as (left, _, right):
        slope, above_one = _statistics(book, left, matched, given, ready)
        _steps(left)
        right.gap()
        right.chart(_chart(plotted, matched, slope, ready), rows=20)
    said = (
        np.where(holds, f"Note that {why}. ", "") for holds, why in [*found.cautions, above_one]
    )
    cautions.text(np.where(ready, concat(*said), ""), lines=2)  # type: ignore[arg-type]
    page.text(BLIND_SPOT, "note")


def _paste_sheet(book: Book, name: str) -> str:
    """A sheet with a header and nothing else, since all of it is read back. Returns its prefix."""
    headers, prompt = _PASTED[name]
    page = book.sheet(name.title(), [24] * len(headers), landscape=False)
    worksheet, table = page.sheet.worksheet, page.table(headers, 0, frozen=True)
    for column, header in enumerate(headers):
        # As text, an id keeps its leading zeros and all its digits.
        format = "" if header in ("EBV", "") else "@"
        worksheet.set_column(column, column, 24, page.sheet.formats("input", format))
        table.put(0, column, None, format, "input")
    worksheet.data_validation(
        0, 0, 1, len(headers) - 1, {"validate": "any", "input_message": prompt}
    )
    page.print_first()
    return page.sheet.prefix


def _state(matched: matching.Matched, found: checks.Checks) -> Any:
    """One sentence on what has been pasted. It starts with "Ready" only if figures can be shown."""
    used, faults, missing = matched.used, matched.faults, matched.missing
    same = Expr(f"SUMPRODUCT(1*({matched.partial.text}<>{matched.whole.text}))", 0) == 0
    counted = concat(to_text(used, 0), " focal animals are in both runs.")
    see = " The Matched sheet shows each."
    left_out = concat(to_text(missing, 0), " left out (", matched.first_missing, "). ")
    cases = [
        *((holds, concat("Stop: ", why)) for holds, why in found.of_the_paste),
        (used + faults + missing == 0, "Paste into the Partial, Whole and Focal sheets to begin."),
        (faults > 0, concat("Stop: ", matched.first_fault, ".", see)),
        (used < FEWEST_FOCAL, concat("Stop: too few animals to say anything. ", counted, see)),
        (same, "Stop: the focal animals' EBVs are identical in the two runs."),
        *((holds, concat("Stop: ", why)) for holds, why in found.of_the_pairs),
        (missing > 0, concat(f"{_READY}, but with ", left_out, counted, see)),
        (
            reduce(np.logical_or, (x for x, _ in found.cautions)),
            concat(f"{_READY}, but see below. ", counted),
        ),
    ]
    tests, sentences = zip(*cases, strict=True)
    return np.select(tests, sentences, concat(f"{_READY}: ", counted))


def _statistics(
    book: Book, area: Area, matched: matching.Matched, given: dict[str, Place], ready: Any
) -> tuple[Any, checks.Objection]:
    """Every registered statistic that two runs and a variance suffice for.

    Returns the slope, and the caution on a reliability above 1.
    """
    base, own = given["var_g"], given["var_g_focal"]
    area.heading("Statistics")
    chosen = np.select(
        [is_number(base) & is_number(own), is_number(base), is_number(own)],
        ["give only one", np.where(given["inbred"] == "yes", 2 * base, base), own],
        "not given",
    )
    var_g = area.result("Genetic variance", chosen, "", "From the Settings sheet")
    cells = {"partial": matched.partial, "whole": matched.whole, "var_g": var_g}
    found = {}
    above_one: Any = False
    for formula, columns, numbers in applicable(["partial", "whole"], ["var_g"]):
        if why_not_native(formula) and book.cells == "native":
            continue
        live = book.apply(
            formula, {name: cells[role] for name, role in (columns | numbers).items()}
        )
        shown = np.where(ready, if_error(live, NO_VALUE), "")
        ideal = "" if formula.result.ideal is None else f"; ideally {formula.result.ideal:g}"
        found[formula.name] = area.result(
            formula.summary.rstrip("."), shown, note=formula.name + ideal
        )
        if formula.result.interval == "covariance":
            above_one = is_number(found[formula.name]) & (found[formula.name] > 1) | above_one
        if formula.name == BIAS:
            area.result(IN_SD, in_sd(found[BIAS], var_g))
    area.text(
        "These figures carry no verdict: that needs intervals, which need the pedigree. Bias holds "
        "only if both runs stand on one genetic base. Reliability takes the animals as unrelated, "
        "and differences between breeds or years raise it and can hide a wrong slope.",
        "note",
    )
    why = (
        "no reliability can be above 1: the focal animals are of several breeds or years, or the "
        "genetic variance is too small or in other units"
    )
    return found.get(DISPERSION, error()), (above_one, why)


def _steps(area: Area) -> None:
    area.heading("What to do")
    area.text("Paste below each sheet's header, and leave your own header out.")
    for number, (name, (_, prompt)) in enumerate(_PASTED.items(), 1):
        area.text(f"{number}. {name.title()}: {prompt}")
    area.text("6. Settings: give the genetic variance, and say whether the runs share a base.")
    area.text("7. For the full audit, press Run on the gpformulas tab, or save this file and run:")
    area.text("    gpformulas audit filled.xlsx", "code")


def _chart(plotted: Area, matched: matching.Matched, slope: Any, ready: Any) -> Any:
    """Of a long list, evenly spaced rows are drawn."""
    step = plotted.result("Step", np.maximum(matched.last_row / _POINTS, 1))

    def points(column: Expr) -> list[Any]:
        at = (call("INDEX", column, np.floor(step * n), value="") for n in range(1, _POINTS + 1))
        return [np.where(ready, if_error(value * 1, error()), error()) for value in at]

    partial, whole = matched.partial, matched.whole
    drawn = plotted.data({"Partial": points(partial), "Whole": points(whole)})
    ends = [np.where(ready, end(partial), error()) for end in (np.min, np.max)]
    line = (*ends, np.mean(partial), np.mean(whole), slope)
    return scatter(plotted, drawn["Partial"], drawn["Whole"], line, "General")
