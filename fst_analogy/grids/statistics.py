"""Summarises the sizes and saturations of a set of grids (section 2.4 of Fam's thesis)."""

import math
from collections import Counter
from collections.abc import Iterable
from statistics import linear_regression
from typing import NamedTuple

from fst_analogy.grids.grid import Grid

Shapes = Counter[tuple[int, int]]
"""The number of grids for each pair of a size in cells and a number of filled cells."""


class GridStatistics(NamedTuple):
    grids: int
    sizes: dict[int, int]
    """How many grids have each size."""
    saturations: dict[int, int]
    """How many grids have each saturation, in percent, rounded down to a multiple of ten."""
    slope: float | None
    intercept: float | None
    """`slope` and `intercept` give the line `log10(saturation) = slope * log10(size) + intercept`
    (formula 2.7). It is fitted by least squares, with one point for each distinct pair of size and
    saturation, as in the thesis's plots."""


def count_shapes(grids: Iterable[Grid]) -> Shapes:
    return Counter((grid.size, len(grid.cells)) for grid in grids if grid.cells)


def fit_saturation(shapes: Shapes) -> tuple[float, float] | tuple[None, None]:
    """Fits the line of `GridStatistics`. Both values are None unless the grids differ in size."""
    if len({size for size, _ in shapes}) < 2:
        return None, None
    return linear_regression(
        [math.log10(size) for size, _ in shapes],
        [math.log10(filled / size) for size, filled in shapes],
    )


def grid_statistics(grids: Iterable[Grid]) -> GridStatistics:
    shapes = count_shapes(grids)
    sizes: Counter[int] = Counter()
    saturations: Counter[int] = Counter()
    for (size, filled), count in shapes.items():
        sizes[size] += count
        saturations[10 * filled // size * 10] += count
    histograms = dict(sorted(sizes.items())), dict(sorted(saturations.items()))
    return GridStatistics(shapes.total(), *histograms, *fit_saturation(shapes))
