"""What a path's weight means: `TIER * tier + cost`.

The tier puts attested answers before filled ones before guesses, and a guess
from a longer context before one from a shorter. The cost, always below `TIER`,
is a negative log probability. Weights are multiples of `MARGIN`, which float32
adds exactly, so every toolkit finds the same shortest path.
"""

from fst_analogy.records import Source

TIER = 16
MARGIN = 1 / 256
TIER_MARGINS = round(TIER / MARGIN)

ATTESTED, FILLED, INFERRED, GUESSED = range(4)
"""`INFERRED` is for a known lemma's form in a cell that may not exist. Rules take the tiers from
`GUESSED` up."""

BY_PART = 64
"""From this tier up, an analyser's rules are for a word whose part of speech is given."""

BACK_OFF = 8192
"""What our paths weigh more in a back-off archive. Lighter paths are the other analyser's."""

SOURCES: tuple[Source, ...] = ("attested", "filled", "guessed")
