"""Fit each trait to all its records, and predict everyone in the model."""

from typing import Any

import numpy as np
import pandas as pd

from gpformulas import progress
from gpformulas.array_types import Floats
from gpformulas.errors import InputError
from gpformulas.genetics.gblup import Gblup, Variances
from gpformulas.genetics.genomic import block_size
from gpformulas.genetics.symmetric import Blocks, as_slice, submatrix
from gpformulas.matrices import spans
from gpformulas.options import ByName
from gpformulas.readers.ids import positions
from gpformulas.studies.crossval.comparison import Comparison
from gpformulas.studies.crossval.scheme import NEW_LINES, Scheme
from gpformulas.studies.crossval.traits import Trait, with_splits
from gpformulas.studies.predict.reading import PredictionJob
from gpformulas.studies.predict.report import Prediction, report_of
from gpformulas.studies.trait_records import TraitRecords
from gpformulas.studies.unfitted import Unfitted, advice, unfitted_columns


def rank_everyone(job: PredictionJob, favourable: ByName[Any], *, validate: bool) -> Prediction:
    recorded, notes = job.recorded, list[str]()
    others = job.model.ids[positions(job.model.ids, recorded.ids) < 0]
    blocks = job.model.relationships(recorded.ids, others)
    ids, gblup = recorded.ids.append(others), Gblup(blocks.among)
    lists, about, cautions = [], {}, {}
    with progress.step(f"Fitting the {job.model.name} model", len(job.traits)) as advance:
        for trait in job.traits:
            variances = gblup.fit_all(trait.records, h2=trait.given_h2).variances
            value, reliability = _predicted(gblup, trait, variances, blocks)
            direction = favourable.of(trait.name) or "high"
            # Clones differ only by rounding, and share a rank.
            merit = pd.Series(np.round(value / variances.genetic**0.5, 9))
            columns = {
                "trait": trait.name,
                "id": ids,
                "value": value,
                "reliability": reliability,
                "rank": merit.rank(method="min", ascending=direction == "low").astype(int),
                "records": np.bincount(trait.records.individual, minlength=len(ids)),
            }
            lists.append(pd.DataFrame(columns).sort_values(["rank", "id"]))
            about[trait.name] = {
                "favourable": direction,
                "h2": trait.given_h2 or variances.h2(),
                "variances": variances.summary(),
            }
            if unfitted := unfitted_columns(recorded, trait, gblup, variances):
                cautions[trait.name] = f"These values may mislead: {advice(unfitted)}"
            if validate:
                about[trait.name]["cross_validation"] = _validated(
                    job, trait, gblup, unfitted, notes
                )
            advance(1)
    return report_of(job.model.name, pd.concat(lists, ignore_index=True), about, cautions, notes)


def _predicted(gblup: Gblup, trait: TraitRecords, variances: Variances, blocks: Blocks) -> Floats:
    """Values and reliabilities, of those with any record and then of the others."""
    solved, recorded = gblup.solve(trait.records, variances), trait.records.individuals
    parts = [
        solved.predict(related[span, as_slice(recorded)], own[span])
        for related, own in ((blocks.among, blocks.among.diagonal()), (blocks.across, blocks.own))
        for span in spans(len(own), block_size(len(trait.records)))
    ]
    return np.hstack(parts)


def _validated(
    job: PredictionJob,
    records: TraitRecords,
    gblup: Gblup,
    unfitted: list[Unfitted],
    notes: list[str],
) -> dict[str, float]:
    """crossval's scores for new individuals, beside the accuracy that the model expects of them."""
    scheme = Scheme(test=(NEW_LINES,) if job.recorded.columns.environment else ())
    comparison = Comparison(with_splits(job.recorded, records, scheme), unfitted=unfitted)
    try:
        comparison.fit(job.model.name, gblup)
    except InputError as error:
        notes.append(f"{records.name} is not cross-validated. {error}")
        return {}
    if not unfitted and (why := comparison.why_no_accuracy(NEW_LINES)):
        notes.append(f"{records.name} has no cross-validated accuracy: {why}")
    scores = comparison.scores(comparison.tested())
    expected = _expected(gblup, comparison.trait, comparison.variances[job.model.name])
    found = {name: scores.get(name, np.nan) for name in ("r", "h2_scored", "accuracy")}
    return found | {"expected_accuracy": expected}


def _expected(gblup: Gblup, trait: Trait, variances: Variances) -> float:
    """The root of the test sets' mean reliability without their own records."""
    reliabilities, matrix = [], gblup.relationships
    for split in trait.splits:
        training = trait.records[split.training(trait.records)]
        related = submatrix(matrix, split.test, training.individuals)
        own = matrix.diagonal()[split.test]
        reliabilities.append(gblup.solve(training, variances).predict(related, own)[1])
    return float(np.concatenate(reliabilities).mean() ** 0.5)
