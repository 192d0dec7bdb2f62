"""Each step of an equation, as Pynini algebra.

A transducer is built first as an acceptor of *edits*. Each label says "copy this byte", "delete
this byte" or "insert this byte". Acceptors can be intersected and minimised, which keeps the
result small. `as_transducer` then turns each edit into the pair of bytes that it stands for.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from fst_analogy.equations._pattern import EDGE_COST
from fst_analogy.equations.equation import (
    CLUSTER,
    COPY,
    DELETE,
    INSERT,
    LETTER,
    ONE_OF,
    OWN_STEM,
    STEM,
    STRETCH,
    SYLLABLE,
    Alphabet,
    Stretch,
)
from fst_analogy.equations.strings import acceptor, any_character, one_label
from fst_analogy.hangul import syllables_like
from fst_analogy.labels import escape
from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst

OFFSETS = {COPY: 0x100, DELETE: 0x200, INSERT: 0x300}
"""An edit's label is the offset of its kind plus its byte."""
KEPT_EPSILON = 0x400
"""An epsilon that `rmepsilon` must leave, as removing it would copy every arc that follows it."""
_WORD_BYTES = frozenset(range(0x20, 0xF5)) - set(b"<\xc0\xc1")
"""The bytes that a word may have in UTF-8. `<` is left out, because it starts the first tag."""
_WHOLE_LETTERS = "whole letters"
_STEM_BEFORE_STEM = re.compile(
    f"[{STEM}{OWN_STEM}](?=(?:{INSERT}[^{COPY}-{ONE_OF}]*|{CLUSTER})*[{STEM}{OWN_STEM}])"
)


def keep_letters_whole(steps: str) -> str:
    """Marks each stem step that another stem step may follow with nothing read in between.

    A stem is normally copied byte by byte, so the boundary between two such stems could fall inside
    a letter. A marked stem copies only whole letters.
    """
    return _STEM_BEFORE_STEM.sub(rf"\g<0>{_WHOLE_LETTERS}", steps)


@lru_cache(maxsize=1024)
def edits_of(step: str, text: str, alphabet: Alphabet) -> "Fst":
    """An acceptor of all the ways to take one step. It is shared, so do not modify it."""
    if step in OFFSETS:
        return _edits(step, acceptor(text))
    if step == STRETCH:
        return _stretch(Stretch.parse(text))
    if step in (STEM, OWN_STEM):
        # A stem's letters are not counted, so a loop over single bytes will do.
        own = Alphabet(escape(alphabet.letters)).own_bytes() if step == OWN_STEM else _WORD_BYTES
        loop = one_label(sorted(_WORD_BYTES & own)).star
        if text == _WHOLE_LETTERS:
            loop @= _any_letter().star
        return (one_label([KEPT_EPSILON]) + _edits(COPY, loop)).optimize()
    if step == ONE_OF:
        letters = _one_of(text)
    elif step == SYLLABLE:
        letters = _one_of(syllables_like(text))
    elif step == LETTER and alphabet.is_syllabic:
        letters = _any_letter() - _one_of(syllables_like("IV") + syllables_like("IVF"))
    elif step == LETTER:
        letters = _any_letter()
    else:
        letters = _one_of(alphabet.letters_of(step))
    return _edits(COPY, letters.star if step == CLUSTER else letters).optimize()


def as_transducer(edits: "Fst") -> "Fst":
    """Relabels an acceptor of edits, in place, as the transducer that makes these edits."""
    read, written = [(KEPT_EPSILON, 0)], [(KEPT_EPSILON, 0)]
    for kind, offset in OFFSETS.items():
        read += [(offset + byte, 0 if kind == INSERT else byte) for byte in range(0x100)]
        written += [(offset + byte, 0 if kind == DELETE else byte) for byte in range(0x100)]
    return edits.relabel_pairs(read, written)


def _stretch(stretch: Stretch) -> "Fst":
    pynini, letter = import_pynini(), _any_letter()

    def costing(cost: int) -> "Fst":
        return pynini.accep("", weight=cost)

    def preferring(wanted: str) -> "Fst":
        return acceptor(wanted) | (letter + costing(EDGE_COST))

    copied = letter.plus
    if stretch.length:
        sizes = (letter**n + costing(abs(n - stretch.length)) for n in stretch.lengths)
        copied = pynini.union(*sizes)
    if stretch.first:
        copied @= preferring(stretch.first) + letter.star
    if stretch.last:
        copied @= letter.star + preferring(stretch.last)
    copies = _edits(COPY, copied)
    if stretch.doubled:
        twice = (_edits(COPY, c) + pynini.cross("", _edits(INSERT, c)) for c in stretch.doubled)
        copies = (copies @ (_edits(COPY, letter.star) + pynini.union(*twice))).project("output")
    return copies.optimize()


def _edits(kind: str, words: "Fst | str") -> "Fst":
    """Copies, deletes or inserts whatever an acceptor of bytes accepts."""
    shift = [(byte, OFFSETS[kind] + byte) for byte in range(1, 0x100)]
    return (acceptor(words) if isinstance(words, str) else words.copy()).relabel_pairs(shift, shift)


def _any_letter() -> "Fst":
    return any_character() @ one_label(sorted(_WORD_BYTES)).star


def _one_of(letters: Iterable[str]) -> "Fst":
    pynini = import_pynini()
    texts = (pynini.escape(escape(letter)) for letter in letters)
    return pynini.string_map([(text, text) for text in texts]).optimize()
