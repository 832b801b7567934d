"""From a pedigree as it was read to one that can be computed with."""

from gpformulas.genetics.pedigree import Pedigree
from gpformulas.readers.pedigrees import Parentage


def pedigree_of(parentage: Parentage) -> Pedigree:
    """Its rows are those of `parentage.ids`. A loop is refused here, by its animals' ids."""
    return Pedigree(parentage.sire, parentage.dam, parentage.ids, parentage.name)
