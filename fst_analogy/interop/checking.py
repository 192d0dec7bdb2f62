"""Asks an analyser, ours or another toolkit's, about single words."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fst_analogy.archive.archive import Archive, is_ours
from fst_analogy.equations.strings import acceptor
from fst_analogy.interop.analyser import Analyser
from fst_analogy.interop.importing import import_analyser
from fst_analogy.morphology import Morphology
from fst_analogy.openfst import import_pynini
from fst_analogy.runtime.notation import Notation
from fst_analogy.tags.sets import TagSet, parse_tags

_READINGS = 50
"""At most this many readings of a word are taken from another toolkit's analyser."""


def _open(analyser: Any) -> Morphology | Analyser:
    if isinstance(analyser, Morphology | Analyser):
        return analyser
    is_file = isinstance(analyser, str | os.PathLike) and Path(analyser).is_file()
    if is_file and is_ours(data := Path(analyser).read_bytes()):
        return Morphology(Archive(data, os.fspath(analyser)))
    return import_analyser(analyser)


def analyser_check(analyser: Any) -> Callable[[str], bool]:
    """Returns a function that tells whether the analyser knows a word.

    The analyser may be one of our archives, or anything that `import_analyser` takes. An archive's
    guesser accepts any word, so only its lexicon counts.
    """
    opened = _open(analyser)
    if isinstance(opened, Morphology):
        return opened.knows
    forms = opened.fst.copy().project("input").arcsort("ilabel")
    return lambda word: bool((acceptor(word) @ forms).num_states())


def analyser_readings(analyser: Any) -> Callable[[str], list[tuple[str, TagSet]]]:
    """Returns a function that gives a word's lemmas and tags, in a stable order.

    As in `analyser_check`, the guesses of one of our archives are left out.
    """
    opened = _open(analyser)
    fst: Any = None if isinstance(opened, Morphology) else opened.fst.copy().arcsort("ilabel")

    def readings(word: str) -> list[tuple[str, TagSet]]:
        if isinstance(opened, Morphology):
            known = (r for r in opened.analyze(word) if r.source != "guessed")
            return [(reading.lemma, parse_tags(reading.tags)) for reading in known]
        outputs = (acceptor(word) @ fst).project("output").rmepsilon()
        best = import_pynini().shortestpath(outputs, nshortest=_READINGS, unique=True)
        found = (Notation.read_labels(text.encode()) for text in best.paths().ostrings())
        return sorted((lemma, parse_tags(tags) if tags else ()) for lemma, tags in found)

    return readings
