"""Makes each lemma a word of the analyser, even if no column has its bare form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import FILLED, TIER_MARGINS
from fst_analogy.compiler import weighing
from fst_analogy.compiler.branches import Branch
from fst_analogy.equations.equation import COPY, INSERT
from fst_analogy.labels import spell_tags
from fst_analogy.paradigms.entries import Entries
from fst_analogy.tags import TagSet


def add_citations(
    analyser: Branch, grid: ParadigmGrid, entries: Entries, tags: Sequence[str]
) -> list[str]:
    """Returns `tags`, and then those that each part gives such a word."""
    known = set(compress(entries.forms, (entries.tiers <= FILLED).tolist()))
    parts = Counter(lemma for lemma in grid.lemmas if lemma not in known)
    costs = weighing.costs(1 / np.arange(1, len(grid.parts) + 1)).tolist()
    seen, all_tags = Counter[str](), list(tags)
    for part, bare in zip(grid.parts, _bare_tags(grid), strict=True):
        all_tags.append(spell_tags(bare))
        for lemma in filter(parts.__contains__, part.lemmas):
            weight = FILLED * TIER_MARGINS + costs[parts[lemma] - 1] + seen[lemma]
            analyser.add(COPY + lemma, (len(all_tags) - 1, INSERT, weight))
            seen[lemma] += 1
    return all_tags


def _bare_tags(grid: ParadigmGrid) -> Iterator[TagSet]:
    """For each part, the column whose forms are mostly lemmas; else the tags that all share."""
    lemmas, votes = grid.lemmas, [0] * len(grid.columns)
    for row, column, forms in grid.attested:
        votes[column] += 1 if lemmas[row] in forms else -1
    for part, _, columns in grid.spans():
        first, *others = part.columns
        if votes[best := max(columns, key=votes.__getitem__)] > 0:
            yield part.columns[best - columns.start]
        else:
            yield tuple(tag for tag in first if all(tag in tags for tags in others)) or first[:1]
