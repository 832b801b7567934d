"""Whether the rows of a table are its individuals or its markers."""

import re
from collections.abc import Sequence

import numpy as np

from gpformulas.errors import InputError
from gpformulas.matrices import evenly
from gpformulas.readers.genotypes.evidence import known_markers, matching, other_ids
from gpformulas.readers.genotypes.matrix import Copies
from gpformulas.readers.genotypes.outline import CHROMOSOME, MARKER, GridOutline
from gpformulas.readers.genotypes.parsed import Parsed
from gpformulas.readers.tables import ID, fold

INDIVIDUALS, MARKERS = "individuals", "markers"

_MARKER_NAME = re.compile(r"snp|marker|^rs\d", re.IGNORECASE)
_CLEAR_RATIO = 5
_SAMPLED = 500


def of(parsed: Parsed) -> str:
    """What the rows are, from the other inputs' ids, the table's own words, and its values."""
    ids, values = _by_other_inputs(parsed), _by_values(parsed)
    words = by_header(parsed.outline) or _by_names(
        parsed.labels.head().text(0).tolist(), parsed.names
    )
    if ids and ids in (values or ids, words):
        return ids
    said = {each for each in (ids, words, values) if each}
    if len(said) == 1:
        return said.pop()
    doubt = "nothing shows whether its rows are the individuals or the markers"
    if said:
        doubt = f"its labels say that the rows are {ids or words}, and its values {values}"
    choices = " or ".join(parsed.source.option("rows", each) for each in (INDIVIDUALS, MARKERS))
    raise InputError(f"{parsed.source.name}: {doubt}. Give {choices}.")


def by_header(outline: GridOutline) -> str | None:
    """What the words above the first columns say the rows are."""
    folded = [fold(name) for name in outline.names[outline.key :][:4]]
    if outline.header_line is None:
        return INDIVIDUALS
    if folded[0] in MARKER or set(CHROMOSOME) & set(folded):
        return MARKERS
    if set(ID) & set(folded[:2]):
        return INDIVIDUALS
    return MARKERS if folded[1:2] and folded[1] in MARKER else None


def _individuals_are(down: int, across: int) -> str | None:
    """From the signs that the individuals stand down the side, and across the top."""
    return INDIVIDUALS if down and not across else MARKERS if across and not down else None


def _by_other_inputs(parsed: Parsed) -> str | None:
    """From where an earlier file's markers stand, or else the other inputs' ids."""
    down = [parsed.labels.text(n) for n in range(len(parsed.labels.columns))]
    markers, ids = known_markers(parsed.source), other_ids(parsed.source)
    return _individuals_are(
        matching(parsed.names, markers), matching(down[0], markers)
    ) or _individuals_are(sum(matching(each, ids) for each in down), matching(parsed.names, ids))


def _by_names(down: Sequence[str], across: Sequence[str]) -> str | None:
    """Names such as snp12 and rs345 are those of markers."""
    rows, columns = (all(map(_MARKER_NAME.search, names[:200])) for names in (down, across))
    return _individuals_are(columns, rows)


def _by_means(sample: Copies) -> str | None:
    """In diverse material, markers' means vary far more than individuals' means do.

    Within one cross the reverse holds, but weakly, so only a large ratio says anything.
    """
    known = ~np.isnan(sample)
    if min(sample.shape) < 3 or not known.any():
        return None
    centred = np.where(known, sample - sample[known].mean(), 0)
    means = [centred.sum(axis) / np.maximum(known.sum(axis), 1) for axis in (1, 0)]
    rest = ((centred - means[0][:, None] - means[1])[known] ** 2).mean()
    # The mean of a short line varies by chance. That of a very long one must not seem exact.
    beyond = [m.var() - rest / length for m, length in zip(means, sample.shape[::-1], strict=True)]
    # Least of all in a cross, where each allele has a frequency of one half.
    low, high = np.nanmin(sample), np.nanmax(sample)
    is_even = abs(sample[known].mean() - (low + high) / 2) < 0.02 * (high - low)
    clear = [max(m.var(), rest / (80 if is_even else 250)) * _CLEAR_RATIO**2 for m in means]
    return _individuals_are(beyond[1] > clear[0], beyond[0] > clear[1])


def _by_values(parsed: Parsed) -> str | None:
    sample = parsed.store.take(*(evenly(size, _SAMPLED) for size in parsed.store.shape))
    if not (letters := parsed.letters):
        sample[(sample < -1) | (sample > (parsed.source.options.ploidy or 2))] = np.nan
        return _by_means(sample)
    if letters.allele_counts(sample.reshape(1, -1), 1)[0] <= 2:
        return _by_means(letters.of_first_allele(sample))
    # A marker has two alleles, and an individual four.
    rows, columns = (np.mean(letters.allele_counts(sample, axis) > 2) > 0.5 for axis in (1, 0))
    return _individuals_are(bool(rows), bool(columns))
