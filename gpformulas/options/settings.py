"""From a typed function or a dataclass to its settings, as every interface needs them."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from gpformulas.options.marks import ByName, Destination, Gathered, Input, Option
from gpformulas.parameters import Parameter

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Setting:
    """One option or input of a study."""

    name: str
    option: Option = field(default_factory=lambda: Option(""))
    kind: type | Input | Destination = str
    default: Any = None
    choices: tuple[str, ...] = ()
    container: type | None = None
    """`list` or `tuple`, if it can be repeated."""
    by_name: bool = False
    of_input: bool = False
    """Whether it comes with a kind of input, and not from the study's own arguments."""

    @property
    def is_required(self) -> bool:
        return self.default is REQUIRED

    @property
    def label(self) -> str:
        """Its name without the mark that sets it apart from a keyword of Python's, as in from_."""
        return self.name.rstrip("_")

    @property
    def is_destination(self) -> bool:
        return isinstance(self.kind, Destination)

    @property
    def repeats(self) -> bool:
        return bool(self.container or (isinstance(self.kind, Input) and self.kind.join))

    @property
    def placeholder(self) -> str:
        kinds: dict[object, str] = {bool: "", int: "N", float: "X", str: "TEXT"}
        return self.option.placeholder or "|".join(self.choices) or kinds.get(self.kind, "FILE")

    @property
    def help(self) -> str:
        """The description, with what follows from the type."""
        is_shown = not self.is_required and isinstance(self.default, str | int | float)
        phrases = [
            self.option.description.rstrip("."),
            "Required" * self.is_required,
            "Repeatable" * self.repeats,
            "May be NAME=VALUE" * (self.by_name and "=" not in self.placeholder),
            f"Default: {self.default}" * bool(is_shown and self.default),
        ]
        return "".join(f"{phrase}. " for phrase in phrases if phrase).strip()


@cache
def arguments_of(declaration: Callable[..., Any]) -> dict[str, Setting | Gathered | type]:
    """Each argument of a function, or field of a dataclass: a setting, or a group of them."""
    signature = inspect.signature(declaration, eval_str=True)
    made = {
        each.name: each.default_factory()
        for each in (fields(declaration) if is_dataclass(declaration) else ())
        if each.default_factory is not MISSING
    }
    return {
        name: argument(name, declared.annotation, made.get(name, declared.default))
        for name, declared in signature.parameters.items()
        if declared.kind is not declared.VAR_KEYWORD
    }


@cache
def settings_of(declaration: Callable[..., Any]) -> dict[str, Setting]:
    """Every setting, groups unfolded, and then the common options of the inputs among them."""
    found: dict[str, Setting] = {}
    for setting in _unfolded(declaration):
        found.setdefault(setting.name, setting)
    for kind in [each.kind for each in found.values() if isinstance(each.kind, Input)]:
        for setting in settings_of(kind.options).values():
            if setting.option.common:
                found.setdefault(setting.name, replace(setting, of_input=True))
    return found


def _unfolded(declaration: Callable[..., Any]) -> Iterator[Setting]:
    for each in arguments_of(declaration).values():
        if isinstance(each, Setting):
            yield each
        else:
            yield from _unfolded(each.options if isinstance(each, Gathered) else each)


def argument(name: str, hint: Any, default: Any = None) -> Setting | Gathered | type:
    """What an annotation declares."""
    if isinstance(hint, type) and is_dataclass(hint):
        return hint
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated and isinstance(parts[-1], Gathered):
        return parts[-1]
    return _refined(Setting(name, default=default), hint)


def _refined(setting: Setting, hint: Any) -> Setting:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        kinds = [mark for mark in parts[1:] if isinstance(mark, Input | Destination)]
        setting = replace(setting, kind=kinds[-1]) if kinds else _refined(setting, parts[0])
        for mark in parts[1:]:
            if isinstance(mark, Parameter):
                setting = replace(setting, option=_overlaid(setting.option, mark))
        return setting
    if origin in (Union, UnionType):
        return _refined(setting, next(part for part in parts if part is not NoneType))
    if origin is ByName:
        return _refined(replace(setting, by_name=True), parts[0])
    if origin in (list, tuple, Sequence):
        return _refined(replace(setting, container=tuple if origin is tuple else list), parts[0])
    if origin is Literal:
        return replace(setting, choices=parts)
    if hint in (bool, int, float, str, Any):  # A formula's types, such as Heritability, are Any.
        return replace(setting, kind=float if hint is Any else hint)
    raise TypeError(
        f"{setting.name} needs a type from gpformulas.inputs, or one of bool, int, float and str"
    )


def _overlaid(inner: Option, outer: Parameter) -> Option:
    stated = {f.name: getattr(outer, f.name) for f in fields(outer) if f.name != "example"}
    usual = {f.name: f.default for f in fields(outer)}
    return replace(inner, **{name: x for name, x in stated.items() if x not in (usual[name], "")})
