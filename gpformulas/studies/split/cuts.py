"""Each cut-off's focal animals, and how wide the audit's intervals on them are likely to be."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Mask
from gpformulas.errors import InputError, listing, option
from gpformulas.genetics.outlook import Outlook, likely_margins
from gpformulas.readers.ids import Ids, lookalikes, positions
from gpformulas.readers.pedigrees import Parentage
from gpformulas.studies.pedigrees import pedigree_of
from gpformulas.studies.split import FocalRule
from gpformulas.studies.split.records import DatedRecords

Counts = NDArray[np.int64]

ASSUMED_RELIABILITY = 0.3


@dataclass(frozen=True)
class Cut:
    """`before` and `after` count each focal animal's records, or its recorded offspring."""

    cutoff: str
    early_records: int
    late_records: int
    focal: Ids
    before: Counts
    after: Counts
    outlook: Outlook
    not_in_pedigree: int


def cuts_of(
    records: DatedRecords, rule: FocalRule, parentage: Parentage | None, h2: float
) -> list[Cut]:
    if parentage is None and rule.focal != "recorded":
        raise InputError(f"{option('focal', rule.focal)} needs {option('pedigree')}.")
    animal, ids = records.animal, records.ids
    family = _Family(parentage, ids) if parentage else None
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
        cuts.append(
            Cut(
                cutoff,
                int(early_records.sum()),
                int(late_records.sum()),
                focal,
                before[chosen],
                after[chosen],
                family.outlook(focal, early_records, late_records, h2)
                if family
                else _if_unrelated(after[chosen], h2),
                int((family.rows < 0).sum()) if family else 0,
            )
        )
    return cuts


class _Family:
    """The pedigree, and the row in it of each animal of the records."""

    def __init__(self, parentage: Parentage, recorded: Ids) -> None:
        self.ids, self.rows = parentage.ids, positions(recorded, parentage.ids)
        if (self.rows < 0).all():
            raise InputError(
                f"No id of the records ({listing(recorded[:3])}) is in {parentage.name}. "
                + (lookalikes(recorded, self.ids) or f"Name their column with {option('id')}.")
            )
        self._parents = {"sires": parentage.sire, "dams": parentage.dam}
        self._pedigree = pedigree_of(parentage)

    def offspring(self, kind: str, counted: Mask) -> Counts:
        parents = self._parents[kind][self.rows[counted & (self.rows >= 0)]]
        return np.bincount(parents[parents >= 0], minlength=len(self.ids))

    def outlook(self, focal: Ids, before: Counts, after: Counts, h2: float) -> Outlook:
        counts = np.zeros((2, len(self.ids) + 1), np.int64)
        counts[:, self.rows] = before, after
        rows = positions(focal, self.ids)
        return likely_margins(self._pedigree, rows[rows >= 0], counts[0, :-1], counts[1, :-1], h2)


def _if_unrelated(records: Counts, h2: float) -> Outlook:
    """An EBV's change has the variance of the reliability gained, here from its own records."""
    unknown = 1 - ASSUMED_RELIABILITY
    gained = np.mean(unknown**2 / (unknown + (1 - h2) / h2 / records))
    bias = 1.96 * float(np.sqrt(gained / len(records)))
    return Outlook(bias / ASSUMED_RELIABILITY**0.5, bias)


def _nobody(cutoff: str, rule: FocalRule) -> InputError:
    who, what = (
        ("animal", "records") if rule.focal == "recorded" else (rule.focal[:-1], "offspring")
    )
    return InputError(
        f"No {who} has at most {rule.most_before} {what} up to {cutoff} and at least "
        f"{rule.least_after} after it. Choose an earlier cut-off, or change "
        f"{option('most_before')} or {option('least_after')}."
    )
