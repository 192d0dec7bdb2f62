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
from fst_analogy.tags import NO_TAGS, TagSet
from fst_analogy.universal import upos_of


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
    """For each part, the column whose forms are mostly lemmas; else its part of speech alone."""
    lemmas, votes = grid.lemmas, [0] * len(grid.columns)
    for row, column, forms in grid.attested:
        votes[column] += 1 if lemmas[row] in forms else -1
    for part, _, columns in grid.spans():
        if votes[best := max(columns, key=votes.__getitem__)] > 0:
            yield part.columns[best - columns.start]
        else:
            names = (tag for tags in part.columns for tag in tags if _names_part(tag, part.name))
            yield (next(names, NO_TAGS),)


def _names_part(tag: str, part: str) -> bool:
    """Whether the tag says nothing but the part of speech, unlike `V.PTCP` or `VBD`."""
    return tag.upper() in (part.upper(), upos_of(part)) and bool(upos_of(tag))
