"""Compiles inflection tables into weighted finite-state inflectors and analysers, by analogy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0.dev0"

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
from fst_analogy.records import Analogy, Explanation, Reading, Suspect, Triple

if TYPE_CHECKING:
    from fst_analogy.analogy.definition import is_analogy, ratio
    from fst_analogy.analogy.solving import solve, solve_batch
    from fst_analogy.compiler.grid_archive import load_grids, save_grids
    from fst_analogy.grids import Grid, build_grids, fill_grid, find_clusters, view_grid
    from fst_analogy.transducers.equation import equation
    from fst_analogy.transducers.levenshtein import levenshtein_automaton, solution_acceptor
    from fst_analogy.transducers.strings import acceptor, best_output

# Imported on first use, so that a lookup starts quickly.
_LAZY = {
    "analogy.definition": ("is_analogy", "ratio"),
    "analogy.solving": ("solve", "solve_batch"),
    "compiler.grid_archive": ("load_grids", "save_grids"),
    "grids": ("Grid", "build_grids", "fill_grid", "find_clusters", "view_grid"),
    "transducers.equation": ("equation",),
    "transducers.levenshtein": ("levenshtein_automaton", "solution_acceptor"),
    "transducers.strings": ("acceptor", "best_output"),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Analogy",
    "ArchiveError",
    "Explanation",
    "FstAnalogyError",
    "Grid",
    "InputError",
    "InputWarning",
    "LeftOutWarning",
    "LimitError",
    "MissingDependencyError",
    "Morphology",
    "Reading",
    "Suspect",
    "Triple",
    "UnknownTagError",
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
