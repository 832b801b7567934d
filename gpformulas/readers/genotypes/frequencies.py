"""Whether two files that do not name both alleles count the same one, judged by their codes."""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from gpformulas.array_types import Floats, Mask, Positions
from gpformulas.errors import InputError
from gpformulas.matrices import evenly, spans
from gpformulas.readers.genotypes.matrix import Genotypes
from gpformulas.readers.genotypes.store import Selection

_MARKERS_JUDGED = 3000
_INDIVIDUALS_JUDGED = 1000
_CLEAR_LOG_ODDS = 10


@dataclass(frozen=True)
class SharedMarkers:
    """The markers that two files share, by their places in each, and which are known swapped."""

    first: Genotypes
    ours: Positions
    second: Genotypes
    theirs: Positions
    swapped: Mask

    def codes(self, markers: Selection) -> tuple[Floats, Floats]:
        """Of some individuals of each file."""
        here, there = (
            each.read(evenly(len(each.ids), _INDIVIDUALS_JUDGED), places[markers])
            for each, places in ((self.first, self.ours), (self.second, self.theirs))
        )
        return here, np.where(self.swapped[markers], 2 - there, there)


def require_same_alleles(shared: SharedMarkers, drift: float) -> None:
    """Refuse files whose frequencies differ in a way that drift of this size does not explain."""
    both = sorted(shared.codes(evenly(len(shared.ours), _MARKERS_JUDGED)), key=len, reverse=True)
    calls = np.array([(~np.isnan(codes)).sum(axis=0) for codes in both])
    copies = np.array([np.nansum(codes, axis=0, dtype=float) for codes in both])
    known = calls.all(axis=0)
    calls, copies = calls[:, known], copies[:, known]
    large, small = copies / (2 * calls)
    if _counts_by_rarity(large) and _counts_by_rarity(small):
        _refuse(shared, "each count the allele that is rarer, or commoner, in that file")
    rise = _rise_of_rare_alleles(both[0][:, known], small)
    # Drift moves a frequency either way, so on average a rare allele stays rare.
    are_mirrored = (rise > 0.5).any() and _log_odds_of_swaps(copies, calls) > _CLEAR_LOG_ODDS
    if are_mirrored or _averages_over(rise, drift):
        _refuse(
            shared,
            f"do not seem to count the same allele of the same markers: {(rise > 0.5).sum():,} of "
            f"{len(rise):,} alleles that are rare in one are common in the other",
        )
    # A table of 0/1/2 that happens to hold no 2 is taken for 0/1, which doubles its frequencies.
    if any(_averages_over(shift, drift + 0.04) for shift in (large - small, small - large)):
        first, second = shared.first, shared.second
        raise InputError(
            f"{first.name} and {second.name} do not seem to be coded alike: one was read as "
            f"{first.layout}, the other as {second.layout}, and their mean frequencies are far "
            f"apart. State the coding, as in {second.option('coding', '0/1/2')}, or give "
            f"{second.option('alleles', 'same')} if it is right."
        )


def _rise_of_rare_alleles(larger: Floats, frequencies: Floats) -> Floats:
    """How much commoner in the smaller file those alleles are that are rare in the larger.

    One that looks rare by chance would seem to rise, so half the individuals pick them out and
    the other half measure them.
    """
    halves = larger[::2], larger[1::2]
    with np.errstate(invalid="ignore"):
        picking, measured = (np.nansum(h, axis=0) / (2 * (h >= 0).sum(axis=0)) for h in halves)
    rise = np.where(picking < 0.5, 1, -1) * (frequencies - measured)
    return np.asarray(rise[(abs(picking - 0.5) > 0.25) & ~np.isnan(rise)])


def _refuse(shared: SharedMarkers, fault: str) -> NoReturn:
    first, second = shared.first, shared.second
    raise InputError(
        f"{first.name} and {second.name} {fault}. Give both in a format that names two bases "
        f"(.bed, VCF, HapMap). Or give {second.option('alleles', 'infer')} to find the swapped "
        f"markers from the others, or {second.option('alleles', 'same')} if none is."
    )


def _averages_over(values: Floats, limit: float) -> bool:
    return len(values) > 5 and values.mean() > limit + 3 * values.std() / np.sqrt(len(values))


def _counts_by_rarity(frequencies: Floats) -> bool:
    one_sided = (frequencies <= 0.5).all() or (frequencies >= 0.5).all()
    return bool(one_sided and (np.abs(frequencies - 0.5) < 0.05).sum() >= 10)


def _log_odds_of_swaps(copies: Floats, calls: Floats) -> float:
    """How much better the smaller file fits if some of its frequencies mirror the larger's.

    Its counts are beta-binomial about those frequencies. The spread, and a pull towards one half,
    are fitted too, so that one family or another breed needs no swaps to explain it.
    """
    from scipy.special import betaln

    pull, size = (
        x.reshape(-1, 1)
        for x in np.meshgrid([0, 0.05, 0.1, 0.2, 0.4, 0.7, 1], np.geomspace(0.3, 300, 12))
    )
    frequency = (copies[0] + 0.5) / (2 * calls[0] + 1)
    mean = frequency + pull * (0.5 - frequency)
    a, b = mean * size, (1 - mean) * size
    # An individual counts as one draw, which it is if it is inbred.
    counted, other = copies[1] / 2, calls[1] - copies[1] / 2
    same = betaln(a + counted, b + other) - betaln(a, b)
    mirrored = betaln(a + other, b + counted) - betaln(a, b)
    mixed = (
        np.logaddexp(same + np.log1p(-share), mirrored + np.log(share)).sum(axis=1).max()
        for share in (0.01, 0.03, 0.1, 0.3, 0.6, 0.99)
    )
    return float(max(mixed) - same.sum(axis=1).max())


def inferred_swaps(shared: SharedMarkers) -> Mask:
    """The markers whose codes in the second file run against what its other markers predict.

    The prediction is GBLUP from the first file, a block of neighbouring markers at a time.
    """
    blocks = -(-len(shared.ours) // _MARKERS_JUDGED)
    size = -(-len(shared.ours) // blocks)
    return np.concatenate([_swaps(*shared.codes(span)) for span in spans(len(shared.ours), size)])


def _swaps(ours: Floats, theirs: Floats) -> Mask:
    mean = np.nansum(ours, axis=0, dtype=float) / np.maximum((~np.isnan(ours)).sum(axis=0), 1)
    Z = np.nan_to_num(ours - mean)
    K = Z @ Z.T
    weights = np.linalg.solve(K + (0.3 * K.diagonal().mean() + 1e-9) * np.eye(len(K)), Z)
    own_weight = (weights * Z).sum(axis=0)
    predicted = np.broadcast_to(mean, theirs.shape)
    swapped = np.zeros(len(mean), bool)
    for _ in range(10):
        # The first round has only the frequencies to go by.
        swapped = np.nansum((theirs - 1) * (predicted - 1), axis=0) < 0
        centred = np.nan_to_num(np.where(swapped, 2 - theirs, theirs) - mean)
        predicted = mean + (centred @ Z.T @ weights - own_weight * centred) / (1 - own_weight)
    return swapped
