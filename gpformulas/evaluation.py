"""The one evaluator. It returns values and failures, and each caller decides what to do."""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Floats
from gpformulas.arrays import Inputs, prepare
from gpformulas.definition import Definition
from gpformulas.errors import InputError, PluginError, counted
from gpformulas.hookspecs import Values, Verdicts
from gpformulas.refusals import (
    Failures,
    bad_argument,
    bad_result,
    failing,
    filled,
    is_within,
    no_value,
    snapped,
)

if TYPE_CHECKING:
    from concurrent.futures import Executor

_BLOCK = 125_000  # Rows whose temporaries stay in the processor's cache, which pays for the checks.

Index = int | tuple[int, ...]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Outcome:
    """A formula's values, with NaN for each scenario that it refused."""

    values: Floats
    _reason: Callable[[Index], str] = field(repr=False)
    _may_have_failed: bool = field(default=True, repr=False)

    @cached_property
    def failed(self) -> NDArray[np.bool_]:
        return np.isnan(self.values)

    def why(self, index: Index = ()) -> str:
        """The sentence that explains the refusal at `index`, or "" if there was none."""
        return self._reason(index) if self.failed[index] else ""

    @property
    def first_failure(self) -> tuple[int, ...]:
        return tuple(map(int, np.unravel_index(self.failed.argmax(), self.values.shape)))

    def or_raise(self, axes: int) -> Floats:
        """The values, or an `InputError` that places the first refusal on the first `axes` axes."""
        if not (self._may_have_failed and self.failed.any()):
            return self.values
        first = self.first_failure
        where = f" (at index {', '.join(map(str, first[:axes]))})" if axes else ""
        raise InputError(self.why(first) + where)


@dataclass(frozen=True, kw_only=True, repr=False)
class Formula(Definition):
    """A definition bound to its plugin's own hooks. Calling it raises `InputError` on bad input."""

    origin: str
    validate: Callable[[Values], Verdicts]
    compute: Callable[[Values], Any]

    @classmethod
    def of(cls, plugin: Any, origin: str) -> Self:
        """Bind an object that has the hooks as methods."""
        validate = getattr(plugin, "validate", lambda values: ())
        definition = plugin.parameters()
        described = {each.name: getattr(definition, each.name) for each in fields(Definition)}
        return cls(**described, origin=origin, validate=validate, compute=plugin.compute)

    def __post_init__(self) -> None:
        object.__setattr__(self, "__doc__", f"{self.usage}\n\n{self.summary}")
        object.__setattr__(self, "__name__", self.name)

    def __repr__(self) -> str:
        return f"<formula {self.usage}>"

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def __signature__(self) -> inspect.Signature:
        kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
        defaults = {a.name: empty if a.default is None else a.default for a in self.arguments}
        return inspect.Signature(
            [inspect.Parameter(name, kind, default=default) for name, default in defaults.items()]
        )

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        inputs = prepare(self, self._by_name(args, kwargs))
        values = self.outcome(inputs).or_raise(len(inputs.scenarios))
        return inputs.labelled(values, self.result.dims, self.name)

    def evaluate(self, given: Mapping[str, Any]) -> Outcome:
        """Compute every scenario that can be. Only wrong names, types and shapes raise."""
        return self.outcome(prepare(self, given))

    def _by_name(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        if len(args) > len(self.arguments):
            raise InputError(f"{self.usage} was given {counted(len(args), 'value')}.")
        positional = {a.name: value for a, value in zip(self.arguments, args, strict=False)}
        if twice := positional.keys() & kwargs:
            raise InputError(f"{self.usage} was given {min(twice)} twice.")
        return positional | kwargs

    def outcome(self, inputs: Inputs) -> Outcome:
        """`evaluate`, for values that are already prepared."""
        shape = inputs.scenarios
        if not shape:
            values, reason = self._scenario(inputs, ())
            return Outcome(values, lambda _: reason, bool(reason))

        def explain(index: Index) -> str:
            place = np.atleast_1d(index)[: len(shape)]
            return self._scenario(inputs, tuple(place))[1] or no_value(self.name)

        if self.kind == "closed form":
            try:
                values, has_failed = self._in_blocks(inputs)
                return Outcome(values, explain, has_failed)
            except (PluginError, InputError):
                pass  # A body with an `if` or `math.sqrt` takes one scenario at a time.
        results = np.broadcast_arrays(*(self._scenario(inputs, at)[0] for at in np.ndindex(shape)))
        return Outcome(np.reshape(results, shape + (results[0].shape if results else ())), explain)

    def _scenario(self, inputs: Inputs, index: tuple[int, ...]) -> tuple[Floats, str]:
        """One scenario's value, or NaN and the first reason to refuse it."""
        values: dict[str, Any] = {**inputs.arrays, "omitted": inputs.omitted}
        for name in (argument.name for argument in self.arguments if index and not argument.dims):
            values[name] = np.broadcast_to(values[name], inputs.scenarios)[index]
        # An overflow inside a sum can end as a finite, wrong number.
        overflow: Any = "ignore" if self.kind == "closed form" else "raise"
        try:
            with np.errstate(all="ignore", over=overflow), self._blaming_the_plugin():
                failures = self._out_of_bounds(values) or list(
                    islice(failing(self.validate(values)), 1)
                )
                if not failures:
                    values["result"], failures = self._result(values)
        except FloatingPointError:
            failures = [(False, f"The values are too large for {self.name} to compute with.")]
        if failures:
            holds, message = failures[0]
            return np.array(np.nan), filled(message, values, holds)
        result = values["result"]
        if inputs.unwritten.intersection(self.result.dims):
            result = result.squeeze()
        return result, ""

    def _in_blocks(self, inputs: Inputs) -> tuple[Floats, bool]:
        """Every scenario's value, and whether any was refused."""
        results, blocks = np.empty(inputs.scenarios), inputs.blocks(_BLOCK)

        def check_inputs() -> list[Failures]:
            with np.errstate(all="ignore"):
                return [
                    [*self._out_of_bounds(values), *failing(self.validate(values))]
                    for _, values in blocks
                ]

        of_inputs = _meanwhile(check_inputs) if blocks[1:] else check_inputs
        has_failed = False
        with np.errstate(all="ignore"), self._blaming_the_plugin():
            for rows, values in blocks:
                result, failures = self._result(values)
                if result.shape != results[rows].shape:
                    raise ValueError("it does not give one value for each scenario")
                results[rows] = result
                has_failed |= _blanked(results[rows], failures)
            for (rows, _), failures in zip(blocks, of_inputs(), strict=True):
                has_failed |= _blanked(results[rows], failures)
        return results, has_failed

    def _out_of_bounds(self, values: Values) -> Failures:
        return [
            failure
            for argument in self.arguments
            if not is_within(argument.parameter, value := values[argument.name])
            for failure in bad_argument(argument.name, argument.parameter, value)
        ]

    def _result(self, values: Values) -> tuple[Floats, Failures]:
        """The result and its failures. The formula's own checks go first: they can say more."""
        result = np.asarray(self.compute(values)).astype(float, casting="same_kind", copy=False)
        outside: Failures = []
        if not is_within(self.result, result):
            result = snapped(result, self.result)
            outside = bad_result(self.name, self.result, result)
        return result, [*failing(self.validate({**values, "result": result})), *outside]

    @contextmanager
    def _blaming_the_plugin(self) -> Iterator[None]:
        try:
            yield
        except (InputError, FloatingPointError):
            raise
        except MemoryError:
            raise InputError(f"There is not enough memory for {self.name} on this input.") from None
        except (Exception, SystemExit) as error:
            raise PluginError(
                f"The formula {self.name}, from the plugin {self.origin}, failed with "
                f"{type(error).__name__}: {error}"
            ) from error


def _blanked(results: Floats, failures: Failures) -> bool:
    """Put NaN wherever a condition fails, and say whether any does."""
    for holds, _ in failures:
        np.copyto(results, np.nan, where=np.logical_not(holds))
    return bool(failures)


def _meanwhile(work: Callable[[], Result]) -> Callable[[], Result]:
    """Start work on another core. The caller does it after all, if that has not begun."""
    future = _other_thread(os.getpid()).submit(work)
    return lambda: work() if future.cancel() else future.result()


@cache
def _other_thread(process: int) -> "Executor":
    """One for each process, since a thread does not survive a fork."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1)
