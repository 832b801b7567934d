"""Text to numbers, in the ways that spreadsheets and Fortran write them."""

import re
from collections.abc import Callable, Collection
from typing import cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpformulas.array_types import Floats

_EXPONENT = r"([eEdD][-+]?[0-9]+)?"
_POINT = rf"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+){_EXPONENT}$"
_COMMA = rf"^[-+]?([0-9]+,?[0-9]*|,[0-9]+){_EXPONENT}$"
_LEAD = r"^[-+]?[1-9][0-9]{0,2}"
_GROUPED = {
    ".": _LEAD + r"(,[0-9]{3})+(\.[0-9]*)?$",
    ",": _LEAD + r"(\.[0-9]{3})+(,[0-9]*)?$",
}
_PLAIN = {".": _POINT, ",": _COMMA}
_SPACED = _LEAD + "([ \u00a0\u202f'’][0-9]{3})+([.,][0-9]*)?$"
# Fortran drops the letter from an exponent of three digits: 0.12-103.
_BARE_EXPONENT = r"^([-+]?[0-9]*\.[0-9]+)([-+][0-9]{3})$"
_EITHER = _LEAD + r"[.,][0-9]{3}$"
_ANY = re.compile("|".join([*_PLAIN.values(), *_GROUPED.values(), _SPACED, _BARE_EXPONENT]))
NAMES = {".": "point", ",": "comma"}


class UnreadableError(Exception):
    """The cell at `index` is no number. `reason` follows the cell's text in a sentence."""

    def __init__(self, index: int, reason: str) -> None:
        self.index, self.reason = index, reason


class DoubtfulMarkError(UnreadableError):
    """The cell could hold decimals or thousands."""


def is_number(cell: str) -> bool:
    """Whether the cell is a number under some convention."""
    return bool(_ANY.match(cell.replace("−", "-")))


def float_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Floats as text. Arrow alone would write a whole number of eleven digits with an exponent."""
    whole = pc.and_(pc.equal(cells, pc.floor(cells)), pc.less(pc.abs(cells), 1e15))
    digits = pc.if_else(whole, cells, 0).cast(pa.int64()).cast(pa.string())
    if pc.all(whole).as_py():
        return digits
    return pc.if_else(whole, digits, cells.cast(pa.string()))


def decimal_marks(cells: pa.Array) -> set[str]:
    """The decimal marks that these cells prove: 0,5 and 1.234,5 prove a comma; 1,234 nothing."""
    telling = cells.filter(pc.invert(_matches(cells, _EITHER)))
    return {
        mark
        for mark in _PLAIN
        if pc.any(
            pc.or_(
                pc.and_(pc.match_substring(telling, mark), _matches(telling, _PLAIN[mark])),
                _matches(telling, _GROUPED[mark]),
            )
        ).as_py()
    }


def parse(
    cells: pa.ChunkedArray,
    missing: Collection[str],
    mark_elsewhere: Callable[[], str | None],
    stated_mark: str | None = None,
) -> Floats:
    """The cells' values, NaN where one is spelt as in `missing`.

    `mark_elsewhere` gives the decimal mark of the rest of the table, or None if that is in doubt.
    It is asked only when the cells themselves could mean either thousands or decimals.
    """
    values = None if stated_mark else _plain_values(cells)
    if values is None or not np.isfinite(values).all():
        # Each spelling is judged once, which is what keeps a genotype table with gaps quick.
        coded = pc.dictionary_encode(cells.cast(pa.string()).combine_chunks(), "encode")
        codes = coded.indices.to_numpy()
        try:
            values = _parse_spellings(coded.dictionary, missing, mark_elsewhere, stated_mark)[codes]
        except UnreadableError as error:
            raise type(error)(int(np.argmax(codes == error.index)), error.reason) from None
    sentinels = [float(spelling) for spelling in missing if re.match(_POINT, spelling)]
    return np.where(np.isin(values, sentinels), np.nan, values) if sentinels else values


def parse_small(cells: pa.Array, missing: Collection[str]) -> Floats:
    """`parse` for values that are never in the thousands, so that a comma is a decimal mark."""
    return parse(pa.chunked_array([pc.replace_substring(cells, ",", ".")]), missing, lambda: ".")


def _plain_values(cells: pa.ChunkedArray) -> Floats | None:
    """The values, if every cell is a bare number and none can be mistaken."""
    if pa.types.is_string(cells.type):
        marks = decimal_marks(cells[:50])
        if "." not in marks and _could_be_thousands(cells):
            return None
        if marks == {","}:
            cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
    try:
        # A cast that fails still visits every cell, and slowly, so a few are tried first.
        cells[:200].cast(pa.float64(), safe=False)
        values = cells.cast(pa.float64(), safe=False)
    except pa.ArrowInvalid:
        return None
    return cast(Floats, np.require(values, requirements="W"))


def _could_be_thousands(cells: pa.ChunkedArray) -> bool:
    return bool(
        (pc.max(pc.binary_length(cells)).as_py() or 0) >= len("1.234")
        and pc.any(pc.match_substring(cells, ".")).as_py()
    )


def _parse_spellings(
    cells: pa.Array,
    missing: Collection[str],
    mark_elsewhere: Callable[[], str | None],
    stated_mark: str | None,
) -> Floats:
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells.fill_null("")), "−", "-")
    absent = pc.is_in(pc.utf8_lower(cells), pa.array([m.lower() for m in missing], pa.string()))
    cells = pc.if_else(absent, "0", cells)
    spaced = _matches(cells, _SPACED)
    if pc.any(spaced).as_py():
        cells = pc.if_else(spaced, pc.replace_substring_regex(cells, "[^-+0-9.,]", ""), cells)
    cells = pc.replace_substring_regex(cells, _BARE_EXPONENT, r"\1E\2")
    _require(_matches(cells, _ANY.pattern), "is not a number")

    mark = stated_mark or _decimal_mark(cells, mark_elsewhere)
    valid = _matches(cells, _PLAIN[mark])
    grouped = pc.and_(_matches(cells, _GROUPED[mark]), pc.invert(_matches(cells, _EITHER)))
    if stated_mark or pc.any(grouped).as_py():
        valid = pc.or_(valid, _matches(cells, _GROUPED[mark]))
    _require(
        valid,
        f"does not fit the decimal {NAMES[mark]} of the other values. "
        "Write them all with one decimal mark and no thousands separator",
    )
    for old, new in [("," if mark == "." else ".", ""), (",", "."), ("D", "E"), ("d", "E")]:
        cells = pc.replace_substring(cells, old, new)
    numbers = cells.cast(pa.float64())
    _require(pc.is_finite(numbers), "is too large a number")
    return cast(Floats, np.where(np.array(absent), np.nan, np.array(numbers)))


def _decimal_mark(cells: pa.Array, mark_elsewhere: Callable[[], str | None]) -> str:
    if marks := decimal_marks(cells[:200]) or decimal_marks(cells):
        return max(marks, key=lambda mark: (pc.sum(_matches(cells, _PLAIN[mark])).as_py(), mark))
    doubtful = pc.index(_matches(cells, _EITHER), True).as_py()
    if doubtful < 0:
        return "."
    cell = cells[doubtful].as_py()
    mark = "," if "," in cell else "."
    # Beside 987, 1.234 is likelier a thousand and more, whatever the rest of the table shows.
    hundreds = pc.and_(_matches(cells, "^[-+]?[1-9][0-9]{2}$"), pc.invert(_matches(cells, "999")))
    if pc.any(hundreds).as_py() or mark != mark_elsewhere():
        reason = f"could have a decimal {NAMES[mark]} or mean {cell.replace(mark, '')}"
        raise DoubtfulMarkError(doubtful, reason)
    return mark


def _matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, pattern)


def _require(valid: pa.Array, reason: str) -> None:
    if (index := pc.index(valid, False).as_py()) >= 0:
        raise UnreadableError(index, reason)
