"""How often the audit asks about the scale: of correct runs, of halved ones, and of inbred lines.

    python benchmarks/scales.py [--replicates 200] [--seed 0] [WORD ...]

The scenarios are those of coverage.py. Each cell is a percentage of the runs.
"""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd

from audited import generator, options, print_row
from coverage import SCENARIOS, Scenario, focal_rows, relatives_of, runs_of
from gpformulas.genetics.simulation import simulate
from gpformulas.studies.audit.read.variance import variance_ratio

RUNS = ["partial", "whole"]


def approximate(reliabilities: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Information that is misjudged by up to 40% in all, and by chance for each animal."""
    slip = rng.uniform(1 / 1.4, 1.4) * rng.lognormal(0, 0.1, reliabilities.shape)
    odds = slip * reliabilities / (1 - reliabilities)
    return (odds / (1 + odds)).round(2)


def stops(scenario: Scenario, rng: np.random.Generator) -> Counter:
    population = simulate(scenario.design, int(rng.integers(2**32)))
    rows = focal_rows(scenario, population)
    runs, counts = runs_of(scenario, population, rows)
    relatives = relatives_of(rows, scenario, population)
    exact = pd.DataFrame(np.array([runs.reliabilities(n)[rows] for n in counts[-2:]]).T, None, RUNS)
    errors = np.sqrt((1 - exact).mul(runs.K.diagonal()[rows], axis=0))
    found = Counter()
    for _ in range(min(20, scenario.replicates_of_a_population)):
        runs.redraw(counts[-2] * scenario.is_selected, rng)
        ebvs = pd.DataFrame(np.array([runs.ebvs(n)[rows] for n in counts[-2:]]).T, None, RUNS)
        breeds = np.arange(len(rows))[:, None] % 2 * 2
        rough = approximate(exact, rng)
        cases = {
            "Correct": (ebvs, exact, None, relatives),
            "approximate": (ebvs, rough, None, relatives),
            "no relationships": (ebvs, rough, None, None),
            "inflated": (ebvs * [1.5, 1], rough, None, relatives),
            "two breeds": (ebvs + breeds, rough, None, relatives),
            "errors": (ebvs, None, errors, relatives),
            "Halved": (ebvs / 2, rough, None, relatives),
            "halved, errors": (ebvs / 2, None, errors / 2, relatives),
            "halved, no relationships": (ebvs / 2, rough, None, None),
            "Inbred": (ebvs * 2**0.5, rough, None, relatives),
            "inbred, no relationships": (ebvs * 2**0.5, rough, None, None),
            "inbred, errors": (ebvs * 2**0.5, None, errors * 2**0.5, relatives),
        }
        for name, case in cases.items():
            given = zip(
                ("focal", "reliabilities", "standard_errors", "relatives"), case, strict=True
            )
            data = SimpleNamespace(**dict(given), var_g=1, own_variance=False)
            found[name] += variance_ratio(data) is not None
        found["runs"] += 1
    return found


def main() -> None:
    given, total = options(__doc__, 200), Counter()
    for scenario in SCENARIOS:
        is_new = not (scenario.base or scenario.pooled or scenario.weighted)
        if is_new and all(word in scenario.name for word in given.words):
            rng, found = generator(given.seed, scenario.name), Counter()
            while found["runs"] < given.replicates:
                found.update(stops(scenario, rng))
            if not total:
                print_row("Scenario", *list(found)[:-1], header=True)
            total.update(found)
            print_row(scenario.name, *percentages(found))
    print_row("All", *percentages(total))


def percentages(found: Counter) -> list[str]:
    return [f"{100 * count / found['runs']:.3g}" for name, count in found.items() if name != "runs"]


if __name__ == "__main__":
    main()
