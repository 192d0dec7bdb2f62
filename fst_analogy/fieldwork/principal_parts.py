"""Finds each part of speech's principal parts: the few cells that best predict all the others."""

import math
from collections.abc import Iterator

import numpy as np

from fst_analogy.archive.weights import FILLED
from fst_analogy.filling.arrays import Integers, numbered
from fst_analogy.grammar.grammar import Grammar
from fst_analogy.records import PrincipalPart

MAX_PRINCIPAL_PARTS = 6
MIN_GAIN = 0.01
"""Another principal part is added only if it lowers the mean entropy of a cell by this many
bits."""
MAX_LEXEMES, MAX_SAMPLED_COLUMNS = 3000, 200
"""The entropies of a part of speech are computed from at most this many lexemes and columns."""


def find_principal_parts(grammar: Grammar, column_order: list[int]) -> Iterator[PrincipalPart]:
    """Yields the principal parts of each part of speech, starting with the lemma.

    Each further part is the cell that, with the earlier parts, leaves the least uncertainty about
    how the cells are formed.
    """
    entries, exponents = grammar.entries, grammar.exponents[1]
    classes = [grammar.classes[lexeme.paradigm_class] for lexeme in grammar.table_lexemes]
    parts, part_of_row = numbered(each.part for each in classes)
    lemma_affixes, order = numbered(each.lemma for each in classes)[1], np.array(column_order)
    is_best = (entries.places == 0) & (entries.tiers <= FILLED)
    for number, part in enumerate(parts):
        rows = np.flatnonzero(part_of_row == number)
        rows = rows[:: 1 + len(rows) // MAX_LEXEMES]
        own = np.flatnonzero(is_best & np.isin(entries.rows, rows))
        counts = np.bincount(entries.columns[own], minlength=len(order))
        columns = order[np.argsort(-counts[order], kind="stable")][
            : min(MAX_SAMPLED_COLUMNS, np.count_nonzero(counts))
        ]
        values = np.zeros((len(columns), len(rows)), int)
        for line, column in zip(values, columns, strict=True):
            at = own[entries.columns[own] == column]
            line[np.searchsorted(rows, entries.rows[at])] = 1 + exponents[at]
            line[:] = _renumbered(line)
        if len(columns):
            names = [grammar.columns[column] for column in columns]
            yield from _choose(part, names, values, _renumbered(lemma_affixes[rows]))


def _choose(part: str, names: list[str], values: Integers, known: Integers) -> list[PrincipalPart]:
    """Chooses the principal parts of one part of speech greedily.

    `values[cell, lexeme]` is a number for the way in which that lexeme forms that cell. `known` has
    a number for each lexeme, which is the same for lexemes whose lemmas have the same affixes.
    """
    found = [PrincipalPart(part, "lemma", _entropy_left(values, known))]
    while len(found) <= MAX_PRINCIPAL_PARTS:
        joined = [_renumbered(known * len(known) + line) for line in values]
        left = [round(_entropy_left(values, each), 9) for each in joined]
        if found[-1].entropy - min(left) < MIN_GAIN:
            break
        known = joined[best := left.index(min(left))]
        found.append(PrincipalPart(part, names[best], left[best]))
    return found


def _renumbered(values: Integers) -> Integers:
    return np.unique(values, return_inverse=True)[1]


def _entropy_left(values: Integers, known: Integers) -> float:
    """The mean, over cells, of H(cell | known) = H(cell, known) - H(known), in bits."""
    cells, rows = values.shape
    joint = (np.arange(cells)[:, None] * rows + values) * rows + known
    both, alone = (np.unique(x, return_counts=True)[1] for x in (joint, known))
    return max(0.0, float(alone @ np.log(alone) - both @ np.log(both) / cells) / rows / math.log(2))
