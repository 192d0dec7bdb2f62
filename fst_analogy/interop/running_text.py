"""Fits an analyser to `lt-proc`, which takes the longest match that it can find in running text."""

import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from fst_analogy.archive.weights import BACK_OFF, GUESSED, TIER
from fst_analogy.interop.symbols import exact
from fst_analogy.transducers.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


def for_running_text(analyser: "Fst", letters: Iterable[str], backs_off: bool) -> "Fst":
    """A guess is one word with a letter in it, or it would swallow the sentence. A number is one
    unknown word. The lexicon's entries stay as they are, spaces and all."""
    pynini = import_pynini()
    lexicon, guesser = _split(analyser, backs_off * BACK_OFF + TIER * GUESSED)
    kinds = {letter: unicodedata.category(letter) for letter in letters}
    letter, other = (
        pynini.string_map(sorted(c for c, kind in kinds.items() if kind.startswith(wanted)))
        for wanted in (("L", "M"), "Nd")
    )
    word = (other.star + letter + (letter | other).star).optimize()
    number = other.plus + (pynini.union(".", ",") + other.plus).plus
    unknown = pynini.cross("", "*") + pynini.accep("", weight=2 * BACK_OFF) + number.optimize()
    return pynini.union(pynini.accep("") + lexicon, word @ guesser.arcsort("ilabel"), unknown)


def _split(fst: "Fst", rules: float) -> tuple["Fst", "Fst"]:
    """The paths lighter than `rules`, and the rest. They part before anything is read."""
    pynini = import_pynini()
    lexicon, guesser = fst.copy(), fst.copy()
    start = guesser.add_state()
    guesser.set_start(start)
    pending, seen = [(fst.start(), 0.0)], {fst.start()}
    while pending:
        state, before = pending.pop()
        lexicon.delete_arcs(state)
        for arc in fst.arcs(state):
            is_idle, weight = not (arc.ilabel or arc.olabel), before + exact(arc.weight)
            if is_idle and weight >= rules:
                guesser.add_arc(start, pynini.Arc(0, 0, weight, arc.nextstate))
                continue
            lexicon.add_arc(state, arc)
            if is_idle and arc.nextstate not in seen:
                seen.add(arc.nextstate)
                pending.append((arc.nextstate, weight))
    return lexicon.connect(), guesser.connect()
