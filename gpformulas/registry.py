"""The registry: all that the plugins offer, and the reason for anything that was left out."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import RLock
from types import SimpleNamespace
from typing import Any, Literal, get_args

import pluggy

import gpformulas
from gpformulas import discovery, hookspecs
from gpformulas.errors import InputError, suggestion
from gpformulas.evaluation import Formula

Offer = Literal["studies", "readers", "workbooks"]

_EXCEL_NAMES = ("functions", "help", "list", "selftest", "why")
_COMMANDS = ("demo", "show", "calc", "template", "excel", "plugins", "check")


@cache
def reserved_names() -> frozenset[str]:
    """Names that `gp.<name>`, `GP_<NAME>` or `template NAME` has for something else."""
    modules = (name.removesuffix(".py") for name in os.listdir(gpformulas.__path__[0]))  # noqa: PTH208
    return frozenset({*vars(gpformulas)["_HOMES"], *modules, *_EXCEL_NAMES})


@cache
def our_studies() -> list[str]:
    """Each is a package, so that their names are known without importing them."""
    declarations = Path(gpformulas.__path__[0]).glob("studies/*/__init__.py")
    return sorted(path.parent.name for path in declarations)


@dataclass
class Plugin:
    """A module that was found, and what became of it."""

    name: str
    location: str
    formulas: list[str] = field(default_factory=list)
    others: dict[str, Offer] = field(default_factory=dict)
    """Its studies, readers and workbooks, once they have been asked for."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The reason, by the name of what it offered or of the module itself."""
    hooks: SimpleNamespace = field(default_factory=SimpleNamespace, repr=False)


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        # Looking for hooks among every formula's special methods took half of discovery's time.
        return None if name.startswith("__") else super().parse_hookimpl_opts(plugin, name)


class Registry(Mapping[str, Formula]):
    """A read-only mapping from name to formula. Discovery waits for its first use."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._manager: pluggy.PluginManager | None = None
        self._formulas: dict[str, Formula] = {}
        self._plugins: list[Plugin] = []
        self._offered: dict[tuple[Offer, str], dict[str, Any]] = {}

    def __getitem__(self, name: str) -> Formula:
        return self._loaded()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded())

    def __len__(self) -> int:
        return len(self._loaded())

    def __repr__(self) -> str:
        return f"<formulas {', '.join(self)}>"

    @property
    def plugins(self) -> list[Plugin]:
        self._loaded()
        return list(self._plugins)

    def find(self, name: str) -> Formula:
        """The formula that a user means by `daetwyler` or `GP_DAETWYLER`, or an `InputError`."""
        plain = name.strip().lower()
        for spelling in (plain, plain.removeprefix("gp_")):
            if spelling in self:
                return self[spelling]
        raise InputError(self.why_missing(plain.removeprefix("gp_")))

    def offered(self, what: Offer, only: str = "") -> dict[str, Any]:
        """The plugins' offers by name, ours first. `only` is a study, or a kind of reader."""
        with self._lock:
            if (what, only) not in self._offered:
                found = self._offered[what, only] = {}
                for plugin in self.plugins:
                    with _guarded(), _noting(plugin, plugin.name):
                        register = getattr(plugin.hooks, f"register_{what}", lambda _: ())
                        for offer in register(only):
                            with _noting(plugin, getattr(offer, "name", repr(offer))):
                                self._add_offer(plugin, what, only, offer, found)
            return self._offered[what, only]

    def study(self, name: str) -> Any:
        """The study of this name, or None. Our others are not declared for it."""
        return self.offered("studies", name).get(name)

    def why_missing(self, name: str) -> str:
        for plugin in self.plugins:
            if name in plugin.left_out:
                return f"{name}, of the plugin {plugin.name}, is left out: {plugin.left_out[name]}"
        hint = suggestion(name, self) or " `gpformulas list` shows them all."
        return f"There is no formula named {name}.{hint}"

    def _loaded(self) -> dict[str, Formula]:
        # A plugin that uses the registry while it loads sees the formulas that came before it.
        with self._lock:
            if self._manager is None:
                self._manager = manager = _Manager("gpformulas")
                manager.add_hookspecs(hookspecs)
                for name in discovery.blocked_names():
                    manager.set_blocked(name)
                with _guarded():
                    for source in discovery.modules():
                        self._add_source(manager, source)
        return self._formulas

    def _add_source(self, manager: pluggy.PluginManager, source: discovery.Module) -> None:
        plugin = Plugin(source.name, source.location)
        self._plugins.append(plugin)
        offered = []
        with _noting(plugin, source.name):
            _refuse_blocked(manager, source.name)
            label = f"{source.name} ({source.location})"
            plugin.hooks = hooks = _register(manager, source.load(), label)
            if not any(hasattr(hooks, f"register_{what}") for what in get_args(Offer)):
                _needed(hooks, "register_formulas")
            offered = list(getattr(hooks, "register_formulas", list)())
        for candidate in offered:
            with _noting(plugin, getattr(candidate, "__name__", type(candidate).__name__)):
                instance = candidate() if isinstance(candidate, type) else candidate
                name = _needed(instance, "parameters")().name
                with _noting(plugin, name):
                    self._add_formula(manager, instance, name, source.name)
                    plugin.formulas.append(name)

    def _add_formula(
        self, manager: pluggy.PluginManager, instance: object, name: str, origin: str
    ) -> None:
        _refuse_blocked(manager, name)
        if name in reserved_names() or name in our_studies():
            raise _LeftOutError("gpformulas itself uses that name.")
        if name in self._formulas:
            owner = self._formulas[name].origin
            raise _LeftOutError(f"the plugin {owner} already has a formula of that name.")
        hooks = _register(manager, instance, name, "parameters", "compute")
        self._formulas[name] = Formula.of(hooks, origin)

    def _add_offer(
        self, plugin: Plugin, what: Offer, only: str, offer: Any, found: dict[str, Any]
    ) -> None:
        if getattr(offer, "registered_as", None) != what:
            raise _LeftOutError(f"it is not what register_{what} must return.")
        if only and only != (offer.kind if what == "readers" else offer.name):
            return
        assert self._manager
        _refuse_blocked(self._manager, offer.name)
        taken = {*found, *((*self, *reserved_names(), *_COMMANDS) if what == "studies" else ())}
        if offer.name in taken:
            raise _LeftOutError("that name is already in use.")
        if what == "studies" and offer.name not in our_studies():
            _ = offer.settings  # A wrong declaration shows now, and not in a list of commands.
        found[offer.name] = offer
        plugin.others[offer.name] = what


@contextmanager
def _guarded() -> Iterator[None]:
    # What a plugin prints must not end up among a command's results.
    with discovery.without_current_folder(), redirect_stdout(sys.stderr):
        yield


class _LeftOutError(Exception):
    pass


@contextmanager
def _noting(plugin: Plugin, name: str) -> Iterator[None]:
    """One bad plugin harms nothing else: its fault is written down, and loading goes on."""
    try:
        yield
    except _LeftOutError as reason:
        plugin.left_out[name] = str(reason)
    except (Exception, SystemExit) as error:
        plugin.left_out[name] = f"{type(error).__name__}: {' '.join(str(error).split())}"


def _refuse_blocked(manager: pluggy.PluginManager, name: str) -> None:
    if manager.is_blocked(name):
        raise _LeftOutError(f"it is blocked. `gpformulas plugins --unblock {name}` undoes that.")


def _register(
    manager: pluggy.PluginManager, plugin: object, name: str, *required: str
) -> SimpleNamespace:
    """Have pluggy check the plugin's hooks, and return its own implementations of them."""
    if manager.is_registered(plugin):
        raise _LeftOutError(f"it is already registered, as {manager.get_name(plugin)}.")
    try:
        manager.register(plugin, name)
        manager.check_pending()
        # Calling through the manager would run every formula's implementation.
        hooks = SimpleNamespace()
        for caller in manager.get_hookcallers(plugin) or ():
            own = next(each for each in caller.get_hookimpls() if each.plugin is plugin)
            setattr(hooks, caller.name, _bound(own))
        for hook in required:
            _needed(hooks, hook)
    except Exception:
        manager.unregister(plugin, name)
        raise
    return hooks


def _bound(implementation: pluggy.HookImpl) -> Any:
    """pluggy lets an implementation leave out arguments that it does not need."""
    return lambda *values: implementation.function(*values[: len(implementation.argnames)])


def _needed(hooks: object, name: str) -> Any:
    if not hasattr(hooks, name):
        raise _LeftOutError(f"it has no {name} function marked with @gp.hookimpl.")
    return getattr(hooks, name)


formulas = Registry()
