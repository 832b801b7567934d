"""Where plugins come from: installed packages, and the user's own plugin folder."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from platformdirs import user_config_path

from gpformulas.errors import InputError
from gpformulas.output import replacing


@dataclass(frozen=True)
class Module:
    """A module that may register formulas."""

    name: str
    location: str
    load: Callable[[], object]
    is_ours: bool = False


def plugin_folder() -> Path:
    """The per-user folder for single-file plugins, or the one that GPFORMULAS_PLUGINS names."""
    chosen = Path(os.environ.get("GPFORMULAS_PLUGINS", ""))
    # A relative path would make the current folder choose the code that runs.
    if chosen.is_absolute():
        return chosen
    return user_config_path("gpformulas", appauthor=False, roaming=True) / "plugins"


def modules() -> list[Module]:
    """Our own modules first, so that nothing can take their names."""
    installed = [
        Module(point.name, point.value, point.load, getattr(point.dist, "name", "") == "gpformulas")
        for point in entry_points(group="gpformulas")
    ]
    installed.sort(key=lambda module: not module.is_ours)
    files = sorted(plugin_folder().glob("[!.]*.py"))
    return installed + [Module(path.stem, str(path), partial(_run_file, path)) for path in files]


def _run_file(path: Path) -> object:
    # The prefix keeps a file called numpy.py from standing in for that module.
    spec = spec_from_file_location(f"_gpformulas_user_{path.stem}", path)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def without_current_folder() -> Iterator[None]:
    """Hide the entry for the current folder that Python puts first on its path by itself."""
    hidden = [(place, entry) for place, entry in enumerate(sys.path) if entry == ""]
    if not sys.flags.safe_path and sys.path[:1] == [str(Path.cwd())]:
        hidden.insert(0, (0, sys.path[0]))
    for place, _ in reversed(hidden):
        del sys.path[place]
    try:
        yield
    finally:
        for place, entry in hidden:
            sys.path.insert(place, entry)


def blocked_names() -> set[str]:
    """The plugins and formulas that the user has turned off."""
    path = plugin_folder() / "blocked.txt"
    return set(path.read_text("utf-8-sig", "replace").splitlines()) if path.is_file() else set()


def set_blocked_names(names: set[str]) -> None:
    try:
        plugin_folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {plugin_folder()}: {error.strerror}.") from error
    with replacing(plugin_folder() / "blocked.txt") as scratch:
        scratch.write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
