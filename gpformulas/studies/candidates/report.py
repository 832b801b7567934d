"""The candidates' accuracies in figures and words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gpformulas.array_types import Floats
from gpformulas.errors import counted
from gpformulas.genetics import HIGHEST_H2
from gpformulas.genetics.reliability import PopulationModel
from gpformulas.pipeline.report import Report
from gpformulas.plain import Columns, records_of
from gpformulas.studies.forecast import SINGLE_STEP, Forecast, fit_me, plan_table

CAVEAT = (
    "These accuracies hold if h2 is right and the markers capture all genetic variance. They "
    "include differences between families. Check them with crossval once there are records."
)


@dataclass(frozen=True, kw_only=True)
class CandidateReport(Report):
    """`table` has a row for each candidate."""

    populations: pd.DataFrame
    """Each population's size, h2, mean accuracy and fitted Me."""
    correlations: pd.DataFrame
    forecasts: dict[str, Forecast]
    me: pd.DataFrame | None
    """The fitted Me and, with `details`, Me by the other estimators. None in single step."""
    formula_accuracies: pd.DataFrame | None
    """With `details`, what each population formula gives with each Me."""

    def on_screen(self) -> dict[str, Columns]:
        later_relatives = self.table.filter(regex=r"_[2-9]$|^g_self$").columns
        shown = {"": self.table.drop(columns=later_relatives).round(4)}
        if several := len(self.populations) > 1:
            shown["By population"] = self.populations.round(4).round({"Me": 1})
        if self.me is not None and self.formula_accuracies is not None:
            shown["Me"] = self.me.round(1).iloc[:, 0 if several else 2 :]
        return shown


def overview_of(
    names: list[str], model: PopulationModel, reliability: Floats, alone: Floats | None = None
) -> pd.DataFrame:
    """Me is fitted to GBLUP within a population, `alone`, since the formula knows of no more."""
    rows = []
    for number, name in enumerate(names):
        chosen, records = model.candidates == number, int((model.reference == number).sum())
        row = {"population": name, "reference": records, "candidates": int(chosen.sum())}
        row |= {"h2": (h2 := float(model.h2[number])), "Me": None}
        if chosen.any():
            row["mean_accuracy"] = np.sqrt(reliability[chosen]).mean()
            row["mean_reliability"] = reliability[chosen].mean()
        if chosen.any() and alone is not None:
            row["own_reliability"] = own = alone[chosen].mean()
            row["Me"] = fit_me(records, h2, np.sqrt(own)) if records else None
        rows.append(row)
    frame = pd.DataFrame(rows).astype({"Me": float})
    return frame[[*frame.columns.drop("Me"), "Me"]]


def reported(
    table: pd.DataFrame,
    overview: pd.DataFrame,
    model: PopulationModel,
    forecasts: dict[str, Forecast],
    markers: int | None,
    notes: list[str],
    me: pd.DataFrame | None = None,
    said: pd.DataFrame | None = None,
) -> CandidateReport:
    summary: dict[str, Any] = {
        "candidates": len(table),
        "reference": int(overview["reference"].sum()),
        "markers": markers,
        "mean_accuracy": float(table["accuracy"].mean()),
        "lowest_accuracy": float(table["accuracy"].min()),
        "highest_accuracy": float(table["accuracy"].max()),
        "mean_reliability": float(table["reliability"].mean()),
    }
    plans = {name: forecast.keywords for name, forecast in forecasts.items()}
    tables = {"Populations": overview, "Forecast": pd.DataFrame(plan_table(forecasts))}
    if len(overview) == 1:
        summary |= records_of(overview[["h2", "Me"]])[0] | {
            "plan": next(iter(plans.values()), None)
        }
    else:
        summary |= {"populations": records_of(overview), "plan": plans}
    if "genotyped" in table:
        without = table["accuracy_without_genotypes"]
        summary["mean_accuracy_without_genotypes"] = float(without.mean())
    if me is not None and said is not None:
        summary |= {"Me_estimates": records_of(me), "formula_accuracies": records_of(said)}
        tables |= {"Me": me, "Formulas": said}
        notes = [*notes, "Only the forecast is fit for planning: structure biases the other Me."]
    if (overview["h2"] > HIGHEST_H2).any():
        notes = [*notes, f"h2 was taken as at most {HIGHEST_H2}, so that any G can be solved."]
    names = list(overview["population"])
    return CandidateReport(
        table=table,
        summary=summary,
        notes=[*notes, CAVEAT],
        findings=[_headline(summary), *_gains(table), *_outlook(forecasts, len(names) > 1)],
        tables=tables,
        populations=overview,
        correlations=pd.DataFrame(model.correlations, names, names),
        forecasts=forecasts,
        me=me,
        formula_accuracies=said,
    )


def _headline(summary: dict[str, Any]) -> str:
    return (
        f"Mean accuracy {summary['mean_accuracy']:.3f} (from {summary['lowest_accuracy']:.3f} to "
        f"{summary['highest_accuracy']:.3f}) for {counted(summary['candidates'], 'candidate')}, "
        f"from {summary['reference']:,} individuals with a record."
    )


def _gains(table: pd.DataFrame) -> list[str]:
    kinds = table.groupby("genotyped") if "genotyped" in table else ()
    return [
        f"The genotypes take the {counted(len(own), 'candidate')} "
        f"{'with' if is_genotyped else 'without'} their own from "
        f"{own['accuracy_without_genotypes'].mean():.3f} to {own['accuracy'].mean():.3f}."
        for is_genotyped, own in reversed(list(kinds))
    ]


def _outlook(forecasts: dict[str, Forecast], several: bool) -> list[str]:
    sentences = []
    for name, forecast in forecasts.items():
        N, (low, high) = 2 * forecast.N_fitted, forecast.range(2 * forecast.N_fitted)
        what = "of those records genotyped" if forecast.fitted_to == SINGLE_STEP else "records"
        sentences.append(
            f"With twice as many {what} ({N:,.0f}){f' in {name} alone' * several}, expect "
            f"{forecast.accuracy(N):.2f} ({low:.2f} to {high:.2f})."
        )
    hint = "For other sizes, costs and gain, start a plan from this workbook or the summary's plan."
    return [*sentences, hint] if sentences else []
