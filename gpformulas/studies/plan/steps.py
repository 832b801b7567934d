"""What the planner's arithmetic is written on. `Numbers` works it out; a workbook writes it down.

A value that cannot be had is `missing`, and arithmetic on it is missing too. A spreadsheet
compares it otherwise than NumPy does, so ask `exceeds` and `known`, and branch only with `where`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from gpformulas.errors import PluginError, option
from gpformulas.evaluation import Formula
from gpformulas.studies.binding import needed
from gpformulas.studies.plan.inputs import PlanInputs

_RUNGS = 24

Wanted = Iterable[str | tuple[str, Any]]
"""Inputs by name, each with the condition under which it is in use if there is one."""


def where(condition: Any, if_true: Any, if_false: Any) -> Any:
    if isinstance(condition, bool | np.bool_):
        return if_true if condition else if_false
    return np.where(condition, if_true, if_false)


def known(value: Any) -> Any:
    return np.isfinite(value)


def exceeds(value: Any, limit: Any = 0) -> Any:
    """False if either is missing."""
    return where(known(value - limit), value - limit > 0, np.False_)


@dataclass(frozen=True)
class Search:
    """The answer, which may be missing. The last trial and its result show how near it came."""

    answer: Any
    trial: Any
    result: Any
    first_result: Any


class Steps(ABC):
    """`steps["N"]` is an input's number, or a choice's position counted from 1."""

    missing: Any
    is_valid: Any
    """Whether every input that is given can be used."""

    def __init__(self, inputs: PlanInputs) -> None:
        self.inputs = inputs
        self.notes: list[str] = []

    @abstractmethod
    def __getitem__(self, name: str) -> Any: ...

    @abstractmethod
    def is_given(self, name: str) -> Any: ...

    @abstractmethod
    def label(self, name: str) -> str:
        """What the user knows an input as."""

    @abstractmethod
    def line(self, label: str) -> None:
        """Start a step."""

    @abstractmethod
    def put(self, value: Any) -> Any:
        """Hold a value, so that what uses it need not work it out again."""

    @abstractmethod
    def apply(self, formula: Formula, arguments: Mapping[str, Any]) -> Any: ...

    @abstractmethod
    def pick(self, position: Any, options: Sequence[Any]) -> Any: ...

    @abstractmethod
    def choose(self, position: Any, work: Callable[[Any], Any], options: Sequence[Any]) -> Any:
        """Like `pick`, of what `work` makes of each option. Only that one is worked out."""

    @abstractmethod
    def extremes(self, values: Sequence[Any]) -> tuple[Any, Any]:
        """The least and the greatest of those that are known."""

    @abstractmethod
    def text(self, number: Any, decimals: int = 2) -> Any:
        """With thousands marks."""

    @abstractmethod
    def joined(self, *texts: Any) -> Any: ...

    def keep(self, label: str, value: Any) -> Any:
        self.line(label)
        return self.put(value)

    def or_else(self, name: str, otherwise: Any) -> Any:
        return where(self.is_given(name), self[name], otherwise)

    def holds(self, name: str, entry: str) -> Any:
        return self[name] == self.inputs.choices[name].index(entry) + 1

    def named(self, name: str, purpose: str, **arguments: Any) -> Any:
        """A formula that the planner knows by name. If it is blocked, so is what it is for."""
        formula = needed(name, purpose, self.notes)
        return self.put(self.apply(formula, arguments) if formula else self.missing)

    def phrase(self, template: str, *texts: Any) -> Any:
        """Text with a piece in place of each {}."""
        pieces = chain.from_iterable(zip_longest(template.split("{}"), texts, fillvalue=""))
        return self.joined(*(piece for piece in pieces if not isinstance(piece, str) or piece))

    def when(self, figure: Any, text: Any) -> Any:
        """Text about a figure, or "" if that is missing."""
        return where(known(figure), text, "")

    def first(self, label: str, cases: Iterable[tuple[Any, Any]], otherwise: Any = "") -> Any:
        """The value of the first case that is true. A step each keeps within Excel's nesting."""
        found = self.keep(label, otherwise)
        for is_true, value in reversed(list(cases)):
            found = self.put(where(is_true, value, found))
        return found

    def lacking(self, wanted: Wanted, earlier: Any = "") -> Any:
        """Those of some inputs that are in use and have no value, as a list in words, or ""."""
        found = self.keep("Lacking", earlier)
        for each in wanted:
            name, in_use = (each, np.True_) if isinstance(each, str) else each
            longer = self.joined(found, where(found == "", "", ", "), self.label(name))
            found = self.put(where(in_use & ~known(self[name]), longer, found))
        return found

    def search(
        self,
        label: str,
        result_at: Callable[[Any], Any],
        target: Any,
        span: tuple[float, float],
        *,
        rising: bool = True,
    ) -> Search:
        """Halve the span's logarithm rung by rung, then draw a line through the last two trials.

        The result must only rise, or only fall. An answer counts only if it gives the target.
        """
        low, high = span
        middle = (low * high) ** 0.5
        rungs, upcoming = [], middle
        for rung in range(1, _RUNGS + 1):
            trial = self.keep(f"{label}: trial {rung}", upcoming)
            result = self.put(result_at(trial))
            rungs.append((trial, result))
            gap = target - result if rising else result - target
            factor = (high / low) ** (0.5 ** (rung + 1))
            # From a value that the formula refuses, head back towards the middle.
            is_short = where(known(gap), gap > 0, trial < middle)
            upcoming = where(is_short, trial * factor, trial / factor)
        before, result_before = rungs[-2]
        slope = (result - result_before) / (trial - before)
        answer = self.keep(f"{label}: check", trial + (target - result) / slope)
        miss = self.put(result_at(answer)) - target
        holds = exceeds(1e-6, abs(miss)) & exceeds(1e-4, abs(answer / trial - 1))
        return Search(
            self.keep(label, where(holds, answer, self.missing)), trial, result, rungs[0][1]
        )


class Numbers(Steps):
    """What is missing is NaN. Work under `np.errstate(all="ignore")`."""

    missing = np.float64("nan")
    is_valid = np.True_

    def __getitem__(self, name: str) -> Any:
        value, choices = self.inputs.values.get(name), self.inputs.choices
        if value is None:
            return self.missing
        return np.float64(choices[name].index(value) + 1 if name in choices else value)

    def is_given(self, name: str) -> Any:
        return np.bool_(name in self.inputs.values)

    def label(self, name: str) -> str:
        return option(name).removesuffix("=") if name.isidentifier() else name

    def line(self, label: str) -> None:
        pass

    def put(self, value: Any) -> Any:
        if isinstance(value, str | bool | np.bool_):
            return value
        return np.float64(value) if known(value) else self.missing

    def apply(self, formula: Formula, arguments: Mapping[str, Any]) -> Any:
        if not all(map(known, arguments.values())):
            return self.missing
        try:
            return formula.evaluate(arguments).values[()]
        except PluginError:
            return self.missing

    def pick(self, position: Any, options: Sequence[Any]) -> Any:
        return options[int(position) - 1] if known(position) else self.missing

    def choose(self, position: Any, work: Callable[[Any], Any], options: Sequence[Any]) -> Any:
        return self.put(work(self.pick(position, options)))

    def extremes(self, values: Sequence[Any]) -> tuple[Any, Any]:
        return np.fmin.reduce(values), np.fmax.reduce(values)

    def text(self, number: Any, decimals: int = 2) -> str:
        # A half rounds away from zero, as it does in a spreadsheet.
        return f"{round(float(number) * (1 + 1e-15), decimals) + 0.0:,.{decimals}f}"

    def joined(self, *texts: Any) -> str:
        return "".join(map(str, texts))
