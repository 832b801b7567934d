"""G for any study, with every marker and missing call accounted for."""

import numpy as np

from gpformulas import memory
from gpformulas.array_types import Positions
from gpformulas.errors import InputError, counted, listing
from gpformulas.genetics.genomic import Markers, genomic_blocks, genomic_bytes
from gpformulas.genetics.symmetric import NOBODY, Blocks
from gpformulas.readers.genotypes import Genotypes
from gpformulas.readers.relationships import Relationships

_WHY_LEFT_OUT = {
    "no calls": "with no calls",
    "no variation": "that do not vary",
    "call rate": "below the call rate asked for",
    "rare allele": "below the minor allele frequency asked for",
}
_POOR_CALL_RATE = 0.8


def related_by_markers(
    genotypes: Genotypes,
    markers: Markers,
    notes: list[str],
    rows: Positions,
    others: Positions = NOBODY,
) -> Blocks:
    """G, in float32, of those at `rows` and of any `others`. Frequencies always come from all."""
    needed = genomic_bytes(len(genotypes.ids), len(rows), len(others))
    memory.require(needed, f"G of {counted(len(rows) + len(others), 'individual')}")
    blocks = genomic_blocks(markers, rows, others)
    notes += [*genotypes.notes, *marker_notes(genotypes, markers, np.r_[rows, others])]
    return blocks


def genomic_matrix(genotypes: Genotypes, markers: Markers, rows: Positions) -> Relationships:
    """G, as if it had been read from a file."""
    matrix = related_by_markers(genotypes, markers, notes := list[str](), rows).among
    return Relationships(genotypes.name, genotypes.ids[rows], matrix, tuple(notes))


def marker_notes(genotypes: Genotypes, markers: Markers, rows: Positions) -> list[str]:
    """After a scan: account for each marker, and refuse any of `rows` that has no calls."""
    used = int(markers.kept.sum())
    call_rates = 1 - markers.missing_calls[rows] / used
    if len(uncalled := genotypes.ids[rows[call_rates == 0]]):
        raise InputError(
            f"{genotypes.name} has no calls at all for {counted(len(uncalled), 'individual')}: "
            f"{listing(uncalled)}. Remove them, since nothing is known of their relationships."
        )
    reasons = [
        f"{count:,} {_WHY_LEFT_OUT[why]}" for why, count in markers.left_out.items() if count
    ]
    notes = [f"Used {counted(used, 'marker')}; left out {listing(reasons) or 'none'}."]
    if missing := 1 - call_rates.mean():
        notes.append(f"{missing:.2%} of the calls were missing and were set to the marker's mean.")
    if len(poor := genotypes.ids[rows[call_rates < _POOR_CALL_RATE]]):
        notes.append(
            f"The call rate is below {_POOR_CALL_RATE:.0%} for {counted(len(poor), 'individual')} "
            f"({listing(poor, 4)}). Missing calls blur their relationships: impute first."
        )
    return notes
