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
"""Stands for every other character. Only a guesser's loop copies it, and on a single arc."""


def with_neighbours(letters: Iterable[str]) -> set[str]:
    """Adds ASCII, and the letters near each given one in Unicode, for tools with no wildcard."""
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
    """`tags` gives each tag's symbol."""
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
    """Writes symbol n, from 1, on the last byte of spelling n. So a copy stays one arc."""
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
