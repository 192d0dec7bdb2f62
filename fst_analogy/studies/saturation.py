"""Studies how the saturation of grids falls as their size grows (section 2.4.4)."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from fst_analogy.grids import build_grids, find_clusters
from fst_analogy.grids.statistics import Shapes, count_shapes, fit_saturation
from fst_analogy.records import Progress, silent


def grid_shapes(
    words: Iterable[str], *, min_size: int = 3, saturation: float = 0, progress: Progress = silent
) -> Shapes:
    """Builds the grids of a word list, and counts them by size and number of filled cells.

    By default a grid may grow however sparse it becomes, as in the thesis.
    """
    clusters = find_clusters(words, min_size=min_size, progress=progress)
    return count_shapes(build_grids(clusters, saturation, progress))


def saturation_fits(shapes: Shapes) -> list[dict[str, Any]]:
    """Fits formula 2.7 to all grids, and then to those that are at least half full (Table 2.4)."""
    fits = []
    for least in 0, 50:
        kept = Counter({(size, n): k for (size, n), k in shapes.items() if 100 * n >= least * size})
        slope, intercept = fit_saturation(kept)
        line = {"slope": slope, "intercept": intercept}
        fits.append({"least_saturation": least, "grids": kept.total()} | line)
    return fits
