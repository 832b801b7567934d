"""The read step: from the options to one `AuditData` for each trait and cut-off."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from gpformulas.array_types import Floats
from gpformulas.errors import InputError, option
from gpformulas.reading import Reading
from gpformulas.studies.audit.data import Accounting, AuditData, BaseAnimals, Tolerances
from gpformulas.studies.audit.read import information, relatives
from gpformulas.studies.audit.read.columns import OtherValues
from gpformulas.studies.audit.read.groups import birth_years, group_columns
from gpformulas.studies.audit.read.joining import Joined, NothingToAuditError, join
from gpformulas.studies.audit.read.kinds import as_ebvs
from gpformulas.studies.audit.read.pairs import Pair, pairs_of
from gpformulas.studies.audit.read.scales import scales
from gpformulas.studies.audit.read.variance import require_fitting_variance


def read_traits(reading: Reading, *, names_are_models: bool = False) -> list[AuditData]:
    """A trait with nothing to say gets a note, unless that leaves none, or a model with none."""
    found, refusals = [], {}
    for pair in pairs_of(reading, names_are_models=names_are_models):
        try:
            found.append(_read(pair))
        except NothingToAuditError as error:
            refusals[pair.settings] = error
    for settings, why in refusals.items():
        if names_are_models and all(data.cutoff != settings.cutoff for data in found):
            raise InputError(f"{settings.cutoff}: {why}")
        if not found:
            raise InputError(str(why))
        reading.note(f"{settings.label} was not audited. {why}")
    _require_own_columns(found)
    for data in found:
        require_fitting_variance(data)
    return found


def _read(pair: Pair) -> AuditData:
    pair = replace(pair, partial=as_ebvs(pair.partial, pair), whole=as_ebvs(pair.whole, pair))
    joined = join(pair)
    if (weights := information.weights(pair, joined)) is not None:
        joined, weights = joined.keeping(weights > 0, "no weight above 0"), weights[weights > 0]
    others = OtherValues(pair, joined)
    settings, ids = replace(pair.settings, **others.columns_read), joined.focal_ids.rename("id")
    runs = {
        "partial": joined.partial[joined.focal] - joined.base_shift,
        "whole": joined.whole[joined.focal],
    }
    learnt = information.read(pair, joined)
    doubt = information.why_phenotypes_cannot_judge(pair, joined)
    groups = group_columns(ids, pair)
    focal_relatives = relatives.among(ids, "focal", pair)
    known = scales(settings, others.all_phenotypes, focal_relatives)
    years = birth_years(joined, pair)
    parents = relatives.parents(ids, pair)
    base = None
    if joined.base is not None:
        change = joined.whole[joined.base] - joined.partial[joined.base]
        base = BaseAnimals(change, relatives.among(joined.ids[joined.base], "base", pair))
    return AuditData(
        name=str(settings.name),
        cutoff=settings.cutoff,
        focal=pd.DataFrame(runs | others.values, index=ids),
        groups=groups,
        populations=None if years is None else _focal_years(years[joined.focal], groups),
        cohorts=None if years is None else _cohorts(years, joined),
        weights=weights,
        pedigree_whole_ebv=others.pedigree_whole,
        phenotypes_on_scale=not settings.is_threshold and not known.may_be_threshold,
        phenotypes_can_judge=doubt is None,
        reliabilities=learnt.reliabilities,
        standard_errors=learnt.standard_errors,
        relatives=focal_relatives,
        parents=parents,
        genomic=parents is None or relatives.uses_markers(pair, joined, parents),
        base=base,
        common_base=settings.same_base or base is not None,
        numbers=known.numbers,
        own_variance=bool(settings.var_g_focal),
        tolerances=Tolerances(settings.slope_low, settings.slope_high, settings.bias_tolerance),
        accounting=Accounting(
            partial_name=pair.partial.solutions.name,
            whole_name=pair.whole.solutions.name,
            counts=joined.counts,
            missing=joined.missing,
            gain=learnt.gain,
            shift_among_others=joined.shift_among_others,
            scale_among_others=joined.scale_among_others,
            base_shift=None if joined.base is None else joined.base_shift,
            notes=[*joined.notes, *others.notes, *known.notes, *filter(None, [doubt])],
        ),
        settings=settings,
    )


def _focal_years(years: Floats, groups: pd.DataFrame) -> pd.DataFrame | None:
    """Birth years are populations to centre within, unless the groups already part them."""
    column = pd.Series(years, groups.index).fillna(-1)
    if any(column.groupby(each.array).nunique().max() == 1 for _, each in groups.items()):
        return None
    return column.to_frame("birth year")


def _cohorts(years: Floats, joined: Joined) -> pd.DataFrame:
    runs = {"partial": joined.partial - joined.base_shift, "whole": joined.whole}
    return pd.DataFrame({"year": years, **runs}).dropna()


def _require_own_columns(traits: Sequence[AuditData]) -> None:
    """One trait's true values or phenotypes must not pass for another's."""
    for setting, chooser in (("true", "true_column"), ("phenotypes", "phenotype_column")):
        owners: dict[tuple[object, str], str | None] = {}
        for settings in (each.settings for each in traits):
            source, column = getattr(settings, setting), getattr(settings, chooser)
            place = (source and (source.path or id(source.given)), column)
            if source and owners.setdefault(place, settings.name) != settings.name:
                raise InputError(
                    f"{option(setting)} has one column, {column}, for both {owners[place]} and "
                    f"{settings.name}. Give it for one trait alone, as in "
                    f"{option(setting, 'FILE', key=str(owners[place]))}."
                )
