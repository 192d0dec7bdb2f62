"""Tests whether an analogy between forms also holds in morphology and in meaning (Figure 2.8)."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Protocol

import numpy as np

from fst_analogy.equations.definition import is_analogy
from fst_analogy.tags.sets import TagSet

Analyses = Callable[[str], list[tuple[str, TagSet]]]
"""A function that gives a word's analyses, each as a lemma and its tags."""

_READINGS = 8
"""Only this many of a word's analyses are tried, as every combination for four words is tested."""


class Level(Protocol):
    def knows(self, word: str, /) -> bool: ...

    def holds(self, a: str, b: str, c: str, d: str, /) -> bool:
        """Whether `a : b :: c : d` holds at this level. `knows` must be true of all four words."""


class Morphological:
    """An analogy holds in morphology if some analyses of its four words make an analogy too.

    An analysis is compared as a string: its lemma, followed by one character for each tag.
    """

    def __init__(self, analyses: Analyses) -> None:
        symbols: dict[str, str] = {}

        @cache
        def spell(word: str) -> list[str]:
            # Tags get characters from Unicode's private plane 16, so as not to clash with letters.
            return [
                lemma + "".join(symbols.setdefault(t, chr(0x100000 + len(symbols))) for t in tags)
                for lemma, tags in analyses(word)[:_READINGS]
            ]

        self._spell = spell

    def knows(self, word: str) -> bool:
        return bool(self._spell(word))

    def holds(self, *words: str) -> bool:
        return any(is_analogy(*four) for four in product(*map(self._spell, words)))


class Semantic:
    """An analogy holds in meaning if the vector of `d` is the nearest by cosine to `b - a + c`.

    The words `a`, `b` and `c` themselves do not compete.
    """

    def __init__(self, vectors: Mapping[str, Sequence[float]]) -> None:
        self._numbers = {word: number for number, word in enumerate(vectors)}
        matrix = np.array(list(vectors.values()), np.float32)
        self._units = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)

    def knows(self, word: str) -> bool:
        return word in self._numbers

    def holds(self, *words: str) -> bool:
        a, b, c, d = (self._numbers[word] for word in words)
        target = self._units[b] - self._units[a] + self._units[c]
        own = float(self._units[d] @ target)
        # Compare a block of words at a time, because a nearer word nearly always turns up early.
        for start in range(0, len(self._units), 512):
            rivals = np.flatnonzero(self._units[start : start + 512] @ target >= own) + start
            if set(rivals.tolist()) - {a, b, c, d}:
                return False
        return True
