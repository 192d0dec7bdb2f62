"""Ratios and analogies between strings (Lepage 2004; formulas 2.1 and 2.2 of Fam's thesis)."""

from collections import Counter
from typing import NamedTuple

from rapidfuzz.distance import Indel


class Ratio(NamedTuple):
    """`A : B`: for each character whose count differs, A's less B's; and their distance."""

    counts: tuple[tuple[str, int], ...]
    distance: int


def distance(a: str, b: str) -> int:
    """The fewest insertions and deletions that turn `a` into `b`."""
    return Indel.distance(a, b)


def ratio(a: str, b: str) -> Ratio:
    counts = Counter(a)
    counts.subtract(b)
    return Ratio(tuple(sorted(item for item in counts.items() if item[1])), distance(a, b))


def is_analogy(a: str, b: str, c: str, d: str) -> bool:
    """Whether `a : b :: c : d`: the two ratios are equal, also with the means exchanged."""
    return (
        sorted(a + d) == sorted(b + c)
        and distance(a, b) == distance(c, d)
        and distance(a, c) == distance(b, d)
    )
