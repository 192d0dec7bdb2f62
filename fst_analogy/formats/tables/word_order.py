"""Tells a column of lemmas from a column of forms, where no header says which is which."""

import math
from collections import Counter
from collections.abc import Container, Sequence
from statistics import fmean

from rapidfuzz.distance import Postfix, Prefix

from fst_analogy.formats.tables.shapes import Profile, Shape, shape

_DOUBT, _SURE = 0.5, 5.0
"""Thresholds for `_score_of_forms_first`. From `_DOUBT` up the order is in doubt, and from `_SURE`
up the forms are taken to come first.

They were checked on samples of training files whose lemmas come first. Of the samples with under
ten rows, one in a hundred reaches `_DOUBT`. No sample of any size reaches half of `_SURE`.
"""


def forms_come_first(first: Profile, second: Profile, lemmas: Container[str]) -> bool | None:
    """Whether the `first` column holds the forms, or None if that cannot be told.

    Lemmas are assumed to come first, unless the known `lemmas` or the look of the words show
    otherwise.
    """
    fields = zip(first.fields[:1000], second.fields, strict=False)
    pairs = [(a, b) for a, b in fields if a != b and Shape.EMPTY not in (shape(a), shape(b))]
    known = sum((b in lemmas) - (a in lemmas) for a, b in pairs)
    if 2 * abs(known) >= len(pairs) > 0:
        return known > 0
    odds = _score_of_forms_first(sorted(set(pairs)))
    return None if _DOUBT <= odds < _SURE else odds >= _SURE


def _score_of_forms_first(pairs: Sequence[tuple[str, str]]) -> float:
    """A score that is positive if the second words look more like lemmas than the first words do.

    Lemmas repeat more than forms, their affixes vary less, and they are shorter. Each of these
    clues counts for more in a longer table.
    """
    if len(pairs) < 2:
        return 0.0
    firsts, seconds = zip(*pairs, strict=True)
    repeats = (len(set(firsts)) - len(set(seconds))) / math.sqrt(len(pairs))
    affixes = [_affixes(a.lower(), b.lower()) for a, b in pairs]
    variety = _entropy([a for a, _ in affixes]) - _entropy([b for _, b in affixes])
    longer = fmean((len(a) > len(b)) - (len(a) < len(b)) for a, b in pairs)
    return 3 * repeats + (variety + 0.5 * longer) * math.sqrt(len(pairs))


def _affixes(a: str, b: str) -> tuple[str, str]:
    """The words without their shared start and end: `cantar` and `canto` give `ar` and `o`."""
    start = Prefix.similarity(a, b)
    end = Postfix.similarity(a[start:], b[start:])
    return a[start : len(a) - end], b[start : len(b) - end]


def _entropy(items: Sequence[str]) -> float:
    return -sum(n / len(items) * math.log(n / len(items)) for n in Counter(items).values())
