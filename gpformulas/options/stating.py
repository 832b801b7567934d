"""The setting `read`, by which a caller states an input's sheet, columns or layout."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gpformulas.errors import InputError, listing, option, spelt, suggestion
from gpformulas.options.checking import Typed, checked, entries
from gpformulas.options.marks import ByName, Input, Option
from gpformulas.options.settings import Setting, settings_of

READ = Setting(
    "read",
    Option(
        "State an input's sheet, columns or layout, as in pedigree.sire=Father",
        placeholder="INPUT.WHAT=VALUE",
    ),
    container=list,
    by_name=True,
)


def stated_options(settings: Mapping[str, Setting], given: Any) -> ByName[Any] | None:
    """Check the setting `read`: each INPUT.WHAT=VALUE against that kind of input's options."""
    inputs = {name: s.kind for name, s in settings.items() if isinstance(s.kind, Input)}
    said: dict[str, list[Any]] = {}
    for address, value in entries(READ, given):
        said.setdefault(address, []).append(value)
    found: ByName[Any] = ByName()
    for address, values in said.items():
        word, which, what = parts_of(address)
        if (setting := spelt(word, inputs)) is None:
            raise InputError(
                f"{option('read')} takes INPUT.WHAT=VALUE, but got {address or values[0]}. "
                f"The inputs are {listing(inputs, 30)}.{suggestion(word, inputs)}"
            )
        own = settings_of(inputs[setting].options)
        if (name := spelt(what, own)) is None:
            raise InputError(
                f"{address} cannot be stated. Of {setting} you can state "
                f"{listing(own, 30)}.{suggestion(what, own)}"
            )
        value = values if own[name].repeats or len(values) > 1 else values[0]
        if isinstance(given, Typed):
            value = replace(given, words=tuple(values))
        found[".".join(filter(None, [setting, which, name]))] = checked(own[name], value)
    return found or None


def parts_of(address: str) -> tuple[str, str, str]:
    """The input, which of its several files if that is said, and the option."""
    setting, _, rest = address.partition(".")
    which, _, name = rest.rpartition(".")
    return setting, which, name
