"""Finds the simple words of an analyser that also accepts compounds of any length."""

from collections import deque
from typing import TYPE_CHECKING

from fst_analogy.equations.paths import cycles, is_acyclic, without_cycles
from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst

_REPEATS = 3
"""If a string can be read this many times in a row from the start state, it is assumed to repeat
without limit."""

Steps = list[dict[int, int]]
"""For each state of a deterministic acceptor, a map from each label to the next state."""


def simple_words(fst: "Fst") -> "Fst":
    """Keeps the paths that take no loop, and the simple words that lie on a compounding loop.

    `cat` counts as a modifier if some word starts with `catcatcat`. Then `catdog` counts as a
    compound if `dog` and `catcatcatdog` are both words in which `dog` is analysed as it is in
    `catdog`. Any word that still passes through a loop once the compounds are removed, such as a
    number, is left out.
    """
    pynini = import_pynini()
    listed = without_cycles(fst)
    if is_acyclic(fst):
        return listed
    pairs = pynini.EncodeMapper("standard", encode_labels=True)
    words = pynini.arcmap(_looping(fst), map_type="rmweight").rmepsilon().encode(pairs).optimize()
    simple = (words - _compounds(words)).optimize()
    for state in set().union(*cycles(simple)):
        simple.delete_arcs(state).set_final(state, pynini.Weight.zero("tropical"))
    return pynini.union(listed, simple.connect().decode(pairs)).connect()


def _looping(fst: "Fst") -> "Fst":
    """Keeps only the states that lie on a cycle, lead to a cycle or follow from a cycle.

    The other states may be most of the analyser, and dropping them makes the later steps cheaper.
    """
    on_cycles = set().union(*cycles(fst))
    after: dict[int, list[int]] = {s: [a.nextstate for a in fst.arcs(s)] for s in fst.states()}
    before: dict[int, list[int]] = {state: [] for state in after}
    for state, targets in after.items():
        for target in targets:
            before[target].append(state)
    kept = _reached(on_cycles, after) | _reached(on_cycles, before)
    others = [state for state in after if state not in kept]
    # Given an empty list, `delete_states` would delete every state.
    return fst.copy().delete_states(others) if others else fst


def _reached(states: set[int], neighbours: dict[int, list[int]]) -> set[int]:
    found, pending = set(states), list(states)
    while pending:
        fresh = set(neighbours[pending.pop()]) - found
        found |= fresh
        pending += fresh
    return found


def _compounds(words: "Fst") -> "Fst":
    """Accepts a modifier followed by a word, if that word may also follow the repeated modifier."""
    pynini = import_pynini()
    steps = [{arc.ilabel: arc.nextstate for arc in words.arcs(state)} for state in words.states()]
    labels = {label for step in steps for label in step}
    joint, size = max(labels, default=0) + 1, len(steps)
    # `joined` has two copies of `words`. The first reads a modifier. An arc with the new label
    # `joint` then leads into the second, at the state reached by repeating that modifier.
    joined = pynini.Fst()
    joined.add_states(2 * size)
    joined.set_start(words.start())
    for state, step in enumerate(steps):
        joined.set_final(size + state, words.final(state))
        for label, target in step.items():
            for copy in 0, size:
                joined.add_arc(copy + state, pynini.Arc(label, label, 0, copy + target))
    for state, repeated in _modifiers(steps, words.start()).items():
        joined.add_arc(state, pynini.Arc(joint, joint, 0, size + repeated))
    anything = pynini.Fst()
    anything.add_states(3)
    anything.set_start(0).set_final(2).add_arc(1, pynini.Arc(joint, joint, 0, 2))
    for label in labels:
        for state in 0, 1:
            anything.add_arc(state, pynini.Arc(label, label, 0, 1))
    compounds = joined.connect() @ (anything + words).arcsort("ilabel")
    return compounds.relabel_pairs([(joint, 0)], [(joint, 0)]).optimize()


def _modifiers(steps: Steps, start: int) -> dict[int, int]:
    """Maps each state in which a modifier ends to the state reached after `_REPEATS` copies of it.

    Only the shortest non-empty string that leads to each state is tried as a modifier.
    """
    shortest: dict[int, tuple[int, ...]] = {start: ()}
    pending, found = deque([start]), {}
    while pending:
        state = pending.popleft()
        for label, target in steps[state].items():
            if target not in shortest:
                shortest[target] = (*shortest[state], label)
                pending.append(target)
            elif target == start and not shortest[start]:
                shortest[start] = (*shortest[state], label)
    for state, modifier in shortest.items():
        end: int | None = state
        for label in modifier * (_REPEATS - 1):
            if (end := steps[end].get(label)) is None:  # type: ignore[index]
                break
        if end is not None and modifier:
            found[state] = end
    return found
