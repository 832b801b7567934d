"""How many focal animals gained information. Those that gained none flatter the evaluation."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, listing, option
from gpformulas.readers.ids import Ids, positions
from gpformulas.readers.pedigrees import Parentage
from gpformulas.studies.audit.data import Gain
from gpformulas.studies.audit.options import Settings, is_word
from gpformulas.studies.audit.read.columns import read_column
from gpformulas.studies.audit.read.joining import Joined, at
from gpformulas.studies.audit.read.kinds import accuracy_kind, as_reliabilities
from gpformulas.studies.audit.read.pairs import Pair, TraitRun

# Nearly every animal gains a trace through distant relatives, which tests nothing.
_RELIABILITY_STEP = 0.005
_ERROR_STEP = 0.005
# The share of focal animals whose early records would hardly move the phenotypes' slope.
_MOST_SEEN = 0.02


@dataclass(frozen=True, eq=False)
class Information:
    """How much each run knew of each focal animal, and how many of them gained."""

    reliabilities: pd.DataFrame | None
    standard_errors: pd.DataFrame | None
    gain: Gain | None


def read(pair: Pair, joined: Joined) -> Information:
    """The gain is from the best evidence: files given for the purpose, then the runs' own."""
    settings, partial, whole = pair.settings, pair.partial.solutions, pair.whole.solutions
    first, second = pair.partial.label, pair.whole.label
    reliabilities = _reliabilities(pair, joined)
    errors = _both(joined, partial.standard_errors.get(first), whole.standard_errors.get(second))
    # A solver that iterates writes 0 for a standard error that it never computed.
    errors = None if errors is None else errors.where(errors > 0)
    counts = _both(joined, partial.records, whole.records)

    gain, in_the_runs = None, settings.partial_reliability is None
    if settings.partial_records and in_the_runs:
        gain, in_the_runs = _gain(*_records_gained(pair, joined), 0), False
    elif reliabilities is not None:
        gain = _gain("reliability", _rise(reliabilities), _RELIABILITY_STEP)
    elif errors is not None:
        gain = _gain("precision", -_rise(errors) / errors["partial"].to_numpy(), _ERROR_STEP)
    # Some solvers count rows without a phenotype, so a count that never changes proves nothing.
    elif counts is not None and _rise(counts).any() and _is_maternal(settings) is False:
        gain = _gain("records of their own", _rise(counts), 0)
    return Information(reliabilities, errors, gain and replace(gain, in_the_runs=in_the_runs))


def weights(pair: Pair, joined: Joined) -> Floats | None:
    """The focal animals' weights, NaN where there is none."""
    if (source := pair.settings.weights) is None:
        return None
    if not isinstance(source.given, str):
        column = read_column("weights", "weight_column", pair)
        if (negative := column.values < 0).any():
            raise InputError(
                f"{column.table.where(negative.argmax())}: {column.name} holds "
                f"{column.values[negative][0]:g}, but a weight cannot be negative. Name the right "
                f"column with {option('weight_column')}."
            )
        return column.of(joined.focal_ids)
    known = read(pair, joined)
    if known.reliabilities is not None:
        return _rise(known.reliabilities)
    if known.standard_errors is not None:
        return -_rise(known.standard_errors**2)
    raise InputError(
        f"{option('weights', 'gain')} needs both runs' reliabilities or standard errors: beside "
        f"the EBVs, or as {option('partial_reliability')} and {option('whole_reliability')}."
    )


def why_phenotypes_cannot_judge(pair: Pair, joined: Joined) -> str | None:
    """An EBV follows a record that it was fitted to, so that their slope is far above 1."""
    settings, because = pair.settings, "The phenotypes give no verdict and judge no model, because"
    if settings.phenotypes is None:
        return None
    if _is_maternal(settings):
        return f"{because} an animal's own record tells nothing of its maternal effect."
    if settings.partial_records:
        early = read_column("partial_records", "record_column", pair)
        seen = _counts(early.within.ids[~np.isnan(early.values)], joined.focal_ids) > 0
        if seen.mean() > _MOST_SEEN:
            return f"{because} {seen.sum():,} focal animals have a record in the partial run."
    elif is_word(settings.focal, "all"):
        return (
            f"{because} all animals are focal and the partial run may have seen them. List the "
            f"young ones as {option('focal')}."
        )
    return None


def _both(joined: Joined, before: Floats | None, after: Floats | None) -> pd.DataFrame | None:
    """A column of each run, for the focal animals."""
    if before is None or after is None:
        return None
    later = at(after, joined.rows_in_whole[joined.focal])
    return pd.DataFrame({"partial": before[joined.focal], "whole": later}, joined.focal_ids)


def _reliabilities(pair: Pair, joined: Joined) -> pd.DataFrame | None:
    if pair.settings.partial_reliability is None:
        return _both(joined, _in_run(pair.partial, pair), _in_run(pair.whole, pair))
    ids = joined.focal_ids
    return pd.DataFrame({run: _in_file(run, ids, pair) for run in ("partial", "whole")}, ids)


def _in_run(run: TraitRun, pair: Pair) -> Floats | None:
    solutions, settings = run.solutions, pair.settings
    if (found := solutions.reliabilities.get(run.label)) is not None:
        # Only BLUPF90 has levels. Other layouts say what their column holds.
        kind = "r" if settings.acc_is_root else settings.accuracy_kind
        return as_reliabilities(found, kind) if kind and solutions.levels is not None else found
    if (found := solutions.accuracies.get(run.label)) is None:
        return None
    says_bif = run.label in solutions.accuracy_scales
    return as_reliabilities(found, accuracy_kind(pair, solutions.name, says_bif=says_bif))


def _in_file(run: str, ids: Ids, pair: Pair) -> Floats:
    column = read_column(f"{run}_reliability", "reliability_column", pair, are_shares=True)
    shares, header = column.of(ids), column.name.lower()
    if "rel" in header or not (pair.settings.accuracy_kind or "acc" in header or "bif" in header):
        return shares
    return as_reliabilities(
        shares, accuracy_kind(pair, column.table.name, says_bif="bif" in header)
    )


def _is_maternal(settings: Settings) -> bool | None:
    """None for an effect that goes by its number, and so may be either."""
    called = f"{settings.name} {settings.trait} {settings.effect}".lower()
    if settings.maternal or re.search(r"maternal|(?<![a-z])mat(?![a-z])", called):
        return True
    return None if (settings.effect or "")[:1].isdigit() and "direct" not in called else False


def _rise(runs: pd.DataFrame) -> Floats:
    return (runs["whole"] - runs["partial"]).to_numpy()


def _gain(what: str, rise: Floats, step: float) -> Gain | None:
    known = rise[~np.isnan(rise)]
    gained, lost = int(np.sum(known > step)), int(np.sum(known < -step))
    if lost > max(gained, len(known) / 10):
        raise InputError(
            f"{lost:,} focal animals lost {what} between the partial run and the whole, and "
            f"{gained:,} gained. Are the two the wrong way round?"
        )
    return Gain(gained, len(known), what) if len(known) else None


def _records_gained(pair: Pair, joined: Joined) -> tuple[str, Floats]:
    settings, ids = pair.settings, joined.focal_ids
    pedigree = None if settings.pedigree is None else pair.read("pedigree")
    columns = [
        read_column(name, "record_column", pair) for name in ("partial_records", "whole_records")
    ]
    known = joined if pedigree is None else pedigree
    for within in (column.within for column in columns):
        if (positions(within.ids, known.ids) < 0).all():
            raise InputError(
                f"No record in {within.table.name} is of an animal in the runs or in a pedigree. "
                f"Its ids were taken from {within.id_column}, and start {listing(within.ids[:3])}."
            )
    recorded = [column.within.ids[~np.isnan(column.values)] for column in columns]
    if _is_maternal(settings):
        if pedigree is None:
            raise InputError(
                f"A record tells of the maternal effect of the calf's dam, so {settings.name} "
                f"needs {option('pedigree')} beside the records."
            )
        before, after = (_counts(_mothering(each, pedigree), ids) for each in recorded)
        return "records of their calves, or of their daughters' calves", after - before
    if pedigree is not None:
        recorded = [each.append(_parents(each, pedigree)) for each in recorded]
    before, after = (_counts(each, ids) for each in recorded)
    whose = "own" if pedigree is None else "own or their offspring's"
    doubt = ", which counts only for a direct effect" * (_is_maternal(settings) is None)
    return f"records of their {whose}{doubt}", after - before


def _parents(ids: Ids, pedigree: Parentage, *, dams_only: bool = False) -> Ids:
    rows = positions(ids, pedigree.ids)
    parents = np.stack([pedigree.sire, pedigree.dam])[int(dams_only) :, rows[rows >= 0]]
    return pedigree.ids[parents[parents >= 0]]


def _mothering(calves: Ids, pedigree: Parentage) -> Ids:
    """Those whose maternal effect these records tell of. A calf is not among them."""
    dams = _parents(calves, pedigree, dams_only=True)
    return dams.append(_parents(dams, pedigree))


def _counts(listed: Ids, ids: Ids) -> Floats:
    owners = positions(listed, ids)
    return np.bincount(owners[owners >= 0], minlength=len(ids)).astype(float)
