"""Explains the answers for a word as the user typed it, in whatever case or spelling."""

import math
from collections import defaultdict

from fst_analogy.fieldwork.class_summaries import pattern
from fst_analogy.fieldwork.reasoner import Reasoner
from fst_analogy.first_use import on_first_use
from fst_analogy.grammar.grammar import Grammar, Guard
from fst_analogy.hangul import to_letters
from fst_analogy.records import Explanation, Reading
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.runtime.spelling import key
from fst_analogy.tags.glosses import categories
from fst_analogy.tags.sets import TagSet, join_tags, parse_tags

_MIN_PROBABILITY = 1e-6


class Explainer:
    def __init__(self, reasoner: Reasoner, lookup: Lookup) -> None:
        self._reasoner, self._lookup = reasoner, lookup

    def candidates(self, lemma: str, tags: TagSet, asked: str) -> list[Reading]:
        """Solves a cell afresh by analogy, and spells the answers as the lemma was typed.

        `asked` is the tags as the user typed them, and `tags` are those that the table knows.
        """
        lookup, name, typed = self._lookup, join_tags(tags), self._lookup.speller.tidy(lemma)
        if not (own := self._in_table(typed, name)):
            return []
        wanted = categories(parse_tags(lookup.notation.read_tags(asked)))
        ignored = [tag for tag in wanted if not lookup.inventory.knows(tag)]
        wrong = self._reasoner.contradicting_forms(own, tags, ignored)
        return [
            Reading(lemma, lookup.speller.respell(form, own, typed), name, cost, "guessed")
            for form, probability, _ in self._reasoner.candidates(own, tags)
            for cost in [-math.log(max(probability, _MIN_PROBABILITY))]
            if form not in wrong
        ]

    def paradigm(self, lemma: str) -> list[Reading]:
        """Lists the attested forms of each of the lemma's cells, or else the cell's best form."""
        found = []
        for column in self._reasoner.row_columns(
            self._in_table(self._lookup.speller.tidy(lemma), "")
        ):
            readings = self._lookup.inflect(lemma, column, 100)
            found += [reading for reading in readings if reading.source == "attested"] or readings[
                :1
            ]
        return found

    def explain(self, readings: list[Reading]) -> list[Explanation]:
        """Finds the analogies behind each reading. The readings must all belong to one cell.

        The analogies are spelt as in the table, even if the lemma was typed otherwise.
        """
        if not readings:
            return []
        lemma, tags, speller = readings[0].lemma, readings[0].tags, self._lookup.speller
        if (own := self._in_table(typed := speller.tidy(lemma), tags)) == lemma:
            return self._reasoner.explain(readings)
        theirs = (
            self._lookup.inflect(own, tags, len(readings))
            if parse_tags(tags) in self._lookup.columns
            else self.candidates(own, parse_tags(tags), tags)[: len(readings)]
        )
        explained = self._reasoner.explain(theirs) if theirs else []
        found = {speller.respell(r.form, own, typed): analogies for r, analogies in explained[::-1]}
        return [Explanation(reading, found.get(reading.form, ())) for reading in readings]

    def account(self, reading: Reading, grammar: Grammar) -> str:
        """The class, the exception or the rule of the grammar that gives this form, if one does."""
        typed = self._lookup.speller.tidy(reading.lemma)
        if reading.tags not in grammar.columns or not (
            lemma := self._in_table(typed, reading.tags)
        ):
            return ""
        column, wanted = grammar.columns.index(reading.tags), key(reading.form)
        entries, (exponents, exponent_of) = grammar.entries, grammar.exponents
        found = (n for n, x in enumerate(grammar.lexemes) if x.found and x.lemma == lemma)
        for row in self._reasoner.rows_of(lemma) or found:
            number = grammar.lexemes[row].paradigm_class
            own, usual = grammar.classes[number], grammar.class_cells[number].get(column)
            for at in range(*entries.rows.searchsorted([row, row + 1])):
                if entries.columns[at] == column and key(entries.forms[at]) == wanted:
                    kind = "class" if exponents[exponent_of[at]] == usual else "exception to class"
                    return f"{kind} {own.name}: {pattern(own.lemma, exponents[exponent_of[at]])}"
        letters = to_letters(lemma)
        for rule in grammar.inflection_rules.get(column, ()):
            if rule.equation.may_read(letters):
                alphabet = rule.guard.letters_among(grammar.alphabet)
                form = rule.equation.solve(
                    letters, alphabet._replace(letters=to_letters(alphabet.letters))
                )
                if form and key(form) == wanted:
                    kind = "rule" if rule.guard == Guard.WORD else f"{rule.guard} rule"
                    return f"{kind}: {rule.equation.describe()}"
        return ""

    def _in_table(self, typed: str, column: str) -> str:
        """Finds the grid's lemma that the user means by `typed`, which `Speller.tidy` has tidied.

        If the grid has none, returns the word in the case and spelling that the rules expect.
        """
        if not typed or self._reasoner.rows_of(typed):
            return typed
        closest = self._lookup.closest(typed, lambda own: self._by_key.get(own, []))
        return closest or self._lookup.to_guess_from(typed, column)

    @on_first_use
    def _by_key(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for lemma in self._reasoner.grid.lemmas:
            found[key(lemma)].append(lemma)
        return found
