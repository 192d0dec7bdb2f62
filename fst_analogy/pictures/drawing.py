"""Draws an equation's transducer, with characters on its arcs where the FST has bytes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fst_analogy.equations.pairs import equation
from fst_analogy.errors import InputError, MissingDependencyError
from fst_analogy.extras import import_extra
from fst_analogy.formats.files.saving import save
from fst_analogy.labels import unescape
from fst_analogy.records import StrPath

if TYPE_CHECKING:
    from graphviz import Digraph
    from pynini import Fst

_FORMATS = ("svg", "png", "pdf", "dot")


class _Edge(NamedTuple):
    target: int
    read: bytes | None
    """None for an edge that copies any one character."""
    written: bytes
    weight: float


def draw_equation(
    a: str, b: str, path: StrPath | None = None, overwrite: bool = False
) -> "Digraph":
    """The graph of `equation(a, b)`, which Jupyter shows. With `path`, it is also written.

    A bold Σ copies any character, `x:y` reads `x` and writes `y`, and `/n` is a weight.
    """
    graphviz = import_extra("graphviz")
    fst = equation(a, b).connect()
    font = {"fontname": "sans-serif", "fontsize": "12"}
    graph = graphviz.Digraph(
        graph_attr={"rankdir": "LR", "label": _literal(f"{a} : {b}"), **font},
        node_attr={"shape": "circle", "margin": "0", "width": "0.35", **font},
        edge_attr={"arrowsize": "0.7", **font},
    )
    edges = _edges(fst)
    names = {state: str(number) for number, state in enumerate(edges)}
    for state, name in names.items():
        final = float(fst.final(state))
        style = {"style": "bold"} if state == fst.start() else {}
        if final < float("inf"):
            style |= {"shape": "doublecircle", "label": name + _weight(final)}
        graph.node(name, **style)
        for target, read, written, weight in edges[state]:
            if read is None:
                blue = {"color": "#1565c0", "fontcolor": "#1565c0"}
                graph.edge(name, names[target], f"<<b>Σ</b>{_weight(weight)}>", **blue)
            else:
                label = f"{_side(read)}:{_side(written)}{_weight(weight)}"
                graph.edge(name, names[target], _literal(label))
    if path is not None:
        _write(graph, Path(path), overwrite)
    return graph


def _write(graph: "Digraph", path: Path, overwrite: bool) -> None:
    form = path.suffix[1:].lower()
    if form not in _FORMATS:
        raise InputError(f"{path} must end in one of {', '.join('.' + f for f in _FORMATS)}")
    try:
        save(path, graph.source.encode() if form == "dot" else graph.pipe(form), overwrite)
    except import_extra("graphviz").ExecutableNotFound:
        raise MissingDependencyError(
            "this needs Graphviz's `dot` program; install graphviz, or write a .dot file"
        ) from None


def _literal(text: str) -> Any:
    """Escapes text, as Graphviz would interpret backslashes, angle brackets and HTML entities."""
    return import_extra("graphviz").escape(text.replace("&", "&amp;"))


def _weight(weight: float) -> str:
    return f"/{weight:g}" if weight else ""


def _side(labels: bytes) -> str:
    """Formats the input or the output of an edge.

    Text is quoted so that it cannot be mistaken for ε or Σ. The left-to-right marks keep the input
    on the left of the output, even in a right-to-left script.
    """
    text = unescape(labels.decode(errors="backslashreplace"))
    return f"\u200e‘{text}’\u200e" if text else "ε"


def _edges(fst: "Fst") -> dict[int, list[_Edge]]:
    """The edges of each state, in breadth-first order. A chain of literal arcs becomes one edge."""
    plain = {state: list(_arcs(fst, state)) for state in fst.states()}
    entries = Counter(edge.target for edges in plain.values() for edge in edges)

    def extend(edge: _Edge) -> Iterator[_Edge]:
        onward = plain[edge.target]
        is_link = entries[edge.target] == len(onward) == 1 and onward[0].read is not None
        is_link = is_link and float(fst.final(edge.target)) == float("inf")
        if edge.read is None or not (is_link or _splits_character(edge.read, edge.written)):
            yield edge
            return
        for target, read, written, weight in onward:
            if read is not None:
                yield from extend(
                    _Edge(target, edge.read + read, edge.written + written, edge.weight + weight)
                )

    edges: dict[int, list[_Edge]] = {}
    queue = [fst.start()]
    for state in queue:
        if state not in edges:
            edges[state] = [whole for edge in plain[state] for whole in extend(edge)]
            queue += [edge.target for edge in edges[state]]
    return edges


def _splits_character(*sides: bytes) -> bool:
    return any(side.decode(errors="ignore").encode() != side for side in sides)


def _arcs(fst: "Fst", state: int) -> Iterator[_Edge]:
    """The arcs of a state as edges, with the arcs that copy any character merged into one edge.

    Such arcs form a fan, a set of parallel arcs, for each length of a character in UTF-8. The fan
    for one-byte characters becomes the edge, and the other fans are left out.
    """
    fans: dict[tuple[int, float], set[int]] = defaultdict(set)
    for arc in fst.arcs(state):
        if arc.ilabel == arc.olabel != 0:
            fans[arc.nextstate, float(arc.weight)].add(arc.ilabel)
        else:
            read, written = (bytes([label]).strip(b"\0") for label in (arc.ilabel, arc.olabel))
            yield _Edge(arc.nextstate, read, written, float(arc.weight))
    for (target, weight), labels in fans.items():
        if len(labels) < 4:
            yield from (_Edge(target, bytes([x]), bytes([x]), weight) for x in sorted(labels))
        elif min(labels) < 0x80:
            yield _Edge(target, None, b"", weight)
