"""The sizes and saturations of a set of grids (section 2.4 of the thesis)."""

import math
from collections import Counter
from collections.abc import Iterable
from statistics import linear_regression
from typing import NamedTuple

from fst_analogy.grids.grid import Grid


class GridStatistics(NamedTuple):
    grids: int
    sizes: dict[int, int]
    """How many grids have each size."""
    saturations: dict[int, int]
    """How many have each saturation, in percent, rounded down to tens."""
    slope: float | None
    intercept: float | None
    """Of `log10(saturation) = slope * log10(size) + intercept` (formula 2.7), by least squares
    with one point for each distinct size and saturation, as in the thesis's plots."""


def grid_statistics(grids: Iterable[Grid]) -> GridStatistics:
    shapes = Counter((grid.size, len(grid.cells)) for grid in grids if grid.cells)
    sizes: Counter[int] = Counter()
    saturations: Counter[int] = Counter()
    for (size, filled), count in shapes.items():
        sizes[size] += count
        saturations[10 * filled // size * 10] += count
    slope = intercept = None
    if len(sizes) > 1:
        slope, intercept = linear_regression(
            [math.log10(size) for size, _ in shapes],
            [math.log10(filled / size) for size, filled in shapes],
        )
    histograms = dict(sorted(sizes.items())), dict(sorted(saturations.items()))
    return GridStatistics(shapes.total(), *histograms, slope, intercept)
