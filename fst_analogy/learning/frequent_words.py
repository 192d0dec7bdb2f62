"""Uses a word list to settle the readings of frequent words, which make up most of any text.

A table of verbs would read `this` as a form of `thi`. But `this` is frequent, and `thi` and its
other forms are not, so the word is better left alone. `members` is the other way round. A logistic
model chooses among each frequent word's lemmas and the word itself, and the analyser lists the
choice wherever its own would differ.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Set
from operator import mul
from typing import NamedTuple

from fst_analogy.archive.weights import FILLED, INFERRED, TIER_MARGINS
from fst_analogy.grammar.grammar import Grammar, ListedReading
from fst_analogy.records import Reading
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.runtime.oddities import oddity
from fst_analogy.tags.sets import NO_TAGS
from fst_analogy.text.doubt import Doubt, Signs

MIN_SHARE, MIN_COUNT = 5e-6, 5
"""A word is frequent if it has this share of the list's tokens, and at least this count."""
READINGS = 8


class Clues(NamedTuple):
    """What the list says of a lemma for a word. Each is a logarithm, but for the last."""

    share: float
    """The word's share of all tokens."""
    lemma_ratio: float
    """The lemma's count over the word's."""
    lemma_shortfall: float
    """The same, but 0 if the lemma is the commoner."""
    family_ratio: float
    """The count of the other words that may have this lemma, over the word's."""
    family_size: float
    is_first: float
    """Whether the analyser ranks this lemma first."""


WEIGHTS = {
    False: (
        Signs(-1.53, 1.11, -0.37, -0.35, 0.37, -0.29, 1.71, 1.39, -0.25, -0.83, -0.35),
        Clues(-0.01, -0.11, 0.87, 0.05, 0.28, 0.18),
    ),
    True: (
        Signs(-3.78, 0.77, 0.28, -0.21, 0.21, -0.99, 2.7, 0.7, 0.65, -0.42, 0.13),
        Clues(-0.07, 0.06, 0.58, 0.18, 0.25, 0.46),
    ),
}
"""By whether the table has nouns. `benchmarks/fit_text.py` fits these."""


class Choice(NamedTuple):
    word: str
    best: Reading
    """The analyser's own."""
    options: list[tuple[Reading, list[float]]]
    """The best reading for each lemma other than the word itself, and its features."""


def settled_readings(
    grammar: Grammar, frequencies: Mapping[str, int], tokens: int, lookup: Lookup, doubt: Doubt
) -> Iterator[ListedReading]:
    """Each has a weight that beats the word's present readings, which `lookup` gives."""
    columns = {tags: column for column, tags in enumerate(grammar.columns)}
    weights = sum(WEIGHTS[doubt.coverage.has_nouns], ())
    for word, best, options in choices(frequencies, tokens, lookup, doubt):
        odds, chosen = max((sum(map(mul, own, weights)), reading) for reading, own in options)
        if odds <= 0 and best.lemma != word:
            tier = FILLED if best.source == "filled" else INFERRED
            yield ListedReading(word, word, columns[NO_TAGS], tier * TIER_MARGINS)
        elif odds > 0 and (chosen.lemma != best.lemma or best.source == "guessed"):
            yield ListedReading(word, chosen.lemma, columns[chosen.tags], FILLED * TIER_MARGINS)


def choices(
    frequencies: Mapping[str, int], tokens: int, lookup: Lookup, doubt: Doubt
) -> Iterator[Choice]:
    """For each frequent word that is not attested.

    Names, numbers and addresses are not among them: they may be private, and lookup has its own
    ways to leave them alone.
    """
    counts, lower = Counter[str](), lookup.speller.lower
    for word, count in frequencies.items():
        counts[lower(word) if lower(word) in frequencies else word] += count
    words = [
        w for w in sorted(counts) if w == lower(w) and not (oddity(w) or re.search(r"[\d@]", w))
    ]
    lemmas_of = {word: _by_lemma(lookup.analyzer.readings(word, READINGS)) for word in words}
    family_counts, family_sizes = Counter[str](), Counter[str]()
    for word, readings in lemmas_of.items():
        for lemma in readings.keys() - {word}:
            family_counts[lemma] += counts[word]
            family_sizes[lemma] += 1
    rarest, min_count = min(counts.values()), max(MIN_COUNT, MIN_SHARE * tokens)
    for word, readings in lemmas_of.items():
        best, count = next(iter(readings.values()), None), counts[word]
        if count < min_count or best is None or best.source == "attested":
            continue
        listed, options = {r.lemma for r in lookup.analyzer.listed_for(word)}, []
        for lemma, reading in readings.items():
            if lemma != word and reading.tags != NO_TAGS:
                ratio = math.log((counts[lower(lemma)] + rarest / 2) / count)
                clues = Clues(
                    share=math.log(count / tokens),
                    lemma_ratio=ratio,
                    lemma_shortfall=min(ratio, 0),
                    family_ratio=math.log((family_counts[lemma] - count + rarest / 2) / count),
                    family_size=math.log(family_sizes[lemma]),
                    is_first=reading is best,
                )
                options.append((reading, [*doubt.signs(word, reading, lemma in listed), *clues]))
        if options:
            yield Choice(word, best, options)


def _by_lemma(readings: list[Reading]) -> dict[str, Reading]:
    found: dict[str, Reading] = {}
    for reading in readings:
        found.setdefault(reading.lemma, reading)
    return found


def needed_frequencies(
    frequencies: Mapping[str, int], words: Set[str], lower: Callable[[str], str]
) -> dict[str, int]:
    """The list may be from private text, so an archive keeps the counts of its own words alone."""
    return {
        word: count
        for word, count in frequencies.items()
        if word in words or (lower(word) in words and lower(word) in frequencies)
    }
