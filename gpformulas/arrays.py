"""A caller's values become float arrays of the shapes that a formula declares."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from numbers import Number
from typing import Any

import numpy as np

from gpformulas.array_types import Floats
from gpformulas.definition import Argument, Definition
from gpformulas.errors import InputError, listing, suggestion
from gpformulas.hookspecs import Values

SCENARIOS = "scenarios"
"""The axis along which plain numbers broadcast."""
MOST_SCENARIOS = 200_000_000


@dataclass(frozen=True)
class Inputs:
    """Every argument as an array, defaults filled in."""

    arrays: dict[str, Floats]
    omitted: frozenset[str]
    scenarios: tuple[int, ...]
    """The shape that the plain numbers broadcast to."""
    labels: dict[str, Any] = field(default_factory=dict)
    """The pandas index of each axis that came with one."""
    unwritten: frozenset[str] = frozenset()
    """Axes of length one that the caller left out, as when a matrix is given as one row."""

    def blocks(self, size: int) -> list[tuple[slice, Values]]:
        """Runs of rows with about `size` scenarios, and a formula's values for each."""
        count, axes = self.scenarios[0], len(self.scenarios)
        step = max(1, size // max(1, prod(self.scenarios[1:])))
        whole = {**self.arrays, "omitted": self.omitted}
        cut = {name: a for name, a in self.arrays.items() if a.ndim == axes and len(a) != 1}
        runs = (slice(start, start + step) for start in range(0, count, step))
        return [(rows, whole | {name: a[rows] for name, a in cut.items()}) for rows in runs]

    def labelled(self, values: Floats, dims: tuple[str, ...], name: str) -> Any:
        """A result as the caller expects it: a float, or an array under any labels that came in."""
        if values.ndim == 0:
            return float(values)
        dims = (SCENARIOS, "columns") if self.scenarios else dims
        axes = [self.labels[dim] for dim in dims if dim in self.labels]
        if tuple(map(len, axes)) != values.shape:
            return values
        pandas = sys.modules["pandas"]
        return (
            pandas.DataFrame(values, *axes) if axes[1:] else pandas.Series(values, *axes, name=name)
        )


def prepare(definition: Definition, given: Mapping[str, Any]) -> Inputs:
    """Convert and match up the values, or say why they cannot go together."""
    check_names(definition, list(given))
    labels: dict[str, Any] = {}
    arrays = {
        a.name: as_array(a.name, _aligned(a, given[a.name], labels))
        for a in definition.arguments
        if a.name in given
    }
    omitted = with_defaults(definition, arrays)
    unwritten = _fit_axes([a for a in definition.arguments if a.dims], arrays)
    numbers = {a.name: arrays[a.name] for a in definition.arguments if not a.dims}
    return Inputs(arrays, omitted, _broadcast(numbers), labels, unwritten)


def with_defaults(definition: Definition, arrays: dict[str, Floats]) -> frozenset[str]:
    """Add the default of each argument that is absent, and return their names."""
    omitted = {a.name: a.default for a in definition.arguments if a.name not in arrays}
    for name, default in omitted.items():
        arrays[name] = arrays[default] if isinstance(default, str) else as_array(name, default)
    return frozenset(omitted)


def check_names(definition: Definition, names: Sequence[str]) -> None:
    """Refuse a name that is no argument, and a missing argument that has no default."""
    known = [argument.name for argument in definition.arguments]
    for name in names:
        if name not in known:
            raise unknown_parameter(definition, name)
    missing = [a for a in definition.arguments if a.default is None and a.name not in names]
    if missing:
        wanted = listing(f"{a.name} ({a.parameter.description})" for a in missing)
        raise InputError(f"{definition.usage} also needs {wanted}.")


def unknown_parameter(definition: Definition, name: str) -> InputError:
    hint = suggestion(name, (argument.name for argument in definition.arguments))
    return InputError(f"{definition.usage} has no parameter {name}.{hint}")


def as_array(name: str, value: Any) -> Floats:
    """A read-only float array. Text and booleans are refused, never read as numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"The rows of {name} are not all the same length.") from None
    if array.dtype.kind in "mM":
        raise InputError(f"{name} must be a number, but is a date or a time.")
    if array.dtype.kind not in "fiu":
        array = np.asarray(value, dtype=object)
        for item in array.flat:
            if isinstance(item, bool | complex) or not isinstance(item, Number):
                found = f"the text {item!r}" if isinstance(item, str) else repr(item)
                raise InputError(f"{name} must be a number, but is {found}.")
    try:
        floats = array.astype(np.float64, copy=False).view()
    except OverflowError:
        raise InputError(f"{name} is too large to compute with.") from None
    if hasattr(value, "filled"):  # np.asarray uncovers a masked array's hidden values.
        floats = np.where(value.mask, np.nan, floats)
    floats.flags.writeable = False
    return floats


def _aligned(argument: Argument, value: Any, labels: dict[str, Any]) -> Any:
    """Put a pandas object in the order of the first one that labelled the same axis."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(value, pandas.Series | pandas.DataFrame):
        return value
    dims = argument.dims or (SCENARIOS, "columns")
    if argument.shape == "matrix":
        dims = dims[-value.ndim :]
    for axis, (dim, index) in enumerate(zip(dims, value.axes, strict=False)):
        first = labels.setdefault(dim, index)
        if first.equals(index) or len(first) != len(index):
            continue
        # A table read from a file has its column labels as text and its row labels as numbers.
        wanted, found = first.astype(str), index.astype(str)
        if wanted.is_unique and wanted.isin(found).all():
            value = value.take(found.get_indexer(wanted), axis=axis)
        elif not any(each.equals(pandas.RangeIndex(len(each))) for each in (first, index)):
            raise InputError(
                f"The labels of {argument.name} differ from those of the other values. "
                "Give them the same index, or use .to_numpy() to match by position."
            )
    return value


def _fit_axes(arguments: Sequence[Argument], arrays: dict[str, Floats]) -> frozenset[str]:
    sizes: dict[str, tuple[int, str]] = {}
    unwritten = set()
    # Square matrices go first: they tell which way round a single row or column lies.
    for argument in sorted(arguments, key=lambda a: len(set(a.dims)) - len(a.dims)):
        name, dims, given = argument.name, argument.dims, arrays[argument.name]
        if argument.shape == "number" and given.size == 1:
            arrays[name] = given.reshape(())
            continue
        array = arrays[name] = _shaped(argument, given, sizes.get(dims[-1], (0, ""))[0])
        if given.ndim < array.ndim:
            unwritten.add(dims[0])
        for dim, size in zip(dims, array.shape, strict=True):
            expected, source = sizes.setdefault(dim, (size, name))
            if size != expected and source == name:
                raise InputError(f"{name} must be square, but is {expected} by {size}.")
            if size != expected:
                raise InputError(
                    f"{source} and {name} must have the same number of {dim}, "
                    f"but have {expected:,} and {size:,}."
                )
    return frozenset(unwritten)


def _shaped(argument: Argument, array: Floats, columns: int) -> Floats:
    is_matrix = argument.shape == "matrix"
    if array.size == 0:
        raise InputError(f"{argument.name} is empty.")
    if not is_matrix and array.size == max(array.shape, default=1):
        return array.reshape(-1)
    if is_matrix and array.ndim <= 2:
        return array.T if array.shape == (columns, 1) else np.atleast_2d(array)
    expected = "a matrix" if is_matrix else "one row or column of values"
    found = " by ".join(map(str, array.shape))
    raise InputError(f"{argument.name} must be {expected}, but is {found}.")


def _broadcast(numbers: Mapping[str, Floats]) -> tuple[int, ...]:
    shapes = {name: array.shape for name, array in numbers.items() if array.ndim}
    if not shapes:
        return ()
    try:
        shape = np.broadcast_shapes(*shapes.values())
    except ValueError:
        sizes = listing(f"{name} has {' by '.join(map(str, s))}" for name, s in shapes.items())
        raise InputError(
            f"Give each parameter one value, or as many as the others: {sizes}."
        ) from None
    if prod(shape) > MOST_SCENARIOS:
        found = " by ".join(f"{size:,}" for size in shape)
        raise InputError(f"That is {found} scenarios; the limit is {MOST_SCENARIOS:,} in all.")
    return shape
