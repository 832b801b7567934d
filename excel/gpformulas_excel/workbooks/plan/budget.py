"""What each mix buys for the budget, and which is best."""

from typing import Any

from gpformulas.studies.plan.budget import EFFORTS, NEAR, Budget
from gpformulas.studies.plan.steps import exceeds, known, where
from gpformulas_excel.layout import Area, Axis, Chart, Series, colour_when
from gpformulas_excel.workbooks.formula_parts import LEGEND
from gpformulas_excel.workbooks.plan import showing
from gpformulas_excel.workbooks.plan.form import Form
from gpformulas_excel.workbooks.plan.showing import WHOLE
from gpformulas_excel.workbooks.plan.working import DASH

WIDTHS = [54, 15, 2, 14, *[13] * 6]


class BudgetPage:
    """Its inputs come first. `finish` adds the rest."""

    def __init__(self, page: Area, form: Form) -> None:
        self.working = form.working
        about = f"The trait and Me are the first sheet's, and the costs are on Decision. {LEGEND}"
        showing.title(page, form.inputs, "The best use of a budget", about)
        self.banner = page.reserve(2)
        with page.beside(2, 1, 7) as (self.left, _, self.right):
            self.left.heading("The sum, and a second panel if there is one")
            form.ask(self.left, "budget", "cost_cheap", "q")

    def finish(self, budget: Budget, problem: Any) -> None:
        working, left, for_plants = self.working, self.left, self.working.inputs.for_plants
        (best, *more), lacking = budget.sentences(), budget.lacking
        needs = working.phrase("The best use of a budget needs {}.", lacking)
        showing.lead(self.banner, problem, where(lacking == "", best, needs), lines=2)
        showing.sentences(self.banner, problem, *more, lines=1)

        individuals = "Lines" if for_plants else "Individuals"
        effort = where(budget.is_trial, "Environments", "Records each")
        left.heading("The best mix")
        showing.figure(left, "Accuracy", budget.figures["accuracy"], "0.000", "answer")
        showing.figure(left, individuals, budget.figures["N"], WHOLE)
        showing.figure(left, effort, budget.figures["effort"], "0")
        plots = where(budget.is_trial, budget.figures["replicates"], DASH)
        showing.figure(left, "Plots in each environment", plots, "0")
        showing.figure(left, "Panel", budget.figures["panel"], "")
        shown = showing.figure(
            left,
            f"Within {NEAR} of the best: an accuracy above",
            budget.figures["accuracy"] - NEAR,
            "0.000",
        )

        self.right.heading("What the budget buys, with each mix")
        names = ("plots", individuals.lower(), "accuracy")
        headers = [
            f"{panel.capitalize()} panel: {name}" for panel in budget.mixes for name in names
        ]
        table = self.right.table([effort, *headers], len(EFFORTS))
        x, series = table.fill(0, EFFORTS, "0", "result"), []
        for at, (panel, mixes) in zip((1, 4), budget.mixes.items(), strict=True):
            table.fill(
                at, [where(budget.is_trial, m.replicates, DASH) for m in mixes], "0", "result"
            )
            table.fill(at + 1, [mix.N for mix in mixes], WHOLE, "result")
            accuracies = table.fill(at + 2, [mix.accuracy for mix in mixes], "0.000", "result")
            for cell in accuracies:
                colour_when(cell, known(cell) & exceeds(cell, shown), "good")
            y = working.series(panel, list(accuracies))
            series.append(Series(f"{panel.capitalize()} panel", x, y, "both"))
        self.right.text(
            f"Green is within {NEAR} of the best. More than one record each takes repeated records "
            "or trial plots as the kind of record. The candidates' genotypes are paid for first, "
            "on the same panel.",
            "note",
        )
        left.gap()
        axes = Axis("Records each, or environments", "0", 0, EFFORTS[-1]), Axis("Accuracy", "0.00")
        left.chart(Chart("How flat the optimum is", *axes, series), rows=15)
