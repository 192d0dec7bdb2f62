"""Each cell of a grid has one number, so that a set of cells is just a sorted array."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.filling.arrays import Integers, distinct

_WIDTH = 1 << 20
"""More than the columns that any grid may have."""


def cell_numbers(rows: Integers, columns: Integers) -> Integers:
    return rows * _WIDTH + columns


def positions(cells: Integers) -> tuple[Integers, Integers]:
    """The rows and the columns of these cells."""
    return cells // _WIDTH, cells % _WIDTH


def numbers_of(cells: Sequence[Sequence[Any]]) -> Integers:
    """The numbers of records that each start with a row and a column, in their order."""
    return cell_numbers(*(np.fromiter(map(itemgetter(n), cells), int, len(cells)) for n in (0, 1)))


def set_of(*lists: Sequence[Sequence[Any]]) -> Integers:
    return distinct(*map(numbers_of, lists))


def by_part(grid: ParadigmGrid, cells: Integers) -> list[tuple[Integers, Integers]]:
    """For each part, the rows and the columns of its cells, counted from its own first."""
    rows, columns = positions(cells)
    return [
        (rows[at] - own_rows.start, columns[at] - own_columns.start)
        for _, own_rows, own_columns in grid.spans()
        for at in [slice(*np.searchsorted(rows, [own_rows.start, own_rows.stop]))]
    ]
