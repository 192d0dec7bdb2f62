"""Finds the cells that a table of whole paradigms leaves out on purpose, like some plurals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.archive.weights import ATTESTED, INFERRED
from fst_analogy.filling.arrays import Integers, Mask, among, changes, numbered_runs
from fst_analogy.filling.cells import by_part, positions, set_of
from fst_analogy.filling.entries import Entries, twins
from fst_analogy.filling.lemma_tags import column_kinds, fitting_blocks, fitting_columns
from fst_analogy.tags.arguments import units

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


def doubt_gaps(grid: ParadigmGrid, entries: Entries) -> Entries:
    """Makes guesses of the filled forms that may not exist.

    These are the forms in a gap that many rows share, and those of a row that has a dash.
    """
    filled = np.flatnonzero(entries.tiers != ATTESTED)
    cells = entries.cells[filled]
    in_gap = _in_gaps(grid, cells, lambda *of: _shared_gaps(*of) | _lacking_categories(*of))
    is_defective = np.isin(positions(cells)[0], [row for row, _ in grid.absent])
    doubtful = filled[(in_gap | is_defective) & ~among(cells, _given_cells(grid))]
    entries.tiers[doubtful] = INFERRED
    entries.probabilities[doubtful] *= PROBABILITY
    return entries


def inapplicable_cells(grid: ParadigmGrid, cells: Integers) -> Mask:
    """Which of these have a category that their lemma seems not to take, such as an object."""
    return _in_gaps(grid, cells, _lacking_categories)


def _given_cells(grid: ParadigmGrid) -> Integers:
    return set_of(grid.attested, grid.predicted, twins(grid))


def _in_gaps(grid: ParadigmGrid, cells: Integers, gaps_of: Callable[[Part, Shapes], Mask]) -> Mask:
    found = []
    parts = zip(grid.parts, by_part(grid, _given_cells(grid)), by_part(grid, cells), strict=True)
    for part, has, (rows, columns) in parts:
        fitting = sum(len(r) * len(c) for r, c in fitting_blocks(part, *has))
        if len(rows) and len(has[0]) > WHOLE * USUAL * fitting:
            shapes = Shapes.of(part, *has)
            own = shapes.of_row[rows]
            found.append(gaps_of(part, shapes)[own, columns] & (own >= 0))
        else:
            found.append(np.zeros(len(rows), bool))
    return np.concatenate(found)


def _lacking_categories(part: Part, shapes: Shapes) -> Mask:
    """For each shape, the columns with a category that none of its forms has.

    An intransitive verb has no form with an object, and its paradigm is whole without them. That
    holds however large the gap is, and even if the table has lost a few other forms by chance.
    """
    names = [set(units(tags)) for tags in part.columns]
    is_in = np.array([[unit in own for own in names] for unit in sorted(set().union(*names))], "f")
    has, members = _as_matrix(shapes.columns, len(names)), shapes.members
    kinds = column_kinds(part)
    fits = np.array([fitting_columns(kinds, columns) for columns in shapes.columns])
    fits &= np.einsum("i,ij", members, has) >= LEAST_ROWS
    # `unshown` has a row for each shape, and a column for each category.
    unshown = has @ is_in.T == 0
    forms, room = (has & fits).sum(axis=1), (fits & (unshown @ is_in == 0)).sum(axis=1)
    unshown[(forms < LEAST_FORMS) | (forms <= WHOLE * room)] = False
    widths, rate = is_in.sum(axis=1), members @ forms / max(members @ room, 1)
    by_chance = members.sum() * (1 - rate) ** widths
    is_shared = members @ unshown >= np.maximum(LEAST_ROWS, OVER_CHANCE * by_chance)
    lacks: Mask = fits & ((unshown & is_shared & (widths > 1)) @ is_in > 0)
    return lacks


def _shared_gaps(part: Part, shapes: Shapes) -> Mask:
    """For each shape, the columns that it lacks, if many rows lack just the same ones."""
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
