"""An analogical equation `A : B :: C : x`, as the steps that take `C` to `x`.

`sagen : gesagt` becomes "insert `ge`, copy the stem, delete `en`, insert `t`":

>>> past = Equation.of(INSERT + "ge", STEM, DELETE + "en", INSERT + "t")
>>> past.solve("machen")
'gemacht'

A rule of the guesser is an equation that also asks for certain letters beside the stem. An entry
of the lexicon is an equation that asks for every letter. This module gives each step its meaning
on strings, and `steps` gives it the same meaning as a transducer.

An equation is one string, so that the kernels and Pynini can take it as it is. Each step is a
control character, which no word contains, followed by the step's text.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from fst_analogy.equations._pattern import EDGE_COST, SLACK
from fst_analogy.hangul import SYLLABLES, has_syllables, syllables_like

COPY, DELETE, INSERT = "\x01", "\x02", "\x03"
"""These copy, delete or insert the letters of their text."""
CONSONANT, VOWEL, CLUSTER, STEM, LETTER = "\x04", "\x05", "\x06", "\x07", "\x08"
"""These copy one consonant, one vowel, any number of consonants, anything, and any one letter."""
OWN_STEM = "\x09"
"""Copies anything that is spelt with the bytes of the language's own letters. In a transducer it
takes a fraction of the arcs that `STEM` does."""
STRETCH = "\x0a"
"""Copies letters at a cost. Its text holds the fields of a `Stretch`."""
SYLLABLE = "\x0b"
"""Copies one Hangul syllable that fits its text; see `hangul.syllables_like`."""
ONE_OF = "\x0c"
"""Copies one letter that is among those of its text."""

STEP_NAMES = {
    COPY: "copy",
    DELETE: "delete",
    INSERT: "insert",
    CONSONANT: "consonant",
    VOWEL: "vowel",
    CLUSTER: "cluster",
    STEM: "stem",
    LETTER: "letter",
    OWN_STEM: "own stem",
    STRETCH: "stretch",
    SYLLABLE: "syllable",
    ONE_OF: "one of",
}
EDITS = DELETE, INSERT
_SIGNS = {CONSONANT: "C", VOWEL: "V", CLUSTER: "C*", LETTER: "."}
_SIGNS |= dict.fromkeys([STEM, OWN_STEM, STRETCH], "~")

STEP = re.compile("([\x01-\x0c])([^\x01-\x0c]*)")
_EDIT = re.compile(f"(?:{DELETE}([^\x01-\x0c]*))?(?:{INSERT}([^\x01-\x0c]*))?")
_STRETCH = re.compile(f"({STRETCH}[^\x01-\x0c]*)")
_BETWEEN_FIELDS = "\x1f"


class Alphabet(NamedTuple):
    """The letters of a language. Those that are not vowels are consonants."""

    letters: str = ""
    vowels: str = ""

    @property
    def is_syllabic(self) -> bool:
        """Whether it is written in Hangul syllables. A syllable then counts as several letters."""
        return has_syllables(self.letters)

    def letters_of(self, step: str) -> list[str]:
        """The letters that a `VOWEL`, `CONSONANT` or `CLUSTER` step may copy."""
        letters = (letter for letter in self.letters if not has_syllables(letter))
        return [letter for letter in letters if (letter in self.vowels) == (step == VOWEL)]

    def own_bytes(self) -> set[int]:
        syllables = "".join(map(chr, SYLLABLES)) if self.is_syllabic else ""
        return set((self.letters + syllables).encode())


ANY_ALPHABET = Alphabet()
"""For an equation that asks for no vowels or consonants."""


class Stretch(NamedTuple):
    """A stretch of one or more letters that `A` and `B` share, and its likeness in another word.

    In `sulat : sumulat`, the infix follows a stretch of about one letter that ends in `s`.
    """

    length: int = 0
    """Each letter more or fewer costs 1, up to `SLACK` letters. With 0, any length is free."""
    first: str = ""
    last: str = ""
    """If one of these is given, another letter in that place costs `EDGE_COST`."""
    doubled: str = ""
    """If this is given, the last letter must be among these, and it is written twice."""

    @classmethod
    def parse(cls, text: str) -> "Stretch":
        length, *letters = text.split(_BETWEEN_FIELDS)
        return cls(len(length), *letters)

    @property
    def step(self) -> str:
        return STRETCH + _BETWEEN_FIELDS.join(["." * self.length, *self[1:]])

    @property
    def lengths(self) -> range:
        """Those that are allowed, if `length` is not 0."""
        return range(max(1, self.length - SLACK), self.length + SLACK + 1)

    def solve(self, text: str) -> tuple[int, str] | None:
        """The cost of copying just this text, and what is written."""
        if not text or (self.length and len(text) not in self.lengths):
            return None
        if self.doubled and text[-1] not in self.doubled:
            return None
        cost = abs(len(text) - self.length) if self.length else 0
        for wanted, letter in (self.first, text[0]), (self.last, text[-1]):
            if wanted and wanted != letter:
                cost += EDGE_COST
        return cost, text + text[-1] if self.doubled else text


class Equation(str):
    __slots__ = ()

    @classmethod
    def of(cls, *steps: str) -> "Equation":
        """Such as `Equation.of(STEM, DELETE + "y", INSERT + "ies")`. An empty edit is left out."""
        return cls("".join(step for step in steps if step not in (COPY, DELETE, INSERT)))

    @property
    def steps(self) -> list[tuple[str, str]]:
        return STEP.findall(self)

    @property
    def prefix(self) -> str:
        """What it writes before it copies anything."""
        edits = takewhile(lambda step: step[0] in EDITS, self.steps)
        return "".join(letters for step, letters in edits if step == INSERT)

    def describe(self) -> str:
        """Such as `~car → ~qué`. A `~` is any letters, `C` a consonant, and `V` a vowel."""
        read = written = ""
        for step, text in self.steps:
            shown = f"[{text}]" if step == ONE_OF and text[1:] else _SIGNS.get(step, text)
            read += "" if step == INSERT else shown
            written += "" if step == DELETE else shown
        return f"{read} → {written}"

    def split_ending(self) -> tuple["Equation", str]:
        """The equation without the insertion that ends it, and the text of that insertion."""
        head, step, ending = self.rpartition(INSERT)
        return (Equation(head), ending) if step and not STEP.search(ending) else (self, "")

    def inverse(self) -> "Equation":
        """`B : A :: x : C`, for an equation that doubles no letter."""
        return Equation(
            _EDIT.sub(lambda m: Equation.of(DELETE + (m[2] or ""), INSERT + (m[1] or "")), self)
        )

    def may_read(self, word: str) -> bool:
        """A quick test before `solve`: whether the word has all the letters that this names."""
        return all(letters in word for step, letters in self.steps if step in (COPY, DELETE))

    def solve(self, word: str, alphabet: Alphabet = ANY_ALPHABET) -> str | None:
        """The cheapest `x` for this `C`, or None if the equation does not read it."""
        if STRETCH not in self:
            reader, template = _as_pattern(self, alphabet)
            return template.format(*found.groups()) if (found := reader.fullmatch(word)) else None
        # For each number of letters read so far, this holds the cheapest way to have read them.
        best = {0: (0, "")}
        for piece in _STRETCH.split(self):
            reached: dict[int, tuple[int, str]] = {}
            for start, (before, written) in best.items():
                for end, cost, text in _readings(Equation(piece), word, start, alphabet):
                    way = before + cost, written + text
                    reached[end] = min(way, reached.get(end, way))
            best = reached
        return best[len(word)][1] if len(word) in best else None


def _readings(
    piece: Equation, word: str, start: int, alphabet: Alphabet
) -> Iterator[tuple[int, int, str]]:
    """Each place at which the piece can stop reading, with its cost and what it has written."""
    stretch = Stretch.parse(piece[1:]) if piece.startswith(STRETCH) else None
    for end in range(start, len(word) + 1):
        if stretch is None:
            if (written := piece.solve(word[start:end], alphabet)) is not None:
                yield end, 0, written
        elif found := stretch.solve(word[start:end]):
            yield end, *found


@lru_cache(maxsize=65536)
def _as_pattern(equation: Equation, alphabet: Alphabet) -> tuple[re.Pattern[str], str]:
    """A regular expression with a group for each run of copies, and a template to put these in."""
    reader = template = ""
    for is_edit, run in groupby(equation.steps, lambda step: step[0] in EDITS):
        if not is_edit:
            reader += f"({''.join(_copied(*step, alphabet) for step in run)})"
            template += "{}"
            continue
        for step, text in run:
            if step == DELETE:
                reader += re.escape(text)
            else:
                template += text.replace("{", "{{").replace("}", "}}")
    return re.compile(reader), template


def _copied(step: str, text: str, alphabet: Alphabet) -> str:
    """A regular expression for what a step copies."""
    if step == COPY:
        return re.escape(text)
    if step == STEM:
        return ".*"
    if step == LETTER:
        return "[^\uac00-\ud7a3]" if alphabet.is_syllabic else "."
    if step == ONE_OF:
        letters = list(text)
    elif step == SYLLABLE:
        letters = syllables_like(text)
    else:
        letters = _own_characters(alphabet) if step == OWN_STEM else alphabet.letters_of(step)
    one = f"[{re.escape(''.join(letters))}]" if letters else "(?!)"
    return f"(?:{one})*" if step in (CLUSTER, OWN_STEM) else one


@cache
def _own_characters(alphabet: Alphabet) -> list[str]:
    own = alphabet.own_bytes()
    return [c for c in map(chr, range(0x110000)) if own.issuperset(c.encode(errors="ignore"))]
