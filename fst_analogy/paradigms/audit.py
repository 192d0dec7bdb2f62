"""Finds the attested forms that the rest of the grid contradicts most."""

import heapq
import math
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.paradigms.filler import Filler
from fst_analogy.records import Progress, Triple
from fst_analogy.tags import join_tags


def contradicted(grid: ParadigmGrid, n: int, progress: Progress) -> list[tuple[Triple, str, float]]:
    """Rows, each with the form that it gets when hidden and that form's probability."""
    return [found for _, found in heapq.nlargest(n, _suspects(grid, progress))]


def _suspects(
    grid: ParadigmGrid, progress: Progress
) -> Iterator[tuple[float, tuple[Triple, str, float]]]:
    lemmas, columns, filler = grid.lemmas, grid.columns, Filler(grid)
    attested = {(row, column): forms for row, column, forms in grid.attested}
    for column, tags in enumerate(columns):
        for row, expected, theirs, ours in filler.solve_attested(column):
            form, *variants = attested[row, column]
            if expected not in variants:
                # A slip is a letter or two away, where a true irregular is often further.
                doubt = math.log(theirs / (ours + 1e-5)) - math.log1p(-min(theirs, 0.9999))
                doubt -= 2 * math.log(OSA.distance(form, expected))
                yield doubt, (Triple(lemmas[row], form, join_tags(tags)), expected, theirs)
        progress("Auditing", column + 1, len(columns))
