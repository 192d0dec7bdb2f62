"""Fits an analyser to `lt-proc`, which takes the longest match that it can find in running text."""

import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from fst_analogy.archive.halves import split
from fst_analogy.archive.weights import BACK_OFF, GUESSED, TIER
from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


def for_running_text(analyser: "Fst", letters: Iterable[str], backs_off: bool) -> "Fst":
    """Restricts the guesser to single words, so that a guess cannot swallow a whole sentence.

    A guessed word has only letters and digits, and at least one letter. A number such as `3.14`
    gets the analysis `*3.14`, so that it stays one unknown word. The lexicon's entries are
    unchanged, even those with spaces.
    """
    pynini = import_pynini()
    lexicon, guesser = split(analyser, backs_off * BACK_OFF + TIER * GUESSED)
    kinds = {letter: unicodedata.category(letter) for letter in letters}
    letter, other = (
        pynini.string_map(sorted(c for c, kind in kinds.items() if kind.startswith(wanted)))
        for wanted in (("L", "M"), "Nd")
    )
    word = (other.star + letter + (letter | other).star).optimize()
    number = other.plus + (pynini.union(".", ",") + other.plus).plus
    unknown = pynini.cross("", "*") + pynini.accep("", weight=2 * BACK_OFF) + number.optimize()
    return pynini.union(pynini.accep("") + lexicon, word @ guesser.arcsort("ilabel"), unknown)
