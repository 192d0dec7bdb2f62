"""Weighs a guess against leaving a word of running text alone.

The analyser's probabilities assume that a word is an inflected form like those of the table. Most
words of a text are not: a table of Spanish verbs reads `desde` as a form of `desdar`. A logistic
model therefore judges each reading that would change a word. It trusts long stems and long endings,
and it is far more wary if the table has no nouns, which are most of a text's unknown words.
"""

import math
from collections.abc import Iterable
from operator import mul
from typing import NamedTuple

from fst_analogy.archive.manifest import Manifest
from fst_analogy.formats.tokens import folded
from fst_analogy.records import Reading
from fst_analogy.runtime.spelling import shared_start
from fst_analogy.tags.sets import parse_tags
from fst_analogy.tags.universal import upos_of

MAX_COST = 4.0
READINGS = 6
"""This many of a word's readings are weighed."""


class Signs(NamedTuple):
    """The log odds of a reading are the sum of these, each times its weight.

    The lengths count letters, and enter as the log of 1 plus their number.
    """

    bias: float
    is_filled: float
    is_listed: float
    """Whether the lexicon has the word at all, if only as a guess."""
    cost: float
    """That of the lemma, under all its tags together."""
    cost_if_listed: float
    word: float
    stem: float
    removed: float
    added: float
    changes_start: float
    columns: float
    """The log of the number of the table's columns."""
    only_removes: float
    columns_if_only_removes: float


class Coverage(NamedTuple):
    has_nouns: bool
    has_list: bool


WEIGHTS = {
    Coverage(has_nouns=False, has_list=False): Signs(
        -3.51, 0.76, 0.76, -0.51, 0.91, -0.12, 1.21, 1.63, -0.93, 0.24, 0.1, 1.87, -0.7
    ),
    Coverage(has_nouns=False, has_list=True): Signs(
        -1.78, 0.0, 1.78, -0.14, -0.49, -1.26, 1.05, 2.0, -0.77, -0.2, -0.08, -0.32, 0.27
    ),
    Coverage(has_nouns=True, has_list=False): Signs(
        -4.77, 0.97, 0.05, -0.45, 1.21, -1.37, 3.36, 1.82, -0.1, 0.68, 0.24, -0.58, 0.07
    ),
    Coverage(has_nouns=True, has_list=True): Signs(
        -2.36, 0.0, 2.18, -0.25, -1.33, -0.57, 1.34, 0.94, -0.64, -0.68, 0.33, -0.29, 0.0
    ),
}
"""`benchmarks/fit_text.py` fits these, without English, Hungarian and Turkish."""


def by_lemma(readings: Iterable[Reading]) -> dict[str, Reading]:
    """Each lemma's best reading, at the cost of all its readings together."""
    found: dict[str, Reading] = {}
    for reading in readings:
        if (best := found.setdefault(reading.lemma, reading)) is not reading:
            cost = -math.log(min(1, math.exp(-best.cost) + math.exp(-reading.cost)))
            found[reading.lemma] = best._replace(cost=cost)
    return found


class Doubt:
    def __init__(self, manifest: Manifest) -> None:
        columns = manifest.table_columns()
        parts = {upos_of(tag.strip("+")) for text in columns for tag in parse_tags(text)}
        self.coverage = Coverage("NOUN" in parts, manifest.has_list)
        self._columns = math.log(len(columns) or 1)

    def probability(self, signs: Signs) -> float:
        """The probability that a lemma is right, if either it or the word itself is."""
        odds = sum(map(mul, signs, WEIGHTS[self.coverage]))
        return 1 / (1 + math.exp(-odds))

    def signs(self, word: str, reading: Reading, is_listed: bool) -> Signs:
        stem, cost = shared_start(folded(word), folded(reading.lemma)), min(reading.cost, MAX_COST)
        return Signs(
            bias=1,
            is_filled=reading.source == "filled",
            is_listed=is_listed,
            cost=cost,
            cost_if_listed=cost * is_listed,
            word=math.log1p(len(word)),
            stem=math.log1p(stem),
            removed=math.log1p(len(word) - stem),
            added=math.log1p(len(reading.lemma) - stem),
            changes_start=stem == 0,
            columns=self._columns,
            only_removes=stem == len(reading.lemma),
            columns_if_only_removes=self._columns * (stem == len(reading.lemma)),
        )
