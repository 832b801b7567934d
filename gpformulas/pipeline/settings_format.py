"""How settings are spelt in a sheet's cells. Writing them needs no reader, and so no pandas."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from gpformulas.options import ByName, Setting
from gpformulas.options.checking import Typed
from gpformulas.sources import Source

FORMAT = 2
SETTINGS_SHEET, SOURCES_SHEET = "Settings", "Sources"
SETTING, MEANING, STAMP, STUDY = "Setting", "Meaning", "format", "study"

_stand_in: ContextVar[tuple[Path, Path] | None] = ContextVar("stand-in folder", default=None)


@contextmanager
def standing_in(scratch: Path, home: Path) -> Iterator[None]:
    """Workbooks in `scratch` stand for ones in `home`: they name files, and are named, so."""
    token = _stand_in.set((scratch, home))
    try:
        yield
    finally:
        _stand_in.reset(token)


def at_home(path: Path) -> Path:
    folders = _stand_in.get()
    if folders and path.is_relative_to(folders[0]):
        return folders[1] / path.relative_to(folders[0])
    return path


def in_words(setting: Setting, text: str, folder: Path) -> Typed:
    """A cell's text. Several values stand between semicolons."""
    is_several = setting.repeats or (setting.by_name and "=" in text)
    words = [word.strip() for word in text.split(";")] if is_several else [text]
    return Typed(tuple(filter(None, words)), folder)


def as_words(value: Any, folder: Path | None) -> list[tuple[str, Any]]:
    """Each NAME and VALUE that would give a checked setting again. Paths start from `folder`."""
    if isinstance(value, ByName):
        return [(key, word) for key, x in value.items() for _, word in as_words(x, folder)]
    if isinstance(value, list | tuple):
        return [pair for each in value for pair in as_words(each, folder)]
    if not isinstance(value, Source):
        return [] if value is None else [("", value)]
    if isinstance(value.given, Path):
        path = shown_path(value.given, folder)
        return [(value.key, f"./{path}" if "=" in path else path)]  # Or it would be NAME=VALUE.
    return [(value.key, value.given)] if isinstance(value.given, str) else []


def as_cell(value: Any, folder: Path | None) -> Any:
    """A checked setting as the sheet holds it."""
    pairs = as_words(value, folder)
    words = [(key, ("yes" if x else "no") if isinstance(x, bool) else x) for key, x in pairs]
    if len(words) == 1 and not (words[0][0] and isinstance(value, ByName | list | tuple)):
        return words[0][1]
    return "; ".join(f"{key}={word}" if key else str(word) for key, word in words) or None


def shown_path(path: Path, folder: Path | None) -> str:
    """From `folder`, so that a project can be moved or sent as a whole. Never absolute."""
    path, start = at_home(path).resolve(), at_home(folder or Path()).resolve()
    return (
        Path(os.path.relpath(path, start)).as_posix() if path.anchor == start.anchor else path.name
    )
