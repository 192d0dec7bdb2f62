"""Finds the clusters of a letter and its combining marks, such as `ɛ̃`, for exports to foma.

foma reads such a cluster in a query as one symbol. A network that has the letter and the mark on
separate arcs never matches that query, so our exports have one symbol for each cluster.
"""

import re
from collections import defaultdict

from fst_analogy.interop.att import Machine

# These are the ranges of `utf8iscombining` in foma's source.
_MARK = "[\u0300-\u036f\u1ab0-\u1abe\u1dc0-\u1dff\u20d0-\u20f0\ufe20-\ufe2d]"
_CLUSTER = re.compile(f".{_MARK}+")
_MAX_MARKS = 6
"""The search gives up on a cluster that has more marks than this, so that it ends even if the
transducer has a loop of marks."""


def is_mark(text: str) -> bool:
    """Whether the text starts with a mark that foma would join to the letter before it."""
    return bool(re.match(_MARK, text))


def clusters_in(text: str) -> list[str]:
    return _CLUSTER.findall(text)


def clusters_of(machine: Machine) -> set[str]:
    """Finds the clusters that a machine with one character per symbol can read or write."""
    found = set[str]()
    for side in machine, machine.inverse():
        arriving = defaultdict(list)
        for source, target, symbol, _, _ in side.arcs:
            arriving[target].append((source, symbol))
        # The search goes backwards from each mark until it meets the letter that bears it.
        pending = [(source, symbol) for source, _, symbol, _, _ in side.arcs if is_mark(symbol)]
        seen = set(pending)
        while pending:
            state, marks = pending.pop()
            found.update([marks] if state == 0 else ())
            for source, symbol in arriving[state]:
                if symbol and not is_mark(symbol):
                    found.update([symbol + marks] if len(symbol) == 1 else ())
                elif len(marks) <= _MAX_MARKS and (step := (source, symbol + marks)) not in seen:
                    seen.add(step)
                    pending.append(step)
    return found
