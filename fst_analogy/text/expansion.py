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
    first tag stands in for it here."""


class Expander:
    def __init__(self, manifest: Manifest, lookup: Lookup) -> None:
        self._inflector, self._analyzer = lookup.inflector, lookup.analyzer
        self._lemma_tags = frozenset(manifest.lemma_tags)
        self._kinds = {column: self._kind(column) for column in manifest.table_columns()}
        self._row = lru_cache(CACHED_ROWS)(lambda lemma, part: list(self._cells(lemma, part)))

    def expand(self, word: str, max_cost: float) -> list[str]:
        """The word comes first. Then come the forms of each lemma, in the order of the columns."""
        found, seen = [word], set()
        for reading in self._analyzer.analyze(word, 0, None):
            kind = self._kinds.get(reading.tags) or self._kind(reading.tags)
            if (reading.lemma, kind) in seen:
                continue
            seen.add((reading.lemma, kind))
            forms = self._forms(reading, kind, max_cost)
            # A reading that rests on an unlikely form of the lemma is only a suspicion.
            if reading.source == "attested" or key(word) in map(key, forms):
                found += forms
        return list(dict.fromkeys(found))

    def _forms(self, reading: Reading, kind: Kind, max_cost: float) -> list[str]:
        """The lemma and its likely forms. There are none if the lexicon lacks the lemma.

        The rules give a form in every column, so their guesses count only in the kinds of column
        in which the lexicon has this lemma.
        """
        row = self._row(reading.lemma, kind.part)
        known = {self._kinds[cell.tags] for cell in row if cell.source != "guessed"}
        if reading.source != "guessed":
            known.add(kind)
        likely = (cell for cell in row if cell.source == "attested" or cell.cost <= max_cost)
        forms = [cell.form for cell in likely if self._kinds[cell.tags] in known]
        return [reading.lemma, *forms] if known else []

    def _cells(self, lemma: str, part: str | None) -> Iterator[Reading]:
        """Each cell's attested forms, or else its best one, in the columns that fit this part."""
        for column, kind in self._kinds.items():
            if part is None or kind.part in (part, None):
                best = self._inflector.readings(lemma, column, 1)
                if best and best[0].source == "attested":
                    variants = self._inflector.readings(lemma, column, MAX_N_BEST)
                    best = [each for each in variants if each.source == "attested"]
                yield from best

    def _kind(self, column: str) -> Kind:
        tags = parse_tags(column)
        part, lemma_tags = stated_part(tags), self._lemma_tags.intersection(units(tags))
        return Kind(part, lemma_tags if part else lemma_tags | {tags[0]})
