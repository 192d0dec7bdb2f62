"""Remembers what has been worked out for a stretch of text, as running text repeats itself."""

from collections.abc import Callable
from typing import TypeVar

from fst_analogy.limits import MAX_WORD

T = TypeVar("T")

REMEMBERED = 1 << 17
"""This many answers of each kind are kept."""


class Memo(dict[str, T]):
    """It works out what it lacks. It is quicker than `lru_cache`, and keeps no long text."""

    def __init__(self, work_out: Callable[[str], T]) -> None:
        self._work_out = work_out

    def __missing__(self, text: str) -> T:
        answer = self._work_out(text)
        if len(self) >= REMEMBERED:
            self.clear()
        if len(text) <= MAX_WORD:
            self[text] = answer
        return answer
