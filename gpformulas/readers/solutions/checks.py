"""A run's values and their precision, under the one check for values that do not belong."""

from dataclasses import replace

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.errors import InputError
from gpformulas.readers.solutions.run import Solutions
from gpformulas.readers.tables import Table
from gpformulas.readers.values import ALL, Codes, Measured, check_values

# An approximation may pass its bounds by this much.
_ROUNDING = 0.01


def checked(solutions: Solutions, codes: Codes) -> tuple[Solutions, list[str]]:
    """The run without its codes for missing, and those codes."""
    found: dict[str, None] = {}
    table, notes = solutions.table, list(solutions.notes)

    def check(columns: dict[str, Floats], what: str) -> dict[str, Floats]:
        result = {}
        for label, values in columns.items():
            lines = replace(table, lines=solutions.lines[label])
            trait = f"trait {label}" if label[0].isdigit() else label
            name = f"the {what} of {trait}" if what else trait
            if what == "standard error":
                measured = check_values(values, lines, name, codes, within=(0, np.inf))
            else:
                measured = (check_shares if what else check_values)(values, lines, name, codes)
            result[label] = measured.values
            found.update(dict.fromkeys(measured.codes))
            notes.extend(measured.notes(f"{table.name}, {name}"))
        return result

    solutions = replace(
        solutions,
        values=check(solutions.values, ""),
        reliabilities=check(solutions.reliabilities, "reliability"),
        accuracies=check(solutions.accuracies, "accuracy"),
        standard_errors=check(solutions.standard_errors, "standard error"),
    )
    return replace(solutions, notes=tuple(notes)), list(found)


def check_shares(values: Floats, table: Table, name: str, codes: Codes) -> Measured:
    """Reliabilities or accuracies from 0 to 1. They are percentages if most of them must be."""
    stated = check_values(values, table, name, replace(codes, keep=[ALL]), within=(0, 100)).values
    shares = (stated > 0) & (stated < 1)
    top = 100 if (stated > 1 + _ROUNDING).sum() > shares.sum() else 1
    least, most = -top * _ROUNDING, top * (1 + _ROUNDING)
    measured = check_values(values, table, name, codes, within=(least, most))
    if (wrong := (measured.values < least) | (measured.values > most)).any():
        code = f"{measured.values[wrong][0]:g}"
        raise InputError(
            f"{table.where(wrong.argmax())}: {name} holds {code}, but should lie between 0 and "
            f"{top}. Correct it or, if it means missing, add {table.spell('missing', code)}."
        )
    return replace(measured, values=(measured.values / top).clip(0, 1))
