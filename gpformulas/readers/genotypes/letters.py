"""Calls as letters: AG, A/G, A:G, AB, A, B and H, IUPAC's letters, and a polyploid's AAAB."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Positions
from gpformulas.errors import InputError, listing
from gpformulas.matrices import spans
from gpformulas.readers.genotypes.grid import Spelt, Where
from gpformulas.readers.genotypes.matrix import Copies, Genotypes
from gpformulas.readers.genotypes.store import Selection
from gpformulas.readers.tables import MISSING
from gpformulas.sources import Source

Call = tuple[str, ...]
"""The alleles in order. None at all for a missing call."""

NO_CALL = (
    *MISSING,
    *("n", "nn", "nc", "u", "??", "..", "nocall", "no call", "failed"),
    # KASP's words for a well with no genotype.
    *("uncallable", "unused", "missing", "bad", "dupe", "ntc", "short", "empty"),
)
_HETEROZYGOTE = ("", "")
# IUPAC's letters for a heterozygote.
_ONE_LETTER = {"R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC"}
_ONE_LETTER |= {allele: allele * 2 for allele in "ACGTB+"}
_DELETION = "-"
_MOST_CALLS, _MOST_ALLELES = 256, 64
_CODES_AT_ONCE = 4_000_000


@lru_cache(4096)
def call_of(spelling: str) -> Call | None:
    """What a cell says, or None if it is no call in letters."""
    # Illumina's matrix may follow each call with its score.
    text = re.sub(r"\|[\d.,]{3,}$", "", spelling).upper()
    if text.lower() in NO_CALL or text in ("0", "00"):
        return ()
    if text == "H":
        return _HETEROZYGOTE
    if ":" in text and re.fullmatch(r"([A-Z]+|-)(:([A-Z]+|-))+", text):
        # KASP names an insertion in full, and a deletion is never a missing call there.
        alleles = text.replace(_DELETION, "DEL").split(":")
    elif re.fullmatch(r"[01.]([/|][01.])+", text):
        alleles = re.split("[/|]", text)
    else:
        alleles = list(re.sub(r"(?<=\S)[/| _](?=\S)", "", _ONE_LETTER.get(text, text)))
        if not (2 <= len(alleles) <= 8 and set(alleles) <= set("ACGTBID+-N?0")):
            return None
        alleles = [allele.replace("0", "N") for allele in alleles]
    return () if {"N", ".", "?"} & set(alleles) else tuple(sorted(alleles))


class Letters:
    """Numbers each distinct call. A marker's alleles are known only when all have been seen."""

    def __init__(self, source: Source[Any], respelt: dict[str, str] | None = None) -> None:
        self._source = source
        self._respelt = (respelt or {}) | dict.fromkeys(map(str.upper, source.options.no_call), "")
        self._numbers: dict[Call, int] = {(): 0}
        self._no_calls: dict[str, None] = {}

    def numbered(self, cells: Spelt, where: Where) -> NDArray[np.uint8]:
        """The number of each cell's call, with 0 for a missing one."""
        numbers = np.zeros(len(cells.spellings), np.uint8)
        for place, spelling in enumerate(cells.spellings.to_pylist()):
            call = call_of(self._respelt.get(spelling.upper(), spelling))
            if call is None or len(self._numbers) == _MOST_CALLS:
                raise InputError(
                    f'{where(*cells.first(place))} is "{spelling[:20]}", but expected '
                    "a call such as AG, A/G, AB or H, like the others. If it means no call, give "
                    f"{self._source.option('no_call', spelling[:20])}."
                )
            numbers[place] = self._numbers.setdefault(call, len(self._numbers))
            if spelling and not call:
                self._no_calls[spelling] = None
        return numbers.take(cells.places)

    def allele_counts(self, numbers: NDArray[np.uint8], axis: int) -> Positions:
        """How many alleles each row, or column, of these calls has."""
        present = self._present(numbers, axis, self._alleles())
        return np.asarray(np.count_nonzero(present, axis=1))

    def of_first_allele(self, numbers: NDArray[np.uint8]) -> Copies:
        """The copies of the first allele there is. With A and B, that is the genotype."""
        copies = self._copies([*self._alleles(), "none"])[:, 0]
        return copies.take(numbers)

    def counted(self, found: Genotypes, named: Sequence[str] = ()) -> Genotypes:
        """Count the later of each marker's two alleles, and leave out those that have more.

        `found` holds the calls' numbers. `named` is what the file says of each marker's alleles:
        a dash is a deletion where that has one, and a missing call elsewhere.
        """
        alleles, shape = self._alleles(), found.shape
        self._require_one_alphabet(alleles)
        has_dash = np.array([_DELETION in call for call in self._numbers])
        no_deletion = np.ones(shape[1], bool)
        no_deletion[: len(named)] = [_DELETION not in each for each in named]
        # Beside letters, 0/0 is PLINK's missing call.
        is_void = np.array(["0" in call and "1" not in alleles for call in self._numbers])
        is_void &= any(map(str.isalpha, alleles))

        def calls(individuals: Selection, markers: Selection) -> NDArray[np.uint8]:
            numbers = found.read(individuals, markers).astype(np.uint8, copy=False)
            if has_dash.any() or is_void.any():
                numbers[is_void[numbers] | (has_dash[numbers] & no_deletion[markers])] = 0
            return numbers

        blocks = spans(shape[1], max(256, _CODES_AT_ONCE // shape[0]))
        present = np.concatenate([self._present(calls(slice(None), b), 0, alleles) for b in blocks])
        kept = np.flatnonzero(present.sum(axis=1) <= 2)
        # The place after the last allele stands for none.
        present = np.c_[present[kept], np.zeros(len(kept), bool)]
        places = np.where(present, np.arange(len(alleles) + 1), -1)
        high = places.max(axis=1)
        other = np.where(places == high[:, None], -1, places).max(axis=1)
        names = np.array([*alleles, ""], object)
        copies = self._copies([*alleles, "none"])
        is_whole = len(kept) == shape[1]

        def codes(individuals: Selection, markers: Selection) -> Copies:
            block: Copies = copies[
                calls(individuals, markers if is_whole else kept[markers]), high[markers]
            ]
            return block

        alleles_of = {
            "counted_alleles": names[high].tolist(),
            "other_alleles": names[other].tolist(),
        }
        rest = np.delete(np.arange(shape[1]), kept)
        return replace(
            found,
            markers=replace(found.markers.take(kept), **alleles_of),
            codes=codes,
            no_calls=tuple(self._no_calls),
        ).having_left_out(found.markers.take(rest).names or rest + 1, "with more than two alleles")

    def _alleles(self) -> list[str]:
        return sorted({allele for call in self._numbers for allele in call if allele})

    def _present(self, numbers: NDArray[np.uint8], axis: int, alleles: list[str]) -> NDArray[Any]:
        """For each line across `axis`, whether it has each allele."""
        if len(alleles) > _MOST_ALLELES:
            raise InputError(f"{self._source.name} has over {_MOST_ALLELES} different alleles.")
        bits = (1 << np.arange(len(alleles), dtype=np.uint64)).astype(np.uint64)
        masks = np.array([bits[[a in call for a in alleles]].sum() for call in self._numbers])
        masks = masks.astype(np.min_scalar_type(masks.max()))
        seen = np.bitwise_or.reduce(masks.take(numbers), axis=axis)
        return np.asarray(seen[:, None] & bits != 0)

    def _copies(self, alleles: list[str]) -> Copies:
        """Calls by alleles: twice the allele's share, so that any ploidy runs from 0 to 2."""
        shares = [
            [
                1 if call == _HETEROZYGOTE else 2 * call.count(allele) / len(call) if call else None
                for allele in alleles
            ]
            for call in self._numbers
        ]
        return np.array(shares, np.float32)

    def _require_one_alphabet(self, alleles: Collection[str]) -> None:
        if "B" in alleles and (bases := [base for base in "CGT" if base in alleles]):
            raise InputError(
                f"{self._source.name} has calls of A and B, and also of {listing(bases)}. If that "
                f"marks a dominant or failed call, give {self._source.option('no_call', bases[0])}."
            )
