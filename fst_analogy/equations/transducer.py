"""Compiles equations into one weighted transducer over bytes, with Pynini.

An equation comes in three pieces: a head, a tail that many heads may share, and a rest that many
tails share, such as a column's tags. Each kind of piece makes one minimal acceptor, and numbers
say which follows which. So no piece is spelt twice. A label stands for a pair of bytes, and is
relabelled as that at the end.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from fst_analogy.equations.equation import (
    CLUSTER,
    CONSONANT,
    COPY,
    DELETE,
    INSERT,
    LETTER,
    OWN_STEM,
    STEM,
    SYLLABLE,
    VOWEL,
)
from fst_analogy.equations.openfst import import_pynini
from fst_analogy.equations.steps import copier
from fst_analogy.equations.syllables import syllables_like
from fst_analogy.errors import LimitError
from fst_analogy.hangul import SYLLABLES, has_syllables

if TYPE_CHECKING:
    from pynini import Fst

Head = tuple[str, int, float]
"""Steps, the tail that follows them, and a weight."""
Tail = Sequence[tuple[str, str, float]]
"""Each way to go on: steps, the rest of them, and a weight."""

_FIRST_NUMBER = 0x10000
_MAX_NUMBERS = 0x110000 - _FIRST_NUMBER

# A label is a step's offset plus a byte. A set is its own control character until it is expanded.
_OFFSETS = {COPY: 0x100, DELETE: 0x200, INSERT: 0x300}
_SHIFTS = {step: list(range(offset, offset + 0x100)) for step, offset in _OFFSETS.items()}
_LITERALS = re.compile(f"[{COPY}{DELETE}{INSERT}{SYLLABLE}][^{COPY}-{SYLLABLE}]*")
_SETS = CONSONANT, VOWEL, CLUSTER, STEM, LETTER, OWN_STEM
_SET = re.compile(f"[{''.join(_SETS)}{SYLLABLE}]")
_EXACT = 1 / 4096
"""Minimising rounds weights to this. A power of two leaves ours as they are."""
_IDLE = 0x400
"""An epsilon that stays, where removing it would copy many arcs."""
_JOINT = 0x401
"""One that is removed."""
_FIRST_PATTERN = 0x500
"""From here up, each label stands for one pattern of Hangul syllables until it is expanded."""
_ANY_BYTE = [b for b in range(0x20, 0xF5) if b not in b"<\xc0\xc1"]


class Compiler:
    def __init__(self, letters: Iterable[str], vowels: str = "") -> None:
        """`letters` are those of the words; a consonant is any of them that is not a vowel."""
        self._pynini = import_pynini()
        self._letters = sorted(set(letters))
        self._vowels = vowels
        self._patterns: dict[str, int] = {}
        self.is_syllabic = has_syllables(self._letters)
        """Whether the words have Hangul syllables, so that rules must be rewritten for them."""

    def compile(self, heads: Sequence[Head], tails: Sequence[Tail]) -> "Fst":
        """Only heads may copy sets of letters."""
        rests = dict.fromkeys(rest for tail in tails for _, rest, _ in tail)
        if (count := len(tails) + len(rests)) > _MAX_NUMBERS:
            raise LimitError(f"there are {count:,} endings; the limit is {_MAX_NUMBERS:,}")
        numbers = [chr(_FIRST_NUMBER + number) for number in range(count)]
        of_rest = dict(zip(rests, numbers[len(tails) :], strict=True))
        spell_step = cache(self._spell_step)
        spell = cache(lambda steps: _LITERALS.sub(lambda m: spell_step(m[0]), steps))
        first = self._minimal((spell(steps) + numbers[tail], w) for steps, tail, w in heads)
        paths = {
            number: [(number + spell(steps) + of_rest[rest], w) for steps, rest, w in tail]
            for number, tail in zip(numbers, tails, strict=False)
        }
        second = self._minimal(path for tail in paths.values() if len(tail) > 1 for path in tail)
        single = self._sharing_ends(tail[0] for tail in paths.values() if len(tail) == 1)
        third = self._sharing_ends((number + spell(rest), 0) for rest, number in of_rest.items())
        joints = {number: _IDLE if len(tail) > 1 else _JOINT for number, tail in paths.items()}
        fst = self._join(first, [second, single], joints, of_rest.values())
        fst = self._join(fst, [third], dict.fromkeys(of_rest.values(), _JOINT), ())
        fst.relabel_pairs([(_JOINT, 0)], [(_JOINT, 0)]).rmepsilon()
        if _SET.search("".join({steps for steps, *_ in heads})):
            fst = (fst @ self._expander()).project("output").rmepsilon()
            fst.minimize(delta=_EXACT, allow_nondet=True)
        return self._as_bytes(fst)

    def _join(
        self,
        first: "Fst",
        seconds: Sequence["Fst"],
        joints: Mapping[str, int],
        later: Iterable[str],
    ) -> "Fst":
        """Where `first` ends with a number, a second goes on from it. Each becomes its joint.

        The seconds end with the `later` numbers.
        """
        steps = self._one_of(
            [*map(ord, (*_SETS, *later)), *range(0x100, _JOINT + 1), *self._patterns.values()]
        ).star.optimize()
        second = self._pynini.union(*(fst for fst in seconds if fst.num_states()))
        first, second = first.concat(steps).arcsort(), (steps + second).rmepsilon().arcsort()
        joined = self._pynini.intersect(first, second)
        pairs = [(ord(number), joint) for number, joint in joints.items()]
        return joined.relabel_pairs(pairs, pairs)

    def _minimal(self, paths: Iterable[tuple[str, float]]) -> "Fst":
        return self._trie(paths).minimize(delta=_EXACT)

    def _sharing_ends(self, paths: Iterable[tuple[str, float]]) -> "Fst":
        """As `_minimal` for paths that all start differently, in a fraction of the time."""
        return self._pynini.reverse(self._trie((labels[::-1], w) for labels, w in paths))

    def _trie(self, paths: Iterable[tuple[str, float]]) -> "Fst":
        text = cache(repr)
        lines = [(labels, labels, text(weight)) for labels, weight in paths]
        return self._pynini.string_map(lines, input_token_type="utf8", output_token_type="utf8")

    def _spell_step(self, step: str) -> str:
        if step[0] == SYLLABLE:
            return chr(self._patterns.setdefault(step[1:], _FIRST_PATTERN + len(self._patterns)))
        return step[1:].encode().decode("latin-1").translate(_SHIFTS[step[0]])

    def _expander(self) -> "Fst":
        """Writes each set out, and leaves the other labels."""
        pynini = self._pynini
        sets = self._sets | {n: _copying_syllables(text) for text, n in self._patterns.items()}
        spelt = (pynini.cross(self._one_of([label]), fst) for label, fst in sets.items())
        kept = self._one_of(range(0x100, _IDLE + 1))
        steps = pynini.union(kept, *spelt).star.rmepsilon()
        return steps.optimize().arcsort()

    @cached_property
    def _sets(self) -> dict[int, "Fst"]:
        """What each step that copies from a set accepts, by the step's label."""

        def one_byte(values: Iterable[int]) -> "Fst":
            return self._one_of(_OFFSETS[COPY] + byte for byte in values if byte in _ANY_BYTE)

        def loop(body: "Fst") -> "Fst":
            return self._one_of([_IDLE]) + body.star

        letters = [letter for letter in self._letters if not has_syllables(letter)]
        sets = {
            step: _as_copies(copier(step, letters, self._vowels))
            for step in (CONSONANT, VOWEL, CLUSTER, LETTER)
        }
        own = "".join(self._letters)
        if self.is_syllabic:
            own += "".join(map(chr, SYLLABLES))
            sets[LETTER] -= (_copying_syllables("IV") | _copying_syllables("IVF")).optimize()
        # A word ends at its first tag, and only a stem's bytes need not be counted.
        sets[LETTER] @= one_byte(_ANY_BYTE).star
        sets[STEM] = loop(one_byte(_ANY_BYTE))
        sets[OWN_STEM] = loop(one_byte(sorted(set(own.encode()))))
        return {ord(step): fst.optimize() for step, fst in sets.items()}

    def _one_of(self, labels: Iterable[int]) -> "Fst":
        fst = self._pynini.Fst()
        start, end = fst.add_state(), fst.add_state()
        for label in labels:
            fst.add_arc(start, self._pynini.Arc(label, label, 0, end))
        return fst.set_start(start).set_final(end)

    def _as_bytes(self, fst: "Fst") -> "Fst":
        read, written = (
            [
                (offset + byte, byte * (step != without))
                for step, offset in _OFFSETS.items()
                for byte in range(0x100)
            ]
            for without in (INSERT, DELETE)
        )
        return fst.relabel_pairs([*read, (_IDLE, 0)], [*written, (_IDLE, 0)])


def _as_copies(acceptor: "Fst") -> "Fst":
    shift = [(byte, _OFFSETS[COPY] + byte) for byte in range(1, 0x100)]
    return acceptor.copy().relabel_pairs(shift, shift)


@cache
def _copying_syllables(pattern: str) -> "Fst":
    return _as_copies(import_pynini().string_map(syllables_like(pattern)).optimize())
