"""Rewrites an equation on Hangul letters as equations on whole syllables.

The rule "after `ㅏ`, replace `다` by `ㅆ어요`" is learnt on letters. A transducer that reads
syllables needs it once for each initial consonant: `가다 : 갔어요`, `타다 : 탔어요` and so on.
Only the syllables that a rule changes are listed like this. One that it merely copies becomes a
single step, which the compiler expands into a small acceptor.

A step such as "any consonant" may stand for an initial, a final, or a letter of another script.
Every such choice is tried, and kept if both the word read and the word written are made of whole
syllables.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

from fst_analogy.equations.equation import (
    CLUSTER,
    CONSONANT,
    COPY,
    DELETE,
    INSERT,
    LETTER,
    OWN_STEM,
    STEM,
    SYLLABLE,
    VOWEL,
    Equation,
)
from fst_analogy.hangul import PLACES, SYLLABLES, to_syllables

MAX_VARIANTS = 2 * len(SYLLABLES)
"""The most equations that one placing of a rule's letters may expand to. A rule that changes
several syllables without naming their letters would need millions, so such a placing is dropped."""

# A letter's place in a syllable is I (initial), V (vowel) or F (final). Any other character has O.
_PLACE_OF = {letter: place for place, letters in PLACES.items() for letter in letters}
_WHOLE = re.compile("(IVF?|O)*")
_BEGUN = re.compile("(IVF?|O)*I?")

# The places that each step may cover. A stem may start and end in the middle of a syllable.
_STRETCHES = [f"{end}O{start}" for end in ("", "F", "V", "VF") for start in ("", "I", "IV")]
_COVERS = {
    CONSONANT: ["I", "F", "O"],
    VOWEL: ["V", "O"],
    LETTER: ["I", "V", "F", "O"],
    CLUSTER: ["", "O", "FO", "OI", "FOI"],
    STEM: ["", "V", *_STRETCHES],
    OWN_STEM: ["", "V", *_STRETCHES],
}


class _Letter(NamedTuple):
    step: str
    place: str
    text: str
    """Empty where the step takes any letter of this place."""


def on_syllables(equation: Equation) -> list[Equation]:
    found: list[Equation] = []
    for letters in _placings(equation.steps, []):
        choices = [_block_steps(block) for block in _blocks(letters)]
        if math.prod(map(len, choices)) <= MAX_VARIANTS:
            found += (_tidied("".join(steps)) for steps in product(*choices))
    return found


def _placings(steps: list[tuple[str, str]], done: list[_Letter]) -> Iterator[list[_Letter]]:
    """Each way to give the letters of the remaining steps their places in syllables."""
    if not _are_syllables(done, _BEGUN if steps else _WHOLE):
        return
    if not steps:
        yield done
        return
    (step, text), *rest = steps
    if step in _COVERS:
        for places in _COVERS[step]:
            # A step that covers no letter is still recorded, so that `_block_steps` can tell
            # whether this placing is redundant.
            empty = [_Letter(step, "", "")]
            yield from _placings(rest, done + ([_Letter(step, p, "") for p in places] or empty))
    else:
        yield from _placings(rest, done + [_Letter(step, _PLACE_OF.get(c, "O"), c) for c in text])


def _sides(letters: list[_Letter]) -> Iterator[str]:
    """The places of the letters that are read, and of those that are written."""
    for without in INSERT, DELETE:
        yield "".join(letter.place for letter in letters if letter.step != without)


def _are_syllables(letters: list[_Letter], pattern: re.Pattern[str]) -> bool:
    return all(map(pattern.fullmatch, _sides(letters)))


def _blocks(letters: list[_Letter]) -> Iterator[tuple[_Letter, ...]]:
    """Cuts the letters wherever a syllable ends both in what is read and in what is written."""
    start = 0
    for end in range(1, len(letters) + 1):
        if _are_syllables(letters[start:end], _WHOLE) and _are_syllables(letters[end:], _WHOLE):
            yield tuple(letters[start:end])
            start = end


@lru_cache(maxsize=4096)
def _block_steps(block: tuple[_Letter, ...]) -> list[str]:
    """The steps for one block, as one string for each choice of the letters that it leaves open."""
    if all(letter.step in (STEM, OWN_STEM, CLUSTER) for letter in block):
        # The stem's own loop copies whole syllables, so any other way to do that is redundant.
        return [block[0].step] if [letter.place for letter in block] == ["O"] else []
    if block[0].place == "O" and not block[0].text:
        return [block[0].step]
    is_open = any(letter.place and not letter.text for letter in block)
    if is_open and not any(letter.step in (DELETE, INSERT) for letter in block):
        return [SYLLABLE + "".join(letter.text or letter.place for letter in block)]
    choices = [letter.text or PLACES.get(letter.place, [""]) for letter in block]
    if math.prod(map(len, choices)) > MAX_VARIANTS:
        return []
    return [_edit(block, chosen) for chosen in product(*choices)]


def _edit(block: tuple[_Letter, ...], chosen: tuple[str, ...]) -> str:
    read, written = (
        to_syllables("".join(c for c, its in zip(chosen, block, strict=True) if its.step != step))
        for step in (INSERT, DELETE)
    )
    return COPY + read if read == written else Equation.of(DELETE + read, INSERT + written)


def _tidied(steps: str) -> Equation:
    """Merges each run of edits into one deletion and one insertion, as in other equations."""
    pieces: list[str] = []
    for is_edit, group in groupby(Equation(steps).steps, lambda step: step[0] in (DELETE, INSERT)):
        run = list(group)
        if is_edit:
            run = [
                (kind, "".join(t for step, t in run if step == kind)) for kind in (DELETE, INSERT)
            ]
        pieces += map("".join, run)
    return Equation.of(*pieces)
