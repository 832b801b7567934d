"""Me, the number of independent chromosome segments, measured from relationships."""

import numpy as np
from scipy import linalg

from gpformulas import progress
from gpformulas.array_types import Floats

# Past this order, all the eigenvalues would take minutes.
LARGEST_EXACT_ORDER = 6000


def from_variance(deviations: Floats) -> float | None:
    """1/var of relationships between different individuals, as G − A or as G alone."""
    variance = float(deviations.var(ddof=1, dtype=np.float64)) if deviations.size > 2 else 0.0
    return 1 / variance if variance > 1e-12 else None


def from_eigenvalues(matrix: Floats, share: float = 0.98) -> int:
    """How many of the largest eigenvalues hold `share` of the sum (10.1534/genetics.116.187013)."""
    if len(matrix) <= LARGEST_EXACT_ORDER:
        with progress.step("Finding eigenvalues"):
            values = linalg.eigvalsh(matrix.astype(np.float32).T, overwrite_a=True)
        counts: Floats = np.ones(len(values))
    else:
        values, counts = estimated_spectrum(matrix)
    # Summed from the small end, so that the error in estimating the few largest does not count.
    order = np.argsort(values)
    sums = np.cumsum(np.maximum(values[order], 1e-12) * counts[order])
    rest = (1 - share) * matrix.trace(dtype=np.float64)
    small = np.interp(rest, np.r_[0, sums], np.r_[0, np.cumsum(counts[order])])
    return int(np.ceil(len(matrix) - small - 1e-6))


def estimated_spectrum(matrix: Floats, probes: int = 8, steps: int = 150) -> tuple[Floats, Floats]:
    """Values, and how many eigenvalues each stands for, by stochastic Lanczos quadrature."""
    order = len(matrix)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (probes, order))
    basis = np.zeros((probes, steps + 1, order), matrix.dtype)
    basis[:, 0] = signs / np.sqrt(order)
    diagonals, beside = np.zeros((2, probes, steps))
    with progress.step("Estimating eigenvalues", steps) as advance:
        for step in range(steps):
            products = np.ascontiguousarray(basis[:, step]) @ matrix
            diagonals[:, step] = np.vecdot(products, basis[:, step])
            for product, earlier in zip(products, basis[:, : step + 1], strict=True):
                # Once is not enough to keep float32 vectors orthogonal.
                for _ in range(2):
                    product -= (earlier @ product) @ earlier
            beside[:, step] = np.linalg.norm(products, axis=1)
            basis[:, step + 1] = products / np.maximum(beside[:, step, None], 1e-30)
            advance(1)
    rules = [linalg.eigh_tridiagonal(d, e[:-1]) for d, e in zip(diagonals, beside, strict=True)]
    values = np.concatenate([nodes for nodes, _ in rules])
    return values, np.concatenate([vectors[0] ** 2 for _, vectors in rules]) * order / probes
