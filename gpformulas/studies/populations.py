"""Each individual's population, and the heritabilities and genetic correlations given for them."""

from dataclasses import dataclass

import numpy as np

from gpformulas.array_types import Floats, Positions
from gpformulas.errors import InputError, counted, listing, option, suggestion
from gpformulas.genetics.reliability import PopulationModel
from gpformulas.matrices import is_semidefinite
from gpformulas.options import ByName
from gpformulas.readers.ids import Ids, as_ids, positions, require_present, require_unique
from gpformulas.readers.tables import MISSING, Table
from gpformulas.readers.tables.words import spellings
from gpformulas.studies.roles import Roles

_COLUMN = spellings("population pop breed group")
# With fewer, a population's own allele frequencies are too rough to centre on.
_FEW = 30


@dataclass(frozen=True)
class Populations:
    """`number` is each individual's place in `names`, or one past them if it has none in use."""

    names: list[str]
    number: Positions
    notes: list[str]

    @classmethod
    def one(cls, individuals: int) -> "Populations":
        return cls(["all"], np.zeros(individuals, np.intp), [])


def read_populations(table: Table, ids: Ids, needed: Positions) -> Populations:
    """The populations of the individuals at `needed`, with any others that belong to them."""
    key = table.id_column()
    others = [name for name in table.columns if name != key]
    column = table.find(*_COLUMN) or (others[0] if len(others) == 1 else None)
    if column is None or column == key:
        raise InputError(
            f"{table.name} has the columns {listing(table.columns)}. "
            "Expected one of ids and one named population."
        )
    listed, labels = table.ids(key), table.ids(column, allow_empty=True)
    require_unique(listed, table.where)
    names = labels_of(ids[needed], table, column, "population").unique().sort_values()
    found = positions(ids, listed)
    number = np.where(found >= 0, positions(labels, names)[found], -1)
    number[number < 0] = len(names)
    notes = [*table.notes, *_check_sizes(list(names), np.bincount(number), table.name)]
    return Populations(list(names), number, notes)


def labels_of(ids: Ids, table: Table, column: str, meaning: str) -> Ids:
    """What a table of individuals has for each of these, none of whom may lack it."""
    listed = table.ids(table.id_column())
    rows = require_present(ids, listed, "individual", table.name)
    labels = table.ids(column, allow_empty=True)[rows]
    if len(blank := rows[labels.str.lower().isin(MISSING)]):
        raise InputError(f"{table.where(blank[0])}: {listed[blank[0]]} has no {meaning}.")
    return labels


def _check_sizes(names: list[str], sizes: Positions, place: str) -> list[str]:
    described = dict(zip(names, sizes, strict=False))
    if lone := [name for name, size in described.items() if size == 1]:
        raise InputError(
            f"{place} has only one individual in {listing(lone)}, but a population needs several. "
            "Check the spelling, or put it with its nearest population."
        )
    few = [f"{name} ({size})" for name, size in described.items() if size < _FEW]
    note = f"Few individuals stand for {listing(few)}, so the accuracies there are rough."
    return [note] if few else []


def model_of(
    populations: Populations, roles: Roles, h2: ByName[float], rg: ByName[float] | None
) -> PopulationModel:
    reference, candidates = (populations.number[r] for r in (roles.reference, roles.candidates))
    heritabilities = _heritabilities(h2, populations.names, np.unique(reference))
    correlations = _correlations(rg or ByName(), populations.names)
    return PopulationModel(reference, candidates, heritabilities, correlations)


def _heritabilities(h2: ByName[float], names: list[str], with_records: Positions) -> Floats:
    values = np.full(len(names), h2.get("", np.nan))
    for name in h2.names:
        values[_place(name, names, "h2")] = h2[name]
    if lacking := [names[number] for number in with_records if np.isnan(values[number])]:
        example = option("h2", 0.3, key=lacking[0])
        raise InputError(f"No h2 is given for {listing(lacking)}. Add {example}.")
    return values


def _correlations(rg: ByName[float], names: list[str]) -> Floats:
    if len(names) == 1 and rg:
        raise InputError(
            f"rg is given, but there is only one population. Add {option('populations')}."
        )
    matrix = np.where(np.eye(len(names)), 1.0, rg.get("", np.nan))
    for pair in rg.names:
        if pair.count(":") != 1:
            raise InputError(f"rg must name two populations, as in A:B=0.6, but names {pair}.")
        one, other = (_place(name, names, "rg") for name in pair.split(":"))
        if abs(matrix[one, other] - rg[pair]) > 1e-9:
            raise InputError(
                f"rg of {names[one]} and {names[other]} cannot be both {matrix[one, other]:g} and "
                f"{rg[pair]:g}."
            )
        matrix[one, other] = matrix[other, one] = rg[pair]
    if lacking := [f"{names[a]}:{names[b]}" for a, b in np.argwhere(np.isnan(np.triu(matrix)))]:
        raise InputError(
            f"No genetic correlation is given for {counted(len(lacking), 'pair')} of populations: "
            f"{listing(lacking)}. Add {option('rg', 0.6, key=lacking[0])}, or one for every pair."
        )
    if not is_semidefinite(matrix):
        raise InputError(
            f"The genetic correlations among {listing(names)} cannot hold together: "
            "their matrix is not positive semi-definite."
        )
    return matrix


def _place(given: str, names: list[str], setting: str) -> int:
    name = as_ids([given], setting)[0]
    if name not in names:
        known = f"The populations in use are {listing(names)}.{suggestion(name, names)}"
        raise InputError(
            f"{setting} names the population {name}. "
            + (f"Add {option('populations')} to say who is in it." if names == ["all"] else known)
        )
    return names.index(name)
