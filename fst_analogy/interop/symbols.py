"""Rewrites a transducer on bytes as one with a symbol for each character and each tag."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from fst_analogy import labels
from fst_analogy.interop.att import IDENTITY, Machine
from fst_analogy.openfst import exact, import_pynini

if TYPE_CHECKING:
    from pynini import Fst

_OTHER = b"\x7f"
"""This byte stands for any character outside the alphabet, and is exported as the identity symbol.
Only a guesser's loop copies it. As it is a single byte, it is read and written on one arc."""


def with_neighbours(letters: Iterable[str]) -> set[str]:
    """Widens an alphabet for the tools that have no wildcard, so that they can guess more words.

    It adds printable ASCII, and the letters and marks in the same block of 128 code points as any
    given letter below U+3100. An ASCII letter also brings in the Latin letters up to U+017F.
    """
    letters = set(letters)
    pages = {ord(c) // 128 for c in letters if c.isalpha() and ord(c) < 0x3100}
    pages |= {1, 2} if 0 in pages else set()
    near = (chr(code) for page in pages for code in range(128 * page, 128 * page + 128))
    ascii_ = map(chr, range(0x20, 0x7F))
    return {*letters, *ascii_, *(c for c in near if unicodedata.category(c)[0] in "LM")}


def to_machine(
    fst: "Fst",
    letters: Iterable[str],
    tags: Mapping[str, str],
    wildcard: bool,
) -> Machine:
    """Converts a transducer on bytes to a `Machine` over these letters and tags.

    `tags` maps each tag to its symbol. With `wildcard`, the identity symbol is added, so that the
    guesser can copy characters that are not in `letters`.
    """
    pynini = import_pynini()
    spelt = {letter: labels.escape(letter).encode() for letter in sorted(set(letters) - {"\x7f"})}
    spelt |= {symbol: labels.spell_tags([tag]).encode() for tag, symbol in tags.items()}
    spelt |= {IDENTITY: _OTHER} if wildcard else {}
    names = ["", *spelt]
    decoder = _decoder(spelt.values())
    encoder = pynini.invert(decoder).arcsort("olabel")
    result = (encoder @ fst @ decoder).rmepsilon()
    start = result.start()

    def number(state: int) -> int:
        return start if state == 0 else 0 if state == start else state

    machine, zero = Machine(), pynini.Weight.zero("tropical")
    for state in result.states():
        source = number(state)
        if (final := result.final(state)) != zero:
            machine.finals[source] = exact(final)
        for arc in result.arcs(state):
            read, written = names[arc.ilabel], names[arc.olabel]
            machine.arcs.append((source, number(arc.nextstate), read, written, exact(arc.weight)))
    return machine


def _decoder(spellings: Iterable[bytes]) -> "Fst":
    """Builds a transducer from the bytes of each spelling to its number, counted from 1.

    The number is written on the spelling's last byte. A character that is copied is then read and
    written on the same arc of the composition, and not on two arcs with epsilons.
    """
    pynini = import_pynini()
    fst = pynini.Fst()
    states = {b"": fst.add_state()}
    fst.set_start(0).set_final(0)
    for label, spelling in enumerate(spellings, 1):
        for end in range(1, len(spelling)):
            if spelling[:end] not in states:
                states[spelling[:end]] = fst.add_state()
                arc = pynini.Arc(spelling[end - 1], 0, 0, states[spelling[:end]])
                fst.add_arc(states[spelling[: end - 1]], arc)
        fst.add_arc(states[spelling[:-1]], pynini.Arc(spelling[-1], label, 0, 0))
    return fst.arcsort("ilabel")
