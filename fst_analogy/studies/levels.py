"""Whether an analogy between forms also holds in morphology, and in meaning (Figure 2.8)."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Protocol

import numpy as np

from fst_analogy.equations.definition import is_analogy
from fst_analogy.tags.sets import TagSet

Analyses = Callable[[str], list[tuple[str, TagSet]]]
"""A word's lemmas, each with its tags."""

_READINGS = 8


class Level(Protocol):
    def knows(self, word: str, /) -> bool: ...

    def holds(self, a: str, b: str, c: str, d: str, /) -> bool:
        """For words that it knows."""


class Morphological:
    """Some analyses of the four words make an analogy, with a tag counting as one character."""

    def __init__(self, analyses: Analyses) -> None:
        symbols: dict[str, str] = {}

        @cache
        def spell(word: str) -> list[str]:
            # Plane 16 is for private use.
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
    """`d` is the nearest word by cosine to `b - a + c`, those three aside."""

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
        # In blocks, as nearly every analogy fails within the first few words.
        for start in range(0, len(self._units), 512):
            rivals = np.flatnonzero(self._units[start : start + 512] @ target >= own) + start
            if set(rivals.tolist()) - {a, b, c, d}:
                return False
        return True
