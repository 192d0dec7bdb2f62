"""Decides, for each part of speech, whether slots or columns answer for its unknown words.

A chain of slots is learnt without some of the lemmas and some of the tag sets, and is tried on
their forms. If it gets most of them right, it is a candidate. Once the grid is filled, the
candidate and its exceptions are tried beside the columns' trees. The chain wins a tie, as it takes
less room and is quicker to search.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.equations.equation import Alphabet
from fst_analogy.equations.vowels import is_plain_vowel
from fst_analogy.grammar.chain import Chain
from fst_analogy.grammar.chain_learning import Row, learn_chain
from fst_analogy.grammar.trees import Draft
from fst_analogy.tags.arguments import units

MIN_FORMS, MIN_COLUMNS = 100, 10
"""A smaller part of speech is left to columns, as it could neither teach a chain nor test one."""
MAX_FORMS = 20_000
"""A chain is learnt from a sample of at most this many forms."""
ONE_LEMMA_IN, ONE_COLUMN_IN, MAX_TESTED = 8, 32, 400
"""One lemma in 8 and one column in 32 are held out. At most this many forms are tried."""
MIN_ACCURACY = 0.8
"""A chain that is right less often is no candidate."""
MIN_STACKED_SHARE = 1 / 3
"""Nor is it one unless this share of the forms has two affixes or more. Otherwise the endings are
fused, and the chain is only a list of them."""
ALLOWANCE = 0.01
"""A chain that is only this much less accurate than the trees has tied with them."""
MIN_SPARSE_COLUMNS, MAX_SPARSE_FORMS, MIN_SPARSE_ACCURACY = 1000, 3, 0.95
"""A table is a sparse sample of a huge paradigm if it has 1,000 columns or more, and fewer than 3
forms a column on average. There, a chain that is 95% right replaces filling, which is slow."""

Cells = list[tuple[int, int, list[str]]]
"""The row, the column and the forms of each of some attested cells."""


class Trial(NamedTuple):
    chain: Chain
    """It has seen neither the held-out rows nor the held-out columns."""
    rows: range
    cells: Cells
    """The held-out rows, and those of their cells that are tried."""

    def accuracy(self, grid: ParadigmGrid) -> float:
        return len(self._right_by_chain(grid)) / len(self.cells)

    def prefers_chain(
        self, grid: ParadigmGrid, alphabet: Alphabet, exceptions: list[Draft], trees: list[Draft]
    ) -> bool:
        """The rules must have been learnt without the held-out rows."""
        by_chain = self._right_by_chain(grid)
        with_chain = sum(
            answer in cell[2] if answer else cell in by_chain
            for cell, answer in self._answers(grid.lemmas, alphabet, exceptions)
        )
        with_trees = sum(a in cell[2] for cell, a in self._answers(grid.lemmas, alphabet, trees))
        return with_chain + ALLOWANCE * len(self.cells) >= with_trees

    def _right_by_chain(self, grid: ParadigmGrid) -> Cells:
        inflect, lemmas, tags = self.chain.inflector(), grid.lemmas, unit_sets(grid)
        return [cell for cell in self.cells if inflect(lemmas[cell[0]], tags[cell[1]]) in cell[2]]

    def _answers(
        self, lemmas: Sequence[str], alphabet: Alphabet, rules: list[Draft]
    ) -> Iterator[tuple[tuple[int, int, list[str]], str | None]]:
        by_column = defaultdict(list)
        for rule in sorted(rules, key=lambda rule: (rule.generality, rule.cost)):
            by_column[rule.column].append(rule.equation)
        for cell in self.cells:
            answers = (equation.solve(lemmas[cell[0]], alphabet) for equation in by_column[cell[1]])
            yield cell, next(filter(None, answers), None)


class Candidate(NamedTuple):
    chain: Chain
    columns: range
    trial: Trial
    replaces_filling: bool
    """If so, the chain also analyses, and the part's empty cells are not filled."""


def unit_sets(grid: ParadigmGrid) -> list[frozenset[str]]:
    """The tags of each column as a chain sees them. An argument, such as `1SG.OBJ`, is one tag."""
    return [frozenset(units(tags)) for tags in grid.columns]


def find_candidates(grid: ParadigmGrid) -> Iterator[Candidate]:
    """The chains that are good enough to compare with trees. They need only attested forms."""
    # Few of a treebank's tags have affixes, and one Hangul syllable can span two affixes.
    if grid.is_corpus or grid.is_syllabic:
        return
    for part, rows, columns in grid.spans():
        cells = [cell for cell in grid.attested if cell[0] in rows]
        is_large = len(cells) >= MIN_FORMS and len(part.table_columns) >= MIN_COLUMNS
        if is_large and (found := _candidate(grid, part, cells, rows, columns)):
            yield found


def _candidate(
    grid: ParadigmGrid, part: Part, cells: Cells, rows: range, columns: range
) -> Candidate | None:
    lemmas, tags = grid.lemmas, unit_sets(grid)

    def learn(own: Cells, glides: str) -> Chain:
        examples = [Row(lemmas[row], forms[0], tags[column]) for row, column, forms in own]
        return learn_chain(part.name, examples, grid.vowels, glides)

    sample = _sample(cells, MAX_FORMS)
    unseen_rows = rows[ONE_LEMMA_IN // 2 :: ONE_LEMMA_IN]
    unseen_columns = columns[MIN_COLUMNS // 2 :: ONE_COLUMN_IN]
    tried = _sample([cell for cell in sample if cell[0] in unseen_rows], MAX_TESTED)
    rest = [cell for cell in sample if cell[0] not in unseen_rows and cell[1] not in unseen_columns]
    if not (tried and rest):
        return None
    trial = Trial(learn(rest, ""), unseen_rows, tried)
    stacked = sum(trial.chain.count_affixes(tags[column]) > 1 for _, column, _ in tried)
    if (
        stacked < MIN_STACKED_SHARE * len(tried)
        or (accuracy := trial.accuracy(grid)) < MIN_ACCURACY
    ):
        return None
    # A letter such as `y` may stand where vowels do, and yet take a consonant's affixes.
    if glides := "".join(filterfalse(is_plain_vowel, grid.vowels)):
        other = trial._replace(chain=learn(rest, glides))
        if (other_accuracy := other.accuracy(grid)) > accuracy:
            trial, accuracy = other, other_accuracy
    chain = learn(sample, trial.chain.suffixes.glides)
    chain = chain._replace(accuracy=round(accuracy, 3))
    width = len(part.table_columns)
    is_sparse = width >= MIN_SPARSE_COLUMNS and len(cells) < MAX_SPARSE_FORMS * width
    replaces_filling = is_sparse and chain.accuracy >= MIN_SPARSE_ACCURACY
    return Candidate(chain, columns, trial, replaces_filling)


def _sample(cells: Cells, size: int) -> Cells:
    return sorted(random.Random(0).sample(cells, size)) if len(cells) > size else cells
