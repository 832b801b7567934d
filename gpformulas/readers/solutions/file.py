"""A run's file as a layout gets it. A layout only says which column holds what."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing
from gpformulas.inputs.solutions import RunOptions
from gpformulas.readers.evidence import table_of
from gpformulas.readers.ids import Ids, positions, require_unique
from gpformulas.readers.solutions.run import Solutions
from gpformulas.readers.tables import Column, Table, read_table
from gpformulas.readers.text import open_bytes
from gpformulas.readers.values import ALL, words_among
from gpformulas.sources import Source

_MOST_TRAITS = 500
_FIRST_BYTES = 4096


@dataclass(frozen=True, eq=False)
class RunFile:
    """A column is given by its name or its position from 0. Ids, traits and effects may also be
    given as an Index of text, with an entry for each row of `table`."""

    source: Source[RunOptions]
    parsed: Table | InputError
    """The table, or why the file is none."""
    gaps: Collection[str] = ()
    """The spellings of no value that the layout allows."""

    @classmethod
    def of(cls, source: Source[RunOptions]) -> "RunFile":
        try:
            return cls(source, table_of(source))
        except InputError as error:
            return cls(source, error)

    @property
    def table(self) -> Table:
        """The cells, with titles, the header and blank rows set apart."""
        if isinstance(self.parsed, InputError):
            raise self.parsed
        return self.parsed

    @property
    def is_table(self) -> bool:
        return isinstance(self.parsed, Table)

    @cached_property
    def start(self) -> str:
        """The first few thousand characters, to recognise a file by that is no regular table."""
        if self.source.path is None:
            return ""
        with open_bytes(self.source.path) as stream:
            return stream.read(_FIRST_BYTES).decode("utf-8-sig", "replace")

    def holding(self, table: Table | pd.DataFrame) -> "RunFile":
        """The same file with other rows: some of its own, or those that the layout parsed."""
        found = table if isinstance(table, Table) else read_table(table, self.source.name)
        return replace(self, parsed=found)

    def rewritten(self, rewrite: Callable[[bytes], bytes]) -> "RunFile":
        """The same file, with its text made a regular table, line for line."""
        return self.holding(table_of(self.source, rewrite=rewrite))

    def wide(
        self,
        ids: Column,
        values: Mapping[str, Column],
        *,
        reliabilities: Mapping[str, Column] = {},
        accuracies: Mapping[str, Column] = {},
        standard_errors: Mapping[str, Column] = {},
    ) -> Solutions:
        """From a row for each animal. Each mapping gives the column of each trait."""
        table = self.table
        require_unique(found := table.ids(ids), table.where)
        traits = self.choose_traits(dict.fromkeys(values, ""))

        def read(columns: Mapping[str, Column]) -> dict[str, Floats]:
            return {t: self._numbers(table, columns[t]) for t in traits if t in columns}

        return Solutions(
            found,
            read(values),
            replace(table, cells=[]),
            dict.fromkeys(traits, table.lines),
            reliabilities=read(reliabilities),
            accuracies=read(accuracies),
            standard_errors=read(standard_errors),
            ids_from=table.column(ids),
        )

    def stacked(
        self,
        ids: "Column | Ids",
        value: Column,
        *,
        trait: "Column | pd.Index[str] | None" = None,
        effect: "Column | pd.Index[str] | None" = None,
        effects: Sequence[str] = (),
        reliability: Column | None = None,
        accuracy: Column | None = None,
        standard_error: Column | None = None,
        advice: str = "",
    ) -> Solutions:
        """From a row for each effect, trait and animal. No `trait` or `effect` means only one.

        `effects` are those to read; without them the user chooses. `advice` is for repeated ids.
        """
        table = self.table
        every_id = ids if isinstance(ids, pd.Index) else table.ids(ids)
        parts = self._parts(self._labels(trait), self._labels(effect), effects)

        def distinct(rows: Positions) -> Ids:
            require_unique(found := every_id[rows], lambda n: table.where(rows[n]), advice)
            return found

        first, *others = map(distinct, parts.values())
        alike = all(first.equals(other) for other in others)
        everyone = first if alike else first.append(others).unique()

        def spread(rows: Positions, found: NDArray[Any], absent: float) -> NDArray[Any]:
            result = np.full(len(everyone), absent, found.dtype)
            result[slice(None) if alike else positions(every_id[rows], everyone)] = found
            return result

        def read(column: Column | None) -> dict[str, Floats]:
            return {
                label: spread(rows, self._numbers(table.only(column).take(rows), 0), np.nan)
                for label, rows in parts.items()
                if column is not None
            }

        return Solutions(
            everyone,
            read(value),
            replace(table, cells=[]),
            {label: spread(rows, table.lines[rows], 0) for label, rows in parts.items()},
            reliabilities=read(reliability),
            accuracies=read(accuracy),
            # A solver that did not compute standard errors writes zeros.
            standard_errors={label: se for label, se in read(standard_error).items() if se.any()},
            ids_from="" if isinstance(ids, pd.Index) else table.column(ids),
        )

    def choose_effects(self, choices: Mapping[str, str], likely: Sequence[str] = ()) -> list[str]:
        """The effects asked for, or else the only likely one. `choices` describes each."""
        if asked := self.source.options.effect:
            return self._named("effect", asked, choices)
        if len(likely or choices) == 1:
            return list(likely or choices)
        raise self.undecided("effect", choices)

    def choose_traits(self, choices: Mapping[str, str]) -> list[str]:
        """The traits asked for, or else all."""
        asked = self.source.options.trait
        # Where a file has one trait and no name for it, the trait asked for is the user's name.
        only_a_name = list(choices) == ["1"] and len(asked) == 1 and not asked[0].isdigit()
        if only_a_name or asked in ((), (ALL,)):
            return list(choices)
        return self._named("trait", asked, choices)

    def choose_columns(self, columns: Sequence[int]) -> dict[str, int]:
        """Unnamed columns, numbered from 1. Of several, only the user knows what they hold."""
        numbered = {str(number): column for number, column in enumerate(columns, 1)}
        choices = {
            trait: f"column {column + 1}, starting {self.table.head().text(column)[0]}"
            for trait, column in numbered.items()
        }
        if len(choices) > 1 and not self.source.options.trait:
            raise self.undecided("trait", choices)
        return {trait: numbered[trait] for trait in self.choose_traits(choices)}

    def undecided(self, kind: str, choices: Mapping[str, str]) -> InputError:
        """The question of which "trait" or "effect" to read."""
        return InputError(
            f"{self.table.name} does not say which {kind} holds the breeding values wanted. The "
            f"choices are {_described(choices)}. Name one or more with {self.source.option(kind)}."
        )

    def _numbers(self, table: Table, column: Column) -> Floats:
        return table.numbers(column, (*self.gaps, *words_among(self.source.options.missing)))

    def _labels(self, column: "Column | pd.Index[str] | None") -> "pd.Index[str] | None":
        return column if column is None or isinstance(column, pd.Index) else self.table.text(column)

    def _parts(
        self, trait: "pd.Index[str] | None", effect: "pd.Index[str] | None", effects: Sequence[str]
    ) -> dict[str, Positions]:
        """The rows of each trait and effect that is wanted."""
        effects = [""] if effect is None else effects or self.choose_effects(sizes(effect))
        parts = {}
        for name in effects:
            rows = np.arange(len(self.table)) if effect is None else np.flatnonzero(effect == name)
            if trait is None:
                parts[label("1", name, effects)] = rows
                continue
            codes, traits = trait[rows].factorize()
            if len(traits) > _MOST_TRAITS:
                raise InputError(
                    f"{self.table.name} seems to have {len(traits):,} traits; at most "
                    f"{_MOST_TRAITS} are read. Check that it has the layout expected."
                )
            parts |= {label(t, name, effects): rows[codes == n] for n, t in enumerate(traits)}
        # With several effects, a trait's number stands for that trait in each of them.
        asked = dict.fromkeys(
            each if each in (*parts, ALL) else label(each, name, effects)
            for each in self.source.options.trait
            for name in effects
        )
        chosen = self.asking(trait=tuple(asked)).choose_traits(dict.fromkeys(parts, ""))
        return {name: parts[name] for name in chosen}

    def asking(self, **options: Any) -> "RunFile":
        """The same file, as if the user had stated these options."""
        source = replace(self.source, options=replace(self.source.options, **options))
        return replace(self, source=source)

    def _named(self, kind: str, wanted: Sequence[str], choices: Mapping[str, str]) -> list[str]:
        spelt = {choice.casefold(): choice for choice in choices} | {c: c for c in choices}
        chosen = [spelt.get(word) or spelt.get(word.casefold(), "") for word in wanted]
        if "" in chosen:
            raise InputError(
                f"{self.table.name} has no {kind} {wanted[chosen.index('')]}. The choices for "
                f"{self.source.option(kind)} are {_described(choices)}."
            )
        return list(dict.fromkeys(chosen))


def label(trait: str, effect: str, effects: Sequence[str]) -> str:
    """What a trait's values are called: the effect is named only if there are several."""
    return f"{trait}/{effect}" if len(effects) > 1 else trait


def sizes(effects: "pd.Index[str]") -> dict[str, str]:
    """Each effect with its number of rows, which is how a user tells them apart."""
    return {
        str(name): counted(n, "solution") for name, n in effects.value_counts(sort=False).items()
    }


def _described(choices: Mapping[str, str]) -> str:
    return listing((f"{name} ({about})" if about else name for name, about in choices.items()), 30)
