"""Genomic prediction accuracy and validation. Each formula and study is `gp.<name>`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Names are imported on first use, so that a closed form never waits for pandas or SciPy.
_HOMES = {
    "Argument": "definition",
    "ByName": "options",
    "Chart": "pipeline.report",
    "Check": "declaring",
    "Citation": "definition",
    "Definition": "definition",
    "Formula": "evaluation",
    "InputError": "errors",
    "Matrix": "parameters",
    "Number": "parameters",
    "Option": "options",
    "Parameter": "parameters",
    "PluginError": "errors",
    "Reader": "readers.layouts",
    "Report": "pipeline.report",
    "Vector": "parameters",
    "formula": "declaring",
    "formulas": "registry",
    "hookimpl": "hookspecs",
    "option": "spelling",
    "solve": "inverse",
    "study": "pipeline.study",
    "traced_as": "declaring",
}

if TYPE_CHECKING:
    from gpformulas._signatures import *  # noqa: F403

    __version__: str

    def __getattr__(name: str) -> Any:
        """A third party's formula or study."""

else:
    __all__ = list(_HOMES)

    def __getattr__(name):
        if name in _HOMES:
            globals()[name] = getattr(import_module(f"gpformulas.{_HOMES[name]}"), name)
            return globals()[name]
        if name == "__version__":
            return import_module("importlib.metadata").version("gpformulas")
        registry = import_module("gpformulas.registry")
        # `from gpformulas import progress` asks here first, and must not start discovery.
        if name.startswith("_") or name in registry.reserved_names():
            raise AttributeError(f"module 'gpformulas' has no attribute {name!r}")
        found = registry.formulas.get(name) or registry.formulas.study(name)
        if found is None:
            raise AttributeError(registry.formulas.why_missing(name))
        globals()[name] = found
        return found

    def __dir__():
        formulas = import_module("gpformulas.registry").formulas
        return [*_HOMES, *formulas, *formulas.offered("studies")]
