"""Looks words up in an archive's own FSTs.

The kernels' `best` answers a query that is spelt as the archive spells it, and
returns None for any other. Those come to `inflect` and `analyze` here, which try
the word's other spellings and cases before they settle for a guess.
"""

import re
from functools import cached_property, lru_cache
from typing import Any

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.weights import BACK_OFF
from fst_analogy.labels import spell_tags, unescape
from fst_analogy.records import Reading
from fst_analogy.runtime._lookup import Analyzer, Inflector, Runner
from fst_analogy.runtime.spelling import casings, encodings
from fst_analogy.tags import TagInventory, TagSet, join_tags, parse_tags

GUESSES = 3
"""How many guesses an analysis gives when no number is asked for."""


def _known(readings: list[Reading]) -> list[Reading]:
    return [reading for reading in readings if reading.source != "guessed"]


@lru_cache(maxsize=8192)
def _other_tags(spelt: bytes) -> str:
    """Another analyser's tags. Text between them, such as a clitic's lemma, counts as one too."""
    return join_tags(map(unescape, filter(None, re.split("[<>]", spelt.decode(errors="replace")))))


def describe(archive: Archive) -> dict[str, Any]:
    with archive.reading():
        sizes = {key: Runner(archive.fst_bytes(key), False).size for key in archive.transducers}
    transducers = {key: {"states": states, "arcs": arcs} for key, (states, arcs) in sizes.items()}
    return archive.describe() | {"transducers": transducers}


class Lookup:
    """Each transducer is read on first use."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._manifest = archive.manifest

    @cached_property
    def columns(self) -> dict[TagSet, str]:
        with self._archive.reading():
            return {parse_tags(text): text for text in self._manifest.columns}

    @cached_property
    def inventory(self) -> TagInventory:
        return TagInventory(list(self.columns))

    @cached_property
    def inflector(self) -> Inflector:
        with self._archive.reading():
            return Inflector(
                self._archive.fst_bytes("INFLECT"),
                self._manifest.lemma_spelling.normal_form == "NFC",
                {text: spell_tags(tags).encode() for tags, text in self.columns.items()},
            )

    @cached_property
    def analyzer(self) -> Analyzer:
        with self._archive.reading():
            return Analyzer(
                self._archive.fst_bytes("ANALYZE"),
                self._manifest.form_spelling.normal_form == "NFC",
                {spell_tags(tags).encode(): text for tags, text in self.columns.items()},
                _other_tags,
                GUESSES,
                BACK_OFF if self._manifest.job else 0,
            )

    def inflect(self, lemma: str, column: str, n: int) -> list[Reading]:
        """For a cleaned lemma and one of `columns`."""
        spelling = self._manifest.lemma_spelling
        exact = [self.inflector.readings(word, column, n) for word in encodings(lemma, spelling)]
        if known := next(filter(_known, exact), None):
            return known
        for other, restore in casings(lemma):
            for word in encodings(other, spelling):
                if _known(readings := self.inflector.readings(word, column, n)):
                    return [r._replace(lemma=lemma, form=restore(r.form)) for r in readings]
        return exact[0]

    def analyze(self, form: str, n: int) -> list[Reading]:
        """For a cleaned form. An `n` of 0 asks for every lexicon reading, else a few guesses."""
        spelling = self._manifest.form_spelling
        cases = [form, *(other for other, _ in casings(form))]
        found = [
            [self.analyzer.readings(word, n) for word in encodings(case, spelling)]
            for case in cases
        ]
        readings = [r for case in found for spelt in case for r in _known(spelt)]
        if n or not readings:
            # Rules are rarely learnt from words in capitals, so guess from lower case too.
            guesses = [case[0] for case in found[: 2 if form.isupper() else 1] if case[0]]
            best = min(guesses, key=_rule_rank, default=[])
            readings += [reading for reading in best if reading.source == "guessed"]
        distinct: dict[tuple[str, str], Reading] = {}
        cost = 0.0
        for reading in readings:
            cost = max(cost, reading.cost)
            distinct.setdefault((reading.lemma, reading.tags), reading._replace(cost=cost))
        return list(distinct.values())[: n or None]


def _rule_rank(readings: list[Reading]) -> tuple[bool, float]:
    """A guess that found something to change beats one that only copied the word."""
    return readings[0].lemma == readings[0].form, readings[0].cost
