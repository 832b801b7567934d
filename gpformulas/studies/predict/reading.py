"""Everything is read and refused here, before the long work starts."""

from dataclasses import dataclass

from gpformulas import memory
from gpformulas.errors import InputError, counted
from gpformulas.reading import Reading
from gpformulas.studies.models import GeneticModel, read_one_model
from gpformulas.studies.trait_records import RecordedTraits, TraitRecords

MOST_PREDICTED = 1_000_000


@dataclass(frozen=True)
class PredictionJob:
    recorded: RecordedTraits
    model: GeneticModel
    traits: list[TraitRecords]


def read(reading: Reading) -> PredictionJob:
    recorded = RecordedTraits(reading, [model := read_one_model(reading)])
    traits = recorded.traits()
    if favourable := reading["favourable"]:
        favourable.require_among(recorded.phenotypes.traits, "favourable", "traits")
    side, everyone = recorded.require_room(traits), len(model.ids)
    if everyone > MOST_PREDICTED:
        raise InputError(
            f"At most {MOST_PREDICTED:,} individuals can be predicted, but {model.source} has "
            f"{everyone:,}. Leave out the generations that you will not select from."
        )
    # In 8-byte numbers: the equations, everyone's relationships to those recorded, and the result.
    needed = 8 * (4 * side**2 + everyone * (len(recorded.ids) + 20 * len(traits)))
    memory.require(needed, f"Predicting {counted(everyone, 'individual')}")
    return PredictionJob(recorded, model, traits)
