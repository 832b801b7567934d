"""One trait's models, side by side on the same splits and the same individuals."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

import numpy as np

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, option
from gpformulas.genetics.gblup import Fit, Gblup, Variances
from gpformulas.studies.crossval import outcomes
from gpformulas.studies.crossval.external import Predictions
from gpformulas.studies.crossval.outcomes import ALL_RECORDS, FAMILY_MEAN, Outcome
from gpformulas.studies.crossval.scheme import NEW_LINES
from gpformulas.studies.crossval.scoring import LEAST_AVERAGED, Scorer
from gpformulas.studies.crossval.traits import Trait
from gpformulas.studies.unfitted import Unfitted, advice

# With fewer records to each fixed effect, its error is a real part of the corrected records.
SMALL_LEVEL = 10


@dataclass
class Comparison:
    """Fit each model in turn, then ask for the outcomes."""

    trait: Trait
    fits: dict[str, list[Fit]] = field(default_factory=dict)
    variances: dict[str, Variances] = field(default_factory=dict)  # from all records
    unfitted: list[Unfitted] = field(default_factory=list)
    _genetic_variances: dict[str, list[float]] = field(default_factory=dict)

    def fit(self, name: str, model: Gblup) -> None:
        trait = self.trait
        *self.fits[name], whole = outcomes.fit_splits(
            model, trait.records, [*trait.splits, ALL_RECORDS], trait.given_h2
        )
        self.variances[name] = whole.variances
        if any(map(self._is_by_covariance, trait.kinds)):
            everyone = trait.records.individuals
            of_all = model.spread(everyone, everyone)
            self._genetic_variances[name] = [
                whole.variances.genetic
                * (model.spread(s.test, everyone) if len(s.test) >= LEAST_AVERAGED else of_all)
                for s in trait.splits
            ]

    def retested(self, model: Gblup, allowed: Positions | None = None) -> dict[str, float]:
        """`scores` with other relationships, or with fewer individuals to train on."""
        trait = self.trait
        splits = [split for split in trait.splits if split.kind == trait.kinds[0]]
        fits = outcomes.fit_splits(model, trait.records, splits, trait.given_h2, allowed)
        return self.scores(self.tested(fits))

    def tested(self, fits: Sequence[Fit] | None = None) -> list[Outcome]:
        """The outcomes of these fits in the first model's place, or of its own."""
        name, own = next(iter(self.fits.items()))
        return self._observe(name, fits or own, [fit.predicted for fit in fits or own])

    def scores(self, every: Sequence[Outcome]) -> dict[str, float]:
        """The overall scores in the first kind of test, on the first model's h2, and N."""
        name, kind = next(iter(self.fits)), self.trait.kinds[0]
        if not (tested := [each for each in every if len(each.individuals) and each.kind == kind]):
            return {}
        scorer, sizes = self.scorer(name, tested), [len(each.individuals) for each in tested]
        N = np.average([each.trained_on for each in tested], weights=sizes)
        return scorer.overall(tested, scorer.rows(tested)) | {"N": float(N)}

    def _observe(self, name: str, fits: Sequence[Fit], values: Sequence[Floats]) -> list[Outcome]:
        """An outcome for each of the first splits, even an empty one."""
        known, records = self._genetic_variances, self.trait.records
        variances = known.get(name) or next(iter(known.values()), repeat(np.nan))
        parts = zip(self.trait.splits, fits, values, variances, strict=False)
        return [
            replace(outcomes.observe(records, split, fit, predicted), genetic_variance=variance)
            for split, fit, predicted, variance in parts
        ]

    def outcomes(self, others: Sequence[Predictions], notes: list[str]) -> dict[str, list[Outcome]]:
        """Models without fixed effects of their own are corrected with the first model's."""
        records, splits = self.trait.records, self.trait.splits
        lead = next(iter(self.fits.values()), None) or self._least_squares()
        predicted = {name: [fit.predicted for fit in fits] for name, fits in self.fits.items()}
        for other in others:
            predicted[other.name] = other.by_split(self.trait, lead, notes)
        if (families := self.trait.families) is not None:
            pairs = zip(splits, lead, strict=True)
            predicted[FAMILY_MEAN] = [outcomes.family_means(records, *p, families) for p in pairs]
        # Adding every model's prediction times 0 spreads one model's gaps to all.
        gaps = [0 * np.sum(each, axis=0) for each in zip(*predicted.values(), strict=True)]
        found = {}
        for name, values in predicted.items():
            with_gaps = [own + gap for own, gap in zip(values, gaps, strict=True)]
            every = self._observe(name, self.fits.get(name, lead), with_gaps)
            found[name] = [outcome for outcome in every if len(outcome.individuals)]
        self._account(gaps, every, notes)
        return found

    def scorer(self, name: str, tested: Sequence[Outcome]) -> Scorer:
        """For one model's outcomes in one kind of test."""
        kind, families = tested[0].kind, self.trait.families
        if self.why_no_accuracy(kind):
            return Scorer(np.nan, families)
        by_covariance = self.fits and self._is_by_covariance(kind)
        return Scorer(None if by_covariance else self._h2(name, tested), families)

    def why_no_accuracy(self, kind: str) -> str:
        """Test and training sets share something that is neither genetic nor in the model."""
        records, environment = self.trait.records, self.trait.environment
        if self.unfitted:
            return advice(self.unfitted)
        modelled = records.interaction and records.interaction.name
        if not environment or environment.levels < 2 or modelled == environment.name:
            return ""
        for split in (split for split in self.trait.splits if split.kind == kind):
            tested = np.isin(records.individual, split.test)
            tested = tested if split.scored is None else split.scored
            if np.isin(environment.level[tested], environment.level[split.training(records)]).any():
                return (
                    f"the same {environment.name} is on both sides of a split, so genotype by "
                    "environment passes for genetic merit. Add "
                    f"{option('random', environment.name)} to fit it."
                )
        return ""

    def _is_by_covariance(self, kind: str) -> bool:
        """Whether the corrected records hold more noise, or less, than a heritability tells."""
        records = self.trait.records
        has_small_levels = SMALL_LEVEL * (records.design.shape[1] - 1) > len(records)
        return records.has_random_effects or has_small_levels or kind != NEW_LINES

    def _h2(self, name: str, tested: Sequence[Outcome]) -> float:
        """The heritability of the observed values: less noise is left in a mean of records."""
        records = self.trait.records
        variances = self.variances.get(name) or next(iter(self.variances.values()), None)
        if variances is None:
            single = len(records) == len(records.individuals) and (records.weight == 1).all()
            return self.trait.given_h2 if self.trait.given_h2 and single else np.nan
        individuals = np.concatenate([outcome.individuals for outcome in tested])
        return variances.h2(records.total_weight[records.individuals.searchsorted(individuals)])

    def _least_squares(self) -> list[Fit]:
        """With no model of ours to keep the test records from, all records set the correction."""
        records, none = self.trait.records, np.zeros(0)
        effects = records.least_squares()
        known = np.zeros((len(effects), 0))
        return [
            Fit(Variances(0, 0, 1), effects, known, len(records.individuals) - len(s.test), none)
            for s in self.trait.splits
        ]

    def _account(self, gaps: Sequence[Floats], every: Sequence[Outcome], notes: list[str]) -> None:
        name = self.trait.name
        unpredicted = sum(int(np.isnan(gap).sum()) for gap in gaps)
        scored = sum(len(outcome.individuals) for outcome in every)
        alone = sum(map(len, gaps)) - unpredicted - scored
        if not scored:
            raise InputError(
                f"{name}: no one can be scored. Each test individual lacks a prediction, or is "
                "alone in a level of a fixed effect that its training set does not have."
            )
        if unpredicted:
            notes.append(
                f"{name}: the other software has no prediction for {unpredicted:,} in the test "
                "sets, who are left out of every model's scores."
            )
        # A new environment is a new level by design.
        if count := sum(each.new_levels for each in every if alone or each.kind == NEW_LINES):
            lost = f" Left out {alone:,} who had such a level to themselves." * (alone > 0)
            notes.append(
                f"{name}: in {counted(count, 'split')} the test set has levels of a fixed effect "
                f"that training has not, so its records are compared within those levels.{lost}"
            )
