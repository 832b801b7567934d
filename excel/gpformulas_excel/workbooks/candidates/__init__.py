"""The workbook of `candidates`."""

from gpformulas.studies.candidates.report import CandidateReport
from gpformulas.studies.forecast import SINGLE_STEP
from gpformulas_excel.layout import Area, Book
from gpformulas_excel.workbooks import forecast
from gpformulas_excel.workbooks.candidates import individuals, segments, summary


def fill(book: Book, report: CandidateReport) -> None:
    first = book.sheet("Summary", summary.WIDTHS, one_page=True)
    columns = individuals.candidates_sheet(book, report)
    if report.forecasts:
        _forecasts(book, report)
    for population in report.populations.itertuples():
        if population.candidates and report.formula_accuracies is not None:
            segments.sheet(book, report, population, report.formula_accuracies)
    bins = individuals.distribution_sheet(book, columns["accuracy"])
    summary.fill(first, report, columns, bins)
    forecast.plan_sheet(book, report.forecasts)
    _notes(book.sheet("Notes", [26, 100]), report)


def _forecasts(book: Book, report: CandidateReport) -> None:
    page = book.sheet("Forecast", [*[12] * 5, 3, 70])
    page.title(
        "What more records would give",
        "Type other sizes in the marked cells. The accuracy here is the root of the mean "
        "reliability. For costs and gain, give this workbook to gpformulas plan --from.",
    )
    hidden = book.sheet("Chart points", [14], hidden=True)
    for name, each in report.forecasts.items():
        what = "Genotyped candidates" if each.fitted_to == SINGLE_STEP else "All candidates"
        page.heading(f"{name}, from its own records" if len(report.populations) > 1 else what)
        found = {each.N_fitted: float(each.accuracy(each.N_fitted))}
        sizes = [float(f"{times * each.N_fitted:.2g}") for times in (1.5, 2, 3)]
        with page.beside(5, 1, 1) as (table, _, chart):
            forecast.curve(book, table, chart, hidden, each, found, sizes)


def _notes(page: Area, report: CandidateReport) -> None:
    page.title("Method and notes")
    page.heading("What the figures mean")
    for term, meaning in _TERMS.items():
        page.fact(term, meaning)
    page.heading("What was left out, and what was assumed")
    for note in report.notes:
        page.text(note)


_TERMS = {
    "Accuracy": "The expected correlation of a candidate's genomic EBV with its true breeding "
    "value. Its square is the reliability.",
    "Reliability": "1 − PEV/(own relationship × genetic variance) in GBLUP, with one record on "
    "each reference individual and one unknown mean in each population (VanRaden 2008; Wientjes et "
    "al. 2015). Python solved these equations: run the command again for another h2.",
    "Relationship": "An element of G, measured from the mean of those genotyped. In an outbred "
    "population about 0.5 is a parent or full sib, 0.25 a half sib and 0 an average individual. "
    "For inbred lines, double these.",
    "Me": "The effective number of independent chromosome segments. The more there are, the more "
    "records an accuracy takes.",
}
