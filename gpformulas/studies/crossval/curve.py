"""The learning curve: the same test sets, predicted from fewer and fewer individuals."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from gpformulas import progress
from gpformulas.array_types import Positions
from gpformulas.errors import InputError
from gpformulas.genetics.gblup import Gblup
from gpformulas.studies.crossval.comparison import Comparison
from gpformulas.studies.forecast import Forecast, fit_me, from_learning_curve

# Each share of the individuals, and how many disjoint samples of it are averaged.
SAMPLES = {1 / 8: 8, 1 / 4: 4, 1 / 2: 2, 3 / 4: 1}
LEAST_SAMPLE = 20
USUAL_GROWTH = (2, 4)


@dataclass(frozen=True)
class Curve:
    """One model's accuracy by training size.

    `observed` has N, r and accuracy. `sizes` are those under consideration, and `h2` is that of the
    observed values.
    """

    model: str
    h2: float
    observed: pd.DataFrame
    forecast: Forecast | None
    sizes: Sequence[int]

    @property
    def points(self) -> pd.DataFrame:
        """The observed sizes and then the others, with the forecast and its range."""
        if self.forecast is None:
            return self.observed
        points = pd.concat([self.observed, pd.DataFrame({"N": self.sizes})], ignore_index=True)
        N = points.N.to_numpy()
        low, high = self.forecast.range(N)
        return points.assign(forecast=self.forecast.accuracy(N), low=low, high=high)

    def summary(self) -> dict[str, Any]:
        found, points = {"model": self.model, "h2": self.h2}, self.points
        if not (fitted := self.forecast):
            return found | {"Me": None, "with_ceiling": None, "points": points.to_dict("records")}
        points = points.assign(formula=points.forecast, with_ceiling=points.forecast)
        return found | {
            "Me": fit_me(fitted.N_fitted, self.h2, fitted.accuracy(fitted.N_fitted)),
            "with_ceiling": {"h2": self.h2, "Me": fitted.Me, "ceiling": fitted.ceiling},
            "points": points.to_dict("records"),
        }


def learning_curve(
    name: str, full: dict[str, float], smaller: Sequence[dict[str, float]], sizes: Sequence[int]
) -> Curve:
    """Through a model's `full` scores and any `smaller_points`."""
    observed = pd.DataFrame([*smaller, full], columns=["N", "r", "accuracy"], dtype=float)
    observed = observed.dropna(subset=["r", "accuracy"], how="all").reset_index(drop=True)
    observed["N"] = observed.N.round().astype(int)
    h2 = min(full.get("h2_scored", np.nan), 1)
    forecast = from_learning_curve(observed.N, h2, observed.accuracy)
    if forecast and not sizes:
        sizes = [int(float(f"{growth * forecast.N_fitted:.2g}")) for growth in USUAL_GROWTH]
    return Curve(name, h2, observed, forecast, sizes)


def smaller_points(
    comparison: Comparison, model: Gblup, order: Positions
) -> list[dict[str, float]]:
    """`order` is a random order of the individuals, to sample from."""
    points = []
    with progress.step(f"Learning curve of {comparison.trait.name}", len(SAMPLES)) as advance:
        for share, count in SAMPLES.items():
            size = int(share * len(order))
            if size >= LEAST_SAMPLE:
                points.append(_mean(comparison, model, order[: count * size].reshape(count, size)))
            advance(1)
    return points


def _mean(comparison: Comparison, model: Gblup, samples: Positions) -> dict[str, float]:
    """The samples' mean; nothing if any is too small for the fixed effects or the first years."""
    try:
        points = [comparison.retested(model, sample) for sample in samples]
    except InputError:
        return {}
    return {key: fmean(point.get(key, np.nan) for point in points) for key in points[0]}
