"""Groups the chunks of a text into sentences."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from fst_analogy.first_use import import_late
from fst_analogy.formats.tokens import Chunk


class Stretch(NamedTuple):
    """A chunk, or the part of one that lies in one sentence."""

    tokens: Chunk
    is_spaced: bool
    """Whether a space follows it."""


def sentences(chunks: Iterable[Chunk]) -> Iterator[list[Stretch]]:
    """A sentence ends after a full stop or the like, unless a lower-case letter comes next.

    An empty chunk stands for a blank line, which always ends a sentence.
    """
    sentence: list[Stretch] = []
    has_ended = False
    for chunk in chunks:
        if sentence and (not chunk or (has_ended and not chunk[0].text[0].islower())):
            yield sentence
            sentence, has_ended = [], False
        start = 0
        for at, (text, _, _) in enumerate(chunk):
            if not text[0].isalnum():
                has_ended = has_ended or _is_terminal(text)
                continue
            # In a script without spaces, the next sentence starts inside the chunk.
            if has_ended and at and not (text.isascii() or text[0].islower()):
                yield [*sentence, Stretch(chunk[start:at], False)]
                sentence, start = [], at
            has_ended = False
        if chunk:
            sentence.append(Stretch(chunk[start:], True))
    if sentence:
        yield sentence


@lru_cache(maxsize=1024)
def _is_terminal(token: str) -> bool:
    return bool(import_late("regex").fullmatch(r"\p{Sentence_Terminal}+|…", token))
