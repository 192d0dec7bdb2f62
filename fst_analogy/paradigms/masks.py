"""Sets of a grid's cells, as a flag for each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fst_analogy.archive.grid_index import ParadigmGrid

Mask = NDArray[np.bool_]


def mask_of(grid: ParadigmGrid, cells: Sequence[Sequence[Any]]) -> Mask:
    """Each cell starts with its row and column."""
    rows, columns = (np.array([cell[n] for cell in cells], int) for n in (0, 1))
    mask = np.zeros(grid.size, bool)
    mask[cell_numbers(grid, rows, columns)] = True
    return mask


def cell_numbers(
    grid: ParadigmGrid, rows: NDArray[np.int64], columns: NDArray[np.int64]
) -> NDArray[np.int64]:
    first_cells, first_columns = _row_starts(grid)
    return first_cells[rows] + columns - first_columns[rows]


def positions(
    grid: ParadigmGrid, cells: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The rows and the columns of cells."""
    first_cells, first_columns = _row_starts(grid)
    rows = np.searchsorted(first_cells, cells, "right") - 1
    return rows, cells - first_cells[rows] + first_columns[rows]


def _row_starts(grid: ParadigmGrid) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each row's first cell and first column."""
    heights = [len(part.lemmas) for part in grid.parts]
    widths = np.array([len(part.columns) for part in grid.parts])
    each = np.repeat(widths, heights)
    return np.cumsum(each) - each, np.repeat(np.cumsum(widths) - widths, heights)
