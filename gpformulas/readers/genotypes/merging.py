"""Two genotype files as one: the markers that they share, counting the same allele."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from gpformulas.array_types import Mask, Positions
from gpformulas.errors import InputError, counted, listing
from gpformulas.readers.genotypes.frequencies import (
    SharedMarkers,
    inferred_swaps,
    require_same_alleles,
)
from gpformulas.readers.genotypes.matrix import Copies, Genotypes, MarkerMap, left_out_note
from gpformulas.readers.genotypes.store import Selection
from gpformulas.readers.ids import positions

_OTHER_STRAND = {"A": "T", "T": "A", "C": "G", "G": "C"}


def merge(first: Genotypes, second: Genotypes) -> Genotypes:
    """The individuals of `first` and then of `second`, or a refusal if the codes may not agree."""
    name = f"{first.name} and {second.name}"
    both = second.ids[positions(second.ids, first.ids) >= 0]
    if len(both):
        raise InputError(
            f"{name} both hold {counted(len(both), 'individual')}: {listing(both)}. "
            "Keep one set of genotypes for each."
        )
    ours, theirs, remarks = _shared_markers(first, second)
    markers = first.markers.take(ours)
    if named := bool(first.markers.counted_alleles and second.markers.counted_alleles):
        usable, swapped, more = _align(markers, second.markers.take(theirs), name)
        ours, theirs, swapped = ours[usable], theirs[usable], swapped[usable]
        markers = first.markers.take(ours)
        remarks += more
    else:
        swapped = np.zeros(len(ours), bool)
        markers = MarkerMap(markers.count, markers.names, markers.places)
        if not second.alleles:
            remarks.append(
                f"{name} do not both name their alleles, so they were taken to count the same "
                "one. Their frequencies allow that, but cannot prove it for each marker."
            )
    # One allele does not show the strand, and 1 and 2, or A and B, may differ from file to file.
    if not all(_names_bases(each.markers) for each in (first, second)):
        # Breeds drift far apart. That is allowed for where the format says which allele counts.
        stated = named and "table" not in first.layout + second.layout
        shared = SharedMarkers(first, ours, second, theirs, swapped)
        if second.alleles == "infer":
            mirrored = inferred_swaps(shared)
            swapped = swapped ^ mirrored
            remarks.append(
                f"{second.name}: {counted(int(mirrored.sum()), 'marker')} seemed to count the "
                "other allele, judged by the other markers, and were turned over."
            )
        elif not second.alleles:
            require_same_alleles(shared, drift=0.25 if stated else 0.06)

    def read(rows: Selection, wanted: Selection) -> Copies:
        rows = np.arange(len(first.ids) + len(second.ids))[rows]
        later = rows >= len(first.ids)
        block = np.empty((len(rows), len(ours[wanted])), np.float32, order="F")
        block[~later] = first.read(rows[~later], ours[wanted])
        codes = second.read(rows[later] - len(first.ids), theirs[wanted])
        block[later] = np.subtract(2, codes, out=codes, where=swapped[wanted])
        return block

    notes = (*first.notes, *second.notes, *remarks)
    families = [*(first.families or first.ids), *(second.families or second.ids)]
    return Genotypes(name, "one set", first.ids.append(second.ids), markers, read, notes, families)


def _names_bases(markers: MarkerMap) -> bool:
    others = set(markers.other_alleles)
    return any(map(str.isalpha, others)) and "B" not in {*others, *markers.counted_alleles}


def _shared_markers(first: Genotypes, second: Genotypes) -> tuple[Positions, Positions, list[str]]:
    one, other = first.markers, second.markers
    if not (one.names and other.names):
        if one.count != other.count:
            raise InputError(
                f"{first.name} has {counted(one.count, 'marker')} and {second.name} has "
                f"{other.count:,}, and they do not both name them, so they cannot be aligned."
            )
        remark = f"{first.name} and {second.name} do not both name their markers: matched in order."
        return np.arange(one.count), np.arange(one.count), [remark]
    by_name = _pairs(one.names, other.names)
    by_place = _pairs(*([re.sub("(?i)^chr", "", p) for p in m.places] for m in (one, other)))
    # Positions differ between assemblies, so they decide only where the names fail.
    by, pairs = ("position", by_place) if len(by_place) > 2 * len(by_name) else ("name", by_name)
    if len(pairs) < 0.1 * min(one.count, other.count):
        raise InputError(
            f"{first.name} and {second.name} share only {counted(len(pairs), 'marker')} by name or "
            f"position. One has {listing(one.names[:2])}, the other {listing(other.names[:2])}. "
            "Name the markers alike, or impute both to one panel."
        )
    ours, theirs = np.array(pairs).T
    remarks = []
    for genotypes, kept in ((first, ours), (second, theirs)):
        rest = np.delete(np.array(genotypes.markers.names, object), kept).tolist()
        remarks += left_out_note(
            genotypes.name, rest, f"with no single match by {by} in the other file"
        )
    return ours, theirs, remarks


def _pairs(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[int, int]]:
    """The places of the keys that occur just once on each side."""
    counts = Counter(ours), Counter(theirs)
    places = {key: place for place, key in enumerate(theirs)}
    return [
        (place, places[key])
        for place, key in enumerate(ours)
        if key and counts[0][key] == counts[1][key] == 1
    ]


def _align(ours: MarkerMap, theirs: MarkerMap, name: str) -> tuple[Mask, Mask, list[str]]:
    """Which markers can be used, and which count the other allele in the second file."""
    pairs = list(zip(_alleles(ours), _alleles(theirs), strict=True))
    direct = np.array([_direction(one, other) for one, other in pairs])
    turned = np.array([_direction(one, _turn(other)) for one, other in pairs])
    restranded = (direct == 0) & (turned != 0)
    # A/T and C/G read the same from either strand, so they are safe only if no strand differs.
    doubtful = (direct * turned < 0) & restranded.any()
    direction = np.where(restranded, turned, direct)
    names = np.array(ours.names, object)
    clashing = np.flatnonzero(direction == 0)
    if len(clashing) > 0.1 * len(pairs):
        one, other = ("/".join(each or "?" for each in alleles) for alleles in pairs[clashing[0]])
        raise InputError(
            f"{name} have different or unknown alleles at {len(clashing):,} of {len(pairs):,} "
            f"markers: {names[clashing[0]]} is {one} in one and {other} in the other. "
            "Export both with the same allele coding, as .bed or VCF."
        )
    usable, swapped = (direction != 0) & ~doubtful, direction < 0
    remarks = [
        f"{name}: aligned {counted(int(usable.sum()), 'marker')}, of which "
        f"{(usable & swapped).sum():,} counted the other allele and {restranded.sum():,} were "
        "read from the other strand.",
        *left_out_note(name, names[clashing].tolist(), "whose alleles differ or are unknown"),
        *left_out_note(name, names[doubtful].tolist(), "whose strand cannot be told (A/T or C/G)"),
    ]
    return usable, swapped, remarks


def _alleles(markers: MarkerMap) -> list[tuple[str, ...]]:
    """The counted allele and the other. PLINK writes 0 and VCF a dot for one never seen."""
    both = zip(markers.counted_alleles, markers.other_alleles, strict=True)
    return [tuple("" if each in "0." else each.upper() for each in pair) for pair in both]


def _turn(alleles: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_OTHER_STRAND.get(allele, allele) for allele in alleles)


def _direction(ours: tuple[str, ...], theirs: tuple[str, ...]) -> int:
    """1 if both count the same allele, -1 if opposite ones, 0 if they clash or do not say."""
    if not (any(ours) and any(theirs)):
        # A .raw names no allele of a fixed marker. Fixed in both files, it is all 0 and drops out.
        return int(not ours[0] and not theirs[0])
    if len({*ours, *theirs} - {""}) > 2:
        return 0
    same = any(one and one == other for one, other in zip(ours, theirs, strict=True))
    opposite = any(one and one == other for one, other in zip(ours, theirs[::-1], strict=True))
    if same or opposite:
        return 1 if same else -1
    # Each file names one allele, and a different one.
    return -1 if bool(ours[0]) == bool(theirs[0]) else 1
