"""Takes a transducer apart again into its lexicon and its guesser."""

from typing import TYPE_CHECKING

from fst_analogy.openfst import exact, import_pynini

if TYPE_CHECKING:
    from pynini import Fst


def split(fst: "Fst", bound: float) -> tuple["Fst", "Fst"]:
    """Splits a union into the branches whose entry weight is below `bound`, and all the others.

    The branches separate before any symbol is read or written, so only the epsilon arcs from the
    start state have to be followed. A branch's entry weight is the sum along those arcs.
    """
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
            if is_idle and weight >= bound:
                guesser.add_arc(start, pynini.Arc(0, 0, weight, arc.nextstate))
                continue
            lexicon.add_arc(state, arc)
            if is_idle and arc.nextstate not in seen:
                seen.add(arc.nextstate)
                pending.append((arc.nextstate, weight))
    return lexicon.connect(), guesser.connect()
