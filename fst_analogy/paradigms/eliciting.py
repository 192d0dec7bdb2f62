"""Chooses the cells to ask a speaker about: those whose answers would mend the most others."""

import numpy as np

from fst_analogy.paradigms.arrays import Integers, Reals, numbered
from fst_analogy.paradigms.entries import Entries

DOUBT = 1.0
"""A question is worth its own doubt, to this power, times the doubt that it may clear."""
ROW, COLUMN, KIND = 1.0, 1.0, 0.3
"""What it clears of its row's doubt; of its column's, over the forms that this has already; and
of that in the same column of lemmas that end alike."""
ROW_LEFT, COLUMN_LEFT, KIND_LEFT = 0.1, 0.5, 0.3
"""What each question is taken to leave of these, as its answer is not known yet."""
ENDING = 2
NEW_COLUMN = 1.0
_SHORTLIST = 50_000


def choose(lemmas: list[str], open_cells: Entries, forms_in_column: Integers, n: int) -> list[int]:
    """Places in `open_cells`, best first."""
    doubts = 1 - open_cells.probabilities
    endings = numbered(lemma[-ENDING:] for lemma in lemmas)[1][open_cells.rows]
    kinds = np.unique(endings * len(forms_in_column) + open_cells.columns, return_inverse=True)[1]
    shortlist = np.sort(np.argsort(-doubts, kind="stable")[: max(n, _SHORTLIST)])
    groups = [group[shortlist] for group in (open_cells.rows, open_cells.columns, kinds)]
    rows, columns, alike = (
        np.bincount(group, doubts).astype(float)
        for group in (open_cells.rows, open_cells.columns, kinds)
    )
    columns /= (1 + forms_in_column[: len(columns)]) ** NEW_COLUMN
    own: Reals = doubts[shortlist] ** DOUBT + 1e-9
    chosen = []
    for _ in range(min(n, len(shortlist))):
        worth = ROW * rows[groups[0]] + COLUMN * columns[groups[1]] + KIND * alike[groups[2]]
        best = int(np.argmax(own * (worth + 1e-9)))
        chosen.append(int(shortlist[best]))
        own[best] = -1
        rows[groups[0][best]] *= ROW_LEFT
        columns[groups[1][best]] *= COLUMN_LEFT
        alike[groups[2][best]] *= KIND_LEFT
    return chosen
