"""Parameters: what a value means and where it may lie, declared once and reused by type.

A formula that uses these types is understood by the planner and the audit, whatever it calls its
arguments.
"""

import operator
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from math import inf, nextafter
from typing import Annotated, Any, Literal, get_args

Shape = Literal["number", "vector", "matrix"]
IntervalKind = Literal["mean", "slope", "covariance", "correlation"]
Comparison = Callable[[Any, Any], Any]

# A formula's body gets NumPy arrays, or objects that act like them and build a spreadsheet formula.
Number = Annotated[Any, "number"]
Vector = Annotated[Any, "vector"]
Matrix = Annotated[Any, "matrix"]

_WORDS: dict[Comparison, str] = {
    operator.ge: "at least",
    operator.gt: "above",
    operator.le: "at most",
    operator.lt: "below",
}
_JUDGED = [("mean", 0, "ebv"), ("slope", 1, "")]


@dataclass(frozen=True)
class Parameter:
    """An argument's or a result's description, bounds and example."""

    description: str
    _: KW_ONLY
    ge: float | None = None
    gt: float | None = None
    le: float | None = None
    lt: float | None = None
    example: Any = None
    span: tuple[float, float] | None = None
    """The usual range, for the axis of a chart."""
    dims: tuple[str, ...] = ()
    """What each axis counts. Axes of one name must be equally long. A number with one axis may
    be given once, or once for each place along it."""
    meaning: str = ""
    """Parameters with the same meaning hold the same quantity."""
    scale: Literal["genetic", "phenotype"] = "genetic"
    """What an accuracy correlates the prediction with."""
    upper_bound: bool = False
    """Whether an accuracy is a ceiling rather than an expectation."""
    ideal: float | None = None
    """A statistic's value when all is well."""
    unit: Literal["", "ebv"] = ""
    """A statistic in the unit of the EBVs is also shown in genetic standard deviations."""
    interval: IntervalKind | None = None
    """How the interval is made, for a statistic of the partial EBVs and one later vector: as for
    their difference in mean, the slope on the partial EBVs, their covariance or correlation."""
    judged: bool = False
    """Whether the audit gives a verdict: on a mean as a bias, on a slope as a dispersion."""

    def __post_init__(self) -> None:
        if self.interval not in (None, *get_args(IntervalKind)):
            raise ValueError(f"interval must be one of {get_args(IntervalKind)}")
        if self.judged and (self.interval, self.ideal, self.unit) not in _JUDGED:
            raise ValueError(
                'a judged statistic needs interval="mean", ideal=0 and unit="ebv", '
                'or interval="slope" and ideal=1'
            )

    def means(self, shared_type: object) -> bool:
        """Whether this holds the same quantity as a shared type, such as `Heritability`."""
        return bool(self.meaning) and self.meaning == parameter_of(shared_type).meaning

    @cached_property
    def bounds(self) -> list[tuple[Comparison, float]]:
        """Each `(compare, limit)` for which `compare(value, limit)` must hold."""
        limits = zip(_WORDS, (self.ge, self.gt, self.le, self.lt), strict=True)
        return [(compare, limit) for compare, limit in limits if limit is not None]

    def holds(self, value: Any) -> Any:
        """Whether a number, or each of an array, is finite and within the bounds."""
        lowest, highest = self.extremes
        return (lowest <= value) & (value <= highest)

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest number that is allowed."""
        above = nextafter(-inf if self.gt is None else self.gt, inf)
        below = nextafter(inf if self.lt is None else self.lt, -inf)
        return (
            above if self.ge is None else max(above, self.ge),
            below if self.le is None else min(below, self.le),
        )

    @property
    def allowed(self) -> str:
        """The bounds in words, such as "between 0 and 1"."""
        if self.ge is not None and self.le is not None:
            return f"between {self.ge:g} and {self.le:g}"
        words = [f"{_WORDS[compare]} {limit:g}" for compare, limit in self.bounds]
        return " and ".join(words) or "any number"


def parameter_of(annotation: object) -> Parameter:
    """The description in an annotated type. The outermost one wins."""
    found = [part for part in get_args(annotation) if isinstance(part, Parameter)]
    if not found:
        raise TypeError('expected a type like Annotated[gp.Number, gp.Parameter("What it is")]')
    return found[-1]


def _share(description: str, meaning: str, example: float, **more: Any) -> Parameter:
    return Parameter(description, ge=0, le=1, example=example, meaning=meaning, **more)


def _correlation(pair: str, example: float) -> Parameter:
    return Parameter(f"Genetic correlation between {pair}", ge=-1, le=1, example=example)


def _values(description: str, meaning: str, *example: float) -> Parameter:
    return Parameter(description, example=example, meaning=meaning)


# Planning

Records = Annotated[
    Number,
    Parameter(
        "Individuals with a genotype and a record",
        ge=0,
        example=1000,
        span=(0, 20_000),
        meaning="records",
    ),
]
Heritability = Annotated[Number, _share("Heritability of one record", "heritability", 0.5)]
MarkerHeritability = Annotated[
    Number, _share("Share of phenotypic variance that markers explain", "marker heritability", 0.5)
]
LiabilityHeritability = Annotated[
    Number, _share("Heritability on the liability scale", "liability heritability", 0.3)
]
ObservedHeritability = Annotated[
    Number, _share("Heritability on the observed 0/1 scale", "observed heritability", 0.1)
]
Segments = Annotated[
    Number,
    Parameter(
        "Effective number of independent chromosome segments",
        gt=0,
        example=1000,
        span=(100, 20_000),
        meaning="segments",
    ),
]
Markers = Annotated[
    Number,
    Parameter("Number of markers", ge=0, example=50_000, span=(0, 100_000), meaning="markers"),
]
EffectiveSize = Annotated[
    Number,
    Parameter(
        "Effective population size", ge=1, example=100, span=(10, 1000), meaning="effective size"
    ),
]
ChromosomeLength = Annotated[
    Number,
    Parameter(
        "Length of one chromosome, in Morgans",
        gt=0,
        example=1,
        span=(0.5, 3),
        meaning="chromosome length",
    ),
]
Chromosomes = Annotated[
    Number,
    Parameter("Number of chromosomes", ge=1, example=30, span=(1, 40), meaning="chromosomes"),
]
Prevalence = Annotated[
    Number,
    Parameter(
        "Prevalence in the population",
        gt=0,
        lt=1,
        example=0.1,
        span=(0.01, 0.5),
        meaning="prevalence",
    ),
]
CaseShare = Annotated[
    Number,
    Parameter(
        "Share of cases among the records",
        gt=0,
        lt=1,
        example=0.5,
        span=(0.01, 0.99),
        meaning="case share",
    ),
]
ShareSelected = Annotated[
    Number,
    Parameter(
        "Share of candidates selected",
        gt=0,
        le=1,
        example=0.1,
        span=(0.01, 1),
        meaning="share selected",
    ),
]
GeneticCorrelationAB = Annotated[Number, _correlation("A and B", 0.6)]
GeneticCorrelationAC = Annotated[Number, _correlation("A and C", 0.8)]
GeneticCorrelationBC = Annotated[Number, _correlation("B and C", 0.7)]

Accuracy = Annotated[
    Number, _share("Accuracy: correlation with the true breeding value", "accuracy", 0.6)
]
PhenotypeAccuracy = Annotated[
    Number, _share("Correlation with the phenotype", "accuracy", 0.4, scale="phenotype")
]
PhenotypeAccuracyBound = Annotated[
    Number,
    _share(
        "Upper bound on the correlation with the phenotype",
        "accuracy",
        0.4,
        scale="phenotype",
        upper_bound=True,
    ),
]

# Validation. The vectors hold one value for each focal individual, in the same order.

PartialEBV = Annotated[
    Vector, _values("EBVs from the partial data", "partial ebv", 0.4, -0.2, 0.9, 0.1, -0.6, 0.3)
]
WholeEBV = Annotated[
    Vector, _values("EBVs from the whole data", "whole ebv", 0.7, -0.5, 0.8, -0.2, -0.4, 0.1)
]
PedigreeEBV = Annotated[
    Vector,
    _values(
        "EBVs from the partial data, without genotypes", "pedigree ebv", 0.3, 0.1, 0.4, 0.3, -0.3, 0
    ),
]
EBV = Annotated[Vector, _values("Estimated breeding values", "ebv", 0.4, -0.2, 0.9, 0.1, -0.6, 0.3)]
TrueValues = Annotated[
    Vector, _values("True breeding values", "true values", 1.1, -0.9, 0.5, -0.6, -0.3, 0.4)
]
Phenotypes = Annotated[
    Vector,
    _values("Phenotypes corrected for fixed effects", "phenotypes", 1.9, -1.5, 0.2, -1.1, 0.6, 0.8),
]
Observed = Annotated[Vector, _values("Observed values", "observed", 1.9, -1.5, 0.2, -1.1, 0.6, 0.8)]
Predicted = Annotated[
    Vector, _values("Predicted values", "predicted", 0.4, -0.2, 0.9, 0.1, -0.6, 0.3)
]
GeneticVariance = Annotated[
    Number, Parameter("Additive genetic variance", gt=0, example=0.5, meaning="genetic variance")
]
ErrorVariance = Annotated[
    Number,
    Parameter(
        "Variance among the focal individuals of the whole run's prediction errors",
        ge=0,
        example=0.2,
        meaning="error variance",
    ),
]
MeanInbreeding = Annotated[
    Number,
    Parameter(
        "Mean inbreeding of the focal individuals",
        ge=-1,
        le=1,
        example=0.02,
        meaning="mean inbreeding",
    ),
]
MeanRelationship = Annotated[
    Number,
    Parameter(
        "Mean relationship between different focal individuals",
        ge=-1,
        le=2,
        example=0.05,
        meaning="mean relationship",
    ),
]

Bias = Annotated[
    Number,
    Parameter(
        "Bias: above 0 is over-prediction", ideal=0, unit="ebv", interval="mean", judged=True
    ),
]
Slope = Annotated[
    Number, Parameter("Slope: below 1 is spread too widely", ideal=1, interval="slope", judged=True)
]
