"""Patterns: what an alignment of `A` with `B` says to do to any other word.

`sagen : gesagt` gives "write ge, copy a stretch, change en to t". A pair has up
to three patterns: from its longest common block, its long blocks, and all blocks.
"""

from typing import NamedTuple

from fst_analogy.equations import _pattern
from fst_analogy.equations.leaps import ending_in, leaps
from fst_analogy.labels import check_text
from fst_analogy.limits import check_word


class Edit(NamedTuple):
    deleted: str
    inserted: str
    edges: str
    """For an infix, the donor's characters on either side of it."""


class Pattern(NamedTuple):
    """Edits, with a copied stretch between each two."""

    edits: tuple[Edit, ...]
    lengths: tuple[int, ...]
    """Of the donor's stretches; 0 for the main one, which may have any length."""


def _check(*words: str) -> None:
    for word in words:
        check_word(word)
        check_text(word)


def patterns(a: str, b: str, vowels: str = "") -> list[Pattern]:
    """Coarsest first. `vowels` make weaker evidence for an alignment than other letters."""
    _check(a, b)
    return [
        Pattern(tuple(Edit(*edit) for edit in edits), tuple(lengths))
        for edits, lengths in _pattern.describe(a, b, vowels)
    ]


def solutions(a: str, b: str, c: str, vowels: str = "") -> list[tuple[str, int]]:
    """Each pattern's best solution of `a : b :: c : x` and its cost, cheapest first.

    A finer pattern costs one more than the one before it, as it asks less of `c`.
    """
    _check(a, b, c)
    ends = leaps(a, b, vowels)
    leapt = [(x, 0) for old, new in ends if c.endswith(old) and (x := ending_in(old, new).solve(c))]
    found = enumerate(_pattern.solve(a, b, c, vowels), int(bool(ends)))
    return leapt + sorted(((x[0], x[1] + rank) for rank, x in found if x), key=lambda x: x[1])
