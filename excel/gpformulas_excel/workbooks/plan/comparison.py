"""Formulas, records by heritability, and scenarios, side by side on the plan's inputs."""

from dataclasses import replace
from typing import Any

from gpformulas.parameters import Parameter
from gpformulas.studies.plan import offered
from gpformulas.studies.plan.answer import Answer
from gpformulas.studies.plan.inputs import BINARY
from gpformulas.studies.plan.prediction import Prediction
from gpformulas.studies.plan.returns import Returns
from gpformulas.studies.plan.steps import known, where
from gpformulas.studies.population_formulas import Linked
from gpformulas_excel.layout import GREY, Area, Cells, Chart, Series, colour_scale, restrict
from gpformulas_excel.native import why_not_native
from gpformulas_excel.workbooks.plan import showing
from gpformulas_excel.workbooks.plan.form import Form
from gpformulas_excel.workbooks.plan.showing import ACCURACY_AXIS, GAIN, WHOLE, records
from gpformulas_excel.workbooks.plan.working import DASH, Working, or_dash, unless_blank

WIDTHS = [34, *[17] * 4, 2, 12, *[9] * 7]
_TIMES_THE_PLAN = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 10)
_HERITABILITIES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7)


def fill(
    page: Area, form: Form, answer: Answer, returns: Returns, problem: Any, sizes: Cells
) -> None:
    working, prediction = form.working, answer.prediction
    about = "On the first sheet's inputs. Every accuracy is a correlation with the breeding value."
    showing.title(page, form.inputs, "Formulas and scenarios compared", about)
    banner = page.reserve(1)
    compared = [
        each for each in offered.explored() if each.is_accuracy and each.uses("h2") | each.uses("N")
    ]
    with page.beside(5, 1, 8) as (left, _, right):
        left.heading("Each formula")
        accuracies = _formulas(left, working, prediction, compared)
        right.gap()
        right.chart(_chart(working, answer, compared, sizes), rows=max(18, left.row - right.row))
    with page.beside(5, 1, 8) as (left, _, right):
        _scenarios(left, form, prediction, returns)
        _grid(right, form, prediction)
    least, most = working.extremes([accuracies[each.name] for each in prediction.leaders])
    sentence = working.phrase(
        f"With {{}} {form.inputs.individuals} and Me = {{}}, the formulas that use both give an "
        "accuracy of {} to {}.",
        *(working.text(answer.figures[name], 0) for name in ("N", "Me")),
        *(working.text(least), working.text(most)),
    )
    needs = working.phrase("These need {}.", answer.lacking)
    showing.lead(banner, problem, where(known(least), sentence, needs))


def _formulas(
    area: Area, working: Working, prediction: Prediction, compared: list[Linked]
) -> dict[str, Any]:
    needed = f"{working.inputs.individuals.capitalize()} needed"
    table = area.table(
        ["Formula", "Formula alone", "As in the plan", needed, "Notes"], len(compared)
    )
    is_binary, shared = working.holds("record", BINARY.label), prediction.shared
    accuracies, notes = {}, []
    for row, each in enumerate(compared):
        working.line(each.name)
        alone = prediction.result(
            each, Me=prediction.segments(prediction.basis, shared["N"], shared["h2"])
        )
        values = [alone, prediction.accuracy(each=each)]
        values.append(records(prediction.need(each=each)) if each.uses("N") else "not used")
        if each.is_for_binary:
            values = [where(is_binary, value, DASH) for value in values]
        is_bound = each.formula.result.upper_bound
        at_most = '"≤ "' * is_bound
        table.put(row, 0, _name(each), style="label")
        table.put(row, 1, values[0], f"{at_most}0.000", "result")
        accuracies[each.name] = table.put(row, 2, values[1], f"{at_most}0.000", "result")
        table.put(row, 3, values[2], '"≥ "#,##0' if is_bound else WHOLE, "result")
        remarks = _remarks(each)
        notes += [remark for remark in remarks if remark not in notes]
        table.put(row, 4, ", ".join(str(notes.index(r) + 1) for r in remarks), style="result")
    lines = [" ".join(f"({number}) {note}" for number, note in enumerate(notes, 1))]
    apart = [each.formula.title for each in offered.explored() if each not in compared]
    lines.append("“As in the plan” allows for the baseline, a ceiling and inherited G×E.")
    lines += [
        f"Not on the plan's records, and so only on their own sheets: {'; '.join(apart)}."
    ] * bool(apart)
    for line in lines:
        area.text(line, "note")
    return accuracies


def _name(each: Linked) -> str:
    return each.formula.title + " (upper bound)" * each.formula.result.upper_bound


def _remarks(each: Linked) -> list[str]:
    remarks = {
        "A correlation with the phenotype, divided by √h2.": each.formula.result.scale != "genetic",
        "Has an input that you set on its own sheet.": each.own,
        "Needs the number of markers.": each.uses("M"),
        "Needs the effective population size.": each.uses("Ne"),
        "Applies when the trait is binary.": each.is_for_binary,
        "Needs the gpformulas add-in.": why_not_native(each.formula),
    }
    return [remark for remark, applies in remarks.items() if applies]


def _chart(working: Working, answer: Answer, compared: list[Linked], x: Cells) -> Chart:
    series = []
    for each in compared:
        result = each.formula.result
        if each.uses("N") and not each.is_for_binary:
            y = working.series(each.name, [answer.prediction.accuracy(N=N, each=each) for N in x])
            # A formula on the phenotype's scale can coincide with another, which dashes let show.
            draw: Any = "line" if result.scale == "genetic" and not result.upper_bound else "dashed"
            series.append(Series(_name(each), x, y, draw, colour=GREY * result.upper_bound))
    return Chart(
        "Accuracy by each formula", showing.size_axis(working.inputs), ACCURACY_AXIS, series
    )


def _scenarios(area: Area, form: Form, prediction: Prediction, returns: Returns) -> None:
    working, individuals = form.working, form.inputs.individuals
    area.heading("Scenarios")
    N, h2, Me = prediction.shared["N"], prediction.shared["h2"], prediction.basis.Me
    inputs = {
        individuals.capitalize(): (N, form.numbers["N"], WHOLE),
        "Heritability of the records": (h2, form.numbers["h2"], "0.000"),
        "Me, before it grows": (Me, form.numbers["Me"], WHOLE),
        "Cost of one, with its genotype": (returns.cost_of_one, Parameter("", ge=0), "#,##0.00"),
    }
    starts = {
        "As planned": {},
        f"Half the {individuals}": {0: N / 2},
        f"Twice the {individuals}": {0: N * 2},
        "Twice the Me": {2: Me * 2},
    }
    results = {"Accuracy": "0.000", f"{individuals.capitalize()} needed": WHOLE, "Cost": WHOLE}
    results["Gain a year from genomics"] = GAIN
    table = area.table(["Scenario", *"ABCD"], 1 + len(inputs) + len(results))
    table.fill(0, ["Name", *inputs, *results], style="label")
    for column, (name, start) in enumerate(starts.items(), 1):
        table.put(0, column, name, "@", "input")
        values = []
        for row, (planned, parameter, format) in enumerate(inputs.values()):
            cell = table.put(
                1 + row, column, or_dash(start.get(row, planned)), format, "input", parameter
            )
            values.append(working.keep(name, unless_blank(cell, parameter, planned)))
        basis = replace(prediction.basis, Me=values[2])
        accuracy = prediction.accuracy(basis, N=values[0], h2=values[1])
        found = [
            accuracy,
            records(prediction.need(basis, h2=values[1])),
            values[0] * values[3] + returns.fixed_cost,
            returns.gain(accuracy) - returns.baseline_gain,
        ]
        for row, (value, format) in enumerate(zip(found, results.values(), strict=True)):
            style: Any = "result" if row else "answer"
            table.put(1 + len(inputs) + row, column, or_dash(value), format, style)
    area.text(
        "Type over any yellow cell. Until you do, and if you clear it, it follows the plan.", "note"
    )


def _grid(area: Area, form: Form, prediction: Prediction) -> None:
    individuals, planned = form.inputs.individuals, prediction.shared["N"]
    area.heading(f"Accuracy by {individuals} and heritability")
    table = area.table(
        [individuals.capitalize(), *["h2"] * len(_HERITABILITIES)], 1 + len(_TIMES_THE_PLAN)
    )
    sizes = [
        table.put(row, 0, or_dash(planned * times), WHOLE, "input")
        for row, times in enumerate(_TIMES_THE_PLAN, 1)
    ]
    for column, start in enumerate(_HERITABILITIES, 1):
        h2 = table.put(0, column, start, style="input")
        for row, N in enumerate(sizes, 1):
            table.put(row, column, prediction.accuracy(N=N, h2=h2), "0.00", "result")
    restrict(table.column(0)[1:], form.numbers["N"])
    restrict(table.row(0)[1:], form.numbers["h2"])
    colour_scale(table.block(slice(1, None), slice(1, None)))
    area.text("By the plan's formula, Me and baseline.", "note")
