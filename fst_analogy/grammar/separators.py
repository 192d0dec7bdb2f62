"""Rules for suffixes that follow a mark, as in Turkish `Milano'yu` and Hungarian `2005-ben`.

Few words are written so, and they do not show every suffix. But the suffixes are those of any other
word. So if a table has such a mark, each suffix that it has only without the mark gets a rule too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from unicodedata import category

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.equations.equation import DELETE, LETTER, STEM, Equation
from fst_analogy.grammar.costs import cost_of
from fst_analogy.grammar.trees import Draft

MIN_MARKED_LEMMAS = 10
"""A mark separates suffixes if this many lemmas have a form with it."""
MIN_SUFFIX_USES = 2
PROBABILITY = 0.77


def separator_rules(grid: ParadigmGrid) -> Iterator[Draft]:
    lemmas, tags = grid.lemmas, grid.columns
    columns: dict[str, Counter[int]] = defaultdict(Counter)
    marked_rows, marked_columns = defaultdict(set), dict[tuple[str, ...], int]()
    for row, column, forms in grid.attested:
        for form in forms:
            if len(suffix := form.removeprefix(lemmas[row])) == len(form) or not suffix:
                continue
            columns[suffix][column] += 1
            if suffix[1:].isalpha() and category(suffix[0]).startswith("P"):
                marked_rows[suffix[0]].add(row)
                marked_columns.setdefault(tags[column][1:], column)
    for mark in sorted(m for m, rows in marked_rows.items() if len(rows) >= MIN_MARKED_LEMMAS):
        for suffix, uses in sorted(columns.items()):
            if uses.total() < MIN_SUFFIX_USES or not suffix.isalpha() or mark + suffix in columns:
                continue
            # The words with a mark, such as names, have a part of speech of their own, which is the
            # first tag. The suffix must be one of a cell that these words have.
            own = (marked_columns.get(tags[column][1:]) for column, _ in uses.most_common())
            if columns_of_marked := [column for column in own if column is not None]:
                equation = Equation.of(LETTER, STEM, DELETE + mark + suffix)
                yield Draft(equation, columns_of_marked[0], 0, cost_of(PROBABILITY))
