"""What the names of a plain table's markers show: that some may be no markers at all."""

import re
from collections import Counter
from collections.abc import Sequence
from string import digits
from typing import Any

from gpformulas.errors import InputError, listing
from gpformulas.matrices import evenly
from gpformulas.sources import Source

_WORD = re.compile(r"\D+\d?")
_AT_EACH_END, _BETWEEN = 30, 300
_FEWEST_NUMBERED = 4


def require_one_column_each(source: Source[Any], names: Sequence[str]) -> None:
    """A marker's two alleles, as in snp7_1 and snp7_2, would pass for two inbred markers."""
    firsts, seconds = names[::2], names[1::2]
    if len(firsts) != len(seconds) or len(firsts) < 3 or not all(firsts):
        return
    stems, endings = set(), set()
    for first, second in zip(firsts, seconds, strict=True):
        stem = second or first
        while not first.startswith(stem):
            stem = stem[:-1]
        stems.add(stem)
        endings.add((first[len(stem) :], second[len(stem) :]))
        if len(endings) > 1:
            return
    if len(stems) == len(firsts):
        raise InputError(
            f"{source.name} seems to have a column for each of a marker's two alleles, as it "
            f"starts with {listing(name or 'a blank' for name in names[:4])}. Join each pair into "
            f"one call, such as AG. If each column is a marker, give "
            f"{source.option('layout', 'table')}."
        )


def require_only_markers(source: Source[Any], names: Sequence[str], *, are_columns: bool) -> None:
    """A sex or a group coded 0/1/2 has the values of a marker, but a word for its name.

    So has a gene that was added to the panel, and only the user knows which it is.
    """
    first, last = _numbered_run(names)
    ends = [("first", names[:first], first), ("last", names[last + 1 :], last)]
    for end, words, marker in ends:
        if words and not (are_columns and getattr(source.options, end)):
            remedy = f"give {source.option(end, names[marker])}" if are_columns else "delete it"
            raise InputError(
                f"{source.name} has {listing(words)} beside markers with names like "
                f"{names[marker]}. If that is something else, such as a sex or a group, {remedy}. "
                f"If all are markers, give {source.option('layout', 'table')}."
            )


def _numbered_run(names: Sequence[str]) -> tuple[int, int]:
    """The first and last name that is numbered, unless words stand between those too."""
    count = len(names)
    ends = {*range(count)[:_AT_EACH_END], *range(count)[-_AT_EACH_END:]}
    stems = {n: names[n].rstrip(digits) for n in sorted(ends.union(evenly(count, _BETWEEN)))}
    # M1 is no word beside M12, nor in a panel of M1 to M8.
    series = {stem for n, stem in stems.items() if not _WORD.fullmatch(names[n])}
    series |= {stem for stem, often in Counter(stems.values()).items() if 2 * often > len(stems)}
    numbered = [n for n, stem in stems.items() if stem in series]
    if len(numbered) < _FEWEST_NUMBERED:
        return 0, count - 1
    first, last = numbered[0], numbered[-1]
    is_unbroken = sum(first <= n <= last for n in stems) == len(numbered)
    return (first, last) if is_unbroken else (0, count - 1)
