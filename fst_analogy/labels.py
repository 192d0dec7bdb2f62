"""Converts text to transducer labels and back. No other module defines this encoding.

Labels are UTF-8 bytes, and each tag stands in angle brackets: `cantar<V><PRS>` is a lemma and two
tags. A `<` inside a word, or either bracket inside a tag, would be mistaken for that syntax. So
these are replaced by `OPEN` and `CLOSE`, two noncharacters that Unicode sets aside for internal use
and that occur in no real text.
"""

import re
from collections.abc import Iterable

from fst_analogy.errors import InputError
from fst_analogy.limits import check_word
from fst_analogy.tags.sets import TagSet

OPEN, CLOSE = "\ufdd0", "\ufdd1"

BAD_BYTE = "\udcff"
"""Stands in a query for a byte that could not be decoded."""

_FORBIDDEN = re.compile(f"[\x00-\x1f\ud800-\udfff{OPEN}{CLOSE}]")


def check_text(text: str) -> None:
    """Refuses control characters, surrogates, `OPEN` and `CLOSE`, which labels cannot carry."""
    if found := _FORBIDDEN.search(text):
        if "\udc80" <= found[0] <= BAD_BYTE:
            raise InputError("a byte is not text in this encoding; name another with --encoding")
        raise InputError(f"{text[:40]!r} holds U+{ord(found[0]):04X}, which is not text")


def check_word_text(word: str) -> None:
    check_word(word)
    check_text(word)


def is_word(text: str) -> bool:
    """Whether the text is not empty and would pass `check_text`. Its length is not checked."""
    return bool(text) and not _FORBIDDEN.search(text)


def escape(word: str) -> str:
    return word.replace("<", OPEN)


def unescape(word: str) -> str:
    return word.replace(OPEN, "<").replace(CLOSE, ">")


def spell_tags(tags: Iterable[str]) -> str:
    text = escape("\0".join(tags)).replace(">", CLOSE).replace("\0", "><")
    return text and f"<{text}>"


def encode(word: str, tags: Iterable[str] = ()) -> bytes:
    """The labels of a form, or of a lemma and its tags."""
    check_word_text(word)
    return (escape(word) + spell_tags(tags)).encode()


def decode(labels: bytes) -> tuple[str, TagSet]:
    """The word, and the tags that follow it, if any."""
    word, *tags = labels.decode().split("<")
    return unescape(word), tuple(unescape(tag.removesuffix(">")) for tag in tags)
