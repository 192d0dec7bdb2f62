"""Compiles inflection tables into weighted finite-state inflectors and analysers, by analogy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fst_analogy.errors import (
    ArchiveError,
    FstAnalogyError,
    InputError,
    InputWarning,
    LeftOutWarning,
    LimitError,
    MissingDependencyError,
    UnknownTagError,
)
from fst_analogy.morphology import Morphology
from fst_analogy.records import (
    Affix,
    Analogy,
    Explanation,
    InflectionClass,
    NewLemma,
    PositionTable,
    PrincipalPart,
    Reading,
    Suspect,
    Triple,
    Word,
)
from fst_analogy.version import __version__

if TYPE_CHECKING:
    from fst_analogy.equations.definition import is_analogy, ratio
    from fst_analogy.equations.levenshtein import levenshtein_automaton, solution_acceptor
    from fst_analogy.equations.pairs import equation
    from fst_analogy.equations.solving import solve, solve_batch
    from fst_analogy.equations.strings import acceptor, best_output
    from fst_analogy.grids import Grid, build_grids, fill_grid, find_clusters, view_grid
    from fst_analogy.learning.word_grids import load_grids, save_grids

# Imported on first use, so that a lookup starts quickly.
_LAZY = {
    "equations.definition": ("is_analogy", "ratio"),
    "equations.solving": ("solve", "solve_batch"),
    "learning.word_grids": ("load_grids", "save_grids"),
    "grids": ("Grid", "build_grids", "fill_grid", "find_clusters", "view_grid"),
    "equations.pairs": ("equation",),
    "equations.levenshtein": ("levenshtein_automaton", "solution_acceptor"),
    "equations.strings": ("acceptor", "best_output"),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Affix",
    "Analogy",
    "ArchiveError",
    "Explanation",
    "FstAnalogyError",
    "Grid",
    "InflectionClass",
    "InputError",
    "InputWarning",
    "LeftOutWarning",
    "LimitError",
    "MissingDependencyError",
    "Morphology",
    "NewLemma",
    "PositionTable",
    "PrincipalPart",
    "Reading",
    "Suspect",
    "Triple",
    "UnknownTagError",
    "Word",
    "__version__",
    "acceptor",
    "best_output",
    "build_grids",
    "equation",
    "fill_grid",
    "find_clusters",
    "is_analogy",
    "levenshtein_automaton",
    "load_grids",
    "ratio",
    "save_grids",
    "solution_acceptor",
    "solve",
    "solve_batch",
    "view_grid",
]
