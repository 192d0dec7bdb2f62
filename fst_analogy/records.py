"""Defines the immutable records that the library takes and returns, and some shared defaults."""

import os
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import Literal, NamedTuple

StrPath = str | os.PathLike[str]

Frequencies = StrPath | Mapping[str, float]
"""The path of a word list or of running text, or else a mapping from each word to its count."""

Source = Literal["attested", "filled", "guessed"]

TRAINED = ("archive", "holistic", "morpheme")
"""The systems that the hybrid and the learning curves train unless told otherwise."""
NEURAL, TAUGHT = "seq2seq", "taught"
SYSTEMS = (*TRAINED, NEURAL, TAUGHT)
TEACHERS = ("none", "neural")
AUGMENTATIONS = ("rules", "analogy")

PREDICTED = 0.9
"""A form that an outside system predicts gets this probability if the system gave it none."""

LIKELY = 0.5
"""By default, `expand` leaves out the forms whose probability is below this."""

SATURATION = 0.5
"""By default, at least this share of the cells of an analogical grid must hold a word."""

Progress = Callable[[str, int, int], None]
"""A long job calls this with the name of its stage, the steps done, and the total of steps."""


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


class Features(StrEnum):
    CHARACTERS = "characters"
    """Compares the characters of plain words."""
    POS = "pos"
    """Compares the characters and the part of speech of (word, tag) pairs."""
    TAGS = "tags"
    """Compares only the lemma and tags of (lemma, form, tags) triples. As spelling is ignored,
    irregular forms join the grids too."""
    BOTH = "both"
    """Compares the characters, the lemma and the tags of (lemma, form, tags) triples."""


class Triple(NamedTuple):
    """One row of an inflection table."""

    lemma: str
    form: str
    tags: str


class SheetRow(NamedTuple):
    """Everything in one row of a wide sheet except its forms."""

    lemma: str
    columns: tuple[str, ...]
    """The tags of each of the row's cells, including the blank ones."""
    traits: dict[str, str]


class Aliases(NamedTuple):
    """The identifiers by which a Paralex lexicon names its lexemes and cells."""

    lemmas: dict[str, str]
    cells: dict[str, str]
    homonyms: dict[str, dict[str, str]]
    """For each lexeme that shares its lemma with another, this maps its identifier to its form for
    each tag set. The form is empty if the lexeme has none there."""

    @classmethod
    def none(cls) -> "Aliases":
        return cls({}, {}, {})

    def update(self, other: "Aliases") -> None:
        for own, more in zip(self, other, strict=True):
            own.update(more)  # type: ignore[attr-defined]


class OutsideRow(NamedTuple):
    """A form that another system has predicted for a cell, with its probability."""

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
    """A word of a text, with its best reading.

    The words of a multiword token, such as `de` and `le` in French `du`, share the token's offsets.
    """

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
    """The lemma's forms that occur in the word list, commonest first."""


class AddedLemma(NamedTuple):
    lemma: str
    part: str | None = None
    paradigm_class: str = ""


Lemmas = StrPath | Iterable[str | tuple[str, str | None] | AddedLemma | NewLemma]
"""The path of a file of lemmas, or else the lemmas themselves. Each may be a string, a pair of a
lemma and its part of speech, or a record that also names its class."""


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
    """A group of lemmas that inflect alike, except where a subclass or an exception differs."""

    part: str
    exemplar: str
    members: list[str]
    """The lemmas of this class and of all its subclasses."""
    exceptions: list[Triple]
    patterns: dict[str, str]
    """The change from lemma to form for each tag set, such as `~ar → ~o`, where `~` is the stem. A
    subclass has only the tag sets in which it differs from its parent."""
    forms: dict[str, str]
    sources: dict[str, Source]
    """`forms` has the exemplar's form for each tag set, and `sources` says whether that form is
    attested, filled or guessed."""
    name: str
    tags: dict[str, int]
    """How many members have each tag that belongs to a lemma, such as a gender."""
    alternations: list[str]
    subclasses: list["InflectionClass"]

    def describe(self) -> str:
        """Gives a summary such as `61 lemmas like pensar, with e → ie`.

        Any tags of the lemmas come with their counts, as in `12 lemmas like Bahn (f 12)`.
        """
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
    """The affix's spelling. A letter in braces, such as the `{a}` of `l{a}r`, varies with the word,
    as `PositionTable.harmonies` describes."""
    context: str
    """Says when this affix is used, such as `after a vowel`, if the same tags have several affixes
    in this position."""

    def describe(self) -> str:
        """Gives the affix with its hyphen and its context, such as `-m after a vowel`."""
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
    """One of the few cells that best predict the rest of a paradigm.

    `entropy` is the mean uncertainty, in bits, that is left about a cell once this principal part
    and the earlier ones are known.
    """

    part: str
    tags: str
    entropy: float


class Suspect(NamedTuple):
    """An attested row, and the form that the rest of the grid would give its cell."""

    row: Triple
    expected: str
    probability: float
    analogies: tuple[Analogy, ...]
