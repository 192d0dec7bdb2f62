"""The guesser's rules: equations read off the filled grid, each tied to a context."""

import math
from collections import defaultdict
from typing import NamedTuple, TypedDict

import numpy as np

from fst_analogy.equations.equation import CLUSTER, DELETE, INSERT, LETTER, STEM, Equation
from fst_analogy.paradigms._rules import Alignments
from fst_analogy.paradigms.arrays import Reals
from fst_analogy.paradigms.entries import Entries


class TreeSettings(TypedDict):
    """Described in tree.hpp. The values were chosen on dev sets, once for all languages."""

    depth: int
    changes: int
    columns: int
    strength: float
    discount: float
    row_worth: float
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
    row_worth=math.inf,
    least_node=0.0,
    least_gain=4.0,
    least_lead=math.inf,
    least_shift=0.35,
    least_runner_up=0.2,
)
ANALYSIS = TreeSettings(
    depth=24,
    changes=32,
    columns=4,
    strength=0.7,
    discount=0.15,
    row_worth=0.5,
    least_node=0.0,
    least_gain=40.0,
    least_lead=0.3,
    least_shift=0.8,
    least_runner_up=0.2,
)

FINER_PRICE = 1.5
"""An alignment with more stretches makes every lookup try more, so it must be shared by so
many more cells."""
SHORTER_STEMS = 1 / 8
"""A row's endings all start at one place in the lemma, but for this share that start earlier."""
ANALYSIS_NODES = 20_000
"""About how finely the analyser may divide the forms, however many they are."""
FORGONE = 0.01
"""An inflection follows each distinct start of a rule through the whole lemma. So the rules of
the rarest starts are dropped, as far as they correct this share of the grid in all."""
CHEAP_STARTS = 32
REGULAR_START = 5.0
"""But so many starts cost little, and one that corrects so many cells is no exception."""
CALIBRATION = {True: 0.85, False: 0.8}
"""By whether a rule inflects. Its share and its cells' confidence count some doubt twice, so
on dev sets it is right about as often as their product raised to this power."""
LAST_RESORT = 0.02
"""The probability of a column's usual affixes on a lemma that looks like no other."""


class Rule(NamedTuple):
    equation: Equation
    column: int
    generality: int
    """0 for a rule that has asked the most questions about a word; the least general wins."""
    place: int
    """Among the rules of one context, from 0."""
    probability: float
    corrections: float = 0
    """The evidence for it that more general rules get wrong."""
    reach: float = 1
    """The share of the words that are in its context."""


def align(vowels: str, lemmas: list[str], width: int, entries: Entries) -> Alignments:
    rows, columns = entries.rows.tolist(), entries.columns.tolist()
    return Alignments(
        vowels,
        lemmas,
        width,
        rows,
        columns,
        entries.forms,
        entries.probabilities.tolist(),
        FINER_PRICE,
    )


def find_equations(alignments: Alignments, entries: Entries) -> list[Equation]:
    """The distinct ones. Each entry gets the number of its own."""
    texts, numbers = alignments.equations(SHORTER_STEMS)
    entries.equations = np.array(numbers[: len(entries.forms)])
    return list(map(Equation, texts))


def inflection_rules(alignments: Alignments, evidence: Reals) -> list[Rule]:
    found = learn_rules(alignments, True, evidence, INFLECTION)
    usual = {rule.column: rule for rule in reversed(found)}
    return _worth_their_loops(found, evidence) + [_last_resort(rule) for rule in usual.values()]


def analysis_rules(alignments: Alignments, evidence: Reals, whole: float = 0) -> list[Rule]:
    """Learnt from form to lemma, so that likely tags and lemma-like endings weigh in.

    Trees that share out the words give the `whole` of their evidence, to share the nodes too.
    """
    settings = ANALYSIS | {"least_node": (whole or float(evidence.sum())) / ANALYSIS_NODES}
    return learn_rules(alignments, False, evidence, settings) if evidence.any() else []


def learn_rules(
    alignments: Alignments, inflect: bool, evidence: Reals, settings: TreeSettings
) -> list[Rule]:
    found = alignments.learn_rules(inflect, evidence.astype(np.float32), settings)
    deepest, power = settings["depth"], CALIBRATION[inflect]
    return [
        Rule(Equation(text), column, deepest - depth, place, p**power, corrections, reach)
        for text, column, depth, place, p, corrections, reach in found
    ]


def _worth_their_loops(rules: list[Rule], evidence: Reals) -> list[Rule]:
    starts = [rule.equation[: rule.equation.find(STEM) + 1] for rule in rules]
    corrections: dict[str, float] = defaultdict(float)
    for start, rule in zip(starts, rules, strict=True):
        corrections[start] += rule.corrections
    rarest = sorted(corrections.keys() - {"", STEM}, key=lambda start: (corrections[start], start))
    rarest = [start for start in rarest[:-CHEAP_STARTS] if corrections[start] < REGULAR_START]
    forgone = np.cumsum([corrections[start] for start in rarest])
    dropped = set(rarest[: np.searchsorted(forgone, FORGONE * evidence.sum())])
    return [rule for start, rule in zip(starts, rules, strict=True) if start not in dropped]


def writing_something(equation: Equation) -> Equation | None:
    """A word is never empty, so a rule that only deletes must copy a letter too."""
    if {step for step, _ in equation.steps} - {DELETE, CLUSTER, STEM}:
        return equation
    return Equation(equation.replace(STEM, LETTER + STEM)) if STEM in equation else None


def _last_resort(usual: Rule) -> Rule:
    """The column's usual affixes, with nothing taken off."""
    head, ending = usual.equation.split_ending()
    equation = Equation.of(INSERT + head.prefix, STEM, INSERT + ending)
    return Rule(
        equation, usual.column, INFLECTION["depth"] + 1, 0, LAST_RESORT ** CALIBRATION[True]
    )
