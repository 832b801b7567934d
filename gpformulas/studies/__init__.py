"""Our studies. Each is a package whose `__init__` declares it, and imports nothing that is slow."""

from importlib import import_module

from gpformulas.hookspecs import hookimpl
from gpformulas.registry import our_studies


@hookimpl
def register_studies(name: str) -> list[object]:
    wanted = (each for each in our_studies() if name in ("", each))
    return [getattr(import_module(f"{__name__}.{each}"), each) for each in wanted]
