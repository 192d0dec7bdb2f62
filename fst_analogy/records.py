"""The frozen records that go in and come out."""

import os
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import Literal, NamedTuple

StrPath = str | os.PathLike[str]

Frequencies = StrPath | Mapping[str, float]
"""A file of words and counts or of running text; or each word's count."""

Source = Literal["attested", "filled", "guessed"]

TRAINED = ("archive", "holistic", "morpheme")
"""The systems that the hybrid and the learning curves train unless told otherwise."""
NEURAL, TAUGHT = "seq2seq", "taught"
SYSTEMS = (*TRAINED, NEURAL, TAUGHT)
TEACHERS = ("none", "neural")
AUGMENTATIONS = ("rules", "analogy")

PREDICTED = 0.9
"""The probability of an outside system's form that comes with none."""

LIKELY = 0.5
"""The least probability of a form in an expanded query, unless the caller says otherwise."""

SATURATION = 0.5
"""The least share of a grid that is filled, unless the caller says otherwise."""

Progress = Callable[[str, int, int], None]
"""Told the stage of a long job, the steps done and the steps in all."""


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


class Features(StrEnum):
    CHARACTERS = "characters"
    """Of plain words."""
    POS = "pos"
    """Characters and a part of speech, of (word, tag) pairs."""
    TAGS = "tags"
    """Lemma and tags alone, of (lemma, form, tags) triples. Irregular forms join the grids."""
    BOTH = "both"
    """Characters, lemma and tags, of triples."""


class Triple(NamedTuple):
    """One row of an inflection table."""

    lemma: str
    form: str
    tags: str


class SheetRow(NamedTuple):
    """What a row of a wide sheet says beside its forms."""

    lemma: str
    columns: tuple[str, ...]
    """The tags of each cell that it has room for, filled or not."""
    traits: dict[str, str]


class Aliases(NamedTuple):
    """The identifiers by which a Paralex lexicon names its lexemes and cells."""

    lemmas: dict[str, str]
    cells: dict[str, str]
    homonyms: dict[str, dict[str, str]]
    """For each lexeme that shares its lemma with another, its own form in each cell."""

    @classmethod
    def none(cls) -> "Aliases":
        return cls({}, {}, {})

    def update(self, other: "Aliases") -> None:
        for own, more in zip(self, other, strict=True):
            own.update(more)  # type: ignore[attr-defined]


class OutsideRow(NamedTuple):
    """An outside system's row."""

    lemma: str
    form: str
    tags: str
    probability: float


class Reading(NamedTuple):
    """One answer. `cost` is a negative log probability."""

    lemma: str
    form: str
    tags: str
    cost: float
    source: Source


class Word(NamedTuple):
    """A word of a text, with its best reading. Those of one multiword token share their offsets."""

    start: int
    end: int
    form: str
    lemma: str
    tags: str
    cost: float
    source: Source


class NewLemma(NamedTuple):
    """A lemma that a list of words suggests, and that the archive lacks."""

    lemma: str
    part: str
    paradigm_class: str
    probability: float
    forms: tuple[str, ...]
    """Those that the list has, commonest first."""


class AddedLemma(NamedTuple):
    lemma: str
    part: str | None = None
    paradigm_class: str = ""


Lemmas = StrPath | Iterable[str | tuple[str, str | None] | AddedLemma | NewLemma]
"""A file of lemmas; or each lemma, alone, with its part of speech, or with its class too."""


class Analogy(NamedTuple):
    """`a : b :: c : d`, where `a : b` is the donor pair and `route` says how it was found."""

    a: str
    b: str
    c: str
    d: str
    route: str

    def __str__(self) -> str:
        return f"{self.a} : {self.b} :: {self.c} : {self.d}"


class Explanation(NamedTuple):
    """An answer and the analogies that give it, strongest first."""

    reading: Reading
    analogies: tuple[Analogy, ...]


class InflectionClass(NamedTuple):
    """Lemmas that inflect alike, but for its subclasses and its exceptions."""

    part: str
    exemplar: str
    members: list[str]
    """Those of its subclasses too."""
    exceptions: list[Triple]
    patterns: dict[str, str]
    """For each tag set, such as `~ar → ~o`, where `~` is the stem. A subclass has only the tag
    sets in which it differs from its parent."""
    forms: dict[str, str]
    sources: dict[str, Source]
    """These are the exemplar's forms, and where each comes from."""
    name: str
    tags: dict[str, int]
    """How many members have each tag that belongs to a lemma, such as a gender."""
    alternations: list[str]
    subclasses: list["InflectionClass"]

    def describe(self) -> str:
        """Such as `61 lemmas like pensar, with e → ie`, or `12 lemmas like Bahn (f 12)`."""
        text = f"{len(self.members):,} lemma{'s' * (len(self.members) > 1)} like {self.exemplar}"
        if self.tags:
            text += f" ({', '.join(f'{tag} {count:,}' for tag, count in self.tags.items())})"
        return f"{text}, with {' and '.join(self.alternations)}" if self.alternations else text

    def family(self) -> list["InflectionClass"]:
        """This class, and then all its subclasses at any depth."""
        return [self, *(each for subclass in self.subclasses for each in subclass.family())]


class Affix(NamedTuple):
    position: int
    """1 is the first suffix after the stem, 2 the next, and -1 the prefix next to the stem."""
    tags: str
    text: str
    """A letter in braces, such as the `{a}` of `l{a}r`, alternates."""
    context: str
    """Such as `after a vowel`, if these tags have several affixes in this position."""

    def describe(self) -> str:
        """Such as `-m after a vowel`."""
        shown = f"-{self.text}" if self.position > 0 else f"{self.text}-"
        return f"{shown if self.text else '∅'} {self.context}".strip()


class PositionTable(NamedTuple):
    """The slots of a part of speech that builds its words affix by affix."""

    part: str
    accuracy: float
    """How often the slots alone were right on lemmas that they were not learnt from."""
    affixes: list[Affix]
    """In each position, a form takes the affix that has the most of its tags."""
    harmonies: dict[str, str]
    """What each letter in braces stands for."""

    def describe(self) -> str:
        slots = len({affix.position for affix in self.affixes})
        return f"{slots} slots, right for {self.accuracy:.0%} of the forms of held-out lemmas"

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"affixes": [affix._asdict() for affix in self.affixes]}


class PrincipalPart(NamedTuple):
    """`entropy` is the mean for a cell, in bits, once this one and those before it are known."""

    part: str
    tags: str
    entropy: float


class Suspect(NamedTuple):
    """An attested row, and the form that the rest of the grid would give its cell."""

    row: Triple
    expected: str
    probability: float
    analogies: tuple[Analogy, ...]
