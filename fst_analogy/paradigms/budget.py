"""Chooses the cells to fill, so that a sparse grid costs little more than its table.

A treebank has hundreds of tag sets that it shows once or twice. Such a column is filled for a
sample of the rows, and the guesser learns it from these. So is every column of a grid as wide as
Swahili's, whose ten thousand rows span two million cells, each with sixty bytes of tags.
"""

import numpy as np
from numpy.typing import NDArray

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.labels import spell_tags
from fst_analogy.paradigms.lemma_tags import fitting_cells
from fst_analogy.paradigms.masks import Mask, mask_of

FREE_CELLS = 120_000
"""A grid this small is filled whole."""
RARE = 1 / 6
"""A column is rare that has this share of the rows which a typical form's column has."""
RARE_ROWS = 16
RARE_ROWS_PER_FORM = 8
"""A rare column fills so many rows, and so many more for each that it attests."""
TAG_BYTES = 25_000_000
"""Summed over the cells to fill, as the lexicon's size and the time follow that sum."""
TAG_BYTES_PER_ATTESTED = 10
"""A large table may fill this many times what it attests."""
LEAST_ROWS = 50


def cells_to_fill(grid: ParadigmGrid) -> Mask:
    """Attested ones too. A row or a column with no form was asked for, and is filled whole."""
    attested = mask_of(grid, grid.attested)
    chosen = fitting_cells(grid, attested) & ~mask_of(grid, grid.absent)
    share = _affordable_share(grid)
    for part, has, fills in zip(grid.parts, grid.split(attested), grid.split(chosen), strict=True):
        counts = has.sum(axis=0)
        wanted = np.full(len(counts), max(share * len(has), LEAST_ROWS))
        if grid.size > FREE_CELLS:
            is_rare = np.maximum(counts, 1) < RARE * np.median(np.repeat(counts, counts))
            is_rare[: len(counts) - part.inferred] &= counts[: len(counts) - part.inferred] > 0
            wanted[is_rare] = np.minimum(wanted, RARE_ROWS + RARE_ROWS_PER_FORM * counts)[is_rare]
        order = _by_priority(has.sum(axis=1))
        asked = ~has.any(axis=1)
        fills[order] &= (np.cumsum(fills[order], axis=0) <= wanted) | asked[order, None]
    return chosen


def _affordable_share(grid: ParadigmGrid) -> float:
    widths = [len(spell_tags(tags)) for tags in grid.columns]
    attested = sum(widths[column] for _, column, _ in grid.attested)
    whole = sum(len(rows) * sum(widths[c] for c in columns) for _, rows, columns, _ in grid.spans())
    return max(TAG_BYTES, TAG_BYTES_PER_ATTESTED * attested) / max(whole - attested, 1)


def _by_priority(forms: NDArray[np.int64]) -> NDArray[np.int64]:
    """By turns a row with many forms, which will be asked for, and any row, for the guesser."""
    scattered = np.argsort(np.arange(len(forms)) * 2654435761 % 2**32)
    commonest = scattered[np.argsort(-forms[scattered], kind="stable")]
    places = np.minimum(2 * np.argsort(commonest), 2 * np.argsort(scattered) + 1)
    return np.argsort(places)
