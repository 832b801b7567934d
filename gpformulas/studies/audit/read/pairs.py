"""Which pairs of runs the options ask for: one for each trait, effect and cut-off.

1. A Settings sheet has a column for each pair. Without a sheet there is one empty column.
2. Names given to the partial runs split a column: into cut-offs, or into traits with own files.
3. A column's runs are read, once for each effect, and give a pair for each trait that both hold.

At each step an option given as NAME=VALUE applies wherever NAME is one of the column's names.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import combinations
from typing import Any

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, listing, option, spelt
from gpformulas.options import ByName
from gpformulas.readers.solutions import Solutions
from gpformulas.reading import Reading, in_parallel
from gpformulas.studies.audit.options import (
    ALTERNATIVES,
    OWN_TO_A_TRAIT,
    REQUIRED,
    TOLERANCES,
    Settings,
)

Options = dict[str, ByName[Any]]

_NAMES = {each.name for each in fields(Settings)}
# A trait that has its own value of one of these cannot be read together with the others.
_FOR_READING = ("partial", "whole", "partial_key", "whole_key", "whole_trait", "effect", "layout")


@dataclass(frozen=True, eq=False)
class TraitRun:
    """One trait of one run."""

    solutions: Solutions
    label: str

    @property
    def values(self) -> Floats:
        return self.solutions.values[self.label]


@dataclass(frozen=True, eq=False)
class Pair:
    """The two runs of one trait at one cut-off, and the way to its other inputs."""

    settings: Settings
    partial: TraitRun
    whole: TraitRun
    reading: Reading
    traits: Sequence[str]
    """Those that were asked for when the runs were read."""
    names: Sequence[str]
    """The words by which an option may address this pair."""

    def read(self, setting: str, **stated: Any) -> Any:
        return self.reading.read(getattr(self.settings, setting), **stated)

    def other_run(self, setting: str) -> TraitRun:
        """The same trait in another model's run."""
        run = _read_run(self.reading, vars(self.settings), setting, self.traits)
        if len(run.values) == len(self.partial.solutions.values) == 1:
            return TraitRun(run, *run.values)
        if self.partial.label not in run.values:
            raise InputError(f"{run.name} has no {self.partial.label}, only {listing(run.values)}.")
        return TraitRun(run, self.partial.label)


@dataclass(frozen=True)
class _Column:
    """A column of the sheet, under the caller's options."""

    sheet: Options
    options: Options
    names: tuple[str, ...] = ()

    def fixed(self, *names: str | None, **values: Any) -> "_Column":
        """With more names to answer to, which come first, and with these values settled."""
        settled = {name: ByName({"": value}) for name, value in values.items()}
        return _Column(self.sheet, self.options | settled, (*filter(None, names), *self.names))

    def values(self) -> dict[str, Any]:
        """The one value of each setting that applies here."""
        sheet, given = (
            {name: x for name, each in layer.items() if (x := each.of(*self.names)) is not None}
            for layer in (self.sheet, self.options)
        )
        overridden = {b for pair in ALTERNATIVES for a, b in (pair, pair[::-1]) if given.get(a)}
        # Last year's key would give this year's levels the wrong ids.
        overridden |= {f"{name}_key" for name in given}
        values = {name: x for name, x in sheet.items() if name not in overridden} | given
        if values.get("var_g_focal") is True:  # Alone, it says whose variance var_g is.
            values["var_g_focal"] = values.pop("var_g", sheet.get("var_g", True))
        return values

    def given(self, setting: str) -> ByName[Any]:
        """All that is said of a setting, for whichever name."""
        return self.options.get(setting) or self.sheet.get(setting) or ByName()

    @property
    def traits(self) -> list[str]:
        return list(dict.fromkeys(self.given("trait").of(*self.names) or []))


def pairs_of(reading: Reading, *, names_are_models: bool = False) -> list[Pair]:
    """With `names_are_models`, each name given to the partial runs is kept as a pair's cut-off."""
    options = _own(reading.given)
    sheet = _sheet_columns([_own(each) for each in reading.columns], options)
    traits = [name for column in sheet for name in (*column.names, *column.traits)]
    columns = [part for each in sheet for part in _by_name_of_run(each, traits, names_are_models)]
    columns = [part for each in columns for part in _by_trait(each)]
    pairs = [pair for column in columns for pair in _read_pairs(column, columns, reading)]
    for name, value in options.items():
        known = dict.fromkeys(word for pair in pairs for word in pair.names)
        value.require_among(known, name, "traits and cut-offs")
    _require_own_values(options, pairs)
    _require_distinct_effects(pairs)
    _require_one_audit([pair.settings for pair in pairs])
    return pairs


def _own(values: dict[str, Any]) -> Options:
    return {
        name: value if isinstance(value, ByName) else ByName({"": value})
        for name, value in values.items()
        if name in _NAMES
    }


def _sheet_columns(sheet: list[Options], options: Options) -> list[_Column]:
    """Where a sheet names its traits, the option `trait` chooses among them."""
    chooses = "trait" in options and any("trait" in each for each in sheet)
    others = {name: x for name, x in options.items() if not (chooses and name == "trait")}
    columns = []
    for each in sheet or [{}]:
        own = _Column(each, {}).values()
        name, cutoff, traits = own.get("name"), own.get("cutoff"), own.get("trait", [])
        only_trait = traits[0] if len(traits) == 1 else None
        names = (name and cutoff and f"{name} {cutoff}", name, only_trait, cutoff)
        columns.append(_Column(each, others).fixed(*names))
    if not chooses:
        return columns
    wanted = _Column({}, options).traits
    known = dict.fromkeys(name for column in columns for name in column.names)
    if unknown := [trait for trait in wanted if not spelt(trait, known)]:
        raise InputError(f"The settings have no trait {unknown[0]}, only {listing(known)}.")
    return [column for column in columns if any(spelt(t, column.names) for t in wanted)]


def _by_name_of_run(column: _Column, traits: list[str], names_are_models: bool) -> list[_Column]:
    """A partial run's name is a cut-off, unless it is a trait's or has a whole run and no year."""
    names = column.given("partial").names
    if not names_are_models:
        if "cutoff" in column.sheet:
            return [column]
        dated = any(re.search(r"^\d|(19|20)\d\d", name) for name in names)
        if names and column.given("whole").names and not (dated or traits):
            return [
                column.fixed(name, name=column.given("name").of(name) or name) for name in names
            ]
        names = [name for name in names if not spelt(name, traits)]
    return [column.fixed(name, cutoff=name) for name in names] or [column]


def _by_trait(column: _Column) -> list[_Column]:
    """Traits are read together, unless one has files or an effect of its own."""
    traits = column.traits
    if any(spelt(name, traits) for each in _FOR_READING for name in column.given(each).names):
        return [column.fixed(trait, trait=[trait]) for trait in traits]
    return [column]


def _effects(column: _Column, columns: Sequence[_Column]) -> dict[str, str | None]:
    """Each effect by what it is called. In direct=3, a NAME that is no trait's names the effect."""
    given, taken = column.given("effect"), {name for each in columns for name in each.names}
    named = {name: given[name] for name in given.names if not spelt(name, taken)}
    if repeated := [name for name, effects in named.items() if len(effects) > 1]:
        raise InputError(f"Two effects are called {repeated[0]}. Give each its own name.")
    found = {effect: effect for effect in given.of(*column.names) or []}
    return found | {name: effect for name, [effect] in named.items()} or {"": None}


def _read_pairs(column: _Column, columns: Sequence[_Column], reading: Reading) -> Iterator[Pair]:
    effects = _effects(column, columns)
    for called, effect in effects.items():
        runs = _read_runs(reading, column.values() | {"effect": effect}, column.traits)
        for trait, (partial, whole) in runs.items():
            is_named = bool(effect) and called != effect
            name = f"{trait}/{called}" if len(effects) > 1 or is_named else trait
            name = called if is_named and len(runs) == 1 and len(column.traits) < 2 else name
            # A column's own names come before one that several columns' files may share.
            found = (name, f"{trait}/{effect}" * (len(effects) > 1), called * is_named)
            own = replace(column, names=(*column.names, *filter(None, found)))
            name, cutoff = own.values().get("name", name), own.values().get("cutoff")
            own = own.fixed(cutoff and f"{name} {cutoff}", name)
            values: dict[str, Any] = dict.fromkeys(REQUIRED) | own.values()
            values |= {"name": name, "trait": trait, "effect": effect}
            if whole.label != partial.label:
                values["whole_trait"] = whole.label
            yield Pair(Settings(**values), partial, whole, reading, column.traits, own.names)


def _read_run(
    reading: Reading, values: dict[str, Any], setting: str, traits: Sequence[str]
) -> Solutions:
    if values.get(setting) is None:
        where = values.get("cutoff") or listing(traits) or values.get("name") or "each trait"
        raise InputError(f"{option(setting)} is required for {where}.")
    effect, missing = values.get("effect"), values.get("missing")
    # A code for no record, such as 0, may be a real EBV. With no records it is meant for the runs.
    if missing and not any(map(values.get, ("phenotypes", "partial_records", "true"))):
        missing += tuple(code for each in reading.sources(setting) for code in each.options.missing)
    else:
        missing = None
    run: Solutions = reading.read(
        values[setting],
        trait=tuple(traits) or None,
        effect=(effect,) if effect else None,
        missing=missing,
        layout=values.get("layout"),
        key=values.get(f"{setting}_key"),
    )
    return run


def _read_runs(
    reading: Reading, values: dict[str, Any], traits: list[str]
) -> dict[str, tuple[TraitRun, TraitRun]]:
    """Each trait that both runs have, under the name by which it can be asked for again."""
    wanted = {
        "partial": traits,
        "whole": [values["whole_trait"]] if "whole_trait" in values else traits,
    }
    # Arrow parses without the GIL, so two files take little longer than one.
    partial, whole = in_parallel(lambda run: _read_run(reading, values, run, wanted[run]), wanted)
    in_whole = {label.casefold(): label for label in whole.values}
    matches = {x: in_whole[x.casefold()] for x in partial.values if x.casefold() in in_whole}
    if len(partial.values) == len(whole.values) == 1 and not matches:
        matches = dict(zip(partial.values, whole.values, strict=True))
        note = f"{listing(partial.values)} in {partial.name} was compared with "
        reading.note(f"{note}{listing(whole.values)} in {whole.name}.")
    if not matches:
        raise InputError(
            f"{partial.name} holds {listing(partial.values)}, but {whole.name} holds "
            f"{listing(whole.values)}. Name the two to compare with {option('trait')} and "
            f"{option('whole_trait')}."
        )
    for run, used in ((partial, matches), (whole, matches.values())):
        if alone := [label for label in run.values if label not in used]:
            reading.note(f"Only in {run.name}, so not audited: {listing(alone)}.")
    runs = {x: (TraitRun(partial, x), TraitRun(whole, other)) for x, other in matches.items()}
    # Where a file has one trait and no name for it, the trait asked for is the user's name for it.
    is_unnamed = list(runs) == ["1"] and len(traits) == 1 and traits != ["all"]
    return {traits[0]: runs["1"]} if is_unnamed else runs


def _require_own_values(options: Options, pairs: Sequence[Pair]) -> None:
    for setting in OWN_TO_A_TRAIT:
        served: dict[str, dict[str | None, Any]] = {}
        for pair in pairs:
            given = options.get(setting, ByName())
            key = next(filter(None, (spelt(name, given.names) for name in pair.names)), "")
            if key in given and given[key] is not True:
                trait = pair.settings.trait if setting == "name" else pair.settings.name
                served.setdefault(key, {})[trait] = given[key]
        for (trait, value), *others in (each.items() for each in served.values()):
            if others:
                raise InputError(
                    f"One {option(setting)} cannot serve {listing([trait, *dict(others)])}. Choose "
                    f"one with {option('trait')}, or give each its own, as in "
                    f"{option(setting, value, key=str(trait))}."
                )


def _require_distinct_effects(pairs: Sequence[Pair]) -> None:
    """A layout without effects gives the same column for each that is asked for."""
    for one, other in combinations(pairs, 2):
        same_file = one.partial.solutions.name == other.partial.solutions.name
        if not same_file or one.settings.effect == other.settings.effect:
            continue
        if np.array_equal(one.partial.values, other.partial.values, equal_nan=True):
            raise InputError(
                f"{one.partial.solutions.name} has no effects {one.settings.effect} and "
                f"{other.settings.effect} to tell apart. If they are columns, use "
                f"{option('trait')}."
            )


def _require_one_audit(settings: Sequence[Settings]) -> None:
    labels = [each.label for each in settings]
    if repeated := [label for label in labels if labels.count(label) > 1]:
        raise InputError(f"Two traits are called {repeated[0]}. Give each its own name or cutoff.")
    for name in TOLERANCES:
        if len(values := {getattr(each, name) for each in settings}) > 1:
            raise InputError(f"One {name} judges every trait, but found {listing(sorted(values))}.")
