"""The columns beside the traits, as the fixed and random effects of a model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd
from scipy import sparse

from gpformulas import memory
from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.genetics.gblup import Grouping, Records
from gpformulas.genetics.gblup.records import estimable
from gpformulas.readers.ids import Ids
from gpformulas.readers.phenotypes import Phenotypes
from gpformulas.readers.tables import fold
from gpformulas.studies.gblup_options import Effects

MOST_LEVELS = 10_000
_TRIALS = ("trial", "env", "environment", "site", "loc", "location")
# No cell holds this character, so no two combinations get one label.
BETWEEN_PARTS = "\x1f"

Term = tuple[str, ...]
"""The headers of the columns whose combinations are an effect's levels, as in Trial:Rep."""


class EffectColumns:
    """Read once for all traits. `gaps` marks, for each column, the rows that have nothing in it."""

    def __init__(self, phenotypes: Phenotypes, effects: Effects, notes: list[str]) -> None:
        self.phenotypes, self.table, self.notes = phenotypes, phenotypes.table, notes
        self.environment = self._term(effects.environment) if effects.environment else None
        fixed, random = (list(map(self._term, each)) for each in (effects.fixed, effects.random))
        for term in fixed:
            for column in term:
                phenotypes.levels(column)  # Stops at a measurement.
        self.interaction, self.random = self._sort_random(random, fixed)
        # An environment's own mean is always fitted.
        fixed += [t for t in (self.environment, self.interaction) if t and t not in self.random]
        self.fixed = list(dict.fromkeys(fixed))
        #: A fixed column that is named like an environment, or "".
        self.trial = next((c for term in fixed for c in term if fold(c) in _TRIALS), "")
        self.labels = {term: self._labels(term) for term in (*self.fixed, *self.random)}
        self.covariates = {c: phenotypes.numbers(c) for c in effects.covariate}
        self.weight = self._weights(effects.weights)
        self.gaps = {c: np.isnan(values) for c, values in self.covariates.items()}
        needed = filter(None, [*self.fixed, self.interaction])
        self.gaps |= {name_of(term): np.asarray(self.labels[term] == "") for term in needed}
        if effects.weights:
            self.gaps[effects.weights] = ~(self.weight > 0)
        alone = [*effects.covariate, *filter(None, [effects.weights])]
        self.in_model = {*map(self._header, alone), *(c for term in self.labels for c in term)}
        self._note_effects()

    def records(self, individual: Positions, value: Floats, rows: Positions) -> Records:
        """The model of these rows of the table."""
        groups = tuple(self.grouping(term, rows) for term in self.random)
        fixed = [self.grouping(term, rows) for term in self.fixed]
        self._require_room(fixed, groups, len(rows))
        parts = [sparse.csr_array(np.ones((len(rows), 1)))]
        parts += [each.indicators()[:, 1:] for each in fixed]
        parts += [regression(values[rows]) for values in self.covariates.values()]
        design = sparse.hstack(parts, format="csr")
        product = (design.T @ design).toarray()
        design = design[:, estimable(product, product.diagonal())]
        records = Records(individual[rows], value[rows], self.weight[rows], design, groups)
        by = self.grouping(self.interaction, rows) if self.interaction else None
        # In one environment there is nothing to tell it from the genetic value.
        return replace(records, interaction=by) if by and by.levels > 1 else records

    def grouping(self, term: Term, rows: Positions) -> Grouping:
        return grouping_of(name_of(term), self.labels[term][rows])

    def _header(self, column: str) -> str:
        return self.table.columns[self.table.position(column)]

    def _term(self, effect: str) -> Term:
        parts = parts_of(effect, self.table.columns)
        return tuple(sorted({*map(self._header, parts)}, key=self.table.columns.index))

    def _labels(self, term: Term) -> Ids:
        parts = [self.phenotypes.labels(column) for column in term]
        joined = reduce(lambda left, right: left + BETWEEN_PARTS + right, parts)
        return joined.where(~np.any([part == "" for part in parts], axis=0), "")

    def _sort_random(self, random: list[Term], fixed: list[Term]) -> tuple[Term | None, list[Term]]:
        """The column of genotype by environment, and the effects whose levels are independent."""
        ids, interactions, groups = self.phenotypes.ids, [], []
        for term in dict.fromkeys(random):
            rest = tuple(c for c in term if not self.phenotypes.labels(c).equals(ids))
            if rest != term or term in (*fixed, self.environment):
                interactions += [rest] if rest else []
            else:
                groups.append(term)
        if not (interactions or self.environment):
            few = (t for t in groups if are_few(self._labels(t).nunique(), ids.nunique()))
            interactions += [term for term in few if len(term) == 1][:1]
        if len(interactions := list(dict.fromkeys(interactions))) > 1:
            both = ":".join(dict.fromkeys(sum(interactions, ())))
            raise InputError(
                f"Genotype by environment is fitted for one column, but {option('random')} asks "
                f"for it in {listing(map(name_of, interactions))}. Join them, as in "
                f"{option('environment', both)} with {option('random', both)}."
            )
        return next(iter(interactions), None), groups

    def _require_room(
        self, fixed: Sequence[Grouping], groups: Sequence[Grouping], records: int
    ) -> None:
        for each in fixed:
            if 2 * each.levels > records:
                raise InputError(
                    f"{self.table.name}: {each.name} has {each.levels:,} levels for "
                    f"{counted(records, 'record')}, too many to fit as fixed. Give "
                    f"{option('covariate', each.name)} for a measurement, such as an age, or "
                    f"{option('random', each.name)} for small groups."
                )
        for each in groups:
            if each.levels in (1, records):
                raise InputError(
                    f"{self.table.name}: {each.name} has {counted(each.levels, 'level')} for "
                    f"{counted(records, 'record')}, so it has no variance of its own. Leave "
                    f"{option('random', each.name)} out."
                )
        if (width := sum(each.levels for each in (*fixed, *groups))) > MOST_LEVELS:
            raise InputError(
                f"The effects have {width:,} levels, and at most {MOST_LEVELS:,} can be fitted. "
                "Use fewer years, or records that are already corrected."
            )
        job = f"Fitting {width:,} levels to {records:,} records"
        needed = 80 * width * (min(records, self.phenotypes.ids.nunique()) + width)
        memory.require(needed, job, "Use fewer effects")

    def _weights(self, column: str | None) -> Floats:
        if not column:
            return np.ones(len(self.table))
        # Counts of daughters or plots may well be 99 or 999, so no number is taken for a code.
        weight = self.table.numbers(column, (*self.phenotypes.no_value, "-999", "-9999"))
        for row in np.flatnonzero(weight < 0)[:1]:
            raise InputError(
                f"{self.table.where(row)}: {column} is {weight[row]:g}, but a weight cannot be "
                "negative."
            )
        self.notes.append(
            f"A record's residual variance is divided by its {column}, and h2 is that of a "
            "record of weight 1."
        )
        return weight

    def _note_effects(self) -> None:
        def described(term: Term) -> str:
            labels = self.labels[term]
            return f"{name_of(term)} ({counted(labels[labels != ''].nunique(), 'level')})"

        fixed = [*map(described, self.fixed), *(f"{c} (a covariate)" for c in self.covariates)]
        random = list(map(described, self.random))
        if self.interaction:
            random.append(f"genotype by {name_of(self.interaction)}, by the same relationships")
        kinds = {"Fixed": fixed, "Random": random}
        self.notes += [f"{kind} effects: {listing(all_)}." for kind, all_ in kinds.items() if all_]
        if not self.interaction and (self.environment or self.trial):
            name = name_of(self.environment or (self.trial,))
            lacking = ["random"] if self.environment else ["environment", "random"]
            ways = [option(each, name) for each in lacking]
            self.notes.append(
                f"The genetic values are those for the mean of these levels of {name}. For others "
                f"like them, fit genotype by environment: add {listing(ways)}."
            )
        for column in dict.fromkeys(column for term in self.labels for column in term):
            # Aa and AA are two genotypes, so levels are not merged unasked.
            levels = self.phenotypes.labels(column).unique()
            if len(alike := levels[levels.str.casefold().duplicated(keep=False)]):
                self.notes.append(
                    f"In {column}, {listing(sorted(alike))} are separate levels. If letter case "
                    "means nothing there, spell each level one way."
                )


def parts_of(effect: str, headers: Sequence[str]) -> list[str]:
    return [effect] if effect in headers else effect.split(":")


def are_few(levels: int, individuals: int) -> bool:
    """Whether levels are few and large, as trials are, or many and small, as litters are."""
    return levels**2 <= individuals


def name_of(term: Term) -> str:
    return ":".join(term)


def grouping_of(name: str, labels: Ids) -> Grouping:
    """A record with no label, such as one of an unknown litter, gets a level to itself."""
    level, names = pd.factorize(labels.where(labels != ""), sort=True)
    unknown = np.flatnonzero(level < 0)
    level[unknown] = len(names) + np.arange(len(unknown))
    return Grouping(name, level, len(names) + len(unknown))


def regression(values: Floats) -> sparse.csr_array:
    """A covariate's column of a design."""
    return sparse.csr_array((values[:, None] - values.mean()) / (values.std() or 1))
