"""Which spellings of a typed word are looked up, and how likely each one is.

All of this is data for the kernel, which ranks the answers in these steps:

1. It looks the word up in the lexicon, in each case that the plan for its shape lists.
2. If that finds nothing, it walks the lexicon for the words that differ only in capitals, marks
   and invisible characters. `odds_of` says which of those are the same word, and which may be.
3. If it still lacks answers, it takes those that the lexicon itself doubts, and then asks the rules
   about each spelling that the plan guesses from. These guesses together have odds of 1, beside
   the odds of the words that step 2 was unsure of.

A *mark* is a diacritic. A *column* is one of the table's tag sets. An answer is *attested* if the
table gave it, and not analogy.
"""

import math
from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

from fst_analogy.archive.manifest import Manifest
from fst_analogy.labels import spell_tags
from fst_analogy.tags.sets import parse_tags

SURE = math.inf
"""These odds leave nothing for any other spelling."""
LIKELY, POSSIBLE = 0.7 / 0.3, 0.3 / 0.7
"""The odds that a query means a word of the table from which it differs in marks or capitals."""
BARELY_AHEAD = 1.1
"""The odds of an attested word that would otherwise be only possible."""
ACRONYM = 0.25
"""The odds that a lemma in capitals takes its affixes in lower case, as `GPUs` does."""
NAME_BESIDE_TABLE, NAME_BESIDE_CORPUS = 8.0, 200.0
"""The odds that an unknown word with a capital is a name. They are higher in an archive that was
learnt from a corpus, as that knows most ordinary words."""
LONG_NAME = 0.01
"""The odds that a word in capitals is a name, if it is too long for an acronym."""
LONGEST_ACRONYM = 5
ODDS_PER_LETTER = 5.0
"""A guess gains this factor for each letter that its rule cuts off, because a name seldom has a
long ending by chance."""


class Shape(IntEnum):
    PLAIN = 0
    INNER_CAPITALS = 1  # iPad
    CAPITALISED = 2  # Paris
    MIXED = 3  # McFly
    ACRONYM = 4  # GPU
    CAPITALS = 5  # BAILAMOS
    NUMBER = 6
    SYMBOL = 7
    ADDRESS = 8


class Case(IntEnum):
    AS_TYPED = 0
    LOWER_FIRST = 1
    LOWER = 2
    TITLE = 3
    LEFT_ALONE = 4
    """The word is its own lemma. This is offered only after a guess that has answers."""


class Difference:
    """The bits that say how a typed word differs from a similar word of the table."""

    LACKS_CAPITAL = 1
    LACKS_MARK = 2
    LACKS_TYPED_MARK = 4
    """The typed word lacks a mark in one place, and has the same mark in another."""
    ADDS_MARK = 8
    ADDS_FOREIGN_MARK = 16
    """It has a mark that no word of the table has, such as a stress mark."""
    IS_NAME = 32
    """The table's word starts with a capital."""
    IS_ATTESTED = 64
    COMBINATIONS = 128


class Guess(NamedTuple):
    spelling: Case
    odds: float = 1.0
    capitalises: bool = False
    """Whether each answer gets a capital."""
    columns: Collection[bytes] | None = None
    """If these are given, the guess counts only if its best answer is in one of these columns."""


class Plan(NamedTuple):
    spellings: tuple[Case, ...]
    guesses: tuple[Guess, ...]
    walks: bool = True
    """Whether step 2 is taken."""
    merges: bool = False
    """Whether all the spellings that the lexicon has are answered, or only the first."""
    restores_capital: bool = False
    """Whether a known answer gets back the first capital that was taken from the query."""
    capitalised: Collection[bytes] = ()
    """A guess from another case gives its lemma a capital if it is in one of these columns."""
    odds_per_letter: float = 1.0
    is_own_lemma: bool = False
    """Whether a word with no reading is its own lemma."""


_AS_TYPED = Guess(Case.AS_TYPED)
_IN_CAPITALS = Shape.ACRONYM, Shape.CAPITALS
_ODDITIES = {Shape.NUMBER: "number", Shape.SYMBOL: "symbol", Shape.ADDRESS: "address"}
_SPELLINGS: dict[Shape, tuple[Case, ...]] = dict.fromkeys(Shape, (Case.AS_TYPED,)) | {
    Shape.CAPITALISED: (Case.AS_TYPED, Case.LOWER_FIRST),
    Shape.MIXED: (Case.AS_TYPED, Case.LOWER_FIRST, Case.LOWER),
    **dict.fromkeys(_IN_CAPITALS, (Case.AS_TYPED, Case.TITLE, Case.LOWER)),
}

EXACT = Plan((Case.AS_TYPED,), (_AS_TYPED,), walks=False)
"""This asks the transducer about one spelling alone."""
IN_EITHER_CASE = Plan((Case.AS_TYPED, Case.LOWER), (), walks=False)
"""Cutting asks about every `word,` of a text, so it skips the walk and the rules."""


def odds_of(differences: int, is_corpus: bool, is_analysis: bool) -> float:
    """The odds that a query means a word of the table from which it differs in these ways."""
    lacks, adds = differences & Difference.LACKS_MARK, differences & Difference.ADDS_MARK
    if not differences & ~(Difference.IS_NAME | Difference.IS_ATTESTED):
        return SURE
    if lacks and adds:
        return 0
    # Whoever types a kind of mark elsewhere in the word probably meant the difference.
    is_meant = adds or differences & Difference.LACKS_TYPED_MARK
    if is_corpus and is_analysis:
        # A corpus spells as text does, and is full of names that look like other words.
        return POSSIBLE if is_meant or differences & Difference.IS_NAME else LIKELY
    if is_meant:
        return BARELY_AHEAD if is_analysis and differences & Difference.IS_ATTESTED else POSSIBLE
    return LIKELY


def inflection_plans(is_capitalised: bool, keeps_capital: bool) -> list[Plan]:
    """The plans for one column.

    `is_capitalised` says that its lemmas mostly have a capital, as German nouns do. `keeps_capital`
    says that its rules were learnt from lemmas with capitals, and so can be given one.
    """
    lowered = _AS_TYPED if keeps_capital else Guess(Case.LOWER_FIRST, capitalises=True)
    in_own_case = Guess(Case.TITLE if is_capitalised else Case.LOWER)
    guesses: dict[Shape, tuple[Guess, ...]] = {
        **dict.fromkeys([Shape.CAPITALISED, Shape.MIXED], (lowered,)),
        **dict.fromkeys(_IN_CAPITALS, (in_own_case, Guess(Case.AS_TYPED, ACRONYM))),
    }
    return [
        Plan(_SPELLINGS[shape], guesses.get(shape, (_AS_TYPED,)), restores_capital=True)
        for shape in Shape
    ]


def analysis_plans(manifest: Manifest, has_tags: bool) -> list[Plan]:
    """`has_tags` says whether the caller knows some of the word's tags."""
    casing = manifest.casing
    capitalised = _labels(casing.capitalised)
    have_capitals = capitalised | _labels(casing.inner_capitals)
    name = NAME_BESIDE_CORPUS if manifest.is_corpus else NAME_BESIDE_TABLE

    def alone(odds: float) -> Guess:
        """Under known tags, a word is left alone only if that column's lemmas have capitals."""
        return Guess(Case.LEFT_ALONE, odds, columns=capitalised if has_tags else None)

    # Rules are learnt from the table's words, which seldom have capitals.
    lowered = Guess(Case.LOWER_FIRST, capitalises=not manifest.is_corpus)
    for_title: tuple[Guess, ...] = lowered, alone(SURE if has_tags else name)
    mixed = for_title
    if have_capitals and not manifest.is_corpus:
        mixed = for_title = Guess(Case.AS_TYPED, SURE, columns=have_capitals), *for_title
    elif have_capitals:
        # A corpus has rules of its own for names.
        mixed = Guess(Case.AS_TYPED, SURE), *for_title
        as_name = Guess(Case.AS_TYPED, SURE, columns=capitalised)
        for_title = (as_name, lowered) if has_tags else (Guess(Case.AS_TYPED, name), lowered)
    guesses: dict[Shape, tuple[Guess, ...]] = {
        Shape.CAPITALISED: for_title,
        Shape.MIXED: mixed,
        Shape.ACRONYM: (Guess(Case.LOWER), alone(name)),
        Shape.CAPITALS: (Guess(Case.LOWER), alone(LONG_NAME)),
        # Rules say nothing of numbers, symbols or addresses, unless the table has some.
        **{shape: () for shape, kind in _ODDITIES.items() if kind not in manifest.oddities},
    }
    return [
        Plan(
            _SPELLINGS[shape],
            guesses.get(shape, (_AS_TYPED,)),
            merges=True,
            capitalised=capitalised if len(_SPELLINGS[shape]) > 1 else (),
            odds_per_letter=ODDS_PER_LETTER,
            is_own_lemma=shape in _ODDITIES,
        )
        for shape in Shape
    ]


def _labels(columns: list[str]) -> set[bytes]:
    return {spell_tags(parse_tags(column)).encode() for column in columns}
