"""How often the readers' checks stop or cut clean data, and what the one on values catches.

python benchmarks/false_alarms.py [SCALE [SEED]]     SCALE multiplies the number of samples
"""

import sys

import numpy as np
import pandas as pd

from gpformulas.errors import InputError
from gpformulas.inputs import Pedigree
from gpformulas.readers.solutions import Solutions
from gpformulas.readers.solutions.families import fits_families
from gpformulas.readers.strays import find_strays
from gpformulas.readers.tables import read_table
from gpformulas.reading import read_input


def families(rng, n):
    """Young animals' parent averages: full sibs share one value."""
    return np.repeat(rng.normal(size=n // 5), 5)


def mixed_reliability(rng, n):
    return rng.normal(size=n) * np.sqrt(np.where(rng.random(n) < 0.02, 0.95, rng.beta(2, 5, n)))


NORMAL = {
    "normal": lambda rng, n: rng.normal(size=n),
    "index, 100 ± 12, whole": lambda rng, n: rng.normal(100, 12, n).round(),
    "milk EBV, SD 400, whole": lambda rng, n: rng.normal(0, 400, n).round(),
    "EPD, 30 ± 12, whole": lambda rng, n: rng.normal(30, 12, n).round(),
    "yield, 3 ± 1, in tenths": lambda rng, n: rng.normal(3, 1, n).round(1),
}
OTHER = {
    "EBVs of mixed reliability": mixed_reliability,
    "full-sib families": families,
    "two breeds 10 SD apart": lambda rng, n: rng.normal(size=n) + 10 * (np.arange(n) < n // 10),
    "exponential": lambda rng, n: rng.exponential(size=n),
    "gamma, shape 0.5": lambda rng, n: rng.gamma(0.5, size=n),
    "lognormal, σ 0.5": lambda rng, n: rng.lognormal(0, 0.5, n),
    "lognormal, σ 1": lambda rng, n: rng.lognormal(0, 1, n),
    "cell counts, σ 1.5": lambda rng, n: rng.lognormal(4.5, 1.5, n).round(),
    "skewed left": lambda rng, n: (100 - rng.lognormal(1, 0.7, n)).round(1),
    "Poisson, mean 0.3": lambda rng, n: rng.poisson(0.3, n),
    "counts, 70% zeros": lambda rng, n: rng.poisson(4, n) * (rng.random(n) < 0.3),
    "egg counts, in fifties": lambda rng, n: 50 * rng.negative_binomial(0.4, 0.05, n),
    "severity, 50% zeros": lambda rng, n: rng.gamma(2, 5, n) * (rng.random(n) < 0.5),
    "0/1, 2% ones": lambda rng, n: rng.random(n) < 0.02,
    "scores 1 to 5": lambda rng, n: rng.choice(5, n, p=[0.85, 0.08, 0.04, 0.01, 0.02]) + 1,
    "scores 1 to 9": lambda rng, n: np.minimum(rng.geometric(0.4, n), 9),
}
# Rows, and the samples drawn of each normal and each other kind.
SIZES = {50: (10_000, 1000), 200: (5000, 500), 2000: (2000, 300), 50_000: (100, 30), 10**6: (3, 2)}


def stopped(draw, n, samples, rng):
    return sum(bool(find_strays(draw(rng, n).astype(float))) for _ in range(samples))


def loses_a_row(rng, name):
    """A trial whose first and last rows are real, and are called by this name and a letter."""
    n = rng.choice([20, 100, 500])
    values = rng.normal(5, 1, (n, rng.integers(1, 4))).round(rng.integers(1, 5))
    ids = [f"{name}A", *(f"L{row}" for row in range(n - 2)), f"{name}B"] if name else range(n)
    return len(read_table(pd.DataFrame(values, pd.Index(ids, name="id")))) < n


def herd(rng):
    """Four generations numbered from 1, and EBVs of low or high reliability.

    The first generation's sires have no row, and some are bought in under a foreign number.
    """
    size, sires = rng.choice([60, 150, 400]), rng.choice([3, 10, 25])
    born = np.arange(4 * size) // size
    sire = (born - 1) * size + rng.integers(sires, size=len(born))
    dam = (born - 1) * size + rng.integers(size // 2, size, len(born))
    ebv, own = rng.normal(size=len(born)), rng.uniform(0.2, 0.8)
    for rows in (born == 1, born == 2, born == 3):
        ebv[rows] = (ebv[sire[rows]] + ebv[dam[rows]]) / 2 + own * ebv[rows]
    ids = pd.Index([str(n + 1) for n in range(len(born))])
    table = pd.DataFrame({"id": ids, "sire": ids[sire], "dam": ids[dam]})
    table.loc[born == 0, ["sire", "dam"]] = "0"
    bought = rng.choice(np.flatnonzero(born), 12)
    table.loc[bought, "sire"] = [f"USA{n}" for n in rng.integers(rng.integers(1, 6), size=12)]
    return table[sires:], ids, ebv


def doubts_a_parent(rng):
    try:
        read_input(Pedigree, herd(rng)[0])
    except InputError:
        return True
    return False


def doubts_the_ids(rng, *, scrambled):
    table, ids, ebv = herd(rng)
    run = Solutions(ids, {"ebv": rng.permutation(ebv) if scrambled else ebv}, None, {})
    return fits_families(run, read_input(Pedigree, table, real="all")) is False


TABLES = {
    "Numbered rows taken for totals": lambda rng: loses_a_row(rng, ""),
    "Named checks at either end taken for totals": lambda rng: loses_a_row(rng, "Check "),
    "Real parents taken for stand-ins": doubts_a_parent,
    "Real ids taken for a solver's codes": lambda rng: doubts_the_ids(rng, scrambled=False),
    "A solver's codes found": lambda rng: doubts_the_ids(rng, scrambled=True),
}


def main(scale=1.0, seed=2027):
    rng = np.random.default_rng(int(seed))
    print(f"| Samples stopped | {' | '.join(f'{n:,} rows' for n in SIZES)} |")
    print("|---" * (1 + len(SIZES)) + "|")
    for kind, draws in enumerate([NORMAL, OTHER]):
        for name, draw in draws.items():
            counts = {n: max(1, round(scale * samples[kind])) for n, samples in SIZES.items()}
            cells = [f"{stopped(draw, n, k, rng)} of {k:,}" for n, k in counts.items()]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    for distance in (6, 8, 12, 20):

        def with_slip(rng, n, distance=distance):
            return np.append(rng.normal(size=n - 1), distance + 0.25)

        counts = {n: min(samples[1], 200) for n, samples in SIZES.items()}
        cells = [f"{stopped(with_slip, n, k, rng)} of {k}" for n, k in counts.items()]
        print(f"| normal, with one slip {distance} SD out | {' | '.join(cells)} |")
    rng = np.random.default_rng(int(seed))
    print("\n| Tables | |\n|---|---|")
    for name, trial in TABLES.items():
        count = max(1, round(500 * scale))
        print(f"| {name} | {sum(trial(rng) for _ in range(count))} of {count:,} |", flush=True)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
