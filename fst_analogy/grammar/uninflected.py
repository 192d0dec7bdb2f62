"""Teaches the analyser to leave a word alone: to answer that it is its own lemma, with no tags.

A table of nouns and verbs has never met `this` or `Smith`. So the analyser's rules also learn from
made-up words that end as chance has it. A rule is then sure only where the table's forms outnumber
these.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from fst_analogy.equations.equation import LETTER, STEM, Equation
from fst_analogy.filling.arrays import Reals
from fst_analogy.filling.entries import Entries, Entry
from fst_analogy.grammar.alignment import Cuts
from fst_analogy.grammar.costs import cost_of
from fst_analogy.grammar.trees import ANALYSIS, Draft

MAX_MADE_UP_WORDS = 4000
MADE_UP_WEIGHT = 0.05
"""All the made-up words together count as this share of the table's own forms."""
LAST_RESORT_PROBABILITY = 0.5
"""Leaving a word alone gets this share of the probability that the other rules leave over."""
MAX_PARTICLE_LENGTH, MAX_SHORT_FORMS, PARTICLE_PROBABILITY = 3, 0.002, 0.77
"""A word of up to three letters is probably a particle or the like, if at most `MAX_SHORT_FORMS`
of the table's regular forms are that short."""
MIN_REGULAR_FORMS = 10
"""A form is regular if this many change their lemmas in the same way."""
_SAMPLE = 100_000


def with_made_up_words(
    lemmas: list[str], entries: Entries, weights: Reals, column: int
) -> tuple[list[str], Entries, Reals]:
    """Appends rows whose one form, in this column, is the lemma itself.

    The words are stretches from inside the lemmas, which have the language's letters and not its
    affixes.
    """
    choice, long = random.Random(0), [lemma for lemma in lemmas if len(lemma) > 3]
    words = []
    for lemma in choice.choices(long, k=min(MAX_MADE_UP_WORDS, 4 * len(long))):
        end = choice.randrange(3, len(lemma))
        words.append(lemma[choice.randrange(end - 2) : end].strip())
    words = list(filter(None, words))
    added = [Entry(len(lemmas) + n, column, word, 0, 1.0, 0) for n, word in enumerate(words)]
    each = np.full(len(words), MADE_UP_WEIGHT * weights.sum() / max(len(words), 1))
    return lemmas + words, entries.then(Entries.of(added)), np.concatenate([weights, each])


def last_resort(column: int) -> Draft:
    cost = cost_of(LAST_RESORT_PROBABILITY)
    return Draft(Equation.of(LETTER, STEM), column, ANALYSIS["max_depth"] + 1, cost, reach=1)


def particles(lemmas: Sequence[str], entries: Entries, cuts: Cuts, column: int) -> Iterator[Draft]:
    """Rules that leave alone the words that are too short to be inflected forms."""
    regular = np.flatnonzero(np.bincount(cuts.numbers)[cuts.numbers] >= MIN_REGULAR_FORMS)
    sample = entries.take(regular[:: 1 + len(regular) // _SAMPLE])
    pairs = zip(sample.rows.tolist(), sample.forms, strict=True)
    lengths = Counter(len(form) for row, form in pairs if form != lemmas[row])
    for length in range(1, MAX_PARTICLE_LENGTH + 1):
        as_short = sum(lengths[n] for n in range(length + 1))
        if lengths and as_short <= MAX_SHORT_FORMS * lengths.total():
            # This generality is below any tree's, so that no rule of a tree can tie with it.
            yield Draft(
                Equation(LETTER * length), column, -1, cost_of(PARTICLE_PROBABILITY), reach=1
            )
