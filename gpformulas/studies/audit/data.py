"""All that was read for one trait at one cut-off. The compute step sees nothing else."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gpformulas import progress
from gpformulas.array_types import Floats
from gpformulas.genetics.kinship import Kinship
from gpformulas.genetics.pedigree import Pedigree
from gpformulas.genetics.symmetric import submatrix
from gpformulas.studies.audit.options import Settings


@dataclass(frozen=True, eq=False)
class Relatives:
    """Where some animals stand in a pedigree or a matrix. With neither, they are unrelated."""

    source: Pedigree | Floats | None
    rows: NDArray[np.int64]
    _known: dict[bytes, Kinship] = field(default_factory=dict, init=False, repr=False)

    def kinship(self, chosen: NDArray[np.bool_] | None = None) -> Kinship:
        """Of them all, or of those chosen. Traits with the same animals share the work."""
        rows = self.rows if chosen is None else self.rows[chosen]
        if (key := rows.tobytes()) not in self._known:
            with progress.step("Tracing relationships"):
                self._known[key] = self._traced(rows)
        return self._known[key]

    def _traced(self, rows: NDArray[np.int64]) -> Kinship:
        if self.source is None:
            return Kinship.unrelated(len(rows))
        if isinstance(self.source, Pedigree):
            return Kinship(self.source.among(rows))
        return Kinship(submatrix(self.source, rows, rows).astype(np.float64, copy=False))


@dataclass(frozen=True, eq=False)
class BaseAnimals:
    """The animals that give both runs one base. `change` is whole minus partial, as read."""

    change: Floats
    relatives: Relatives | None


@dataclass(frozen=True)
class Tolerances:
    """What still counts as sound. That for bias is in genetic standard deviations."""

    slope_low: float
    slope_high: float
    bias_tolerance: float


@dataclass(frozen=True)
class Counts:
    """Animals with an EBV for the trait, and what became of them."""

    in_partial: int
    in_whole: int
    matched: int
    only_in_partial: int
    only_in_whole: int
    not_focal: int
    focal_asked_for: int
    focal_missing: int
    focal: int


@dataclass(frozen=True)
class Gain:
    """How many focal animals gained, of how many that could be checked, and what they gained."""

    animals: int
    checked: int
    what: str
    in_the_runs: bool = False
    """Whether the runs' own files show it, which proves that they are the right way round."""


@dataclass(frozen=True, eq=False)
class Accounting:
    """What the report says of the reading. No statistic depends on it."""

    partial_name: str
    whole_name: str
    counts: Counts
    missing: dict[str, str]
    """Why each focal animal that was asked for is left out."""
    gain: Gain | None
    shift_among_others: float | None
    scale_among_others: float | None
    """The slope of whole on partial among the other animals, where it is far from 1."""
    base_shift: float | None
    notes: list[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class AuditData:
    """But for `cohorts`, each table and array has a row for each focal animal. NaN is no value."""

    name: str
    cutoff: str | None
    focal: pd.DataFrame
    """By id: "partial", on the common base if there is one, and "whole". Where they were given,
    also "pedigree_ebv", "true" and "phenotype". All are on the scale of a breeding value."""
    groups: pd.DataFrame
    """A column of text for each way to group the animals."""
    populations: pd.DataFrame | None = None
    """Further columns, such as the birth year, to centre within but not to list as groups."""
    pooled: NDArray[np.int64] | None = None
    """Where the rows are those of several cut-offs, the number of each one's."""
    phenotypes_on_scale: bool = True
    """False where phenotypes are scores and EBVs liabilities, so that their slope is not 1."""
    phenotypes_can_judge: bool = True
    """False where the partial run saw them, or they tell nothing of this effect."""
    reliabilities: pd.DataFrame | None
    """"partial" and "whole": squared accuracies, from 0 to 1."""
    standard_errors: pd.DataFrame | None
    """"partial" and "whole": the square roots of the prediction error variances."""
    weights: Floats | None = None
    """All above 0."""
    pedigree_whole_ebv: Floats | None = None
    """The whole run of the model whose partial run is "pedigree_ebv"."""
    cohorts: pd.DataFrame | None = None
    """"year", "partial" and "whole" of every animal in both runs whose birth is known."""
    relatives: Relatives | None
    parents: NDArray[np.int64] | None
    """With a pedigree, a row of sires and a row of dams, by position in it. Unknown is -1."""
    genomic: bool
    """False only where the partial EBVs show that no markers were used."""
    base: BaseAnimals | None
    common_base: bool
    """Whether a difference between the runs' means can be read as bias."""
    numbers: dict[str, float]
    """Those that are known of "var_g", "h2" (the phenotypes'), "h2_liability" and "incidence"."""
    own_variance: bool
    """Whether "var_g" is that of the focal animals, and not of the base population."""
    tolerances: Tolerances
    accounting: Accounting
    settings: Settings
    """The options as given, for the report's words."""

    @property
    def label(self) -> str:
        """ "milk", or "milk 2019" for one of several cut-offs."""
        return " ".join(filter(None, [self.name, self.cutoff]))

    @property
    def strata(self) -> dict[str, NDArray[np.intp]]:
        """Each column of groups or populations, with its levels numbered from 0."""
        tables = [each for each in (self.groups, self.populations) if each is not None]
        return {str(name): pd.factorize(x)[0] for table in tables for name, x in table.items()}

    @property
    def judging_phenotypes(self) -> Floats | None:
        """The phenotypes, if a verdict or a test between models may rest on them."""
        usable = self.phenotypes_can_judge and "phenotype" in self.focal
        return self.focal["phenotype"].to_numpy() if usable else None

    @property
    def var_g(self) -> float | None:
        return self.numbers.get("var_g")
