"""A trait's genetic variance and heritabilities, each on its right scale."""

from dataclasses import dataclass, replace

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, option
from gpformulas.studies.audit.data import Relatives
from gpformulas.studies.audit.options import Settings
from gpformulas.studies.binding import needed

_MOST_CATEGORIES = 9
_MOSTLY_INBRED = 0.5


@dataclass(frozen=True)
class Scales:
    """`h2` is on the phenotypes' own scale, and `var_g` on that of the EBVs."""

    var_g: float | None
    h2: float | None
    h2_liability: float | None
    incidence: float | None
    notes: list[str]
    may_be_threshold: bool = False
    """Whether the phenotypes are scores and nothing says that the EBVs are on their scale."""

    @property
    def numbers(self) -> dict[str, float]:
        """Those that are known."""
        return {name: value for name, value in vars(self).items() if isinstance(value, float)}


def scales(settings: Settings, phenotypes: Floats | None, relatives: Relatives | None) -> Scales:
    """What the settings give, and what follows for a threshold trait or for inbred lines."""
    found = _of_the_trait(settings, phenotypes)
    if not (settings.inbred and found.var_g) or settings.var_g_focal:
        return found
    if relatives and relatives.kinship().F_mean > _MOSTLY_INBRED:
        note = "The relationships show the lines' inbreeding, so the variance is not doubled."
        return replace(found, notes=[*found.notes, note])
    note = f"Inbred lines have twice the genetic variance: {2 * found.var_g:.4g}."
    return replace(found, var_g=2 * found.var_g, notes=[*found.notes, note])


def _of_the_trait(settings: Settings, phenotypes: Floats | None) -> Scales:
    var_g = settings.var_g or settings.var_g_focal
    scores = np.unique(phenotypes[~np.isnan(phenotypes)]) if phenotypes is not None else np.empty(0)
    categories = len(scores) if len(scores) <= _MOST_CATEGORIES and not (scores % 1).any() else 0
    if settings.is_threshold:
        return _threshold(settings, var_g, phenotypes, categories)
    if settings.incidence or (settings.h2 and settings.h2_observed not in (None, settings.h2)):
        raise InputError(
            f"{option('incidence')}, or {option('h2')} with another {option('h2_observed')}, "
            f"describes a threshold model. Add {option('scale', 'liability')}."
        )
    h2, notes = settings.h2_observed or settings.h2, []
    if categories == 2 and not settings.h2_observed:
        # The liability's h2 here would halve the accuracy, and nothing shows which one this is.
        h2 = None
        notes.append(
            "The phenotypes have two values, so predictivity needs to know the scale of h2: "
            f"give {option('h2_observed')}, or {option('h2')} with {option('scale', 'liability')}."
        )
    elif phenotypes is not None and h2 is None:
        notes.append(f"Predictivity needs the phenotypes' heritability: give {option('h2')}.")
    if in_doubt := bool(categories) and not settings.scale:
        notes.append(
            "The phenotypes are scores, so their slope has no verdict. If the EBVs are on the "
            f"scores' own scale, say {option('scale', 'observed')}."
        )
    return Scales(var_g, h2, None, None, notes, in_doubt)


def _threshold(
    settings: Settings, var_g: float | None, phenotypes: Floats | None, categories: int
) -> Scales:
    liability, observed, incidence = settings.h2, settings.h2_observed, settings.incidence
    notes: list[str] = []
    if categories > 2 and incidence:
        raise InputError(
            f"{option('incidence')} converts heritability for two categories, but the phenotypes "
            f"have {categories}. Give {option('h2')} and {option('h2_observed')} instead."
        )
    if phenotypes is not None and categories == 2 and not incidence:
        incidence = float(np.mean(phenotypes[~np.isnan(phenotypes)] == np.nanmax(phenotypes)))
        notes.append(f"The incidence among the phenotypes is {incidence:.3g}.")
    lacking = "h2_observed" if liability else "h2_liability"
    converts = incidence and bool(liability) != bool(observed)
    convert = needed(lacking, "The heritability on its other scale", notes) if converts else None
    if convert and liability:
        observed = convert(liability, incidence)
        notes.append(f"h2 is {liability:g} for the liability, so {observed:.3g} for the scores.")
    elif convert:
        liability = convert(observed, incidence)
        notes.append(f"h2 is {observed:g} for the scores, so {liability:.3g} for the liability.")
    if var_g is None and liability and liability < 1:
        var_g = liability / (1 - liability)
        notes.append(
            f"The genetic variance is taken as h2/(1 − h2) = {var_g:.4g}, which holds for a "
            f"residual variance of 1 and no other random effect. Otherwise give {option('var_g')}."
        )
    if phenotypes is not None and observed is None:
        notes.append(
            "Predictivity needs the heritability of the scores, not of the liability: give "
            f"{option('h2_observed')} or, for two categories, {option('h2')} and "
            f"{option('incidence')}."
        )
    return Scales(var_g, observed, liability, incidence, notes)
