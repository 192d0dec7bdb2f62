"""Expands a word of a search query into the other forms of its lemmas.

`pienso` is a form of `pensar`, so a search for it should also find `pensamos`. A wrong lemma would
flood the results with unrelated words, so only the lemmas that the lexicon knows are used. This
needs nothing but the two transducers, and so works from a lookup image.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fst_analogy.archive.manifest import Manifest
from fst_analogy.limits import MAX_N_BEST
from fst_analogy.records import Reading
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.runtime.spelling import key
from fst_analogy.tags.arguments import units
from fst_analogy.tags.sets import parse_tags, stated_part

CACHED_ROWS = 1024
"""The rows of this many lemmas are remembered, as a row takes one lookup for each column."""


class Kind(NamedTuple):
    """What the columns of one paradigm have in common."""

    part: str | None
    """The part of speech, if the tags name one."""
    tags: frozenset[str]
    """The tags that belong to the lemma, such as its gender. If no part of speech is named, the
    column's first tag is added, as that may be a part of speech by another name."""


class Expander:
    def __init__(self, manifest: Manifest, lookup: Lookup) -> None:
        self._lookup, self._inflector, self._analyzer = lookup, lookup.inflector, lookup.analyzer
        self._lemma_tags = frozenset(manifest.lemma_tags)
        self._kinds = {column: self._kind(column) for column in manifest.table_columns()}
        self._row = lru_cache(CACHED_ROWS)(lambda lemma, part: list(self._cells(lemma, part)))

    def expand(self, word: str, max_cost: float) -> list[str]:
        """The word comes first. Then come the forms of each lemma, in the order of the columns."""
        found, seen = [word], set()
        readings = self._analyzer.analyze(word, n=0, constraints=None)  # 0 asks for them all.
        for reading in readings:
            kind = self._kinds.get(reading.tags) or self._kind(reading.tags)
            if (reading.lemma, kind) in seen:
                continue
            seen.add((reading.lemma, kind))
            known = set() if reading.source == "guessed" else {kind}
            forms = self._forms(reading.lemma, kind.part, known, max_cost)
            # If the word is not itself among the lemma's likely forms, the lemma is left out.
            if reading.source == "attested" or key(word) in map(key, forms):
                found += forms
        # The analyser does not give `saw` as its own lemma if no cell has it but the past of `see`.
        lower = self._lookup.speller.lower(word)
        for lemma in dict.fromkeys([word, lower]):
            if all(lemma != each.lemma for each in readings) and self._lookup.has_lemma(lemma):
                found += self._forms(lemma, None, set(), max_cost)
        return list(dict.fromkeys(found))

    def _forms(self, lemma: str, part: str | None, known: set[Kind], max_cost: float) -> list[str]:
        """The lemma and its likely forms. There are none if the lexicon lacks the lemma.

        The rules give a form in every column, even a feminine one for a masculine noun. So their
        guesses count only in the kinds of column in which the lemma is `known`, or has a cell.
        """
        row = self._row(lemma, part)
        known = known | {self._kinds[cell.tags] for cell in row if cell.source != "guessed"}
        likely = (cell for cell in row if cell.source == "attested" or cell.cost <= max_cost)
        forms = [cell.form for cell in likely if self._kinds[cell.tags] in known]
        return [lemma, *forms] if known else []

    def _cells(self, lemma: str, part: str | None) -> Iterator[Reading]:
        """Each cell's forms in the lexicon, or else its best guess, for this part of speech."""
        for column, kind in self._kinds.items():
            if part is None or kind.part in (part, None):
                best = self._inflector.readings(lemma, column, 1)
                if best and best[0].source != "guessed":
                    variants = self._inflector.readings(lemma, column, MAX_N_BEST)
                    best = [each for each in variants if each.source != "guessed"]
                yield from best

    def _kind(self, column: str) -> Kind:
        tags = parse_tags(column)
        part, lemma_tags = stated_part(tags), self._lemma_tags.intersection(units(tags))
        return Kind(part, lemma_tags if part else lemma_tags | {tags[0]})
