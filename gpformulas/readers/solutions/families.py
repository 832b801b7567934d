"""Whether a run's ids are the pedigree's. If they are, offspring's EBVs resemble their parents'."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.errors import InputError
from gpformulas.inputs.solutions import PedigreeOptions, RunOptions
from gpformulas.readers.ids import positions
from gpformulas.readers.numeric_ids import numeric_ids
from gpformulas.readers.pedigrees import Parentage
from gpformulas.readers.solutions.run import Solutions
from gpformulas.sources import Source

# With the right ids the correlation is 0.5 or more. With wrong ones it is 0, give or take 1/√n.
_USUAL, _SEEN, _ABSENT = 0.5, 0.3, 0.15
_ERAS = 20


def pedigree_beside(source: Source[Any]) -> Parentage | None:
    """The study's pedigree, if it has one."""
    for other in source.others():
        if other.kind.options is PedigreeOptions and other.key in ("", source.key):
            pedigree: Parentage = source.reading.read(other)
            return pedigree
    return None


def require_own_ids(
    solutions: Solutions, source: Source[RunOptions], other_models: Iterable[Solutions]
) -> None:
    """Stop where whole numbers are a solver's codes, or may be and nothing says if they are.

    Codes count from 1, so they pass for the ids of any pedigree that does the same.
    """
    numbers, pedigree = numeric_ids(solutions.ids), pedigree_beside(source)
    animals = max(len(solutions.ids), len(pedigree.ids) if pedigree else 0)
    if source.options.not_renumbered or numbers is None or numbers.most > animals:
        return
    fits = fits_families(solutions, pedigree) if pedigree else None
    if solutions.may_be_coded and fits is None and numbers.most <= len(solutions.ids):
        why = "they count from 1, and no pedigree shows that they fit its families"
    elif pedigree and fits is False:
        # Beside a model that fits the families, one that does not is poor, and is judged so.
        if not solutions.may_be_coded and any(fits_families(m, pedigree) for m in other_models):
            return
        why = (
            f"by them, offspring do not resemble their parents in {pedigree.name} (mixed-up "
            "genotypes look the same)"
        )
    else:
        return
    raise InputError(
        f"{source.name} may hold the solver's internal codes in place of ids: {why}. Give the run "
        "with its original ids, as in MiXBLUP's Solani.out, or, if these are the animals' own "
        f"ids, add {source.option('not_renumbered', True)}."
    )


def fits_families(solutions: Solutions, pedigree: Parentage) -> bool | None:
    """None where there are too few offspring to tell, or where a trend could explain it."""
    rows = np.append(positions(pedigree.ids, solutions.ids), -1)
    own, sire, dam = rows[:-1], rows[pedigree.sire], rows[pedigree.dam]
    known = (own >= 0) & ((sire >= 0) | (dam >= 0))
    own, sire, dam = own[known], sire[known], dam[known]
    sire, dam = np.where(sire < 0, dam, sire), np.where(dam < 0, sire, dam)
    findings = {_resemble(ebv[own], ebv[sire] + ebv[dam]) for ebv in solutions.values.values()}
    return True if True in findings else False if findings == {False} else None


def _resemble(offspring: Floats, parents: Floats) -> bool | None:
    pairs = np.stack([offspring, parents])[:, ~np.isnan(offspring + parents)]
    n = pairs.shape[1]
    if n < _ERAS or not np.ptp(pairs, axis=1).all():
        return None
    if np.corrcoef(pairs[0], pairs[1])[0, 1] < min(_ABSENT, _USUAL - 5 / np.sqrt(n)):
        return False
    # Codes and pedigrees both tend to run from old to young, so the genetic trend is taken out.
    eras = np.array_split(pairs, min(_ERAS, n // 10), axis=1)
    x, y = np.hstack([era - era.mean(axis=1, keepdims=True) for era in eras])
    return bool(x @ y > max(_SEEN, 3 / np.sqrt(n)) * np.sqrt((x @ x) * (y @ y))) or None
