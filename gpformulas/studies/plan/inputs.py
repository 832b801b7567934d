"""From what the user gave to a plan's inputs. Nothing that was not given gets a value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gpformulas.errors import InputError, listing, option, spelt, suggestion
from gpformulas.options import settings_of
from gpformulas.options.checking import checked
from gpformulas.parameters import Parameter
from gpformulas.registry import formulas
from gpformulas.studies.binding import needed
from gpformulas.studies.forecast import FITTED_FORMULA, FITTED_TO
from gpformulas.studies.plan import offered, plan
from gpformulas.studies.population_formulas import Linked

USUAL_ESTIMATOR = "me_goddard2011"  # The middle one of those that we ship.


@dataclass(frozen=True)
class RecordKind:
    """What one record is, and the formula for its heritability."""

    label: str
    formula: str
    needs: tuple[str, ...]
    counts: tuple[str, ...] = ()
    """The inputs whose product is the number of phenotypes behind a record."""
    optional: tuple[str, ...] = ()
    fault: str = ""

    @property
    def inputs(self) -> tuple[str, ...]:
        return *self.needs, *self.counts, *self.optional


SINGLE, REPEATED, TRIAL, BINARY = KINDS = (
    RecordKind("One record", "", ("h2",)),
    RecordKind(
        "Repeated records",
        "h2_mean",
        ("h2", "t"),
        ("n",),
        fault="The repeatability cannot be below the heritability.",
    ),
    RecordKind(
        "Trial plots",
        "h2_line_mean",
        ("var_g", "var_ge", "var_e"),
        ("environments", "replicates"),
        fault="The variances cannot all be 0.",
    ),
    RecordKind(
        "Binary (0/1)",
        "h2_observed",
        ("h2", "K"),
        optional=("P",),
        fault="Cases are so over-sampled that the heritability of the 0/1 records would pass 1.",
    ),
)

CALIBRATION = ("r_other", "N_other", "h2_other")
FIT = ("fitted_to", "N_fitted", "h2_fitted", "growth", "ceiling", "margin")
GENOME = ("Ne", "morgans", "k")
#: For each kind of parent: its share selected, its interval, and its interval with genomics.
SEXES = tuple((f"p_{s}", f"interval_{s}", f"genomic_interval_{s}") for s in ("male", "female"))
LINES = (("p", "cycle", "genomic_cycle"),)
CROSSES = ("crosses", "h2_cross")

_ANIMAL_EXAMPLE = {
    "N": 5000, "target": 0.7, "baseline": 0.4, "M": 50_000, "h2": 0.3, "n": 1, "t": 0.5, "K": 0.1,
    "Ne": 100, "morgans": 30, "k": 30, "cost_genotype": 30, "cost_phenotype": 20,
    "candidates": 500, "years": 5, "budget": 325_000, "cost_cheap": 15, "q": 0.9, "sd_g": 10,
    "p_male": 0.05, "p_female": 0.5, "interval_male": 4, "interval_female": 4,
    "genomic_interval_male": 2.5,
}  # fmt: skip
_PLANT_EXAMPLE = {
    "N": 400, "target": 0.8, "M": 5000, "crosses": 8, "h2": 0.3, "K": 0.1,
    "var_g": 0.5, "var_ge": 0.4, "var_e": 1,
    "environments": 3, "replicates": 2, "ge_inherited": 1, "Ne": 15,
    "morgans": 16, "k": 10, "cost_genotype": 20,
    "cost_phenotype": 25, "cost_environment": 2000, "candidates": 500, "years": 3,
    "budget": 104_000, "cost_cheap": 8, "q": 0.9, "sd_g": 0.7, "accuracy_today": 0.8, "p": 0.1,
    "cycle": 5, "genomic_cycle": 3,
}  # fmt: skip


@dataclass(frozen=True)
class PlanInputs:
    """`values` has only what is known. A choice is there as its entry in `choices`."""

    values: dict[str, Any]
    choices: dict[str, list[str]]
    for_plants: bool
    is_example: bool
    notes: list[str]

    @property
    def parents(self) -> tuple[tuple[str, str, str], ...]:
        return LINES if self.for_plants else SEXES

    @property
    def individuals(self) -> str:
        """What N counts, in a sentence."""
        return "lines" if self.for_plants else "records"


def numbers() -> dict[str, Parameter]:
    """Every number of a plan. A formula's own is named like `de_los_campos.b`."""
    found: dict[str, Parameter] = {
        name: setting.option
        for name, setting in settings_of(plan.function).items()
        if setting.kind is float and name != "L"
    }
    for each in [*offered.explored(), *offered.estimators()]:
        found |= {f"{each.name}.{argument.name}": argument.parameter for argument in each.own}
    return found


def settled(stated: Mapping[str, Any]) -> PlanInputs:
    """Refuses what contradicts itself."""
    notes: list[str] = []
    given = _respelt({name: value for name, value in stated.items() if value is not None})
    for_plants = _is_for_plants(given, given.pop("plants", False))
    if is_example := not given:
        given = _example(for_plants)
    values = _forecast(given.pop("from_", None), given.pop("trait", None)) | given
    if "L" in values:
        if "morgans" in values or "k" not in values:
            raise InputError("L is one chromosome's length: give it with k, in place of morgans.")
        values["morgans"] = values.pop("L") * values["k"]

    leaders, estimators = offered.leaders(), offered.estimators()
    preferred = [FITTED_FORMULA]
    # Markers that are given must count; but a given Me was fitted for the usual formula.
    if "M" in values and not is_example and ("r_other" in values or "Me" not in values):
        preferred = [each.name for each in leaders if each.uses("M")] + preferred
    elif "fitted_to" in values and not needed(FITTED_FORMULA, "The forecast", notes):
        values = {name: value for name, value in values.items() if name not in ("Me", *FIT)}
    values["formula"] = _chosen("formula", values.get("formula"), preferred, leaders)
    values["estimator"] = _chosen(
        "estimator", values.get("estimator"), [USUAL_ESTIMATOR], estimators
    )
    values["record"] = values.get("record") or _record_kind(values).label
    choices = {
        "formula": offered.titles(leaders),
        "estimator": offered.titles(estimators),
        "record": [kind.label for kind in KINDS],
        "fitted_to": list(FITTED_TO),
    }
    return PlanInputs(values, choices, for_plants, is_example, notes)


def _respelt(given: dict[str, Any]) -> dict[str, Any]:
    """The formulas' own inputs, which the declaration does not know, under their names."""
    known, found = numbers(), {}
    for word, value in given.items():
        name = word if word in plan.settings else spelt(word, known)
        if name is None:
            raise InputError(f"A plan has no input {word}.{suggestion(word, known)}")
        if name in found:
            raise InputError(f"{name} is given twice. Keep one of its values.")
        if name not in plan.settings and not known[name].holds(value):
            raise InputError(f"{name} must be {known[name].allowed}, but is {value:g}.")
        found[name] = value
    return found


def _is_for_plants(given: Mapping[str, Any], asked: bool) -> bool:
    sexed = [name for names in SEXES for name in names if name in given]
    of_lines = ["plants"] * asked + [name for name in (*LINES[0], *CROSSES) if name in given]
    if sexed and of_lines:
        raise InputError(
            f"{option(sexed[0])} is for animals, but {option(of_lines[0])} is for plants. "
            "Keep one kind."
        )
    return bool(of_lines) or (not sexed and any(name in given for name in TRIAL.needs))


def _example(for_plants: bool) -> dict[str, Any]:
    own = {
        f"{each.name}.{argument.name}": each.formula.example.get(argument.name)
        for each in [*offered.explored(), *offered.estimators()]
        for argument in each.own
        if argument.default is None
    }
    usual = _PLANT_EXAMPLE if for_plants else _ANIMAL_EXAMPLE
    record = {"record": (TRIAL if for_plants else REPEATED).label}
    return {name: value for name, value in (own | usual | record).items() if value is not None}


def _forecast(saved: dict[str, dict[str, Any]] | None, trait: str | None) -> dict[str, Any]:
    if saved is None:
        if trait is not None:
            raise InputError(f"{option('trait')} picks a forecast, so it needs {option('from_')}.")
        return {}
    names = list(saved)
    name = spelt(trait, names) if trait else names[0] if len(names) == 1 else None
    if name is None:
        raise InputError(
            f"The workbook has forecasts for {listing(names, 20)}. "
            f"Pick one, as in {option('trait', names[0])}."
        )
    return {key: checked(plan.settings[key], value) for key, value in saved[name].items()}


def _chosen(name: str, wanted: str | None, preferred: list[str], options: list[Linked]) -> str:
    """The title of the formula that is wanted, by its name or by its title."""
    titles = dict(zip((each.name for each in options), offered.titles(options), strict=True))
    if not titles:
        raise InputError(f"The planner needs a {name}, but every one is blocked.")
    if wanted is None:
        return next(titles[each] for each in [*preferred, *titles] if each in titles)
    if wanted not in titles and (title := spelt(wanted, titles.values())):
        return title
    if (found := formulas.find(wanted).name) not in titles:
        raise InputError(f"{name} must be one of {', '.join(titles)}, but is {wanted}.")
    return titles[found]


def _record_kind(given: Mapping[str, Any]) -> RecordKind:
    named = {kind: [n for n in kind.inputs if n in given and n != "h2"] for kind in KINDS}
    kinds = [kind for kind, names in named.items() if names]
    if kinds[1:]:
        first, second = (f"{named[kind][0]} is for {kind.label.lower()}" for kind in kinds[:2])
        raise InputError(f"A record is of one kind, but {first} and {second}.")
    return kinds[0] if kinds else SINGLE
