"""One branch of an inflector or an analyser, from its equations to its transducer."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz.distance import Prefix

from fst_analogy.archive.weights import GUESSED, MARGIN
from fst_analogy.compiler import weighing
from fst_analogy.equations.equation import COPY, DELETE, INSERT, LETTER, OWN_STEM, STEM, Equation
from fst_analogy.equations.openfst import import_pynini
from fst_analogy.equations.syllables import on_syllables
from fst_analogy.equations.transducer import Compiler, Tail
from fst_analogy.labels import escape
from fst_analogy.paradigms.rules import Rule, writing_something

if TYPE_CHECKING:
    from pynini import Fst

Cell = tuple[int, str, int]
"""A column, an ending, and a weight in margins. To analyse, the ending is what is deleted from
the form, then `INSERT` and what the lemma has in its place."""

LEAST_TRIES = 0.1
"""The rules of one context read their tags together, if that saves a word so many tries."""
TRIE_BYTES = 300_000
"""For that the context needs its own trie of tags. The widest ones may spell this many bytes."""


class Compiled(NamedTuple):
    fst: "Fst"
    least: float
    """What each path weighs beside what it does in `fst`."""


class Branch:
    def __init__(self, inflect: bool) -> None:
        self._inflect = inflect
        self._heads: list[tuple[str, int, int]] = []
        self._tails: list[Sequence[Cell]] = []
        self._numbers: dict[Hashable, int] = {}

    def __bool__(self) -> bool:
        return bool(self._heads)

    def add(self, head: str, cell: Cell) -> None:
        column, ending, weight = cell
        if (tail := self._numbers.get((column, ending))) is None:
            tail = self._add_tail((column, ending), [(column, ending, 0)])
        self._heads.append((escape(head), tail, weight))

    def add_class(self, head: str, cells: Sequence[Cell], then: str, weight: int) -> None:
        """`then` follows each ending. Heads that give the same list share its tail."""
        if (tail := self._numbers.get((then, id(cells)))) is None:
            tail = self._add_tail((then, id(cells)), [(c, e + then, w) for c, e, w in cells])
        self._heads.append((escape(head), tail, weight))

    def _add_tail(self, name: Hashable, cells: Sequence[Cell]) -> int:
        self._tails.append([(column, escape(ending), cost) for column, ending, cost in cells])
        return self._numbers.setdefault(name, len(self._numbers))

    def compile(self, compiler: Compiler, tags: Sequence[str]) -> Compiled:
        least = min(weight for *_, weight in self._heads)
        heads = [(steps, tail, (weight - least) * MARGIN) for steps, tail, weight in self._heads]
        spell = _reading_tags if self._inflect else _writing_tags
        fst = compiler.compile(heads, [spell(cells, tags) for cells in self._tails])
        return Compiled(fst, least * MARGIN)


def guesser(
    inflect: bool,
    rules: Sequence[Rule],
    compiler: Compiler,
    tags: Sequence[str],
    tier: int = GUESSED,
) -> list[Compiled]:
    """The branch for these rules, if any of them can apply."""
    branch = Branch(inflect)
    contexts: dict[str, list[Cell]] = defaultdict(list)
    reaches: dict[str, float] = {}
    weights = weighing.rule_weights(rules, tier) if rules else []
    for rule, weight in zip(rules, weights, strict=True):
        if not (equation := writing_something(rule.equation)):
            continue
        equation = Equation(_with_small_loop(equation))
        variants = on_syllables(equation) if compiler.is_syllabic else [equation]
        for steps, ending in map(Equation.split_ending, variants):
            contexts[steps].append((rule.column, ending, weight))
            reaches[steps] = min(rule.reach / len(variants), reaches.get(steps, 1))
    room = TRIE_BYTES
    for head in sorted(contexts, key=lambda head: -reaches[head]):
        cells = contexts[head]
        if inflect and reaches[head] * (len(cells) - 1) >= LEAST_TRIES and room > 0:
            room -= sum(len(tags[column]) for column, *_ in cells)
            least = min(weight for *_, weight in cells)
            cells[:] = [(column, ending, weight - least) for column, ending, weight in cells]
            branch.add_class(head, cells, "", least)
            continue
        for column, ending, weight in cells:
            if inflect:
                branch.add(head, (column, ending, weight))
            else:
                branch.add(head + INSERT + ending, (column, "", weight))
    return [branch.compile(compiler, tags)] if branch else []


def _with_small_loop(head: str) -> str:
    """A rule that asks about the word's start is for the language's own words, and no phrase."""
    start, stem, rest = head.partition(STEM)
    asks = stem and any(COPY <= c < LETTER and c not in (DELETE, INSERT) for c in start)
    return start + OWN_STEM + rest if asks and not start.endswith(" ") else head


def union(branches: Iterable[Compiled]) -> "Fst":
    """Each branch starts with an epsilon that has its least weight, so a search can skip it."""
    pynini = import_pynini()
    weighed = [pynini.accep("", weight=least) + fst for fst, least in branches]
    return pynini.union(*weighed).arcsort("ilabel")


def _writing_tags(cells: Sequence[Cell], tags: Sequence[str]) -> Tail:
    return [(DELETE + ending, INSERT + tags[c], weight * MARGIN) for c, ending, weight in cells]


def _reading_tags(cells: Sequence[Cell], tags: Sequence[str]) -> Tail:
    """An ending is written as soon as its column is certain, so all tails share the tags' rest."""
    if len(cells) == 1:
        return [(INSERT + ending, DELETE + tags[c], weight * MARGIN) for c, ending, weight in cells]
    ordered = sorted({tags[column] for column, *_ in cells})
    certain = dict.fromkeys(ordered, 0)
    for one, other in pairwise(ordered):
        parting = Prefix.similarity(one, other) + 1
        certain[one], certain[other] = max(certain[one], parting), parting
    return [
        (f"{DELETE}{tags[c][:at]}{INSERT}{ending}", DELETE + tags[c][at:], weight * MARGIN)
        for c, ending, weight in cells
        for at in [certain[tags[c]]]
    ]
