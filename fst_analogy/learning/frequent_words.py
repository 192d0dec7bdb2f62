"""Uses a word list to settle the readings of frequent words, which make up most of any text.

A table of verbs would read `this` as a form of `thi`. But `this` is frequent, and `thi` and its
other forms are not, so the word is better left alone, as its own lemma. `members` does get the
lemma `member`, because `member` is common too. For each frequent word, a logistic model chooses
among the possible lemmas and the word itself. The choice is added to the analyser's lexicon if the
analyser would answer otherwise, or would only guess the chosen lemma.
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
"""This is added to each ratio of counts before taking its logarithm, as the ratio may be 0."""
UNLIKELY = -2.2
"""If the log odds of a word's best lemma are below this, the word is left alone even outside
running text. If they are between this and 0, the word keeps its best reading, and gets one more
that ranks last. That extra reading is a mark, which says to leave the word alone in running
text."""
_MARK_WEIGHT = INFERRED * TIER_MARGINS + cost_of(0) + 1
"""The mark weighs just more than the lexicon's least likely reading, so that it ranks last."""


class Clues(NamedTuple):
    """The word list's evidence that a word has some lemma. All but `is_first` are logarithms."""

    share: float
    """The word's share of all tokens."""
    lemma_ratio: float
    """The lemma's count divided by the word's count."""
    lemma_shortfall: float
    """This equals `lemma_ratio` if the lemma is rarer than the word, and is 0 otherwise."""
    family_ratio: float
    """The total count of the lemma and of its other possible forms, divided by the word's count."""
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
"""The model has one set of weights for tables with nouns (`True`), and one for tables without.
`benchmarks/fit_text.py` fits them."""


class Choice(NamedTuple):
    word: str
    best: Reading
    """The reading that the analyser ranks first, before any frequent words are settled."""
    options: list[tuple[Reading, list[float]]]
    """The best reading for each lemma other than the word itself, and its features."""


def settled_readings(
    grammar: Grammar, frequencies: Mapping[str, int], tokens: int, lookup: Lookup, doubt: Doubt
) -> Iterator[ListedReading]:
    """Yields the readings to add to the analyser, so that frequent words get the chosen lemmas."""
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
    """Yields the lemmas to choose among for each frequent word that is not attested.

    Numbers, addresses and words that occur only with capitals, as names do, are skipped. They may
    be private, and lookup already has rules for leaving them alone.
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
    """Keeps only the counts of `words`, which are the words that the archive holds anyway.

    The rest are dropped because the list may come from private text. A spelling with capitals, such
    as `The`, is kept if both `words` and the list have it in lower case.
    """
    return {
        word: count
        for word, count in frequencies.items()
        if word in words or (lower(word) in words and lower(word) in frequencies)
    }
