"""Learns rules for the words that a chain of slots gets wrong, such as compounds and loanwords.

These are the columns' usual trees, but grown on forms in which "as the chain says" counts as one
more kind of change. That is then the commonest change, so a tree states rules only for exceptions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fst_analogy.filling.entries import Entries
from fst_analogy.grammar.alignment import align
from fst_analogy.grammar.chain import Chain
from fst_analogy.grammar.trees import INFLECTION, Draft, grow

_AS_THE_CHAIN_SAYS = "\U0010fffd"
"""A private character. A form that the chain gives is replaced by its lemma with this suffix."""


def exception_rules(
    chain: Chain, lemmas: list[str], tags: Sequence[frozenset[str]], entries: Entries
) -> list[Draft]:
    """`tags` has each column's tags."""
    inflect = chain.inflector()
    cells = zip(entries.rows.tolist(), entries.columns.tolist(), entries.forms, strict=True)
    forms = [
        lemmas[row] + _AS_THE_CHAIN_SAYS if form == inflect(lemmas[row], tags[column]) else form
        for row, column, form in cells
    ]
    alignments = align(lemmas, replace(entries, forms=forms), chain.suffixes.vowels)
    return list(_ahead_of_the_chain(grow(alignments, True, entries.probabilities, INFLECTION)))


def _ahead_of_the_chain(rules: list[Draft]) -> Iterator[Draft]:
    """Any rule that is kept outranks the chain, so those that a node ranks below it are dropped.

    A node that says "as the chain says" states nothing. If it lies under an exception, its words
    therefore follow that exception. The trial on held-out lemmas counts what this costs.
    """
    is_outranked = False
    for rule in rules:
        if rule.place == 0:  # The rules of another node start here.
            is_outranked = False
        is_outranked |= _AS_THE_CHAIN_SAYS in rule.equation
        if not is_outranked:
            yield rule
