"""Looks words up in an archive's own FSTs.

The kernels' `best` answers a query that has one possible spelling, and returns None for any
other. Those come to `inflect` and `analyze` here, which try the table's other spellings of the
word before they settle for a guess.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from itertools import combinations
from typing import Any

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.manifest import Spelling
from fst_analogy.archive.weights import BACK_OFF, SOURCES
from fst_analogy.errors import InputError
from fst_analogy.first_use import on_first_use
from fst_analogy.labels import spell_tags
from fst_analogy.records import Reading
from fst_analogy.runtime._lookup import Analyzer, Constraint, Inflector, Letters, Runner
from fst_analogy.runtime.notation import Notation
from fst_analogy.runtime.oddities import oddity
from fst_analogy.runtime.spelling import (
    Likeness,
    Match,
    Speller,
    encodings,
    has_points,
    is_in_capitals,
    key,
    shared_start,
)
from fst_analogy.tags.arguments import meaning, units
from fst_analogy.tags.sets import NO_TAGS, TagInventory, TagSet, cell_key, parse_tags, word_class

GUESSES = 3
"""How many guesses an analysis gives when no number is asked for."""
SHARES = {Likeness.LIKELY: 0.7, Likeness.POSSIBLE: 0.3}
"""The probability that a query means a word of the table that it is not the same as."""
ACRONYM = 0.2
"""The probability that a word in capitals takes its affixes in lower case."""
NAME = {False: 8, True: 200}
"""The odds that an unknown word with a capital is a name: beside a table, and beside a corpus."""
CHANCE_ENDING = 0.2
"""What is left of them for each letter that a rule would cut."""
LONGEST_ACRONYM = 5
_MOST_LEMMA_TAGS = 4
"""That a query may leave out."""

Entries = Callable[[str], list[tuple[str, float]]]
"""The table's words that have a key, each with its least weight."""


def _known(readings: list[Reading]) -> list[Reading]:
    return [reading for reading in readings if reading.source != "guessed"]


def _guesses(readings: Iterable[Reading], share: float) -> list[Reading]:
    extra = -math.log(share)
    return [Reading(*r[:3], r.cost + extra, "guessed") for r in readings]


def _listed(readings: list[Reading], identity: Callable[[Reading], Hashable]) -> list[Reading]:
    """Each answer once, at a cost that never falls."""
    distinct: dict[Hashable, Reading] = {}
    cost = 0.0
    for reading in readings:
        if (name := identity(reading)) not in distinct:
            cost = max(cost, reading.cost)
            distinct[name] = reading if cost == reading.cost else reading._replace(cost=cost)
    return list(distinct.values())


def describe(archive: Archive) -> dict[str, Any]:
    with archive.reading():
        sizes = {key: Runner(archive.fst_bytes(key)).size for key in archive.transducers}
    transducers = {key: {"states": states, "arcs": arcs} for key, (states, arcs) in sizes.items()}
    return archive.describe() | {"transducers": transducers}


class Lookup:
    """Each transducer is read on first use."""

    def __init__(self, archive: Archive, min_probability: float = 0) -> None:
        if not 0 <= min_probability <= 1:
            raise InputError(f"the least probability must be from 0 to 1, not {min_probability}")
        self._max_cost = -math.log(min_probability) if min_probability else math.inf
        self._archive = archive
        self._manifest = archive.manifest

    @on_first_use
    def columns(self) -> dict[TagSet, str]:
        with self._archive.reading():
            return {parse_tags(text): text for text in self._manifest.columns}

    @on_first_use
    def inventory(self) -> TagInventory:
        return TagInventory(list(self.columns))

    @on_first_use
    def notation(self) -> Notation:
        with self._archive.reading():
            return Notation(self._manifest)

    @on_first_use
    def speller(self) -> Speller:
        return Speller(self._manifest.alphabet, self._manifest.casing.dotted_i)

    @on_first_use
    def inflector(self) -> Inflector:
        with self._archive.reading():
            return Inflector(
                self._archive.fst_bytes("INFLECT"),
                self._letters,
                self._manifest.lemma_spelling.normal_form,
                {text: spell_tags(tags).encode() for tags, text in self.columns.items()},
                self._max_cost,
            )

    @on_first_use
    def analyzer(self) -> Analyzer:
        with self._archive.reading():
            return Analyzer(
                self._archive.fst_bytes("ANALYZE"),
                self._letters,
                self._manifest.form_spelling.normal_form,
                {
                    spell_tags(tags).encode(): text
                    for tags, text in [*self.columns.items(), ((NO_TAGS,), NO_TAGS)]
                },
                self.notation.read_labels,
                GUESSES,
                BACK_OFF if self._manifest.job else 0,
                self._max_cost,
            )

    def matches(self, word: str, entries: Entries, spelling: Spelling) -> list[Match]:
        """The table's words that a tidy word may stand for, likeliest first."""
        for variant in self.speller.variants(word):
            keys = {key(spelt) for spelt in encodings(variant, spelling)}
            if found := self.speller.matches(variant, [e for k in keys for e in entries(k)]):
                return found
        return []

    def to_guess_from(self, lemma: str, column: str) -> str:
        """A tidy lemma in the case of those that the column's rules were learnt from."""
        if is_in_capitals(lemma):
            lemma = self._in_own_case(self.speller.lower(lemma), column)
        elif lemma[0].isupper() and column not in self._own_capitals:
            lemma = self.speller.lower(lemma[0]) + lemma[1:]
        return encodings(lemma, self._manifest.lemma_spelling)[0]

    def in_forms_spelling(self, word: str) -> str:
        """With the table's own characters, and in the normal form of its forms."""
        return encodings(self.speller.tidy(word), self._manifest.form_spelling)[0]

    def inflect(self, lemma: str, column: str, n: int) -> list[Reading]:
        """For a cleaned lemma and one of `columns`."""
        return self.likely(self._inflect(lemma, column, n))

    def likely(self, readings: Iterable[Reading]) -> list[Reading]:
        """Those that are attested, or have the least probability that the user asks for."""
        return [r for r in readings if r.cost <= self._max_cost or r.source == "attested"]

    def _inflect(self, lemma: str, column: str, n: int) -> list[Reading]:
        if _known(exact := self.inflector.readings(lemma, column, n)):
            return exact
        if not (typed := self.speller.tidy(lemma)):
            return []
        if (
            typed == lemma and typed.istitle()
        ):  # As a sentence starts, and too common to pay for a search.
            lower = self.speller.lower(typed)
            if _known(found := self.inflector.readings(lower, column, n)):
                return [
                    Reading(lemma, self.speller.respell(r.form, lower, typed), *r[2:])
                    for r in found
                ]

        def forms(word: str) -> list[Reading]:
            respell = self.speller.respell
            found = exact if word == lemma else self.inflector.readings(word, column, n)
            return [Reading(lemma, respell(r.form, word, typed), *r[2:]) for r in found]

        spelling = self._manifest.lemma_spelling
        matches = self.matches(typed, lambda key: self.inflector.entries(key, column), spelling)
        if matches and matches[0].likeness == Likeness.SAME:
            return _listed(forms(matches[0].word), lambda r: r.form)
        readings = forms(self.to_guess_from(typed, column))
        if matches and forms(matches[0].word):
            likeness, *_, word = matches[0]
            own = self.inflector.readings(word, column, 1)[0]._replace(lemma=lemma)
            share, theirs = SHARES[likeness], forms(word)[0]
            # Where rules give the same letters, they know best which of these have marks.
            agrees = readings and key(readings[0].form) == key(theirs.form) and not has_points(word)
            if likeness == Likeness.POSSIBLE or agrees:
                readings = _guesses(readings, 1 - SHARES[Likeness.POSSIBLE])
                readings[1:1] = _guesses([theirs, own], SHARES[Likeness.POSSIBLE] / 2)
            else:
                readings = _guesses([theirs], share) + _guesses([own, *readings], (1 - share) / 2)
        elif is_in_capitals(typed):
            acronym = [r for r in exact[:1] if r.form.startswith(typed)]
            readings = _guesses(readings, 1 - ACRONYM)
            readings[1:1] = _guesses(acronym, ACRONYM)
        return _listed(readings, lambda r: r.form)[:n]

    def inflect_with_lemma_tags(self, lemma: str, tags: TagSet, n: int) -> list[Reading]:
        """For tags that lack only the lemma's own: the answers of the column that suits it best."""
        found = [
            self.inflect(lemma, column, n) for column in self._completions.get(cell_key(tags), ())
        ]
        best = (readings for readings in found if readings)
        return min(best, key=lambda rs: (SOURCES.index(rs[0].source), rs[0].cost), default=[])

    def analyze(self, form: str, n: int, wanted: Constraint | None = None) -> list[Reading]:
        """For a cleaned form. An `n` of 0 asks for every lexicon reading, else a few guesses."""
        if not any(map(str.isupper, form)) and self.analyzer.has(form, wanted):
            return self.analyzer.readings(form, n, wanted)
        if not (typed := self.speller.tidy(form)):
            return []
        matches = self.matches(typed, self.analyzer.entries, self._manifest.form_spelling)
        same = [m.word for m in matches if m.likeness == Likeness.SAME]
        entries = [reading for word in same for reading in self.analyzer.listed_for(word, wanted)]
        readings = _known(entries)
        if not readings or n > len(readings):
            guesses = self._guess_analyses(typed, n, wanted)
            others = [] if readings else matches[len(same) :]
            others = [m for m in others if self.analyzer.listed_for(m.word, wanted)]
            readings += [r for r in entries if r.source == "guessed"][: n or GUESSES]
            readings += self._beside_guesses(others, guesses, wanted) if others else guesses
            n = n or GUESSES * (not others)
        return self.likely(_listed(readings, lambda r: (r.lemma, r.tags)))[: n or None]

    def _beside_guesses(
        self, matches: list[Match], guesses: list[Reading], wanted: Constraint | None
    ) -> list[Reading]:
        """Unsure matches come first, but for filled cells that are only possible."""
        found = [(m.likeness, r) for m in matches for r in self.analyzer.listed_for(m.word, wanted)]
        found.sort(key=lambda pair: (pair[0], pair[1].source, pair[1].cost))
        total = max(1, sum(math.exp(-reading.cost) for _, reading in found))
        first: list[Reading] = []
        rest = _guesses(guesses, 1 - SHARES[matches[0].likeness])
        for likeness, reading in found:
            is_first = likeness == Likeness.LIKELY or reading.source == "attested"
            # A corpus spells as text does, and is full of names that look like words.
            is_first &= not self._manifest.is_corpus or (
                likeness == Likeness.LIKELY and reading.form[0].islower()
            )
            (first if is_first else rest).extend(_guesses([reading], SHARES[likeness] / total))
        return first + sorted(rest, key=lambda r: r.cost)

    def _guess_analyses(self, form: str, n: int, wanted: Constraint | None) -> list[Reading]:
        """Rules are learnt from the table's words, which seldom have capitals."""

        def guess(word: str) -> list[Reading]:
            word = encodings(word, self._manifest.form_spelling)[0]
            return [r for r in self.analyzer.readings(word, n, wanted) if r.source == "guessed"]

        if (kind := oddity(form)) and kind not in self._manifest.oddities:
            return []
        if not form[0].isupper():
            return guess(form)
        speller, is_corpus = self.speller, self._manifest.is_corpus
        in_capitals = is_in_capitals(form)
        names = guess(form) if self._own_capitals and not in_capitals else []
        names = [r for r in names if r.lemma[0].isupper() or not is_corpus]
        if names and not is_corpus and names[0].tags in self._own_capitals:
            return names
        if names and is_corpus and form[1:] != form[1:].lower():
            return names
        lower = speller.lower(form) if in_capitals else speller.lower(form[0]) + form[1:]
        words = guess(lower)
        if not words or (wanted and words[0].tags not in self._capitalised):
            names = []
        elif not (names and is_corpus):
            names = [Reading(form, form, words[0].tags if wanted else NO_TAGS, 0, "guessed")]
        keeps_capital = not (in_capitals or is_corpus)
        found = [
            Reading(speller.capitalize(r.lemma, form), form, *r[2:])
            if keeps_capital
            else r._replace(lemma=self._in_own_case(r.lemma, r.tags))
            for r in words
        ]
        if not names or (wanted and not in_capitals):
            return names or found
        # The more of its end a rule explains, the less likely it is that a name ends so by chance.
        cut = shared_start(form, names[0].lemma) - shared_start(lower, words[0].lemma)
        is_long = in_capitals and len(form) > LONGEST_ACRONYM
        odds = NAME[is_corpus] * CHANCE_ENDING**cut * (not is_long) + 0.01
        first, second = _guesses(names, odds / (1 + odds)), _guesses(found, 1 / (1 + odds))
        return first + second if odds > 1 else second + first

    def _in_own_case(self, lemma: str, column: str) -> str:
        return self.speller.capitalize(lemma) if column in self._capitalised else lemma

    @on_first_use
    def _completions(self) -> dict[TagSet, list[str]]:
        """The columns, by what is left of each without its part of speech or the lemma's tags."""
        completions: dict[TagSet, list[str]] = {}
        for text, column in self.columns.items():
            tags = units(text)
            own = [t for t in tags if t in self._manifest.lemma_tags or t == word_class(t)][
                :_MOST_LEMMA_TAGS
            ]
            for dropped in (c for n in range(len(own)) for c in combinations(own, n + 1)):
                rest = tuple(sorted({meaning(tag) for tag in tags if tag not in dropped}))
                completions.setdefault(rest, []).append(column)
        return completions

    @on_first_use
    def _letters(self) -> Letters:
        return Letters(self.speller.keys())

    @on_first_use
    def _capitalised(self) -> frozenset[str]:
        return frozenset(self._manifest.casing.capitalised)

    @on_first_use
    def _own_capitals(self) -> frozenset[str]:
        return self._capitalised.union(self._manifest.casing.inner_capitals)
