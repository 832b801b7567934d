"""Scenarios from `N=500,1000 h2=0.3` on the command line, and from a file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.arrays import unknown_parameter
from gpformulas.definition import Definition
from gpformulas.errors import InputError, suggestion

MOST_IN_GRID = 5_000_000
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


@dataclass
class Scenarios:
    """Values for a formula. Each plain number is a column with one row per scenario."""

    values: dict[str, Floats] = field(default_factory=dict)
    carried: dict[str, Any] = field(default_factory=dict)
    """The file's other columns, such as a scenario's name."""
    notes: list[str] = field(default_factory=list)
    where: Callable[[int], str] | None = None


def _assignments(words: Sequence[str]) -> dict[str, str]:
    """The text on the right of each NAME=VALUE."""
    found: dict[str, str] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not (name and equals and text):
            raise InputError(f"Expected NAME=VALUE with no spaces, such as h2=0.3, but got {word}.")
        if name in found:
            raise InputError(f"{name} is given twice. For several values, write {name}=1,2.")
        found[name] = text
    return found


def numbers(name: str, text: str, *, is_list: bool = False) -> Floats:
    """A number, or several between commas. `1,000` and `0,05` are not guessed at."""
    items = [item.strip() for item in text.split(",")]
    for item in items:
        if not _NUMBER.fullmatch(item):
            raise InputError(f"{name} must be a number, or numbers between commas, but is {text}.")
    thousands = not is_list and re.fullmatch(r"[1-9],\d{3}", text)
    if thousands or any(re.fullmatch(r"0\d+", item) for item in items[1:]):
        raise InputError(
            f"{name}={text} could be one number or a list. Write a number with a decimal point "
            "and no thousands mark; to mean a list, end each value with .0."
        )
    return np.array(items, dtype=float)


def scenarios(formula: Definition, words: Sequence[str], table: Path | None = None) -> Scenarios:
    """Every combination of the listed numbers, for each row of the table if there is one."""
    found = _from_table(formula, table) if table else Scenarios()
    lists: dict[str, Floats] = {}
    for name, text in _assignments(words).items():
        argument = formula.argument(name)
        if argument is None:
            raise unknown_parameter(formula, name)
        if argument.name in found.values or argument.name in lists:
            raise InputError(f"{argument.name} is given twice. Keep one of its values.")
        if argument.dims:
            rows = [numbers(name, row, is_list=True) for row in text.split(";")]
            found.values[argument.name] = _matrix(name, rows)
        else:
            is_share = 1 in (argument.parameter.le, argument.parameter.lt)
            if is_share and re.fullmatch(r"-?0,(?!1$)\d+", text):
                raise InputError(f"Write {name}={text.replace(',', '.')}: a comma starts a list.")
            lists[argument.name] = numbers(name, text)
    return _crossed(formula, found, lists)


def _matrix(name: str, rows: list[Floats]) -> Floats:
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"The rows of {name} are not all the same length.")
    return np.array(rows) if rows[1:] else rows[0]


def _crossed(formula: Definition, found: Scenarios, lists: dict[str, Floats]) -> Scenarios:
    plain = [a.name for a in formula.arguments if not a.dims and a.name in found.values]
    sizes = [len(found.values[plain[0]]) if plain else 1, *map(len, lists.values())]
    if prod(sizes) > MOST_IN_GRID:
        raise InputError(f"That makes {prod(sizes):,} scenarios; the limit is {MOST_IN_GRID:,}.")
    rows, *places = np.indices(sizes).reshape(len(sizes), -1)
    values = found.values | {name: found.values[name][rows] for name in plain}
    values.update((name, lists[name][at]) for name, at in zip(lists, places, strict=True))
    ordered = {a.name: values[a.name] for a in formula.arguments if a.name in values}
    carried = {name: column[rows] for name, column in found.carried.items()} if plain else {}
    locate = found.where if plain else None
    return Scenarios(ordered, carried, found.notes, locate and (lambda row: locate(int(rows[row]))))


def _from_table(formula: Definition, path: Path) -> Scenarios:
    from gpformulas.readers.tables import read_table

    table = read_table(path, header=True)
    found = Scenarios(notes=list(table.notes), where=table.where)
    for column in table.columns:
        argument = formula.argument(column)
        if argument is None:
            found.carried[column] = table.text(column).to_numpy(dtype=object)
        elif argument.name in found.values:
            raise InputError(f"{table.name} has two columns for {argument.name}.")
        else:
            found.values[argument.name] = table.numbers(column)
    if not found.values:
        raise InputError(
            f"No column of {table.name} is named for a parameter of {formula.usage}. "
            f"Its header is: {', '.join(table.columns)}."
        )
    unused = [a.name for a in formula.arguments if a.name not in found.values]
    for column in found.carried:
        # A misspelt optional parameter would otherwise take its default without a word.
        hint = suggestion(column, unused)
        found.notes.append(f"The column {column} is no parameter, and was not used.{hint}")
    return found
