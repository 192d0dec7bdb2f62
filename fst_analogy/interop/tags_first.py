"""Rebuilds an inflector to read the tags before the lemma, as in `<V><PST>go`.

A composition with a query then explores only the column that the query asks for.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fst_analogy.equations.strings import one_byte
from fst_analogy.labels import spell_tags
from fst_analogy.openfst import import_pynini
from fst_analogy.tags.sets import TagSet

if TYPE_CHECKING:
    from pynini import Fst

_ROOT = 0x100
"""The nonterminal of the trie of tags in `pynini.replace`. It is the first label that is not a
byte. The labels after it are the nonterminals of the columns."""


def with_tags_first(inflector: "Fst", columns: Iterable[TagSet]) -> "Fst":
    """Returns an inflector that reads `<V><PST>go` where the given one reads `go<V><PST>`.

    Each column needs a separate copy of the stems, so the size grows with the number of cells.
    """
    pynini = import_pynini()
    # Composing backwards matches the tags first, and so visits only the states of one column.
    backwards = pynini.reverse(inflector).arcsort("ilabel")
    lemma = one_byte(b"<").star.optimize()
    calls, parts = [], []
    for label, tags in enumerate(columns, _ROOT + 1):
        text = pynini.escape(spell_tags(tags))
        own = (pynini.reverse(pynini.cross("", text)) + lemma).rmepsilon() @ backwards
        if own.num_states():
            calls.append([text.encode().decode("latin-1") + chr(label)] * 2)
            parts.append((label, pynini.reverse(own).rmepsilon()))
    root = pynini.string_map(calls, input_token_type="utf8", output_token_type="utf8")
    root.relabel_pairs(opairs=[(byte, 0) for byte in range(1, _ROOT)])
    whole = pynini.replace([(_ROOT, root), *parts], call_arc_labeling="neither")
    pairs = pynini.EncodeMapper(whole.arc_type(), encode_labels=True, encode_weights=True)
    return whole.encode(pairs).minimize(allow_nondet=True).decode(pairs).arcsort("ilabel")
