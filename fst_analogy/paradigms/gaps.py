"""Finds the cells that a table of whole paradigms leaves out on purpose, like some plurals."""

from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.paradigms.arrays import Integers, Mask, among, changes, numbered_runs
from fst_analogy.paradigms.cells import by_part, positions, set_of
from fst_analogy.paradigms.entries import twins
from fst_analogy.paradigms.lemma_tags import column_kinds, fitting_blocks, fitting_columns

WHOLE = 0.5
"""A table of whole paradigms attests more than this share of a part's cells."""
USUAL = 0.2
"""A column that fewer of the rows have is not part of a whole paradigm."""
LEAST_ROWS = 5
"""That have no gap; and that have just the same one."""
LEAST_FORMS = 4
"""That make a paradigm."""
OVER_CHANCE = 10
"""Times as many rows as would have it, if cells were left out at random."""
PROBABILITY = 0.25
"""That a word has the forms which such a gap leaves out."""


class Shapes(NamedTuple):
    """The distinct sets of columns that a part's rows have."""

    columns: list[Integers]
    members: Integers
    of_row: Integers
    """-1 for a row with no form."""

    @classmethod
    def of(cls, part: Part, rows: Integers, columns: Integers) -> "Shapes":
        starts = np.flatnonzero(changes(rows))
        shapes, numbers = numbered_runs(columns, starts)
        of_row = np.full(len(part.lemmas), -1)
        of_row[rows[starts]] = numbers
        return cls(shapes, np.bincount(numbers), of_row)


def doubtful_cells(grid: ParadigmGrid, cells: Integers) -> Mask:
    """Which of these are in a gap that many rows share, or in a row that is said to lack a form."""
    given, found = set_of(grid.attested, grid.predicted, twins(grid)), []
    parts = zip(grid.parts, by_part(grid, given), by_part(grid, cells), strict=True)
    for part, has, (rows, columns) in parts:
        fitting = sum(len(r) * len(c) for r, c in fitting_blocks(part, *has))
        if len(rows) and len(has[0]) > WHOLE * USUAL * fitting:
            shapes = Shapes.of(part, *has)
            own = shapes.of_row[rows]
            found.append(_shared_gaps(part, shapes)[own, columns] & (own >= 0))
        else:
            found.append(np.zeros(len(rows), bool))
    is_defective = np.isin(positions(cells)[0], [row for row, _ in grid.absent])
    doubtful: Mask = (np.concatenate(found) | is_defective) & ~among(cells, given)
    return doubtful


def _shared_gaps(part: Part, shapes: Shapes) -> Mask:
    """For each shape, its columns that are such a gap."""
    kinds, members = column_kinds(part), shapes.members
    has = _as_matrix(shapes.columns, len(kinds))
    fits = np.array([fitting_columns(kinds, columns) for columns in shapes.columns])
    having, fitting = (np.einsum("i,ij", members, matrix) for matrix in (has, fits))
    lacks: Mask = fits & ~has & (having > USUAL * fitting)
    forms, gaps = has.sum(axis=1), lacks.sum(axis=1)
    rate = members @ forms / (members @ (forms + gaps))
    if not WHOLE < rate < 1 or members[gaps == 0].sum() < LEAST_ROWS:
        return lacks & False
    alike = np.unique(np.packbits(lacks, axis=1), axis=0, return_inverse=True)[1].ravel()
    by_chance = members.sum() * rate**forms * (1 - rate) ** gaps
    sharing = np.bincount(alike, members)[alike]
    lacks[sharing < np.maximum(LEAST_ROWS, OVER_CHANCE * by_chance)] = False
    return lacks


def completions(part: Part, rows: Integers, columns: Integers) -> dict[int, Integers] | None:
    """For each row of a dictionary that lacks a few forms, the columns of the paradigm that it
    would be. None for a table whose forms are not mostly in whole paradigms."""
    shapes = Shapes.of(part, rows, columns)
    members, forms = shapes.members, np.array([len(own) for own in shapes.columns])
    rates = np.bincount(columns) / (members.sum() + 1)
    odds = np.array([np.log(rates[own] / (1 - rates[own])).sum() for own in shapes.columns])
    by_chance = members.sum() * np.exp(odds + np.log1p(-rates).sum())
    is_whole = (members >= np.maximum(LEAST_ROWS, OVER_CHANCE * by_chance)) & (forms >= LEAST_FORMS)
    if members[is_whole] @ forms[is_whole] <= WHOLE * len(rows):
        return None
    whole = [shapes.columns[n] for n in np.argsort(-members, kind="stable") if is_whole[n]]
    has, nearest = _as_matrix(whole, len(part.columns)), {}
    for number in np.flatnonzero(~is_whole).tolist():
        own = shapes.columns[number]
        near = np.flatnonzero(has[:, own[-1]])
        for found in near[has[np.ix_(near, own)].all(axis=1)][:1]:
            nearest[number] = whole[found]
    return {row: nearest[n] for row, n in enumerate(shapes.of_row.tolist()) if n in nearest}


def _as_matrix(shapes: list[Integers], width: int) -> Mask:
    has = np.zeros((len(shapes), width), bool)
    has[np.repeat(np.arange(len(shapes)), list(map(len, shapes))), np.concatenate(shapes)] = True
    return has
