"""The other ways that a query's word may be spelt in the lexicon."""

import unicodedata
from collections.abc import Callable

from fst_analogy.archive.manifest import Spelling
from fst_analogy.labels import check_word_text


def clean(word: str) -> str:
    if not isinstance(word, str):
        raise TypeError(f"a word must be a str, not {type(word).__name__}")
    word = word.strip()
    check_word_text(word)
    return word


def encodings(word: str, spelling: Spelling) -> list[str]:
    """The canonically equivalent strings worth looking up. The first is the one to guess from."""
    if word.isascii():
        return [word]
    composed, decomposed = unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)
    usual = {"NFC": composed, "NFD": decomposed}.get(spelling.normal_form or "")
    if usual:
        return list(dict.fromkeys([usual, word]))
    return list(dict.fromkeys([word, spelling.irregular.get(composed, word), composed, decomposed]))


def casings(word: str) -> list[tuple[str, Callable[[str], str]]]:
    """What a capitalised or upper-case word may stand for, and how to give its case back."""
    if word.isupper():
        found = [(other, str.upper) for low in _lowered(word) for other in (low, word[0] + low[1:])]
        return [pair for pair in dict.fromkeys(found) if pair[0] != word]
    if word[0].isupper():
        return [(low + word[1:], _capitalize) for low in _lowered(word[0])]
    return []


def _lowered(text: str) -> list[str]:
    """Unicode's default, then its rule for alphabets with a dotted and a dotless i."""
    dotted = text.replace("İ", "i")
    return list(dict.fromkeys([dotted.lower(), dotted.replace("I", "ı").lower()]))


def _capitalize(word: str) -> str:
    return word[:1].title() + word[1:]
