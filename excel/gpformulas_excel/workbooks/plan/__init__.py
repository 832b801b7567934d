"""The planner's workbook: the study's own arithmetic, on cells, so that it needs no Python."""

from typing import Any

from gpformulas.studies.plan import offered, plan
from gpformulas.studies.plan.answer import Answer
from gpformulas.studies.plan.budget import Budget
from gpformulas.studies.plan.report import PlanReport
from gpformulas.studies.plan.returns import Returns
from gpformulas.studies.plan.steps import where
from gpformulas_excel.layout import Area, Book
from gpformulas_excel.reports import settings_sheet
from gpformulas_excel.workbooks.formula_parts import LEGEND
from gpformulas_excel.workbooks.plan import answer, budget, comparison, decision, explorer
from gpformulas_excel.workbooks.plan.form import Form, plan_inputs
from gpformulas_excel.workbooks.plan.showing import title
from gpformulas_excel.workbooks.plan.working import Working, is_blank


def fill(book: Book, report: PlanReport) -> None:
    """Every input gets its cell first, since any sheet's figures may rest on it."""
    inputs, explored = report.settled, offered.explored()
    first = _page(book, "Plan", answer.WIDTHS, landscape=False)
    decision_page = _page(book, "Decision", decision.WIDTHS)
    budget_page = _page(book, "Budget", budget.WIDTHS)
    comparison_page = _page(book, "Compare", comparison.WIDTHS)
    pages = [_page(book, name, explorer.WIDTHS) for name in offered.titles(explored)]
    working = Working(book, inputs)
    form = Form(working)

    title(first, inputs, "Genomic prediction plan", f"{LEGEND} Grey inputs are not in use.")
    banner = first.reserve(2)
    with first.beside(4, 1, 2) as (left, _, right):
        plan_inputs(right, form)
    costs, mixes = (
        decision.DecisionPage(decision_page, form),
        budget.BudgetPage(budget_page, form),
    )
    explorers = [explorer.Explorer(*pair, form) for pair in zip(pages, explored, strict=True)]
    unusable = form.close()

    answered = Answer(working)
    problem = working.keep("Problem", where(unusable == "", answered.problem, unusable))
    returns = Returns(answered.prediction, answered.accuracy)
    charted = answer.fill(banner, left, working, answered, problem)
    costs.finish(answered, returns, problem)
    mixes.finish(Budget(answered.prediction), problem)
    comparison.fill(comparison_page, form, answered, returns, problem, charted)
    for each in explorers:
        each.finish(answered)
    if not inputs.is_example:
        _settings(book, report, working)


def _page(book: Book, name: str, widths: list[int], *, landscape: bool = True) -> Area:
    page = book.sheet(name, widths, landscape=landscape, one_page=True)
    page.sheet.worksheet.center_horizontally()
    return page


def _settings(book: Book, report: PlanReport, working: Working) -> None:
    """The settings follow the input cells, which hold all that a forecast or L stood for."""
    linked = {name: where(is_blank(cell), "", cell) for name, cell in working.cells.items()}
    fixed: dict[str, Any] = {
        "from_": None,
        "trait": None,
        "L": None,
        "plants": "yes" * report.settled.for_plants,
    }
    declared = report.provenance.declared
    known = {
        name: cell for name, cell in linked.items() if name in plan.settings or name in declared
    }
    settings_sheet(
        book, report, known | fixed, "These follow the yellow cells of the other sheets."
    )
