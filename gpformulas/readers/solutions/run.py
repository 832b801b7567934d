"""What is read from one run."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gpformulas.array_types import Floats, Mask
from gpformulas.errors import InputError, listing, option
from gpformulas.readers.ids import Ids
from gpformulas.readers.tables import Table


@dataclass(frozen=True, eq=False)
class Solutions:
    """One run's breeding values. Every array is in the order of `ids`, NaN where there is none.

    A label is a column's name or the solver's trait number; with several effects, "trait/effect".
    """

    ids: Ids
    values: dict[str, Floats]
    table: Table = field(repr=False)
    """The table that they came from, without its cells."""
    lines: dict[str, NDArray[np.int64]] = field(repr=False)
    """Where in the file each value stands."""
    reliabilities: dict[str, Floats] = field(default_factory=dict)
    accuracies: dict[str, Floats] = field(default_factory=dict)
    """From 0 to 1, and otherwise as they were written, since an accuracy has several scales."""
    standard_errors: dict[str, Floats] = field(default_factory=dict)
    scales: dict[str, str] = field(default_factory=dict)
    """EPD or PTA, where the header says so."""
    accuracy_scales: dict[str, str] = field(default_factory=dict)
    """BIF, where the header says so."""
    records: Floats | None = None
    """Rows of data, some perhaps without a phenotype, so only a rise in them proves anything."""
    levels: "Ids | None" = None
    """The solver's internal numbers, which differ from run to run."""
    may_be_coded: bool = False
    """The solver writes such a file with internal codes or with ids, and does not say which."""
    groups: int = 0
    name: str = ""
    layout: str = ""
    ids_from: str = ""
    paths: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()

    @cached_property
    def ebv(self) -> "pd.Series[float]":
        """The values by id, of a run with one trait."""
        if len(self.values) > 1:
            raise InputError(
                f"{self.name} holds the traits {listing(self.values)}. "
                f"Choose one with {option('trait')}."
            )
        ((label, values),) = self.values.items()
        return pd.Series(values, self.ids.rename("id"), name=label).dropna()

    def without_groups(self, group: Mask) -> "Solutions":
        """Leave out, and count, the rows that are parent groups."""
        if not group.any():
            return self

        def kept(columns: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
            return {label: column[~group] for label, column in columns.items()}

        return replace(
            self,
            ids=self.ids[~group],
            values=kept(self.values),
            lines=kept(self.lines),
            reliabilities=kept(self.reliabilities),
            accuracies=kept(self.accuracies),
            # With groups a standard error includes theirs, and is no prediction error.
            standard_errors={},
            records=None if self.records is None else self.records[~group],
            levels=None if self.levels is None else self.levels[~group],
            groups=self.groups + int(group.sum()),
        )
