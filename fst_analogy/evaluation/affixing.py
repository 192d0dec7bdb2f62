"""Cuts a pair of words into prefix, stem and suffix, as the papers' systems do."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.distance import Prefix

Link = tuple[str, str]
"""Two aligned characters, one from each word. At a gap, one of the two is the empty string."""

# A substitution costs a little more than a gap, so that an affix is read as one gap.
_GAP, _SUBSTITUTION = 10, 11


class Segments(NamedTuple):
    """An alignment in three parts. The prefix and the suffix are the runs of gaps at its ends."""

    prefix: list[Link]
    stem: list[Link]
    suffix: list[Link]


def align(a: str, b: str) -> list[Link]:
    """A cheapest Levenshtein alignment. Ties go to the alignment whose gaps are furthest right."""
    shared = Prefix.similarity(a, b)
    links = [(c, c) for c in a[:shared]]
    a, b = a[shared:], b[shared:]
    # What it costs to align a[i:] with b[j:].
    rest = [
        [_GAP * (len(a) - i + len(b) - j) for j in range(len(b) + 1)] for i in range(len(a) + 1)
    ]
    for i in reversed(range(len(a))):
        here, below = rest[i], rest[i + 1]
        for j in reversed(range(len(b))):
            paired = below[j + 1] + _SUBSTITUTION * (a[i] != b[j])
            here[j] = min(paired, below[j] + _GAP, here[j + 1] + _GAP)
    i = j = 0
    while i < len(a) or j < len(b):
        x, y = a[i : i + 1], b[j : j + 1]
        if not (x and y and rest[i][j] == rest[i + 1][j + 1] + _SUBSTITUTION * (x != y)):
            x, y = ("", y) if y and rest[i][j] == rest[i][j + 1] + _GAP else (x, "")
        links.append((x, y))
        i, j = i + len(x), j + len(y)
    return links


def segment(a: str, b: str) -> Segments:
    links = align(a, b)
    paired = [at for at, link in enumerate(links) if all(link)]
    start, end = (paired[0], paired[-1] + 1) if paired else (0, 0)
    return Segments(links[:start], links[start:end], links[end:])


def bias(pairs: Iterable[tuple[str, str]]) -> Counter[str]:
    """How many characters the pairs gain or lose as a `prefix`, an `infix` and a `suffix`.

    Phrases are left out, as their particles and auxiliaries are no affixes.
    """
    counts: Counter[str] = Counter()
    for a, b in pairs:
        if not {" ", "-"} & {*a, *b}:
            shift = _best_shift(a, b)
            prefix, suffix = abs(shift), abs(len(b) - len(a) - shift)
            infix = sum(not all(link) for link in segment(a, b).stem)
            counts.update(suffix=suffix, prefix=prefix, infix=infix)
    return counts


def _best_shift(a: str, b: str) -> int:
    """The offset into `b` at which most characters of `a` match, such as 2 for `sagen : gesagt`.

    Unlike `align`, this does not prefer to match the starts of the words.
    """
    matches = Counter(j - i for i, x in enumerate(a) for j, y in enumerate(b) if x == y)
    return max(matches, key=matches.__getitem__, default=0)
