"""Reads back what an archive has learnt: its grid, its grammar and its forms.

Formats 1 and 2 store no grammar. For them, the filled forms are read once from the inflector, and
the grammar is learnt from these. Nothing past this module needs to know the format.
"""

import numpy as np

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, INFERRED, TIER
from fst_analogy.filling.arrays import among
from fst_analogy.filling.budget import cells_to_fill
from fst_analogy.filling.cells import positions, set_of
from fst_analogy.filling.entries import Entries, given_entries, twins
from fst_analogy.first_use import on_first_use
from fst_analogy.grammar.grammar import Grammar
from fst_analogy.grammar.learning import learn_grammar
from fst_analogy.grammar.storage import from_fields
from fst_analogy.limits import MAX_WORD
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.tags.sets import join_tags


class Contents:
    def __init__(self, archive: Archive, lookup: Lookup) -> None:
        self._archive, self._lookup = archive, lookup
        self.grid, self._stored = archive.grid_and_grammar()

    @on_first_use
    def grammar(self) -> Grammar:
        if self._stored is None:
            return learn_grammar(self.grid, self.entries)
        with self._archive.reading():
            grammar = from_fields(self._stored)
            if not _fits(grammar, self.grid):
                raise ValueError("the grammar contradicts itself or the grid")
            return grammar

    @on_first_use
    def entries(self) -> Entries:
        return self._from_inflector() if self._stored is None else self.grammar.table_entries

    def _from_inflector(self) -> Entries:
        grid = self.grid
        cells = np.union1d(cells_to_fill(grid), set_of(grid.predicted, twins(grid)))
        rows, columns = positions(cells[~among(cells, set_of(grid.attested))])
        lemmas, names = (
            np.array(grid.lemmas, object),
            np.array([*map(join_tags, grid.columns)], object),
        )
        forms, weights = self._lookup.inflector.lightest(
            lemmas[rows].tolist(), names[columns].tolist()
        )
        has_form = np.array(list(map(bool, forms)), bool)
        tiers, costs = np.divmod(np.where(has_form, weights, 0), TIER)
        filled = Entries(rows, columns, forms, tiers.astype(int), np.exp(-costs), rows * 0)
        return given_entries(grid.attested, ATTESTED, 1.0).then(
            filled.take(has_form & (tiers <= INFERRED))
        )


def _fits(grammar: Grammar, grid: ParadigmGrid) -> bool:
    """Checks that a stored grammar agrees with itself and with the grid.

    The native kernels use its numbers without checking them. A valid checksum shows only that the
    file is intact, and not that these numbers are in range.
    """
    part_of_row = np.array([n for n, part in enumerate(grid.parts) for _ in part.lemmas])
    part_of_column = np.array([n for n, part in enumerate(grid.parts) for _ in part.columns])
    names = [part.name for part in grid.parts]
    found = grammar.lexemes[len(part_of_row) :]
    parts = [names.index(grammar.classes[lexeme.paradigm_class].part) for lexeme in found]
    rows, columns, inflection, analysis = grammar.weights
    return bool(
        [lexeme.lemma for lexeme in grammar.table_lexemes] == grid.lemmas
        and all(lexeme.found for lexeme in found)
        and grammar.columns[: len(part_of_column)] == list(map(join_tags, grid.columns))
        and all(
            each.parent is None or 0 <= each.parent < n for n, each in enumerate(grammar.classes)
        )
        and all(0 <= each.exemplar < len(part_of_row) for each in grammar.classes)
        and rows.shape == columns.shape == inflection.shape == analysis.shape
        and (columns >= 0).all()
        and (np.append(part_of_row, parts)[rows] == part_of_column[columns]).all()
        and (np.diff(grammar.entries.cells) >= 0).all()
        and np.isin(grammar.entries.tiers, range(INFERRED + 1)).all()
        and max(map(len, grammar.entries.forms)) <= MAX_WORD
    )
