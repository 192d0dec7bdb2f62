"""A part of speech that builds its words affix by affix, as a chain of slots around the stem.

Turkish nouns have a slot for number, then one for the possessor, and then one for case:

    ev    PL -l{a}r    PSS1P -{ı}m{ı}z    ABL -{d}{a}n     evlerimizden

Each slot looks at only a few of the tags, so a chain also gives the combinations that its table
lacks. A letter in braces alternates with others, as `Harmony` describes.

Prefixes are handled as the suffixes of the reversed word. So the code speaks only of suffixes and
of a stem's last letter, and a chain's `prefixes` hold reversed strings.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

FIRST_SYMBOL = 0x10FF00
"""The symbols for alternating letters are private characters, from this one up."""
AFTER_VOWEL, STEM_LETTER = -2, -1
"""Besides tags, a slot may ask whether a vowel comes before it, and for the stem's last letter."""
YES = "+"

Values = tuple[str, ...]
"""For each group of tags, the one that a cell has, or an empty string."""


class Harmony(NamedTuple):
    """Letters that alternate by their context, as Turkish `a` and `e` do by the vowel before."""

    letters: str
    """The commonest is first, and is written in any context that `after` lacks."""
    after: dict[str, str]
    """For vowels, the letter after each last vowel. For consonants, that after each last letter."""


class Slot(NamedTuple):
    questions: tuple[int, ...]
    """Each is the number of a group of tags, or `AFTER_VOWEL`, or `STEM_LETTER`."""
    affixes: dict[tuple[str, ...], str]
    """The affix for each combination of answers, commonest first. It may be empty."""

    def affix(self, answers: tuple[str, ...]) -> str:
        """An unseen combination takes the affix of the nearest. Tags count before letters."""

        def likeness(seen: tuple[str, ...]) -> tuple[int, int]:
            same = [q for q, a, b in zip(self.questions, seen, answers, strict=True) if a == b]
            return sum(question >= 0 for question in same), len(same)

        if answers not in self.affixes:
            answers = max(self.affixes, key=likeness)
        return self.affixes[answers]


class Edge(NamedTuple):
    """All that a side needs to know about a stem."""

    vowel: str
    letter: str
    """The stem's last vowel and its last letter. Either is empty if it is unknown."""

    @classmethod
    def of(cls, stem: str, vowels: str) -> "Edge":
        return cls(next((c for c in reversed(stem) if c in vowels), ""), stem[-1:])

    def then(self, letter: str, vowels: str) -> "Edge":
        return Edge(letter if letter in vowels else self.vowel, letter)


class Side(NamedTuple):
    """The slots on one side of the stem, from the stem outwards."""

    vowels: str
    glides: str
    """Vowel letters, such as `y`, that count as consonants when an affix is chosen."""
    lemma_affixes: list[str]
    """A lemma loses the one of these that it has, such as `-mak` or `-mek`, to leave its stem."""
    harmonies: list[Harmony]
    slots: list[Slot]
    stem_changes: dict[str, dict[str, str]]
    """For a stem's last letter, what it becomes before each first letter of the affixes."""

    def stem_of(self, lemma: str) -> str:
        fitting = (a for a in self.lemma_affixes if lemma.endswith(a, 1))
        return lemma.removesuffix(next(fitting, ""))

    def harmony_of(self, symbol: str) -> Harmony | None:
        number = ord(symbol) - FIRST_SYMBOL
        return self.harmonies[number] if 0 <= number < len(self.harmonies) else None

    def is_vowel(self, symbol: str) -> bool:
        letter = harmony.letters[0] if (harmony := self.harmony_of(symbol)) else symbol
        return letter in self.vowels and letter not in self.glides

    def answers(self, values: Values, letter: str, attached: str) -> tuple[str, ...]:
        """The answers to all questions, given the stem's last letter and the affixes so far."""
        last = (letter + attached)[-1:]
        may_change = not attached and letter in self.stem_changes
        return *values, YES if last and self.is_vowel(last) else "", letter if may_change else ""

    def spell(self, symbol: str, edge: Edge) -> str:
        if (harmony := self.harmony_of(symbol)) is None:
            return symbol
        context = edge.vowel if harmony.letters[0] in self.vowels else edge.letter
        return harmony.after.get(context, harmony.letters[0])

    def affixes(self, letter: str, values: Values) -> list[str]:
        """The affix of each slot, for a stem that ends with this letter."""
        found: list[str] = []
        for slot in self.slots:
            answers = self.answers(values, letter, "".join(found))
            found.append(slot.affix(tuple(answers[question] for question in slot.questions)))
        return found

    def attach(self, edge: Edge, values: Values) -> tuple[str, str]:
        """What is taken off the stem's end, and what is then added."""
        symbols = "".join(self.affixes(edge.letter, values))
        changed = self.stem_changes.get(edge.letter, {}).get(symbols[:1])
        removed, added = ("", "") if changed is None else (edge.letter, changed)
        for symbol in symbols:
            added += self.spell(symbol, edge)
            edge = edge.then(added[-1], self.vowels)
        return removed, added

    def questions(self) -> list[int]:
        """The numbers of the groups of tags that any of its slots asks about."""
        return sorted({q for slot in self.slots for q in slot.questions if q >= 0})


class Chain(NamedTuple):
    part: str
    groups: list[list[str]]
    """Each group has tags that exclude each other, such as the cases."""
    prefixes: Side
    suffixes: Side
    accuracy: float = 0.0
    """How often a chain that was learnt without some lemmas and tag sets was right on them."""

    def values(self, tags: Iterable[str]) -> Values:
        own = set(tags)
        return tuple(next(filter(own.__contains__, group), "") for group in self.groups)

    def count_affixes(self, tags: Iterable[str]) -> int:
        """How many slots are not empty in this cell, for a typical stem."""
        values, sides = self.values(tags), (self.prefixes, self.suffixes)
        return sum(bool(affix) for side in sides for affix in side.affixes("", values))

    def stem_of(self, lemma: str) -> str:
        return self.prefixes.stem_of(self.suffixes.stem_of(lemma)[::-1])[::-1]

    def inflector(self) -> Callable[[str, frozenset[str]], str]:
        """A function from a lemma and its tags to the form. It remembers what it has worked out."""
        values, sides = cache(self.values), (self.prefixes, self.suffixes)
        before, after = (cache(side.attach) for side in sides)

        @cache
        def parts(lemma: str) -> tuple[str, Edge, Edge]:
            stem, vowels = self.stem_of(lemma), self.suffixes.vowels
            return stem, Edge.of(stem[::-1], vowels), Edge.of(stem, vowels)

        def inflect(lemma: str, tags: frozenset[str]) -> str:
            (stem, start, end), own = parts(lemma), values(tags)
            (first, prefix), (last, suffix) = before(start, own), after(end, own)
            return prefix[::-1] + stem.removesuffix(last).removeprefix(first) + suffix

        return inflect
