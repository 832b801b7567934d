"""How many markers: the same splits and one h², with random panels of fewer markers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gpformulas import progress
from gpformulas.array_types import Floats, Positions
from gpformulas.errors import listing
from gpformulas.genetics.gblup import Gblup
from gpformulas.genetics.genomic import Codes, Markers, genomic_blocks
from gpformulas.readers.ids import positions
from gpformulas.studies.crossval.comparison import Comparison
from gpformulas.studies.crossval.reading import ValidationJob

# Which markers are drawn moves r too, so each size is the mean of several panels.
DRAWS = 3


class _Panel:
    """The codes of only some markers."""

    def __init__(self, whole: Codes, markers: Positions) -> None:
        self._whole, self._markers = whole, markers
        self.shape = whole.shape[0], len(markers)

    def read(self, rows: Positions | slice, markers: Positions | slice) -> Floats:
        return self._whole.read(rows, self._markers[markers])


def by_markers(
    job: ValidationJob, comparisons: Sequence[Comparison], notes: list[str]
) -> pd.DataFrame:
    """A row for each trait and panel size, the last being all the markers in use."""
    model, rows = job.recorded.models[0], []
    assert model.markers
    in_use, recorded = np.flatnonzero(model.markers.kept), positions(job.recorded.ids, model.ids)
    counts = [count for count in job.markers if count < len(in_use)]
    if too_many := [f"{count:,}" for count in job.markers if count > len(in_use)]:
        notes.append(f"There is no panel of {listing(too_many)}: {len(in_use):,} markers are used.")
    rng = np.random.default_rng([job.seed, 4])
    with progress.step("Testing smaller panels", DRAWS * len(counts)) as advance:
        for order in (rng.permutation(in_use) for _ in range(DRAWS)):
            for count in counts:
                panel = Markers(_Panel(model.markers.codes, np.sort(order[:count])))
                gblup = Gblup(genomic_blocks(panel, recorded).among, rough=True)
                for each in comparisons:
                    scores = each.retested(gblup)
                    rows.append({"trait": each.trait.name, "markers": count, **scores})
                advance(1)
    for each in comparisons:
        scores = each.scores(each.tested())
        rows.append({"trait": each.trait.name, "markers": len(in_use), **scores})
    table = (
        pd.DataFrame(rows)
        .groupby(["trait", "markers"])
        .agg(
            r=("r", "mean"),
            r_low=("r", "min"),
            r_high=("r", "max"),
            accuracy=("accuracy", "mean"),
            h2_scored=("h2_scored", "mean"),
        )
    )
    return table.loc[[each.trait.name for each in comparisons]].reset_index()
