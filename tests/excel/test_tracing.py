"""Traced NumPy code against NumPy itself, with LibreOffice doing the sums."""

import math
from typing import Annotated

import numpy as np
import pytest
from scipy import special, stats

import gpformulas as gp
from gpformulas.parameters import Heritability
from gpformulas_excel.layout import Book
from gpformulas_excel.names import lambda_names, vba_names
from gpformulas_excel.native import why_not_native
from gpformulas_excel.tracing import Expr, concat, if_error, row_by_row, to_text
from gpformulas_excel.tracing.expression import SUM
from support.spreadsheets import differences, edited, recomputed, stored

Anything = Annotated[gp.Number, gp.Parameter("Any number", example=1)]
UNARY = "abs arccos arcsin arcsinh arctan arctanh cbrt ceil cos cosh exp exp2 expm1 floor log1p"
UNARY += " reciprocal sign sin sinh square tan tanh trunc"
ON_NUMBERS = [
    *(lambda a, b, name=name: getattr(np, name)(b) for name in UNARY.split()),
    *(lambda a, b, f=f: f(a) for f in (np.log, np.log2, np.log10, np.sqrt, special.gammaln)),
    *(lambda a, b, f=f: f(a / 4) for f in (special.ndtr, special.ndtri, special.logit)),
    *(lambda a, b, f=f: f(b) for f in (special.erf, special.erfc, special.expit)),
    lambda a, b: -(a**2) + (-a) ** 2 * 3 - -b,
    lambda a, b: a**a**b + (a**a) ** b + 2**-a + (a - a) ** (b - b),
    lambda a, b: a - (b - 1) + a / (b * 2) / (a / 3) - (a + b) * -2,
    lambda a, b: a % b + a // b + np.hypot(a, b),
    lambda a, b: np.log1p(b * 1e-12) * 1e12 + np.expm1(b * 1e-12) * 1e12,
    lambda a, b: np.maximum(a, 1) - np.minimum(0, b) + np.clip(a, 0, 2) + b.clip(0, None),
    lambda a, b: np.where((a > 1) & ~(b > 0) | (a == b), a, b),
    lambda a, b: ((a > 1) + (b < 1)) * 5 + ((a > 1) > 1.5) * 1 + np.isclose(a, 2.5) * 1,
    lambda a, b: np.select([a < 0, b < 0], [1, 2], 3) + np.polyval([1, -2, 3], b),
]
ON_VECTORS = [
    *(lambda x, y, f=f: f(x) for f in (np.sum, np.median, np.ptp, np.std, np.size, np.linalg.norm)),
    lambda x, y: np.mean(x + 1) + (x - y).max() + np.min(abs(x) + 1) + np.var(x * y, ddof=1),
    lambda x, y: np.cov(x, y)[0][1] + np.cov(x, y, bias=True)[1, 1] + np.corrcoef(x**2, y)[1, 0],
    lambda x, y: ((x - x.mean()) @ (y - y.mean())) / x.size,
    lambda x, y: np.mean(x >= y) + np.count_nonzero(y) + np.all(y < 9) * 1 + np.any(x == 0) * 2,
    lambda x, y: np.average(x, weights=y**2) + np.percentile(x + 5, 30) + np.polyfit(x, y, 1)[1],
]
X, Y = [0.5, -1.25, None, 3, 2, None], [1.5, 0, None, 2, -4, None]


def test_every_translation_gives_numpys_value_before_and_after_an_edit(tmp_path):
    book = Book()
    page, results = book.sheet("In", [9, 9]), book.sheet("Out", [9])
    a, b = page.input("a", 2.5), page.input("b", -0.4)
    x, y = page.data({"x": X, "y": Y}).values()
    results.data({"": [f(a, b) for f in ON_NUMBERS] + [f(x, y) for f in ON_VECTORS]})
    book.save(tmp_path / "first.xlsx")
    edits = {("In", "B1"): 0.7, ("In", "B2"): 0.3, ("In", "A6"): 7, ("In", "B6"): 1}
    edited(tmp_path / "first.xlsx", edits, tmp_path / "second.xlsx")
    first, second = recomputed(tmp_path / "first.xlsx", tmp_path / "second.xlsx")

    def expected(a, b, x, y):
        numbers, vectors = np.array([a, b]), np.array([x, y])
        return [float(f(*numbers)) for f in ON_NUMBERS] + [f(*vectors) for f in ON_VECTORS]

    def found(workbook):
        return [cell.value for cell in workbook["Out"]["A"][1:]]

    assert found(first) == pytest.approx(expected(2.5, -0.4, [0.5, -1.25, 3, 2], [1.5, 0, 2, -4]))
    assert found(second) == pytest.approx(
        expected(0.7, 0.3, [0.5, -1.25, 7, 3, 2], [1.5, 0, 1, 2, -4])
    )
    assert differences(stored(tmp_path / "first.xlsx"), first) == []


def test_text_and_errors_are_stored_as_a_spreadsheet_finds_them(tmp_path):
    book = Book()
    page = book.sheet("It's [odd]", [9, 9])
    x, blank, word = page.input("x", 1234.565), page.input("blank", None), page.input("w", "Yes")
    long = 'say "hi" ' * 40 + page.sheet.prefix
    cells = [concat(long, to_text(x), to_text(-x / 1e7)), x / blank, if_error(word + 1, "text")]
    cells += [np.where(blank == "", 1, 2), np.where(blank == 0, 1, 2)]
    page.data({"": [*cells, np.where(word == "yes", np.sqrt(-x), 1), np.where(word > 5, 1, 2)]})
    book.save(tmp_path / "text.xlsx")
    assert stored(tmp_path / "text.xlsx").active["A5"].value == f"{long}1,234.570.00"
    assert differences(stored(tmp_path / "text.xlsx"), recomputed(tmp_path / "text.xlsx")) == []


def test_libreoffice_does_not_trust_a_wrong_stored_value(tmp_path):
    book = Book()
    book.sheet("Sum", [9]).sheet.worksheet.write_formula("A1", "=1+1", None, 99)
    book.save(tmp_path / "wrong.xlsx")
    assert recomputed(tmp_path / "wrong.xlsx").active["A1"].value == 2


def doubled(x, times):
    return doubled(x + x, times - 1) if times else x


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (lambda x: x if x > 0.5 else 0, "branches"),
        (lambda x: max(x, 0.2), "branches"),
        (math.sqrt, "float"),
        (stats.norm.cdf, "array"),
        (np.rint, "rint"),
        (np.mean, "other than a vector"),
        (lambda x: doubled(x, 11), "characters"),
    ],
)
def test_what_cannot_be_traced_has_no_native_form_but_still_computes(body, reason):
    @gp.formula(family="test")
    def theirs(x: Heritability) -> Anything:
        return body(x)

    assert reason in why_not_native(gp.Formula.of(theirs, "test"))
    assert theirs(0.75) == body(0.75)


def test_each_host_gets_names_that_it_accepts():
    @gp.formula(family="test")
    def awkward(Me: Anything, K: Anything, k: Anything, h2: Anything, r2: Anything) -> Anything:
        return Me

    assert vba_names(awkward.parameters()) == ["Me_", "K", "k_", "h2", "r2"]
    assert lambda_names(awkward.parameters()) == ["Me", "K_", "k__", "h2_", "_r2_"]


def test_a_column_traced_once_has_the_formulas_and_values_of_each_row_traced_alone():
    limit = Expr("$Z$1", 1.0)

    def work(x, y):
        return np.where((x > limit) & (y != 0), x - y, -abs(y))

    xs = [Expr(f"A{row}", value) for row, value in enumerate([2.0, None, 0.5, 7.0], 1)]
    ys = [Expr("B1+1", 3.0, SUM), Expr("B2", 4.0), Expr("B3", -1.0), Expr("B4", None)]
    found, alone = row_by_row(work, xs, ys), list(map(work, xs, ys))
    assert [each.value for each in found] == [each.value for each in alone] == [-1, -4, -1, 0]
    assert [each.text for each in found[1:]] == [each.text for each in alone[1:]]
    assert "A1-(B1+1)" in found[0].text
