"""The plugin author's kit: one call checks a formula in Python and as a spreadsheet formula."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import numpy as np

from gpformulas.definition import Argument
from gpformulas.describing import argument_help
from gpformulas.errors import InputError, PluginError, listing
from gpformulas.evaluation import Formula
from gpformulas.registry import formulas, reserved_names
from gpformulas_excel.layout import Book
from gpformulas_excel.names import excel_name, lambda_names, vba_names
from gpformulas_excel.native import native, why_not_native
from gpformulas_excel.tracing import call
from gpformulas_excel.worksheet.cells import LONGEST_TEXT

RANDOM_TRIALS = 40
MOST_ARGUMENTS = 60  # VBA's limit for one function.

Trial = dict[str, Any]


@dataclass(frozen=True)
class CheckResult:
    check: str
    status: Literal["pass", "FAIL", "skipped"]
    detail: str


class _FaultError(Exception):
    pass


class _SkippedError(Exception):
    pass


def check_formula(formula: Any) -> list[CheckResult]:
    """Check a registered formula, by name or itself, or a plugin that is not installed yet."""
    if isinstance(formula, str):
        formula = formulas.find(formula)
    elif not isinstance(formula, Formula):
        formula = Formula.of(formula, origin="under test")
    findings = [_finding("names", _names, formula), _finding("example", _example, formula)]
    if findings[-1].status == "pass":  # The other checks start from the example.
        checks = {"bounds": _bounds, "range": _range, "arrays": _arrays, "native": _native}
        findings += [_finding(name, check, formula) for name, check in checks.items()]
    return findings


def faults(formula: Any) -> list[CheckResult]:
    """The checks that fail. In a test: `assert faults(my_formula) == []`."""
    return [finding for finding in check_formula(formula) if finding.status == "FAIL"]


def _finding(name: str, check: Callable[[Formula], str], formula: Formula) -> CheckResult:
    try:
        return CheckResult(name, "pass", check(formula))
    except _SkippedError as reason:
        return CheckResult(name, "skipped", str(reason))
    except (_FaultError, InputError, PluginError) as fault:
        return CheckResult(name, "FAIL", str(fault))


def _names(formula: Formula) -> str:
    if formula.name in reserved_names():
        raise _FaultError(f"gpformulas itself uses the name {formula.name}.")
    if len(formula.arguments) > MOST_ARGUMENTS:
        raise _FaultError(f"VBA allows {MOST_ARGUMENTS} arguments.")
    helps = {"the summary": formula.summary} | {a.name: argument_help(a) for a in formula.arguments}
    if long := [name for name, text in helps.items() if len(text) > LONGEST_TEXT]:
        raise _FaultError(f"Excel would cut {listing(long)} at {LONGEST_TEXT} characters.")
    in_vba, in_lambda = (", ".join(spell(formula)) for spell in (vba_names, lambda_names))
    return f"{excel_name(formula)} takes ({in_vba}) in VBA and ({in_lambda}) as a LAMBDA."


def _example(formula: Formula) -> str:
    if missing := [a.name for a in formula.arguments if a.name not in formula.example]:
        raise _FaultError(f"There is no example for {listing(missing)}.")
    return f"It gives {np.ravel(formula(**formula.example))[0]:.7g}."


def _bounds(formula: Formula) -> str:
    trials = list(_on_bounds(formula))
    if not trials:
        raise _SkippedError("No number has a bound that it may reach.")
    return _account(formula, trials)


def _range(formula: Formula) -> str:
    return _account(formula, list(_random(formula)))


def _account(formula: Formula, trials: list[Trial]) -> str:
    """Each trial must give a value, or be refused by a check that tells the user why."""
    refused = 0
    for trial in trials:
        outcome = formula.evaluate(trial)
        if outcome.failed.any():
            refused += 1
            if outcome.why().startswith((f"{formula.name} has no", f"{formula.name} gives")):
                raise _FaultError(
                    f"At {_shown(trial)}: {outcome.why()} Return the limit there, narrow the "
                    "bounds, or add a gp.Check that says what is wrong."
                )
    return f"{len(trials) - refused} of {len(trials)} trials give a value; checks refuse the rest."


def _arrays(formula: Formula) -> str:
    if formula.kind != "closed form":
        raise _SkippedError("It is computed one scenario at a time.")
    trials = list(_random(formula))
    together = formula.evaluate({name: [t[name] for t in trials] for name in trials[0]}).values
    _compare(formula, trials, together.tolist(), "among other scenarios")
    return "A range of scenarios gives what each gives alone."


def _native(formula: Formula) -> str:
    if reason := why_not_native(formula):
        raise _SkippedError(f"It is a UDF only, because {reason}.")
    trials = [*_on_bounds(formula), *_random(formula)]
    _compare(formula, trials, _in_a_spreadsheet(formula, trials), "in a spreadsheet")
    return f"The spreadsheet formula agrees with Python in {len(trials)} trials."


def _compare(formula: Formula, trials: list[Trial], others: list[float], where: str) -> None:
    for trial, other in zip(trials, others, strict=True):
        alone = float(formula.evaluate(trial).values.flat[0])
        if not np.isclose(other, alone, rtol=1e-9, atol=1e-13, equal_nan=True):
            first, second = ("an error" if np.isnan(v) else f"{v:.12g}" for v in (alone, other))
            raise _FaultError(f"At {_shown(trial)} it gives {first}, but {second} {where}.")


def _in_a_spreadsheet(formula: Formula, trials: list[Trial]) -> list[float]:
    """Recompute the traced formula in pyOpenVBA's model of Excel. An error becomes NaN."""
    from pyopenvba.apps.excel import ExcelApplication

    book = Book()
    results = book.sheet("Results", [12])
    data = book.sheet("Data", [12] * (1 + max(np.size(v) for v in trials[0].values())))
    for trial in trials:
        cells = {}
        for argument in formula.arguments:
            row = np.atleast_2d(trial[argument.name]).tolist()
            block = data.inputs(argument.name, row, argument.parameter)
            cells[argument.name] = block if argument.dims else block[0]
        # A wrong stored value, so that only a recomputed one can agree.
        traced = native(formula, cells)
        first = call("INDEX", traced, 1, 1, value=0) if formula.result.dims else traced
        results.text(replace(first, value=-987.0))
    with TemporaryDirectory() as folder:
        book.save(Path(folder) / "trials.xlsx")
        excel = ExcelApplication.open(Path(folder) / "trials.xlsx")
    excel.workbook.calculator.rebuild()
    excel.workbook.calculator.calculate_all()
    shown = [excel.evaluate(f'Worksheets(1).Range("A{n + 1}").Value2') for n in range(len(trials))]
    return [value if type(value) in (int, float) else np.nan for value in shown]


def _on_bounds(formula: Formula) -> Iterator[Trial]:
    for argument in formula.arguments:
        for limit in (argument.parameter.ge, argument.parameter.le):
            if limit is not None and argument.shape == "number":
                yield {**formula.example, argument.name: limit}


def _random(formula: Formula) -> Iterator[Trial]:
    rng = np.random.default_rng(1)
    for _ in range(RANDOM_TRIALS):
        yield {a.name: _drawn(a, formula.example[a.name], rng) for a in formula.arguments}


def _drawn(argument: Argument, example: Any, rng: np.random.Generator) -> Any:
    """A value between two bounds, or up to a thousand times nearer or further from a single one."""
    if argument.shape == "matrix":
        return np.multiply(example, rng.uniform(0.9, 1.1))
    limits = [limit for _, limit in argument.parameter.bounds]
    shape = np.shape(example)
    if len(limits) == 2:
        return rng.uniform(min(limits), max(limits), shape)[()]
    size = (np.max(np.abs(example)) or 1) * 10 ** rng.uniform(-3, 3)
    if not limits:
        return (size * rng.normal(size=shape))[()]
    inwards = 1 if argument.parameter.le is None and argument.parameter.lt is None else -1
    return (limits[0] + inwards * size * rng.uniform(0.5, 1.5, shape))[()]


def _shown(trial: Trial) -> str:
    return ", ".join(f"{name}={np.round(value, 6).tolist()}" for name, value in trial.items())
