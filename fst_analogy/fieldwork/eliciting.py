"""Chooses the cells to ask a speaker about: those whose answers would correct the most others.

A question is worth its own doubt, times the doubt that its answer may clear elsewhere: in its row,
in its column, and in the same column of the lemmas that end alike.
"""

import numpy as np

from fst_analogy.filling.arrays import Integers, Reals, numbered

SHARES_CLEARED = 1.0, 1.0, 0.3
"""How much the doubt in each of those three places counts."""
SHARES_LEFT = 0.1, 0.5, 0.3
"""How much of that doubt is taken to remain once a question has been chosen."""
ENDING_LENGTH = 2
_SHORTLIST = 50_000


def choose(
    lemmas: list[str], rows: Integers, columns: Integers, doubts: Reals, attested: Integers, n: int
) -> list[int]:
    """The places of the `n` best among these open cells. `attested` counts each column's forms."""
    endings = numbered(lemma[-ENDING_LENGTH:] for lemma in lemmas)[1][rows]
    alike = np.unique(endings * len(attested) + columns, return_inverse=True)[1]
    totals = [np.bincount(group, doubts).astype(float) for group in (rows, columns, alike)]
    # One more form teaches a column less, the more forms it has already.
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
