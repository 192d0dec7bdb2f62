"""The guesser: equation transducers read off the filled grid, each tied to a context."""

from typing import TypedDict

import numpy as np

from fst_analogy.archive.weights import ATTESTED, GUESSED
from fst_analogy.compiler import weighing
from fst_analogy.compiler._builder import Kernel
from fst_analogy.compiler.entries import Entries, Reals

Branch = tuple[int, int]
"""A state, and the weight of the arc from the start state to it."""


class TreeSettings(TypedDict):
    """Described in tree.hpp. The values were chosen on dev sets, once for all languages."""

    depth: int
    changes: int
    columns: int
    strength: float
    discount: float
    least_node: float
    least_gain: float
    least_shift: float
    least_runner_up: float


INFLECTION = TreeSettings(
    depth=12,
    changes=6,
    columns=1,
    strength=0.4,
    discount=0.15,
    least_node=0.0,
    least_gain=4.0,
    least_shift=0.35,
    least_runner_up=0.2,
)
ANALYSIS = TreeSettings(
    depth=24,
    changes=16,
    columns=4,
    strength=0.7,
    discount=0.15,
    least_node=0.0,
    least_gain=30.0,
    least_shift=0.8,
    least_runner_up=0.2,
)

FILLED_WEIGHT = 1.0
"""A filled cell partly repeats its donors, so it counts for less than an attested one."""
ANALYSIS_NODES = 20_000


def _evidence(entries: Entries) -> Reals:
    return np.where(entries.tiers == ATTESTED, 1.0, FILLED_WEIGHT * entries.probabilities)


def inflection_guesser(kernel: Kernel, entries: Entries) -> Branch:
    return _guesser(kernel, True, _evidence(entries), INFLECTION)


def analysis_guesser(kernel: Kernel, entries: Entries, priors: Reals) -> Branch:
    """Learnt from form to lemma, so that likely tags and lemma-like endings weigh in."""
    evidence = _evidence(entries) * priors
    least_node = max(ANALYSIS["least_node"], float(evidence.sum()) / ANALYSIS_NODES)
    return _guesser(kernel, False, evidence, ANALYSIS | {"least_node": least_node})


def _guesser(kernel: Kernel, inflect: bool, evidence: Reals, settings: TreeSettings) -> Branch:
    guesses = kernel.learn_guesses(inflect, evidence.tolist(), settings)
    depths, places, probabilities = map(np.array, zip(*guesses, strict=True))
    tiers = GUESSED + settings["depth"] - depths
    weights = weighing.weights(tiers, weighing.costs(probabilities), places)
    return kernel.guesser(inflect, weights.tolist())
