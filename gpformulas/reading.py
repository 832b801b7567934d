"""The read step: all of a study's settings together, each input read once, when first needed."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import reduce
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from gpformulas import progress
from gpformulas.errors import InputError, option
from gpformulas.options import ByName, Gathered, Input, Setting, settings_of
from gpformulas.options.checking import checked
from gpformulas.options.marks import resolved
from gpformulas.options.settings import argument, arguments_of
from gpformulas.options.stating import READ, parts_of, stated_options
from gpformulas.sources import Account, File, Source

Result = TypeVar("Result")
Checked = dict[str, Any]
"""Checked settings by name, with a `Source` for each input."""


class Reading:
    """`given` is what the caller said. It overrides `columns`, those of a settings sheet."""

    def __init__(
        self, settings: Mapping[str, Setting], given: Checked, columns: Sequence[Checked] = ()
    ) -> None:
        self.settings, self.given, self.columns = settings, given, columns
        self.accounts: dict[Account, None] = {}
        self.notes: list[str] = []
        self.output: Path | None = None
        """Where the result will go, so that one too large for its file is refused early."""
        self.files: dict[Path, File] = {}
        self._known: dict[Hashable, tuple[object, Any]] = {}
        self._locks: dict[Hashable, Any] = {}

    def setting(self, name: str) -> Any:
        """A setting as it was given, or its default, with any input still unread."""
        if name in self.given:
            return self.given[name]
        found = [column[name] for column in self.columns if name in column]
        if len({_identity(value) for value in found}) > 1:
            raise InputError(f"The settings have {len(found)} columns for {name}. Keep one.")
        return found[0] if found else self.settings[name].default

    def __getitem__(self, name: str) -> Any:
        """A setting as its declared type."""
        return self._typed(self.settings[name], self.setting(name))

    def arguments(self, declaration: Callable[..., Any]) -> dict[str, Any]:
        """The arguments of a study, or of a dataclass of its options, as their declared types."""
        found = {}
        for name, each in arguments_of(declaration).items():
            if isinstance(each, Gathered):
                found[name] = self.once(resolved(each.reader), self)
            else:
                found[name] = self[name] if isinstance(each, Setting) else self.build(each)
        return found

    def build(self, options: Callable[..., Result]) -> Result:
        return options(**self.arguments(options))

    def sources(self, *names: str) -> list[Source[Any]]:
        """The inputs under these settings, or under all, unread but ready for a reader."""
        found = {
            _identity(source): source
            for name in names or self.settings
            if name != READ.name
            for values in ([self.given] if name in self.given else self.columns)
            for source in sources_in(values.get(name))
        }
        return [self.once(self._bound, source) for source in found.values()]

    def read(self, source: Source[Any], **stated: Any) -> Any:
        """One input as its declared type. `stated` overrides options of that input."""
        return self.once(self._read, self._bound(source, stated))

    def once(self, work: Callable[..., Result], *arguments: object) -> Result:
        """`work(*arguments)`, done once for the same paths, values and objects."""
        key = (work, *map(_identity, arguments))
        with self._locks.setdefault(key, RLock()):
            if key not in self._known:
                # The arguments are kept, so that no later object can take over an identity.
                self._known[key] = (arguments, work(*arguments))
        result: Result = self._known[key][1]
        return result

    def forget(self) -> None:
        """Free the tables that were kept as evidence."""
        self._known.clear()

    def note(self, *notes: str) -> None:
        self.notes += [note for note in dict.fromkeys(notes) if note not in self.notes]

    def opened(self, setting: str, *paths: Path | None) -> None:
        for path in paths:
            if path and path.is_file():
                self.files.setdefault(path.resolve(), File.of(setting, path.resolve()))

    def is_common(self, kind: Input, name: str) -> bool:
        """Whether the study has this option of an input as an option of its own."""
        own = settings_of(kind.options).get(name)
        return bool(own and own.option.common) and name in self.settings

    def _read(self, source: Source[Any]) -> Any:
        with progress.step(f"Reading {source.path.name if source.path else source.name}"):
            value = resolved(source.kind.reader)(source)
        self.opened(source.setting, source.path)
        return value

    def _bound(self, source: Source[Any], stated: Mapping[str, Any] | None = None) -> Source[Any]:
        """The source with its options: the study's, then those of `read`, then `stated`.

        An input among them stays unread, since to read it may take the evidence of this one.
        """
        own = settings_of(source.kind.options)
        values = {
            name: self.setting(name)
            for name in own
            if self.is_common(source.kind, name) and self.settings[name].of_input
        }
        qualifiers = {"", source.key, source.path.name if source.path else ""}
        for each in (*self.columns, self.given):
            for address, value in each.get(READ.name, {}).items():
                setting, which, name = parts_of(address)
                if setting == source.setting and which in qualifiers:
                    values[name] = value
        values |= {name: value for name, value in (stated or {}).items() if value is not None}
        return replace(source, options=source.kind.options(**values), reading=self)

    def _typed(self, setting: Setting, value: Any) -> Any:
        if not isinstance(setting.kind, Input) or not any(sources_in(value)):
            return value
        if isinstance(value, ByName):
            return ByName({key: self._typed(setting, each) for key, each in value.items()})
        if isinstance(value, Source):
            return self.read(value)
        parts = [self.read(source) for source in value]
        if setting.container or not setting.kind.join:
            return parts
        return self.once(reduce, resolved(setting.kind.join), parts)


def sources_in(value: Any) -> Iterator[Source[Any]]:
    """The inputs in a checked value of any shape."""
    if isinstance(value, Source):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from sources_in(each)


def require_addressed(reading: Reading) -> None:
    """A statement about an input that is not there would otherwise be dropped in silence."""
    for address in reading.given.get(READ.name, {}):
        setting, which, _ = parts_of(address)
        sources = reading.sources(setting)
        names = {n for s in sources for n in ("", s.key, s.path.name if s.path else "")}
        if which not in names:
            raise InputError(f"{option('read')} names {address}, but no such input is given.")


def _identity(value: object) -> Hashable:
    """What tells one argument from another: a path's spelling, or the object itself."""
    if isinstance(value, Source):
        options = vars(value.options) if value.options else None
        return value.setting, value.key, _identity(value.given), _identity(options)
    if isinstance(value, dict):
        return tuple((key, _identity(each)) for key, each in value.items())
    if isinstance(value, list | tuple) and len(value) < 100:
        return tuple(map(_identity, value))
    return value if isinstance(value, str | bytes | Path | int | float | None) else (id(value),)


def in_parallel(work: Callable[[Any], Result], items: Iterable[Any]) -> list[Result]:
    """Threads that spell options, and show progress, as their caller does."""
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(copy_context().run, work, item) for item in items]
        return [job.result() for job in jobs]


def read_input(kind: Any, given: Any, name: str = "input", **stated: Any) -> Any:
    """Read one input outside any study: `read_input(Pedigree, "pedigree.csv", sire="Father")`."""
    setting = argument(name, kind)
    assert isinstance(setting, Setting)
    settings = {name: setting}
    said = stated_options(settings, {f"{name}.{what}": value for what, value in stated.items()})
    return Reading(settings, {name: checked(setting, given), READ.name: said or {}})[name]
