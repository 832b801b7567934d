"""A pedigree and a genomic matrix, matched by id and checked against each other."""

from collections.abc import Callable

import numpy as np

from gpformulas import memory
from gpformulas.array_types import Positions
from gpformulas.errors import InputError, counted, listing
from gpformulas.genetics.pedigree import Pedigree
from gpformulas.genetics.single_step import PEDIGREE_SHARE, SingleStep, pedigree_blocks
from gpformulas.genetics.symmetric import NOBODY, Blocks
from gpformulas.readers.ids import Ids, lookalikes, positions
from gpformulas.readers.pedigrees import Parentage

MOST_IN_SINGLE_STEP = 30_000
# G follows a true pedigree with a slope near 1, and a pedigree of other animals with one of 0.
_LEAST_AGREEMENT = 0.5


class Combined:
    """Everyone in the pedigree, and then as founders those genotyped that it lacks."""

    def __init__(self, parentage: Parentage, genotyped: Ids, genotypes_name: str) -> None:
        self.name = f"{parentage.name} with {genotypes_name}"
        self._names = parentage.name, genotypes_name
        absent = genotyped[positions(genotyped, parentage.ids) < 0]
        doubt = lookalikes(absent, parentage.ids)
        if doubt or 2 * len(absent) > len(genotyped):
            raise InputError(
                f"Single step needs those genotyped in the pedigree, but {parentage.name} lacks "
                f"{len(absent):,} of the {len(genotyped):,} in {genotypes_name} "
                f"({listing(absent, 3)}). {doubt}".strip()
            )
        self.ids = parentage.ids.append(absent)
        self.genotyped: Positions = positions(genotyped, self.ids)
        sire, dam = (
            np.r_[rows, np.full(len(absent), -1)] for rows in (parentage.sire, parentage.dam)
        )
        self._pedigree = Pedigree(sire, dam, self.ids, source=parentage.name)
        self.notes = [
            f"Single step: {len(genotyped):,} of {len(self.ids):,} individuals are genotyped. "
            f"G was put on the pedigree's base, and the pedigree keeps {PEDIGREE_SHARE:.0%} of "
            "the variance."
        ]
        if len(absent):
            self.notes.append(
                f"{parentage.name} lacks {counted(len(absent), 'genotyped individual')} "
                f"({listing(absent, 3)}), whose parents were taken as unknown."
            )

    def expected(self, rows: Positions, others: Positions) -> Blocks:
        """The relationships without the genotypes, by positions in `ids`."""
        return pedigree_blocks(self._pedigree, rows, others)

    def blocks(
        self, genomic: Callable[[Positions, Positions], Blocks], rows: Positions, others: Positions
    ) -> Blocks:
        """H. `genomic` gives G by places among the genotyped, once the job is known to fit."""
        self._require_room(len(rows), len(others))
        G = genomic(np.arange(len(self.genotyped)), NOBODY).among
        combined = SingleStep(self._pedigree, self.genotyped, G)
        slope, error = combined.agreement
        if slope + 2 * error < _LEAST_AGREEMENT:
            raise InputError(
                f"The relatives of {self._names[0]} hardly resemble each other in "
                f"{self._names[1]}: G follows the pedigree with a slope of {slope:.2f}, not 1. "
                "Check that both files give each id to the same individual."
            )
        return combined.blocks(rows, others)

    def _require_room(self, rows: int, others: int) -> None:
        if (most := max(rows, len(self.genotyped))) > MOST_IN_SINGLE_STEP:
            raise InputError(
                f"Single step takes up to {MOST_IN_SINGLE_STEP:,} individuals with records, and as "
                f"many with genotypes, but there are {most:,}. Use the latest generations."
            )
        needed = SingleStep.working_bytes(len(self.genotyped), rows, others)
        memory.require(needed, f"Single step for {counted(rows + others, 'individual')}")
