"""What `split` says, and the files that it writes."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gpformulas.array_types import Mask
from gpformulas.errors import counted, option
from gpformulas.pipeline.report import Report, Writer
from gpformulas.plain import Columns
from gpformulas.readers.ids import Ids
from gpformulas.studies.split import FocalRule
from gpformulas.studies.split.cuts import ASSUMED_RELIABILITY, Cut
from gpformulas.studies.split.records import DatedRecords

# The half-widths at which a correct evaluation usually gets a verdict, at the default tolerances.
_ENOUGH = {"slope": 0.09, "bias": 0.12}


@dataclass(frozen=True, kw_only=True)
class Split(Report):
    records: DatedRecords
    cuts: list[Cut]

    def on_screen(self) -> dict[str, Columns]:
        return {"": self.table}

    def writers(self, path: Path) -> dict[Path, Writer]:
        found: dict[Path, Writer] = {}
        for cut in self.cuts:
            mark = f"_{cut.cutoff}" * (len(self.cuts) > 1)
            late = self.records.late[cut.cutoff]
            found[path / f"partial{mark}{self.records.copier.suffix}"] = partial(self._copy, late)
            found[path / f"focal{mark}.txt"] = partial(_write_ids, cut.focal)
        return found

    def _copy(self, late: Mask, path: Path) -> None:
        records = self.records
        if records.code is None:
            records.copier.write_only(path, ~late)
        else:
            cells = {name: rows & late for name, rows in records.phenotypes.cells().items()}
            records.copier.write_coded(path, cells, records.code)


def _write_ids(ids: Ids, path: Path) -> None:
    path.write_text("\n".join([*ids.tolist(), ""]), encoding="utf-8")


def report(
    records: DatedRecords, cuts: list[Cut], rule: FocalRule, has_pedigree: bool, h2: float
) -> Split:
    table: dict[str, list[Any]] = {
        "cutoff": [cut.cutoff for cut in cuts],
        "records_kept": [cut.early_records for cut in cuts],
        "records_late": [cut.late_records for cut in cuts],
        "focal": [len(cut.focal) for cut in cuts],
        "slope_margin": [_rounded(cut.slope_margin) for cut in cuts],
        "bias_margin": [_rounded(cut.bias_margin) for cut in cuts],
    }
    focal = {
        "cutoff": np.repeat(table["cutoff"], table["focal"]),
        "id": cuts[0].focal.append([cut.focal for cut in cuts[1:]]).to_numpy(),
        "before": np.concatenate([cut.before for cut in cuts]),
        "after": np.concatenate([cut.after for cut in cuts]),
    }
    notes = [_assumptions(has_pedigree, h2)]
    if absent := cuts[0].not_in_pedigree:
        notes.append(
            f"The pedigree lacks {counted(absent, 'animal')} of the records. Their lines are split "
            "like the others, but they count for no parent and for no margin."
        )
    return Split(
        table=table,
        summary={"records": int(records.is_record.sum())}
        | {name: column[-1] for name, column in table.items() if len(cuts) == 1},
        notes=notes,
        findings=[_finding(cut, rule, records.code) for cut in cuts],
        tables={"Focal animals": focal},
        records=records,
        cuts=cuts,
    )


def _rounded(margin: float | None) -> float | None:
    return None if margin is None else round(margin, 3)


def _assumptions(has_pedigree: bool, h2: float) -> str:
    start = f"The margins are half the width of 95% intervals, for a heritability of {h2:g}"
    if has_pedigree:
        return (
            f"{start}, from pedigree BLUP on simulated records. Genotypes narrow the slope's, and "
            "selection widens it."
        )
    return (
        f"{start} and unrelated animals with a reliability of {ASSUMED_RELIABILITY}. Relatives "
        f"can make them several times wider: give {option('pedigree')} to allow for that."
    )


def _finding(cut: Cut, rule: FocalRule, code: str | None) -> str:
    fate = "left out" if code is None else f"set to {code}"
    who = "animal" if rule.focal == "recorded" else rule.focal[:-1]
    counts = (
        f"Cut-off {cut.cutoff}: {counted(cut.early_records, 'record')} kept, "
        f"{cut.late_records:,} {fate}, and {counted(len(cut.focal), f'focal {who}')}."
    )
    slope, bias = cut.slope_margin, cut.bias_margin
    if slope is None or bias is None:
        return (
            f"{counts} They are too few, or too closely related, for the audit to give intervals."
        )
    wide = [name for name, half in (("slope", slope), ("bias", bias)) if half > _ENOUGH[name]]
    advice = (
        f" That may be too wide to clear a correct evaluation's {' or '.join(wide)}, though a "
        "large fault would show. An earlier cut-off, or several, give more."
    )
    return (
        f"{counts} Expect the slope to about ±{slope:.2g}, and the bias to ±{bias:.2g} genetic SD."
        + advice * bool(wide)
    )
