"""Fit one model at a time to every trait, then score them side by side."""

import numpy as np

from gpformulas import progress
from gpformulas.genetics.gblup import Gblup
from gpformulas.studies.binding import needed
from gpformulas.studies.crossval.comparison import Comparison
from gpformulas.studies.crossval.curve import learning_curve, smaller_points
from gpformulas.studies.crossval.panels import by_markers
from gpformulas.studies.crossval.reading import ValidationJob
from gpformulas.studies.crossval.report import CrossValidation
from gpformulas.studies.crossval.results import Results
from gpformulas.studies.forecast import FITTED_FORMULA
from gpformulas.studies.unfitted import unfitted_columns


def cross_validate(job: ValidationJob, *, curve: bool, sizes: list[int]) -> CrossValidation:
    recorded, notes = job.recorded, list[str]()
    comparisons = [Comparison(each) for each in job.traits]
    lead = _fit(job, comparisons)
    results, curves = Results(recorded.ids, notes), {}
    for comparison in comparisons:
        outcomes = comparison.outcomes(job.others, notes)
        results.add(comparison, outcomes)
        if lead:
            everyone = recorded.by_id(comparison.trait.records.individuals)
            order = np.random.default_rng([job.seed, 1]).permutation(everyone)
            smaller = smaller_points(comparison, lead, order) if curve or sizes else []
            name = recorded.models[0].name
            # Another program's gaps leave individuals out of the outcomes, but not of the curve.
            tested = comparison.tested() if job.others else outcomes[name]
            full = comparison.scores(tested)
            curves[comparison.trait.name] = learning_curve(name, full, smaller, sizes)
            needed(FITTED_FORMULA, "The forecast for more records", notes)
    panels = by_markers(job, comparisons, notes) if job.markers else None
    return results.report(job.splits, curves, panels, show_curves=bool(curve or sizes))


def _fit(job: ValidationJob, comparisons: list[Comparison]) -> Gblup | None:
    """Fit every model to every trait, and return the first, for the learning curves."""
    first = None
    for model in job.recorded.models:
        relationships = model.relationships(job.recorded.ids).among
        # One object for all traits, so that those with the same individuals share eigenvectors.
        gblup = Gblup(relationships)
        with progress.step(f"Fitting the {model.name} model", len(comparisons)) as advance:
            for each in comparisons:
                each.fit(model.name, gblup)
                advance(1)
        del gblup
        if first is None:
            first = Gblup(relationships, rough=True)
            for each in comparisons:
                variances = each.variances[model.name]
                each.unfitted = unfitted_columns(job.recorded, each.trait, first, variances)
        del relationships
    return first
