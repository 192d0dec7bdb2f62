"""From a filled grid to an archive: equations, classes, rules, and both transducers."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, INFERRED
from fst_analogy.compiler import alone, evidence, weighing
from fst_analogy.compiler.absent import rule_out
from fst_analogy.compiler.branches import guesser, union
from fst_analogy.compiler.citations import add_citations
from fst_analogy.compiler.description import describe
from fst_analogy.compiler.guessers import compile_compounds, compile_trees, learn_trees
from fst_analogy.compiler.lexicon import Lexicon
from fst_analogy.compiler.packing import pack, serialize
from fst_analogy.compiler.typos import add_typos
from fst_analogy.equations.transducer import Compiler
from fst_analogy.hangul import to_letters, to_syllables
from fst_analogy.labels import escape, spell_tags
from fst_analogy.paradigms import gaps
from fst_analogy.paradigms.arrays import Integers, among, changes, numbered
from fst_analogy.paradigms.classes import join_classes
from fst_analogy.paradigms.compounds import Compounds
from fst_analogy.paradigms.entries import Entries
from fst_analogy.paradigms.rules import (
    TreeSettings,
    align,
    find_equations,
    inflection_rules,
    learn_rules,
)
from fst_analogy.records import Aliases, Progress, silent
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.tags import NO_TAGS

if TYPE_CHECKING:
    from pynini import Fst

_STAGE = "Building transducers"


def compile_grid(
    grid: ParadigmGrid,
    entries: Entries,
    open_cells: Integers,
    options: dict[str, int],
    aliases: Aliases,
    progress: Progress = silent,
) -> bytes:
    progress(_STAGE, 0, 4)
    # Rules and classes are learnt on letters. The lexicon is built in the table's own spelling.
    table, given = grid, entries
    if table.is_syllabic:
        grid, entries = table.in_letters(), _in_letters(given)
    lemmas, columns = grid.lemmas, grid.columns
    is_corpus, no_tags = grid.is_corpus, len(columns)
    words, examples, weights = lemmas, entries, evidence.for_rules(grid, entries)
    if not is_corpus:
        words, examples, weights = alone.with_outsiders(lemmas, entries, weights, no_tags)
    alignments = align(grid.vowels, words, no_tags + 1, examples)
    equations, own = (
        find_equations(alignments, entries),
        examples.probabilities * (examples.columns < no_tags),
    )
    del examples
    # The kernel learns the rules while Python and Pynini build the lexicon.
    with ThreadPoolExecutor(1) as thread:
        inflecting = thread.submit(inflection_rules, alignments, own)
        analysing = thread.submit(learn_trees, grid, entries, alignments, weights)
        del alignments
        entries = _doubt_gaps(grid, join_classes(grid, entries, equations, open_cells))
        compounds = Compounds(grid, entries, equations)
        unchanging = list(alone.rules(lemmas, entries, no_tags, is_corpus))
        if grid is not table:
            grid, lemmas, entries = table, table.lemmas, _in_syllables(entries, given)
            equations = find_equations(align(grid.vowels, lemmas, no_tags, entries), entries)
        del given
        lexicon = Lexicon(lemmas, entries, equations)
        lexicon.share(among(entries.cells, open_cells))
        manifest = replace(describe(grid, entries, options), aliases=aliases)
        compiler = Compiler(letters := escape(manifest.alphabet), grid.vowels)
        tags = [spell_tags(column) for column in [*columns, (NO_TAGS,)]]
        progress(_STAGE, 1, 4)

        cells = changes(entries.cells).cumsum()
        branches = lexicon.branches(True, weighing.inflection_weights(entries), cells)
        inflector = [branch.compile(compiler, tags) for branch in branches]
        progress(_STAGE, 2, 4)
        forms = numbered(entries.forms)[1]
        expected = evidence.for_readings(grid, entries, forms)
        branches = lexicon.branches(
            False, weighing.analysis_weights(grid, entries, forms, expected), forms
        )
        and_citations = add_citations(branches[0], grid, entries, tags)
        add_typos(branches[0], grid, entries, and_citations)
        analyser = [branch.compile(compiler, and_citations) for branch in branches]
        progress(_STAGE, 3, 4)

    rules, trees = inflecting.result(), analysing.result()
    guesses, tier = compile_compounds(compounds, True, rules, tags, letters, grid.vowels)
    guesses += guesser(True, rules, compiler, tags, tier)
    inflector += rule_out(grid, guesses, compiler, tags)
    guesses, tier = compile_compounds(compounds, False, trees.words, tags, letters, grid.vowels)
    trees.words.extend(unchanging)
    analyser += guesses + compile_trees(trees, compiler, tags, manifest.alphabet, tier)
    fsts = {"INFLECT": serialize(union(inflector)), "ANALYZE": serialize(union(analyser))}
    if grid.frequencies:
        draft = Lookup(Archive(pack(fsts, None, manifest.to_bytes())))
        if uncut := alone.frequent_words(grid, draft):
            branches = alone.leaving_alone(uncut, no_tags)
            fsts["ANALYZE"] = serialize(
                union([*(b.compile(compiler, tags) for b in branches), *analyser])
            )
        # The list may be from private text, so the archive keeps no word that it has no use for.
        needed, lower = {*lemmas, *entries.forms, *uncut}, draft.speller.lower
        grid.frequencies = {
            w: n
            for w, n in grid.frequencies.items()
            if w in needed or (lower(w) in needed and lower(w) in grid.frequencies)
        }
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
    lexicon = Lexicon(lemmas, entries, find_equations(alignments, entries)).listed(weights)
    compiler = Compiler(escape("".join({*"".join(lemmas), *"".join(entries.forms)})), vowels)
    branches = [lexicon.compile(compiler, tags)] if lexicon else []
    if rules:
        alignments = align(vowels, list(map(to_letters, lemmas)), len(tags), _in_letters(entries))
        learnt = learn_rules(alignments, True, entries.probabilities, rules)
        branches += guesser(True, learnt, compiler, tags)
    return union(branches)


def _in_letters(entries: Entries) -> Entries:
    return replace(entries, forms=list(map(to_letters, entries.forms)))


def _in_syllables(entries: Entries, given: Entries) -> Entries:
    """A form that was given keeps its spelling, even in a table that mixes the two."""
    spelling = {to_letters(form): form for form in given.forms}
    return replace(entries, forms=[spelling.get(f) or to_syllables(f) for f in entries.forms])


def _doubt_gaps(grid: ParadigmGrid, entries: Entries) -> Entries:
    filled = (entries.tiers != ATTESTED).nonzero()[0]
    doubtful = filled[gaps.doubtful_cells(grid, entries.cells[filled])]
    entries.tiers[doubtful] = INFERRED
    entries.probabilities[doubtful] *= gaps.PROBABILITY
    return entries
