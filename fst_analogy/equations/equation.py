"""An analogical equation `A : B :: C : x`, as the steps that take `C` to `x`.

`sagen : gesagt` is "insert `ge`, copy the stem, delete `en`, insert `t`". An inflection class is an
equation for each column. A rule of the guesser is an equation with a context: it asks for
certain letters, vowels or consonants beside the stem. A lexicon's entry is an equation that asks
for every letter.

The steps are one string, so that the kernels and Pynini can take them as they are. Each is a
control character, which no word has, and then the letters that it applies to.
"""

import re
from functools import lru_cache
from itertools import groupby, takewhile

COPY, DELETE, INSERT = "\x01", "\x02", "\x03"
CONSONANT, VOWEL, CLUSTER, STEM, LETTER = "\x04", "\x05", "\x06", "\x07", "\x08"
"""These copy one consonant, one vowel, any consonants, anything, and any one character."""
OWN_STEM = "\x09"
"""In a transducer, a stem in the language's own letters. It takes a fraction of the arcs."""

STRETCH, EDGES, DOUBLE = "\x0a", "\x0b", "\x0c"
"""A pair's own equations have these, and weigh their solutions; see `pairs.solutions`. The first
copies about as many letters as it has dots, or any but none. The second prefers its two letters
on either side of an infix. The third repeats the letter just copied, which must be one of its."""

SYLLABLE = "\x0d"
"""In a transducer, copies one Hangul syllable that fits its pattern; see `syllables`."""

_STEPS = re.compile("([\x01-\x0d])([^\x01-\x0d]*)")
_EDIT = re.compile(f"(?:{DELETE}([^\x01-\x0d]*))?(?:{INSERT}([^\x01-\x0d]*))?")


class Equation(str):
    __slots__ = ()

    @classmethod
    def of(cls, *steps: str) -> "Equation":
        """Such as `Equation.of(STEM, DELETE + "y", INSERT + "ies")`. An empty step is left out."""
        return cls("".join(step for step in steps if step not in (COPY, DELETE, INSERT)))

    @property
    def steps(self) -> list[tuple[str, str]]:
        return _STEPS.findall(self)

    @property
    def prefix(self) -> str:
        """What it writes before it copies anything."""
        edits = takewhile(lambda step: step[0] in (DELETE, INSERT), self.steps)
        return "".join(letters for step, letters in edits if step == INSERT)

    @property
    def pattern(self) -> tuple[str, str]:
        """What it reads and what it writes, with `~` for each stretch that it copies."""
        return _pattern(self)

    def split_ending(self) -> tuple["Equation", str]:
        """All but what is inserted last, and that."""
        head, step, ending = self.rpartition(INSERT)
        return (Equation(head), ending) if step and not _STEPS.search(ending) else (self, "")

    def inverse(self) -> "Equation":
        """`B : A :: x : C`. It too deletes before it inserts."""
        return Equation(
            _EDIT.sub(lambda m: Equation.of(DELETE + (m[2] or ""), INSERT + (m[1] or "")), self)
        )

    def bind(self, word: str, vowels: str = "", inverse: bool = False) -> "Equation | None":
        """The equation that reads this word alone, or None if this one does not read it."""
        reader, bound, _ = _compiled(self, vowels)
        bound = _inverse_template(bound) if inverse else bound
        return (
            Equation(bound.format(*found.groups())) if (found := reader.fullmatch(word)) else None
        )

    def solve(self, word: str, vowels: str = "") -> str | None:
        reader, _, written = _compiled(self, vowels)
        return written.format(*found.groups()) if (found := reader.fullmatch(word)) else None


@lru_cache(maxsize=65536)
def _pattern(equation: Equation) -> tuple[str, str]:
    read = written = ""
    for copies, steps in groupby(equation.steps, lambda step: step[0] not in (DELETE, INSERT)):
        edits = dict(steps)
        read += "~" if copies else edits.get(DELETE, "")
        written += "~" if copies else edits.get(INSERT, "")
    return read, written


@lru_cache(maxsize=65536)
def _inverse_template(template: str) -> str:
    return Equation(template).inverse()


@lru_cache(maxsize=65536)
def _compiled(equation: Equation, vowels: str) -> tuple[re.Pattern[str], str, str]:
    """A pattern with a group for each copied stretch, and two templates to put these in."""
    vowel = f"[{re.escape(vowels)}]" if vowels else "(?!)"
    consonant = f"(?:(?!{vowel}).)"
    copies = {CONSONANT: consonant, VOWEL: vowel, CLUSTER: f"{consonant}*", STEM: ".*", LETTER: "."}
    read = bound = written = ""
    copying = False
    for step, letters in equation.steps:
        literal = letters.replace("{", "{{").replace("}", "}}")
        if step in (DELETE, INSERT):
            read += ")" * copying + re.escape(letters) * (step == DELETE)
            bound, written = bound + step + literal, written + literal * (step == INSERT)
        else:
            read += "(" * (not copying) + copies.get(step, re.escape(letters))
            bound, written = bound + (COPY + "{}") * (not copying), written + "{}" * (not copying)
        copying = step not in (DELETE, INSERT)
    return re.compile(read + ")" * copying), bound, written
