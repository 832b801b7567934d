"""The input cells, and the message that says which of them cannot be used."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gpformulas.studies.plan import inputs, offered, plan
from gpformulas.studies.plan.steps import known
from gpformulas_excel.layout import Area, Place, colour_when
from gpformulas_excel.layout.rules import Choices, wanted
from gpformulas_excel.tracing import call
from gpformulas_excel.workbooks.plan.working import DASH, Working, checked, is_blank

_FOR_PLANTS = {
    "N": "Lines with a genotype and a record",
    "n": "Records in each line's mean",
    "N_other": "That trait's lines",
    "N_fitted": "Lines that Me was fitted at",
    "cost_phenotype": "Cost of one plot",
    "sd_g": "Genetic standard deviation among lines",
    "accuracy_today": "Accuracy in today's cycle (blank: that without genomics)",
}
_FORMATS = {
    **dict.fromkeys(("N", "M", "N_other", "N_fitted", "candidates", "budget"), "#,##0"),
    **dict.fromkeys(
        ("cost_genotype", "cost_phenotype", "cost_cheap", "cost_environment"), "#,##0.00"
    ),
    **dict.fromkeys(("h2_fitted", "growth", "ceiling", "margin"), "0.00"),
    "Me": "#,##0.0",
}


def position(cell: Any, options: Sequence[str]) -> Any:
    """Which entry of its drop-down a cell holds, counted from 1."""
    matches = [call("EXACT", cell, option, value=cell.value == option) for option in options]
    return np.select(matches, range(1, len(options) + 1), DASH)


class Form:
    """Writes the input cells, and hands each to `working`."""

    def __init__(self, working: Working) -> None:
        self.working, self.inputs, self.numbers = working, working.inputs, inputs.numbers()
        self._faults: list[tuple[Any, str]] = []

    def ask(self, area: Area, *names: str) -> None:
        for name in names:
            (self._choice if name in self.inputs.choices else self._number)(area, name)

    def adopt(self, name: str, cell: Place, label: str) -> None:
        """Take a cell as a number's input. An example stays marked until it is typed over."""
        working, start = self.working, self.inputs.values.get(name)
        working.adopt(name, label, cell, checked(cell, self.numbers[name]))
        if self.inputs.is_example and start is not None:
            colour_when(cell, cell == start, "example")

    def entries(self, name: str, options: Sequence[str]) -> Choices:
        """Excel takes 255 characters of entries with no comma, or a range of any."""
        fits = len(",".join(options)) <= 255 and not any("," in option for option in options)
        return options if fits else self.working.listed(name, options)

    def close(self) -> Any:
        """After the last input: what is wrong with the first that is unusable, or ""."""
        fault = self.working.first("Unusable input", self._faults)
        self.working.is_valid = fault == ""
        return fault

    def _label(self, name: str) -> str:
        owner = name.rpartition(".")[0]
        if owner:
            return f"{owner}: {self.numbers[name].description}"
        usual = plan.settings[name].option.description
        return _FOR_PLANTS.get(name, usual) if self.inputs.for_plants else usual

    def _number(self, area: Area, name: str) -> None:
        label, parameter, working = self._label(name), self.numbers[name], self.working
        cell = area.input(
            label, self.inputs.values.get(name), parameter, format=_FORMATS.get(name, "")
        )
        self.adopt(name, cell, label.partition(" (blank")[0])
        message = f"{working.label(name)} must be {wanted(parameter)}."
        self._faults.append((~is_blank(cell) & ~known(working[name]), message))

    def _choice(self, area: Area, name: str) -> None:
        label, options, working = self._label(name), self.inputs.choices[name], self.working
        cell = area.input(label, self.inputs.values.get(name), self.entries(name, options))
        working.adopt(name, label, cell, position(cell, options))
        is_wrong = ~known(working[name])
        if name == "fitted_to":
            is_wrong = is_wrong & ~is_blank(cell)
        self._faults.append((is_wrong, f"Pick {working.label(name)} from its list."))


def plan_inputs(area: Area, form: Form) -> None:
    """The first sheet's inputs. Those that the choices leave out of use turn grey."""
    cells, titles = form.working.cells, form.inputs.choices["formula"]

    def unused(names: Sequence[str], condition: Any) -> None:
        for name in names:
            colour_when(cells[name], condition, "unused")

    area.heading("The question")
    form.ask(area, "N", "target", "baseline", "formula", "M")
    for title, each in zip(titles, offered.leaders(), strict=True):
        unused(["M"] * (not each.uses("M")), cells["formula"] == title)
    form.ask(area, *inputs.CROSSES * form.inputs.for_plants)

    area.heading("The trait")
    form.ask(area, "record", "h2")
    unused(["h2"], cells["record"] == inputs.TRIAL.label)
    for kind in inputs.KINDS:
        names = [name for name in kind.inputs if name != "h2"]
        names += ["ge_inherited"] * (kind is inputs.TRIAL)
        form.ask(area, *names)
        unused(names, cells["record"] != kind.label)

    area.heading("Me comes from the first of these three that is filled in")
    area.text("1. Calibrated on another trait of the same population", "subheading")
    form.ask(area, *inputs.CALIBRATION, "baseline_other")
    area.text("2. Known, or fitted by candidates or crossval", "subheading")
    form.ask(area, "Me", *inputs.FIT)
    area.text("3. Estimated from the population and its genome", "subheading")
    form.ask(area, *inputs.GENOME, "estimator")
    form.ask(area, *(f"{each.name}.{a.name}" for each in offered.estimators() for a in each.own))
    uncalibrated = is_blank(cells["r_other"])
    unused(["Me"], ~uncalibrated)
    unused(["estimator"], ~(uncalibrated & is_blank(cells["Me"])))
