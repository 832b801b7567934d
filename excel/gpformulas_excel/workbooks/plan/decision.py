"""What records cost, and what they buy."""

from typing import Any

from gpformulas.studies.plan.answer import Answer
from gpformulas.studies.plan.returns import STEPS_TO_PLAN, Returns
from gpformulas.studies.plan.steps import known, where
from gpformulas_excel.layout import Area, Axis, Cells, Chart, Series, colour_when
from gpformulas_excel.workbooks.formula_parts import LEGEND
from gpformulas_excel.workbooks.plan import showing
from gpformulas_excel.workbooks.plan.form import Form
from gpformulas_excel.workbooks.plan.showing import GAIN, WHOLE
from gpformulas_excel.workbooks.plan.working import or_dash

WIDTHS = [56, 15, 2, 12, 15, 11, 13, 13, 12, 12]
_ADDED = "+0.000;-0.000"
_ASSUMED = (
    "Gain is in the trait's units a year; for a binary trait, in those of the liability. It is "
    "what lasts once selection has used up variance. All parents are selected with the same "
    "accuracy, which holds from one generation to the next only if the reference is kept up."
)


class DecisionPage:
    """Its inputs come first, since other sheets rest on them. `finish` adds the rest."""

    def __init__(self, page: Area, form: Form) -> None:
        self.working, inputs = form.working, form.inputs
        heading = f"What the {inputs.individuals} cost, and what they buy"
        showing.title(page, inputs, heading, f"For the first sheet's plan. {LEGEND}")
        self.banner = page.reserve(2)
        with page.beside(2, 1, 7) as (left, _, self.right):
            left.heading("The answer")
            self.figures = left.reserve(8)
            left.heading("Costs")
            form.ask(
                left, "cost_genotype", "cost_phenotype", "cost_environment", "candidates", "years"
            )
            left.heading("Selection")
            by_role = (name for names in zip(*inputs.parents, strict=True) for name in names)
            form.ask(left, "sd_g", "accuracy_today", *by_role)

    def finish(self, answer: Answer, returns: Returns, problem: Any) -> None:
        working, figures = self.working, returns.figures
        individuals = working.inputs.individuals
        cost, gain, more = returns.sentences()
        for_cost, for_gain = returns.lacking(answer.lacking)
        cost_needs, gain_needs = (
            where(lacking == "", "", working.phrase(f"The {what} needs {{}}.", lacking))
            for what, lacking in (("cost", for_cost), ("gain", for_gain))
        )
        headline = where(
            gain == "", "The gain is not known yet.", working.phrase("{} {}", gain, more)
        )
        showing.lead(self.banner, problem, headline)
        showing.sentences(self.banner, problem, cost, cost_needs, gain_needs, lines=3)
        rows = {
            "gain": ("Lasting gain a year", GAIN),
            "first_gain": ("Gain a year at first, before variance is used up", GAIN),
            "baseline_gain": ("Lasting gain a year without genomics", GAIN),
            "gain_over_baseline": ("Gain a year from genomics", GAIN),
            "cost": (f"Cost of the {individuals}", WHOLE),
            "candidate_cost": ("Cost of genotyping candidates, a year", WHOLE),
            "total_cost": ("Cost in all", WHOLE),
            "cost_per_gain": ("That cost for each unit of yearly gain from genomics", WHOLE),
        }
        for name, (label, format) in rows.items():
            style: Any = "answer" if name == "gain" else "result"
            showing.figure(self.figures, label, figures[name], format, style)

        self.right.heading(f"Against the number of {individuals}")
        columns = self._by_size(returns)
        x, y = (working.series(name, list(columns[name])) for name in ("N", "gain"))
        today = working.series("Today", [figures["baseline_gain"]] * len(x))
        series = [
            Series("With genomics", x, y),
            Series("Without", x, today, "dashed"),
            working.point(answer.figures["N"], figures["gain"]),
        ]
        axes = showing.size_axis(working.inputs), Axis("Gain a year", low=0)
        self.right.chart(Chart("Lasting gain", *axes, series), rows=13)
        self.right.text(_ASSUMED, "note")

    def _by_size(self, returns: Returns) -> dict[str, Cells]:
        """The plan's own row is marked."""
        working, more = self.working, returns.more
        step = where(known(more), working.phrase("Next {}:", working.text(more, 0)), "The next:")
        shown = {
            "N": (working.inputs.individuals.capitalize(), WHOLE),
            "cost": ("Cost", WHOLE),
            "accuracy": ("Accuracy", "0.000"),
            "gain": ("Gain a year", GAIN),
            "gain_over_baseline": ("From genomics", GAIN),
            "next_accuracy": (working.joined(step, "\naccuracy"), _ADDED),
            "next_gain": (working.joined(step, "\ngain"), GAIN),
        }
        values = returns.by_size()
        table = self.right.table([header for header, _ in shown.values()], len(values["N"]))
        columns = {
            name: table.fill(at, map(or_dash, values[name]), format, "result")
            for at, (name, (_, format)) in enumerate(shown.items())
        }
        colour_when(table.row(STEPS_TO_PLAN), known(columns["N"][STEPS_TO_PLAN]), "marked")
        return columns
