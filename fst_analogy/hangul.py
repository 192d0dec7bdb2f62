"""Converts Korean text between Hangul's syllable blocks and the letters that they consist of.

`갔` is the three letters `ㄱ`, `ㅏ` and `ㅆ`. Korean affixes change single letters, so analogy
works on letters. If a table is written in syllables, its answers and its transducers are converted
back to syllables.
"""

import re
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import product
from unicodedata import normalize

INITIALS, VOWELS, FINALS = (
    "".join(map(chr, range(first, first + count)))
    for first, count in ((0x1100, 19), (0x1161, 21), (0x11A8, 27))
)
"""The letters that Unicode composes. A syllable has an initial, a vowel and perhaps a final."""

PLACES = {"I": INITIALS, "V": VOWELS, "F": FINALS}
SYLLABLES = range(0xAC00, 0xD7A4)

_SYLLABLES = re.compile("[\uac00-\ud7a3]+")
_LETTERS = re.compile(f"[{INITIALS}][{VOWELS}][{FINALS}]?")
_composed = lru_cache(None)(partial(normalize, "NFC"))


def has_syllables(words: Iterable[str]) -> bool:
    return bool(_SYLLABLES.search("".join(words)))


def to_letters(word: str) -> str:
    """Takes the syllables apart, and leaves every other character as it is."""
    return _SYLLABLES.sub(lambda found: normalize("NFD", found[0]), word)


def to_syllables(word: str) -> str:
    return _LETTERS.sub(lambda found: _composed(found[0]), word)


def syllables_like(pattern: str) -> list[str]:
    """All the syllables that fit a pattern of letters.

    In the pattern, `I` stands for any initial, `V` for any vowel and `F` for any final. So `I`
    followed by the vowel `ㅏ` gives the 19 syllables `가`, `까`, `나` and so on.
    """
    return [to_syllables("".join(s)) for s in product(*(PLACES.get(c, c) for c in pattern))]
