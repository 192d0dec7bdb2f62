"""Defines what a path's weight means: it is `TIER * tier + cost`.

The tier ranks attested answers first, then filled answers, then guesses. Among guesses, a rule with
a longer context has a lower tier. The cost is a negative log probability, and is always below
`TIER`. For example, a filled form with probability 0.5 weighs about 16 + 0.69.

Weights are multiples of `MARGIN`, which float32 adds exactly, so every toolkit finds the same
shortest path.
"""

from fst_analogy.records import Source

TIER = 16
MARGIN = 1 / 256
TIER_MARGINS = round(TIER / MARGIN)

ATTESTED, FILLED, INFERRED, GUESSED = range(4)
"""The first four tiers. `INFERRED` is for a known lemma's form in a cell that may not exist. The
guesser's rules take the tiers from `GUESSED` up."""

BY_PART = 64
"""An analyser's rules from this tier up are for a word whose part of speech the caller gives."""

BACK_OFF = 8192
"""The weight that is added to each of our paths in a back-off archive. Any path that weighs less
than this belongs to the other analyser."""

SOURCES: tuple[Source, ...] = ("attested", "filled", "guessed")
