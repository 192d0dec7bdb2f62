"""Runs and sets of numbers, in NumPy."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]
Mask = NDArray[np.bool_]
T = TypeVar("T")


def changes(numbers: Integers) -> Mask:
    """Where a run of equal numbers starts. None may be negative."""
    found: Mask = np.diff(numbers, prepend=-1) != 0
    return found


def places_in_runs(is_first: Mask) -> Integers:
    """0 where a run starts, then 1, 2 and so on."""
    places: Integers = np.arange(len(is_first)) - np.flatnonzero(is_first)[np.cumsum(is_first) - 1]
    return places


def numbered(items: Iterable[T]) -> tuple[list[T], Integers]:
    """The distinct items in the order met, and each item's place among them."""
    numbers: dict[T, int] = {}
    found = np.array([numbers.setdefault(item, len(numbers)) for item in items], int)
    return list(numbers), found


def numbered_runs(values: Integers, starts: Integers) -> tuple[list[Integers], Integers]:
    """As `numbered`, for the stretches of `values` that begin at `starts`."""
    data, bounds = values.tobytes(), (np.append(starts, len(values)) * values.itemsize).tolist()
    distinct, numbers = numbered(map(data.__getitem__, map(slice, bounds, bounds[1:])))
    return [np.frombuffer(run, values.dtype) for run in distinct], numbers


def distinct(*arrays: Integers) -> Integers:
    """Sorted. `np.unique` hashes first, which is slow on numbers that are nearly in order."""
    ordered = np.sort(np.concatenate(arrays), kind="stable")
    return ordered[changes(ordered)]


def among(numbers: Integers, ordered: Integers) -> Mask:
    found: Mask = np.append(ordered, -1)[np.searchsorted(ordered, numbers)] == numbers
    return found
