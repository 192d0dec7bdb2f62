"""Finds the attested forms that the rest of the grid contradicts most."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from fst_analogy.paradigms.reasoner import Reasoner
from fst_analogy.records import Progress, Reading, Suspect, Triple
from fst_analogy.tags import join_tags


def audit(reasoner: Reasoner, n: int, progress: Progress) -> list[Suspect]:
    """Rows, each with the form that it gets when hidden, and that form's analogies."""
    suspects = []
    for _, row, expected, probability in heapq.nlargest(n, _doubts(reasoner, progress)):
        (explained,) = reasoner.explain([Reading(row.lemma, expected, row.tags, 0, "filled")])
        suspects.append(Suspect(row, expected, probability, explained.analogies[:3]))
    return suspects


def _doubts(reasoner: Reasoner, progress: Progress) -> Iterator[tuple[float, Triple, str, float]]:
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
                theirs, ours = found[expected], found.get(forms[0], 0)
                # A slip is a letter or two away, where a true irregular is often further.
                doubt = math.log(theirs / (ours + 1e-5)) - math.log1p(-min(theirs, 0.9999))
                doubt -= 2 * math.log(OSA.distance(forms[0], expected))
                yield doubt, Triple(lemmas[row], forms[0], join_tags(tags)), expected, theirs
        progress("Auditing", column + 1, len(columns))
