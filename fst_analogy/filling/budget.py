"""Chooses the cells to fill, so that a sparse grid costs little more than its table.

A treebank has hundreds of tag sets that it shows once or twice. Such a column is filled for a
sample of the rows, and the guesser learns it from these. So is every column of a grid that has
millions of cells, or very long tags.
"""

from collections.abc import Iterator

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.filling.arrays import Integers, Mask, among, changes, distinct, places_in_runs
from fst_analogy.filling.cells import by_part, cell_numbers, numbers_of, positions, set_of
from fst_analogy.filling.gaps import completions
from fst_analogy.filling.inferred_columns import unseen_share
from fst_analogy.filling.lemma_tags import fitting_blocks
from fst_analogy.labels import spell_tags

MAX_SMALL_GRID = 120_000
"""In a part of speech with at most this many cells, rare columns are filled like any others. A
treebank has many parts with long tails of rare columns, so there the whole grid is counted."""
MAX_RARE_SHARE = 1 / 6
"""A column is rare if it has under this share of the forms that the median form's column has."""
RARE_ROWS, RARE_ROWS_PER_FORM = 16, 8
"""A rare column is filled for 16 rows, and for 8 more for each form that it has."""
MAX_TAG_BYTES, MAX_TAG_GROWTH = 25_000_000, 10
"""The cells to fill may spell this many bytes of tags in all, or ten times as many as the attested
cells do if that is more. The lexicon's size and the time to compile it follow that sum."""
MAX_CELLS_PER_FORM, MIN_CAP, MAX_CAP = 300, 500_000, 5_000_000
"""At most 300 cells are filled for each attested form. This cap is never below `MIN_CAP` or above
`MAX_CAP`."""
MIN_ROWS = 50
"""However tight these caps are, a column that is not rare is filled for this many rows."""
MIN_INFERRED_CELLS, MORE_INFERRED_CELLS, INFERRED_ROWS = 5_000, 50_000, (16, 100)
"""An inferred column is filled only to teach its rules. All such columns together get the first
number of cells, plus the second times the share of queries that are expected to need them. Each
gets a number of rows between the last two bounds."""
MIN_DICTIONARY_FORMS = 250_000
"""A larger table of whole paradigms is a dictionary. Only its nearly whole rows are filled."""


def cells_to_fill(grid: ParadigmGrid) -> Integers:
    """The chosen cells, of which some are attested. A row with no form is always filled whole."""
    attested = numbers_of(grid.attested)
    attested_columns = positions(attested)[1]
    share, chosen = _affordable_share(grid, attested_columns), []
    inferred_rows = _inferred_rows(grid, attested_columns)
    own_size = sum(len(part.lemmas) * len(part.table_columns) for part in grid.parts)
    for (part, all_rows, all_columns), (rows, columns) in zip(
        grid.spans(), by_part(grid, attested), strict=True
    ):
        size = own_size if grid.is_corpus else len(part.lemmas) * len(part.table_columns)
        wanted, was_added = _rows_wanted(part, columns, share, size > MAX_SMALL_GRID)
        cells = []
        is_large = len(attested) > MIN_DICTIONARY_FORMS
        if is_large and (lacking := completions(part, rows, columns)) is not None:
            wanted[~was_added] = 0
            cells += [(np.full(len(own), row), own) for row, own in lacking.items()]
        wanted[len(part.table_columns) :] = inferred_rows
        cells += _first_rows(part, rows, columns, wanted)
        chosen += [cell_numbers(r + all_rows.start, c + all_columns.start) for r, c in cells]
    found = distinct(*chosen)
    return found[~among(found, set_of(grid.absent))]


def _inferred_rows(grid: ParadigmGrid, attested_columns: Integers) -> int:
    share = unseen_share(np.bincount(attested_columns).tolist())
    cells, columns = MIN_INFERRED_CELLS + MORE_INFERRED_CELLS * share, sum(grid.is_inferred)
    return int(np.clip(cells / max(columns, 1), *INFERRED_ROWS))


def _affordable_share(grid: ParadigmGrid, attested_columns: Integers) -> float:
    """The share of the rows that can be filled in each of the table's columns, within both caps."""
    widths, forms = np.array([len(spell_tags(tags)) for tags in grid.columns]), len(grid.attested)
    attested_bytes = int(widths[attested_columns].sum())
    heights = np.array([len(part.lemmas) for part in grid.parts for _ in part.columns])
    heights[grid.is_inferred] = 0
    all_bytes, all_cells = int(heights @ widths), int(heights.sum())
    max_bytes = max(MAX_TAG_BYTES, MAX_TAG_GROWTH * attested_bytes)
    max_cells = min(max(MAX_CELLS_PER_FORM * forms, MIN_CAP), MAX_CAP)
    return min(
        1, max_bytes / max(all_bytes - attested_bytes, 1), max_cells / max(all_cells - forms, 1)
    )


def _rows_wanted(
    part: Part, attested_columns: Integers, share: float, limits_rare_columns: bool
) -> tuple[Integers, Mask]:
    """For each column: how many rows to fill, and whether the user added it with no form."""
    counts = np.bincount(attested_columns, minlength=len(part.columns))
    was_added = (counts == 0) & (np.arange(len(counts)) < len(part.table_columns))
    wanted = np.full(len(counts), max(int(share * len(part.lemmas)), MIN_ROWS))
    if limits_rare_columns:
        is_rare = (
            counts.clip(1) < MAX_RARE_SHARE * np.median(counts[attested_columns])
        ) & ~was_added
        wanted[is_rare] = np.minimum(wanted, RARE_ROWS + RARE_ROWS_PER_FORM * counts)[is_rare]
    return wanted, was_added


def _first_rows(
    part: Part, rows: Integers, columns: Integers, wanted: Integers
) -> Iterator[tuple[Integers, Integers]]:
    """Rows and columns: all cells of the rows with no form, and each column's first `wanted`."""
    forms = np.bincount(rows, minlength=len(part.lemmas))
    priorities, empty = _priorities(forms), np.flatnonzero(forms == 0)
    yield np.repeat(empty, len(wanted)), np.tile(np.arange(len(wanted)), len(empty))
    for fitting, own in fitting_blocks(part, rows, columns):
        each = np.repeat(own, np.minimum(wanted[own], len(fitting)))
        yield fitting[np.argsort(priorities[fitting])][places_in_runs(changes(each))], each


def _priorities(forms: Integers) -> Integers:
    """Each row's turn to be filled, given how many forms each has.

    Every other turn goes to a row with many forms, as it is likely to be looked up. The rest go to
    any row, so that the guesser learns from typical words too.
    """
    shuffled = np.argsort(np.arange(len(forms)) * 2654435761 % 2**32)  # Knuth's hash.
    commonest = shuffled[np.argsort(-forms[shuffled], kind="stable")]
    return np.minimum(2 * np.argsort(commonest), 2 * np.argsort(shuffled) + 1)
