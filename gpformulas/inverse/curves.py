"""A formula as a function of one parameter: one curve for each scenario of the others."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Floats, Positions
from gpformulas.arrays import (
    Inputs,
    as_array,
    check_names,
    prepare,
    unknown_parameter,
    with_defaults,
)
from gpformulas.definition import Argument
from gpformulas.errors import InputError, PluginError
from gpformulas.evaluation import Formula
from gpformulas.parameters import Parameter

MOST_TARGETS = 20_000_000
FARTHEST = 1e15
"""Beyond this, and its reciprocal, formulas as people print them give rounding noise."""

_SMALL = np.array([1 / FARTHEST, 1e-12, 1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 0.003, 0.01, 0.025])
SHARES = np.concatenate([[0], _SMALL, np.arange(1, 20) / 20, 1 - _SMALL[::-1], [1]])
"""Where to look within a range: evenly, and ever closer to its ends."""
_ORDINARY = np.outer(10.0 ** np.arange(-2, 6), [1, 2, 5]).ravel()
_DISTANCES = np.concatenate([[0], _SMALL[:8], _ORDINARY, [1e6, 1e7, 1e8, 1e9, 1e12, FARTHEST]])


@dataclass(frozen=True)
class Curves:
    """A formula that gives several values, one for each candidate, has a curve for each."""

    formula: Formula
    unknown: Argument
    domain: Parameter
    """The unknown's bounds, narrowed to the range that was asked for."""
    numbers: dict[str, Floats]
    """The other plain numbers: one value, or one for each scenario."""
    data: dict[str, Floats]
    scenario_count: int

    def __len__(self) -> int:
        return self.scenario_count * prod(self.each)

    @cached_property
    def grid(self) -> Floats:
        """Trial values that span the domain."""
        ends = (self.domain.ge, self.domain.gt), (self.domain.le, self.domain.lt)
        low, high = (closed if closed is not None else open_ for closed, open_ in ends)
        if low is not None and high is not None:
            far = low + _DISTANCES if high - low > 2 else []
            trials = np.concatenate([low * (1 - SHARES) + high * SHARES, far])
        else:
            start = next((end for end in (low, high) if end is not None), 0)
            trials = np.concatenate([start - _DISTANCES, start + _DISTANCES])
        return np.unique(trials[self.domain.holds(trials)])

    @cached_property
    def each(self) -> tuple[int, ...]:
        """The shape of one scenario's result."""
        if self.formula.kind == "closed form":
            return ()
        given = (a for a in self.formula.arguments if a.name in self.data)
        sizes = {d: n for a in given for d, n in zip(a.dims, self.data[a.name].shape, strict=False)}
        if self.formula.result.dims and sizes.keys() >= set(self.formula.result.dims):
            return tuple(sizes[dim] for dim in self.formula.result.dims)
        trials = {self.unknown.name: self.grid[:, None]}
        first = {name: values.ravel()[:3] for name, values in self.numbers.items()}
        return self.formula.evaluate(self.data | first | trials).values.shape[2:]

    def at_open_end(self, x: Floats) -> NDArray[np.bool_]:
        """Whether x only stands in for an end of the domain that no value attains."""
        first = (x == self.grid[0]) & (self.domain.ge is None)
        return first | ((x == self.grid[-1]) & (self.domain.le is None))  # type: ignore[no-any-return]

    def __call__(self, curve: Positions, x: Floats) -> Floats:
        """Each curve's value at its x, or its row of them. NaN where the formula refuses."""
        curve = curve if x.ndim == 1 else curve[:, None]
        if x.size == 0:
            return np.empty(x.shape)
        if self._closed_form:
            try:
                return self._at_once(self._closed_form, curve, x)
            except PluginError:
                pass  # A body in `math` raises where NumPy's gives NaN.
        return self._one_by_one(*np.broadcast_arrays(curve, x))

    def given(self, curve: Any, x: Any) -> dict[str, Any]:
        """The formula's inputs at a point of a curve."""
        scenario, element = divmod(curve, prod(self.each)) if self.each else (curve, 0)
        numbers = {name: v[scenario] if v.ndim else v for name, v in self.numbers.items()}
        data = self._of_element(element) if self.unknown.dims else self.data
        return data | numbers | {self.unknown.name: x}

    @cached_property
    def _closed_form(self) -> Formula | None:
        """The formula with its vectors filled in, if it then takes many scenarios in one call."""
        whole, data = self.formula, self.data
        if whole.kind == "closed form":
            return whole
        if whole.kind == "matrix" or self.each or self.unknown.dims or not self.scenario_count:
            return None
        filled = replace(
            whole,
            arguments=[a for a in whole.arguments if a.name not in data],
            compute=lambda values: whole.compute({**values, **data}),
            validate=lambda values: whole.validate({**values, **data}),
        )
        # A body that mixes its numbers into a sum would blend the scenarios, and fails this trial.
        ends = {end for v in self.numbers.values() for end in (np.argmin(v), np.argmax(v))}
        curve, x = np.broadcast_arrays(np.array([0, *ends])[:, None], self.grid)
        try:
            at_once = self._at_once(filled, curve, x)
        except PluginError:
            return None
        singly = self._one_by_one(curve, x)
        alike = np.allclose(at_once, singly, rtol=1e-14, atol=0, equal_nan=True)
        return filled if alike and not np.isnan(singly).all() else None

    def _at_once(self, closed_form: Formula, curve: Positions, x: Floats) -> Floats:
        """The numbers were prepared when the problem was posed, and are not again at each step."""
        numbers = {name: v[curve] if v.ndim else v for name, v in self.numbers.items()}
        numbers[self.unknown.name] = x.view()
        for array in numbers.values():
            array.flags.writeable = False
        omitted = with_defaults(closed_form, numbers)
        return closed_form.outcome(Inputs(numbers, omitted, x.shape)).values

    def _of_element(self, element: int) -> dict[str, Floats]:
        """Where each candidate has its own value of the unknown, each is solved for alone."""
        data = dict(self.data)
        for argument in self.formula.arguments:
            if self.unknown.dims[0] in argument.dims and np.ndim(data.get(argument.name, 0)):
                axis = argument.dims.index(self.unknown.dims[0])
                data[argument.name] = data[argument.name].take([element], axis)
        return data

    def _one_by_one(self, curves: Positions, xs: Floats) -> Floats:
        """A body that takes whole vectors runs once for each distinct point."""
        sharing = 1 if self.unknown.dims else prod(self.each)
        first_curves = curves.ravel() // sharing * sharing
        points, point_of = np.unique(first_curves + 1j * xs.ravel(), return_inverse=True)
        values = np.full((len(points), sharing), np.nan)
        for row, point in zip(values, points, strict=True):
            try:
                row[:] = self.formula.evaluate(self.given(int(point.real), point.imag)).values.flat
            except PluginError:
                continue
        return values[point_of, curves.ravel() % sharing].reshape(xs.shape)


@dataclass(frozen=True)
class Problem:
    """One row for each value to find. Rows that differ only in their target share a curve."""

    curves: Curves
    curve_of_row: Positions
    targets: Floats
    shape: tuple[int, ...]
    inputs: Inputs


def pose(
    formula: Formula, parameter: str, target: Any, others: Mapping[str, Any], between: Any
) -> Problem:
    unknown = _unknown(formula, parameter, others)
    as_array("The target", target)
    known = [a for a in formula.arguments if a.name in others]
    # The target is matched up with the other numbers as if it were one more argument.
    aim = Argument("the_target" if "target" in others else "target", Parameter("The target"))
    inputs = prepare(replace(formula, arguments=[aim, *known]), {aim.name: target, **others})

    numbers = {a.name: inputs.arrays[a.name] for a in known if not a.dims}
    varying = np.broadcast_shapes(*(values.shape for values in numbers.values()))
    flat = {n: np.broadcast_to(v, varying).ravel() if v.ndim else v for n, v in numbers.items()}
    data = {a.name: inputs.arrays[a.name] for a in known if a.dims}
    curves = Curves(formula, unknown, _narrowed(unknown, between), flat, data, prod(varying))

    full = inputs.scenarios + curves.each
    if prod(full) > MOST_TARGETS:
        raise InputError(f"That is {prod(full):,} values to find; the limit is {MOST_TARGETS:,}.")
    curve_of_row = np.broadcast_to(np.arange(len(curves)).reshape(varying + curves.each), full)
    targets = np.broadcast_to(inputs.arrays[aim.name][(..., *[None] * len(curves.each))], full)
    shape = inputs.scenarios if inputs.unwritten.intersection(formula.result.dims) else full
    return Problem(curves, curve_of_row.ravel(), targets.ravel(), shape, inputs)


def _unknown(formula: Formula, parameter: str, others: Mapping[str, Any]) -> Argument:
    by_name = {argument.name: argument for argument in formula.arguments}
    if not isinstance(parameter, str) or parameter not in by_name:
        raise unknown_parameter(formula, str(parameter))
    unknown = by_name[parameter]
    if unknown.shape != "number":
        raise InputError(f"Only a number can be solved for, and {parameter} is a {unknown.shape}.")
    if parameter in others:
        raise InputError(f"{parameter} is what is solved for, so give it no value.")
    check_names(formula, [*others, parameter])
    if unknown.dims and unknown.dims != formula.result.dims:
        # One result cannot settle several values, so it is one value for all.
        return replace(unknown, parameter=replace(unknown.parameter, dims=()))
    return unknown


def _narrowed(unknown: Argument, between: Any) -> Parameter:
    domain = unknown.parameter
    if between is None:
        return domain
    ends = as_array(f"The range of {unknown.name}", between)
    if ends.shape != (2,) or not ends[0] < ends[1]:
        raise InputError(f"The range of {unknown.name} must be two numbers, the lower one first.")
    low, high = map(float, ends)
    lowest, highest = domain.extremes
    if low > lowest:
        domain = replace(domain, ge=low, gt=None)
    if high < highest:
        domain = replace(domain, le=high, lt=None)
    limits = [limit for _, limit in domain.bounds]
    if limits[1:] and limits[0] >= limits[1]:
        allowed = unknown.parameter.allowed
        raise InputError(f"{unknown.name} must be {allowed}, which {low:g} to {high:g} is not.")
    return domain
