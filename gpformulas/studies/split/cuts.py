"""Each cut-off's focal animals, and how wide the audit's intervals on them are likely to be."""

from dataclasses import dataclass

import numpy as np

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, option
from gpformulas.readers.ids import Ids
from gpformulas.readers.pedigrees import Parentage
from gpformulas.studies.split import FocalRule
from gpformulas.studies.split.records import DatedRecords

ASSUMED_RELIABILITY = 0.3


@dataclass(frozen=True)
class Cut:
    """`before` and `after` count each focal animal's records, or its recorded offspring."""

    cutoff: str
    early_records: int
    late_records: int
    focal: Ids
    before: Positions
    after: Positions
    slope_margin: float | None
    bias_margin: float | None
    not_in_pedigree: int


def cuts_of(
    records: DatedRecords, rule: FocalRule, parentage: Parentage | None, h2: float
) -> list[Cut]:
    if parentage is None and rule.focal != "recorded":
        raise InputError(f"{option('focal', rule.focal)} needs {option('pedigree')}.")
    animal, ids = records.animal, records.ids
    family = None
    if parentage:
        # Only this needs SciPy, which is slow to import.
        from gpformulas.studies.split.family import Family

        family = Family(parentage, ids)
    cuts = []
    for cutoff, late in records.late.items():
        early_records, late_records = (
            np.bincount(animal[records.is_record & side], minlength=len(ids))
            for side in (~late, late)
        )
        names, before, after = ids, early_records, late_records
        if family and rule.focal != "recorded":
            # An offspring counts once, on the side of its first record.
            sides = (early_records > 0, (early_records == 0) & (late_records > 0))
            names, (before, after) = family.ids, (family.offspring(rule.focal, s) for s in sides)
        chosen = (before <= rule.most_before) & (after >= rule.least_after)
        if not chosen.any():
            raise _nobody(cutoff, rule)
        focal = names[chosen]
        slope, bias = (
            family.margins(focal, early_records, late_records, h2)
            if family
            else _margins_if_unrelated(after[chosen], h2)
        )
        cuts.append(
            Cut(
                cutoff,
                int(early_records.sum()),
                int(late_records.sum()),
                focal,
                before[chosen],
                after[chosen],
                slope,
                bias,
                int((family.rows < 0).sum()) if family else 0,
            )
        )
    return cuts


def _margins_if_unrelated(records: Positions, h2: float) -> tuple[float, float]:
    """An EBV's change has the variance of the reliability gained, here from its own records."""
    unknown = 1 - ASSUMED_RELIABILITY
    gained = np.mean(unknown**2 / (unknown + (1 - h2) / h2 / records))
    bias = 1.96 * float(np.sqrt(gained / len(records)))
    return bias / ASSUMED_RELIABILITY**0.5, bias


def _nobody(cutoff: str, rule: FocalRule) -> InputError:
    who, what = (
        ("animal", "records") if rule.focal == "recorded" else (rule.focal[:-1], "offspring")
    )
    return InputError(
        f"No {who} has at most {rule.most_before} {what} up to {cutoff} and at least "
        f"{rule.least_after} after it. Choose an earlier cut-off, or change "
        f"{option('most_before')} or {option('least_after')}."
    )
