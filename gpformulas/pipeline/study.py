"""`@gp.study`: a typed function becomes a command, a Python call, a cell and a workbook."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, overload

from gpformulas.definition import check_formula_name
from gpformulas.errors import InputError, PluginError, option, spelt, suggestion
from gpformulas.options import Destination, Input, Setting, settings_of
from gpformulas.options.checking import checked
from gpformulas.options.settings import argument
from gpformulas.options.stating import READ, stated_options
from gpformulas.pipeline.delivery import Delivery, Writes
from gpformulas.pipeline.report import Provenance, Report
from gpformulas.reading import Checked, Reading, require_addressed

# The interfaces have these for every study.
_TAKEN = ("workbook", "output", "force", "json", "help", "read", "show", "study", "format")


class Study:
    """Data flows one way: `prepare` checks the settings, and `run` reads, computes and writes."""

    registered_as = "studies"

    def __init__(self, function: Callable[..., Report], writes: Writes) -> None:
        self.function, self.writes = function, writes
        self.name = self.__name__ = function.__name__
        self.__doc__ = inspect.getdoc(function) or self.name
        self.question = " ".join(self.__doc__.split("\n\n")[0].split())
        check_formula_name(self.name)

    def __repr__(self) -> str:
        return f"<study {self.name}: {self.question}>"

    @cached_property
    def settings(self) -> dict[str, Setting]:
        """Its options and inputs, by name."""
        found = settings_of(self.function)
        if taken := [name for name in found if name in _TAKEN]:
            raise TypeError(f"every study has {taken[0]}; rename that argument of {self.name}")
        reads = any(isinstance(setting.kind, Input) for setting in found.values())
        return found | ({READ.name: READ} if reads else {})

    @property
    def __signature__(self) -> inspect.Signature:
        made = inspect.Parameter
        defaults = {n: None if s.is_required else s.default for n, s in self.settings.items()}
        defaults |= {"output": None, "force": False}
        keywords = (made(name, made.KEYWORD_ONLY, default=x) for name, x in defaults.items())
        first = made("workbook", made.POSITIONAL_OR_KEYWORD, default=None)
        return inspect.Signature([first, *keywords])

    def __call__(
        self, workbook: Any = None, *, output: Any = None, force: bool = False, **given: Any
    ) -> Any:
        """The Python interface. `workbook` holds settings, which the keywords override."""
        import pandas as pd

        report = self.run(self.prepare(given, workbook), output and Path(output), force=force)
        tables = {title: pd.DataFrame(table) for title, table in report.tables.items()}
        return replace(report, table=pd.DataFrame(report.table), tables=tables)

    def setting(self, name: str) -> Setting:
        """The setting that a caller means by a name."""
        if found := spelt(name, self.settings):
            return self.settings[found]
        for declared in inspect.signature(self.function, eval_str=True).parameters.values():
            if declared.kind is declared.VAR_KEYWORD:
                extra = argument(name, declared.annotation)
                assert isinstance(extra, Setting)
                return extra
        hint = suggestion(name, self.settings)
        raise InputError(f"{self.name} has no setting named {name}.{hint}")

    def checked(self, given: Mapping[str, Any]) -> Checked:
        """The settings that have a value, under their own names."""
        values: Checked = {}
        for name, each in given.items():
            setting = self.setting(name)
            if setting is READ:
                value = stated_options(self.settings, each)
            else:
                value = checked(setting, each)
            if value is not None and setting.name in values:
                raise InputError(f"{option(setting.name)} is given twice. Keep one of its values.")
            if value is not None:
                values[setting.name] = value
        return values

    def prepare(self, given: Mapping[str, Any], workbook: Any = None) -> Reading:
        """Check every setting. No file is opened but the workbook."""
        values = self.checked(given)
        reading = Reading(self.settings, values)
        if workbook is not None:
            from gpformulas.pipeline.settings_sheet import SettingsSheet

            sheet = SettingsSheet(workbook)
            reading.columns = sheet.columns(self)
            reading.opened("settings", sheet.path)
        for name, setting in self.settings.items():
            if setting.is_required and not any(name in each for each in (values, *reading.columns)):
                raise InputError(
                    f"{option(name)} is required. {setting.option.description}".strip()
                )
        return reading

    def run(self, reading: Reading, path: Path | None = None, *, force: bool = False) -> Report:
        """Read, compute, and write to `path` if there is one."""
        require_addressed(reading)
        reading.output = path
        tables = {
            reading.given[name]: setting.kind.table
            for name, setting in self.settings.items()
            if isinstance(setting.kind, Destination) and name in reading.given
        }
        delivery = Delivery(self.writes, path, tables, force)
        delivery.check([*reading.files, *(each.path for each in reading.sources() if each.path)])
        if delivery.is_workbook:
            reading.given |= {n: True for n, s in self.settings.items() if s.option.for_workbooks}
        given = {name: x for each in (*reading.columns, reading.given) for name, x in each.items()}
        extra = {name: x for name, x in given.items() if name not in self.settings}
        arguments = reading.arguments(self.function) | extra
        reading.forget()
        delivery.check(reading.files)
        report = self._computed(arguments)
        # Threads read in any order. The settings sheet, and an input's own inputs, come last.
        order = {name.rstrip("_"): at for at, name in enumerate(self.settings)}
        place = defaultdict(lambda: len(order), order)
        provenance = Provenance(
            self.name,
            self.question,
            {name: self.setting(name) for name in (*self.settings, *extra)},
            given,
            sorted(reading.accounts, key=lambda each: (place[each.input.split()[0]], each.input)),
            sorted(reading.files.values(), key=lambda each: (place[each.setting], each.path)),
            path,
        )
        notes = list(dict.fromkeys([*reading.notes, *report.notes]))
        return delivery.write(replace(report, notes=notes, provenance=provenance))

    def _computed(self, arguments: dict[str, Any]) -> Report:
        with PluginError.blaming(f"The study {self.name}", self.function):
            report = self.function(**arguments)
            if not isinstance(report, Report):
                raise TypeError(f"it returned a {type(report).__name__}, not a gp.Report")
        return report


@overload
def study(function: Callable[..., Report], /) -> Study: ...
@overload
def study(*, writes: Writes) -> Callable[[Callable[..., Report]], Study]: ...
def study(function: Any = None, /, *, writes: Writes | None = None) -> Any:
    """Build a study from a function whose annotations describe its inputs and options.

    The docstring is its help, and starts with the question that it answers.
    """

    def build(function: Callable[..., Report]) -> Study:
        return Study(function, writes or Writes())

    return build(function) if function else build
