"""The plan on numbers, as a report."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gpformulas.errors import InputError
from gpformulas.pipeline.report import Report
from gpformulas.plain import Columns
from gpformulas.studies.plan import offered
from gpformulas.studies.plan.answer import Answer
from gpformulas.studies.plan.budget import Budget
from gpformulas.studies.plan.inputs import PlanInputs
from gpformulas.studies.plan.notes import notes_on
from gpformulas.studies.plan.returns import Returns
from gpformulas.studies.plan.steps import Numbers

EXAMPLE = "This is a worked example: none of these numbers is yours."
_WHOLE = ("records_needed", "records_low", "records_high", "effort", "replicates")


@dataclass(frozen=True, kw_only=True)
class PlanReport(Report):
    """`table` has the plan's own Me, then each estimator's. None is unknown, or out of reach."""

    settled: PlanInputs

    def on_screen(self) -> dict[str, Columns]:
        """Only what is there to be compared, with the digits that mean something."""
        digits = {"Me": None, "accuracy": 3, "dense_accuracy": 3, "cheap_accuracy": 3}
        shown = {"": self.table} if len(self.table["source"]) > 1 else {}
        shown |= {title: table for title, table in self.tables.items() if title == "Budget"}
        return {
            title: {
                header: [
                    round(x, digits.get(header)) if isinstance(x, float) else x for x in column
                ]
                for header, column in table.items()
            }
            for title, table in shown.items()
        }


def report_of(inputs: PlanInputs) -> PlanReport:
    steps = Numbers(inputs)
    with np.errstate(all="ignore"):
        answer = Answer(steps)
        if answer.problem:
            raise InputError(answer.problem)
        returns, budget = Returns(answer.prediction, answer.accuracy), Budget(answer.prediction)
        needs = _needs(answer, returns, budget)
        summary = _plain(answer.figures | returns.figures | {"source": answer.source()})
        findings = [answer.headline(), answer.grounds(), answer.on_trials()]
        findings += [answer.on_crosses()] if inputs.for_plants and summary["accuracy"] else []
        findings += [*returns.sentences(), *budget.sentences()]
        tables = {"By size": _columns(returns.by_size())} if summary["accuracy"] is not None else {}

    best = _plain(budget.figures) if np.isfinite(budget.figures["accuracy"]) else None
    if best:
        tables["Budget"] = _mixes(budget)
        # Someone who asks how to spend a sum need not have a number of records in mind.
        findings = (
            findings[1:] if answer.lacking and summary["records_needed"] is None else findings
        )
    leader = steps.pick(steps["formula"], answer.prediction.leaders)
    summary |= {"target": inputs.values.get("target"), "baseline": inputs.values.get("baseline", 0)}
    summary |= {"record": inputs.values["record"], "formula": leader.name, "budget": best}
    findings = [sentence for sentence in findings if sentence]
    summary |= {"answer": findings[0], "example": inputs.is_example, "needs": needs}
    return PlanReport(
        table=_by_source(answer, summary),
        summary=summary,
        findings=[EXAMPLE] * inputs.is_example + findings,
        notes=[note for note in notes_on(answer, needs) if note not in findings],
        tables=tables,
        settled=inputs,
    )


def _value(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return value
    return (int if name.endswith(_WHOLE) else float)(value) if np.isfinite(value) else None


def _plain(figures: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _value(name, value) for name, value in figures.items()}


def _columns(table: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    return {name: [_value(name, value) for value in column] for name, column in table.items()}


def _by_source(answer: Answer, summary: Mapping[str, Any]) -> dict[str, list[Any]]:
    name = f"this plan ({summary['source']})" if summary["source"] else "this plan"
    rows = [(name, answer.figures["Me"], answer.accuracy, answer.need.records)]
    for each, (Me, accuracy, need) in zip(offered.estimators(), answer.by_estimator, strict=True):
        rows += [(each.name, Me, accuracy, need.records)] * bool(np.isfinite(Me))
    columns = map(list, zip(*rows, strict=True))
    return _columns(dict(zip(("source", "Me", "accuracy", "records_needed"), columns, strict=True)))


def _mixes(budget: Budget) -> dict[str, list[Any]]:
    """The rows and columns that apply."""
    effort = "environments" if budget.is_trial else "records_each"
    names = ["replicates"] * bool(budget.is_trial) + ["N", "accuracy"]
    table = _columns(
        {
            f"{panel}_{name}": [getattr(mix, name) for mix in mixes]
            for panel, mixes in budget.mixes.items()
            for name in names
        }
    )
    table = {name: column for name, column in table.items() if any(column)}
    rows = [any(row) for row in zip(*table.values(), strict=True)]
    table = {effort: [mix.effort for mix in budget.mixes["dense"]], **table}
    return {name: [x for x, kept in zip(c, rows, strict=True) if kept] for name, c in table.items()}


def _needs(answer: Answer, returns: Returns, budget: Budget) -> dict[str, str]:
    """For each figure that is blank for want of inputs, those inputs."""
    steps, (cost, gain) = answer.steps, returns.lacking(answer.lacking)
    needs = {
        "accuracy": answer.lacking,
        "records_needed": steps.lacking(["target"], answer.unknowns),
        "cost": cost,
        "gain": gain,
        "budget": budget.lacking,
    }
    return {name: words for name, words in needs.items() if words}
