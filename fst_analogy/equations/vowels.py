"""Tells vowels from consonants in any alphabet."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import regex

# Unicode's own classes, and the vowel letters that accented ones decompose to.
_VOWEL = regex.compile(
    r"[aeiouæøœıəɛɔɪʊɨʉɯɵʌɐɑɒɤаеиоуыэюяієәөүұѣѧѫαεηιουω\u064b-\u0652\u05b0-\u05bb"
    r"\p{InSC=Vowel}\p{InSC=Vowel_Dependent}\p{InSC=Vowel_Independent}\p{HST=V}]"
)
_CONSONANT = regex.compile(
    r"[bcdfghjklmnpqrstvxzбвгджзклмнпрстфхцчшщй"
    r"\p{InSC=Consonant}\p{HST=L}\p{HST=T}]"
)


def find_vowels(words: Iterable[str]) -> str:
    """Sukhotin's algorithm, started from the letters whose class is beyond doubt.

    A vowel is a letter that stands next to consonants more than next to vowels.
    """
    pairs = Counter(pair for word in words for pair in pairwise(word))
    neighbours: dict[str, Counter[str]] = {}
    for (a, b), count in pairs.items():
        if a != b and _is_letter(a) and _is_letter(b):
            neighbours.setdefault(a, Counter())[b] += count
            neighbours.setdefault(b, Counter())[a] += count
    letters = sorted({letter for pair in pairs for letter in pair})
    vowels = {letter for letter in letters if is_plain_vowel(letter)}
    surplus = {
        letter: sum(-n if other in vowels else n for other, n in neighbours[letter].items())
        for letter in sorted(neighbours)
        if letter not in vowels and not _CONSONANT.match(_base(letter))
    }
    # A script with thousands of signs has no vowel letters to find.
    while 0 < len(surplus) < 500 and surplus[best := max(surplus, key=surplus.__getitem__)] > 0:
        vowels.add(best)
        del surplus[best]
        for other in surplus.keys() & neighbours[best].keys():
            surplus[other] -= 2 * neighbours[best][other]
    return "".join(sorted(vowels))


def plain_vowels_near(word: str) -> str:
    """Those of the blocks of Unicode that the word's letters are from."""
    return "".join(map(_plain_vowels, sorted({0, 1, 2, *(ord(c) >> 7 for c in word)})))


@cache
def _plain_vowels(block: int) -> str:
    return "".join(filter(is_plain_vowel, map(chr, range(block << 7, block + 1 << 7))))


def is_plain_vowel(letter: str) -> bool:
    """Whether it is a vowel in any language."""
    return bool(_VOWEL.match(_base(letter)))


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter.lower())[0]
