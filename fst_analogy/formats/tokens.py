"""Finds where plain text may be cut into tokens, and how likely each cut is by Unicode's rules.

Text is first cut at its spaces, into *chunks*. A chunk consists of *pieces*: runs of letters, of
digits, of full stops or of hyphens, and single other characters. `(e-mail)` has five pieces. A
token is a run of whole pieces, and each *junction* between two pieces has log odds of being a cut.
These odds follow the word boundaries of Unicode (UAX #29), except that a hyphen joins letters.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from fst_analogy.first_use import import_late

CHUNK = re.compile(r"\S+(?:(?<=\d)\u202f\d\S*|(?<=[^\W\d])\u202f[^\W\d]\S*)*")
"""Matches a chunk. A narrow no-break space does not end a chunk if it stands between digits, as in
`10 000`, or between letters, as it does before a Mongolian suffix."""

CUT, LOOSE_JOIN, TIGHT_JOIN = 1.5, -1.5, -8.0
"""The log odds of a cut at the three kinds of junction. A known word can overrule the first two:
`e.g.` keeps its last full stop despite `CUT`, and `'s` is cut off despite `LOOSE_JOIN`."""

LOWER, UPPER, INITIAL, NUMBER = "lower", "upper", "initial", "number"
"""The *shapes* of runs: one that starts without a capital, one that starts with a capital, a lone
capital, and digits. In a script without spaces, a letter's shape is the name of the script, such as
`CJK`. The shape of any other piece, such as `-`, is its text."""
_LETTERS = frozenset([LOWER, UPPER, INITIAL])
RUNS = _LETTERS | {NUMBER}

Junction = tuple[str, str, str, str]
"""The shapes of the two pieces before a junction and of the two after it. An outer shape is empty
unless the inner piece on its side is punctuation, and it is empty at the edge of a chunk. So the
first junction of `e-mail` is `("", "lower", "-", "lower")`."""


class Token(NamedTuple):
    """A stretch of text. A multiword token, such as French `du`, has the words `de` and `le`."""

    text: str
    words: tuple[str, ...]
    parts: tuple[str, ...]
    """Each word's part of speech, which is empty unless a treebank shows it for this token."""

    @classmethod
    def of(cls, word: str) -> "Token":
        return tuple.__new__(cls, (word, (word,), ("",)))

    @classmethod
    def from_fields(cls, fields: Sequence[Any]) -> "Token":
        """Rebuilds a token from stored fields. The `"" +` raises if a value is not a string."""
        text, words, parts = fields
        if not (len(words) == len(parts) > 0 and all(text and "" + word for word in words)):
            raise ValueError("a token has no words")
        return cls("" + text, tuple(words), tuple("" + part for part in parts))


Chunk = tuple[Token, ...]


class _Patterns(NamedTuple):
    piece: Any
    address: Any
    run: Any
    in_words: Any
    in_numbers: Any


@cache
def _patterns() -> _Patterns:
    letter = r"\p{WB=ALetter}\p{WB=Hebrew_Letter}"
    extend = r"\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}\u202f"
    runs = (rf"[{own}][{own}{extend}]*" for own in (letter, r"\p{WB=Numeric}", r"\p{WB=Katakana}"))
    run, either = "|".join(runs), r"\p{WB=MidNumLet}\p{WB=Single_Quote}"
    address = r"(?:\w+://|www\.)\S*[\w/]|\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+"
    patterns = (
        rf"{run}|\.+|-+|\X",
        rf"(\W{{0,9}})({address})(\W*)",
        run,
        rf"[\p{{WB=MidLetter}}{either}\-‐‑]",
        rf"[\p{{WB=MidNum}}{either}]",
    )
    return _Patterns(*map(import_late("regex").compile, patterns))


def chunks_of(text: str) -> list[str]:
    return CHUNK.findall(text) if "\u202f" in text else text.split()


def pieces_of(chunk: str) -> list[str]:
    """Splits a chunk into pieces. A web or email address stays whole, as one piece."""
    patterns = _patterns()
    if ("@" in chunk or "/" in chunk or "www." in chunk) and (
        found := patterns.address.fullmatch(chunk)
    ):
        return [*found[1], found[2], *found[3]]
    pieces: list[str] = patterns.piece.findall(chunk)
    return pieces


def folded(text: str) -> str:
    """The text in lower case and with plain apostrophes. Each character keeps its offset."""
    return text.replace("İ", "i").lower().replace("’", "'")


class Role:
    """The bits that say what a character can be in a chunk."""

    STARTS_RUN, CONTINUES_RUN = 1, 2
    """The character can start, or can continue, a run of letters."""
    IS_MARK = 4
    """The character is punctuation."""


def role_of(character: str) -> int:
    return (
        Role.STARTS_RUN * (_shape_of_first(character) in _LETTERS)
        | Role.CONTINUES_RUN * (len(pieces_of(f"a{character}")) == 1)
        | Role.IS_MARK * (unicodedata.category(character)[0] == "P")
    )


def shape_of(piece: str) -> str:
    shape = _shape_of_first(piece[0])
    return INITIAL if shape == UPPER and len(piece) == 1 else shape or folded(piece)


@lru_cache(maxsize=16384)
def _shape_of_first(character: str) -> str:
    script = unicodedata.name(character, "").partition(" ")[0]
    if script != "KATAKANA" and _patterns().run.match(character):
        return NUMBER if character.isnumeric() else UPPER if character.isupper() else LOWER
    return script if character.isalpha() else ""


def is_punctuation(shape: str) -> bool:
    return not shape.isalpha()


def junctions(shapes: Sequence[str]) -> Iterator[Junction]:
    for far_left, left, right, far_right in zip(
        ["", *shapes], shapes, shapes[1:], [*shapes[2:], ""], strict=False
    ):
        yield (
            far_left if is_punctuation(left) else "",
            left,
            right,
            far_right if is_punctuation(right) else "",
        )


@lru_cache(maxsize=4096)
def unicode_odds(junction: Junction) -> float:
    """The log odds of a cut, where nothing is known of the language."""
    far_left, left, right, far_right = junction
    if {left, right} <= RUNS | {"_"}:
        return TIGHT_JOIN
    if left == right and not is_punctuation(left):
        return LOOSE_JOIN
    patterns = _patterns()
    for before, mark, after in (far_left, left, right), (left, right, far_right):
        if before == after == NUMBER and patterns.in_numbers.fullmatch(mark):
            return TIGHT_JOIN
        if {before, after} <= _LETTERS and patterns.in_words.fullmatch(mark):
            return LOOSE_JOIN
    return CUT


def cut_by_unicode(chunk: str) -> list[str]:
    if chunk.isascii() and chunk.isalnum():
        return [chunk]
    pieces = pieces_of(chunk)
    odds = map(unicode_odds, junctions(list(map(shape_of, pieces))))
    cuts = [0, *(at for at, own in enumerate(odds, 1) if own > 0), len(pieces)]
    return ["".join(pieces[start:end]) for start, end in pairwise(cuts)]
