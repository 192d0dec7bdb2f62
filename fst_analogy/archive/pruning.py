"""Removes from a transducer the answers whose probability is below a threshold.

The path of such an answer cannot simply be deleted, or a more general rule would answer in its
place. So the path keeps its input and its weight, and only its output changes to "no answer". An
analyser then writes the word itself with the tag `<_>`, and an inflector writes nothing.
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
    """Returns a copy that gives "no answer" for the answers below `min_probability`.

    Attested answers always stay. So do the other analyser's answers, if `backs_off` says that this
    is a back-off archive. `analyses` says whether `fst` is an analyser or an inflector.
    """
    pynini = import_pynini()
    theirs, ours = split(fst, BACK_OFF) if backs_off else (pynini.Fst(), fst)
    likely, unlikely = _by_cost(ours, -math.log(min_probability) / MARGIN)
    if analyses:
        unlikely = unlikely.project("input") + pynini.cross("", spell_tags([NO_TAGS]))
    else:
        unlikely = pynini.arcmap(unlikely, map_type="output_epsilon")
    # `_by_cost` makes many equivalent copies of a state. Minimising merges them, once the labels
    # and weights are encoded so that the transducer is an acceptor.
    encoder = pynini.EncodeMapper(fst.arc_type(), encode_labels=True, encode_weights=True)
    halves = [own.encode(encoder).minimize(allow_nondet=True) for own in (likely, unlikely)]
    branches = [theirs, *(own.decode(encoder) for own in halves)]
    return pynini.union(*(pynini.accep("") + own for own in branches)).arcsort("ilabel")


def _by_cost(fst: "Fst", max_cost: float) -> tuple["Fst", "Fst"]:
    """Splits the paths into those that are attested or cost at most `max_cost`, and the others.

    `max_cost` is in units of `MARGIN`. A path's cost is known only at its end, so each state is
    copied for each weight with which a path can reach it. To limit the copies, all the tiers above
    the attested tier are counted as tier 1.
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
