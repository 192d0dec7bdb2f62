"""Apertium's and HFST's stream formats, so that an archive can stand in for their lookups."""

from fst_analogy.streams.analysis import ApertiumAnalyzer
from fst_analogy.streams.generation import ApertiumGenerator
from fst_analogy.streams.hfst import HfstLookup

__all__ = ["ApertiumAnalyzer", "ApertiumGenerator", "HfstLookup"]
