"""Who is a candidate and who is in the reference population, with everyone else accounted for."""

from dataclasses import dataclass

import numpy as np

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.readers.ids import (
    Ids,
    lookalikes,
    positions,
    require_present,
)


@dataclass(frozen=True)
class Roles:
    """Positions among the individuals of the genotypes or the relationship matrix."""

    reference: Positions
    candidates: Positions
    notes: list[str]


def assign(ids: Ids, place: str, candidates: Ids, reference: "Ids | None") -> Roles:
    """Without a list of its own, the reference is everyone who is not a candidate."""
    chosen = require_present(candidates, ids, "candidate", place)
    others = np.delete(np.arange(len(ids)), chosen)
    notes = []
    if reference is None:
        rows = others
        notes.append(
            f"All {len(rows):,} other individuals were taken to have a record. "
            f"If some have none, list those that do with {option('reference')}."
        )
    else:
        rows = _reference_rows(ids, place, candidates, reference, notes)
        if len(unused := ids[np.setdiff1d(others, rows)]):
            notes.append(
                f"Left out {counted(len(unused), 'individual')} of {place} that neither list "
                f"names: {listing(unused, 4)}."
            )
    if len(rows) < 2:
        raise InputError(
            f"{counted(len(chosen), 'candidate')} and {counted(len(rows), 'reference individual')} "
            f"were found in {place}, but the reference population needs at least 2."
        )
    return Roles(rows, chosen, notes)


def _reference_rows(
    ids: Ids, place: str, candidates: Ids, reference: Ids, notes: list[str]
) -> Positions:
    if len(both := reference[positions(reference, candidates) >= 0]):
        raise InputError(
            f"The reference and the candidates share {counted(len(both), 'individual')}: "
            f"{listing(both)}. A candidate has no record yet, so keep each in one list only."
        )
    rows = positions(reference, ids)
    if len(absent := reference[rows < 0]):
        sentence = (
            f"{counted(len(absent), 'reference individual')} not in {place}: "
            f"{listing(absent, 4)}. {lookalikes(absent, ids)}"
        ).strip()
        if len(absent) == len(rows):
            raise InputError(f"No reference is left, with {sentence}")
        notes.append(f"Left out {sentence}")
    return np.sort(rows[rows >= 0])
