"""What a field looks like, and what most of a column's fields do."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from string import digits


class Shape(Enum):
    EMPTY = auto()
    """Nothing, dashes, or CoNLL-U's underscore."""
    NUMBER = auto()
    """Dates and times too."""
    TAGS = auto()
    """`V;PST`, `Tense=Past`, `<n>`, `+Pl`."""
    CODE = auto()
    """`VBD`, `3SG`, `V.PTCP`: a tag, or a word in capitals."""
    CAPITALISED = auto()
    WORD = auto()
    SYMBOL = auto()


TAG_SHAPES = Shape.TAGS, Shape.CODE
WORD_SHAPES = Shape.CAPITALISED, Shape.WORD

_PATTERNS = {
    Shape.EMPTY: re.compile(r"[-‐‑‒–—―]*|_"),
    Shape.NUMBER: re.compile(r"[-+#]?\d([\d.,:/'\s%-]|[eE][-+]\d|T\d|Z$)*"),
    Shape.TAGS: re.compile(r".*([\w)][;|] ?\w|\w=\w).*|(<[^<>]+>|\+\w[^+]*|\[[^\[\]]+\])+"),
    Shape.CODE: re.compile(r"[A-Z0-9][A-Z0-9._+/:;{}()$ ,-]*"),
}


@lru_cache(maxsize=65536)
def shape(field: str) -> Shape:
    field = field[:300].strip('"')
    for found, pattern in _PATTERNS.items():
        if pattern.fullmatch(field):
            return found
    if not any(map(str.isalpha, field)):
        return Shape.SYMBOL
    return Shape.CAPITALISED if field[0].isupper() else Shape.WORD


def is_person(field: str) -> bool:
    """The one kind of number that may be a tag."""
    return field in ("0", "1", "2", "3", "4")


class Profile:
    """The shapes of a column's filled fields."""

    def __init__(self, fields: Iterable[str]) -> None:
        self.fields = list(fields)
        self.filled = [field for field in self.fields if shape(field) != Shape.EMPTY]
        self._shapes = Counter(map(shape, self.filled))

    def share(self, *shapes: Shape) -> float:
        return sum(self._shapes[each] for each in shapes) / max(len(self.filled), 1)

    @property
    def is_numbers(self) -> bool:
        """Persons among a few other tags are not."""
        numbers = (field for field in self.filled if shape(field) == Shape.NUMBER)
        is_tags = self.share(*TAG_SHAPES) and all(map(is_person, numbers))
        return self.share(Shape.NUMBER) > 0.9 and not is_tags

    @property
    def is_tags(self) -> bool:
        """A person beside other tags says nothing either way."""
        tags = self.share(*TAG_SHAPES)
        return tags > self.share(*WORD_SHAPES) and not self.is_numbers and not self.is_identifiers

    @property
    def is_varied(self) -> bool:
        """As words are, and the few tags of a long list are not."""
        return 2 * len(set(self.filled)) > len(self.filled) > 20

    @property
    def is_identifiers(self) -> bool:
        """Such as `w001`, `w002`."""
        first = self.fields[0].rstrip(digits) if self.fields else ""
        is_series = all(field.rstrip(digits) == first for field in self.fields)
        return (
            is_series
            and len(set(self.filled)) == len(self.fields) > 1
            and not self.share(Shape.TAGS)
        )
