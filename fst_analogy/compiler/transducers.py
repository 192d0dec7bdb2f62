"""The inflector and the analyser, each as a union of named branches.

    inflector = lexicon | doubtful cells | (any cell that exists) @ guesser
    analyser  = lexicon | doubtful cells | guesser | frequent words

Weights alone decide between the branches, so the shortest path is the best answer.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fst_analogy.archive.weights import TIER_MARGINS
from fst_analogy.compiler.branches import Branch, Builder, Ending, union
from fst_analogy.compiler.guesser import guesser
from fst_analogy.compiler.lexicon import Lexicon
from fst_analogy.equations.equation import DELETE
from fst_analogy.equations.strings import one_byte
from fst_analogy.grammar.grammar import Grammar, ListedReading, Weights
from fst_analogy.grammar.stems import stem_equation
from fst_analogy.labels import escape, spell_tags
from fst_analogy.openfst import import_pynini
from fst_analogy.tags.sets import parse_tags

if TYPE_CHECKING:
    from pynini import Fst

MAX_LEMMAS_CUT_OUT = 30
"""Cutting a lemma's missing cells out of the guesser copies the guesser's loops for each of its
letters. If more lemmas than this have such cells, each cell gets a path that writes nothing."""


class Transducers:
    def __init__(self, grammar: Grammar, guessers: dict[bool, list[Branch]] | None = None) -> None:
        self._grammar = grammar
        self._tags = [spell_tags(parse_tags(text)) for text in grammar.columns]
        self._lemmas = [lexeme.lemma for lexeme in grammar.lexemes]
        self._lexicon = Lexicon(self._lemmas, grammar.weights, grammar.segments, self._tags)
        self._guessers = guessers if guessers is not None else {}

    def with_lexemes_of(self, grammar: Grammar) -> "Transducers":
        """For a grammar that has the same rules, which are then not compiled again."""
        return Transducers(grammar, self._guessers)

    def inflector(self) -> "Fst":
        lexicon = self._compiled(self._irregular_lexicon().builders(inflects=True))
        return union([*lexicon, *self._without_absent_cells(self._guesser(inflects=True))])

    def analyser(self, settled: Iterable[ListedReading] | None = None) -> "Fst":
        """`settled` replaces the grammar's list, and the rest is not compiled again for it."""
        by_tier: dict[int, Builder] = {}
        for reading in self._grammar.settled if settled is None else settled:
            tier = reading.weight // TIER_MARGINS
            _add_reading(by_tier.setdefault(tier, Builder(inflects=False)), reading)
        return union([*self._compiled(by_tier.values()), *self._analyser_branches])

    def best_forms(self, min_probability: float = 0) -> "Fst":
        """An unweighted inflector with each cell's attested forms, or else its best filled one."""
        return union(self._compiled([self._lexicon.best_forms(min_probability)]))

    @cached_property
    def _analyser_branches(self) -> list[Branch]:
        known, inferred = self._lexicon.builders(inflects=False)
        for reading in self._grammar.readings:
            _add_reading(known, reading)
        return [*self._compiled([known, inferred]), *self._guesser(inflects=False)]

    def _guesser(self, inflects: bool) -> list[Branch]:
        if inflects not in self._guessers:
            rules = [rule for rule in self._grammar.rules if rule.inflects == inflects]
            self._guessers[inflects] = guesser(rules, self._tags, self._grammar.alphabet)
        return self._guessers[inflects]

    def _irregular_lexicon(self) -> Lexicon:
        """The lexicon without the lemmas from a word list that the rules inflect as well."""
        weights, segments = self._grammar.weights, self._grammar.segments
        is_kept = np.array([lexeme.is_irregular for lexeme in self._grammar.lexemes])[weights.rows]
        if is_kept.all():
            return self._lexicon
        stems, suffixes = (numbers[is_kept] for numbers in segments[2:])
        segments = segments._replace(stem_numbers=stems, suffix_numbers=suffixes)
        return Lexicon(
            self._lemmas, Weights(*(own[is_kept] for own in weights)), segments, self._tags
        )

    def _compiled(self, builders: Iterable[Builder]) -> list[Branch]:
        return [each.compile(self._tags, self._grammar.alphabet) for each in builders if each]

    def _without_absent_cells(self, guessers: list[Branch]) -> list[Branch]:
        """Cuts the cells that have no form out of the guesser, or outranks its guesses."""
        if not (cells := self._grammar.absent_cells()):
            return guessers
        if len({lemma for lemma, _ in cells}) > MAX_LEMMAS_CUT_OUT:
            nothing = Builder(inflects=True)
            for lemma, column in cells:
                nothing.add(DELETE + lemma, Ending(column, "", 0))
            return [*self._compiled([nothing]), *guessers]
        pynini = import_pynini()
        absent = pynini.string_map(pynini.escape(escape(w) + self._tags[c]) for w, c in cells)
        existing = (one_byte().star - absent.optimize()).optimize()
        return [branch.restricted_to(existing) for branch in guessers]


def _add_reading(builder: Builder, reading: ListedReading) -> None:
    steps = stem_equation(reading.form, "", reading.lemma)
    builder.add(steps, Ending(reading.column, "", reading.weight))
