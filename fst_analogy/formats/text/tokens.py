"""Cuts plain text into tokens and sentences, at Unicode's word boundaries (UAX #29)."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

from fst_analogy.first_use import import_late

_MAX_ENTRY_PIECES = 16
"""A token of more pieces than this, such as a long chain of hyphenated words, is no entry."""

Token = tuple[str, bool]
"""Its text, and whether a space follows it."""


@cache
def _patterns() -> tuple[Any, Any, Any]:
    regex = import_late("regex")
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
    """Each token is kept as a list of pieces, as adding to one string would take quadratic time."""
    tokens: list[list[str]] = []
    for piece in pieces:
        last = tokens[-1] if tokens else [""]
        follows_hyphen = last in (["-"], ["‐"]) and len(tokens) > 1
        if follows_hyphen and (tokens[-2][-1][-1] + piece[0]).isalpha():
            tokens.pop()
            tokens[-1] += [*last, piece]
        elif (last[-1][-1:] == piece and piece in ".-") or _ends_entry(last, piece, is_entry):
            last.append(piece)
        else:
            tokens.append([piece])
    return list(map("".join, tokens))


def _ends_entry(token: list[str], piece: str, is_entry: Callable[[str], bool]) -> bool:
    """Whether one more character, such as the last dot of `e.g.`, makes a word of the lexicon."""
    if len(piece) > 1 or len(token) > _MAX_ENTRY_PIECES:
        return False
    return len(word := "".join(token)) > 1 and is_entry(word + piece)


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
