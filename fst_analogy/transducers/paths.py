"""Makes sure that a transducer's paths can be listed before anything tries."""

from typing import TYPE_CHECKING

from fst_analogy.transducers.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


def without_cycles(fst: "Fst") -> "Fst":
    """A copy with only the paths that take no arc of any cycle."""
    pynini = import_pynini()
    fst = fst.copy().connect()
    if not fst.num_states() or fst.properties(pynini.ACYCLIC, True) == pynini.ACYCLIC:
        return fst
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = [(state, arc.nextstate) for state in fst.states() for arc in fst.arcs(state)]
    shape = fst.num_states(), fst.num_states()
    graph = coo_array(([1] * len(ends), tuple(zip(*ends, strict=True))), shape)
    component = connected_components(graph, connection="strong")[1]
    for state in {source for source, target in ends if component[source] == component[target]}:
        kept = [arc for arc in fst.arcs(state) if component[arc.nextstate] != component[state]]
        fst.delete_arcs(state)
        for arc in kept:
            fst.add_arc(state, arc)
    return fst.connect()


def count_paths(fst: "Fst") -> int:
    """Of an acyclic transducer, which this sorts topologically."""
    zero = import_pynini().Weight.zero(fst.weight_type())
    counts = [0] * fst.topsort().num_states()
    for state in reversed(range(len(counts))):
        counts[state] = (fst.final(state) != zero) + sum(
            counts[a.nextstate] for a in fst.arcs(state)
        )
    return counts[fst.start()] if counts else 0
