"""What is left to train on when a test set is held out."""

from dataclasses import dataclass

import numpy as np

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted
from gpformulas.genetics.gblup.records import Records, estimable, unestimable

# A variance for genes and one for the rest cannot come from fewer.
LEAST_FREEDOM = 2


@dataclass(frozen=True, eq=False)
class Training:
    """What one training set brings, whatever the variances. It holds no held-out phenotype."""

    held_records: Positions
    columns: Positions  # the fixed effects that it can estimate
    unestimable: Floats
    individuals: int
    level: float  # taken off the phenotypes, so that a large mean costs no digits
    freedom: int

    @classmethod
    def without(cls, records: Records, test: Positions) -> "Training":
        out = np.isin(records.individual, test)
        kept = len(records) - int(out.sum())
        individuals = len(records.individuals) - len(np.unique(records.owner[out]))
        held = records.design[np.flatnonzero(out)]
        product = records.cross_product - (held.T @ held).toarray()
        columns = estimable(product, records.cross_product.diagonal()) if kept else test[:0]
        if min(kept - len(columns), individuals - 1) < LEAST_FREEDOM:
            raise InputError(
                f"A training set has {counted(kept, 'record')} of "
                f"{counted(individuals, 'individual')} for {counted(len(columns), 'fixed effect')}"
                ", too few to fit. Use larger training sets or fewer fixed effects."
            )
        return cls(
            held_records=np.flatnonzero(out),
            columns=columns,
            unestimable=unestimable(product, columns),
            individuals=individuals,
            level=float(records.value[~out].mean()),
            freedom=kept - len(columns),
        )

    def values(self, records: Records) -> Floats:
        """The phenotypes less their level, with 0 for those held out."""
        values = records.value - self.level
        values[self.held_records] = 0
        return values
