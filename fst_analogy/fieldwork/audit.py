"""Finds the attested forms that the rest of the grid contradicts most."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import OSA

from fst_analogy.fieldwork.reasoner import Reasoner
from fst_analogy.records import Progress, Reading, Suspect, Triple
from fst_analogy.tags.sets import join_tags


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


def _doubts(reasoner: Reasoner, progress: Progress) -> Iterator[_Doubt]:
    grid = reasoner.grid
    lemmas, columns = grid.lemmas, grid.columns
    attested: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for row, column, forms in grid.attested:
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
