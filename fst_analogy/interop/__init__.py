"""Other finite-state toolkits: import their analysers, compose with them, export to them."""

from fst_analogy.interop.analyser import Analyser
from fst_analogy.interop.checking import analyser_check, analyser_readings
from fst_analogy.interop.composing import back_off, reinflector
from fst_analogy.interop.exporting import export
from fst_analogy.interop.importing import import_analyser
from fst_analogy.interop.lexicon import learn_from, lexicon_rows
from fst_analogy.interop.new_entries import format_entries
from fst_analogy.interop.tag_map import TagMap

__all__ = [
    "Analyser",
    "TagMap",
    "analyser_check",
    "analyser_readings",
    "back_off",
    "export",
    "format_entries",
    "import_analyser",
    "learn_from",
    "lexicon_rows",
    "reinflector",
]
