"""Keeps the guesser from answering for the cells that have no form."""

from collections.abc import Sequence

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.compiler.branches import Branch, Compiled
from fst_analogy.equations.equation import DELETE
from fst_analogy.equations.openfst import import_pynini
from fst_analogy.equations.strings import one_byte
from fst_analogy.equations.transducer import Compiler
from fst_analogy.labels import escape

MOST_LEMMAS = 30
"""To cut a lemma out of the guesser copies its loops for each letter."""


def rule_out(
    grid: ParadigmGrid, guessers: list[Compiled], compiler: Compiler, tags: Sequence[str]
) -> list[Compiled]:
    """These cells get no path; or, where they are many, a lightest path that writes nothing."""
    lemmas, pynini = grid.lemmas, import_pynini()
    if not grid.absent:
        return guessers
    if len({row for row, _ in grid.absent}) <= MOST_LEMMAS:
        cells = [pynini.escape(escape(lemmas[row]) + tags[column]) for row, column in grid.absent]
        others = (one_byte().star - pynini.string_map(cells).optimize()).optimize()
        return [each._replace(fst=others @ each.fst.arcsort("ilabel")) for each in guessers]
    empty = Branch(inflect=True)
    for row, column in grid.absent:
        empty.add(DELETE + lemmas[row], (column, "", 0))
    return [empty.compile(compiler, tags), *guessers]
