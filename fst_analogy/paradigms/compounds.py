"""Rules for words built on known words.

A compound ends with its head, and inflects as that does: `wisdom teeth`, `retook`. A phrase
starts with it: `took off`. The table says whether the language has either.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, FILLED, MARGIN
from fst_analogy.equations.equation import COPY, DELETE, INSERT, LETTER, OWN_STEM, STEM, Equation
from fst_analogy.paradigms.arrays import Integers
from fst_analogy.paradigms.entries import Entries
from fst_analogy.paradigms.rules import Rule

RARE = 0.02
"""A form is irregular if at most this share of its column changes as it does, or none else."""
REGULAR = 0.4
"""That says something only where this share changes in one way."""
LEAST_SURE = 0.7
MOST_CELLS = 800
"""The irregular forms that are kept, of the shortest lemmas. The guesser's rules take the rest."""
USUAL_HEAD = 4
"""The letters that a head needs with no space before it, unless the table shows otherwise."""
HEADS = range(3, 12)
LEAST_MODIFIER = 2
LEAST_PHRASES = 3
MOST_RULES = 600
PROBABILITY = 0.8


class Head(NamedTuple):
    lemma: str
    form: str
    column: int
    equation: Equation
    """Bound to the lemma."""
    is_attested: bool


class Compounds:
    def __init__(self, grid: ParadigmGrid, entries: Entries, equations: Sequence[Equation]) -> None:
        self._lemmas, self._entries, self._equations = grid.lemmas, entries, equations
        self._heads = list(map(self._head, self._irregular().tolist()))
        spaced = self._phrase_votes(grid)
        self._phrasal = {
            column
            for number, (_, _, columns) in enumerate(grid.spans())
            for first, others in [spaced[number]]
            if len(first) >= max(LEAST_PHRASES, 2 * len(others)) and not grid.is_corpus
            for column in columns
        }
        self._longer = list(self._built_on_heads())
        self._least = self._least_head()

    def head_rules(self, inflect: bool) -> list[Rule]:
        """The longest head is the likeliest. That is how `superhuman` escapes `man`."""
        joined = dict.fromkeys(
            head
            for head in self._heads
            if len(head.lemma) >= self._least
            # Many a word ends like a short form by chance.
            if inflect or (head.is_attested and len(head.form) >= self._least)
        )
        escaping = [own for own, head in self._longer if head in joined and not _follows(own, head)]
        anywhere = Equation.of(LETTER * LEAST_MODIFIER, STEM)
        contexts = [(anywhere, head, "") for head in joined | dict.fromkeys(escaping * inflect)]
        for head in self._heads:
            is_phrasal = head.column in self._phrasal
            for joint in "" if head in joined else "-" + " " * (not is_phrasal):
                contexts.append((Equation.of(STEM, COPY + joint), head, ""))
            if is_phrasal:
                contexts.append((Equation(), head, f"{COPY} {STEM}"))
        return [
            Rule(
                Equation(before + (head.equation if inflect else head.equation.inverse()) + after),
                head.column,
                0,
                0,
                PROBABILITY * math.exp(MARGIN * len(head.lemma)),
                reach=0,
            )
            for before, head, after in contexts
        ]

    def phrase_rules(self, rules: Sequence[Rule], inflect: bool) -> list[Rule]:
        """The guesser's own, for the first word. A phrase that none changes may be any compound."""
        own = [
            rule
            for rule in rules
            if rule.column in self._phrasal and STEM in rule.equation and " " not in rule.equation
            if inflect or (self._spaces_are_phrases and re.search(f"[{DELETE}{INSERT}]", rule[0]))
        ]
        kept = sorted(range(len(own)), key=lambda at: -own[at].corrections)[:MOST_RULES]
        return [
            own[at]._replace(
                equation=Equation(f"{own[at].equation.replace(STEM, OWN_STEM)}{COPY} {STEM}"),
                reach=0,
            )
            for at in sorted(kept)
        ]

    def _head(self, at: int) -> Head:
        entries = self._entries
        lemma = self._lemmas[entries.rows[at]]
        equation = self._equations[entries.equations[at]].bind(lemma)
        assert equation is not None, "an entry's equation reads its own lemma"
        column, is_attested = int(entries.columns[at]), bool(entries.tiers[at] == ATTESTED)
        return Head(lemma, entries.forms[at], column, equation, is_attested)

    def _irregular(self) -> Integers:
        entries = self._entries
        best = np.flatnonzero((entries.places == 0) & (entries.tiers <= FILLED))
        columns = entries.columns[best]
        _, kinds, counts = np.unique(
            columns * len(self._equations) + entries.equations[best], False, True, True
        )
        sizes, most = np.bincount(columns), np.zeros(columns.max() + 1, int)
        np.maximum.at(most, columns, counts[kinds])
        is_rare = counts[kinds] <= np.maximum(1, RARE * sizes[columns])
        is_rare &= (most >= np.maximum(2, REGULAR * sizes))[columns]
        found = best[is_rare & (entries.probabilities[best] >= LEAST_SURE)]
        lengths = np.array([math.inf if " " in word else len(word) for word in self._lemmas])
        found = found[np.isfinite(lengths[entries.rows[found]])]
        by_length: Integers = found[np.argsort(lengths[entries.rows[found]], kind="stable")]
        return by_length[:MOST_CELLS]

    def _phrase_votes(self, grid: ParadigmGrid) -> dict[int, tuple[set[int], set[int]]]:
        """For each part, the rows of several words that change only the first, and the others."""
        votes: dict[int, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
        parts = [number for number, part in enumerate(grid.parts) for _ in part.lemmas]
        balance = 0
        for row, _, (form, *_) in grid.attested:
            if " " in form:
                lemma = self._lemmas[row]
                is_first = lemma.partition(" ")[2] == form.partition(" ")[2]
                balance += 1 if is_first else -1
                if " " in lemma and form != lemma:
                    votes[parts[row]][not is_first].add(row)
        self._spaces_are_phrases = balance > 0
        return votes

    def _built_on_heads(self) -> Iterator[tuple[Head, Head]]:
        """Each attested cell whose lemma ends with a head of its column, and the longest such."""
        heads: dict[str, dict[int, Head]] = defaultdict(dict)
        for head in self._heads:
            heads[head.lemma][head.column] = head
        ends = {
            row: found
            for row, lemma in enumerate(self._lemmas)
            if (found := [heads[lemma[-n:]] for n in HEADS[::-1] if _ends(lemma, n) in heads])
        }
        entries = self._entries
        is_own = np.isin(entries.rows, list(ends)) & (entries.tiers == ATTESTED)
        for at in np.flatnonzero(is_own & (entries.places == 0)).tolist():
            column = entries.columns[at]
            if found_head := next((h[column] for h in ends[entries.rows[at]] if column in h), None):
                yield self._head(at), found_head

    def _least_head(self) -> float:
        votes = {
            (own.lemma, len(head.lemma), _follows(own, head))
            for own, head in self._longer
            if own.lemma[-len(head.lemma) - 1] not in " -"
        }

        def agreement(least: float) -> tuple[int, float]:
            agreed = sum(1 if follows else -1 for _, length, follows in votes if length >= least)
            return agreed, -abs(least - USUAL_HEAD)

        return max([*HEADS, math.inf], key=agreement)


def _ends(lemma: str, length: int) -> str:
    return lemma[-length:] if len(lemma) >= length + LEAST_MODIFIER else ""


def _follows(compound: Head, head: Head) -> bool:
    return compound.form == compound.lemma.removesuffix(head.lemma) + head.form
