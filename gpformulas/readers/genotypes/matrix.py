"""What every genotype format is read into."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.readers.genotypes.store import Selection
from gpformulas.readers.ids import Ids, require_unique

Copies = NDArray[np.float32]
CopiesReader = Callable[[Selection, Selection], Copies]
"""Gives individuals by markers as a new array, with NaN for a missing call."""

POLYPLOID_SCALE = (
    "calls with more than two copies were scaled to run from 0 to 2. That changes no accuracy; "
    "multiply G by half the ploidy for a diagonal near 1"
)
MOST_NAMES = 5_000_000
"""Of individuals, or of markers, in a text file."""


@dataclass(frozen=True)
class MarkerMap:
    """What a file says about its markers. A list is empty, or an entry "", where it is silent."""

    count: int
    names: Sequence[str] = ()
    places: Sequence[str] = ()
    counted_alleles: Sequence[str] = ()
    other_alleles: Sequence[str] = ()

    def take(self, kept: Positions) -> "MarkerMap":
        lists = (self.names, self.places, self.counted_alleles, self.other_alleles)
        return MarkerMap(len(kept), *([each[n] for n in kept] if each else () for each in lists))


@dataclass(frozen=True, eq=False)
class Genotypes:
    """Individuals by markers, each code the copies of one allele, from 0 to 2."""

    name: str
    layout: str
    ids: Ids
    markers: MarkerMap = field(repr=False)
    codes: CopiesReader = field(repr=False)
    remarks: tuple[str, ...] = ()
    families: Sequence[str] = field(default=(), repr=False)
    """PLINK's family ids, which GCTA matches on. Empty for the other formats."""
    files: Sequence[Path] = ()
    """Those that were read, where there are several."""
    id_column: str = ""
    no_calls: tuple[str, ...] = ()
    """The codes that were taken for a missing call."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """How many markers, rows or columns were not used, for each reason."""
    alleles: str | None = None
    """What the user said of the alleles that it counts, beside those of another file."""
    option: Callable[..., str] = field(default=option, repr=False)
    """Spells one of this input's options."""

    def __post_init__(self) -> None:
        if 0 in self.shape:
            raise InputError(f"{' '.join(self.notes)} Expected both individuals and markers.")

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ids), self.markers.count

    @property
    def notes(self) -> list[str]:
        """What was recognised, and what was left out in reading it."""
        size = f"{counted(len(self.ids), 'individual')} and {counted(self.markers.count, 'marker')}"
        return [f"{self.name}: read as {self.layout}, with {size}.", *self.remarks]

    def read(self, rows: Selection = slice(None), markers: Selection = slice(None)) -> Copies:
        """A new float32 array, with NaN for a missing call."""
        return self.codes(rows, markers)

    def having_left_out(self, markers: Collection[object], reason: str) -> "Genotypes":
        """With an account of markers that are not among its own."""
        if not len(markers):
            return self
        left_out = {**self.left_out, f"markers {reason}": len(markers)}
        remarks = (*self.remarks, *left_out_note(self.name, markers, reason))
        return replace(self, remarks=remarks, left_out=left_out)


def left_out_note(name: str, markers: Collection[object], reason: str) -> list[str]:
    """The note, if any is due, on markers that are not used."""
    if not len(markers):
        return []
    return [f"{name}: left out {counted(len(markers), 'marker')} {reason}: {listing(markers, 3)}."]


def require_few_enough(count: int, name: str) -> None:
    if count > MOST_NAMES:
        raise InputError(
            f"{name} has over {MOST_NAMES:,} individuals or markers, the most that is read from "
            "text. Thin the markers, or give them as a PLINK .bed file."
        )


def without_controls(found: Genotypes, where: Callable[[int], str]) -> Genotypes:
    """Leave out a plate's no-template controls. Every other id must occur once."""
    kept = np.flatnonzero(found.ids.str.upper() != "NTC")
    advice = "Keep one set of genotypes for each individual."
    require_unique(found.ids[kept], lambda row: where(int(kept[row])), advice)
    if not (controls := len(found.ids) - len(kept)):
        return found
    return replace(
        found,
        ids=found.ids[kept],
        codes=lambda rows, markers: found.read(kept[rows], markers),
        remarks=(*found.remarks, f"{found.name}: left out {counted(controls, 'control')} (NTC)."),
        families=[found.families[row] for row in kept.tolist()] if found.families else (),
        left_out={**found.left_out, "controls": controls},
    )
