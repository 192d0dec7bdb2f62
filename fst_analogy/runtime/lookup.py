"""Sets the kernel up for one archive, and writes an inflected form as its lemma was typed."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

from fst_analogy.archive.container import Container, View
from fst_analogy.archive.manifest import Spelling
from fst_analogy.archive.weights import BACK_OFF, GUESSED, INFERRED, SOURCES, TIER
from fst_analogy.errors import InputError
from fst_analogy.first_use import on_first_use
from fst_analogy.labels import spell_tags
from fst_analogy.records import Reading
from fst_analogy.runtime import variants
from fst_analogy.runtime._lookup import Analyzer, Characters, Column, Inflector, Letters, Plans
from fst_analogy.runtime.notation import Notation
from fst_analogy.runtime.spelling import (
    Prepared,
    Speller,
    has_points,
    in_spelling,
    is_in_capitals,
    key,
)
from fst_analogy.tags.arguments import meaning, units
from fst_analogy.tags.sets import NO_TAGS, TagInventory, TagSet, cell_key, parse_tags, word_class

GUESSES = 3
"""An analysis gives this many guesses when no number is asked for."""
OWN_SPELLING_COST = 1.5
"""A form that keeps the table's marks, where the query left them out, costs this much more."""
_MOST_LEMMA_TAGS = 4
"""A query may leave out this many of the lemma's own tags."""


class Prices(NamedTuple):
    """How the kernel turns weights into sources and costs."""

    known_below: float
    listed_below: float
    """Heavier paths are rules. Those between the two bounds are the lexicon's own guesses."""
    back_off: float
    answers_share: bool
    """Whether the answers for one word are held to a total probability of 1."""
    no_answer: bytes
    """An answer that ends with this says that the word is better left unknown."""
    max_cost: float
    far_fetched: float = 4.5
    """A runner-up that costs more is given only when a number of answers is asked for."""
    most_of_rest: float = 0.95
    """A runner-up takes at most this share of the probability that earlier answers left."""
    least_rest: float = 0.01
    """Earlier answers always leave this much for the rules of a later tier."""


class Settings(NamedTuple):
    """What the kernel needs for one direction."""

    prices: Prices
    prepare: Callable[[str], Prepared]
    spelling: Spelling
    odds_by_differences: list[float]
    exact: Plans
    guesses: int = GUESSES
    no_tags: bytes = spell_tags([NO_TAGS]).encode()


def max_cost_of(min_probability: float) -> float:
    if not 0 <= min_probability <= 1:
        raise InputError(f"the least probability must be from 0 to 1, not {min_probability}")
    return -math.log(min_probability) if min_probability else math.inf


class Lookup:
    """Each transducer is read on first use."""

    def __init__(self, archive: Container, min_probability: float = 0) -> None:
        self._max_cost = max_cost_of(min_probability)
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
        columns = frozenset(self._manifest.columns)
        plans = cache(lambda *kind: Plans(variants.inflection_plans(*kind)))

        def find_column(text: str) -> Column | None:
            if text not in columns:
                return None
            return Column(spell_tags(parse_tags(text)).encode(), plans(*self._casing_of(text)))

        prices = Prices(TIER * INFERRED, TIER * GUESSED, 0, False, b"", self._max_cost)
        settings = self._settings(prices, self._manifest.lemma_spelling, is_analysis=False)
        return Inflector(
            self._archive.runner(View("INFLECT")), self._characters, settings, find_column
        )

    @on_first_use
    def analyzer(self) -> Analyzer:
        manifest = self._manifest
        back_off = BACK_OFF if manifest.job else 0
        no_answer = spell_tags([NO_TAGS]).encode() if back_off else b""
        bounds = back_off or TIER * INFERRED, back_off + TIER * GUESSED
        prices = Prices(*bounds, back_off, True, no_answer, self._max_cost)
        with self._archive.reading():
            return Analyzer(
                self._archive.runner(View("ANALYZE")),
                self._characters,
                self._settings(prices, manifest.form_spelling, is_analysis=True),
                Plans(variants.analysis_plans(manifest, has_tags=False)),
                Plans(variants.analysis_plans(manifest, has_tags=True)),
                Plans([variants.IN_EITHER_CASE] * len(variants.Shape)),
                Notation.read_labels,
            )

    def closest(self, word: str, lemmas_with: Callable[[str], Iterable[str]]) -> str | None:
        """The lemma that a tidy word most likely stands for, of those that have some key."""
        for typed in word, self.speller.with_look_alikes(word):
            odds = {
                lemma: variants.odds_of(self._characters.differences(typed, lemma), False, False)
                for lemma in sorted(lemmas_with(key(typed)), reverse=True)
            }
            if any(odds.values()):
                return max(odds, key=odds.__getitem__)
        return None

    def to_guess_from(self, lemma: str, column: str) -> str:
        """A tidy lemma in the case of those that the column's rules were learnt from."""
        plan = variants.inflection_plans(*self._casing_of(column))[self._characters.shape_of(lemma)]
        recased = self._characters.recased(lemma, plan.guesses[0].spelling)
        return in_spelling(recased, self._manifest.lemma_spelling)

    def in_forms_spelling(self, word: str) -> str:
        """With the table's own characters, and in the normal form of its forms."""
        return in_spelling(self.speller.tidy(word), self._manifest.form_spelling)

    def inflect(self, lemma: str, column: str, n: int) -> list[Reading]:
        """For one of `columns`."""
        readings, spellings = self.inflector.inflect(lemma, column, n)
        if not spellings:
            return readings
        typed, lower = self.speller.tidy(readings[0].lemma), self.speller.lower
        # Turkish `kul` is no misspelling of `kül` if the table has both, even where only `kül` has
        # this cell in the lexicon.
        if any(
            may_be_another and lower(own) != lower(typed)
            for own, may_be_another in spellings.values()
        ):
            listed = in_spelling(typed, self._manifest.lemma_spelling)
            if self.has_lemma(listed):
                found = self.inflector.readings(listed, column, n)
                return [reading._replace(lemma=readings[0].lemma) for reading in found]
        distinct: dict[str, Reading] = {}
        for reading in sorted(self._respelt(readings, spellings, typed), key=lambda r: r.cost):
            distinct.setdefault(reading.form, reading)
        return self.likely(distinct.values())[:n]

    def has_lemma(self, lemma: str) -> bool:
        """Whether the inflector's lexicon has this very spelling, in any column."""
        return self.inflector.runner.has_lemma(self._exact_letters, lemma, TIER * INFERRED)

    def likely(self, readings: Iterable[Reading]) -> list[Reading]:
        """Those that are attested, or have the least probability that the user asks for."""
        return [r for r in readings if r.cost <= self._max_cost or r.source == "attested"]

    def inflect_with_lemma_tags(self, lemma: str, tags: TagSet, n: int) -> list[Reading]:
        """For tags that lack only the lemma's own: the answers of the column that suits it best."""
        found = [
            self.inflect(lemma, column, n) for column in self._completions.get(cell_key(tags), ())
        ]
        best = (readings for readings in found if readings)
        return min(best, key=lambda rs: (SOURCES.index(rs[0].source), rs[0].cost), default=[])

    def _respelt(
        self, readings: list[Reading], spellings: dict[int, tuple[str, bool]], typed: str
    ) -> Iterator[Reading]:
        """Gives the forms of other spellings the case and the marks that were typed."""
        respell = self.speller.respell
        for at, reading in enumerate(readings):
            if at not in spellings:
                # An acronym may take its affixes in lower case, but must stay whole.
                is_guess = at and reading.source == "guessed" and is_in_capitals(typed)
                if not is_guess or reading.form.startswith(typed):
                    yield reading
                continue
            lemma, may_be_another = spellings[at]
            form = respell(reading.form, lemma, typed)
            if may_be_another:
                yield reading._replace(cost=reading.cost + OWN_SPELLING_COST)
            if may_be_another and not has_points(lemma):
                # Where the rules give the same letters, they know best which of these have marks.
                own = self.to_guess_from(typed, reading.tags)
                for guess in self.inflector.readings(own, reading.tags, 1):
                    if key(guess.form) == key(form):
                        form = respell(guess.form, own, typed)
            yield Reading(reading.lemma, form, *reading[2:])

    def _settings(self, prices: Prices, spelling: Spelling, is_analysis: bool) -> Settings:
        is_corpus, every = self._manifest.is_corpus, range(variants.Difference.COMBINATIONS)
        listed = variants.EXACT._replace(guesses=())
        return Settings(
            prices,
            partial(self.speller.prepare, spelling=spelling),
            spelling,
            [variants.odds_of(differences, is_corpus, is_analysis) for differences in every],
            Plans([variants.EXACT] + [listed] * len(variants.Shape)),
        )

    def _casing_of(self, column: str) -> tuple[bool, bool]:
        casing = self._manifest.casing
        is_capitalised = column in casing.capitalised
        return is_capitalised, is_capitalised or column in casing.inner_capitals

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
    def _exact_letters(self) -> Letters:
        return Letters({letter: [letter] for letter in self.speller.letters})

    @on_first_use
    def _characters(self) -> Characters:
        speller = self.speller
        return Characters(
            speller.describe,
            speller.letters,
            speller.marks_lost_in_capitals,
            variants.LONGEST_ACRONYM,
        )
