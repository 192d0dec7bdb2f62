"""One branch of an inflector or an analyser: how its paths are collected and compiled.

Every path has a head, which deals with the stem, and then an ending, which deals with the suffix
and the tags. Many heads may share one list of endings, which is called their tail.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz.distance import Prefix

from fst_analogy.archive.weights import MARGIN
from fst_analogy.equations.equation import DELETE, INSERT, Alphabet
from fst_analogy.equations.transducer import Continuation, Head, compile_equations
from fst_analogy.labels import escape
from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


class Ending(NamedTuple):
    """An inflector writes the suffix and reads the column's tags. An analyser does the reverse."""

    column: int
    suffix: str
    weight: int


class Branch(NamedTuple):
    fst: "Fst"
    min_weight: float
    """The weight of its lightest head, which has been taken off all the paths of `fst`."""

    def restricted_to(self, inputs: "Fst") -> "Branch":
        return self._replace(fst=inputs @ self.fst.arcsort("ilabel"))


def union(branches: Iterable[Branch]) -> "Fst":
    """Each branch starts with an epsilon of its least weight, so that a search can skip it."""
    pynini = import_pynini()
    weighed = [pynini.accep("", weight=min_weight) + fst for fst, min_weight in branches]
    return pynini.union(*weighed).arcsort("ilabel")


class Builder:
    """Collects the paths of one branch. It is false while it has none."""

    def __init__(self, inflects: bool) -> None:
        self._inflects = inflects
        self._heads: list[tuple[str, int, int]] = []
        self._tails: list[tuple[Sequence[Ending], str]] = []
        self._tail_numbers: dict[Hashable, int] = {}

    def __bool__(self) -> bool:
        return bool(self._heads)

    def add(self, head: str, ending: Ending) -> None:
        column, suffix, weight = ending
        if (tail := self._tail_numbers.get((column, suffix))) is None:
            tail = self._add_tail((column, suffix), [Ending(column, suffix, 0)], "")
        self._heads.append((escape(head), tail, weight))

    def add_tail(self, head: str, weight: int, endings: Sequence[Ending], then: str = "") -> None:
        """Heads that pass the very same list share it. An analyser writes `then` after a suffix."""
        if (tail := self._tail_numbers.get((then, id(endings)))) is None:
            tail = self._add_tail((then, id(endings)), endings, then)
        self._heads.append((escape(head), tail, weight))

    def compile(self, tags: Sequence[str], alphabet: Alphabet, end: str = "") -> Branch:
        """`tags` has the labels of each column's tags. Every head ends with the steps `end`."""
        lightest = min(weight for _, _, weight in self._heads)
        heads = [Head(steps + end, tail, (w - lightest) * MARGIN) for steps, tail, w in self._heads]
        tails = [
            _reading_tags(endings, tags) if self._inflects else _writing_tags(endings, then, tags)
            for endings, then in self._tails
        ]
        return Branch(compile_equations(heads, tails, alphabet), lightest * MARGIN)

    def _add_tail(self, name: Hashable, endings: Sequence[Ending], then: str) -> int:
        self._tails.append((endings, then))
        return self._tail_numbers.setdefault(name, len(self._tail_numbers))


def _writing_tags(endings: Sequence[Ending], then: str, tags: Sequence[str]) -> list[Continuation]:
    return [
        Continuation(
            escape(DELETE + suffix + INSERT + then), INSERT + tags[column], weight * MARGIN
        )
        for column, suffix, weight in endings
    ]


def _reading_tags(endings: Sequence[Ending], tags: Sequence[str]) -> list[Continuation]:
    """Each letter of a suffix is written as soon as the tags that have been read make it certain.

    So `<PL>` is followed at once by `ler`, and then the plural can share the paths for the cases
    with the singular. Once the column is certain, all tails share the rest of its tags.
    """
    continuations = []

    def go_on(own: list[Ending], steps: str, read: int, written: int) -> None:
        """All these endings have the same first `read` labels and `written` letters."""
        suffixes = [ending.suffix for ending in own]
        certain = Prefix.similarity(min(suffixes), max(suffixes))
        if certain > written and read:
            steps, written = steps + INSERT + escape(own[0].suffix[written:certain]), certain
        first, last = tags[own[0].column], tags[own[-1].column]
        if first == last:
            for _, suffix, weight in own:
                added = INSERT + escape(suffix[written:])
                continuations.append(
                    Continuation(steps + added, DELETE + first[read:], weight * MARGIN)
                )
            return
        parting = Prefix.similarity(first, last) + 1
        for labels, alike in groupby(own, lambda ending: tags[ending.column][read:parting]):
            go_on(list(alike), steps + DELETE + labels, read + len(labels), written)

    go_on(sorted(endings, key=lambda ending: tags[ending.column]), "", 0, 0)
    return continuations
