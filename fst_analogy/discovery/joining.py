"""Adds the lemmas that were found in a word list to a grammar, as lexemes."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import FILLED, INFERRED
from fst_analogy.discovery.patterns import class_patterns
from fst_analogy.filling.entries import Entries
from fst_analogy.grammar.grammar import Grammar, Lexeme
from fst_analogy.grammar.learning import weigh
from fst_analogy.limits import MAX_WORD
from fst_analogy.records import NewLemma
from fst_analogy.runtime.lookup import Lookup

SURE, POSSIBLE = 0.8, 0.2
"""A lemma's forms count as filled from the first probability up, and as guessed from the second.
Even such a doubtful lemma is right more often than the rules are without it."""
MAX_FORMS = 1_200_000
"""Lemmas are added, likeliest first, until they have this many forms."""


def with_lemmas(
    grammar: Grammar, grid: ParadigmGrid, lemmas: Iterable[NewLemma], lookup: Lookup
) -> Grammar:
    """`lookup` runs the transducers of the grammar as it is."""
    numbers = {tags: column for column, tags in enumerate(grammar.columns)}
    listed = set(map(lookup.speller.lower, grid.frequencies))
    lexemes, sizes, columns, forms = list(grammar.lexemes), [], list[int](), list[str]()
    for lexeme, cells in _lexemes(grammar, lemmas):
        if len(forms) + len(cells) > MAX_FORMS:
            break
        lexemes.append(lexeme._replace(is_irregular=_beats_rules(lexeme, cells, listed, lookup)))
        sizes.append(len(cells))
        columns += map(numbers.__getitem__, cells)
        forms += cells.values()
    if not forms:
        return grammar
    rows = np.repeat(np.arange(len(grammar.lexemes), len(lexemes)), sizes)
    chances = np.array([lexeme.found or 1 for lexeme in lexemes])[rows]
    tiers = np.where(chances >= SURE, FILLED, INFERRED)
    new = Entries(rows, np.array(columns), forms, tiers, chances, np.zeros_like(rows))
    weights = weigh(grid, [lexeme.lemma for lexeme in lexemes], grammar.entries.then(new))
    return replace(grammar, lexemes=lexemes, weights=weights)


def _lexemes(
    grammar: Grammar, lemmas: Iterable[NewLemma]
) -> Iterator[tuple[Lexeme, dict[str, str]]]:
    """Each that is likely enough, with its forms by their tags."""
    patterns = {own.name: (number, own) for number, own in class_patterns(grammar).items()}
    for lemma, _, name, probability, _ in lemmas:
        number, pattern = patterns[name]
        if probability >= POSSIBLE and (base := pattern.base_of(lemma)):
            cells = pattern.forms(base)
            if all(0 < len(form) <= MAX_WORD for form in cells.values()):
                yield Lexeme(lemma, number, pattern.stems(base), found=probability), cells


def _beats_rules(
    lexeme: Lexeme, cells: dict[str, str], listed: Container[str], lookup: Lookup
) -> bool:
    """Whether the list has more of these forms than of those that the rules give the lemma."""
    guessed = lookup.inflector.lightest([lexeme.lemma] * len(cells), list(cells))[0]
    differing = [pair for pair in zip(cells.values(), guessed, strict=True) if pair[0] != pair[1]]
    return sum((own.lower() in listed) - (rule.lower() in listed) for own, rule in differing) > 0
