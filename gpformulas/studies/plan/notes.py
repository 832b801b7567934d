"""What a plan says beside its answer: what is blank, what was not used, and how sure Me is."""

from collections.abc import Mapping
from typing import Any

from gpformulas.errors import listing, option
from gpformulas.studies.plan.answer import Answer
from gpformulas.studies.plan.inputs import (
    CALIBRATION,
    FIT,
    GENOME,
    KINDS,
    TRIAL,
    USUAL_ESTIMATOR,
    PlanInputs,
)


def notes_on(answer: Answer, needs: Mapping[str, str]) -> list[str]:
    steps = answer.steps
    if steps.inputs.is_example:
        return [*steps.notes, _example(steps.inputs)]
    blanks = _blanks(needs, steps.inputs)
    return [*steps.inputs.notes, *steps.notes, *blanks, *_unused(answer), *_advice(answer)]


def _blanks(needs: Mapping[str, str], inputs: PlanInputs) -> list[str]:
    figures = {
        "accuracy": "The accuracy",
        "records_needed": f"The number of {inputs.individuals} for a target",
        "cost": "The cost",
        "gain": "The gain",
    }
    figures |= {"budget": "The best use of the budget"} if "budget" in inputs.values else {}
    return [f"{words} needs {needs[name]}." for name, words in figures.items() if name in needs]


def _example(inputs: PlanInputs) -> str:
    given = inputs.values
    unused = {"M", *_of_other_records(given)}
    numbers = {n: x for n, x in given.items() if n.isidentifier() and not isinstance(x, str)}
    shown = (f"{name}={value:g}" for name, value in numbers.items() if name not in unused)
    return f"The example is {' '.join(shown)}."


def _of_other_records(given: Mapping[str, Any]) -> list[str]:
    """The inputs that this kind of record has no use for."""
    own = next(kind for kind in KINDS if kind.label == given["record"])
    others = [name for kind in KINDS for name in kind.inputs if name not in own.inputs]
    return [*dict.fromkeys(others), *("ge_inherited", "cost_environment") * (own is not TRIAL)]


def _unused(answer: Answer) -> list[str]:
    """An input that had no effect must not seem to have had one."""
    prediction, given = answer.prediction, dict(answer.steps.inputs.values)
    if given.get("h2") == given.get("h2_fitted"):  # It came with a forecast.
        given.pop("h2", None)
    uses_markers = answer.steps.pick(answer.steps["formula"], prediction.leaders).uses("M")
    reasons = {
        f"the kind of record is {given['record'].lower()}": _of_other_records(given),
        f"{answer.formula} does not depend on it": ["M"] * (not uses_markers),
        "the calibrated Me comes first": ["Me"] * bool(prediction.is_calibrated),
        "Me is neither given nor calibrated": FIT * bool(prediction.is_estimated),
        f"there is no {answer.steps.label('r_other')}": (*CALIBRATION, "baseline_other")
        * (not prediction.is_calibrated),
        "a cheap panel is weighed only within a budget": ("cost_cheap", "q")
        * ("budget" not in given),
    }
    found = {why: [name for name in names if name in given] for why, names in reasons.items()}
    return [f"Not used, since {why}: {listing(names)}." for why, names in found.items() if names]


def _advice(answer: Answer) -> list[str]:
    """How far this Me can be trusted, and where a better one is to be had."""
    prediction, given, label = answer.prediction, answer.steps.inputs.values, answer.steps.label
    own_data = f"name a workbook of candidates or crossval with {option('from_')}"
    other_trait = f"calibrate it on another trait with {listing(map(label, CALIBRATION))}"
    adds, alone = prediction.basis.adds, answer.figures["marker_accuracy"]
    notes = []
    if prediction.is_calibrated:
        if prediction.basis.grows and "growth" not in given and not answer.unknowns:
            notes.append(
                "The calibrated Me stays as it is, but would grow with more information than that "
                "trait has. The range allows for that."
            )
        if prediction.baseline > 0 and not adds:
            notes.append(
                "To add the markers to this trait's baseline, give the other trait's own, "
                f"{label('baseline_other')}."
            )
    elif prediction.is_stated:
        if not given.keys() & {"N_fitted", "fitted_to"}:
            notes.append(
                "Me stays as given. One fitted at fewer records promises too much: to let it "
                f"grow, {own_data}."
            )
    elif "Ne" not in given:
        genome = listing(map(label, GENOME))
        notes.append(f"For Me, {own_data}; or {other_trait}; or give {label('Me')}, or {genome}.")
    else:
        notes.append(f"An Me from Ne is rough. Better, {own_data}, or {other_trait}.")
        if adds and answer.source() != USUAL_ESTIMATOR:
            notes.append(f"The gain over a baseline holds only for the Me of {USUAL_ESTIMATOR}.")
    if adds and alone > answer.accuracy + 0.005 and "fitted_to" not in given:
        notes.append(
            f"{answer.formula} alone would promise {alone:.2f}. The lower figure is the one that "
            "was checked against exact single step."
        )
    return notes
