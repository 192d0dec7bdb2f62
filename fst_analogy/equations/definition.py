"""Defines ratios and analogies between strings.

The definitions are those of Lepage (2004), and formulas 2.1 and 2.2 of Fam's thesis.
"""

from collections import Counter
from typing import NamedTuple

from rapidfuzz.distance import Indel


class Ratio(NamedTuple):
    """The ratio `A : B`, which says how two words differ.

    `counts` has each character's count in A minus its count in B, where that is not 0. So
    `sing : sang` has the counts `(("a", -1), ("i", 1))`, and its `distance` is 2.
    """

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
    """Whether `a : b :: c : d` holds: `a : b` must equal `c : d`, and `a : c` equal `b : d`."""
    return (
        sorted(a + d) == sorted(b + c)
        and distance(a, b) == distance(c, d)
        and distance(a, c) == distance(b, d)
    )
