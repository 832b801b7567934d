"""From accuracy to genetic gain."""

from typing import Annotated

import numpy as np

import gpformulas as gp
from gpformulas.parameters import Accuracy, Heritability, Records, Segments, ShareSelected
from gpformulas_population.records import FALCONER


def _accuracy(description: str, example: float) -> gp.Parameter:
    return gp.Parameter(description, ge=0, le=1, example=example)


FirstAccuracy = Annotated[gp.Number, _accuracy("Accuracy from one source", 0.4)]
SecondAccuracy = Annotated[gp.Number, _accuracy("Accuracy from the other source", 0.6)]
UnselectedAccuracy = Annotated[gp.Number, _accuracy("Accuracy without selection", 0.6)]
Baseline = Annotated[
    gp.Number, gp.Parameter("Accuracy from the pedigree alone", ge=0, lt=1, example=0.5)
]
Intensity = Annotated[
    gp.Number, gp.Parameter("Superiority of the selected, in standard deviations", ge=0)
]
GeneticDeviation = Annotated[
    gp.Number, gp.Parameter("Genetic standard deviation", ge=0, example=10)
]
Interval = Annotated[
    gp.Number, gp.Parameter("Generation interval, in years", gt=0, example=2.5, span=(0.5, 8))
]
Gain = Annotated[gp.Number, gp.Parameter("Genetic gain a year, in the trait's units", ge=0)]

TRUNCATION = "The best of many unrelated, normally distributed candidates are selected."
EQUILIBRIUM = "The share p is selected on EBV in each generation, and the variance has settled."
LOST = "c = i(i − x), i the intensity and x the threshold for p"
BULMER = "Follows from the effect that is commonly attributed to Bulmer 1971, Am Nat 105:201"


def density_at(share: gp.Number) -> gp.Number:
    """The normal density at the point that cuts off `share` of the distribution."""
    from scipy.special import ndtri

    return _density(ndtri(share))


def _density(x: gp.Number) -> gp.Number:
    return np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)


def _intensity(p: gp.Number) -> gp.Number:
    # A spreadsheet has no infinite quantile for p = 1.
    return np.where(p < 1, density_at(p) / p, 0)


def _truncation(p: gp.Number) -> tuple[gp.Number, gp.Number]:
    """The intensity, and the share by which the selected vary less in what they are chosen on."""
    from scipy.special import ndtri

    x = ndtri(p)
    intensity = _density(x) / p
    return np.where(p < 1, intensity, 0), np.where(p < 1, intensity * (intensity + x), 0)


@gp.formula(
    title="Two independent sources",
    family="selection",
    equation="r² = (r1² + r2² − 2·r1²·r2²) / (1 − r1²·r2²)",
    assumptions=[
        "The two sources err independently. Markers and a pedigree on the same records do not: "
        "for them, use single_step_accuracy."
    ],
    citations=["The selection index of two sources: Hazel 1943, Genetics 28:476"],
)
def combined_accuracy(r1: FirstAccuracy, r2: SecondAccuracy) -> Accuracy:
    """Accuracy from two independent sources of information."""
    missed_1, missed_2 = 1 - r1**2, 1 - r2**2
    explained = r1**2 * missed_2 + r2**2 * missed_1
    return np.where(r1 * r2 < 1, np.sqrt(explained / (explained + missed_1 * missed_2)), 1)


@gp.formula(
    title="Genotypes added to a pedigree",
    family="selection",
    equation="r²/(1 − r²) = r0²/(1 − r0²) + ½·(N·h2/Me)^⅔ / (1 − 0.7·h2)",
    assumptions=[
        "The N individuals and their relatives have records, which already count in r0.",
        "Me is me_goddard2011's, from the true Ne. A fitted Me holds the relatives a second time.",
        "The three constants are fitted to exact single step, for Ne 30 to 400 and h2 up to 0.5.",
    ],
    citations=["Fitted here, and checked by simulation"],
)
def single_step_accuracy(r0: Baseline, N: Records, h2: Heritability, Me: Segments) -> Accuracy:
    """Accuracy when N recorded individuals and the candidates are genotyped, over a baseline."""
    odds = r0**2 / (1 - r0**2) + (N * h2 / Me) ** (2 / 3) / (2 - 1.4 * h2)
    return np.sqrt(odds / (1 + odds))


@gp.formula(
    title="Selection intensity",
    family="selection",
    equation="i = z/p, with z the normal density at the point of truncation",
    assumptions=[TRUNCATION],
    citations=[FALCONER],
)
def selection_intensity(p: ShareSelected) -> Intensity:
    """Selection intensity for a share selected."""
    return _intensity(p)


@gp.formula(
    title="The breeder's equation",
    family="selection",
    equation="i·r·sd_g / interval, with i the selection intensity for p",
    assumptions=[TRUNCATION, "Selection has not yet reduced the genetic variance."],
    citations=[FALCONER],
    defaults={"interval": 1},
)
def genetic_gain(r: Accuracy, p: ShareSelected, sd_g: GeneticDeviation, interval: Interval) -> Gain:
    """Genetic gain a year, by the breeder's equation."""
    return _intensity(p) * r * sd_g / interval


@gp.formula(
    title="Accuracy under selection",
    family="selection",
    equation=f"r*² = r² / (1 + c·(1 − r²)), with {LOST}",
    assumptions=[
        TRUNCATION,
        EQUILIBRIUM,
        "Selection leaves the prediction error variance as it was.",
    ],
    citations=[BULMER],
)
def bulmer_accuracy(r: UnselectedAccuracy, p: ShareSelected) -> Accuracy:
    """The accuracy that remains once selection has used up variance."""
    _, lost = _truncation(p)
    return r / np.sqrt(1 + lost * (1 - r**2))


@gp.formula(
    title="Gain under continued selection",
    family="selection",
    equation=f"i·r·sd_g / (interval·√(1 + c)), with {LOST}",
    assumptions=[TRUNCATION, EQUILIBRIUM, "r and sd_g are those without selection."],
    citations=[BULMER],
    defaults={"interval": 1},
)
def bulmer_gain(
    r: UnselectedAccuracy, p: ShareSelected, sd_g: GeneticDeviation, interval: Interval
) -> Gain:
    """Genetic gain a year, once selection has used up variance."""
    intensity, lost = _truncation(p)
    return intensity * r * sd_g / (interval * np.sqrt(1 + lost))
