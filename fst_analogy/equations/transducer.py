"""Compiles equations into one weighted transducer over bytes.

A lexicon has millions of equations, but few different pieces. So each equation comes in three: a
*head*, a *tail* that many heads share, and a *rest* that many tails share. To inflect `cantar`:

    head                    tail                           rest
    copy cant, delete ar    delete <V><1, insert o         delete ><SG>
                            delete <V><3, insert an        delete ><PL>

The tags are cut where they first tell the tail's columns apart, so that the rests are shared.

Each kind of piece makes one minimal acceptor of edits. A head ends with the number of its tail,
and that tail starts with the same number, so intersecting the two acceptors joins each head to its
tail. Tails are joined to their rests in the same way. No piece is spelt twice.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from fst_analogy.equations.equation import ANY_ALPHABET, STEP, Alphabet, Equation
from fst_analogy.equations.steps import (
    KEPT_EPSILON,
    OFFSETS,
    as_transducer,
    edits_of,
    keep_letters_whole,
)
from fst_analogy.equations.strings import one_label
from fst_analogy.errors import LimitError
from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


class Head(NamedTuple):
    steps: str
    tail: int
    """The number of the tail that follows it."""
    weight: float


class Continuation(NamedTuple):
    """One way to go on from a head. A tail is a list of these."""

    steps: str
    rest: str
    weight: float


_JOINT = KEPT_EPSILON + 1
"""This label marks where two pieces were joined, until it is removed as an epsilon."""
_FIRST_PLACEHOLDER = 0x500
"""Labels from this one up are placeholders. Each stands for a step that has no fixed text, such as
"copy the stem", until `_expander` replaces it with that step's edits."""
_FIRST_NUMBER, _MAX_NUMBERS = 0x10000, 0x100000
"""The labels that number the tails and rests start at `_FIRST_NUMBER`. Pynini reads labels as code
points, so only `_MAX_NUMBERS` of them fit before Unicode ends."""
_DELTA = 1 / 4096
"""Minimising rounds weights to a multiple of this. Our weights are multiples of 1/256, so they are
not changed."""
_SHIFTS = {kind: list(range(offset, offset + 0x100)) for kind, offset in OFFSETS.items()}

_Path = tuple[str, float]
"""A path is a string, in which each character's code point is one label, and a weight."""


def to_transducer(equation: Equation, alphabet: Alphabet = ANY_ALPHABET) -> "Fst":
    """The transducer of one equation."""
    steps = (edits_of(*step, alphabet) for step in STEP.findall(keep_letters_whole(equation)))
    return as_transducer(sum(steps, import_pynini().accep("")))


def compile_equations(
    heads: Sequence[Head], tails: Sequence[Sequence[Continuation]], alphabet: Alphabet
) -> "Fst":
    """The union of each head followed by each continuation of its tail.

    The texts are labels, in which a `<` starts a tag. Callers escape any `<` of a word.
    """
    rests = dict.fromkeys(each.rest for tail in tails for each in tail)
    if (count := len(tails) + len(rests)) > _MAX_NUMBERS:
        raise LimitError(f"there are {count:,} endings; the limit is {_MAX_NUMBERS:,}")
    numbers = [chr(_FIRST_NUMBER + number) for number in range(count)]
    number_of_rest = dict(zip(rests, numbers[len(tails) :], strict=True))
    spelling = _Spelling()
    spell = cache(spelling.spell)

    head_paths = [(spell(steps) + numbers[tail], weight) for steps, tail, weight in heads]
    tail_paths = {
        number: [(number + spell(steps) + number_of_rest[rest], w) for steps, rest, w in tail]
        for number, tail in zip(numbers, tails, strict=False)
    }
    rest_paths = [(number + spell(rest), 0.0) for rest, number in number_of_rest.items()]
    wide_tails = _minimal(path for own in tail_paths.values() if len(own) > 1 for path in own)
    single_tails = _sharing_ends(own[0] for own in tail_paths.values() if len(own) == 1)

    # A wide tail is one with several continuations. An epsilon stays before it, as otherwise each
    # head would get a copy of the tail's first arcs.
    joints = {n: KEPT_EPSILON if len(own) > 1 else _JOINT for n, own in tail_paths.items()}
    labels = [*range(0x100, _JOINT + 1), *spelling.placeholders.values()]
    later = [*labels, *map(ord, number_of_rest.values())]
    fst = _joined(_minimal(head_paths), [wide_tails, single_tails], joints, later)
    joints = dict.fromkeys(number_of_rest.values(), _JOINT)
    fst = _joined(fst, [_sharing_ends(rest_paths)], joints, labels)
    fst.relabel_pairs([(_JOINT, 0)], [(_JOINT, 0)]).rmepsilon()
    if spelling.placeholders:
        fst = (fst @ _expander(spelling.placeholders, alphabet)).project("output").rmepsilon()
        fst.minimize(delta=_DELTA, allow_nondet=True)
    return as_transducer(fst)


class _Spelling:
    """Writes steps as labels.

    A step with a fixed text gets a label for each byte. Any other step, such as "copy the stem",
    gets a single label as a placeholder.
    """

    def __init__(self) -> None:
        self.placeholders: dict[str, int] = {}
        self._spell_step = cache(self._labels_of)

    def spell(self, steps: str) -> str:
        return STEP.sub(lambda step: self._spell_step(step[0]), keep_letters_whole(steps))

    def _labels_of(self, step: str) -> str:
        if step[0] in _SHIFTS:
            return step[1:].encode().decode("latin-1").translate(_SHIFTS[step[0]])
        return chr(self.placeholders.setdefault(step, _FIRST_PLACEHOLDER + len(self.placeholders)))


def _expander(placeholders: Mapping[str, int], alphabet: Alphabet) -> "Fst":
    """Rewrites each placeholder as the edits of its step, and leaves the other labels."""
    pynini = import_pynini()
    expansions = (
        pynini.cross(one_label([label]), edits_of(step[0], step[1:], alphabet))
        for step, label in placeholders.items()
    )
    unchanged = one_label(range(0x100, KEPT_EPSILON + 1))
    return pynini.union(unchanged, *expansions).star.rmepsilon().optimize().arcsort()


def _joined(
    firsts: "Fst", seconds: Sequence["Fst"], joints: Mapping[str, int], labels: Iterable[int]
) -> "Fst":
    """Continues each first piece with the second pieces that start with its last label.

    That shared label is the number of a tail or a rest. `joints` maps each such number to the label
    that replaces it after the join. `labels` are all the other labels that the pieces may have.
    """
    pynini, anything = import_pynini(), one_label(labels).star.optimize()
    second = pynini.union(*(fst for fst in seconds if fst.num_states()))
    joined = pynini.intersect(
        firsts.concat(anything).arcsort(), (anything + second).rmepsilon().arcsort()
    )
    pairs = [(ord(number), joint) for number, joint in joints.items()]
    return joined.relabel_pairs(pairs, pairs)


def _minimal(paths: Iterable[_Path]) -> "Fst":
    return _trie(paths).minimize(delta=_DELTA)


def _sharing_ends(paths: Iterable[_Path]) -> "Fst":
    """Merges the common ends of the paths, by building a trie of them backwards.

    If every path starts with a different label, this does the job of `_minimal` much faster.
    """
    return import_pynini().reverse(_trie((labels[::-1], weight) for labels, weight in paths))


def _trie(paths: Iterable[_Path]) -> "Fst":
    text = cache(repr)
    lines = [(labels, labels, text(weight)) for labels, weight in paths]
    return import_pynini().string_map(lines, input_token_type="utf8", output_token_type="utf8")
