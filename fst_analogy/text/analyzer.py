"""Analyses running text: cuts it into words, and leaves alone those that are better left alone."""

import math
from collections.abc import Callable

from fst_analogy.archive.container import Container
from fst_analogy.errors import InputError
from fst_analogy.first_use import on_first_use
from fst_analogy.formats.tokens import Chunk, chunks_of, folded
from fst_analogy.labels import is_word
from fst_analogy.limits import MAX_WORD
from fst_analogy.records import Reading, Word
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.tags.sets import NO_TAGS
from fst_analogy.tags.universal import upos_of
from fst_analogy.text.conventions import Conventions
from fst_analogy.text.cutting import Cutter
from fst_analogy.text.doubt import READINGS, Doubt, Signs, by_lemma
from fst_analogy.text.memo import Memo

Analyze = Callable[[str, int | None, str | None], list[Reading]]

MARKED_PROBABILITY = 0.3
"""That of a word's best lemma, where a word list says that the word is better left alone."""


class TextAnalyzer:
    def __init__(self, archive: Container, lookup: Lookup, analyze: Analyze) -> None:
        self._archive, self._lookup, self._analyze = archive, lookup, analyze
        self._is_corpus = archive.manifest.is_corpus
        self._words, self._best = Memo(self._words_of), Memo(self.best)

    def words(self, text: str) -> list[Word]:
        found, end, new = [], 0, tuple.__new__
        for chunk in chunks_of(text):
            at = text.find(chunk, end)
            end = at + len(chunk)
            for start, stop, rest in self._words[chunk]:
                found.append(new(Word, (at + start, at + stop, *rest)))
        return found

    def cut(self, chunk: str) -> Chunk:
        """The tokens of a stretch of text that has no spaces."""
        return self.cutter.cut(chunk)

    def best(self, word: str, part: str = "") -> Reading:
        """The first reading of a word, which may be that it is left alone."""
        try:
            readings = self.analyze(word, 1, part if part and upos_of(part) else None)
        except InputError:  # It is too long to be a word.
            readings = []
        return readings[0] if readings else Reading(word, word, NO_TAGS, 0.0, "guessed")

    def analyze(self, word: str, n: int | None = None, tags: str | None = None) -> list[Reading]:
        """As `Morphology.analyze`, but a reading comes first only if it is likelier than none.

        There is no such doubt if the caller knows the word's tags, or if the archive was learnt
        from running text and so has met every kind of word.
        """
        readings = self._analyze(word, n, tags)
        if not readings or readings[0].source == "attested":
            return readings
        if _stops_at_a_mark(word, readings[0]):
            return [Reading(word, word, NO_TAGS, 0.0, "guessed")]
        if tags or self._is_corpus or not self.is_doubtful(word, readings[0]):
            return readings
        if (chance := self._probability(word, readings[0])) > 0.5:
            return readings
        alone = Reading(word, word, NO_TAGS, -math.log1p(-chance), "guessed")
        others = (r._replace(cost=r.cost - math.log(chance)) for r in readings if r.tags != NO_TAGS)
        return [alone, *self._lookup.likely(others)][:n]

    def is_doubtful(self, word: str, reading: Reading) -> bool:
        """Whether a reading would change the word, on the strength of analogy alone."""
        is_sure = reading.source == "attested" or self._is_corpus
        return not is_sure and folded(reading.lemma) != folded(word)

    def signs(self, word: str) -> Signs:
        """What speaks for and against the lemma of the word's best reading."""
        best = next(iter(by_lemma(self._analyze(word, READINGS, None)).values()))
        return self.doubt.signs(word, best, bool(self._listed(word)))

    def _probability(self, word: str, reading: Reading) -> float:
        if self._archive.manifest.has_list:
            # The list has been asked about the frequent words, and has marked those to leave alone.
            if any(listed.tags == NO_TAGS for listed in self._listed(word)):
                return MARKED_PROBABILITY
            if reading.source == "filled":
                return 1
        return self.doubt.probability(self.signs(word))

    def _listed(self, word: str) -> list[Reading]:
        """The word's readings in the lexicon, in either case."""
        spellings = dict.fromkeys([word, self._lookup.speller.lower(word), word.capitalize()])
        return [reading for own in spellings for reading in self._lookup.analyzer.listed_for(own)]

    @on_first_use
    def doubt(self) -> Doubt:
        return Doubt(self._archive.manifest)

    def _words_of(self, chunk: str) -> list[tuple[int, int, tuple[object, ...]]]:
        """Each word's offsets in the chunk, and its other fields."""
        found, end = [], 0
        for text, words, parts in self.cut(chunk):
            start, end = end, end + len(text)
            for word, part in zip(words, parts, strict=True):
                lemma, _, *rest = self.best(word, part) if part else self._best[word]
                found.append((start, end, (word, lemma, *rest)))
        return found

    @on_first_use
    def cutter(self) -> Cutter:
        def best_reading(word: str) -> Reading | None:
            is_fit = len(word) <= MAX_WORD and is_word(word)
            return next(iter(self._analyze(word, 1, None)), None) if is_fit else None

        with self._archive.reading():
            return Cutter(
                Conventions.from_text(self._archive.manifest.conventions),
                best_reading,
                self._lookup.analyzer,
            )


def _stops_at_a_mark(word: str, reading: Reading) -> bool:
    """Whether a guess cuts a word just after a mark, as it would cut `it's` to `it'`."""
    last = reading.lemma[-1:]
    return reading.source == "guessed" and last in "'’-" and last != word[-1]
