"""The guesser: equation transducers read off the filled grid, each tied to a context."""

import math
from typing import TypedDict

import numpy as np

from fst_analogy.archive.weights import GUESSED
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
    least_lead: float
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
    least_lead=math.inf,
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
    least_lead=0.3,
    least_shift=0.8,
    least_runner_up=0.2,
)

_ANALYSIS_NODES = 20_000
"""About how finely the analyser may divide the forms, however many they are."""

_CALIBRATION = {True: 0.85, False: 0.8}
"""By whether a rule inflects. Its share and its cells' confidence count some doubt twice, so
on dev sets it is right about as often as their product raised to this power."""


def inflection_guesser(kernel: Kernel, entries: Entries) -> Branch:
    return _guesser(kernel, True, entries.probabilities, INFLECTION)


def analysis_guesser(kernel: Kernel, entries: Entries, priors: Reals) -> Branch:
    """Learnt from form to lemma, so that likely tags and lemma-like endings weigh in."""
    evidence = entries.probabilities * priors
    least_node = float(evidence.sum()) / _ANALYSIS_NODES
    return _guesser(kernel, False, evidence, ANALYSIS | {"least_node": least_node})


def _guesser(kernel: Kernel, inflect: bool, evidence: Reals, settings: TreeSettings) -> Branch:
    guesses = kernel.learn_guesses(inflect, evidence.tolist(), settings)
    depths, places, probabilities = map(np.array, zip(*guesses, strict=True))
    tiers = GUESSED + settings["depth"] - depths
    weights = weighing.weights(
        tiers, weighing.costs(probabilities ** _CALIBRATION[inflect]), places
    )
    return kernel.guesser(inflect, weights.tolist())
