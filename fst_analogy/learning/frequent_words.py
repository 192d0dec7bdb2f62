"""Uses a list of frequencies to keep the analyser from cutting frequent function words.

A table of verbs would read `this` as a form of `thi`. If `this` is frequent and the list has no
other form of `thi`, the word is better left alone.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Set
from itertools import compress

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import FILLED, INFERRED, TIER_MARGINS
from fst_analogy.grammar.grammar import Grammar, ListedReading
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.runtime.oddities import oddity
from fst_analogy.tags.sets import join_tags

MIN_SHARE, MIN_COUNT = 2e-5, 5
"""A word is frequent if it has this share of the list's tokens, and at least this count."""
MIN_SUPPORT = 0.03
"""A reading stands if its lemma's other forms have this share of the word's own count."""
MIN_LEMMA_LENGTH = 2
"""A shorter lemma is no support, as any single letter is in a list of words."""
MAX_SURE_COST = 0.05
"""A filled form that costs less than this keeps its reading, whatever the list says."""
MAX_COLUMNS_TRIED = 60


def uninflected_words(grid: ParadigmGrid, grammar: Grammar, lookup: Lookup) -> list[ListedReading]:
    """The frequent words that the analyser cuts, though the list has no paradigm for them.

    `lookup` does not know the lemmas that the grammar has from the list. Each word gets a weight
    that beats its present reading. Names, numbers and addresses are not among
    them: they may be private, and lookup has its own ways to leave them alone.
    """
    counts, lower = Counter[str](), lookup.speller.lower
    for word, count in grid.frequencies.items():
        counts[lower(word) if lower(word) in grid.frequencies else word] += count
    min_count = max(MIN_COUNT, MIN_SHARE * grid.tokens)
    paradigms: dict[str, list[str]] = {}
    for part in grid.parts:
        columns = list(map(join_tags, part.columns))
        paradigms |= dict.fromkeys(columns, columns[:MAX_COLUMNS_TRIED])
    found, no_tags, entries = [], len(paradigms), grammar.entries
    is_likely = (entries.rows >= len(grid.lemmas)) & (entries.probabilities >= 0.5)
    explained = set(compress(entries.forms, is_likely.tolist()))
    for word in sorted(word for word, count in counts.items() if count >= min_count):
        if word in explained or oddity(word) or word != lower(word) or re.search(r"[\d@]", word):
            continue
        for lemma, _, tags, _, source in lookup.analyzer.readings(word, 1):
            if source == "attested" or lemma == word or tags not in paradigms:
                continue
            sure = (r for r in lookup.inflector.readings(lemma, tags, 1) if r.cost < MAX_SURE_COST)
            if source == "filled" and any(r.form == word for r in sure):
                continue
            forms = lookup.inflector.lightest([lemma] * len(paradigms[tags]), paradigms[tags])[0]
            support = sum(counts[form] for form in {lemma, *forms} - {word})
            if len(lemma) < MIN_LEMMA_LENGTH or support < MIN_SUPPORT * counts[word]:
                tier = FILLED if source == "filled" else INFERRED
                found.append(ListedReading(word, word, no_tags, tier * TIER_MARGINS))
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
