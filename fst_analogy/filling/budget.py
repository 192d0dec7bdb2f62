"""Chooses the cells to fill, so that a sparse grid costs little more than its table.

A treebank has hundreds of tag sets that it shows once or twice. Such a column is filled for a
sample of the rows, and the guesser learns it from these. So is every column of a grid as wide as
Swahili's, whose ten thousand rows span two million cells, each with sixty bytes of tags.
"""

from collections.abc import Iterator

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.filling.arrays import Integers, among, changes, distinct, places_in_runs
from fst_analogy.filling.cells import by_part, cell_numbers, numbers_of, positions, set_of
from fst_analogy.filling.gaps import completions
from fst_analogy.filling.lemma_tags import fitting_blocks
from fst_analogy.labels import spell_tags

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
FILLED_PER_FORM = 300
LEAST_FILLED, MOST_FILLED = 500_000, 5_000_000
"""The cells to fill, however short their tags."""
LEAST_ROWS = 50
DICTIONARY = 250_000
"""A table of so many forms, in whole paradigms, is filled only where a row lacks a few."""


def cells_to_fill(grid: ParadigmGrid) -> Integers:
    """Attested ones too. A row or a column with no form was asked for, and is filled whole."""
    attested = numbers_of(grid.attested)
    share, chosen = _affordable_share(grid, positions(attested)[1]), []
    for (part, own_rows, own_columns), has in zip(
        grid.spans(), by_part(grid, attested), strict=True
    ):
        wanted, is_asked = _rows_wanted(part, has[1], share, grid.size > FREE_CELLS)
        cells = []
        if len(attested) > DICTIONARY and (lacking := completions(part, *has)) is not None:
            wanted *= is_asked
            cells += [(np.full(len(columns), row), columns) for row, columns in lacking.items()]
        cells += _first_rows(part, *has, wanted)
        chosen += [cell_numbers(r + own_rows.start, c + own_columns.start) for r, c in cells]
    found = distinct(*chosen)
    return found[~among(found, set_of(grid.absent))]


def _rows_wanted(
    part: Part, attested: Integers, share: float, is_large: bool
) -> tuple[Integers, Integers]:
    """For each column; and whether it was asked for."""
    counts = np.bincount(attested, minlength=len(part.columns))
    is_asked = (counts == 0) & (np.arange(len(counts)) < len(counts) - part.inferred)
    wanted = np.full(len(counts), max(int(min(share, 1) * len(part.lemmas)), LEAST_ROWS))
    if is_large:
        is_rare = (np.maximum(counts, 1) < RARE * np.median(counts[attested])) & ~is_asked
        wanted[is_rare] = np.minimum(wanted, RARE_ROWS + RARE_ROWS_PER_FORM * counts)[is_rare]
    return wanted, is_asked


def _first_rows(
    part: Part, rows: Integers, columns: Integers, wanted: Integers
) -> Iterator[tuple[Integers, Integers]]:
    forms = np.bincount(rows, minlength=len(part.lemmas))
    ranks, asked = np.argsort(_by_priority(forms)), np.flatnonzero(forms == 0)
    yield np.repeat(asked, len(wanted)), np.tile(np.arange(len(wanted)), len(asked))
    for fitting, own in fitting_blocks(part, rows, columns):
        each = np.repeat(own, np.minimum(wanted[own], len(fitting)))
        yield fitting[np.argsort(ranks[fitting])][places_in_runs(changes(each))], each


def _affordable_share(grid: ParadigmGrid, attested: Integers) -> float:
    widths = np.array([len(spell_tags(tags)) for tags in grid.columns])
    spelt = int(widths[attested].sum())
    whole = sum(len(rows) * int(widths[columns].sum()) for _, rows, columns in grid.spans())
    by_bytes = max(TAG_BYTES, TAG_BYTES_PER_ATTESTED * spelt) / max(whole - spelt, 1)
    cells = min(max(FILLED_PER_FORM * len(attested), LEAST_FILLED), MOST_FILLED)
    return min(by_bytes, cells / max(grid.size - len(attested), 1))


def _by_priority(forms: Integers) -> Integers:
    """By turns a row with many forms, which will be asked for, and any row, for the guesser."""
    scattered = np.argsort(np.arange(len(forms)) * 2654435761 % 2**32)
    commonest = scattered[np.argsort(-forms[scattered], kind="stable")]
    places = np.minimum(2 * np.argsort(commonest), 2 * np.argsort(scattered) + 1)
    return np.argsort(places)
