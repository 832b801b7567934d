"""ASReml: the .sln file, with term, level, solution and standard error."""

import re
from dataclasses import replace

import numpy as np

from gpformulas.errors import InputError, listing
from gpformulas.readers.evidence import known_ids
from gpformulas.readers.ids import Ids, as_ids, positions, shapes
from gpformulas.readers.solutions.families import pedigree_beside
from gpformulas.readers.solutions.file import RunFile, sizes
from gpformulas.readers.solutions.run import Solutions
from gpformulas.readers.tables import Table
from gpformulas.readers.values import ALL

_RESERVED_TERMS = ("mu", "mv_estimates", "Trait", "Tr")


def recognises(table: Table) -> bool:
    if table.has_header:
        return bool(table.find("Model_Term") and table.find("Level"))
    named = table.path is not None and ".sln" in table.path.suffixes
    return len(table.columns) >= 4 and (named or "mu" in table.head().text(0))


def read(file: RunFile) -> Solutions:
    table = file.table
    table.require_columns(4, "an ASReml .sln file")
    counts = table.text(0).value_counts()
    # A term with one level is a covariate.
    likely = [str(t) for t, levels in counts.items() if levels > 1 and t not in _RESERVED_TERMS]
    terms = file.choose_effects(sizes(table.text(0)), likely)
    table = table.take(np.array(table.text(0).isin(terms)))
    levels = table.text(1)
    # In a term such as Trait.animal, the level is the trait's number, a dot and the id.
    crossed = all("." in re.sub(r"\(.*?\)", "", term) for term in terms)
    ids, traits = table.ids(1), None
    if crossed and levels.str.match(r"\d+\.").all():
        ids = _unpadded(as_ids(levels.str.replace(r"^\d+\.", "", regex=True), table.name), file)
        traits = levels.str.replace(r"\..*", "", regex=True)
    solutions = file.holding(table).stacked(
        ids,
        2,
        trait=traits,
        effect=0,
        effects=terms,
        standard_error=3,
        advice="ASReml cuts long ids short; !SLNFORM writes them in full.",
    )
    _require_no_groups(solutions.ids, file)
    return replace(solutions, layout=f"ASReml .sln, term {listing(terms)}", ids_from="Level")


def _unpadded(ids: Ids, file: RunFile) -> Ids:
    """ASReml writes animal 81 as 1.081. The zeros go if another input lacks them."""
    padded = ids[ids.str.fullmatch("0+[1-9][0-9]*")].unique()
    bare, stated = padded.str.lstrip("0"), file.source.options.zeros
    if padded.empty or stated == "keep" or (positions(bare, ids) >= 0).any():
        return ids
    if stated or any(
        (positions(bare, known) >= 0).any() and (positions(padded, known) < 0).all()
        for known in known_ids(file.source)
    ):
        return ids.where(~ids.isin(padded), ids.str.lstrip("0"))
    return ids


def _require_no_groups(ids: Ids, file: RunFile) -> None:
    """Under !GROUPS the first levels are groups. That matters if all levels are to be used."""
    source = file.source
    uses_all = any(isinstance(o.given, str) and o.given.lower() == ALL for o in source.others())
    if source.options.groups is not None or not uses_all or pedigree_beside(source):
        return
    kinds = shapes(ids)
    first = int(np.argmax(kinds == kinds[-1]))
    if 0 < first < len(ids) / 10 and (kinds[first:] == kinds[-1]).all():
        raise InputError(
            f"{source.name} starts with {listing(ids[:first], 4)}, spelt unlike its other levels. "
            f"If these are parent groups, give the pedigree or {source.option('groups', first)}; "
            f"if they are animals, add {source.option('groups', 0)}."
        )
