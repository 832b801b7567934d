"""The whole plugin interface.

A module in the `gpformulas` entry-point group implements one or more `register_` hooks. Each
formula that it returns is a plugin of its own, and implements the last three hooks. `@gp.formula`
builds such an object from a typed function.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import pluggy

from gpformulas.definition import Definition

hookspec = pluggy.HookspecMarker("gpformulas")
hookimpl = pluggy.HookimplMarker("gpformulas")

Values = Mapping[str, Any]
"""Each argument by name, as a NumPy array or an object that builds a spreadsheet formula.
`omitted` holds the names of the arguments that were left to their defaults."""

Verdicts = Iterable[tuple[Any, str]]
"""Pairs of a condition that must hold, and a message in which `{h2}` stands for h2's value."""


@hookspec
def register_formulas() -> Iterable[object]:
    """Return this module's formula plugins."""
    raise NotImplementedError


@hookspec
def register_studies(name: str) -> Iterable[object]:
    """Return this module's studies, each made by `@gp.study`.

    `name` is the one that is about to run, or "" for all. A module with many studies can declare
    just that one; any other leaves the argument out.
    """
    raise NotImplementedError


@hookspec
def register_readers(kind: str) -> Iterable[object]:
    """Return this module's layouts of files, each a `gp.Reader`.

    `kind` is what is about to be read. A module whose readers are slow to import can return
    just those of that kind; any other leaves the argument out.
    """
    raise NotImplementedError


@hookspec
def register_workbooks() -> Iterable[object]:
    """Return richer workbooks for some studies, each a `gpformulas_excel.workbooks.Workbook`."""
    raise NotImplementedError


@hookspec
def parameters() -> Definition:
    """Describe the formula: its name, its arguments with their bounds, and its result."""
    raise NotImplementedError


@hookspec
def validate(values: Values) -> Verdicts:
    """State what must hold besides the bounds, without raising. Optional.

    Called on the arguments, and again with `result` among the values. For many rows the first call
    runs on another thread beside `compute`, so keep nothing from one call to the next.
    """
    raise NotImplementedError


@hookspec
def compute(values: Values) -> Any:
    """Return the result, using NumPy so that arrays broadcast and the formula can be traced."""
    raise NotImplementedError
