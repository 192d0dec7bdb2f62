"""An inflection class as a pattern that gives all the forms of a new lemma."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.weights import FILLED
from fst_analogy.grammar.grammar import Alternation, Alternations, Exponent, Grammar
from fst_analogy.tags.universal import upos_of

ENDING = 3
"""A class remembers this many last letters of its members' stems."""
ALTERNATION_REACH = 5
"""An alternation is looked for among this many letters at the end of a new stem."""
MAX_PATTERNS = 600
_OPEN_CLASSES = "NOUN", "VERB", "ADJ", "ADV", None
"""Other parts of speech take no new words, or only names, which may be private. None stands for one
that the table names in its own way."""


class Pattern(NamedTuple):
    name: str
    part: str
    lemma: Exponent
    cells: dict[str, Exponent]
    """By tags. These are the cells that the class's exemplar has."""
    endings: dict[str, int]
    """How many of its members' stems end in each way."""
    is_capitalised: bool

    def base_of(self, lemma: str) -> str:
        """The lemma's own stem, which is empty if the lemma lacks the affixes of this class."""
        return self.lemma.stem_of(lemma) or ""

    def stems(self, base: str) -> dict[Alternations, str]:
        """The stems of a new member. An alternation that cannot apply leaves the stem as it is."""
        names = dict.fromkeys([(), *(cell.alternations for cell in self.cells.values())])
        return {name: alternate(base, name) or base for name in names}

    def forms(self, base: str) -> dict[str, str]:
        stems = self.stems(base)
        return {tags: e.prefix + stems[e.alternations] + e.suffix for tags, e in self.cells.items()}


def alternate(stem: str, alternations: Alternations) -> str | None:
    """Makes each change as near to the end of the stem as it can, or gives None."""
    start, end = max(0, len(stem) - ALTERNATION_REACH * len(alternations)), len(stem)
    for old, new in reversed(alternations):
        if (end := stem.rfind(old, start, end)) < 0:
            return None
        stem = stem[:end] + new + stem[end + len(old) :]
    return stem


def class_patterns(grammar: Grammar) -> dict[int, Pattern]:
    """A pattern for each class that has members in the table, by the class's number."""
    endings: dict[int, Counter[str]] = defaultdict(Counter)
    capitals = Counter[str]()
    for lexeme in grammar.table_lexemes:
        endings[lexeme.paradigm_class][lexeme.stems[()][-ENDING:].lower()] += 1
        part = grammar.classes[lexeme.paradigm_class].part
        capitals[part] += 1 if lexeme.lemma[0].isupper() else -1
    found, (rows, columns, *_) = {}, grammar.weights
    for number in sorted(endings):
        own, cells = grammar.classes[number], grammar.class_cells[number]
        at = slice(*np.searchsorted(rows, [own.exemplar, own.exemplar + 1]))
        present = columns[at][grammar.entries.tiers[at] <= FILLED].tolist()
        found[number] = Pattern(
            own.name,
            own.part,
            own.lemma,
            {grammar.columns[column]: cells[column] for column in present if column in cells},
            dict(endings[number]),
            capitals[own.part] > 0,
        )
    return found


def open_patterns(grammar: Grammar) -> list[Pattern]:
    """The largest classes that new words can join."""
    found = [p for p in class_patterns(grammar).values() if upos_of(p.part) in _OPEN_CLASSES]
    return sorted(found, key=lambda pattern: -sum(pattern.endings.values()))[:MAX_PATTERNS]


def to_text(patterns: list[Pattern]) -> str:
    return json.dumps(patterns, ensure_ascii=False, separators=(",", ":"))


def from_text(text: str) -> list[Pattern]:
    def exponent(prefix: str, suffix: str, alternations: list[list[str]]) -> Exponent:
        return Exponent(prefix, suffix, tuple(map(Alternation._make, alternations)))

    return [
        Pattern(name, part, exponent(*lemma), {t: exponent(*e) for t, e in cells.items()}, *rest)
        for name, part, lemma, cells, *rest in json.loads(text)
    ]
