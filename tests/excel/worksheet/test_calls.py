"""Kinds of formula that only third parties have written so far."""

import math
from typing import Annotated

import numpy as np
import pytest

import gpformulas as gp
from gpformulas.parameters import EBV, Heritability
from gpformulas_excel.worksheet.catalogue import function_of

Number = Annotated[gp.Number, gp.Parameter("A number")]
Weights = Annotated[gp.Number, gp.Parameter("Weights", dims=("individuals",))]
Others = Annotated[gp.Vector, gp.Parameter("Another group", dims=("others",))]
PerIndividual = Annotated[gp.Vector, gp.Parameter("One value each", dims=("individuals",))]
Square = Annotated[gp.Matrix, gp.Parameter("Pairs", dims=("individuals", "individuals"))]


def answer(body, *cells):
    formula = gp.Formula.of(gp.formula(family="test")(body), origin="mine")
    return function_of(formula).answer(*cells)


def test_a_vector_result_lies_as_its_argument_does_and_skips_no_row():
    def centred(ebv: EBV) -> PerIndividual:
        """Deviations from the mean."""
        return ebv - np.mean(ebv)

    assert answer(centred, ((1.0,), (3.0,))).rows == [[-1], [1]]
    assert answer(centred, ((1.0, 3.0),)).rows == [[-1, 1]]
    assert answer(centred, ((1.0, None, 3.0),)).rows == [["#VALUE!"]]


def test_a_matrix_result_spills_as_a_block():
    def differences(ebv: EBV) -> Square:
        """Every difference."""
        return np.subtract.outer(ebv, ebv)

    assert answer(differences, (1.0, 3.0)).rows == [[0, -2], [2, 0]]


def test_a_number_for_each_individual_is_paired_like_a_vector():
    def total(ebv: EBV, weights: Weights) -> Number:
        """A weighted sum."""
        return np.sum(ebv * weights)

    assert answer(total, (1.0, None, 3.0), (10.0, None, 100.0)).rows == [[310]]
    assert answer(total, (1.0, None, 3.0), 2.0).rows == [[8]]
    assert answer(total, (1.0, 2.0, 3.0), (10.0, None, 100.0)).rows == [["#VALUE!"]]


def test_vectors_of_different_groups_are_not_paired():
    def gap(ebv: EBV, others: Others) -> Number:
        """The difference of two means."""
        return np.mean(ebv) - np.mean(others)

    assert answer(gap, (4.0, None, 6.0), (1.0, 2.0, None, None)).rows == [[3.5]]


def test_a_body_that_takes_one_number_at_a_time_still_takes_a_range():
    def root(h2: Heritability) -> Number:
        """Its root."""
        return math.sqrt(h2) if h2 else 0

    assert answer(root, (0.25, 0.0, -1.0, "x")).rows == [[0.5, 0, "#NUM!", "#VALUE!"]]


@pytest.mark.parametrize("cells", [0.5, (0.5, 0.25)])
def test_a_plugins_exception_is_an_error_that_names_it(cells):
    def broken(h2: Heritability) -> Number:
        """Never works."""
        raise KeyError("oops")

    result = answer(broken, cells)
    assert result.rows == [["#VALUE!"]]
    assert "from the plugin mine, failed with KeyError" in result.sentences()[0][0]
