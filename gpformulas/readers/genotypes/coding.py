"""How a table of numbers codes its genotypes: as stated, as its format does, or as they show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Floats
from gpformulas.errors import InputError
from gpformulas.readers.genotypes.grid import Spelt, Where
from gpformulas.readers.genotypes.letters import NO_CALL
from gpformulas.readers.genotypes.matrix import Copies
from gpformulas.readers.tables import numbers
from gpformulas.sources import Source

USUAL_NO_CALLS = (5, 9, -1, -9, -99, -999)
"""Each is a missing call, unless the coding has it as a genotype."""

_RANGES = {"0/1/2": (0, 2), "-1/0/1": (-1, 1), "0/1": (0, 1), "1/2": (1, 2), "dart": (0, 2)}
_MOST_PLOIDY = 12


def as_numbers(cells: Spelt, source: Source[Any], where: Where) -> Copies:
    """The cells' values, with NaN for a word or a stated code that means no call."""
    try:
        values = numbers.parse_small(cells.spellings, (*NO_CALL, *source.options.no_call))
    except numbers.UnreadableError as error:
        spelling = cells.spellings[error.index].as_py()[:20]
        raise InputError(
            f'{where(*cells.first(error.index))} is "{spelling}", but expected a '
            f"number, like the others. If it means no call, give "
            f"{source.option('no_call', spelling)}."
        ) from None
    return values.clip(-1e30, 1e30).astype(np.float32).take(cells.places)


@dataclass
class Survey:
    """Which kinds of value a table holds, how often, and where the first of each is."""

    ploidy: int
    names: Sequence[str]
    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)
    no_calls: set[int] = field(default_factory=set)
    highest: float = 0
    last_stray: int = 0
    """The last column with a value that fits no coding."""

    def add(self, block: Copies, where: Where) -> None:
        outside = (block < -1) | (block > self.ploidy)
        kinds = {"minus one": block == -1, "negative": block < 0, "above one": block > 1}
        if self.ploidy > 2:
            kinds["above two"] = block > 2
        if outside.any():
            kinds = {kind: cells & ~outside for kind, cells in kinds.items()}
            values = np.unique(block[outside])
            self.no_calls.update(map(int, values[np.isin(values, USUAL_NO_CALLS)]))
            kinds["stray"] = outside & ~np.isin(block, USUAL_NO_CALLS)
            self.highest = max(self.highest, block.max(where=kinds["stray"], initial=0))
            columns = np.flatnonzero(kinds["stray"].any(axis=0))
            self.last_stray = int(columns.max(initial=self.last_stray))
        kinds["fraction"] = block > np.floor(block)
        for kind, cells in kinds.items():
            if count := int(np.count_nonzero(cells)):
                self.counts[kind] += count
                if kind not in self.first:
                    row, column = divmod(int(cells.argmax()), block.shape[1])
                    self.first[kind] = f"{where(row, column)} is {block[row, column]:g}"


@dataclass(frozen=True)
class Coding:
    """Genotypes run from `lowest` to `highest`, and any other number is a missing call."""

    lowest: int
    highest: int
    words: str
    no_calls: tuple[int, ...]
    is_dart: bool

    def copies(self, block: Copies) -> Copies:
        """In place, as copies from 0 to 2."""
        if self.no_calls:
            block[(block < self.lowest) | (block > self.highest)] = np.nan
        if self.is_dart:
            np.subtract(3, block, out=block, where=block > 0)
        elif (self.lowest, self.highest) != (0, 2):
            block -= self.lowest
            block *= 2 / (self.highest - self.lowest)
        return block


def find_coding(source: Source[Any], survey: Survey, sample: Copies, usual: str = "") -> Coding:
    """`sample` is individuals by markers. `usual` is the coding of the format, if it has one.

    "dart?" stands for markers of DArT's in a table that someone may have recoded.
    """
    counts, ploidy = survey.counts, survey.ploidy
    name = source.options.coding or _shown(source, survey, sample, usual)
    lowest, highest = _RANGES.get(name, (0, ploidy))
    misfits = {
        "stray": counts["stray"],
        "negative": lowest >= 0 and counts["negative"] > counts["minus one"],
        "above one": highest == 1 and counts["above one"],
        "above two": highest == 2 and counts["above two"],
        "fraction": name in ("dart", "1/2") and counts["fraction"],
    }
    for kind in (kind for kind, found in misfits.items() if found):
        _refuse(source, survey, kind)
    words = f"coded {'/'.join(map(str, range(lowest, highest + 1)))}"
    if name == "dart":
        words = "coded as DArT does, with 2 for the heterozygote"
    elif counts["fraction"] or highest > 2:
        words = f"as dosages from {lowest} to {highest}"
    elif name in ("0/1", "1/2"):
        words += " for the two homozygotes"
    no_calls = survey.no_calls | ({-1} if lowest >= 0 and counts["minus one"] else set())
    no_calls |= set(range(lowest))
    return Coding(lowest, highest, words, tuple(sorted(no_calls)), name == "dart")


def _shown(source: Source[Any], survey: Survey, sample: Copies, usual: str) -> str:
    """The one coding that fits the values."""
    counts = survey.counts
    if counts["stray"]:
        _refuse(source, survey, "stray")
    if survey.ploidy > 2:
        if not counts["above two"]:
            raise _question(
                source,
                f"the ploidy is {survey.ploidy}, but no dosage is above 2",
                {"dosage": "they count copies", "0/1/2": "they were scaled to run from 0 to 2"},
            )
        return "dosage"
    if usual == "0/1/2":
        return usual
    if counts["negative"] and not counts["above one"]:
        if counts["fraction"] or not _is_no_heterozygote(*_tallies(sample, (1, 0, -1))):
            return "-1/0/1"
        raise _question(
            source,
            "the codes are -1, 0 and 1, but 0 does not occur as a heterozygote does",
            {"0/1": "-1 is a missing call", "-1/0/1": "-1 and 1 are the homozygotes"},
            f" If 0 stands for a missing call, add {source.option('no_call', 0)}.",
        )
    # Beside 0/1/2, -1 is a missing call. But a stray 2 among -1/0/1 is a slip.
    if counts["negative"] > 2 * counts["above one"]:
        _refuse(source, survey, "above one")
    if not counts["above one"]:
        return "0/1"
    return "0/1/2" if counts["fraction"] else _which_is_the_heterozygote(source, sample, usual)


def _which_is_the_heterozygote(source: Source[Any], sample: Copies, usual: str) -> str:
    zeros, ones, twos = _tallies(sample, (0, 1, 2))
    not_one, not_two = (
        _is_no_heterozygote(zeros, ones, twos),
        _is_no_heterozygote(zeros, twos, ones),
    )
    if usual.startswith("dart") and not not_two and (not_one or usual == "dart"):
        return "dart"
    if not (usual or not_one) and _is_no_heterozygote(twos, ones, zeros):
        raise _question(
            source,
            "the codes are 0, 1 and 2, but 0 does not occur as a homozygote does",
            {"1/2": "0 is a missing call, and 1 and 2 are the homozygotes", "0/1/2": "it is one"},
        )
    if not not_one and (not usual or (not_two and usual == "dart?")):
        return "0/1/2"
    doubt = "the markers are DArT's" if usual else "1 does not occur as a heterozygote does"
    raise _question(
        source,
        f"the codes are 0, 1 and 2, and {doubt}",
        {"dart": "2 is the heterozygote, as in DArT's reports", "0/1/2": "1 is, as among hybrids"},
    )


def _tallies(sample: Copies, codes: tuple[int, int, int]) -> Floats:
    """How often each code occurs, at each marker that varies."""
    tallies = np.array([(sample == code).sum(axis=0) for code in codes], float)
    return tallies[:, np.count_nonzero(tallies, axis=0) > 1]


def _is_no_heterozygote(near: NDArray[Any], middle: NDArray[Any], far: NDArray[Any]) -> bool:
    """Whether the counts at each marker rule out that the middle code lies between the others.

    Either of two signs does. Neither shows in outbred or inbred material, crosses or hybrids.
    """
    carriers, calls = middle + far, near + middle + far
    if not far.any():
        return False
    # The commoner an allele is, the more of its carriers have two copies. Here, fewer do.
    common = carriers / calls > np.average(carriers / calls, weights=carriers)
    odds = [(far[side].sum() + 1) / (middle[side].sum() + 1) for side in (common, ~common)]
    excess = (far - carriers * far.sum() / carriers.sum()) * (
        common - np.average(common, weights=carriers)
    )
    # Markers of one frequency, as in a cross, differ by chance alone and so show nothing.
    differ = (carriers / calls).var() > 0.5 / calls.mean()
    if differ and odds[0] < 2 / 3 * odds[1] and excess.sum() < -3.5 * np.sqrt((excess**2).sum()):
        return True
    # Nearly all have the middle code at many markers, and the far one at next to none.
    nearly_all = np.maximum(0.8 * calls, calls / 2 + 1.5 * np.sqrt(calls))
    prevails, far_prevails = (middle > nearly_all).sum(), (far > nearly_all).sum()
    # Hybrids look so if the rarer allele is the one counted, at up to half their markers.
    may_be_hybrids = (far <= near).all() and prevails < len(calls) / 2
    return bool(prevails >= max(4, len(calls) / 20, 8 * far_prevails) and not may_be_hybrids)


def _question(
    source: Source[Any], doubt: str, codings: dict[str, str], more: str = ""
) -> InputError:
    choices = (f"{source.option('coding', name)} if {meaning}" for name, meaning in codings.items())
    return InputError(f"{source.name}: {doubt}. Give {', or '.join(choices)}.{more}")


def _refuse(source: Source[Any], survey: Survey, kind: str) -> NoReturn:
    cell = survey.first[kind]
    advice = f"If it means no call, give {source.option('no_call', cell.rpartition(' ')[2])}."
    if kind == "stray" and survey.ploidy < survey.highest <= _MOST_PLOIDY:
        ploidy = 2 * int(np.ceil(survey.highest / 2))
        advice = f"For a polyploid's dosages, give {source.option('ploidy', ploidy)}. {advice}"
    after = survey.last_stray + 1
    if kind == "stray" and after < min(survey.counts[kind], len(survey.names) / 10):
        first = source.option("first", survey.names[after])
        advice = f"If the calls start in a later column, give {first}. {advice}"
    stated = source.options.coding or (survey.ploidy > 2 and f"0 to {survey.ploidy}")
    expected = stated or "0/1/2, -1/0/1, 0/1 or dosages in one of those ranges"
    raise InputError(f"{cell}, which does not fit the other genotypes: {expected}. {advice}")
