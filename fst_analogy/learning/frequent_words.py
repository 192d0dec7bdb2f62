"""Uses a word list to settle the readings of frequent words, which make up most of any text.

A table of verbs would read `this` as a form of `thi`. But `this` is frequent, and `thi` and its
other forms are not, so the word is better left alone. `members` is cut, as `member` is common. A
logistic model chooses among each frequent word's lemmas and the word itself, and the analyser lists
the choice wherever its own would differ.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Set
from operator import mul
from typing import NamedTuple

from fst_analogy.archive.weights import FILLED, INFERRED, TIER_MARGINS
from fst_analogy.grammar.costs import cost_of
from fst_analogy.grammar.grammar import Grammar, ListedReading
from fst_analogy.records import Reading
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.runtime.oddities import oddity
from fst_analogy.tags.sets import NO_TAGS
from fst_analogy.text.doubt import READINGS, Doubt, Signs, by_lemma

MIN_SHARE, MIN_COUNT = 5e-6, 5
"""A word is frequent if it has this share of the list's tokens, and at least this count."""
MIN_RATIO = 0.001
"""This is added to each ratio of counts, which may be 0."""
UNLIKELY = -2.2
"""A word whose lemmas' log odds are below this is left alone even outside running text. Between
this and 0, it is only marked as one to leave alone in text, by a reading that comes last."""
_MARK_WEIGHT = INFERRED * TIER_MARGINS + cost_of(0) + 1
"""This is just above the weight of the least likely reading in the lexicon."""


class Clues(NamedTuple):
    """What the list says of a lemma for a word. Each is a logarithm, but for the last."""

    share: float
    """The word's share of all tokens."""
    lemma_ratio: float
    """The lemma's count over the word's."""
    lemma_shortfall: float
    """The same, but 0 if the lemma is the commoner."""
    family_ratio: float
    """The count of the lemma and of the other words that may be its forms, over the word's."""
    family_size: float
    is_first: float
    """Whether the analyser ranks this lemma first."""


WEIGHTS = {
    False: (
        Signs(-3.19, 0.95, -0.08, -0.36, -0.26, -0.84, 2.15, 1.43, 0.56, -0.63, -0.13, 2.74, -0.52),
        Clues(-0.05, -0.32, 0.89, 0.27, 0.09, 0.18),
    ),
    True: (
        Signs(-5.67, 0.4, 0.81, -0.31, -0.61, -1.25, 2.88, 0.62, 1.67, -0.73, 0.22, 1.42, -0.12),
        Clues(-0.18, -0.2, 0.63, 0.35, 0.16, 0.18),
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
    """The readings to add to those that `lookup` gives."""
    columns = {tags: column for column, tags in enumerate(grammar.columns)}
    weights = sum(WEIGHTS[doubt.coverage.has_nouns], ())
    for word, best, options in choices(frequencies, tokens, lookup, doubt):
        odds, chosen = max((sum(map(mul, own, weights)), reading) for reading, own in options)
        if odds > 0:
            if chosen.lemma != best.lemma or best.source == "guessed":
                yield ListedReading(word, chosen.lemma, columns[chosen.tags], FILLED * TIER_MARGINS)
        elif best.lemma != word and odds < UNLIKELY:
            tier = FILLED if best.source == "filled" else INFERRED
            yield ListedReading(word, word, columns[NO_TAGS], tier * TIER_MARGINS)
        elif best.lemma != word:
            yield ListedReading(word, word, columns[NO_TAGS], _MARK_WEIGHT)
            # Any listed reading outranks the rules, so their best guess must be listed too.
            if not lookup.analyzer.listed_for(word):
                weight = INFERRED * TIER_MARGINS + cost_of(math.exp(-best.cost))
                yield ListedReading(word, best.lemma, columns[best.tags], weight)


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
    lemmas_of = {word: by_lemma(lookup.analyzer.readings(word, READINGS)) for word in words}
    family_counts, family_sizes = Counter[str](), Counter[str]()
    for word, readings in lemmas_of.items():
        for lemma in readings.keys() - {word}:
            family_counts[lemma] += counts[word]
            family_sizes[lemma] += 1
    min_count = max(MIN_COUNT, MIN_SHARE * tokens)
    for word, readings in lemmas_of.items():
        best, count = next(iter(readings.values()), None), counts[word]
        if count < min_count or best is None or best.source == "attested":
            continue
        listed, options = {r.lemma for r in lookup.analyzer.listed_for(word)}, []
        for lemma, reading in readings.items():
            if lemma != word and reading.tags != NO_TAGS:
                ratio = math.log(counts[lower(lemma)] / count + MIN_RATIO)
                others = counts[lower(lemma)] + family_counts[lemma] - count
                clues = Clues(
                    share=math.log(count / tokens),
                    lemma_ratio=ratio,
                    lemma_shortfall=min(ratio, 0),
                    family_ratio=math.log(others / count + MIN_RATIO),
                    family_size=math.log(family_sizes[lemma]),
                    is_first=reading is best,
                )
                options.append((reading, [*doubt.signs(word, reading, lemma in listed), *clues]))
        if options:
            yield Choice(word, best, options)


def needed_frequencies(
    frequencies: Mapping[str, int], words: Set[str], lower: Callable[[str], str]
) -> dict[str, int]:
    """The list may be from private text, so an archive keeps the counts of its own words alone."""
    return {
        word: count
        for word, count in frequencies.items()
        if word in words or (lower(word) in words and lower(word) in frequencies)
    }
