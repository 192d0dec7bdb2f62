"""Chooses the cells to ask a speaker about: those whose answers would correct the most others.

A cell's doubt is the probability that its best form is wrong. A question's score is the doubt of
its cell, times the doubt that its answer may clear in three groups of cells: the same row, the same
column, and the same column of the lemmas that have the same ending.
"""

import numpy as np

from fst_analogy.filling.arrays import Integers, Reals, numbered

SHARES_CLEARED = 1.0, 1.0, 0.3
"""The weight in the score of the doubt in the row, in the column, and among lemmas that end
alike."""
SHARES_LEFT = 0.1, 0.5, 0.3
"""The fraction of the doubt in each of those three groups that is assumed to remain after a
question from the group is chosen. This spreads the questions over the table."""
ENDING_LENGTH = 2
"""Lemmas end alike if they share this many final letters."""
_SHORTLIST = 50_000
"""To save time, only this many of the most doubtful cells are candidates, unless more are
wanted."""


def choose(
    lemmas: list[str], rows: Integers, columns: Integers, doubts: Reals, attested: Integers, n: int
) -> list[int]:
    """Chooses `n` cells to ask about, best first, and returns their indices.

    `rows`, `columns` and `doubts` have an item for each cell that could be asked about. `attested`
    has the number of attested cells in each column.
    """
    endings = numbered(lemma[-ENDING_LENGTH:] for lemma in lemmas)[1][rows]
    alike = np.unique(endings * len(attested) + columns, return_inverse=True)[1]
    totals = [np.bincount(group, doubts).astype(float) for group in (rows, columns, alike)]
    # The more attested forms a column already has, the less it learns from another.
    totals[1] /= 1 + attested[: len(totals[1])]
    shortlist = np.sort(np.argsort(-doubts, kind="stable")[: max(n, _SHORTLIST)])
    groups = [group[shortlist] for group in (rows, columns, alike)]
    own, chosen = doubts[shortlist] + 1e-9, []
    for _ in range(min(n, len(shortlist))):
        places = zip(SHARES_CLEARED, totals, groups, strict=True)
        cleared = sum(share * total[group] for share, total, group in places)
        best = int(np.argmax(own * (cleared + 1e-9)))
        chosen.append(int(shortlist[best]))
        own[best] = -1
        for share, total, group in zip(SHARES_LEFT, totals, groups, strict=True):
            total[group[best]] *= share
    return chosen
