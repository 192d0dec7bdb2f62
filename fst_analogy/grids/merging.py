"""Merges clusters into grids."""

from collections.abc import Iterator

from fst_analogy.equations.definition import distance
from fst_analogy.errors import InputError
from fst_analogy.grids._grids import GridKernel
from fst_analogy.grids.clusters import Clusters
from fst_analogy.grids.grid import Grid
from fst_analogy.grids.vocabulary import Vocabulary
from fst_analogy.records import SATURATION, Features, Progress, silent


def build_grids(
    clusters: Clusters, saturation: float = SATURATION, progress: Progress = silent
) -> Iterator[Grid]:
    """Grids of at least that saturation, one at a time. Each cluster lies whole in one of them."""
    if not 0 <= saturation <= 1:
        raise InputError(f"the saturation must be from 0 to 1, such as 0.5, not {saturation:g}")
    return _grids(clusters, GridKernel(clusters.kernel, saturation), progress)


def _grids(clusters: Clusters, kernel: GridKernel, progress: Progress) -> Iterator[Grid]:
    while found := kernel.next():
        progress("Building grids", kernel.seed + 1, len(clusters))
        yield _grid(*found, clusters.vocabulary)


def _grid(height: int, width: int, cells: list[tuple[int, int, int]], words: Vocabulary) -> Grid:
    if words.features in (Features.CHARACTERS, Features.POS):
        # Rows should be lexemes, which usually outnumber the columns, so a wide grid is transposed.
        # A square grid is transposed if its first word is nearer to the word below it than to the
        # word beside it.
        first, right, below = (words.words[number] for _, _, number in cells[:3])
        if (width, distance(first, right)) > (height, distance(first, below)):
            height, width, cells = width, height, [(c, r, number) for r, c, number in cells]
    tagged = words.features != Features.CHARACTERS
    return Grid(
        height,
        width,
        {(row, column): words.words[number] for row, column, number in cells},
        {(row, column): words.tags[number] for row, column, number in cells} if tagged else {},
    )
