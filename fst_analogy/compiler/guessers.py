"""Orders the guessers' rules: known heads, then phrases, then trees.

The analyser has one tree for most words. Periphrases, such as `si lava` from `lavarsi`, get their
own, which comes first: the added word says more than any ending. Names end otherwise than other
words, and a verb otherwise than a noun. So a corpus gets a first tree for words with a capital,
and last one for each part of speech.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import BY_PART, GUESSED
from fst_analogy.compiler.branches import Compiled, guesser
from fst_analogy.equations.openfst import import_pynini
from fst_analogy.equations.strings import one_byte
from fst_analogy.equations.transducer import Compiler
from fst_analogy.paradigms._rules import Alignments
from fst_analogy.paradigms.arrays import Reals
from fst_analogy.paradigms.compounds import Compounds
from fst_analogy.paradigms.entries import Entries
from fst_analogy.paradigms.rules import ANALYSIS, Rule, analysis_rules

LEAST_TREE = 20
"""The weight of examples that makes a tree for capitals or periphrases, and leaves the other."""
_TIERS = ANALYSIS["depth"] + 2


class Trees(NamedTuple):
    words: list[Rule]
    periphrases: list[Rule]
    names: list[Rule]
    parts: list[Rule]


def learn_trees(
    grid: ParadigmGrid, entries: Entries, alignments: Alignments, weights: Reals
) -> Trees:
    if not grid.is_corpus:
        spaces = np.array([lemma.count(" ") for lemma in grid.lemmas])[entries.rows]
        is_longer = np.array([form.count(" ") for form in entries.forms]) > spaces
        # The weights go on past the entries, for the made-up words.
        halves = _parted(weights, np.pad(is_longer, (0, len(weights) - len(is_longer))))
        words, periphrases = (analysis_rules(alignments, own, weights.sum()) for own in halves)
        return Trees(words, periphrases, [], [])
    is_name = np.array([lemma[0].isupper() for lemma in grid.lemmas])[entries.rows]
    parts = [
        rule
        for _, rows, _ in grid.spans()
        for is_own in [(rows.start <= entries.rows) & (entries.rows < rows.stop)]
        for rule in analysis_rules(alignments, weights * is_own)
    ]
    words, names = (analysis_rules(alignments, own) for own in _parted(weights, is_name))
    return Trees(words, [], names, parts)


def _parted(weights: Reals, is_apart: NDArray[np.bool_]) -> tuple[Reals, Reals]:
    is_apart = is_apart & (LEAST_TREE <= weights[is_apart].sum() < weights.sum() - LEAST_TREE)
    return weights * ~is_apart, weights * is_apart


def compile_compounds(
    compounds: Compounds,
    inflect: bool,
    rules: Sequence[Rule],
    tags: Sequence[str],
    letters: str,
    vowels: str,
) -> tuple[list[Compiled], int]:
    """The branches that come before these rules, and the first tier that is left."""
    # With no space among the letters, a rule's own stem is one word.
    compiler, tier, branches = Compiler(letters.replace(" ", ""), vowels), GUESSED, []
    for own in compounds.head_rules(inflect), compounds.phrase_rules(rules, inflect):
        if compiled := guesser(inflect, own, compiler, tags, tier):
            branches += compiled
            tier += 1 + max(rule.generality for rule in own)
    return branches, tier


def compile_trees(
    trees: Trees, compiler: Compiler, tags: Sequence[str], alphabet: str, first: int
) -> list[Compiled]:
    tiers = first + _TIERS * bool(trees.periphrases or trees.names), first, first, BY_PART
    words, periphrases, names, parts = (
        guesser(False, rules, compiler, tags, tier)
        for rules, tier in zip(trees, tiers, strict=True)
    )
    capitals = import_pynini().string_map([(c, c) for c in alphabet if c.isupper()])
    capitalised = (capitals + one_byte().star).optimize()
    names = [each._replace(fst=capitalised @ each.fst.arcsort("ilabel")) for each in names]
    return words + periphrases + names + parts
