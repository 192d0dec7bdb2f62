"""Learns all the rules for unknown words, and puts them in one order.

Rules are tried by their guard, in the order of `Guard`, and within one guard from the most specific
to the most general. Each step down that list is one tier heavier in the transducer.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import BY_PART, GUESSED, TIER_MARGINS
from fst_analogy.equations.equation import (
    CLUSTER,
    DELETE,
    LETTER,
    OWN_STEM,
    STEM,
    Alphabet,
    Equation,
)
from fst_analogy.filling.arrays import Mask, Reals
from fst_analogy.filling.entries import Entries
from fst_analogy.grammar import chain_rules, evidence, phrases, uninflected
from fst_analogy.grammar.alignment import align, find_cuts
from fst_analogy.grammar.chain import Chain
from fst_analogy.grammar.chain_choice import Candidate, unit_sets
from fst_analogy.grammar.chain_exceptions import exception_rules
from fst_analogy.grammar.grammar import Guard, Rule
from fst_analogy.grammar.heads import Heads
from fst_analogy.grammar.separators import separator_rules
from fst_analogy.grammar.trees import Draft, analysis_rules, inflection_rules

MIN_TREE_EVIDENCE = 20
"""Names or periphrases get their own tree if both they and the rest have this much evidence."""
MAX_FULL_LOOPS = 12
"""Each different start of a rule needs its own loop to copy the stem, and such loops take most of
the guesser's room. Only this many of the commonest starts, and the roots of the trees, may copy any
letter. The other rules are only for words in the language's own letters."""
_OF_SEVERAL_WORDS = Guard.HEAD, Guard.HALVES, Guard.PHRASE

Drafts = dict[Guard, list[Draft]]


class RuleLearner:
    """Holds a filled grid, spelt in letters, with each form aligned with its lemma."""

    def __init__(self, grid: ParadigmGrid, entries: Entries) -> None:
        self._grid, self._entries, self._untagged_column = grid, entries, len(grid.columns)
        words, examples = grid.lemmas, entries
        if grid.is_corpus:  # A corpus has real uninflected words, so none need be made up.
            self._evidence = evidence.corpus_example_weights(grid, entries)
        else:
            words, examples, self._evidence = uninflected.with_made_up_words(
                words, entries, evidence.table_example_weights(grid, entries), self._untagged_column
            )
        self._alignments = align(words, examples, grid.vowels)
        self.cuts = find_cuts(self._alignments, len(entries.forms))

    def learn(self, candidates: Sequence[Candidate]) -> tuple[list[Rule], list[Chain]]:
        """The rules, and those of the candidate chains that have replaced trees in them."""
        grid, entries = self._grid, self._entries
        # A corpus has already been cut into single words.
        phrasal = set() if grid.is_corpus else phrases.phrase_columns(grid)
        halved = set() if grid.is_corpus else phrases.halves_columns(grid)
        # The rules for phrases and halves are made from whole trees, so their columns keep these.
        chosen = [
            each
            for each in candidates
            if each.replaces_filling
            or (each.columns[0] not in phrasal | halved and self._prefers(each))
        ]
        alone = [each for each in chosen if each.replaces_filling]
        weights = self._padded(entries.probabilities * ~self._in_columns_of(chosen))
        inflecting = {Guard.WORD: inflection_rules(self._alignments, weights)}
        analysing = self._corpus_trees() if grid.is_corpus else self._table_trees(alone)
        inflecting[Guard.SLOTS] = []
        for each in chosen:
            self._add_chain(each, inflecting, analysing)
        heads = Heads(grid.lemmas, entries, self.cuts)
        for inflects, drafts in (True, inflecting), (False, analysing):
            drafts[Guard.HEAD] = heads.rules(inflects, phrasal)
            drafts[Guard.HALVES] = phrases.halves_rules(drafts[Guard.WORD], halved)
            if phrasal and (inflects or phrases.has_mostly_phrases(grid)):
                drafts[Guard.PHRASE] = phrases.phrase_rules(drafts[Guard.WORD], phrasal, inflects)
        analysing[Guard.SEPARATOR] = list(separator_rules(grid))
        analysing[Guard.WORD].append(uninflected.last_resort(self._untagged_column))
        rules = in_order(False, analysing) + in_order(True, inflecting)
        return rules, [each.chain for each in chosen]

    @cached_property
    def _alphabet(self) -> Alphabet:
        return Alphabet(self._entries.letters_with(self._grid.lemmas), self._grid.vowels)

    def _prefers(self, candidate: Candidate) -> bool:
        """Learns the tried cells' columns in both ways, without the held-out rows."""
        grid, entries, trial = self._grid, self._entries, candidate.trial
        is_used = np.isin(entries.columns, [column for _, column, _ in trial.cells])
        is_used &= ~np.isin(entries.rows, trial.rows)
        trees = inflection_rules(self._alignments, self._padded(entries.probabilities * is_used))
        exceptions = exception_rules(trial.chain, grid.lemmas, self._tags, entries.take(is_used))
        return trial.prefers_chain(grid, self._alphabet, exceptions, trees)

    def _add_chain(self, candidate: Candidate, inflecting: Drafts, analysing: Drafts) -> None:
        grid, chain, letters = self._grid, candidate.chain, self._alphabet.letters
        tags = {column: self._tags[column] for column in candidate.columns}
        rules = chain_rules.inflection_rules(chain, tags, letters)
        if candidate.replaces_filling:
            rates = evidence.column_counts(grid, self._entries).tolist()
            lemmas = next(part.lemmas for part in grid.parts if part.name == chain.part)
            analysing[Guard.WORD] += chain_rules.analysis_rules(chain, tags, letters, lemmas, rates)
            # There are thousands of prefixes at worst, too many for each to copy any letter.
            rules = [rule._replace(reach=0) for rule in rules]
        else:
            own = self._entries.take(self._in_columns_of([candidate]))
            inflecting[Guard.WORD] += exception_rules(chain, grid.lemmas, self._tags, own)
        inflecting[Guard.SLOTS] += rules

    @cached_property
    def _tags(self) -> list[frozenset[str]]:
        return unit_sets(self._grid)

    def _in_columns_of(self, candidates: Sequence[Candidate]) -> Mask:
        return np.isin(self._entries.columns, [c for each in candidates for c in each.columns])

    def _table_trees(self, left_out: Sequence[Candidate]) -> Drafts:
        """Periphrases have their own tree, as an added word says more than any ending."""
        grid, entries = self._grid, self._entries
        spaces = np.array([lemma.count(" ") for lemma in grid.lemmas])[entries.rows]
        has_more_words = np.array([form.count(" ") for form in entries.forms]) > spaces
        is_used = self._padded(self._in_columns_of(left_out)) == 0
        words, periphrases = (
            analysis_rules(self._alignments, weights * is_used, self._evidence.sum())
            for weights in self._divided(self._padded(has_more_words) > 0)
        )
        words += uninflected.particles(grid.lemmas, entries, self.cuts, self._untagged_column)
        return {Guard.WORD: words, Guard.PERIPHRASIS: periphrases}

    def _corpus_trees(self) -> Drafts:
        """Names end otherwise than other words do, and verbs otherwise than nouns."""
        grid, rows = self._grid, self._entries.rows
        is_name = np.array([lemma[0].isupper() for lemma in grid.lemmas])[rows]
        words, names = (analysis_rules(self._alignments, own) for own in self._divided(is_name))
        parts = []
        for _, own, _ in grid.spans():
            is_own = (own.start <= rows) & (rows < own.stop)
            parts += analysis_rules(self._alignments, self._evidence * is_own)
        return {Guard.WORD: words, Guard.NAME: names, Guard.PART: parts}

    def _divided(self, is_apart: Mask) -> tuple[Reals, Reals]:
        """The examples' weights for the main tree, and for a tree of those that are apart."""
        weights = self._evidence
        if not MIN_TREE_EVIDENCE <= weights[is_apart].sum() < weights.sum() - MIN_TREE_EVIDENCE:
            return weights, np.zeros_like(weights)
        return weights * ~is_apart, weights * is_apart

    def _padded(self, values: Reals | Mask) -> Reals:
        """Values for the entries, followed by a zero for each made-up word."""
        return np.pad(values.astype(float), (0, len(self._evidence) - len(values)))


def in_order(inflects: bool, drafts: Mapping[Guard, list[Draft]]) -> list[Rule]:
    """The rules of one direction with their weights, lightest first."""
    rules, first_tier = [], GUESSED
    for guard in Guard:
        own = drafts.get(guard, [])
        first_tier = BY_PART if guard == Guard.PART else first_tier
        tiers = dict(zip(sorted({draft.generality for draft in own}), count(first_tier)))
        for draft in own if guard in _OF_SEVERAL_WORDS else _with_small_loops(own):
            if equation := _never_empty(draft.equation):
                weight = tiers[draft.generality] * TIER_MARGINS + min(draft.cost, TIER_MARGINS - 1)
                reach = float(f"{draft.reach:.1g}")
                rules.append(Rule(inflects, weight, guard, equation, draft.column, reach))
        first_tier += len(tiers)
    return sorted(rules)


def _with_small_loops(drafts: list[Draft]) -> Iterator[Draft]:
    starts = [draft.equation.partition(STEM)[0] for draft in drafts]
    common = {"", *dict(Counter(starts).most_common(MAX_FULL_LOOPS))}
    for draft, start in zip(drafts, starts, strict=True):
        is_root = draft.reach == 1
        if start in common or is_root:
            yield draft
        else:
            yield draft._replace(equation=Equation(draft.equation.replace(STEM, OWN_STEM)))


def _never_empty(equation: Equation) -> Equation | None:
    """A word is never empty, so a rule that only deletes must also copy a letter."""
    if {step for step, _ in equation.steps} - {DELETE, CLUSTER, STEM, OWN_STEM}:
        return equation
    lengthened, stems = re.subn(f"(?=[{STEM}{OWN_STEM}])", LETTER, equation)
    return Equation(lengthened) if stems else None
