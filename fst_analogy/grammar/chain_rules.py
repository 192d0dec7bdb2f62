"""Writes a chain of slots out as rules, one for each column and each kind of stem.

Stems are of one kind if the chain treats them alike. Turkish has about twenty kinds, such as "the
last vowel is `a` or `ı`, and the last letter is voiceless". All the rules of one kind share their
context, so the compiler joins them into one path that reads each tag and writes its affix.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from fst_analogy.equations.equation import CLUSTER, DELETE, INSERT, ONE_OF, STEM, Equation
from fst_analogy.grammar.chain import Chain, Edge, Side, Values
from fst_analogy.grammar.costs import cost_of, rounded_costs, strictly_rising
from fst_analogy.grammar.trees import ANALYSIS, Draft

LONGEST_MATCH_PROBABILITY = 0.85
"""A word that has the affixes of several cells is read with the longest. This is about how often
that gives the right lemma."""
MIN_SHARE_OF_STEMS = 0.05
"""The analyser restores a stem's last letter only if this share of the table's stems has it."""


class _Kind(NamedTuple):
    """The stems that have one of these last vowels and last letters. An empty set allows any."""

    vowels: str
    letters: str


class _Affixing(NamedTuple):
    """What one side does to one kind of stem, in one cell."""

    kind: _Kind
    removed: str
    added: str

    def steps(self, lemma_affix: str, direction: int) -> list[str]:
        """A `direction` of -1 gives the steps for prefixes, whose strings are reversed."""
        vowels, letters = self.kind
        context = [ONE_OF + vowels, CLUSTER] if vowels else []
        context += [ONE_OF + letters] if letters and not self.removed else []
        edits = [
            DELETE + (self.removed + lemma_affix)[::direction],
            INSERT + self.added[::direction],
        ]
        return context + edits if direction > 0 else edits + context[::-1]


class _Formation(NamedTuple):
    column: int
    before: _Affixing
    after: _Affixing
    lemma_prefix: str
    lemma_suffix: str

    @property
    def equation(self) -> Equation:
        before = self.before.steps(self.lemma_prefix, -1)
        return Equation.of(*before, STEM, *self.after.steps(self.lemma_suffix, 1))


def inflection_rules(chain: Chain, tags: Mapping[int, Iterable[str]], letters: str) -> list[Draft]:
    """`tags` maps each of the chain's columns to its tags. `letters` is the language's alphabet."""
    cost, rules = cost_of(chain.accuracy), []
    # A lemma may lack the usual affix, such as `-mak`, on either side.
    prefixes, suffixes = ([*side.lemma_affixes, ""] for side in (chain.prefixes, chain.suffixes))
    for each in _formations(chain, tags, letters, prefixes, suffixes):
        stem_ends = each.after.kind.letters, each.before.kind.letters
        asked = each.lemma_suffix, each.lemma_prefix, *stem_ends
        # Each thing that a rule does not ask makes it more general, and the first matters most.
        generality = sum(2**place for place, text in enumerate(reversed(asked)) if not text)
        # A rule for any stem has the reach of a tree's root, and so may copy foreign letters too.
        reach = 0 if any(stem_ends) else 1
        rules.append(Draft(each.equation, each.column, generality, cost, reach=reach))
    return rules


def analysis_rules(
    chain: Chain,
    tags: Mapping[int, Iterable[str]],
    letters: str,
    lemmas: Sequence[str],
    rates: Sequence[float],
) -> list[Draft]:
    """`rates` says how common each column is, which ranks the readings of the same affixes."""
    by_affixes: dict[tuple[str, str], list[_Formation]] = defaultdict(list)
    stems = list(map(chain.stem_of, lemmas))
    firsts, lasts = (Counter(stem[at] for stem in stems) for at in (0, -1))
    # A stem must end as some stem of the table does. That also keeps it from being empty.
    any_stem = _Kind("", "".join(sorted(lasts)))
    prefixes, suffixes = (side.lemma_affixes or [""] for side in (chain.prefixes, chain.suffixes))
    for each in _formations(chain, tags, letters, prefixes, suffixes):
        restored = (firsts, each.before.removed), (lasts, each.after.removed)
        if all(seen[own] >= MIN_SHARE_OF_STEMS * len(stems) for seen, own in restored if own):
            if not each.after.kind.letters:
                each = each._replace(after=each.after._replace(kind=any_stem))
            by_affixes[each.before.added, each.after.added].append(each)
    rules = []
    for (prefix, suffix), own in by_affixes.items():
        own.sort(key=lambda each: -rates[each.column])
        shares = np.array([rates[each.column] for each in own])
        shares /= sum(rates[column] for column in {each.column for each in own})
        costs = rounded_costs(LONGEST_MATCH_PROBABILITY * shares)
        # A rule ranks with those of the analyser's tree that have read as many letters. The
        # fraction keeps it from tying with them, or with a rule that cuts the word elsewhere.
        generality = ANALYSIS["max_depth"] - len(prefix + suffix) + 1 / (2 + len(suffix))
        for each, cost in zip(own, strictly_rising(costs, np.arange(len(own))), strict=True):
            rules.append(Draft(each.equation.inverse(), each.column, generality, int(cost)))
    return rules


def _formations(
    chain: Chain,
    tags: Mapping[int, Iterable[str]],
    letters: str,
    prefixes: list[str],
    suffixes: list[str],
) -> Iterator[_Formation]:
    """`prefixes` and `suffixes` are those that a lemma may have around its stem."""
    before, after = _affixings(chain.prefixes, letters), _affixings(chain.suffixes, letters)
    for column, own in tags.items():
        values = chain.values(own)
        for start, end, prefix, suffix in product(
            before(values), after(values), prefixes, suffixes
        ):
            yield _Formation(column, start, end, prefix, suffix)


def _affixings(side: Side, letters: str) -> Callable[[Values], list[_Affixing]]:
    """For a cell, what the side does to any stem, and then to each kind that is an exception."""
    kinds, asked = list(_kinds(side, letters)), set(side.questions())

    @cache
    def find(values: Values) -> list[_Affixing]:
        usual = side.attach(Edge("", ""), values)
        found = [_Affixing(_Kind("", ""), *usual)]
        for kind, edge in kinds:
            if (own := side.attach(edge, values)) != usual:
                found.append(_Affixing(kind, *own))
        return found

    return lambda values: find(tuple(v if n in asked else "" for n, v in enumerate(values)))


def _kinds(side: Side, letters: str) -> Iterator[tuple[_Kind, Edge]]:
    """Each kind of stem, with the edge of one such stem."""

    def effect(letter: str, on_vowels: bool) -> Hashable:
        own = (h for h in side.harmonies if (h.letters[0] in side.vowels) == on_vowels)
        return tuple(harmony.after.get(letter, harmony.letters[0]) for harmony in own)

    def as_last(letter: str) -> Hashable:
        return effect(letter, False), side.is_vowel(letter), letter in side.stem_changes and letter

    vowels = [letter for letter in letters if letter in side.vowels]
    for own in _grouped_by(vowels, lambda vowel: (effect(vowel, True), as_last(vowel))):
        yield _Kind("", own), Edge(own[0], own[0])
    last_vowels = _grouped_by(vowels, lambda vowel: effect(vowel, True))
    for own in _grouped_by((letter for letter in letters if letter not in side.vowels), as_last):
        for before in last_vowels if len(last_vowels) > 1 else [""]:
            yield _Kind(before, own), Edge(before[:1], own[0])


def _grouped_by(letters: Iterable[str], key: Callable[[str], Hashable]) -> list[str]:
    sets: dict[Hashable, str] = defaultdict(str)
    for letter in letters:
        sets[key(letter)] += letter
    return list(sets.values())
