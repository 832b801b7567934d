"""D, the covariance matrix of the focal animals' changes, fitted to the one change that is seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.genetics.kinship import Kinship

ROUNDING = 1e-9


@dataclass(frozen=True)
class ChangeVariance:
    """c₀·I + c₁·B + c₂·B², where B is the animals' centred relationship matrix."""

    coefficients: Floats
    kinship: Kinship

    @classmethod
    def fitted(cls, v: Floats, kinship: Kinship, regressors: Floats | None = None) -> Self:
        """Match v′v and v′Bv to their expectations.

        v may be the residual from `regressors`, which are centred columns.
        """
        lost = np.zeros((4, 1, 1)) if regressors is None else _powers(regressors, kinship)
        t, m = kinship.traces, np.trace(lost, axis1=1, axis2=2)
        # From families that move less together than their relationship says, to much more.
        shapes = np.array([[t[1] / t[0], 1, 0], [0, 1, 0], [0, 0, 1]])
        squares = shapes @ (t[:3] - m[:3])
        related = shapes @ (t[1:4] - 2 * m[1:4] + (lost[1] * lost[:3]).sum(axis=(1, 2)))
        possible = squares > ROUNDING * (shapes @ t[:3])
        if not possible.all():
            # The regression took the only direction in which the animals differ.
            return cls(np.array([v @ v / (t[0] - m[0]), 0, 0]), kinship)
        observed = v @ kinship.centred(v) / (v @ v)
        steps = np.maximum.accumulate(related / squares)
        mixture = [np.interp(observed, steps, power) for power in shapes.T / squares]
        return cls(v @ v * np.array(mixture), kinship)

    def at(self, eigenvalue: float) -> float:
        """The variance along a direction in which B has this eigenvalue."""
        return float(self.coefficients @ eigenvalue ** np.arange(3))

    def along(self, e: Floats) -> float:
        """e′De."""
        once = self.kinship.centred(e)
        return float(self.coefficients @ [e @ e, e @ once, once @ once])

    @property
    def degrees(self) -> float:
        """The degrees of freedom of such a vector's sum of squares (Satterthwaite)."""
        c, t = self.coefficients, self.kinship.traces
        return float((c @ t[:3]) ** 2 / (np.convolve(c, c) @ t))


def _powers(columns: Floats, kinship: Kinship) -> Floats:
    """Q′BᵏQ for k of 0 to 3, where Q is an orthonormal basis of the columns."""
    directions, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    Q = directions[:, sizes > ROUNDING * sizes[0]]
    once = kinship.centred(Q)
    pairs = [(Q, Q), (Q, once), (once, once), (once, kinship.centred(once))]
    return np.array([left.T @ right for left, right in pairs])
