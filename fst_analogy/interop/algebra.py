"""The small transducers that composing and exporting are built from."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fst_analogy.labels import spell_tags
from fst_analogy.tags import TagSet
from fst_analogy.transducers.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


def one_byte(but: bytes = b"") -> "Fst":
    pynini = import_pynini()
    fst = pynini.Fst()
    fst.add_states(2)
    fst.set_start(0).set_final(1)
    for byte in range(1, 256):
        if byte not in but:
            fst.add_arc(0, pynini.Arc(byte, byte, 0, 1))
    return fst


def any_word() -> "Fst":
    """Copies everything before the first tag."""
    return one_byte(b"<").plus.optimize()


def any_tags() -> "Fst":
    """Copies one or more tags, with no text between or after them."""
    return ("<" + one_byte(b"<>").plus + ">").plus.optimize()


def retagger(pairs: Iterable[tuple[TagSet, TagSet]]) -> "Fst":
    """Copies a lemma, and rewrites its whole sequence of tags as one of the pairs says."""
    pynini = import_pynini()
    table = [tuple(pynini.escape(spell_tags(tags)) for tags in pair) for pair in pairs]
    # Read all, then write all: the outputs then share their states as well as the inputs do.
    crosses = [pynini.cross(old, "") + pynini.cross("", new) for old, new in table]
    return (any_word() + pynini.union(*crosses).optimize()).rmepsilon().arcsort("ilabel")


def is_empty(fst: "Fst") -> bool:
    return bool(fst.copy().connect().num_states() == 0)
