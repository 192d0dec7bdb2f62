"""Checks predicted words against an analyser."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from fst_analogy.archive import far
from fst_analogy.archive.archive import Archive, is_ours
from fst_analogy.errors import ArchiveError, InputError
from fst_analogy.records import StrPath
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.transducers.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


def analyser_check(analyser: "StrPath | Fst") -> Callable[[str], bool]:
    """Tells whether the analyser reads a word: a `pynini.Fst`, an OpenFst file, or an archive.

    An archive's guesser reads anything, so only its lexicon counts.
    """
    if not isinstance(analyser, str | os.PathLike):
        return _fst_check(analyser.copy())
    try:
        data = Path(analyser).read_bytes()
    except OSError as error:
        raise ArchiveError(f"cannot read {analyser}: {error.strerror}") from None
    if is_ours(data):
        lookup = Lookup(Archive(data, os.fspath(analyser)))
        return lambda word: any(r.source != "guessed" for r in lookup.analyze(word, 1))
    return _fst_check(_foreign_fst(data, os.fspath(analyser)))


def _foreign_fst(data: bytes, name: str) -> "Fst":
    pynini = import_pynini()
    try:
        if data.startswith(far.FAR_MAGIC):
            entries = far.read_entries(data)
            if len(entries) != 1 and "ANALYZE" not in entries:
                raise InputError(f"{name} has several FSTs; extract the analyser with farextract")
            data = bytes(entries.get("ANALYZE") or next(iter(entries.values())))
        far.check_fst(memoryview(data))
        fst = pynini.Fst.read_from_string(data)
        if not fst.verify():
            raise ValueError("it is malformed")
    except InputError:
        raise
    except (*far.MALFORMED, pynini.FstIOError) as error:
        raise InputError(f"{name} is not a whole OpenFst transducer: {error}") from None
    return fst


def _fst_check(fst: "Fst") -> Callable[[str], bool]:
    """Labels may be those of a symbol table, UTF-8 bytes, or code points."""
    pynini = import_pynini()
    symbols = fst.input_symbols()
    named = {symbol: label for label, symbol in symbols} if symbols else None
    fst.set_input_symbols(None).project("input").arcsort("ilabel")

    def reads(labels: list[int]) -> bool:
        word = pynini.Fst(fst.arc_type())
        word.add_states(len(labels) + 1)
        word.set_start(0).set_final(len(labels))
        for at, label in enumerate(labels):
            word.add_arc(at, pynini.Arc(label, label, pynini.Weight.one(fst.weight_type()), at + 1))
        return bool((word @ fst).num_states())

    def check(word: str) -> bool:
        if named is not None and all(letter in named for letter in word):
            return reads([named[letter] for letter in word])
        return reads(list(word.encode())) or (not word.isascii() and reads(list(map(ord, word))))

    return check
