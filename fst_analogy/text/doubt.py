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
        -3.08, 0.98, 0.98, -0.37, -0.21, -0.1, 1.17, 1.49, -0.68, 0.01, -0.05
    ),
    Coverage(has_nouns=False, has_list=True): Signs(
        -1.85, 0.0, 2.37, 0.14, -0.72, -1.1, 0.91, 1.9, -1.07, -0.18, -0.07
    ),
    Coverage(has_nouns=True, has_list=False): Signs(
        -5.32, 0.95, 0.17, -0.26, 0.37, -1.46, 3.45, 1.72, 0.19, 0.61, 0.32
    ),
    Coverage(has_nouns=True, has_list=True): Signs(
        -2.79, 0.0, 2.09, -0.26, -0.63, -0.67, 1.54, 0.77, -0.39, -0.65, 0.41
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
