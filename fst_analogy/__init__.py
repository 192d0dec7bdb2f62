"""Compiles inflection tables into weighted finite-state inflectors and analysers, by analogy."""

__version__ = "0.1.0"

from fst_analogy.errors import (
    ArchiveError,
    FstAnalogyError,
    InputError,
    LimitError,
    MissingDependencyError,
    UnknownTagError,
)
from fst_analogy.morphology import Morphology
from fst_analogy.records import Analogy, Explanation, Reading, Triple
from fst_analogy.transducers.equation import equation
from fst_analogy.transducers.strings import acceptor, best_output

__all__ = [
    "Analogy",
    "ArchiveError",
    "Explanation",
    "FstAnalogyError",
    "InputError",
    "LimitError",
    "MissingDependencyError",
    "Morphology",
    "Reading",
    "Triple",
    "UnknownTagError",
    "acceptor",
    "best_output",
    "equation",
]
