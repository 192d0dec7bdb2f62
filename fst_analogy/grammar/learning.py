"""Learns the `Grammar` of a filled grid."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.equations.equation import Alphabet
from fst_analogy.filling.arrays import numbered
from fst_analogy.filling.entries import Entries
from fst_analogy.grammar import costs, evidence, listed
from fst_analogy.grammar.alignment import align, find_cuts
from fst_analogy.grammar.chain_choice import Candidate
from fst_analogy.grammar.grammar import Grammar, ListedReading, Weights
from fst_analogy.grammar.lexemes import find_lexemes
from fst_analogy.grammar.rules import RuleLearner
from fst_analogy.tags.sets import NO_TAGS, join_tags


def learn_grammar(
    grid: ParadigmGrid, examples: Entries, candidates: Sequence[Candidate] = ()
) -> Grammar:
    """The rules learn from all the `examples`. Those of inferred columns teach nothing else."""
    is_listed = ~np.array(grid.is_inferred)[examples.columns]
    entries = examples.take(is_listed)
    # Rules are learnt on the letters of Hangul. Stems are cut where a syllable ends.
    if grid.is_syllabic:
        learner = RuleLearner(grid.in_letters(), examples.in_letters())
        cuts = find_cuts(align(grid.lemmas, entries, grid.vowels), len(entries.forms))
    else:
        learner = RuleLearner(grid, examples)
        cuts = learner.cuts._replace(numbers=learner.cuts.numbers[is_listed])
    # The kernel grows the trees without the GIL, so the lexicon can be learnt meanwhile.
    with ThreadPoolExecutor(1) as thread:
        rules = thread.submit(learner.learn, candidates)
        classes, lexemes = find_lexemes(grid, entries, cuts)
        weights = _weigh(grid, entries)
        extra = [*listed.bare_lemmas(grid, entries), *listed.typos(grid, entries)]
    columns = [*map(join_tags, grid.columns), NO_TAGS]
    columns += sorted({tags for _, _, tags, _ in extra} - set(columns))
    numbers = {tags: number for number, tags in enumerate(columns)}
    readings = [ListedReading(form, lemma, numbers[tags], w) for form, lemma, tags, w in extra]
    alphabet = Alphabet(examples.letters_with(grid.lemmas), grid.vowels)
    return Grammar(alphabet, columns, classes, lexemes, weights, *rules.result(), readings, [])


def _weigh(grid: ParadigmGrid, entries: Entries) -> Weights:
    forms = numbered(entries.forms)[1]
    expected = evidence.expected_counts(grid, entries, forms)
    inflection = costs.inflection_weights(grid.lemmas, entries)
    analysis = costs.analysis_weights(grid, entries, forms, expected)
    return Weights(entries.rows, entries.columns, inflection, analysis)
