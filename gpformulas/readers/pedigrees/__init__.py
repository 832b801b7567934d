"""Pedigree files: each individual's sire and dam, as row numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpformulas.array_types import Mask, Positions
from gpformulas.errors import InputError, counted, listing
from gpformulas.inputs.solutions import PedigreeOptions
from gpformulas.readers.evidence import known_ids, record_table, require_same_spelling, table_of
from gpformulas.readers.ids import Ids, first_rows, is_group, lookalikes, positions
from gpformulas.readers.pedigrees.columns import Trios, find_trios
from gpformulas.readers.pedigrees.parentage import Parentage
from gpformulas.readers.pedigrees.renumbered import renumbered_pedigree
from gpformulas.readers.pedigrees.stand_ins import Founders
from gpformulas.readers.tables import MISSING, Table
from gpformulas.readers.values import ALL
from gpformulas.reading import in_parallel
from gpformulas.sources import Source

__all__ = ["Parentage", "read", "renumbered_pedigree"]

_WORDS = "unk|unknown|missing|unbekannt|inconnu|onbekend"
# A word may have others beside it, as in "Unknown sire". With a number it names one individual.
_UNKNOWN = rf"0+|-(1|9+)|9{{4,}}|\*+|u{{3,}}|x{{2,}}|([^0-9]*[ _-])?({_WORDS})([ _-][^0-9]*)?"


def read(source: Source[PedigreeOptions]) -> Parentage:
    """Read id, sire and dam. A parent with no row is added as a founder; groups become unknown."""
    table, stated = table_of(source), source.options
    if not (stated.id or stated.sire or stated.dam) and (pedigree := renumbered_pedigree(table)):
        table = replace(table, key=table.columns[9 if len(table.columns) == 10 else 0])
        layout, parents = "BLUPF90 renumbered pedigree", table.columns[1:3]
        repeated, added = 0, pedigree.ids[:0]
        notes = [f"{table.name} was read as a {layout}."]
    else:
        trios = find_trios(source, table)
        table = replace(table, key=trios.columns[0])
        layout, parents, notes = "pedigree", trios.columns[1:], list(trios.notes)
        pedigree, listed, repeated = _numbered(trios, table, stated)
        added = pedigree.ids[listed:]
        pedigree = _without_stand_ins(pedigree, listed, source, plants=trios.plants)
        added = added[~added.isin(pedigree.groups)]
    require_same_spelling(source, pedigree.ids)
    if repeated:
        notes.append(f"{table.name}: {counted(repeated, 'repeated row')} counted once.")
    if len(added):
        notes.append(
            f"{table.name}: {counted(len(added), 'parent')} with no row "
            f"({listing(added, 3)}) added with unknown parents."
        )
    if groups := len(pedigree.groups):
        notes.append(
            f"{table.name}: {counted(groups, 'unknown-parent group')} "
            f"({listing(pedigree.groups, 3)}) treated as unknown parents."
        )
    rows = len(pedigree.ids) - len(added)
    left_out = {"repeated": repeated, "of groups or codes": len(table) - rows - repeated}
    record_table(
        source,
        table,
        layout,
        values=parents,
        rows=rows,
        left_out=left_out,
        missing=pedigree.groups[:9],
        notes=notes,
    )
    return pedigree


def _numbered(trios: Trios, table: Table, stated: PedigreeOptions) -> tuple[Parentage, int, int]:
    """The pedigree without what is spelt as no individual, its own rows, and the repeated ones."""
    ids = trios.ids
    first = first_rows(ids)
    pairs = np.stack(in_parallel(lambda parents: positions(parents, ids), trios.parents))
    # A row such as "0,0,0" or "-3,0,0" only declares the code for unknown, or a group.
    is_declared = is_group(ids) | _matching(ids, stated.unknown)
    groups = ids[is_declared]
    selves = np.flatnonzero(pairs[0] == first)
    is_declared[selves] |= _is_unknown(ids[selves])
    absent = pairs < 0
    if is_declared.any():
        pairs[is_declared[pairs]] = -1

    named = trios.parents[0][absent[0]].append(trios.parents[1][absent[1]])
    founders, others = _founders(named.unique(), stated)
    if doubt := lookalikes(founders, ids[~is_declared] if len(groups) else ids):
        raise InputError(
            f"{table.name}: some parents have no row, but {doubt} "
            "If they are not, give each such parent a row of its own."
        )
    found = positions(named, founders)
    pairs[absent] = np.where(found < 0, -1, found + len(ids))
    is_repeated = first != np.arange(len(ids))
    if is_repeated.any():
        _require_agreement(table, ids, first, pairs)

    sire, dam = np.pad(pairs, ((0, 0), (0, len(founders))), constant_values=-1)
    everyone = ids.append(founders) if len(founders) else ids
    left_out = np.pad(is_declared | is_repeated, (0, len(founders)))
    pedigree = Parentage(table.name, everyone, sire, dam, groups.append(others).unique())
    return pedigree.without(left_out), len(ids) - int(left_out.sum()), int(is_repeated.sum())


def _founders(names: Ids, stated: PedigreeOptions) -> tuple[Ids, Ids]:
    """Of the parents with no row, the individuals and the groups. The rest mean unknown."""
    is_real = _matching(names, [name for name in stated.real if name != ALL])
    is_code = _is_unknown(names) & ~is_real
    group = (is_group(names) | _matching(names, stated.unknown)) & ~is_code
    return names[~(is_code | group)], names[group]


def _without_stand_ins(
    pedigree: Parentage, listed: int, source: Source[PedigreeOptions], *, plants: bool
) -> Parentage:
    if ALL in source.options.real:
        return pedigree

    def are_known(ids: Ids) -> Mask:
        found = np.zeros(len(ids), bool)
        for known in known_ids(source):
            found |= positions(ids, known) >= 0
        return found

    real = _matching(pedigree.ids, source.options.real)
    founders = Founders(pedigree, listed, real, are_known, plants=plants)
    if doubt := founders.doubt():
        names, why = doubt
        unknown = " ".join(source.option("unknown", name) for name in names[:4])
        raise InputError(
            f"{pedigree.name}: {listing(names, 4)} may stand for an unknown parent or a parent "
            f"group, being {why}. If so, add {unknown}{' and so on' * (len(names) > 4)}, where a * "
            f"stands for any characters. If every parent is real, add {source.option('real', ALL)}."
        )
    groups = pedigree.groups.append(pedigree.ids[founders.groups])
    return replace(pedigree.without(founders.groups), groups=groups)


def _matching(ids: Ids, patterns: Sequence[str]) -> Mask:
    """A pattern is an id, in which a * beside other characters stands for anything."""
    if not patterns:
        return np.zeros(len(ids), bool)
    escaped = (re.escape(pattern).replace(r"\ ", " ") for pattern in patterns)
    wild = (each if each == r"\*" else each.replace(r"\*", ".*") for each in escaped)
    return np.array(ids.str.fullmatch(f"(?:{'|'.join(wild)})"))


def _is_unknown(ids: Ids) -> Mask:
    lower = ids.str.lower()
    return np.array(lower.isin(MISSING) | lower.str.fullmatch(_UNKNOWN))


def _require_agreement(table: Table, ids: Ids, first: Positions, pairs: Positions) -> None:
    differing = np.flatnonzero((pairs != pairs[:, first]).any(axis=0))
    if len(differing):
        row = differing[0]
        raise InputError(
            f"{table.where(row)}: {ids[row]} is already at {table.line(first[row])}, with other "
            "parents. Keep the row that is right."
        )
