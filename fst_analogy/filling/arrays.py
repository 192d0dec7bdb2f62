"""Small NumPy tools for sets of numbers, and for runs: stretches of equal neighbouring numbers."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]
Mask = NDArray[np.bool_]
T = TypeVar("T")


def changes(numbers: Integers) -> Mask:
    """True where a run starts. No number may be negative."""
    found: Mask = np.diff(numbers, prepend=-1) != 0
    return found


def places_in_runs(is_first: Mask) -> Integers:
    """0 where a run starts, and then 1, 2 and so on up to its end."""
    places: Integers = np.arange(len(is_first)) - np.flatnonzero(is_first)[np.cumsum(is_first) - 1]
    return places


def numbered(items: Iterable[T]) -> tuple[list[T], Integers]:
    """The distinct items in the order met, and for each item its place among these."""
    numbers: dict[T, int] = {}
    found = np.array([numbers.setdefault(item, len(numbers)) for item in items], int)
    return list(numbers), found


def numbered_runs(values: Integers, starts: Integers) -> tuple[list[Integers], Integers]:
    """The same as `numbered`, for the stretches of `values` that begin at `starts`."""
    data, bounds = values.tobytes(), (np.append(starts, len(values)) * values.itemsize).tolist()
    distinct, numbers = numbered(map(data.__getitem__, map(slice, bounds, bounds[1:])))
    return [np.frombuffer(run, values.dtype) for run in distinct], numbers


def distinct(*arrays: Integers) -> Integers:
    """Their sorted union. `np.unique` hashes first, which is slow on nearly sorted numbers."""
    ordered = np.sort(np.concatenate(arrays), kind="stable")
    return ordered[changes(ordered)]


def among(numbers: Integers, ordered: Integers) -> Mask:
    """For each of the numbers, whether a sorted array has it."""
    found: Mask = np.append(ordered, -1)[np.searchsorted(ordered, numbers)] == numbers
    return found
