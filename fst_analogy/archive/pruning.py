"""Takes the answers below a least probability out of a transducer.

Such a path cannot simply be deleted, or a more general rule would answer in its place. So it keeps
its input and its weight, and says "no answer" as the transducer already does elsewhere: an analyser
leaves the word alone, and an inflector writes nothing.
"""

import math
from typing import TYPE_CHECKING

from fst_analogy.archive.halves import split
from fst_analogy.archive.weights import BACK_OFF, MARGIN, TIER_MARGINS
from fst_analogy.labels import spell_tags
from fst_analogy.openfst import exact, import_pynini
from fst_analogy.tags.sets import NO_TAGS

if TYPE_CHECKING:
    from pynini import Fst


def pruned(fst: "Fst", min_probability: float, analyses: bool, backs_off: bool) -> "Fst":
    """Attested answers stay, and so do those of the other analyser in a back-off archive."""
    pynini = import_pynini()
    theirs, ours = split(fst, BACK_OFF) if backs_off else (pynini.Fst(), fst)
    likely, unlikely = _by_cost(ours, -math.log(min_probability) / MARGIN)
    if analyses:
        unlikely = unlikely.project("input") + pynini.cross("", spell_tags([NO_TAGS]))
    else:
        unlikely = pynini.arcmap(unlikely, map_type="output_epsilon")
    # Many copies of a state turn out to be alike. Minimising finds them, as an acceptor.
    encoder = pynini.EncodeMapper(fst.arc_type(), encode_labels=True, encode_weights=True)
    halves = [own.encode(encoder).minimize(allow_nondet=True) for own in (likely, unlikely)]
    branches = [theirs, *(own.decode(encoder) for own in halves)]
    return pynini.union(*(pynini.accep("") + own for own in branches)).arcsort("ilabel")


def _by_cost(fst: "Fst", max_cost: float) -> tuple["Fst", "Fst"]:
    """The paths that are attested or cost at most this many margins, and all the others.

    Each state is copied for each weight that a path can have on reaching it. Only the cost within
    a tier matters, and whether that tier is the first.
    """
    pynini = import_pynini()
    likely = pynini.Fst()
    if not fst.num_states():
        return likely, likely.copy()

    def plus(weight: int, more: object) -> int:
        total = (weight + round(exact(more) / MARGIN)) % round(BACK_OFF / MARGIN)
        return min(total, TIER_MARGINS + total % TIER_MARGINS)

    numbers = {(fst.start(), 0): likely.add_state()}
    pending, finals, never = list(numbers), [], pynini.Weight.zero(fst.weight_type())
    while pending:
        state, weight = place = pending.pop()
        if (final := fst.final(state)) != never:
            finals.append((numbers[place], final, plus(weight, final) - TIER_MARGINS <= max_cost))
        for arc in fst.arcs(state):
            if (target := (arc.nextstate, plus(weight, arc.weight))) not in numbers:
                numbers[target] = likely.add_state()
                pending.append(target)
            arc.nextstate = numbers[target]
            likely.add_arc(numbers[place], arc)
    unlikely = likely.set_start(0).copy()
    for state, final, is_likely in finals:
        (likely if is_likely else unlikely).set_final(state, final)
    return likely.connect(), unlikely.connect()
