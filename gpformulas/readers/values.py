"""The one check on a column of measurements: EBVs, phenotypes and reliabilities alike."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, counted, listing
from gpformulas.readers.strays import find_strays, is_run_of_nines
from gpformulas.readers.tables import MISSING, Column, Table

# "*" is Genstat's and ASReml's; the rest are what Excel leaves of a mean of no plots.
NO_VALUE = (*MISSING, "*", "missing", "nd", "n.d.", "n.a.", "#div/0!")
ALL = "all"


@dataclass(frozen=True)
class Codes:
    """What the user said of one input: the values that mean missing, and the far ones to keep."""

    missing: Collection[str] = ()
    keep: Collection[str] = ()


@dataclass(frozen=True, eq=False)
class Measured:
    """Values with NaN where one is missing, and how often each code was taken for missing."""

    values: Floats
    codes: dict[str, int]

    def notes(self, where: str) -> list[str]:
        return [
            f"{where}: {code} was read as missing in {counted(count, 'row')}."
            for code, count in self.codes.items()
        ]


def words_among(codes: Collection[str]) -> list[str]:
    """The codes that go as cells are parsed. Numbers wait for `check_values` to count them."""
    return [code for code in map(str, codes) if _number(code) is None]


def read_values(table: Table, column: Column, codes: Codes) -> Measured:
    """A column as numbers, under `check_values`."""
    values = table.numbers(column, (*NO_VALUE, *words_among(codes.missing)))
    return check_values(values, table, table.column(column), codes)


def check_values(
    values: Floats,
    table: Table,
    name: str,
    codes: Codes,
    *,
    within: tuple[float, float] | None = None,
) -> Measured:
    """Take out the codes for missing, and stop at any other value that does not belong.

    There is a value for each row of `table`. One `within` these bounds belongs however far it is
    from the others, as a proven sire's reliability does.
    """
    stated = [number for code in codes.missing if (number := _number(code)) is not None]
    strays = find_strays(np.where(np.isin(values, stated), np.nan, values) if stated else values)
    kept = [_number(code) for code in codes.keep]
    strays = [s for s in strays if s not in kept and not (within and within[0] <= s <= within[1])]
    counts = {}
    for code in dict.fromkeys([*stated, *filter(is_run_of_nines, strays)]):
        if (found := values == code).any():
            counts[_written(code)] = int(found.sum())
            values = np.where(found, np.nan, values)
    doubtful = [stray for stray in strays if not is_run_of_nines(stray)]
    if doubtful and ALL not in codes.keep:
        raise _question(values, doubtful, table, name)
    _require_no_thousands(values, table, name)
    return Measured(values, counts)


def _require_no_thousands(values: Floats, table: Table, name: str) -> None:
    """A spreadsheet that took 1.250 for a decimal has left 1.25 among values such as 987."""
    sample = abs(values[:2000])
    if table.stated.decimal or ((sample >= 100) & (sample % 1 == 0)).sum() < 10:
        return
    if (size := abs(values[~np.isnan(values)])).max() >= 1000:
        return
    parts, whole = size[size % 1 != 0], size[size % 1 == 0]
    if len(parts) and 1 < parts.min() <= parts.max() < np.median(whole) / 10:
        row = np.argmax(values % 1 > 0)
        raise InputError(
            f"{table.where(row)}: {name} holds {values[row]:g} among whole numbers up to "
            f"{whole.max():g}, as if a thousands separator had been taken for a decimal mark. "
            f"Export it without one or, if it is right, add {table.spell('decimal', 'point')}."
        )


def _question(values: Floats, strays: list[float], table: Table, name: str) -> InputError:
    far = np.isin(values, strays)
    rows, others = np.flatnonzero(far), values[~far]
    written = list(map(_written, strays))
    more = f" ({counted(len(rows), 'row')}: {listing(table.lines[rows], 6)})" * (len(rows) > 1)
    drop = table.spell("missing", written[0]) + ", and so for each" * (len(written) > 1)
    return InputError(
        f"{table.where(rows[0])}: {name} holds {listing(written, 6)}{more}, far from its other "
        f"values, which run from {np.nanmin(others):.4g} to {np.nanmax(others):.4g}. Correct a "
        f"slip. If it means missing, add {drop}; if it is real, add "
        f"{table.spell('keep', written[0] if len(written) == 1 else ALL)}."
    )


def _number(code: object) -> float | None:
    try:
        return float(str(code).replace(",", "."))
    except ValueError:
        return None


def _written(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")
