"""Scales a transducer's weights into a range that suits another grammar."""

import math
from typing import TYPE_CHECKING

from fst_analogy.archive.weights import MARGIN
from fst_analogy.errors import InputError
from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst

_PRECISION = 2**-22
"""Two float32 sums stay distinct if they differ by at least this fraction of their size."""


def rescaled(fst: "Fst", low: float, high: float) -> "Fst":
    """Returns a copy whose paths keep their order, and weigh at least `low` and less than `high`.

    The scale is a power of two, so that the weights still add up exactly.
    """
    if not (math.isfinite(low) and math.isfinite(high) and low < high):
        raise InputError(f"a range of weights must be two rising numbers, not {low} and {high}")
    pynini = import_pynini()
    if fst.properties(pynini.WEIGHTED_CYCLES, True) == pynini.WEIGHTED_CYCLES:
        raise InputError("no range can hold these weights, as your analyser has a weighted loop")
    # In the tropical semiring, inverting negates a weight and a power multiplies it. The heaviest
    # path is the shortest one under negated weights, and it is finite as no loop has a weight.
    negated = pynini.arcmap(fst, map_type="invert")
    heaviest = -float(pynini.shortestdistance(negated, reverse=True)[negated.start()])
    scale = 2.0 ** math.floor(math.log2((high - low) / (heaviest + 1)))
    if MARGIN * scale < _PRECISION * max(abs(low), abs(high)):
        raise InputError(
            f"the weights from {low} to {high} are too close to keep the answers in order; "
            f"give a wider range, or one nearer to 0"
        )
    scaled = pynini.arcmap(fst, map_type="power", power=scale)
    return (pynini.accep("", weight=low) + scaled).arcsort("ilabel")
