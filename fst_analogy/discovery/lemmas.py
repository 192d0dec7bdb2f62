"""Decides between the lemmas that could explain a list's words, and says how sure each is."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fst_analogy.discovery.candidates import Candidate, Scorer
from fst_analogy.discovery.matching import MIN_FORMS
from fst_analogy.discovery.patterns import Pattern
from fst_analogy.limits import MAX_LISTED_WORDS
from fst_analogy.records import NewLemma
from fst_analogy.runtime.lookup import Lookup

LEMMA_POWER, MIN_LEMMA_RATIO = 0.8, 0.001
"""A long list has all sorts of typos and foreign words, but a real lemma is seldom much rarer than
its forms. So the ratio of these counts, to this power, also enters the order of claims."""
GUESSES = 3
_NO_WORD = re.compile(r"^\W|[\d\s@.:/_]")


class Evidence(NamedTuple):
    """What speaks for a lemma. Its log odds are the sum of these, each times its weight."""

    bias: float
    score: float
    fresh_words: float
    """The log of the number of its words that no better lemma explains."""
    fresh_share: float
    lemma_is_listed: float
    lemma_shortfall: float
    """The log of the lemma's count over its commonest form's, or 0 if the lemma is not listed."""
    coverage: float
    """The share of its cells that the list has, each counted as much as it is used."""
    likeliest_missing: float
    """The highest rate of use among the cells that the list lacks."""
    other_words: float
    """The log of 1 plus the number of words with its stem and another class's affixes."""
    guesser: float
    """The log of 1 plus the number of other words that the analyser's rules give this lemma."""
    stem_length: float
    class_certainty: float


WEIGHTS = Evidence(
    bias=-2.76,
    score=0.2,
    fresh_words=-0.38,
    fresh_share=1.11,
    lemma_is_listed=1.26,
    lemma_shortfall=0.3,
    coverage=1.11,
    likeliest_missing=-0.18,
    other_words=-0.45,
    guesser=1.19,
    stem_length=0.26,
    class_certainty=-0.88,
)
"""`benchmarks/fit_text.py` fits these, on languages that the results do not report."""


class _Claim(NamedTuple):
    candidate: Candidate
    lemma: str
    exponents: list[int]
    words: list[int]
    """Their places in the list, counted from 1 for the commonest."""
    fresh_words: int
    other_words: int


def discover(
    patterns: Sequence[Pattern], frequencies: Mapping[str, int], lookup: Lookup
) -> list[NewLemma]:
    """The lemmas that the archive behind `lookup` lacks, likeliest first."""
    lemmas, evidence = gather(patterns, frequencies, lookup)
    chances = expit(np.reshape(evidence, (-1, len(WEIGHTS))) @ WEIGHTS).round(3).tolist()
    found = (each._replace(probability=p) for each, p in zip(lemmas, chances, strict=True))
    return sorted(found, key=lambda each: -each.probability)


def gather(
    patterns: Sequence[Pattern], frequencies: Mapping[str, int], lookup: Lookup
) -> tuple[list[NewLemma], list[Evidence]]:
    """The lemmas without their probabilities, and what speaks for each."""
    capitalize, has_capitals = lookup.speller.capitalize, any(p.is_capitalised for p in patterns)
    words = list(listed := _usable_words(frequencies, lookup, has_capitals))
    if not (words and patterns):
        return [], []
    known_words, known_lemmas, votes = _analyse(lookup, words, has_capitals)
    scorer = Scorer(patterns, words)

    if not scorer.matches.stems:
        return [], []

    def claims() -> Iterator[_Claim]:
        return _claims(scorer, patterns, listed, set(known_words), known_lemmas)

    # A first round shows how often each cell is used in text.
    seen, members = np.zeros_like(scorer.rates), np.zeros(len(patterns), int)
    for claim in claims():
        seen[claim.exponents, claim.candidate.pattern] += 1
        members[claim.candidate.pattern] += 1
    scorer.learn_rates(seen, members)

    rates = [{e: rate for e, rate in enumerate(own) if rate} for own in scorer.rates.T.tolist()]
    lemmas, evidence = [], []
    for (score, stem, number, certainty), lemma, exponents, places, fresh, others in claims():
        pattern, forms = patterns[number], tuple(words[place - 1] for place in places)
        missing = [rate for exponent, rate in rates[number].items() if exponent not in exponents]
        evidence.append(
            Evidence(
                bias=1,
                score=math.asinh(score),
                fresh_words=math.log(fresh),
                fresh_share=fresh / len(forms),
                lemma_is_listed=lemma in listed,
                lemma_shortfall=math.log(listed.get(lemma, listed[forms[0]]) / listed[forms[0]]),
                coverage=1 - sum(missing) / sum(rates[number].values()),
                likeliest_missing=max(missing, default=0),
                other_words=math.log1p(others),
                guesser=math.log1p(votes[lemma]),
                stem_length=math.log(len(scorer.matches.stems[stem])),
                class_certainty=certainty,
            )
        )
        if pattern.is_capitalised:
            lemma, forms = capitalize(lemma), tuple(map(capitalize, forms))
            if not pattern.base_of(lemma):  # The capital has fallen on the lemma's prefix.
                lemma = pattern.lemma.prefix + capitalize(scorer.matches.stems[stem])
                lemma += pattern.lemma.suffix
        lemmas.append(NewLemma(lemma, pattern.part, pattern.name, 0.0, forms))
    return lemmas, evidence


def _usable_words(
    frequencies: Mapping[str, int], lookup: Lookup, has_capitals: bool
) -> dict[str, int]:
    """The commonest words, in the table's spelling but in lower case.

    A word that occurs only with a capital is a name, unless the table's lemmas have capitals too.
    """
    counts, speller = Counter[str](), lookup.speller
    for word, count in frequencies.items():
        lower = speller.lower(word)
        if (has_capitals or lower in frequencies) and not _NO_WORD.search(word):
            counts[lookup.in_forms_spelling(lower)] += count
    return {word: count for word, count in counts.most_common(MAX_LISTED_WORDS) if word}


def _analyse(
    lookup: Lookup, words: list[str], has_capitals: bool
) -> tuple[set[int], set[str], Counter[str]]:
    """The places of the known words; their lemmas; and the rules' votes for the other words'."""
    known_words, known_lemmas, votes = set(), set(), Counter[str]()
    for place, word in enumerate(words, 1):
        readings = lookup.analyzer.readings(word, GUESSES)
        if has_capitals:
            readings += lookup.analyzer.readings(lookup.speller.capitalize(word), 1)
        for lemma, _, _, _, source in readings:
            if source != "guessed":
                known_words.add(place)
                known_lemmas.add(lookup.speller.lower(lemma))
        if readings and (lemma := readings[0].lemma.lower()) != word:
            votes[lemma] += 1
    return known_words, known_lemmas, votes


def _claims(
    scorer: Scorer,
    patterns: Sequence[Pattern],
    listed: Mapping[str, int],
    explained: set[int],
    known_lemmas: set[str],
) -> Iterator[_Claim]:
    """From the best down, a candidate claims its words if most of them are still unexplained."""
    stems, matrix = scorer.matches.stems, scorer.matches.words
    counts = np.array([0, *listed.values()], float)
    commonest = np.maximum.reduceat(counts[matrix.data], matrix.indptr[:-1]).tolist()
    queue = []
    for each in scorer.candidates():
        prefix, suffix, _ = patterns[each.pattern].lemma
        if (lemma := (prefix + stems[each.stem] + suffix).lower()) not in known_lemmas:
            ratio = listed.get(lemma, 0) / commonest[each.stem]
            queue.append(
                (-each.score - LEMMA_POWER * math.log(max(ratio, MIN_LEMMA_RATIO)), lemma, each)
            )
    of_pattern = [set(np.flatnonzero(own).tolist()) for own in scorer.rates.T]
    starts, exponents, places = (
        own.tolist() for own in (matrix.indptr, matrix.indices, matrix.data)
    )
    for _, lemma, each in sorted(queue):
        row, own = range(starts[each.stem], starts[each.stem + 1]), of_pattern[each.pattern]
        words = {places[at] for at in row if exponents[at] in own}
        if (fresh := len(words - explained)) >= MIN_FORMS and 2 * fresh > len(words):
            explained |= words
            seen = [exponents[at] for at in row if exponents[at] in own]
            others = len({places[at] for at in row} - words)
            yield _Claim(each, lemma, seen, sorted(words), fresh, others)
