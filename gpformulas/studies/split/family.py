"""What a pedigree adds to `split`: parents as focal animals, and margins that allow for kinship."""

import numpy as np

from gpformulas.array_types import Mask, Positions
from gpformulas.errors import InputError, listing, option
from gpformulas.genetics.outlook import likely_margins
from gpformulas.readers.ids import Ids, lookalikes, positions
from gpformulas.readers.pedigrees import Parentage
from gpformulas.studies.pedigrees import pedigree_of


class Family:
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

    def offspring(self, kind: str, counted: Mask) -> Positions:
        parents = self._parents[kind][self.rows[counted & (self.rows >= 0)]]
        return np.bincount(parents[parents >= 0], minlength=len(self.ids))

    def margins(
        self, focal: Ids, before: Positions, after: Positions, h2: float
    ) -> tuple[float | None, float | None]:
        """Of the slope and the bias, from each recorded animal's number of records."""
        counts = np.zeros((2, len(self.ids) + 1), np.intp)
        counts[:, self.rows] = before, after
        rows = positions(focal, self.ids)
        found = likely_margins(self._pedigree, rows[rows >= 0], counts[0, :-1], counts[1, :-1], h2)
        return found.slope, found.bias
