"""Apertium's, HFST's and CoNLL-U's streams, so that an archive can stand in a pipeline."""

from fst_analogy.streams.analysis import ApertiumAnalyzer
from fst_analogy.streams.conllu import ConlluAnalyzer
from fst_analogy.streams.generation import ApertiumGenerator
from fst_analogy.streams.hfst import HfstLookup

__all__ = ["ApertiumAnalyzer", "ApertiumGenerator", "ConlluAnalyzer", "HfstLookup"]
