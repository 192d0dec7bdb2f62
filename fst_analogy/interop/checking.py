"""Checks predicted words against an analyser."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fst_analogy.archive.archive import is_ours
from fst_analogy.interop.importing import import_analyser
from fst_analogy.morphology import Morphology
from fst_analogy.transducers.strings import acceptor


def analyser_check(analyser: Any) -> Callable[[str], bool]:
    """Tells whether an analyser, of any kind that `import_analyser` takes, reads a word.

    The guesser of one of our archives reads anything, so only its lexicon counts.
    """
    is_file = isinstance(analyser, str | os.PathLike) and Path(analyser).is_file()
    if is_file and is_ours(Path(analyser).read_bytes()):
        return Morphology.load(analyser).knows
    forms = import_analyser(analyser).fst.copy().project("input").arcsort("ilabel")
    return lambda word: bool((acceptor(word) @ forms).num_states())
