"""Learns rules for unknown words, as decision trees over the letters at a word's two ends.

Each node of a tree asks one more thing about a word, and states rules only where its words differ
from what the nodes above it predict. The deepest rule that applies wins. `tree.hpp` grows them.
"""

import math
from collections import defaultdict
from typing import NamedTuple, TypedDict

import numpy as np

from fst_analogy.equations.equation import INSERT, STEM, Equation
from fst_analogy.filling.arrays import Reals, places_in_runs
from fst_analogy.grammar import costs
from fst_analogy.grammar._trees import Alignments


class TreeSettings(TypedDict):
    """`tree.hpp` explains each field. The values were chosen on dev sets, for all languages."""

    max_depth: int
    max_changes: int
    max_columns: int
    prior_strength: float
    discount: float
    max_row_weight: float
    min_node_weight: float
    min_gain: float
    min_prefix_lead: float
    min_cost_shift: float
    min_runner_up: float


INFLECTION = TreeSettings(
    max_depth=12,
    max_changes=6,
    max_columns=1,
    prior_strength=0.4,
    discount=0.15,
    max_row_weight=math.inf,
    min_node_weight=0.25,
    min_gain=4.0,
    min_prefix_lead=math.inf,
    min_cost_shift=0.7,
    min_runner_up=0.2,
)
ANALYSIS = TreeSettings(
    max_depth=24,
    max_changes=32,
    max_columns=4,
    prior_strength=0.7,
    discount=0.15,
    max_row_weight=0.5,
    min_node_weight=0.0,
    min_gain=40.0,
    min_prefix_lead=0.3,
    min_cost_shift=0.8,
    min_runner_up=0.2,
)

MAX_ANALYSIS_NODES = 20_000
"""The analyser's trees have about this many leaves at most, however many forms there are."""
INFLECTION_CALIBRATION, ANALYSIS_CALIBRATION = 0.85, 0.8
"""A rule's raw probability counts some doubt twice: as its share of the node, and as the confidence
of its cells. On dev sets it is right about as often as that probability raised to this power."""
LAST_RESORT_PROBABILITY = 0.036
"""The probability that a lemma which looks like no other takes its column's usual affixes."""
FREE_STARTS, MIN_START_CORRECTIONS, MAX_FORGONE = 32, 5.0, 0.01
"""Inflecting a word must follow each different start of a rule through the whole lemma. So beyond
the `FREE_STARTS` most useful starts, those that correct fewer than `MIN_START_CORRECTIONS` cells
are dropped, as long as all that they correct is at most `MAX_FORGONE` of the grid."""


class Draft(NamedTuple):
    """A rule that does not have its place in the grammar's list yet."""

    equation: Equation
    column: int
    generality: float
    """Of two rules of one kind that both apply, the less general one wins."""
    cost: int
    corrections: float = 0
    """How much evidence for it the more general rules get wrong."""
    reach: float = 0
    """The share of the words that are in its context."""
    place: int = 0
    """0 for the first rule of a tree's node, 1 for the next, and so on."""


def inflection_rules(alignments: Alignments, evidence: Reals) -> list[Draft]:
    """One tree for each column, and a last resort that makes sure of an answer."""
    rules = grow(alignments, True, evidence, INFLECTION)
    roots = {rule.column: rule for rule in reversed(rules)}
    return _without_rare_starts(rules, evidence) + [_last_resort(r) for r in roots.values()]


def analysis_rules(alignments: Alignments, evidence: Reals, total: float = 0) -> list[Draft]:
    """One tree over all forms. It is learnt from form to lemma, so that common tags weigh more.

    Trees that divide the words among them pass the `total` of all their evidence, so that they
    also divide the nodes.
    """
    settings = ANALYSIS | {"min_node_weight": (total or float(evidence.sum())) / MAX_ANALYSIS_NODES}
    return grow(alignments, False, evidence, settings) if evidence.any() else []


def grow(
    alignments: Alignments, inflects: bool, evidence: Reals, settings: TreeSettings
) -> list[Draft]:
    """`evidence` says how much each aligned entry counts. One with 0 is left out."""
    found = alignments.learn_rules(inflects, evidence.astype(np.float32), settings)
    if not found:
        return []
    texts, columns, depths, places, probabilities, corrections, reaches = zip(*found, strict=True)
    power = INFLECTION_CALIBRATION if inflects else ANALYSIS_CALIBRATION
    rounded = costs.rounded_costs(np.array(probabilities) ** power)
    rising = costs.strictly_rising(rounded, places_in_runs(np.array(places) == 0)).tolist()
    generalities = (settings["max_depth"] - depth for depth in depths)
    fields = map(Equation, texts), columns, generalities, rising, corrections, reaches, places
    return list(map(Draft, *fields))


def _without_rare_starts(rules: list[Draft], evidence: Reals) -> list[Draft]:
    starts = [rule.equation[: rule.equation.find(STEM) + 1] for rule in rules]
    corrections: dict[str, float] = defaultdict(float)
    for start, rule in zip(starts, rules, strict=True):
        corrections[start] += rule.corrections
    rarest = sorted(corrections.keys() - {"", STEM}, key=lambda start: (corrections[start], start))
    rarest = [
        start for start in rarest[:-FREE_STARTS] if corrections[start] < MIN_START_CORRECTIONS
    ]
    forgone = np.cumsum([corrections[start] for start in rarest])
    dropped = set(rarest[: np.searchsorted(forgone, MAX_FORGONE * evidence.sum())])
    return [rule for start, rule in zip(starts, rules, strict=True) if start not in dropped]


def _last_resort(usual: Draft) -> Draft:
    """Adds the column's usual affixes to any lemma, and takes nothing off."""
    head, ending = usual.equation.split_ending()
    equation = Equation.of(INSERT + head.prefix, STEM, INSERT + ending)
    cost = costs.cost_of(LAST_RESORT_PROBABILITY)
    return Draft(equation, usual.column, INFLECTION["max_depth"] + 1, cost, reach=1)
