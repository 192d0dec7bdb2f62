"""Makes extra training rows from affix rules or from a filled grid.

The two methods are those of sections 3.6 and 3.9.2 of Fam's thesis.
"""

import math
import random
import unicodedata
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.triples import TableSource, to_table
from fst_analogy.limits import MAX_WORD
from fst_analogy.records import Reading, Triple

CONFIDENT = 0.9
"""By default, a filled cell becomes a training row if its probability, rounded to two decimals, is
at least this."""


class AffixRule(NamedTuple):
    """The text before and after the root, in the lemma and in the form.

    The root's first and last characters are kept with the affixes. So `walk : walked` has
    `("w", "k")` for the lemma and `("w", "ked")` for the form, and `apply("xy")` makes
    `wxyk : wxyked`.
    """

    lemma: tuple[str, str]
    form: tuple[str, str]
    tags: str

    def apply(self, middle: str) -> Triple:
        return Triple(middle.join(self.lemma), middle.join(self.form), self.tags)


@lru_cache(maxsize=32768)
def affix_rule(row: Triple) -> AffixRule | None:
    """The row's rule, whose root is the longest substring that the lemma and the form share.

    If they share no character, as in `go : went`, the result is None.
    """
    lemma, form, tags = row
    i, j, size = SequenceMatcher(None, lemma, form, autojunk=False).find_longest_match()
    if not size:
        return None
    return AffixRule(
        (lemma[: i + 1], lemma[i + size - 1 :]), (form[: j + 1], form[j + size - 1 :]), tags
    )


def augment_by_rules(
    source: TableSource, *, seed: int = 0, rare: int = 10, copies: int = 5
) -> list[Triple]:
    """Makes up `copies` rows for each affix rule that occurs fewer than `rare` times.

    Each new root has 1 to 4 random letters between the old root's first and last characters. A row
    is left out if another row already has its lemma and tags.
    """
    rows, rng = to_table(source).triples, random.Random(seed)
    letters = sorted({c for row in rows for c in row.lemma if unicodedata.category(c)[0] == "L"})
    if not letters:
        raise InputError("there is no row with a form, or no lemma has a letter to make roots from")
    taken = {(row.lemma, row.tags) for row in rows}
    made = []
    for rule, count in sorted(Counter(filter(None, map(affix_rule, rows))).items()):
        for _ in range(copies * (count < rare)):
            row = rule.apply("".join(rng.choices(letters, k=rng.randint(1, 4))))
            if (row.lemma, row.tags) not in taken and max(map(len, row[:2])) <= MAX_WORD:
                taken.add((row.lemma, row.tags))
                made.append(row)
    return made


def confident_rows(cells: Iterable[Reading], confidence: float = CONFIDENT) -> list[Triple]:
    return [
        Triple(*cell[:3])
        for cell in cells
        if cell.source == "filled" and round(math.exp(-cell.cost), 2) >= confidence
    ]
