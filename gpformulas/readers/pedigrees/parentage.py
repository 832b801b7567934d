"""What is read from a pedigree."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gpformulas.array_types import Mask, Positions
from gpformulas.readers.ids import Ids


@dataclass(frozen=True, eq=False)
class Parentage:
    """`sire` and `dam` are positions in `ids`, -1 where unknown. The file's own rows come first."""

    name: str
    ids: Ids
    sire: Positions
    dam: Positions
    groups: Ids = field(default_factory=lambda: pd.Index([], dtype="str"))
    """The unknown-parent groups, which are not among the ids."""

    def without(self, left_out: Mask) -> "Parentage":
        """The others. As a parent, one that is left out becomes unknown."""
        if not left_out.any():
            return self
        kept = ~left_out
        renumber = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        sire, dam = renumber[self.sire[kept]], renumber[self.dam[kept]]
        return replace(self, ids=self.ids[kept], sire=sire, dam=dam)
