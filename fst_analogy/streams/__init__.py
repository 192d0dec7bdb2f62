"""Apertium's, HFST's and CoNLL-U's streams, so that an archive can stand in a pipeline."""

from typing import TYPE_CHECKING, Any

from fst_analogy.first_use import import_late

if TYPE_CHECKING:
    from fst_analogy.streams.analysis import ApertiumAnalyzer
    from fst_analogy.streams.conllu import ConlluAnalyzer
    from fst_analogy.streams.generation import ApertiumGenerator
    from fst_analogy.streams.hfst import HfstLookup

__all__ = ["ApertiumAnalyzer", "ApertiumGenerator", "ConlluAnalyzer", "HfstLookup"]

# Each is imported on first use, so that a command starts quickly.
_MODULES = dict(zip(__all__, ["analysis", "generation", "conllu", "hfst"], strict=True))


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_late(f"{__name__}.{_MODULES[name]}"), name)
