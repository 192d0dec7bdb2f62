"""Weighs a guess against leaving a word of running text alone.

The analyser's probabilities assume that a word is an inflected form like those of the table. Most
words of a text are not: a table of Spanish verbs reads `desde` as a form of `desdar`. A logistic
model therefore judges each reading that would change a word. It trusts long stems and long endings,
and it is far more wary if the table has no nouns, which are most of a text's unknown words.
"""

import math
from operator import mul
from typing import NamedTuple

from fst_analogy.archive.manifest import Manifest
from fst_analogy.formats.tokens import folded
from fst_analogy.records import Reading
from fst_analogy.runtime.spelling import shared_start
from fst_analogy.tags.sets import parse_tags
from fst_analogy.tags.universal import upos_of

MAX_COST = 4.0


class Signs(NamedTuple):
    """The log odds of a reading are the sum of these, each times its weight.

    The lengths count letters, and enter as the log of 1 plus their number.
    """

    bias: float
    is_filled: float
    is_listed: float
    """Whether the lexicon has the word at all, if only as a guess."""
    cost: float
    cost_if_listed: float
    word: float
    stem: float
    removed: float
    added: float
    changes_start: float
    columns: float
    """The log of the number of the table's columns."""


class Coverage(NamedTuple):
    has_nouns: bool
    has_list: bool


WEIGHTS = {
    Coverage(has_nouns=False, has_list=False): Signs(
        bias=-3.08,
        is_filled=0.98,
        is_listed=0.98,
        cost=-0.37,
        cost_if_listed=-0.21,
        word=-0.1,
        stem=1.17,
        removed=1.49,
        added=-0.68,
        changes_start=0.01,
        columns=-0.05,
    ),
    Coverage(has_nouns=False, has_list=True): Signs(
        bias=-5.01,
        is_filled=2.24,
        is_listed=0.67,
        cost=0.02,
        cost_if_listed=-0.19,
        word=0.94,
        stem=0.68,
        removed=1.77,
        added=-1.05,
        changes_start=-0.44,
        columns=-0.13,
    ),
    Coverage(has_nouns=True, has_list=False): Signs(
        bias=-5.32,
        is_filled=0.95,
        is_listed=0.17,
        cost=-0.26,
        cost_if_listed=0.37,
        word=-1.46,
        stem=3.45,
        removed=1.72,
        added=0.19,
        changes_start=0.61,
        columns=0.32,
    ),
    Coverage(has_nouns=True, has_list=True): Signs(
        bias=-8.99,
        is_filled=1.12,
        is_listed=1.96,
        cost=0.17,
        cost_if_listed=-0.38,
        word=1.12,
        stem=2.13,
        removed=1.76,
        added=-0.11,
        changes_start=-1.39,
        columns=0.3,
    ),
}
"""`benchmarks/fit_text.py` fits these, on languages that the results do not report."""


class Doubt:
    def __init__(self, manifest: Manifest) -> None:
        columns = manifest.table_columns()
        parts = {upos_of(tag.strip("+")) for text in columns for tag in parse_tags(text)}
        self.coverage = Coverage("NOUN" in parts, manifest.has_list)
        self._columns = math.log(len(columns) or 1)

    def probability(self, word: str, reading: Reading, is_listed: bool) -> float:
        """The probability that this lemma is right, if either it or the word itself is."""
        odds = sum(map(mul, self.signs(word, reading, is_listed), WEIGHTS[self.coverage]))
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
        )
