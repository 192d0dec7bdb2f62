"""From a filled grid to an archive: equations, classes, rules, and both transducers."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, INFERRED
from fst_analogy.compiler import weighing
from fst_analogy.compiler.absent import rule_out
from fst_analogy.compiler.branches import guesser, union
from fst_analogy.compiler.citations import add_citations
from fst_analogy.compiler.description import describe
from fst_analogy.compiler.lexicon import Lexicon
from fst_analogy.compiler.packing import pack, serialize
from fst_analogy.equations.transducer import Compiler
from fst_analogy.labels import escape, spell_tags
from fst_analogy.paradigms import gaps
from fst_analogy.paradigms.arrays import Integers, among, changes, numbered
from fst_analogy.paradigms.classes import join_classes
from fst_analogy.paradigms.entries import Entries
from fst_analogy.paradigms.rules import (
    TreeSettings,
    align,
    analysis_rules,
    find_equations,
    inflection_rules,
    learn_rules,
)
from fst_analogy.records import Progress, silent

if TYPE_CHECKING:
    from pynini import Fst

_STAGE = "Building transducers"


def compile_grid(
    grid: ParadigmGrid,
    entries: Entries,
    open_cells: Integers,
    options: dict[str, int],
    progress: Progress = silent,
) -> bytes:
    progress(_STAGE, 0, 4)
    lemmas, columns = grid.lemmas, grid.columns
    alignments = align(grid.vowels, lemmas, len(columns), entries)
    equations = find_equations(alignments, entries)
    evidence = entries.probabilities * weighing.priors(grid, entries, for_all=True)
    # The kernel learns the rules while Python and Pynini build the lexicon.
    with ThreadPoolExecutor(1) as thread:
        inflecting = thread.submit(inflection_rules, alignments, entries.probabilities)
        analysing = thread.submit(analysis_rules, alignments, evidence)
        entries = _doubt_gaps(grid, join_classes(lemmas, entries, equations, open_cells))
        lexicon = Lexicon(lemmas, entries, equations)
        lexicon.share(among(entries.cells, open_cells))
        manifest = describe(grid, entries, options)
        compiler = Compiler(escape(manifest.alphabet), grid.vowels)
        tags = [spell_tags(column) for column in columns]
        progress(_STAGE, 1, 4)

        cells = changes(entries.cells).cumsum()
        branches = lexicon.branches(True, weighing.inflection_weights(entries), cells)
        inflector = [branch.compile(compiler, tags) for branch in branches]
        progress(_STAGE, 2, 4)
        forms = numbered(entries.forms)[1]
        weights = weighing.analysis_weights(grid, entries, forms, weighing.priors(grid, entries))
        branches = lexicon.branches(False, weights, forms)
        and_citations = add_citations(branches[0], grid, entries, tags)
        analyser = [branch.compile(compiler, and_citations) for branch in branches]
        progress(_STAGE, 3, 4)

    guesses = guesser(True, inflecting.result(), tags).compile(compiler, tags)
    inflector += rule_out(grid, guesses, compiler, tags)
    if backwards := guesser(False, analysing.result(), tags):
        analyser.append(backwards.compile(compiler, tags))
    fsts = {"INFLECT": serialize(union(inflector)), "ANALYZE": serialize(union(analyser))}
    progress(_STAGE, 4, 4)
    return pack(fsts, grid.to_bytes(), manifest.to_bytes())


def compile_entries(
    lemmas: list[str],
    tags: Sequence[str],
    entries: Entries,
    weights: Integers,
    vowels: str,
    rules: TreeSettings | None = None,
) -> "Fst":
    """An inflector with just these weights; and with `rules`, a guesser learnt so."""
    alignments = align(vowels, lemmas, len(tags), entries)
    branches = [Lexicon(lemmas, entries, find_equations(alignments, entries)).listed(weights)]
    if rules:
        learnt = learn_rules(alignments, True, entries.probabilities, rules)
        branches.append(guesser(True, learnt, tags))
    compiler = Compiler(escape("".join({*"".join(lemmas), *"".join(entries.forms)})), vowels)
    return union([branch.compile(compiler, tags) for branch in branches if branch])


def _doubt_gaps(grid: ParadigmGrid, entries: Entries) -> Entries:
    filled = (entries.tiers != ATTESTED).nonzero()[0]
    doubtful = filled[gaps.doubtful_cells(grid, entries.cells[filled])]
    entries.tiers[doubtful] = INFERRED
    entries.probabilities[doubtful] *= gaps.PROBABILITY
    return entries
