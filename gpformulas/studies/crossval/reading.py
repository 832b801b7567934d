"""Everything is read, split and refused here, before the long work starts."""

from collections import Counter
from dataclasses import dataclass, replace

from gpformulas import memory
from gpformulas.errors import InputError, counted, listing, option
from gpformulas.reading import Reading
from gpformulas.studies.crossval.external import Predictions, read_predictions
from gpformulas.studies.crossval.outcomes import FAMILY_MEAN
from gpformulas.studies.crossval.scheme import NEW_ENVIRONMENT, NEW_LINES, SPARSE_TESTING, Scheme
from gpformulas.studies.crossval.traits import Trait, split_traits
from gpformulas.studies.models import model_name, read_models
from gpformulas.studies.trait_records import RecordedTraits

_WAYS = {NEW_ENVIRONMENT: "leaving each out", SPARSE_TESTING: "folds of lines in environments"}


@dataclass(frozen=True)
class ValidationJob:
    """`splits` says in words how the test sets were chosen."""

    recorded: RecordedTraits
    traits: list[Trait]
    others: list[Predictions]
    seed: int
    splits: str
    markers: list[int]


def read(reading: Reading) -> ValidationJob:
    scheme, family = reading.build(Scheme), reading["family"]
    models, files = read_models(reading), reading.sources("predictions")
    recorded = RecordedTraits(
        reading, models, [column for column in (family, scheme.column) if column]
    )
    _require_distinct([model.name for model in models] + list(map(model_name, files)), family)
    markers = sorted(set(reading["markers"]))
    if markers and not (models and models[0].markers):
        raise InputError(
            f"{option('markers', markers[0])} needs {option('genotypes')}, without "
            f"{option('single_step', True)}."
        )
    if recorded.effects.random and not models:
        raise InputError(
            f"A random effect is fitted beside a model of ours. Give {option('genotypes')} or "
            f"{option('pedigree')}, or leave {option('random', recorded.effects.random[0])} out."
        )
    if files and recorded.effects.environment:
        # Another program's value for a line can be tested only against all of that line's records.
        scheme = replace(scheme, test=(NEW_LINES,))
    traits = split_traits(recorded, scheme, family)
    others = [read_predictions(file, recorded) for file in files]
    if leader := _sets_the_splits(others, traits[0], scheme, has_models=bool(models)):
        traits = [replace(each, splits=leader.splits(each)) for each in traits]
    _require_room(recorded, traits, len(others))
    splits = f"the test sets of {leader.source}" if leader else str(scheme)
    if traits[0].kinds != [NEW_LINES]:
        splits = "; ".join(f"{kind} by {_WAYS.get(kind, splits)}" for kind in traits[0].kinds)
    return ValidationJob(recorded, traits, others, scheme.seed, splits, markers)


def _require_distinct(names: list[str], family: str | None) -> None:
    if not names:
        raise InputError(
            f"There is no model to test. Give {option('genotypes')}, {option('pedigree')}, "
            f"{option('relationships')} or {option('predictions')}."
        )
    name, count = Counter(names + [FAMILY_MEAN] * bool(family)).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"{count} models would be called {name}. Name each, as in "
            f"{option('relationships', 'FILE', key='NAME')}."
        )


def _sets_the_splits(
    others: list[Predictions], trait: Trait, scheme: Scheme, *, has_models: bool
) -> Predictions | None:
    """The other software's file, if its test sets are the ones to compare all models on."""
    for other in others:
        if other.is_by_split and scheme.chosen:
            raise InputError(
                f"{other.source} predicts some individuals in several splits, so only its own "
                f"splits can be used. Leave out {listing(map(option, scheme.chosen))}."
            )
    if not others or scheme.chosen:
        return None
    first = max(others, key=lambda other: (other.is_by_split, other.labels is not None))
    if has_models and first.labels is not None and first.labels.str.fullmatch(r"(19|20)\d\d").all():
        raise InputError(
            f"The splits of {first.source} are years. Say how it was trained, so that the other "
            f"models get the same records: {option('forward', 'COLUMN')} if on earlier years only, "
            f"or else {option('folds', 'COLUMN')}, with the phenotypes' column of years."
        )
    # Ours can be tested on the same individuals only if enough others are left to train on.
    leaves_enough = first.share_covered(trait) <= 0.5
    return first if first.labels is not None or not has_models or leaves_enough else None


def _require_room(recorded: RecordedTraits, traits: list[Trait], others: int) -> None:
    individuals, models = len(recorded.ids), len(recorded.models)
    side = recorded.require_room(traits) if models else 0
    splits = max(len(trait.splits) for trait in traits)
    tested = sum(len(split.test) for trait in traits for split in trait.splits)
    # In 8-byte numbers: two models' matrices and a decomposition with its workspace; the splits'
    # columns of phenotypes; and each prediction at every node of the search and in the report.
    fitting = side * (3.2 * side + 12 * splits) + min(models, 2) * individuals**2
    needed = 8 * (fitting + 25 * tested * (models + others))
    job = f"Cross-validation of {counted(individuals, 'individual')} in {counted(splits, 'split')}"
    memory.require(needed, job, "Use fewer individuals or splits")
