"""Keeps another toolkit's transducer in the archive that was learnt from it, and in updates."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.container import SECTIONS, THEIR_ANALYSER, THEIR_GENERATOR
from fst_analogy.archive.manifest import Theirs
from fst_analogy.archive.packing import pack, read_fst, serialize
from fst_analogy.equations.strings import one_byte
from fst_analogy.labels import escape
from fst_analogy.openfst import import_pynini
from fst_analogy.records import Triple
from fst_analogy.runtime.notation import Notation

if TYPE_CHECKING:
    from pynini import Fst


def with_source(
    archive: Archive,
    fsts: Mapping[str, "Fst"],
    theirs: Theirs,
    symbols: dict[str, str],
    alphabet: str,
) -> bytes:
    letters = "".join(sorted({*archive.manifest.alphabet, *alphabet}))
    manifest = archive.manifest._replace(theirs=theirs, symbols=symbols, alphabet=letters)
    own = {key: bytes(archive.fst_bytes(key)) for key in archive.transducers}
    added = {key: serialize(fst) for key, fst in fsts.items()}
    return pack(own | added, archive.index(), manifest.to_bytes())


def carry_source(old: Archive, new: bytes, changes: Sequence[Triple], keep: bool) -> bytes:
    """Gives an update the old archive's foreign transducer, with the user's rows put into it."""
    keys = [key for key in (THEIR_ANALYSER, THEIR_GENERATOR, *SECTIONS) if key in old.transducers]
    if not keys:
        return new
    fsts = {key: read_fst(old, key) for key in keys}
    if changes:
        fsts[keys[0]] = _changed(
            fsts[keys[0]], keys[0] == THEIR_ANALYSER, Notation(old.manifest), changes, keep
        )
    manifest = old.manifest
    return with_source(Archive(new), fsts, manifest.theirs, manifest.symbols, manifest.alphabet)


def _changed(
    fst: "Fst", analysing: bool, notation: Notation, changes: Sequence[Triple], keep: bool
) -> "Fst":
    pynini = import_pynini()
    analyser = fst if analysing else pynini.invert(fst)
    cells, rows = [], []
    for lemma, form, tags in changes:
        analyses = [pynini.escape(text) for text in notation.their_labels(lemma, tags)]
        had = (
            [a for a in analyses if (analyser @ pynini.accep(a)).num_states()]
            if len(analyses) > 1
            else []
        )
        if form:
            rows += [(pynini.escape(escape(form)), analysis) for analysis in had or analyses[:1]]
        if not (keep and form):
            cells += analyses
    if cells:
        others = (
            (one_byte().star - pynini.string_map(cells).optimize()).optimize().arcsort("ilabel")
        )
        analyser = pynini.compose(analyser, others)
    analyser = pynini.accep("") + pynini.union(pynini.accep("") + pynini.string_map(rows), analyser)
    return analyser if analysing else pynini.invert(analyser)
