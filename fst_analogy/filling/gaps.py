"""Finds the cells that a table of whole paradigms leaves out on purpose, like some plurals."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.archive.weights import ATTESTED, INFERRED
from fst_analogy.filling.arrays import Integers, Mask, among, changes, numbered_runs
from fst_analogy.filling.cells import by_part, positions, set_of
from fst_analogy.filling.entries import Entries, twins
from fst_analogy.filling.lemma_tags import column_kinds, fitting_blocks, fitting_columns
from fst_analogy.tags.arguments import units

MIN_WHOLE_SHARE = 0.5
"""A table consists of whole paradigms if it attests more than this share of a part's cells."""
MIN_USUAL_SHARE = 0.2
"""A column is part of a whole paradigm only if more than this share of the rows have it."""
MIN_ROWS = 5
"""A gap counts only if this many rows have just that gap, and this many others have none."""
MIN_FORMS = 4
"""A row with fewer forms is no whole paradigm."""
OVER_CHANCE = 10
"""A gap must also have this many times as many rows as it would if cells were missing at random."""
GAP_PROBABILITY = 0.25
"""The probability that a word does have the forms which such a gap leaves out."""


class Shapes(NamedTuple):
    """A row's *shape* is the set of columns in which it has forms. These are a part's shapes."""

    columns: list[Integers]
    members: Integers
    """How many rows have each shape."""
    of_row: Integers
    """The number of each row's shape, or -1 for a row with no form."""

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
    entries.probabilities[doubtful] *= GAP_PROBABILITY
    return entries


def inapplicable_cells(grid: ParadigmGrid, cells: Integers) -> Mask:
    """Which of these have a category that their lemma seems not to take, such as an object."""
    return _in_gaps(grid, cells, _lacking_categories)


def _given_cells(grid: ParadigmGrid) -> Integers:
    return set_of(grid.attested, grid.predicted, twins(grid))


def _in_gaps(grid: ParadigmGrid, cells: Integers, gaps_of: Callable[[Part, Shapes], Mask]) -> Mask:
    """Which of these cells are in the columns that `gaps_of` marks for their row's shape."""
    found = []
    parts = zip(grid.parts, by_part(grid, _given_cells(grid)), by_part(grid, cells), strict=True)
    for whole, has, (rows, columns) in parts:
        # No row has a form in an inferred column, so such a column says nothing about gaps.
        part = replace(whole, columns=whole.table_columns)
        fitting = sum(len(r) * len(c) for r, c in fitting_blocks(part, *has))
        if len(rows) and len(has[0]) > MIN_WHOLE_SHARE * MIN_USUAL_SHARE * fitting:
            shapes = Shapes.of(part, *has)
            own = shapes.of_row[rows]
            gaps = np.pad(gaps_of(part, shapes), ((0, 0), (0, whole.inferred)))
            found.append(gaps[own, columns] & (own >= 0))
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
    fits &= np.einsum("i,ij", members, has) >= MIN_ROWS
    # `unshown` has a row for each shape, and a column for each category.
    unshown = has @ is_in.T == 0
    forms, room = (has & fits).sum(axis=1), (fits & (unshown @ is_in == 0)).sum(axis=1)
    unshown[(forms < MIN_FORMS) | (forms <= MIN_WHOLE_SHARE * room)] = False
    widths, rate = is_in.sum(axis=1), members @ forms / max(members @ room, 1)
    by_chance = members.sum() * (1 - rate) ** widths
    is_shared = members @ unshown >= np.maximum(MIN_ROWS, OVER_CHANCE * by_chance)
    lacks: Mask = fits & ((unshown & is_shared & (widths > 1)) @ is_in > 0)
    return lacks


def _shared_gaps(part: Part, shapes: Shapes) -> Mask:
    """For each shape, the columns that it lacks, if many rows lack just the same ones."""
    kinds, members = column_kinds(part), shapes.members
    has = _as_matrix(shapes.columns, len(kinds))
    fits = np.array([fitting_columns(kinds, columns) for columns in shapes.columns])
    having, fitting = (np.einsum("i,ij", members, matrix) for matrix in (has, fits))
    lacks: Mask = fits & ~has & (having > MIN_USUAL_SHARE * fitting)
    forms, gaps = has.sum(axis=1), lacks.sum(axis=1)
    rate = members @ forms / (members @ (forms + gaps))
    if not MIN_WHOLE_SHARE < rate < 1 or members[gaps == 0].sum() < MIN_ROWS:
        return lacks & False
    alike = np.unique(np.packbits(lacks, axis=1), axis=0, return_inverse=True)[1].ravel()
    by_chance = members.sum() * rate**forms * (1 - rate) ** gaps
    sharing = np.bincount(alike, members)[alike]
    lacks[sharing < np.maximum(MIN_ROWS, OVER_CHANCE * by_chance)] = False
    return lacks


def completions(part: Part, rows: Integers, columns: Integers) -> dict[int, Integers] | None:
    """For each row of a dictionary that lacks a few forms, the columns that it should have.

    These are the commonest whole shape that includes the row's own. The result is None if most of
    the table's forms are not in whole paradigms.
    """
    shapes = Shapes.of(part, rows, columns)
    members, forms = shapes.members, np.array([len(own) for own in shapes.columns])
    rates = np.bincount(columns) / (members.sum() + 1)
    odds = np.array([np.log(rates[own] / (1 - rates[own])).sum() for own in shapes.columns])
    by_chance = members.sum() * np.exp(odds + np.log1p(-rates).sum())
    is_whole = (members >= np.maximum(MIN_ROWS, OVER_CHANCE * by_chance)) & (forms >= MIN_FORMS)
    if members[is_whole] @ forms[is_whole] <= MIN_WHOLE_SHARE * len(rows):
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
    """A line for each shape, which is true in the columns that the shape has."""
    has = np.zeros((len(shapes), width), bool)
    has[np.repeat(np.arange(len(shapes)), list(map(len, shapes))), np.concatenate(shapes)] = True
    return has
