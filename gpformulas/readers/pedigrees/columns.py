"""Which columns hold the ids and the parents. Those of parents hold the pedigree's own ids."""

import re
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gpformulas.errors import InputError, counted, listing
from gpformulas.inputs.solutions import PedigreeOptions
from gpformulas.readers.evidence import keyed_table, known_ids
from gpformulas.readers.ids import Ids, positions
from gpformulas.readers.tables import ID, MISSING, Table, fold
from gpformulas.readers.tables.words import DAM, FRACTION, ROW_NUMBERS, SIRE
from gpformulas.reading import in_parallel
from gpformulas.sources import Source

_ROLES = {"sire": SIRE, "dam": DAM}
_NO_PARENT = (*MISSING, "0")
_COLUMNS_JUDGED = 60


@dataclass(frozen=True, eq=False)
class Trios:
    """Each row's id, sire and dam as they are written, and the three columns' names."""

    ids: Ids
    parents: tuple[Ids, Ids]
    columns: list[str]
    notes: tuple[str, ...] = ()
    plants: bool = False
    """That the file gives each type of cross, so that selfing and reciprocal crosses are meant."""


def find_trios(source: Source[PedigreeOptions], table: Table) -> Trios:
    stated = {role: getattr(source.options, role) for role in _ROLES}
    headed = {
        role: [table.column(column)] if column else _headed(table, role)
        for role, column in stated.items()
    }
    if not (table.has_header and all(headed.values())):
        return _by_position(source, table, headed)
    # A parents' column holds ids of the other inputs too, and is no rival for the id column.
    others = [
        n for n, name in enumerate(table.columns) if not any(name in h for h in headed.values())
    ]
    if not others:
        raise _not_found(source, table)
    rest = table.only(*others)
    own = keyed_table(source, rest).id_column()
    ids = table.ids(own)
    sire, dam = (_best(source, table, ids, role, columns) for role, columns in headed.items())
    trios = Trios(ids, _parents(table, sire, dam), [own, sire, dam])
    return _by_type_of_cross(_through_other_names(trios, rest), table)


def _headed(table: Table, role: str) -> list[str]:
    """The columns that name this parent and no other: "Sire tag", but not "Sire of dam"."""

    def roles(header: str) -> list[str]:
        words = re.findall(r"[^\W\d_]+\d*", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
        if fold(header) in (*SIRE, *DAM):
            words = [header]
        return [name for word in words for name, known in _ROLES.items() if fold(word) in known]

    return [name for name in table.columns if table.has_header and roles(name) == [role]]


def _best(
    source: Source[PedigreeOptions], table: Table, ids: Ids, role: str, columns: list[str]
) -> str:
    """Of a parent's columns, such as its name, id and breed, the one that holds known ids."""
    if len(columns) == 1:
        return columns[0]
    held = {name: _held(table, name, ids) for name in columns}
    if not any(held.values()):
        known = known_ids(source)
        held = {name: sum(_held(table, name, each) for each in known) for name in columns}
    rivals = [name for name in columns if 2 * held[name] >= max(held.values())]
    rivals = [name for name in rivals if fold(name) in _ROLES[role]] or rivals
    # Columns that are the same, or that match nothing and make the same families, are one reading.
    cells = (table.ids(name, allow_empty=True) for name in rivals)
    first, *others = (each if any(held.values()) else each.factorize()[0] for each in cells)
    if all(np.array_equal(first, other) for other in others):
        return rivals[0]
    raise InputError(
        f"{table.name}: {listing(rivals)} could each hold the {role}. Say which does, with "
        f"{' or '.join(source.option(role, name) for name in rivals[:4])}."
    )


def _by_position(
    source: Source[PedigreeOptions], table: Table, headed: dict[str, list[str]]
) -> Trios:
    """Where no header names the parents."""
    stated, width = source.options, len(table.columns)
    is_plink = not table.has_header and table.path is not None and ".fam" in table.path.suffixes
    if width < 3 + is_plink or (table.has_header and any(headed.values())):
        raise _not_found(source, table)
    own, sire, dam = table.columns[is_plink : 3 + is_plink]
    if table.has_header:
        own = keyed_table(source, table).id_column()
        others = [name for name in table.columns[:_COLUMNS_JUDGED] if name != own]
        holding = [name for name in others if _holds_parents(table, name, own)]
        # Of three columns, one parent that shows is enough. Of more, both must.
        if width == 3 and own == table.columns[0] and (holding or _is_blank(table, sire, dam)):
            holding = others
        if len(holding) != 2:
            raise _not_found(source, table)
        sire, dam = holding
    elif width > 3 and not (is_plink or stated.id or stated.sire or stated.dam):
        # A sex or a year may stand before the parents, who then show in a later column.
        fit = all(_holds_parents(table, c, own) or _is_blank(table, c) for c in (sire, dam))
        if not fit and any(_holds_parents(table, c, own) for c in table.columns[3:_COLUMNS_JUDGED]):
            raise _not_found(source, table)
    chosen = zip((stated.id, stated.sire, stated.dam), (own, sire, dam), strict=True)
    columns = [table.column(said or found) for said, found in chosen]
    parents = _parents(table, *columns[1:])
    if len(set(columns)) < 3 or any(each[:2000].str.match(FRACTION).any() for each in parents):
        raise _not_found(source, table)
    note = f"{table.name}: {listing(columns)} were read as id, sire and dam."
    return Trios(table.ids(columns[0]), parents, columns, (note,) * table.has_header)


def _holds_parents(table: Table, column: str, own: str) -> bool:
    """A column of herds or sexes may hold ids too, but then has no founders or holds its own."""
    rows = positions(table.ids(column, allow_empty=True), table.ids(own))
    is_own = rows == np.arange(len(rows))
    return bool((rows >= 0).any() and (rows < 0).any() and not is_own.any())


def _is_blank(table: Table, *columns: str) -> bool:
    return all(table.text(name).str.lower().isin(_NO_PARENT).all() for name in columns)


def _through_other_names(trios: Trios, rest: Table) -> Trios:
    """Parents may be given by name, or by a new number, where another column holds those."""
    keys = [name for name in rest.columns[:_COLUMNS_JUDGED] if fold(name) not in ROW_NUMBERS]
    keys = [n for n in keys if n != trios.columns[0] and rest.may_hold_ids(rest.position(n))]
    # Dates and counts may hold a few parents by chance.
    keys = [name for name in keys if fold(name) in ID or not rest.is_numeric(name)]
    if not keys:
        return trios
    parents = trios.parents[0].append(trios.parents[1]).unique()
    parents = parents[~parents.str.lower().isin(_NO_PARENT)]
    held = {name: np.sum(positions(parents, rest.text(name)) >= 0) for name in keys}
    key = max(keys, key=held.__getitem__)
    if held[key] <= 2 * np.sum(positions(parents, trios.ids) >= 0):
        return trios
    names = rest.text(key)
    shared = names[names.duplicated() & ~trios.ids.duplicated()].intersection(parents)
    if len(shared):
        raise InputError(
            f"{rest.name} gives parents by {key}, but several individuals have the {key} "
            f"{shared[0]}. Give the parents by {trios.columns[0]}."
        )

    def as_ids(cells: Ids) -> Ids:
        rows = positions(cells, names)
        return cells.where((rows < 0) | ~cells.isin(parents), trios.ids[rows])

    note = f"{rest.name}: parents are given by {key}, and were matched through that column."
    return replace(
        trios, parents=(as_ids(trios.parents[0]), as_ids(trios.parents[1])), notes=(note,)
    )


def _by_type_of_cross(trios: Trios, table: Table) -> Trios:
    """Breedbase may give a selfing no male, and an open cross a whole population as its male."""
    if (column := table.find("cross type", "type")) is None:
        return trios
    kind = table.text(column).str.lower()
    if not kind.isin(["biparental", "self", "open"]).any():
        return trios
    male, female = trios.parents
    male = male.where((kind != "self") | ~male.str.lower().isin(MISSING), female)
    is_open = kind.isin(["open", "polycross", "bulk_open"])
    individuals = trios.ids.append([female, male[~is_open]])
    pooled = is_open & ~male.isin(individuals) & ~male.str.lower().isin(MISSING)
    note = (
        f"{table.name}: the male of an open cross is unknown where it is no accession of this "
        f"file ({listing(male[pooled].unique(), 3)})."
    )
    notes = (*trios.notes, *[note] * bool(pooled.any()))
    return replace(trios, parents=(male.where(~pooled, ""), female), notes=notes, plants=True)


def _parents(table: Table, sire: str, dam: str) -> tuple[Ids, Ids]:
    sires, dams = in_parallel(partial(table.ids, allow_empty=True), (sire, dam))
    return sires, dams


def _held(table: Table, column: str, ids: Ids) -> int:
    return int(np.sum(positions(table.ids(column, allow_empty=True).unique(), ids) >= 0))


def _not_found(source: Source[PedigreeOptions], table: Table) -> InputError:
    return InputError(
        f"{table.name} does not look like a pedigree, which has an id, a sire and a dam. It has "
        f"{counted(len(table.columns), 'column')}: {listing(table.columns, 12)}. Say which is "
        f"which, with {listing(map(source.option, ('id', 'sire', 'dam')))}."
    )
