"""Replaces flag diacritics, such as `@U.Case.Nom@`, with plain states and arcs.

Simply reading the flags as epsilons would accept the words that they are meant to block.
"""

import re
from collections import defaultdict

from fst_analogy.errors import LimitError
from fst_analogy.interop.att import Arc, Machine

_FLAG = re.compile(r"@([PNRDCU])\.([^.@]+)(?:\.([^@]*))?@")
_MAX_ARCS = 10_000_000

Settings = frozenset[tuple[str, str, bool]]
"""The features that flags have set so far, as (feature, value, is_positive). `@P.Case.Nom@` gives
`("Case", "Nom", True)`, and the negative `@N.Case.Nom@` gives `("Case", "Nom", False)`."""


def eliminate_flags(machine: Machine) -> Machine:
    """Returns an equivalent machine without flag diacritics.

    Each new state pairs a state of `machine` with the current settings. A setting that no later
    flag tests is forgotten, which keeps the number of states down.
    """
    symbols = machine.symbols(0) | machine.symbols(1)
    flags = {s: found.groups() for s in symbols if (found := _FLAG.fullmatch(s))}
    if not flags:
        return machine
    leaving: dict[int, list[Arc]] = defaultdict(list)
    for arc in machine.arcs:
        leaving[arc[0]].append(arc)
    tested = _tested_later(machine, {s: flag[1] for s, flag in flags.items() if flag[0] in "RDU"})
    result = Machine()
    order: list[tuple[int, Settings]] = [(0, frozenset())]
    numbers = {order[0]: 0}
    for source, (state, before) in enumerate(order):
        if state in machine.finals:
            result.finals[source] = machine.finals[state]
        for _, target, read, written, weight in leaving[state]:
            after: Settings | None = before
            for symbol in dict.fromkeys((read, written)):
                if after is not None and symbol in flags:
                    after = _apply(after, *flags[symbol])
            if after is None:
                continue
            key = target, frozenset(s for s in after if s[0] in tested[target])
            if numbers.setdefault(key, len(order)) == len(order):
                order.append(key)
            labels = read * (read not in flags), written * (written not in flags)
            result.arcs.append((source, numbers[key], *labels, weight))
        if len(result.arcs) > _MAX_ARCS:
            raise LimitError(
                f"without its flag diacritics the analyser has over {_MAX_ARCS:,} arcs"
            )
    return result


def _apply(settings: Settings, operator: str, feature: str, value: str | None) -> Settings | None:
    """The settings after a flag, or None if it blocks the path."""
    current = next((s for s in settings if s[0] == feature), None)
    if operator in "RD":
        holds = current is not None if value is None else current == (feature, value, True)
        return settings if holds == (operator == "R") else None
    if operator == "U" and current is not None and (current[1] == value) != current[2]:
        return None
    others = frozenset(s for s in settings if s[0] != feature)
    return others if operator == "C" else others | {(feature, value or "", operator != "N")}


def _tested_later(machine: Machine, tests: dict[str, str]) -> dict[int, set[str]]:
    """For each state, the features that some path from it tests."""
    entering: dict[int, list[int]] = defaultdict(list)
    pending = []
    for source, target, read, written, _ in machine.arcs:
        entering[target].append(source)
        pending += [(source, tests[symbol]) for symbol in (read, written) if symbol in tests]
    tested: dict[int, set[str]] = defaultdict(set)
    while pending:
        state, feature = pending.pop()
        if feature not in tested[state]:
            tested[state].add(feature)
            pending += [(source, feature) for source in entering[state]]
    return tested
