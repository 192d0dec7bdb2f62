"""Converts text to Pynini acceptors and back. Brackets are plain text here, not Pynini syntax."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from fst_analogy import labels
from fst_analogy.openfst import import_pynini
from fst_analogy.tags.sets import join_tags, parse_tags

if TYPE_CHECKING:
    from pynini import Fst


def acceptor(word: str, tags: str | None = None) -> "Fst":
    """An acceptor of a form, or of a lemma and its tags, in the labels that transducers read."""
    pynini = import_pynini()
    text = labels.encode(word, parse_tags(tags) if tags else ()).decode()
    return pynini.accep(pynini.escape(text), token_type="byte")


def best_output(lattice: "Fst") -> tuple[str, str] | None:
    """The word and the tags (empty for a form) that a lattice's shortest path writes."""
    pynini = import_pynini()
    path = pynini.shortestpath(lattice)
    if path.start() == pynini.NO_STATE_ID:
        return None
    word, tags = labels.decode(path.string("byte").encode())
    return word, join_tags(tags)


def one_label(labels: Iterable[int]) -> "Fst":
    """Accepts any one of these labels."""
    pynini = import_pynini()
    fst = pynini.Fst()
    start, end = fst.add_state(), fst.add_state()
    for label in labels:
        fst.add_arc(start, pynini.Arc(label, label, 0, end))
    return fst.set_start(start).set_final(end)


def one_byte(but: bytes = b"") -> "Fst":
    return one_label(byte for byte in range(1, 256) if byte not in but)


@cache
def any_character() -> "Fst":
    """Accepts one whole UTF-8 character, so that no path can split one. Do not modify it."""
    pynini = import_pynini()
    fst = pynini.Fst()
    # State 4 is the start. In any other state n, the character still has n bytes to be read.
    fst.add_states(5)
    fst.set_start(4)
    fst.set_final(0)
    leads = {range(0x20, 0x80): 0, range(0xC2, 0xE0): 1, range(0xE0, 0xF0): 2, range(0xF0, 0xF5): 3}
    for span, left in leads.items():
        for byte in span:
            fst.add_arc(4, pynini.Arc(byte, byte, 0, left))
    for left in 1, 2, 3:
        for byte in range(0x80, 0xC0):
            fst.add_arc(left, pynini.Arc(byte, byte, 0, left - 1))
    return fst
