"""Equations that a pair suggests beyond its letters: a doubled consonant, or a whole new root."""

from fst_analogy.equations.equation import DELETE, INSERT, LETTER, STEM, Equation
from fst_analogy.equations.vowels import is_plain_vowel

_LATIN = range(0x180)


def _doublings(a: str, b: str, vowels: str) -> list[tuple[str, str]]:
    """`stop : stopped` doubles any consonant of its script: each end, and what it becomes."""
    last = a[-1:]
    if not (last.isalpha() and b.startswith(a + last)) or last in vowels or is_plain_vowel(last):
        return []
    block = ord(last) & ~0x7F
    letters = map(chr, _LATIN if ord(last) in _LATIN else range(block, block + 0x80))
    return [
        (c, c + c + b[len(a) + 1 :])
        for c in letters
        if c.isalpha() and c.isupper() == last.isupper() and not (c in vowels or is_plain_vowel(c))
    ]


def leaps(a: str, b: str, vowels: str) -> list[tuple[str, str]]:
    """The ends that a longer word may have, each with what it becomes. They go before the
    pair's patterns, which would give `begped` and have no answer for `undergo`."""
    return _doublings(a, b, vowels) if set(a) & set(b) else [(a, b)] * bool(a)


def ending_in(old: str, new: str) -> Equation:
    """For a word with something before `old`, as `undergo` has."""
    return Equation.of(LETTER, STEM, DELETE + old, INSERT + new)
