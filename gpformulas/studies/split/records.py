"""The read step of `split`: the records, and which of them fall after each cut-off."""

import re
from dataclasses import dataclass
from functools import partial
from operator import call

import numpy as np

from gpformulas.array_types import Mask, Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.readers.dates import Day, as_day, read_dates
from gpformulas.readers.id_column import id_candidates
from gpformulas.readers.ids import Ids, lookalikes, numbered, positions
from gpformulas.readers.phenotypes import Phenotypes
from gpformulas.readers.tables import Table
from gpformulas.readers.tables.copying import Copier
from gpformulas.readers.values import ALL
from gpformulas.reading import Reading, in_parallel

MOST_CUTOFFS = 50


@dataclass(frozen=True)
class DatedRecords:
    """`is_record` marks the rows that have a value, and `late` those after each cut-off."""

    phenotypes: Phenotypes
    ids: Ids
    animal: Positions
    """Each row's place among the distinct `ids`."""
    is_record: Mask
    late: dict[str, Mask]
    code: str | None
    copier: Copier


def read(reading: Reading) -> DatedRecords:
    cutoffs, code = _cutoffs(reading["cutoff"]), reading["set_missing"]
    animals: Table | None = reading["animals"]
    phenotypes = _phenotypes(reading, [reading["date"]] if animals is None else [])
    table = phenotypes.table
    is_record = phenotypes.has_value
    dated = table if animals is None else animals
    no_date = [code for code in phenotypes.no_value if code != "0"]
    jobs = (
        partial(read_dates, dated, reading["date"], no_date),
        partial(numbered, phenotypes.ids),
        partial(Copier, table),
    )
    dates, (animal, ids), copier = in_parallel(call, jobs)
    rows = None if animals is None else positions(phenotypes.ids, dated.ids(dated.id_column()))
    late = {}
    for cutoff in cutoffs:
        signs = dates.against(cutoff)
        signs = signs if rows is None else np.append(signs, np.nan)[rows]
        undated = np.isnan(signs) & is_record
        if undated.any():
            reading.note(_side_of_undated(reading["undated"], phenotypes, undated, dated))
        late[str(cutoff)] = (signs > 0) | (undated & (reading["undated"] == "late"))
        if not 0 < (late[str(cutoff)] & is_record).sum() < is_record.sum():
            side = "after" if not (late[str(cutoff)] & is_record).any() else "up to"
            years = dates.years()
            raise InputError(
                f"{table.name} has no record {side} the cut-off {cutoff}: {dates.column} runs from "
                f"{np.nanmin(years):g} to {np.nanmax(years):g}."
            )
    if code is not None:
        _require_free(code, phenotypes)
    return DatedRecords(phenotypes, ids, animal, is_record, late, code, copier)


def _cutoffs(written: tuple[str, ...]) -> list[Day]:
    words = [word for each in written for word in each.split(",")]
    days = {word: as_day(word) for word in words}
    if wrong := [word for word, day in days.items() if day is None]:
        raise InputError(
            f"{option('cutoff', wrong[0])} is no year or day. Write it as in 2020 or 2020-06-30."
        )
    if len(days) > MOST_CUTOFFS:
        raise InputError(f"There are {len(days)} cut-offs, and the limit is {MOST_CUTOFFS}.")
    return sorted({day for day in days.values() if day is not None})


def _phenotypes(reading: Reading, date: list[str]) -> Phenotypes:
    """Whole lines are dropped whichever columns are traits, so only a code needs those settled."""
    [source] = reading.sources("phenotypes")
    described_by = (*source.options.described_by, *date)
    read = partial(reading.read, source, described_by=described_by)
    is_open = not source.options.trait and reading["set_missing"] is None
    try:
        found: Phenotypes = read()
    except InputError:
        if not is_open or len((found := read(trait=(ALL,), keep=(ALL,))).traits) == 1:
            raise
    if is_open and len(found.traits) > 1:
        reading.note(
            f"A line counts as a record if it has a value in any of {listing(found.traits)}. "
            f"To choose the focal animals by one trait, name it with {option('trait')}."
        )
    if not (found.table.has_header or source.options.id):
        _require_plain_ids(found.table, [*date, *source.options.trait])
    return found


def _require_plain_ids(table: Table, others: list[str]) -> None:
    """A solver's data may start with any effect, and no effect has more levels than the ids."""
    columns = {table.position(table.id_column()), *id_candidates(table)}
    columns -= {table.position(other) for other in others if other != ALL}
    levels = {column: table.text(column).nunique() for column in sorted(columns)}
    most = max(levels, key=levels.__getitem__, default=None)
    if most is not None and levels[most] > levels.get(table.position(table.id_column()), 0):
        raise InputError(
            f"{table.name} has no header, and its ids could be in {table.id_column()} or "
            f"{table.columns[most]}. Say which, as with {table.spell('id', most + 1)}."
        )


def _side_of_undated(side: str | None, phenotypes: Phenotypes, undated: Mask, dated: Table) -> str:
    table, ids = phenotypes.table, phenotypes.ids[undated]
    count = counted(int(undated.sum()), "record")
    if side is None:
        doubt = "" if dated is table else lookalikes(ids, dated.ids(dated.id_column()))
        raise InputError(
            f"{table.where(undated.argmax())}: {ids[0]} has no date in {dated.name} ({count} in "
            f"all). Add {option('undated', 'early')} to keep such records in the partial data, or "
            f"{option('undated', 'late')} to take them out. {doubt}".strip()
        )
    return (
        f"{count} with no date {'kept in' if side == 'early' else 'taken out of'} the partial data."
    )


def _require_free(code: str, phenotypes: Phenotypes) -> None:
    """The solver could not tell the code from a value that equals it."""
    if re.search(r'[\s,;|"]', code) or not code.isascii():
        raise InputError(
            f"{option('set_missing', code)} would break the line. Give one such as -999."
        )
    if re.fullmatch(r"-?\d+(\.\d*)?", code):
        for trait, values in phenotypes.traits.items():
            for row in np.flatnonzero(values == float(code))[:1]:
                raise InputError(
                    f"{phenotypes.table.where(row)}: {trait} is {code}, the code for late records. "
                    "Choose another or, if it means missing here too, add "
                    f"{option('missing', code)}."
                )
