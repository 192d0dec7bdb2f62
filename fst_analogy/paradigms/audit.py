"""Finds the attested forms that the rest of the grid contradicts most."""

import heapq
import math
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from fst_analogy.paradigms.solver import Solver
from fst_analogy.records import Progress, Reading, Suspect, Triple
from fst_analogy.tags import join_tags


def audit(solver: Solver, n: int, progress: Progress) -> list[Suspect]:
    """Rows, each with the form that it gets when hidden, and that form's analogies."""
    suspects = []
    for _, row, expected, probability in heapq.nlargest(n, _doubts(solver, progress)):
        (explained,) = solver.explain([Reading(row.lemma, expected, row.tags, 0, "filled")])
        suspects.append(Suspect(row, expected, probability, explained.analogies[:3]))
    return suspects


def _doubts(solver: Solver, progress: Progress) -> Iterator[tuple[float, Triple, str, float]]:
    grid = solver.grid
    lemmas, columns = grid.lemmas, grid.columns
    attested = {(row, column): forms for row, column, forms in grid.attested}
    for column, tags in enumerate(columns):
        with solver.filler() as filler:
            dissents = filler.solve_attested(column)
        for row, expected, theirs, ours in dissents:
            form, *variants = attested.get((row, column), [""])  # Or it is a prediction.
            if form and expected not in variants:
                # A slip is a letter or two away, where a true irregular is often further.
                doubt = math.log(theirs / (ours + 1e-5)) - math.log1p(-min(theirs, 0.9999))
                doubt -= 2 * math.log(OSA.distance(form, expected))
                yield doubt, Triple(lemmas[row], form, join_tags(tags)), expected, theirs
        progress("Auditing", column + 1, len(columns))
