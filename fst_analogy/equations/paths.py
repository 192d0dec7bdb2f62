"""Finds a transducer's cycles and counts its paths, to check that the paths can be listed."""

from collections import defaultdict
from typing import TYPE_CHECKING

from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


def is_acyclic(fst: "Fst") -> bool:
    acyclic = import_pynini().ACYCLIC
    return not fst.num_states() or bool(fst.properties(acyclic, True) == acyclic)


def cycles(fst: "Fst") -> list[set[int]]:
    """The states of each strongly connected component that contains a cycle."""
    if is_acyclic(fst):
        return []
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = [(state, arc.nextstate) for state in fst.states() for arc in fst.arcs(state)]
    shape = fst.num_states(), fst.num_states()
    graph = coo_array(([1] * len(ends), tuple(zip(*ends, strict=True))), shape)
    component = connected_components(graph, connection="strong")[1].tolist()
    found = defaultdict(set)
    for source, target in ends:
        if component[source] == component[target]:
            found[component[source]].add(source)
    return list(found.values())


def without_cycles(fst: "Fst") -> "Fst":
    """A copy with only the paths that take no arc of any cycle."""
    fst = fst.copy().connect()
    for states in cycles(fst):
        for state in states:
            kept = [arc for arc in fst.arcs(state) if arc.nextstate not in states]
            fst.delete_arcs(state)
            for arc in kept:
                fst.add_arc(state, arc)
    return fst.connect()


def count_paths(fst: "Fst") -> int:
    """Counts the paths of an acyclic transducer. This sorts its states topologically, in place."""
    zero = import_pynini().Weight.zero(fst.weight_type())
    counts = [0] * fst.topsort().num_states()
    for state in reversed(range(len(counts))):
        counts[state] = (fst.final(state) != zero) + sum(
            counts[a.nextstate] for a in fst.arcs(state)
        )
    return counts[fst.start()] if counts else 0
