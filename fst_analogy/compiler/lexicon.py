"""The lexicon in either direction: each stem of each lexeme, followed by its endings.

    cant ─┬─ ar:ε ─┬─ <V><1><SG>:o
    bail ─┘        ├─ <V><3><PL>:an
                   └─ ...

If a stem has filled forms, its attested forms are there twice. Each is copied into the tail with
the filled ones, as leaving it out would make that tail unique. It also has a lighter path of its
own, which says that it is attested.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from fst_analogy.archive.weights import ATTESTED, FILLED, INFERRED, MARGIN, TIER_MARGINS
from fst_analogy.compiler.branches import Builder, Ending
from fst_analogy.compiler.tails import Sharing, find_sharing
from fst_analogy.compiler.weighing import factor, keep_firsts
from fst_analogy.equations.equation import DELETE, INSERT
from fst_analogy.filling.arrays import Integers, Mask, changes, numbered
from fst_analogy.filling.cells import cell_numbers
from fst_analogy.grammar.costs import inflection_queries
from fst_analogy.grammar.grammar import Segments, Weights
from fst_analogy.grammar.stems import stem_equation

MIN_FORMS_OF_PREFIX = 8
"""An inflector writes a prefix before it has read the tags, so every lookup tries every prefix. A
prefix that fewer forms have than this is written after the tags, with the rest of its form."""
SHORT_STEM = 3
"""A stem shorter than this, such as `d` of `dar`, matches the start of many words. So the analyser
waits until the ending has matched before it writes `ar`."""
MIN_RUNNER_UP = 0.25
"""The inflector lists no runner-up that is less likely. The analyser does, as text may have it."""
_TIERS = INFERRED + 1
"""A form has one of this many tiers, so a number times this, plus a tier, is a key for both."""


class Lexicon:
    def __init__(
        self, lemmas: list[str], weights: Weights, segments: Segments, tags: Sequence[str]
    ) -> None:
        self._lemmas, self._weights, self._segments, self._tags = lemmas, weights, segments, tags
        self._tiers = weights.inflection // TIER_MARGINS
        self._is_best = changes(cell_numbers(weights.rows, weights.columns))
        self._heads = [stem_equation(lemmas[row], *stem) for row, *stem in segments.stems]

    def builders(self, inflects: bool) -> tuple[Builder, Builder]:
        """One for the attested and filled forms, and one for those that are only guesses."""
        forms, tiers, sharing = self._sharing
        weights, suffixes, count = self._weights, self._segments.suffix_numbers, len(self._tiers)
        if inflects:
            wanted, reads = weights.inflection, weights.columns
            queries = inflection_queries(self._lemmas, weights.rows, weights.columns)
        else:
            wanted, reads, queries = weights.analysis, suffixes, numbered(self._segments.forms())[1]
        # Where forms of different cells answer one query, the best may have to be made lighter than
        # a shared one. So shared forms must then cost at least 1, to leave room below them.
        has_rivals = not inflects or len(np.unique(queries)) < self._is_best.sum()
        is_original = np.arange(len(forms)) < count
        of_ending, of_group = factor(
            wanted[forms] % TIER_MARGINS, sharing, is_original, reads[forms], int(has_rivals)
        )
        of_group += tiers * TIER_MARGINS
        is_shared = sharing.slots[:count] >= 0
        stated = np.where(is_shared, (of_group + of_ending)[:count], wanted)
        final = keep_firsts(wanted, stated, is_shared, queries)

        builders = Builder(inflects), Builder(inflects)
        tails = self._tails(of_ending)
        for at in _firsts(sharing.groups).tolist():
            head, then = self._head(int(self._segments.stem_numbers[forms[at]]), inflects)
            builder = builders[bool(tiers[at] == INFERRED)]
            builder.add_tail(head, int(of_group[at]), tails[sharing.tails[at]], then)
        is_listed = ~is_shared | (final < stated)
        if inflects:
            is_likely = wanted % TIER_MARGINS * MARGIN <= -math.log(MIN_RUNNER_UP)
            is_listed &= self._is_best | is_likely
        self._list(builders[0], inflects, is_listed & (self._tiers < INFERRED), final)
        self._list(builders[1], inflects, is_listed & (self._tiers == INFERRED), final)
        return builders

    def every_form(self) -> Builder:
        """An inflector with no shared tails, in which each form keeps exactly its own weight."""
        return self._list(Builder(True), True, self._tiers >= 0, self._weights.inflection)

    def best_forms(self, min_probability: float) -> Builder:
        is_likely = np.exp(-(self._weights.inflection % TIER_MARGINS) * MARGIN) >= min_probability
        is_chosen = (self._tiers == ATTESTED) | (
            self._is_best & is_likely & (self._tiers == FILLED)
        )
        return self._list(Builder(True), True, is_chosen, np.zeros_like(self._tiers))

    @cached_property
    def _sharing(self) -> tuple[Integers, Integers, Sharing]:
        """The forms and then the copies of attested ones; the tier of each; and their sharing."""
        stems, columns, is_best = self._segments.stem_numbers, self._weights.columns, self._is_best
        is_partly_filled = np.isin(stems, stems[is_best & (self._tiers == FILLED)])
        copies = np.flatnonzero(is_best & (self._tiers == ATTESTED) & is_partly_filled)
        forms = np.concatenate([np.arange(len(stems)), copies])
        tiers = np.concatenate([self._tiers, np.full(len(copies), FILLED)])
        groups = np.where(is_best[forms], stems[forms] * _TIERS + tiers, -1)
        endings = (self._segments.suffix_numbers * len(self._tags) + columns)[
            forms
        ] * _TIERS + tiers
        in_order_of_tags = np.argsort(np.argsort(self._tags, kind="stable"))[columns[forms]]
        is_original = np.arange(len(forms)) < len(stems)
        return forms, tiers, find_sharing(groups, endings, in_order_of_tags, is_original)

    def _tails(self, costs: Integers) -> dict[int, list[Ending]]:
        forms, _, sharing = self._sharing
        at, tails = _firsts(sharing.slots), defaultdict(list)
        columns, suffixes = (
            self._weights.columns[forms[at]],
            self._segments.suffix_numbers[forms[at]],
        )
        for tail, column, suffix, cost in _zipped(sharing.tails[at], columns, suffixes, costs[at]):
            tails[tail].append(Ending(column, self._segments.suffixes[suffix], cost))
        return tails

    def _list(self, builder: Builder, inflects: bool, chosen: Mask, weights: Integers) -> Builder:
        """Gives each chosen form a path of its own."""
        stems, suffixes, stem_numbers, suffix_numbers = self._segments
        fields = stem_numbers, suffix_numbers, self._weights.columns, weights
        for stem, suffix_number, column, weight in _zipped(*(field[chosen] for field in fields)):
            (head, then), suffix = self._head(stem, inflects), suffixes[suffix_number]
            if inflects and stem in self._with_rare_prefix:
                row, prefix, text = stems[stem]
                head, suffix = DELETE + self._lemmas[row], prefix + text + suffix
            elif then:
                head, suffix = head + DELETE + suffix + INSERT + then, ""
            builder.add(head, Ending(column, suffix, weight))
        return builder

    def _head(self, stem: int, inflects: bool) -> tuple[str, str]:
        """The steps for a stem, and what an analyser writes only after it has read the suffix."""
        return (self._heads[stem], "") if inflects else self._inverse_heads[stem]

    @cached_property
    def _inverse_heads(self) -> list[tuple[str, str]]:
        found: list[tuple[str, str]] = []
        for stem, head in zip(self._segments.stems, self._heads, strict=True):
            inverse = head.inverse()
            steps, lemma_ending = inverse.split_ending()
            is_short = len(self._lemmas[stem.row]) - len(lemma_ending) < SHORT_STEM
            found.append((steps, lemma_ending) if is_short else (inverse, ""))
        return found

    @cached_property
    def _with_rare_prefix(self) -> set[int]:
        prefixes, prefix_of = numbered(head.prefix for head in self._heads)
        counts = np.bincount(prefix_of[self._segments.stem_numbers], minlength=len(prefixes))
        is_rare = (counts < MIN_FORMS_OF_PREFIX) & np.array(list(map(bool, prefixes)))
        return set(np.flatnonzero(is_rare[prefix_of]).tolist())


def _firsts(numbers: Integers) -> Integers:
    """The place at which each number from 0 up first occurs."""
    distinct, places = np.unique(numbers, return_index=True)
    found: Integers = places[distinct >= 0]
    return found


def _zipped(*arrays: Integers) -> Iterator[tuple[int, ...]]:
    return zip(*(array.tolist() for array in arrays), strict=True)
