"""Two runs joined by id, with every animal accounted for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gpformulas.array_types import Floats, Mask, Positions
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.readers.ids import Ids, lookalikes, positions
from gpformulas.studies.audit.data import Counts
from gpformulas.studies.audit.options import is_word
from gpformulas.studies.audit.read.pairs import Pair
from gpformulas.studies.audit.read.selection import chosen_ids

FEWEST_FOCAL = 3
# The other animals' records are mostly in both runs, so their EBVs agree far better than this.
LEAST_AGREEMENT, FEWEST_OTHERS, _OTHERS_SAMPLED = 0.2, 50, 20_000
_CLOSE_AGREEMENT, _OTHER_SCALE = 0.95, 1.4


class NothingToAuditError(InputError):
    """One comparison has nothing to say. The others in the audit may have."""


@dataclass(frozen=True, eq=False)
class Joined:
    """The arrays follow the partial run's rows, which `focal` and `base` point to."""

    ids: Ids
    partial: Floats
    whole: Floats
    rows_in_whole: Positions
    focal: Positions
    base: Positions | None
    shift_among_others: float | None
    scale_among_others: float | None
    counts: Counts
    missing: dict[str, str]
    """Why each focal animal that was asked for is left out."""
    notes: list[str]

    @cached_property
    def focal_ids(self) -> Ids:
        return self.ids[self.focal]

    @cached_property
    def base_shift(self) -> float:
        """How far the partial run's base animals stand above the whole run's."""
        if self.base is None:
            return 0.0
        return float(np.mean(self.partial[self.base] - self.whole[self.base]))

    def keeping(self, kept: Mask, lack: str) -> "Joined":
        """Without the other focal animals, which have some `lack`."""
        if not len(lost := self.focal_ids[~kept]):
            return self
        notes = [
            *self.notes,
            f"{counted(len(lost), 'focal animal')} left out, having {lack}: {listing(lost)}.",
        ]
        focal, missing = self.focal[kept], self.missing | dict.fromkeys(lost, lack)
        _require_something_to_say(self.partial[focal], self.whole[focal], notes)
        counts = replace(self.counts, focal=len(focal), focal_missing=len(missing))
        return replace(self, focal=focal, missing=missing, counts=counts, notes=notes)


def join(pair: Pair) -> Joined:
    """Match the runs on original ids, and find the focal and the base animals."""
    ids, partial = pair.partial.solutions.ids, pair.partial.values
    rows = pair.reading.once(positions, ids, pair.whole.solutions.ids)
    whole = at(pair.whole.values, rows)
    excess = partial - whole
    matched = ~np.isnan(excess)
    notes = _unmatched_notes(pair, rows, matched)
    focal, missing = matched, dict[str, str]()
    if not is_word(pair.settings.focal, "all"):
        focal, missing = _among(chosen_ids("focal", pair), "focal", matched, pair, notes)
    others = matched & ~focal
    in_partial, in_whole = (
        int(np.sum(~np.isnan(run.values))) for run in (pair.partial, pair.whole)
    )
    both, kept = int(matched.sum()), int(focal.sum())
    counts = Counts(
        in_partial=in_partial,
        in_whole=in_whole,
        matched=both,
        only_in_partial=in_partial - both,
        only_in_whole=in_whole - both,
        not_focal=both - kept,
        focal_asked_for=kept + len(missing),
        focal_missing=len(missing),
        focal=kept,
    )
    _require_something_to_say(partial[focal], whole[focal], notes)
    sampled = np.flatnonzero(others)[:: 1 + int(others.sum()) // _OTHERS_SAMPLED]
    among_others = pd.DataFrame({"partial": partial[sampled], "whole": whole[sampled]})
    _require_same_animals(pair, among_others)
    return Joined(
        ids=ids,
        partial=partial,
        whole=whole,
        rows_in_whole=rows,
        focal=_in_order_of_id(ids, focal),
        base=_base(pair, matched, focal, notes),
        shift_among_others=float(np.mean(excess, where=others)) if others.any() else None,
        scale_among_others=_other_scale(pair, among_others),
        counts=counts,
        missing=missing,
        notes=notes,
    )


def at(values: Floats, rows: Positions) -> Floats:
    """`values[rows]`, with NaN where a row is -1."""
    found = values.take(rows)
    found[rows < 0] = np.nan
    return found


def _in_order_of_id(ids: Ids, chosen: Mask) -> Positions:
    """Shorter ids first, so that numbers count up. No figure then depends on the files' order."""
    rows = np.flatnonzero(chosen)
    rows = rows[ids[rows].argsort()]
    return rows[np.argsort(ids[rows].str.len(), kind="stable")]


def _unmatched_notes(pair: Pair, rows: Positions, matched: Mask) -> list[str]:
    partial, whole = pair.partial.solutions, pair.whole.solutions
    unmatched, doubt = rows < 0, ""
    if unmatched.any():
        doubt = lookalikes(partial.ids[unmatched], whole.ids.delete(rows[~unmatched]))
    if not matched.any():
        raise InputError(
            f"No animal has an EBV for {pair.settings.name} in both runs. The ids in "
            f"{partial.name} start {listing(partial.ids[:3])}, and those in {whole.name} "
            f"{listing(whole.ids[:3])}. {doubt}".strip()
        )
    return [doubt] if doubt else []


def _among(
    wanted: Ids, what: str, matched: Mask, pair: Pair, notes: list[str]
) -> tuple[Mask, dict[str, str]]:
    """Which of the partial run's rows are wanted and matched, and why the rest are not."""
    partial, whole = pair.partial.solutions, pair.whole.solutions
    place = positions(partial.ids, wanted)
    chosen = (place >= 0) & matched
    absent = wanted.delete(place[chosen])
    if absent.empty:
        return chosen, {}
    lacking = [
        np.isnan(at(run.values, positions(absent, run.solutions.ids)))
        for run in (pair.partial, pair.whole)
    ]
    reasons = np.select(
        [lacking[0] & lacking[1], lacking[0]], ["either run", partial.name], whole.name
    )
    for reason, ids in pd.Series(absent).groupby(reasons):
        notes.append(
            f"{counted(len(ids), f'{what} animal')} left out, having no EBV in {reason}: "
            f"{listing(ids)}."
        )
    if doubt := lookalikes(absent[lacking[0]], partial.ids):
        notes.append(doubt)
    return chosen, {id_: f"no EBV in {run}" for id_, run in zip(absent, reasons, strict=True)}


def _base(pair: Pair, matched: Mask, focal: Mask, notes: list[str]) -> Positions | None:
    if pair.settings.base is None:
        return None
    base, said = matched & ~focal, list[str]()
    if not is_word(pair.settings.base, "others"):
        base, _ = _among(chosen_ids("base", pair), "base", matched, pair, said)
    if not (base & ~focal).any():
        raise InputError(
            " ".join(
                [f"{option('base')} needs animals that are in both runs and are not focal.", *said]
            )
        )
    if shared := int((base & focal).sum()):
        said.append(f"The base holds {counted(shared, 'focal animal')}, which hides some bias.")
    notes += said
    return np.flatnonzero(base)


def _require_same_animals(pair: Pair, others: pd.DataFrame) -> None:
    """Runs joined on their own row or level numbers would pass for a bad evaluation."""
    if (agreement := others.corr(min_periods=FEWEST_OTHERS).to_numpy()[0, 1]) < LEAST_AGREEMENT:
        raise InputError(
            f"{pair.partial.solutions.name} and {pair.whole.solutions.name} do not match: even "
            f"among the animals that are not focal, the EBVs for trait {pair.settings.name} "
            f"correlate at {agreement:z.2f}. Check that both hold the same trait under original "
            "ids, not a solver's internal numbers, and that each BLUPF90 run has its own key."
        )


def _other_scale(pair: Pair, others: pd.DataFrame) -> float | None:
    """The slope among the other animals, if they agree in all but their scale."""
    (first, shared), (_, second) = others.cov(min_periods=FEWEST_OTHERS).to_numpy()
    if not shared**2 > _CLOSE_AGREEMENT**2 * first * second:
        return None
    if 1 / _OTHER_SCALE < (scale := float(shared / first)) < _OTHER_SCALE:
        return None
    kinds = [run.solutions.scales.get(run.label) for run in (pair.partial, pair.whole)]
    if kinds.count(None) == 1:
        raise InputError(
            f"Only one of {pair.partial.solutions.name} and {pair.whole.solutions.name} is headed "
            f"{kinds[0] or kinds[1]}, and the whole run's values are {scale:.2f} times the partial "
            "run's. Give both runs on one scale."
        )
    return scale


def _require_something_to_say(partial: Floats, whole: Floats, notes: list[str]) -> None:
    if len(partial) < FEWEST_FOCAL:
        problem = (
            "Too few animals to say anything: the runs share "
            f"{counted(len(partial), 'focal animal')}, and at least {FEWEST_FOCAL} are needed."
        )
        raise NothingToAuditError(" ".join([problem, *notes]))
    if np.array_equal(partial, whole):
        raise NothingToAuditError(
            "The focal animals' EBVs are identical in the two runs, so there is nothing to "
            "compare. The partial run must leave out the latest records."
        )
