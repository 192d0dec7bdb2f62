"""Classifies fields by how they look, and columns by how most of their fields look."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property, lru_cache
from statistics import fmean
from string import digits
from typing import get_args
from unicodedata import normalize

from fst_analogy.formats.tables.headings import is_grammar
from fst_analogy.records import Source

ANALYSIS = re.compile(r"([^+<\t]+)((?:\+[^\s+<]+)+|(?:<[^<>]+>)+)")
"""A lemma and its tags, as an analyser prints them: `gato+N+PL` or `gato<n><pl>`."""

ALIKE = 62
"""The `likeness` from which a word counts as a form of a lemma. For two columns, the same threshold
applies to the mean over their rows."""


class Shape(Enum):
    EMPTY = auto()
    """Nothing, dashes, question marks, or CoNLL-U's underscore."""
    NUMBER = auto()
    """A number, a date or a time."""
    TAGS = auto()
    """`V;PST`, `Tense=Past`, `<n>`, `+Pl`."""
    CODE = auto()
    """`VBD`, `3SG`, `V.PTCP`: a tag, or a word in capitals."""
    CAPITALISED = auto()
    WORD = auto()
    SYMBOL = auto()


TAG_SHAPES = Shape.TAGS, Shape.CODE
WORD_SHAPES = Shape.CAPITALISED, Shape.WORD

_BETWEEN_FORMS = re.compile("[,;/(\u2028]")
_PATTERNS = {
    Shape.EMPTY: re.compile(r"[-‐‑‒–—―]*|_|\?+|#DEF#|(?i:#?n/a)"),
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
    """Whether the field is a grammatical person, the only kind of number that may be a tag."""
    return field in ("0", "1", "2", "3", "4")


def likeness(lemma: str, text: str) -> float:
    """How closely the text resembles the lemma, from 0 to 100.

    The shorter of the two is compared with the best-matching stretch of the longer. So `walked`
    scores 100 for `walk`, and `sang` 75 for `sing`. Of several variants, only the first is
    compared. A text that is far longer or shorter than the lemma, such as a sentence, scores 0.
    """
    form = text if _BETWEEN_FORMS.search(lemma) else _BETWEEN_FORMS.split(text[:300])[0] or text
    if len(form) > 3 * len(lemma) + 12 or 2 * len(form) < len(lemma):
        return 0
    # This is imported late because reading queries needs this module, but not RapidFuzz.
    from rapidfuzz.fuzz import partial_ratio

    return partial_ratio(*(normalize("NFD", word[:99].lower()) for word in (lemma, form)))


class Profile:
    """A column's fields, with tests of what it holds. `filled` has the fields that are not
    empty."""

    def __init__(self, fields: Iterable[str]) -> None:
        self.fields = list(fields)
        self.filled = [field for field in self.fields if shape(field) != Shape.EMPTY]
        self._shapes = Counter(map(shape, self.filled))

    def share(self, *shapes: Shape) -> float:
        return sum(self._shapes[each] for each in shapes) / max(len(self.filled), 1)

    @property
    def is_numbers(self) -> bool:
        """Whether over 90% of the fields are numbers. Persons mixed with some tags do not count."""
        numbers = (field for field in self.filled if shape(field) == Shape.NUMBER)
        is_tags = self.share(*TAG_SHAPES) and all(map(is_person, numbers))
        return self.share(Shape.NUMBER) > 0.9 and not is_tags

    @property
    def is_tags(self) -> bool:
        """Whether more fields look like tags than like words. A person counts for neither side."""
        tags = self.share(*TAG_SHAPES)
        return tags > self.share(*WORD_SHAPES) and not self.is_numbers and not self.is_identifiers

    @property
    def is_bundles(self) -> bool:
        """Whether most fields are whole tag sets, such as `V;PST`."""
        return self.share(Shape.TAGS) > 0.5

    @cached_property
    def is_grammar(self) -> bool:
        """Whether most fields name grammatical categories, such as `past` or `3;SG`."""
        sample = self.filled[:200]
        return 2 * sum(map(is_grammar, sample)) > len(sample) and not self.is_numbers

    @property
    def is_persons(self) -> bool:
        return all(map(is_person, self.filled))

    @property
    def is_analyses(self) -> bool:
        """Whether most fields are analyses such as `gato+N+PL`, and not morphs as in `gat+o+s`."""
        found = (ANALYSIS.fullmatch(field) for field in self.filled[:200])
        tags = [match[2] for match in found if match]
        count = sum("<" in t or not t.islower() or is_grammar(t.replace("+", ";")) for t in tags)
        return 2 * count > len(self.filled[:200])

    @property
    def is_sources(self) -> bool:
        """Whether each field is a source, such as `attested`, as in the output of `--details`."""
        return bool(self.filled) and set(self.filled) <= set(get_args(Source))

    @property
    def is_derivations(self) -> bool:
        return all(re.fullmatch(r"[A-Z.]+:[A-Z.]+", field) for field in self.fields[:20])

    @property
    def is_full(self) -> bool:
        return len(self.filled) > 0.9 * len(self.fields)

    @property
    def has_few_values(self) -> bool:
        """Whether the values recur in many rows, as names of classes do and forms do not."""
        return 0 < len(set(self.filled)) <= 0.3 * len(self.filled)

    def admits(self, field: str) -> bool:
        """Whether the field could be a value of this column, and so is probably not its heading.

        It could if the column has it already, or has numbers or tags of the same kind.
        """
        if any(field.casefold() == own.casefold() for own in self.filled):
            return True
        if is_grammar(field) and (self.is_grammar or shape(field) == Shape.TAGS):
            return self.is_grammar  # A heading such as `V;PST` may stand over `dreamt; dreamed`.
        return shape(field) in (Shape.NUMBER, *TAG_SHAPES) and self.share(shape(field)) > 0.3

    def is_shared_by(self, lemmas: "Profile") -> bool:
        """Whether its values recur across lemmas and vary, as tags do and translations do not."""
        pairs = set(zip(self.fields, lemmas.fields, strict=True))
        if len(set(lemmas.fields)) < 5:
            return not any(" " in text for text in self.filled)
        return len(set(self.filled)) > 1 and (
            len(pairs) > len(set(lemmas.fields)) or len(set(self.filled)) < 0.9 * len(self.filled)
        )

    def likeness_to(self, lemmas: "Profile") -> float:
        pairs = zip(lemmas.fields[:300], self.fields, strict=False)
        return fmean([likeness(a, b) for a, b in pairs if a and shape(b) != Shape.EMPTY] or [0])

    def resembles(self, lemmas: "Profile") -> bool:
        """Whether its fields look like forms of these lemmas, row by row."""
        return self.likeness_to(lemmas) >= ALIKE

    def has_forms_of(self, lemmas: "Profile") -> bool:
        return self.resembles(lemmas) and (lemmas.has_few_values or not self.has_few_values)

    @property
    def is_varied(self) -> bool:
        """Whether the column is long and mostly distinct, as a column of words is and tags are
        not."""
        return 2 * len(set(self.filled)) > len(self.filled) > 20

    @property
    def is_identifiers(self) -> bool:
        """Whether the fields are distinct and differ only in a final number, like `w001`,
        `w002`."""
        first = self.fields[0].rstrip(digits) if self.fields else ""
        is_series = all(field.rstrip(digits) == first for field in self.fields)
        return (
            is_series
            and len(set(self.filled)) == len(self.fields) > 1
            and not self.share(Shape.TAGS)
        )
