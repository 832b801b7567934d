"""From EPDs, probabilities or BIF accuracies to EBVs and reliabilities."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, option
from gpformulas.studies.audit.options import Settings
from gpformulas.studies.audit.read.pairs import Pair, TraitRun

# So many EBVs centred on a base are never all above 0 by chance.
_TELLING_VALUES = 20


def as_ebvs(run: TraitRun, pair: Pair) -> TraitRun:
    """The run on the scale of the genetic variance."""
    settings, label, solutions = pair.settings, run.label, run.solutions
    _require_kind_stated(run, settings)
    values, errors = run.values, dict(solutions.standard_errors)
    if settings.scale == "probability":
        values = ndtri(_probabilities(run, settings))
        errors.pop(label, None)
        pair.reading.note("Probabilities were turned into liabilities, with a residual SD of 1.")
    if settings.ebv_kind in ("epd", "pta"):
        values = 2 * values
        errors |= {label: 2 * errors[label]} if label in errors else {}
        pair.reading.note(f"{settings.ebv_kind.upper()}s were doubled: every figure is for EBVs.")
    if values is run.values:
        return run
    converted = solutions.values | {label: values}
    return TraitRun(replace(solutions, values=converted, standard_errors=errors), label)


def _require_kind_stated(run: TraitRun, settings: Settings) -> None:
    """Only where it changes a figure: the runs' slope is the same on any common scale."""
    name, values = run.solutions.name, run.values[~np.isnan(run.values)]
    has_variance = settings.var_g or settings.var_g_focal or settings.is_threshold
    if settings.ebv_kind or not (has_variance or settings.true or settings.phenotypes):
        return
    if kind := run.solutions.scales.get(run.label):
        raise InputError(
            f"{name}: the header says {kind}, which is half an EBV, while the genetic variance and "
            f"phenotypes go with whole EBVs. Add {option('ebv_kind', kind.lower())} to double the "
            f"values, or {option('ebv_kind', 'ebv')} to take them as they stand."
        )
    most = {None: 1, "liability": 100}.get(settings.scale, 0)
    if has_variance and len(values) >= _TELLING_VALUES and 0 <= values.min() < values.max() <= most:
        raise InputError(
            f"{name}: every value of {run.label} lies between 0 and {most}, as probabilities do "
            f"and EBVs seldom. If they come from a threshold model, give "
            f"{option('scale', 'probability')}; to take them as they stand, add "
            f"{option('ebv_kind', 'ebv')}."
        )


def _probabilities(run: TraitRun, settings: Settings) -> Floats:
    """Shares or percentages, which are deviations from the incidence if some are negative."""
    values, start = run.values, 0.0
    if (values < 0).any():
        if not settings.incidence:
            raise InputError(
                f"{run.solutions.name} has negative values, so they are differences in "
                f"probability. Give the probability that they start from as {option('incidence')}."
            )
        start = settings.incidence
    shares = start + (values / 100 if (np.abs(values) > 1).any() else values)
    if (impossible := (shares <= 0) | (shares >= 1)).any():
        raise InputError(
            f"{run.solutions.name}: {values[impossible][0]:g} for "
            f"{run.solutions.ids[impossible][0]} is a probability of {shares[impossible][0]:g}, "
            "and only one between 0 and 1 has a liability. Give the solver's own liabilities, "
            f"with {option('scale', 'liability')}."
        )
    return shares


def accuracy_kind(pair: Pair, where: str, *, says_bif: bool) -> str:
    """Beside EPDs, an accuracy is as often the Beef Improvement Federation's as a correlation."""
    if pair.settings.accuracy_kind or says_bif:
        return pair.settings.accuracy_kind or "bif"
    if (
        pair.settings.ebv_kind == "epd"
        or pair.partial.solutions.scales.get(pair.partial.label) == "EPD"
    ):
        raise InputError(
            f"{where} has the accuracies of EPDs, which have more than one scale. Add "
            f"{option('accuracy_kind', 'bif')} for the Beef Improvement Federation's, or "
            f"{option('accuracy_kind', 'r')} for correlations."
        )
    return "r"


def as_reliabilities(accuracies: Floats, kind: str) -> Floats:
    """A BIF accuracy is 1 − √(1 − r²)."""
    return {"r": accuracies**2, "bif": 1 - (1 - accuracies) ** 2}.get(kind, accuracies)
