"""Tells vowels from consonants in any alphabet."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import regex

# These match Unicode's classes of vowels and consonants, and lists of unaccented letters. An
# accented letter is decomposed first, so that `é` is matched as `e`.
_VOWEL = regex.compile(
    r"[aeiouæøœıəɛɔɪʊɨʉɯɵʌɐɑɒɤаеиоуыэюяієәөүұѣѧѫαεηιουω\u064b-\u0652\u05b0-\u05bb"
    r"\p{InSC=Vowel}\p{InSC=Vowel_Dependent}\p{InSC=Vowel_Independent}\p{HST=V}]"
)
_CONSONANT = regex.compile(
    r"[bcdfghjklmnpqrstvxzбвгджзклмнпрстфхцчшщй"
    r"\p{InSC=Consonant}\p{HST=L}\p{HST=T}]"
)


def find_vowels(words: Iterable[str]) -> str:
    """Finds the vowels of these words by Sukhotin's algorithm.

    Letters that are vowels or consonants in every language are classed first. Any other letter
    becomes a vowel if it stands next to consonants more often than next to vowels.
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
    """The plain vowels of the Latin alphabet, and of the scripts that the word is written in.

    A letter's script is taken to be the block of 128 code points that contains it.
    """
    return "".join(map(_plain_vowels, sorted({0, 1, 2, *(ord(c) >> 7 for c in word)})))


@cache
def _plain_vowels(block: int) -> str:
    return "".join(filter(is_plain_vowel, map(chr, range(block << 7, block + 1 << 7))))


def is_plain_vowel(letter: str) -> bool:
    """Whether the letter is a vowel whatever the language: `é` is, but `y` is not."""
    return bool(_VOWEL.match(_base(letter)))


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter.lower())[0]
