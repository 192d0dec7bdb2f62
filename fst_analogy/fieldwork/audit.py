"""Finds the attested forms that the rest of the grid contradicts most."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.fieldwork.reasoner import Reasoner
from fst_analogy.records import Progress, Reading, Suspect, Triple
from fst_analogy.tags.sets import join_tags

MIN_TWINS, TWIN_ENDING = 3, 2
"""Three rows vouch for each other if they inflect alike and their lemmas share two last letters."""


class _Doubt(NamedTuple):
    strength: float
    triple: Triple
    row: int
    expected: str
    probability: float


def audit(reasoner: Reasoner, n: int, progress: Progress) -> list[Suspect]:
    """Attested rows, each with the form that its cell gets when hidden, and why."""
    suspects = []
    for _, triple, row, expected, probability in heapq.nlargest(n, _doubts(reasoner, progress)):
        reading = Reading(triple.lemma, expected, triple.tags, 0, "filled")
        (explained,) = reasoner.explain([reading], row)
        suspects.append(Suspect(triple, expected, probability, explained.analogies[:3]))
    return suspects


def _rows_with_twins(grid: ParadigmGrid) -> set[int]:
    """The rows that need no audit, as others that end alike make the same change in every cell.

    A hidden cell of such a row is solved from its twins. They are most of a large table.
    """
    lemmas, changes, twins = grid.lemmas, defaultdict(list), defaultdict(list)
    for row, column, forms in grid.attested:
        kept = Prefix.similarity(lemmas[row], forms[0])
        changes[row].append((column, lemmas[row][kept:], forms[0][kept:]))
    for row, cells in changes.items():
        twins[lemmas[row][-TWIN_ENDING:], *cells].append(row)
    return {row for rows in twins.values() if len(rows) >= MIN_TWINS for row in rows}


def _doubts(reasoner: Reasoner, progress: Progress) -> Iterator[_Doubt]:
    grid = reasoner.grid
    lemmas, columns = grid.lemmas, grid.columns
    attested: dict[int, dict[int, list[str]]] = defaultdict(dict)
    supported = _rows_with_twins(grid)
    for row, column, forms in grid.attested:
        if row not in supported:
            attested[column][row] = forms
    for column, tags in enumerate(columns):
        with reasoner.filler() as filler:
            solved = list(filler.solve_attested(column, list(attested[column])))
        for (row, forms), found in zip(attested[column].items(), solved, strict=True):
            if (expected := next(iter(found), forms[0])) not in forms:
                # The doubt grows with the odds of the expected form, against the given one and
                # against all others. A slip is a letter or two away, and an irregular form further.
                chance, given = found[expected], found.get(forms[0], 0)
                strength = math.log(chance / (given + 1e-5)) - math.log1p(-min(chance, 0.9999))
                strength -= 2 * math.log(OSA.distance(forms[0], expected))
                triple = Triple(lemmas[row], forms[0], join_tags(tags))
                yield _Doubt(strength, triple, row, expected, chance)
        progress("Auditing", column + 1, len(columns))
