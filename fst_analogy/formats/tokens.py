"""Cuts plain text into tokens and sentences, at Unicode's word boundaries (UAX #29)."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

Token = tuple[str, bool]
"""Its text, and whether a space follows it."""


@cache
def _patterns() -> tuple[Any, Any, Any]:
    import regex  # Slow to import, and other lookups do without it.

    address = r"(?:\w+://|www\.)\S*[\w/]|\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+"
    return (
        regex.compile(r"(?w)\b"),
        regex.compile(rf"^(\W{{0,9}})({address})(\W*)$"),
        regex.compile(r"\p{Sentence_Terminal}+|…"),
    )


def tokenize(text: str, is_entry: Callable[[str], bool] = lambda _: False) -> Iterator[Token]:
    """An address stays whole, and so does an entry, such as `e.g.`. A hyphen joins words."""
    boundary, address, _ = _patterns()
    for chunk in text.split():
        if chunk.isalpha() and chunk.isascii():
            yield chunk, True
            continue
        if found := address.match(chunk):
            pieces = [*found[1], found[2], *found[3]]
        else:
            pieces = _joined(list(filter(None, boundary.split(chunk))), is_entry)
        yield from ((piece, number == len(pieces)) for number, piece in enumerate(pieces, 1))


def _joined(pieces: list[str], is_entry: Callable[[str], bool]) -> list[str]:
    joined: list[str] = []
    for piece in pieces:
        last = joined[-1] if joined else ""
        if last in ("-", "‐") and len(joined) > 1 and (joined[-2][-1] + piece[0]).isalpha():
            joined[-2:] = [joined[-2] + last + piece]
        elif (last[-1:] == piece and piece in ".-") or (
            len(piece) == 1 < len(last) and is_entry(last + piece)
        ):
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def sentences(tokens: Iterable[Token | None]) -> Iterator[list[Token]]:
    """One ends at the first space after a full stop or the like, unless lower case follows;
    and at None, which stands for a blank line."""
    terminal = _patterns()[2].fullmatch
    sentence: list[Token] = []
    has_ended = False
    for token in chain(tokens, [None]):
        if token is None:
            yield from filter(None, [sentence])
            sentence, has_ended = [], False
            continue
        text = token[0]
        is_word = text[0].isalnum()
        if (
            has_ended
            and (sentence[-1][1] or (is_word and not text.isascii()))
            and not text[0].islower()
        ):
            yield sentence
            sentence, has_ended = [], False
        has_ended = bool(terminal(text)) or (has_ended and not is_word)
        sentence.append(token)
