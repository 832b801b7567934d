"""What a formula says about itself."""

import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

from gpformulas.errors import spelt
from gpformulas.parameters import Parameter, Shape

Kind = Literal["closed form", "statistic", "matrix"]


@dataclass(frozen=True)
class Citation:
    """A publication, such as `Citation("VanRaden 2008", "10.3168/jds.2007-0980")`."""

    source: str
    doi: str = ""

    def __str__(self) -> str:
        return f"{self.source}, doi:{self.doi}" if self.doi else self.source


@dataclass(frozen=True)
class Argument:
    """One input of a formula. Its default is a number, an earlier argument's name, or None."""

    name: str
    parameter: Parameter
    shape: Shape = "number"
    default: float | str | None = None

    def __post_init__(self) -> None:
        _check_name(self.name, r"[A-Za-z][A-Za-z0-9_]{0,59}", "letters, digits and _")
        if self.name in ("result", "omitted"):
            raise ValueError(f"{self.name} is reserved for checks; rename the argument")
        if self.shape not in get_args(Shape) or not isinstance(self.parameter, Parameter):
            raise TypeError(f"{self.name} needs a gp.Parameter and a shape of {get_args(Shape)}")

    @cached_property
    def dims(self) -> tuple[str, ...]:
        """What each axis counts. Unless they say otherwise, a formula's vectors are paired."""
        unnamed = {
            "number": (),
            "vector": ("individuals",),
            "matrix": (f"rows of {self.name}", f"columns of {self.name}"),
        }
        return self.parameter.dims or unnamed[self.shape]


@dataclass(frozen=True, kw_only=True)
class Definition:
    """Everything about a formula but its arithmetic."""

    name: str
    family: str
    summary: str
    arguments: Sequence[Argument]
    result: Parameter
    title: str = ""
    """What a reader calls it, such as "Daetwyler 2008". If left out, its name."""
    equation: str = ""
    assumptions: Sequence[str] = ()
    citations: Sequence[Citation | str] = ()
    corrections: Sequence[str] = ()
    """Where this differs from a form in circulation, and why."""
    example: Mapping[str, Any] = field(default_factory=dict)
    """Inputs that run. Each argument's own example fills in the rest."""

    def __post_init__(self) -> None:
        check_formula_name(self.name)
        if not isinstance(self.result, Parameter):
            raise TypeError(f"the result of {self.name} must be a gp.Parameter")
        _check_order(self.arguments)
        object.__setattr__(self, "title", self.title or self.name)
        for prose in ("assumptions", "citations", "corrections"):
            if isinstance(getattr(self, prose), str | Citation):
                object.__setattr__(self, prose, [getattr(self, prose)])
        examples = {a.name: self.example.get(a.name, a.parameter.example) for a in self.arguments}
        known = {name: value for name, value in examples.items() if value is not None}
        object.__setattr__(self, "example", known)

    @cached_property
    def kind(self) -> Kind:
        """A closed form takes numbers alone, a statistic vectors too, and the rest a matrix."""
        if any(argument.shape == "matrix" for argument in self.arguments):
            return "matrix"
        return "statistic" if any(argument.dims for argument in self.arguments) else "closed form"

    @property
    def has_example(self) -> bool:
        """Whether the example has a value for every argument that needs one."""
        return all(a.name in self.example or a.default is not None for a in self.arguments)

    @property
    def usage(self) -> str:
        """The name and arguments, such as `h2_liability(h2_obs, K, P=K)`."""
        words = (a.name if a.default is None else f"{a.name}={a.default}" for a in self.arguments)
        return f"{self.name}({', '.join(words)})"

    def argument(self, typed: str) -> Argument | None:
        """The one that a person means by a name, such as Me by `me` or by VBA's `Me_`."""
        by_name = {argument.name: argument for argument in self.arguments}
        return by_name.get(spelt(typed, by_name) or "")


def check_formula_name(name: str) -> None:
    # Excel ignores case, so only lower case keeps two names apart in every host.
    _check_name(name, r"[a-z][a-z0-9_]{0,59}", "lower-case letters, digits and _")


def _check_name(name: str, pattern: str, allowed: str) -> None:
    if not re.fullmatch(pattern, name) or keyword.iskeyword(name):
        raise ValueError(
            f"the name {name!r} must start with a letter, hold up to 60 {allowed}, "
            "and not be a Python keyword"
        )


def _check_order(arguments: Sequence[Argument]) -> None:
    if not arguments:
        raise ValueError("a formula needs at least one argument")
    for position, argument in enumerate(arguments):
        earlier = {other.name: other for other in arguments[:position]}
        if argument.name in earlier:
            raise ValueError(f"two arguments are named {argument.name}")
        if isinstance(argument.default, str) and argument.default not in earlier:
            raise ValueError(f"the default of {argument.name} must name an earlier argument")
        if argument.default is None and any(a.default is not None for a in earlier.values()):
            raise ValueError(f"{argument.name} has no default, but follows an argument with one")
