"""Whether the runs vary as much as their reliabilities and the stated genetic variance imply.

The EBVs have the variance var_g × reliability, and their changes var_g × the gain in reliability.
Selection lowers the first, and two breeds raise it. Approximate reliabilities upset the second.
So only what both show counts: a quarter for EPDs or PTAs, and twice for inbred lines.
"""

import numpy as np
from scipy.special import chdtri

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, option
from gpformulas.genetics.change_variance import ROUNDING, ChangeVariance
from gpformulas.genetics.kinship import Kinship
from gpformulas.studies.audit.data import AuditData

# A ratio between these is put down to selection, rough reliabilities and an estimated var_g.
_LOWEST, _HIGHEST = 0.4, 1.4
# The changes' ratio must also be further from 1 than chance takes it, beyond this factor.
_LEEWAY, _TAIL = 1.2, 0.005
_FEWEST_ANIMALS = 20
# Reliabilities are printed with two decimals, so a smaller gain is mostly rounding.
_LEAST_GAIN = 0.02


def require_fitting_variance(data: AuditData) -> None:
    """Stop if the values contradict `var_g`, unless the user has said what they are."""
    if data.settings.ebv_kind or (ratio := variance_ratio(data)) is None:
        return
    if ratio < 1:
        cause = f"EPDs or PTAs have a quarter: for those, add {option('ebv_kind', 'epd')} or pta"
    else:
        cause = f"Inbred lines have twice as much: for those, add {option('inbred', True)}"
    if ratio < 1 and data.relatives is None:
        cause += f". Close relatives vary less too: for those, give {option('pedigree')}"
    basis = "standard errors" if data.reliabilities is None else "reliabilities"
    raise InputError(
        f"{data.label}: by their {basis}, the focal animals' values have about {ratio:.2g} times "
        f"the genetic variance of {data.var_g:.4g}. {cause}. Otherwise check that "
        f"{option('var_g')} is what the runs used, in their units, or add "
        f"{option('ebv_kind', 'ebv')} to take all as it stands."
    )


def variance_ratio(data: AuditData) -> float | None:
    """The genetic variance that the runs show over that stated, if the two cannot be the same."""
    given = data.standard_errors if data.reliabilities is None else data.reliabilities
    if given is None or not data.var_g:
        return None
    known = given.notna().all(axis=1).to_numpy()
    if known.sum() < _FEWEST_ANIMALS:
        return None
    kinship = data.relatives.kinship(known) if data.relatives else Kinship.unrelated(known.sum())
    x, w, before, after = (
        each[run].to_numpy()[known] for each in (data.focal, given) for run in ("partial", "whole")
    )
    x, w = kinship.deviations(x), kinship.deviations(w)
    # The change is taken about the slope, so that inflation is left for the audit to find.
    change = w - x * (x @ w / (x @ x)) if x.any() else w
    if kinship.spread < ROUNDING or change @ change <= ROUNDING * (w @ w):
        return None
    unit = data.var_g * kinship.spread * kinship.degrees
    if data.reliabilities is None:
        ratio = _by_errors(float(x @ x) / unit, before**2 / (data.var_g * kinship.diagonal))
    else:
        ratio = _by_reliabilities(change, w, unit, np.maximum(after - before, 0), after, kinship)
    # The focal animals' own variance is below that of the base, to which reliabilities refer.
    return None if ratio and ratio > 1 and data.own_variance else ratio


def _by_reliabilities(
    change: Floats, whole: Floats, unit: float, gain: Floats, reliability: Floats, kinship: Kinship
) -> float | None:
    """`unit` is the sum of squares that the true values are expected to have."""
    if gain.mean() < _LEAST_GAIN:
        return None
    ratio, of_ebvs = change @ change / gain.mean() / unit, whole @ whole / reliability.mean() / unit
    if not (max(ratio, of_ebvs) < _LOWEST or (ratio > _HIGHEST and of_ebvs > _LEEWAY)):
        return None
    # Few families, or a few animals with all the gain, leave a variance uncertain.
    degrees = ChangeVariance.fitted(change, kinship).degrees * gain.mean() ** 2 / (gain**2).mean()
    low, high = chdtri(degrees, [1 - _TAIL, _TAIL]) / degrees
    return None if low / _LEEWAY < ratio < high * _LEEWAY else float(ratio)


def _by_errors(explained: float, unknown: Floats) -> float | None:
    """The partial EBVs' variance and their errors' add up to the genetic variance."""
    ratio = float(explained + unknown.mean())
    # Two breeds raise the first part, but nothing makes an error vary more than the true value.
    return ratio if ratio < _LOWEST or (ratio > _HIGHEST and unknown.mean() > 1) else None
