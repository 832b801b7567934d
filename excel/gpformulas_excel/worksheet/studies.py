"""A study applied to cells. Its inputs are ranges and never paths, so it touches no file."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from textwrap import wrap
from typing import Any

import numpy as np

from gpformulas.errors import InputError, listing, option, spelt
from gpformulas.options import Input, Setting
from gpformulas.options.checking import Typed
from gpformulas.pipeline.report import Report
from gpformulas.pipeline.settings_format import in_words
from gpformulas.pipeline.study import Study
from gpformulas.plain import Columns, as_columns, plain
from gpformulas.readers.tables import Block
from gpformulas.reading import sources_in
from gpformulas.spelling import in_a_cell, speaking
from gpformulas_excel.worksheet.cells import ERRORS, LONGEST_TEXT, MOST_CELLS, shortened

SHOW = "show"
Pairs = tuple[tuple[str, Any], ...]


def spilled(study: Study, arguments: Sequence[Any]) -> list[list[Any]]:
    """Rows to spill, headers first, from arguments that alternate a name and a value or `Block`."""
    with speaking(in_a_cell):
        pairs = _pairs(study, arguments)
        shown = [str(_one(value)) for name, value in pairs if name.lower() == SHOW]
        settings = tuple(pair for pair in pairs if pair[0].lower() != SHOW)
        outcome = _outcome(study, _Arguments(settings, tuple(map(_contents, settings))))
        if isinstance(outcome, str):
            raise InputError(outcome)
        table = as_columns(_chosen(outcome, shown[-1] if shown else "table"))
    if (cells := sum(map(len, table.values()))) > MOST_CELLS:
        raise InputError(f"That is {cells:,} cells; a worksheet function gives {MOST_CELLS:,}.")
    columns = map(_column, table.values())
    return [[*map(_for_a_cell, table)] or [""], *map(list, zip(*columns, strict=True))]


def _column(values: Any) -> list[Any]:
    if isinstance(dtype := getattr(values, "dtype", None), np.dtype) and dtype.kind == "f":
        numbers = np.asarray(values)
        if np.isfinite(numbers).all():  # As in G, with its millions of cells.
            return list(numbers.tolist())
    return [*map(_for_a_cell, plain(values))]


def _for_a_cell(value: Any) -> Any:
    if isinstance(value, str):
        return value if len(value) <= LONGEST_TEXT else shortened(value)
    return "" if value is None else value if isinstance(value, bool) else float(value)


@dataclass(frozen=True)
class _Arguments:
    pairs: Pairs = field(compare=False)
    contents: Hashable


@lru_cache(maxsize=16)
def _outcome(study: Study, arguments: _Arguments) -> Report | str:
    """The report or the refusal, so that cells which show other parts of it compute nothing."""
    try:
        reading = study.prepare(_given(study, arguments.pairs))
        for source in sources_in(reading.given):
            if isinstance(source.given, Path):
                raise InputError(
                    f"{option(source.setting)} must be followed by a range of cells, but is "
                    f'"{source.given}". A cell never reads a file: paste the data, or use Run.'
                )
        return study.run(reading)
    except InputError as error:
        return str(error)


def _pairs(study: Study, arguments: Sequence[Any]) -> Pairs:
    names = [_one(name) for name in arguments[::2]]
    if len(arguments) % 2 or not all(isinstance(name, str) and name.strip() for name in names):
        first = option(next(iter(study.settings), "name"))
        raise InputError(
            f"Give each argument after its name in double quotes, as in {first},A1:B9."
        )
    return tuple(zip(map(str.strip, names), arguments[1::2], strict=True))


def _contents(pair: tuple[str, Any]) -> Hashable:
    name, value = pair
    if isinstance(value, Block):
        return name, value.name, value.first_row, tuple(value.hidden), tuple(map(tuple, value.rows))
    return name, type(value).__name__, value


def _given(study: Study, pairs: Pairs) -> dict[str, Any]:
    """As Python's keywords. "partial 2021" gives one of the named values of `partial`."""
    found: dict[str, dict[str, list[Any]]] = {}
    for label, value in pairs:
        name, _, key = (label, "", "") if spelt(label, study.settings) else label.partition(" ")
        setting = study.setting(name)
        if setting.is_destination:
            raise InputError(f"A cell never writes a file. Leave out {option(setting.name)}.")
        if key and not (setting.by_name or (setting.container and isinstance(setting.kind, Input))):
            raise InputError(f'{option(setting.name)} takes no name, but is given as "{label}".')
        for own, each in _values(setting, value):
            found.setdefault(setting.name, {}).setdefault(key.strip() or own, []).append(each)
    return {name: _shaped(study.setting(name), values) for name, values in found.items()}


def _values(setting: Setting, value: Any) -> Iterator[tuple[str, Any]]:
    """Each value in an argument, with its name if that stands in the cell to its left."""
    one = _one(value)
    if isinstance(setting.kind, Input):
        yield "", value if isinstance(value, Block) and not setting.kind.is_words(one) else one
    elif not isinstance(one, Block):
        yield "", _usable(setting, one)
    elif one.hidden:
        raise InputError(f"A filter hides some of the cells of {option(setting.name)}. Clear it.")
    else:
        rows = [row for row in one.rows if any(cell not in (None, "") for cell in row)]
        if setting.by_name and len(one.rows[0]) == 2:
            yield from ((_label(name), _usable(setting, cell)) for name, cell in rows)
        else:
            cells = (cell for row in rows for cell in row if cell not in (None, ""))
            yield from (("", _usable(setting, cell)) for cell in cells)


def _shaped(setting: Setting, values: dict[str, list[Any]]) -> Any:
    unnamed = values.get("", [])
    if len(values) == 1 and unnamed and all(isinstance(each, str) for each in unnamed):
        words = (word for each in unnamed for word in in_words(setting, each, Path()).words)
        return Typed(tuple(words), Path())
    if not setting.repeats and any(len(each) > 1 for each in values.values()):
        raise InputError(f"{option(setting.name)} takes one value, but is given several.")
    # Typed, so that no text is looked for among the files.
    if isinstance(setting.kind, Input) and all(isinstance(x[0], str) for x in values.values()):
        return Typed(tuple(f"{key}={each[0]}" for key, each in values.items()), Path())
    named = {key: each if setting.repeats else each[0] for key, each in values.items()}
    return named[""] if list(named) == [""] else named


def _one(value: Any) -> Any:
    """The content of a range of one cell. Anything else as it is."""
    is_one = isinstance(value, Block) and len(value.rows) == 1 == len(value.rows[0])
    return value.rows[0][0] if is_one else value


def _usable(setting: Setting, cell: Any) -> Any:
    """A blank would pass for the default, and an error for a column's name."""
    if cell in (None, "") or cell in ERRORS.values():
        raise InputError(f"{option(setting.name)} needs a value, but is {cell or 'blank'}.")
    return cell


def _label(cell: Any) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell or "").strip()


def _chosen(report: Report, shown: str) -> Columns:
    facts = dict(_flattened(plain(report.summary)))
    parts = {
        **report.tables,
        "table": report.table,
        "findings": {"finding": _lines(report.findings)},
        "notes": {"note": _lines(report.notes)},
        "summary": {"name": list(facts), "value": list(facts.values())},
        "inputs": report.inputs,
    }
    if (name := spelt(shown, parts)) is None:
        raise InputError(f"{option(SHOW)} can be {listing(parts, 30)}, but is {shown}.")
    return parts[name]


def _flattened(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(each, f"{name}.{key}" if name else str(key))
    else:
        yield name, value


def _lines(sentences: Sequence[str]) -> list[str]:
    return [line for sentence in sentences for line in wrap(sentence, LONGEST_TEXT - 5)]
