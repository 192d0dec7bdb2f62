"""The readings that the analyser lists beside the grid's cells: bare lemmas, and typos."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, FILLED, TIER_MARGINS
from fst_analogy.filling.entries import Entries
from fst_analogy.grammar.costs import cost_of
from fst_analogy.tags.sets import NO_TAGS, join_tags
from fst_analogy.tags.universal import upos_of

Listed = tuple[str, str, str, int]
"""A form, its lemma, its tags and its weight."""


def bare_lemmas(grid: ParadigmGrid, entries: Entries) -> Iterator[Listed]:
    """Makes each lemma a word, even if no column has it as a form."""
    known = set(compress(entries.forms, (entries.tiers <= FILLED).tolist()))
    readings = dict.fromkeys(
        (lemma, tags)
        for part, tags in zip(grid.parts, _citation_tags(grid), strict=True)
        for lemma in part.lemmas
        if lemma not in known
    )
    counts, earlier = Counter(lemma for lemma, _ in readings), Counter[str]()
    costs = {count: cost_of(1 / count) for count in set(counts.values())}
    for lemma, tags in readings:
        yield lemma, lemma, tags, FILLED * TIER_MARGINS + costs[counts[lemma]] + earlier[lemma]
        earlier[lemma] += 1


def typos(grid: ParadigmGrid, entries: Entries) -> Iterator[Listed]:
    """A treebank's typos. One that is also a word comes after that word's own readings."""
    words = {*entries.forms, *grid.lemmas} if grid.typos else set()
    totals, earlier = Counter[str](), Counter[str]()
    for _, typo, _, count in grid.typos:
        totals[typo] += count
    for lemma, typo, tags, count in sorted(grid.typos, key=lambda row: -row[-1]):
        if typo in words:
            weight = FILLED * TIER_MARGINS + cost_of(0) + 1
        else:
            weight = ATTESTED * TIER_MARGINS + cost_of(count / totals[typo])
        yield typo, lemma, tags, weight + earlier[typo]
        earlier[typo] += 1


def _citation_tags(grid: ParadigmGrid) -> Iterator[str]:
    """For each part, the column whose forms are mostly lemmas; else its part of speech alone."""
    lemmas, votes = grid.lemmas, [0] * len(grid.columns)
    for row, column, forms in grid.attested:
        votes[column] += 1 if lemmas[row] in forms else -1
    for part, _, columns in grid.spans():
        if votes[best := max(columns, key=votes.__getitem__)] > 0:
            yield join_tags(part.columns[best - columns.start])
        else:
            names = (tag for tags in part.columns for tag in tags if _names_part(tag, part.name))
            yield next(names, NO_TAGS)


def _names_part(tag: str, part: str) -> bool:
    """Whether the tag says nothing but the part of speech, unlike `V.PTCP` or `VBD`."""
    return tag.upper() in (part.upper(), upos_of(part)) and bool(upos_of(tag))
