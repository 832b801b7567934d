"""Where the focal and the base animals stand in the pedigree or the matrix."""

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Floats
from gpformulas.errors import InputError
from gpformulas.genetics.intervals import are_parent_averages
from gpformulas.genetics.pedigree import Pedigree
from gpformulas.readers.ids import Ids, positions, require_present
from gpformulas.studies.audit.data import Relatives
from gpformulas.studies.audit.read.joining import Joined, at
from gpformulas.studies.audit.read.pairs import Pair, TraitRun
from gpformulas.studies.pedigrees import pedigree_of


def among(ids: Ids, role: str, pair: Pair) -> Relatives | None:
    """Of the "focal" or the "base" animals. Traits with the same animals share one object."""
    settings = pair.settings
    # A matrix seldom holds the old animals of a base, and a pedigree always does.
    by_matrix = settings.pedigree is None or role == "focal"
    if settings.relationships is not None and by_matrix:
        matrix = pair.read("relationships")
        rows = require_present(ids, matrix.ids, f"{role} animal", matrix.name)
        return pair.reading.once(_relatives, matrix.matrix, rows.tobytes())
    if settings.pedigree is not None:
        parentage = pair.read("pedigree")
        rows = require_present(ids, parentage.ids, f"{role} animal", parentage.name)
        return pair.reading.once(
            _relatives, pair.reading.once(pedigree_of, parentage), rows.tobytes()
        )
    return Relatives(None, np.arange(len(ids))) if settings.unrelated else None


def parents(ids: Ids, pair: Pair) -> NDArray[np.int64] | None:
    """Beside a matrix, the pedigree need not hold every focal animal."""
    if pair.settings.pedigree is None:
        return None
    parentage = pair.read("pedigree")
    own = positions(ids, parentage.ids)
    return np.where(own < 0, -1, np.stack([parentage.sire[own], parentage.dam[own]]))


def uses_markers(pair: Pair, joined: Joined, parents: NDArray[np.int64]) -> bool:
    """Without markers, young animals' EBVs start as their parents' means, and never end so."""
    distinct, places = np.unique(parents, return_inverse=True)
    ids = pair.read("pedigree").ids[distinct]

    def averaged_in(run: TraitRun, ebvs: Floats) -> bool:
        rows = np.where(distinct < 0, -1, positions(ids, run.solutions.ids))
        return are_parent_averages(ebvs, *at(run.values, rows[places]))

    partial, whole = joined.partial[joined.focal], joined.whole[joined.focal]
    if averaged_in(pair.partial, partial):
        return False
    if whole.var() < partial.var() and averaged_in(pair.whole, whole):
        raise InputError(
            f"The focal animals' EBVs are just their parents' means in {pair.whole.solutions.name}"
            f", but not in {pair.partial.solutions.name}. Are the two the wrong way round?"
        )
    return True


def _relatives(source: Pedigree | Floats, rows: bytes) -> Relatives:
    return Relatives(source, np.frombuffer(rows, np.int64))
