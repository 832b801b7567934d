"""The chosen set, beside sets drawn at random under the same limits."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gpformulas import memory, progress
from gpformulas.array_types import Floats
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.genetics.choosing import (
    Limits,
    at_random,
    best_to_record,
    choosing_bytes,
    growing_reliability,
)
from gpformulas.genetics.symmetric import Blocks
from gpformulas.pipeline.report import Chart, Report
from gpformulas.plain import Columns
from gpformulas.readers.ids import Ids, positions, require_present, spelt_alike
from gpformulas.studies.choose import Choice
from gpformulas.studies.models import GeneticModel
from gpformulas.studies.populations import labels_of

MOST_INDIVIDUALS = 30_000
MOST_RECORDS = 10_000
CURVE = "Gain"
# Random sets are followed to this many times n, to find how many it takes to match the choice.
_REACH = 3
# They differ less the larger they are, so they are drawn until they hold this many in all.
_RECORDS_DRAWN = 12_000


@dataclass(frozen=True, kw_only=True)
class ChoiceReport(Report):
    def on_screen(self) -> dict[str, Columns]:
        return {"": self.table.round(4)}


def chosen(model: GeneticModel, choice: Choice) -> Report:
    notes: list[str] = []
    ids, limits = _pool(model, choice, notes)
    groups = _groups(ids, limits, choice)
    if groups is not None:
        limits = replace(limits, group=groups.codes.astype(np.intp))
    _require_possible(ids, limits, groups, choice)
    blocks = _blocks(model, ids, choice)
    order = best_to_record(blocks, choice.h2, choice.n, limits)
    before = len(limits.recorded)
    # With the ratio of variances that `candidates` would take for this set.
    reached = growing_reliability(blocks, np.r_[limits.recorded, order], choice.h2)[before:]
    by_chance = _by_chance(blocks, limits, choice)

    table = pd.DataFrame({"id": ids[order], "order": np.arange(1, len(order) + 1)})
    if groups is not None:
        table["group"] = np.asarray(groups)[order]
    table["mean_reliability"] = reached[1:]
    matching = np.flatnonzero(by_chance[choice.n :] >= reached[-1] - 1e-9)
    summary: dict[str, Any] = {
        "chosen": choice.n,
        "pool": len(ids) - before,
        "already_recorded": before,
        "candidates": len(choice.candidates),
        "h2": choice.h2,
        "mean_reliability": float(reached[-1]),
        "mean_reliability_at_random": float(by_chance[choice.n]),
        "records_saved": int(matching[0]) if len(matching) else None,
    }
    curve = _curve(reached, by_chance, summary["records_saved"])
    chart = Chart(
        "What the choice gains",
        "records",
        ["chosen", "at_random"],
        CURVE,
        "line",
        "Mean reliability",
    )
    return ChoiceReport(
        table=table,
        summary=summary,
        notes=notes,
        findings=_findings(summary, len(by_chance) - 1, model.name == "pedigree"),
        tables={CURVE: curve},
        charts=[chart],
    )


def _pool(model: GeneticModel, choice: Choice, notes: list[str]) -> tuple[Ids, Limits]:
    """Those recorded and those who may be, in order of id so that no file's order plays a part."""
    nobody = model.ids[:0]
    recorded, forced = (nobody if ids is None else ids for ids in (choice.recorded, choice.include))
    roles = {"candidate": choice.candidates, "individual to include": forced}
    for what, listed in roles.items():
        require_present(listed, model.ids, what, model.source)
    if len(both := forced[positions(forced, recorded) >= 0]):
        raise InputError(f"{listing(both)} cannot both have a record and be among those chosen.")
    pool = choice.pool
    if pool is None:
        pool = model.ids[positions(model.ids, choice.candidates) < 0]
        notes.append(
            f"Anyone in {model.source} but the candidates could be chosen. If some cannot be "
            f"recorded or sampled, list those who can with {option('pool')}."
        )
    wanted = recorded.append([forced, pool]).unique()
    known = positions(wanted, model.ids) >= 0
    if not known.all():
        notes.append(
            f"Left out {counted((~known).sum(), 'individual')} not in {model.source}: "
            f"{listing(wanted[~known], 4)}."
        )
    ids = wanted[known].sort_values()
    if overlap := int((positions(choice.candidates, ids) >= 0).sum()):
        notes.append(f"{overlap:,} of the candidates may be recorded, and then gain by their own.")
    places = positions(recorded, ids)
    cap = choice.cap or len(ids)
    return ids, Limits(
        places[places >= 0], positions(forced, ids), np.zeros(len(ids), np.intp), cap
    )


def _groups(ids: Ids, limits: Limits, choice: Choice) -> "pd.Categorical[str] | None":
    """Each one's family or herd. Those already recorded need none."""
    if choice.cap is None and choice.by is None:
        return None
    if choice.by is None or (table := choice.animals) is None:
        raise InputError(
            f"A cap needs {option('animals')}, and {option('by')} for its column of families or "
            "herds."
        )
    open_ones = np.delete(np.arange(len(ids)), limits.recorded)
    spelt = spelt_alike(labels_of(ids[open_ones], table, choice.by, choice.by))
    return pd.Categorical(spelt.set_axis(open_ones).reindex(range(len(ids)), fill_value=""))


def _require_possible(ids: Ids, limits: Limits, groups: Any, choice: Choice) -> None:
    records = choice.n + len(limits.recorded)
    if len(ids) + len(choice.candidates) > MOST_INDIVIDUALS or records > MOST_RECORDS:
        raise InputError(
            f"choose takes up to {MOST_INDIVIDUALS:,} in the pool and the candidates together, and "
            f"{MOST_RECORDS:,} records; there are {len(ids) + len(choice.candidates):,} and "
            f"{records:,}. Narrow {option('pool')}, or give a sample of the candidates."
        )
    if records < 2:
        raise InputError("One record says nothing, since the mean is unknown. Choose at least 2.")
    if len(limits.forced) > choice.n:
        raise InputError(f"{len(limits.forced):,} must be included, but n is {choice.n:,}.")
    forced = np.bincount(limits.group[limits.forced], minlength=1)
    if forced.max() > limits.cap:
        raise InputError(
            f"{forced.max():,} of {groups.categories[forced.argmax()]} must be included, but the "
            f"cap is {limits.cap:,}."
        )
    room = np.minimum(np.bincount(np.delete(limits.group, limits.recorded)), limits.cap).sum()
    if room < choice.n:
        capped = " under the cap" * bool(choice.cap)
        raise InputError(f"n is {choice.n:,}, but only {room:,} can be chosen{capped}.")


def _blocks(model: GeneticModel, ids: Ids, choice: Choice) -> Blocks:
    everyone = ids.append(choice.candidates).unique()
    records = choice.n + (0 if choice.recorded is None else len(choice.recorded))
    needed = 8 * len(everyone) ** 2 + choosing_bytes(len(ids), len(choice.candidates), records)
    memory.require(needed, f"Choosing {choice.n:,} of {len(ids):,}", "Narrow the pool")
    matrix = model.relationships(everyone).among
    blocks = Blocks.of(matrix, np.arange(len(ids)), positions(choice.candidates, everyone))
    if len(average := choice.candidates[blocks.own <= 0]):
        raise InputError(f"{listing(average)} have no genetic variance. Leave them out.")
    return blocks


def _by_chance(blocks: Blocks, limits: Limits, choice: Choice) -> Floats:
    """The mean reliability that 0, 1, 2 ... random records give on average."""
    rng, before = np.random.default_rng(choice.seed), len(limits.recorded)
    most = max(choice.n, min(_REACH * choice.n, MOST_RECORDS - before))
    draws, curves = int(np.clip(_RECORDS_DRAWN // (most + before), 1, 30)), []
    with progress.step("Choosing at random", draws) as advance:
        for _ in range(draws):
            order = np.r_[limits.recorded, at_random(most, limits, rng)]
            curves.append(growing_reliability(blocks, order, choice.h2)[before:])
            advance(1)
    return np.asarray(np.mean(curves, axis=0))


def _curve(reached: Floats, by_chance: Floats, saved: int | None) -> pd.DataFrame:
    """Up to the size at which a random choice catches up."""
    n = len(reached) - 1
    last = len(by_chance) - 1 if saved is None else n + saved
    sizes = np.union1d(np.linspace(0, n, 11), np.linspace(n, last, 7)).round().astype(int)
    columns = {"chosen": pd.Series(reached), "at_random": pd.Series(by_chance)}
    return pd.DataFrame(columns).loc[np.unique(sizes)].rename_axis("records").reset_index()


def _findings(summary: dict[str, Any], most: int, by_pedigree: bool) -> list[str]:
    n, saved = summary["chosen"], summary["records_saved"]
    unit = "genotype" if by_pedigree else "record"
    if saved is None:
        worth = f"Even {most:,} at random do less well: the choice saves over {most - n:,} {unit}s."
    else:
        worth = f"It takes {n + saved:,} at random to match, so it saves {counted(saved, unit)}."
    return [
        f"{'Genotype and record' if by_pedigree else 'Record'} these {n:,} of {summary['pool']:,}. "
        f"The candidates' mean reliability is then {summary['mean_reliability']:.3f}, where "
        f"{n:,} at random give {summary['mean_reliability_at_random']:.3f}.",
        worth,
        *["These figures are the pedigree's. Genotypes will add to them."] * by_pedigree,
    ]
