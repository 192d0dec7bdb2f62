"""Rules for compounds that end with a known irregular word, which is called their head.

`wisdom tooth` inflects as `tooth` does, and `Rathaus` as `Haus` does. After a space or a hyphen
the head is always followed. Inside one word it must be long enough not to be there by chance, so
`retook` follows `take`, and `heated` does not follow `eat`. The table's own compounds say how
long that is.
"""

import math
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.weights import ATTESTED, FILLED
from fst_analogy.equations.equation import COPY, LETTER, STEM, Equation
from fst_analogy.filling.arrays import Integers
from fst_analogy.filling.entries import Entries
from fst_analogy.grammar.alignment import Cuts
from fst_analogy.grammar.costs import cost_of
from fst_analogy.grammar.stems import stem_equation
from fst_analogy.grammar.trees import Draft

MAX_IRREGULAR_SHARE, MIN_REGULAR_SHARE = 0.02, 0.4
"""A form is irregular if at most the first share of its column changes as it does, while at least
the second share changes in one other way.
An attested form that changes its stem is irregular too, unless most of its column does the same."""
MIN_CONFIDENCE = 0.7
MAX_HEADS = 800
"""This many irregular forms get rules. Those of the shortest lemmas are chosen."""
HEAD_LENGTHS = range(3, 12)
USUAL_MIN_LENGTH = 4
"""The letters that a head needs inside one word, unless the table's compounds show otherwise."""
MIN_MODIFIER_LENGTH = 2
PROBABILITY = 0.9
COST_PER_LETTER = 4
"""A head costs this many margins more for each letter that it is shorter than the longest. So the
longest head that applies wins, and `superhuman` follows `human` and not `man`."""


class Head(NamedTuple):
    lemma: str
    form: str
    column: int
    is_attested: bool

    def inside_a_word(self) -> "Head":
        """A head loses its capital inside a compound: `Haus`, but `Rathaus`."""
        lemma, form = (word[0].lower() + word[1:] for word in (self.lemma, self.form))
        return self._replace(lemma=lemma, form=form)

    def is_followed_by(self, compound: "Head") -> bool:
        return compound.form == compound.lemma.removesuffix(self.lemma) + self.form


class Heads:
    def __init__(self, lemmas: Sequence[str], entries: Entries, cuts: Cuts) -> None:
        self._lemmas, self._entries, self._cuts = lemmas, entries, cuts
        self._heads = list(map(self._head, self._irregular().tolist()))
        self._compounds = list(self._attested_compounds())
        self._min_length = self._choose_min_length()

    def rules(self, inflects: bool, phrase_columns: Container[int]) -> list[Draft]:
        """In `phrase_columns`, a word that is followed by a space is the head: `took off`."""
        inside = dict.fromkeys(
            head.inside_a_word()
            for head in self._heads
            if len(head.lemma) >= self._min_length
            # Many words end like a short form by chance.
            if inflects or (head.is_attested and len(head.form) >= self._min_length)
        )
        if inflects:
            escaping = (
                c for c, head in self._compounds if head in inside and not head.is_followed_by(c)
            )
            inside |= dict.fromkeys(compound.inside_a_word() for compound in list(escaping))
        contexts = [(LETTER * MIN_MODIFIER_LENGTH + STEM, head, "") for head in inside]
        for head in self._heads:
            if head.column in phrase_columns:
                contexts.append(("", head, f"{COPY} {STEM}"))
            if head not in inside:
                joints = "-" if head.column in phrase_columns else "- "
                contexts += [(STEM + COPY + joint, head, "") for joint in joints]

        def reads(context: tuple[str, Head, str]) -> tuple[str, str, int]:
            _, head, after = context
            return (after, head.lemma, head.column) if inflects else (after, head.form, 0)

        rules = []
        for (_, word, _), rivals in groupby(sorted(contexts, key=reads), reads):
            cost = cost_of(PROBABILITY) + COST_PER_LETTER * max(0, HEAD_LENGTHS.stop - len(word))
            for place, (before, head, after) in enumerate(rivals):
                equation = stem_equation(head.lemma, "", head.form)
                equation = equation if inflects else equation.inverse()
                rules.append(
                    Draft(Equation(before + equation + after), head.column, 0, cost + place)
                )
        return rules

    def _head(self, at: int) -> Head:
        entries = self._entries
        lemma, column = self._lemmas[entries.rows[at]], int(entries.columns[at])
        return Head(lemma, entries.forms[at], column, bool(entries.tiers[at] == ATTESTED))

    def _irregular(self) -> Integers:
        """The places of the entries that are heads."""
        entries, cuts = self._entries, self._cuts
        best = np.flatnonzero((entries.places == 0) & (entries.tiers <= FILLED))
        columns, numbers = entries.columns[best], cuts.numbers[best]
        kinds = np.unique(columns * len(cuts.distinct) + numbers, return_inverse=True)[1]
        alike, sizes = np.bincount(kinds)[kinds], np.bincount(columns)
        commonest = np.zeros(len(sizes), int)
        np.maximum.at(commonest, columns, alike)
        is_irregular = alike <= np.maximum(1, MAX_IRREGULAR_SHARE * sizes[columns])
        is_irregular &= (commonest >= np.maximum(2, MIN_REGULAR_SHARE * sizes))[columns]
        changes_stem = np.array([cut.changes_stem for cut in cuts.distinct])[numbers]
        is_irregular |= (
            changes_stem & (entries.tiers[best] == ATTESTED) & (2 * alike < sizes[columns])
        )
        found = best[is_irregular & (entries.probabilities[best] >= MIN_CONFIDENCE)]
        lengths = np.array([math.inf if " " in word else len(word) for word in self._lemmas])
        found = found[np.isfinite(lengths[entries.rows[found]])]
        by_length: Integers = found[np.argsort(lengths[entries.rows[found]], kind="stable")]
        return by_length[:MAX_HEADS]

    def _attested_compounds(self) -> Iterator[tuple[Head, Head]]:
        """Each attested cell whose lemma ends with a head of its column, and the longest such."""
        heads: dict[str, dict[int, Head]] = defaultdict(dict)
        for head in map(Head.inside_a_word, self._heads):
            heads[head.lemma][head.column] = head
        endings = {
            row: found
            for row, lemma in enumerate(self._lemmas)
            for tail in [lemma[MIN_MODIFIER_LENGTH:]]
            if (found := [heads[tail[-n:]] for n in HEAD_LENGTHS[::-1] if tail[-n:] in heads])
        }
        entries = self._entries
        is_compound = np.isin(entries.rows, list(endings)) & (entries.tiers == ATTESTED)
        for at in np.flatnonzero(is_compound & (entries.places == 0)).tolist():
            column = entries.columns[at]
            if its_head := next(
                (h[column] for h in endings[entries.rows[at]] if column in h), None
            ):
                yield self._head(at), its_head

    def _choose_min_length(self) -> float:
        """The bound that most of the table's compounds agree with. Infinity allows no head."""
        votes = {
            (compound.lemma, len(head.lemma), head.is_followed_by(compound))
            for compound, head in self._compounds
            if compound.lemma[-len(head.lemma) - 1] not in " -"
        }

        def support(bound: float) -> tuple[int, float]:
            agreeing = sum(1 if follows else -1 for _, length, follows in votes if length >= bound)
            return agreeing, -abs(bound - USUAL_MIN_LENGTH)

        return max([*HEAD_LENGTHS, math.inf], key=support)
