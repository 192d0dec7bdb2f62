"""The answer "leave it alone": a word is its own lemma, with no tags.

A table of nouns and verbs has never met `this`. So the analyser's rules also learn from made-up
words that end as chance has it, and a rule is sure only where the table's forms outnumber these.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import FILLED, INFERRED, TIER_MARGINS
from fst_analogy.compiler.branches import Branch
from fst_analogy.equations.equation import COPY, INSERT, LETTER, STEM, Equation
from fst_analogy.paradigms.arrays import Reals
from fst_analogy.paradigms.entries import Entries
from fst_analogy.paradigms.rules import ANALYSIS, Rule
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.runtime.oddities import oddity
from fst_analogy.tags import join_tags

OUTSIDERS = 0.05
"""What the made-up words weigh, beside the table's own."""
MADE_UP = 4000
LAST_RESORT = 0.5
"""Of the probability that the rules leave."""
LONGEST_SHORT = 3
FEW_SHORT = 0.002
REGULAR = 10
SHORT = 0.77
"""A word is a particle or the like, with this chance, if so few forms are as short. Only those
count that so many entries change alike, as the lexicon has the irregular ones."""
FREQUENT = 2e-5
LEAST_COUNT = 5
"""A listed word is frequent with this share of the tokens, and so many."""
SUPPORT = 0.03
"""It fits a paradigm if that has other forms in the list, with this share of its count."""
LEAST_LEMMA = 2
"""Letters. Any one letter is in a list of words."""
SURE = 0.05
"""A filled form that costs less than this stays, whatever the list says."""
PARADIGM = 60
"""Of its commonest columns, so many are tried."""


def made_up_words(lemmas: Sequence[str]) -> list[str]:
    """Stretches from inside the lemmas, which have the language's letters and not its affixes."""
    choice, long = random.Random(0), [lemma for lemma in lemmas if len(lemma) > 3]
    words = []
    for lemma in choice.choices(long, k=min(MADE_UP, 4 * len(long))):
        end = choice.randrange(3, len(lemma))
        words.append(lemma[choice.randrange(end - 2) : end].strip())
    return [word for word in words if word]


def with_outsiders(
    lemmas: list[str], entries: Entries, evidence: Reals, column: int
) -> tuple[list[str], Entries, Reals]:
    words = made_up_words(lemmas)
    listed = [(len(lemmas) + n, column, word, 0, 1.0, 0) for n, word in enumerate(words)]
    each = np.full(len(words), OUTSIDERS * evidence.sum() / max(len(words), 1))
    return lemmas + words, entries.then(Entries.of(listed)), np.concatenate([evidence, each])


def rules(lemmas: Sequence[str], entries: Entries, column: int, is_corpus: bool) -> Iterator[Rule]:
    yield Rule(Equation.of(LETTER, STEM), column, ANALYSIS["depth"] + 1, 0, LAST_RESORT)
    regular = np.flatnonzero(np.bincount(entries.equations)[entries.equations] >= REGULAR)
    sample = entries.take(regular[:: 1 + len(regular) // 100_000])
    pairs = zip(sample.rows.tolist(), sample.forms, strict=True)
    lengths = Counter(len(form) for row, form in pairs if form != lemmas[row])
    for length in range(1, 1 if is_corpus or not lengths else LONGEST_SHORT + 1):
        if sum(lengths[n] for n in range(length + 1)) <= FEW_SHORT * lengths.total():
            yield Rule(Equation(LETTER * length), column, 0, 0, SHORT)


def frequent_words(grid: ParadigmGrid, lookup: Lookup) -> dict[str, int]:
    """The listed words that the analyser would cut, though the list has no paradigm for them.

    Each comes with the tier that beats its present reading. Names, numbers and addresses are not
    among them: they may be private, and lookup has its own ways to leave them alone.
    """
    counts, lower = Counter[str](), lookup.speller.lower
    for word, count in grid.frequencies.items():
        counts[lower(word) if lower(word) in grid.frequencies else word] += count
    least = max(LEAST_COUNT, FREQUENT * grid.tokens)
    paradigms = {
        join_tags(tags): part.columns[:PARADIGM] for part in grid.parts for tags in part.columns
    }
    tiers = {}
    for word in sorted(word for word, count in counts.items() if count >= least):
        if oddity(word) or word != lower(word) or re.search(r"[\d@]", word):
            continue
        for lemma, _, tags, _, source in lookup.analyzer.readings(word, 1):
            if source == "attested" or lemma == word or tags not in paradigms:
                continue
            sure = (r for r in lookup.inflector.readings(lemma, tags, 1) if r.cost < SURE)
            if source == "filled" and any(r.form == word for r in sure):
                continue
            columns = list(map(join_tags, paradigms[tags]))
            forms = lookup.inflector.lightest([lemma] * len(columns), columns)[0]
            support = sum(counts[form] for form in {lemma, *forms} - {word})
            if len(lemma) < LEAST_LEMMA or support < SUPPORT * counts[word]:
                tiers[word] = FILLED if source == "filled" else INFERRED
    return tiers


def leaving_alone(tiers: dict[str, int], column: int) -> list[Branch]:
    branches = {tier: Branch(inflect=False) for tier in (FILLED, INFERRED)}
    for word, tier in tiers.items():
        branches[tier].add(COPY + word, (column, INSERT, tier * TIER_MARGINS))
    return list(filter(None, branches.values()))
