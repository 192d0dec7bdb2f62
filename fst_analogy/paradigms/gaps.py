"""Finds the cells that a table of whole paradigms leaves out on purpose, like some plurals."""

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.paradigms.entries import twins
from fst_analogy.paradigms.lemma_tags import fitting_cells
from fst_analogy.paradigms.masks import Mask, mask_of

WHOLE = 0.5
"""A table of whole paradigms attests more than this share of a part's cells."""
USUAL = 0.2
"""A column that fewer of the rows have is not part of a whole paradigm."""
LEAST_ROWS = 5
"""That have no gap; and that have just the same one."""
OVER_CHANCE = 10
"""Times as many rows as would have it, if cells were left out at random."""
PROBABILITY = 0.25
"""That a word has the forms which such a gap leaves out."""


def doubtful_cells(grid: ParadigmGrid) -> Mask:
    """Those of a gap that many rows share; and the rest of a row that is said to lack a form."""
    given = mask_of(grid, [*grid.attested, *grid.predicted, *twins(grid)])
    fitting = fitting_cells(grid, given) & ~mask_of(grid, grid.absent)
    gaps = np.zeros(grid.size, bool)
    parts = zip(*map(grid.split, (given, fitting, gaps)), strict=True)
    for has, fits, found in parts:
        rows = np.flatnonzero(has.any(axis=1))
        has, lacks = has[rows], (fits & ~has & (has.sum(axis=0) > USUAL * fits.sum(axis=0)))[rows]
        rate, whole = has.sum() / (has.sum() + lacks.sum()), (~lacks.any(axis=1)).sum()
        if not WHOLE < rate < 1 or whole < LEAST_ROWS or has.sum() <= WHOLE * USUAL * fits.sum():
            continue
        _, kinds, alike = np.unique(
            np.packbits(lacks, axis=1), axis=0, return_inverse=True, return_counts=True
        )
        by_chance = len(rows) * rate ** has.sum(axis=1) * (1 - rate) ** lacks.sum(axis=1)
        is_shared = alike[kinds.ravel()] >= np.maximum(LEAST_ROWS, OVER_CHANCE * by_chance)
        found[rows] = lacks & is_shared[:, None]
    parts = zip(*map(grid.split, (mask_of(grid, grid.absent), gaps)), strict=True)
    for absent, found in parts:
        found[absent.any(axis=1)] = True
    return gaps & ~given
