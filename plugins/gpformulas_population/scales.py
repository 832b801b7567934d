"""Accuracy as evaluations publish it."""

from typing import Annotated

import numpy as np

import gpformulas as gp
from gpformulas.parameters import Accuracy, GeneticVariance

BifAccuracy = Annotated[gp.Number, gp.Parameter("Accuracy on the BIF scale", ge=0, le=1)]
ErrorVariance = Annotated[
    gp.Number, gp.Parameter("Prediction error variance of the EBV", ge=0, example=0.3)
]
Inbreeding = Annotated[
    gp.Number, gp.Parameter("The individual's inbreeding", gt=-1, le=1, example=0.05)
]


@gp.formula(
    title="BIF accuracy",
    family="scales",
    equation="1 − √(1 − r²)",
    assumptions=["It is neither a correlation nor its square: an r of 0.6 is 0.2 on this scale."],
    citations=["The scale of the Beef Improvement Federation"],
)
def bif_accuracy(r: Accuracy) -> BifAccuracy:
    """The accuracy that beef evaluations publish, from the correlation."""
    reliability = r**2
    return reliability / (1 + np.sqrt(1 - reliability))


@gp.formula(
    title="Accuracy from a prediction error variance",
    family="scales",
    equation="r² = 1 − pev/((1 + F)·var_g)",
    assumptions=[
        "pev is the square of the EBV's standard error. That of an EPD or a PTA is a quarter of it."
    ],
    citations=["A textbook property of BLUP"],
    checks=[
        gp.Check(
            lambda pev, var_g, F: pev <= (1 + F) * var_g,
            "pev ({pev}) cannot be above (1 + F)·var_g, with var_g = {var_g} and F = {F}.",
        )
    ],
    defaults={"F": 0},
)
def pev_accuracy(pev: ErrorVariance, var_g: GeneticVariance, F: Inbreeding) -> Accuracy:
    """An individual's accuracy, from the prediction error variance of its EBV."""
    return np.sqrt(1 - pev / ((1 + F) * var_g))
