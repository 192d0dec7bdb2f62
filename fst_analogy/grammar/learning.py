"""Learns the `Grammar` of a filled grid."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.equations.equation import Alphabet
from fst_analogy.filling.arrays import Mask, numbered
from fst_analogy.filling.cells import by_part, numbers_of
from fst_analogy.filling.entries import Entries
from fst_analogy.filling.inferred_columns import unseen_share
from fst_analogy.grammar import costs, evidence, listed
from fst_analogy.grammar.alignment import align, find_cuts
from fst_analogy.grammar.chain_choice import Candidate
from fst_analogy.grammar.grammar import Grammar, ListedReading, Weights
from fst_analogy.grammar.lexemes import find_lexemes
from fst_analogy.grammar.rules import RuleLearner
from fst_analogy.tags.sets import NO_TAGS, join_tags

CLOSED_CLASS_SHARE = 0.2
"""A part of speech keeps the cells of its inferred columns if under this share of its queries will
have a new lemma, and over this share new tags. Basque's few conjugated verbs are such a class, and
rules that are meant for any word could not find their lemmas."""


def learn_grammar(
    grid: ParadigmGrid, examples: Entries, candidates: Sequence[Candidate] = ()
) -> Grammar:
    """The rules learn from all the `examples`. Most of those in inferred columns are not kept."""
    is_listed = _listed_columns(grid)[examples.columns]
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
        weights = weigh(grid, grid.lemmas, entries)
        extra = [*listed.bare_lemmas(grid, entries), *listed.typos(grid, entries)]
    columns = [*map(join_tags, grid.columns), NO_TAGS]
    columns += sorted({tags for _, _, tags, _ in extra} - set(columns))
    numbers = {tags: number for number, tags in enumerate(columns)}
    readings = [ListedReading(form, lemma, numbers[tags], w) for form, lemma, tags, w in extra]
    alphabet = Alphabet(examples.letters_with(grid.lemmas), grid.vowels)
    return Grammar(alphabet, columns, classes, lexemes, weights, *rules.result(), readings, [])


def _listed_columns(grid: ParadigmGrid) -> Mask:
    """The columns whose cells go into the lexicon."""
    is_listed = ~np.array(grid.is_inferred)
    parts = zip(grid.spans(), by_part(grid, numbers_of(grid.attested)), strict=True)
    for (_, _, columns), attested in parts:
        new_lemmas, new_tags = (unseen_share(np.bincount(own).tolist()) for own in attested)
        if new_lemmas < CLOSED_CLASS_SHARE < new_tags:
            is_listed[columns] = True
    return is_listed


def weigh(grid: ParadigmGrid, lemmas: list[str], entries: Entries) -> Weights:
    """`lemmas` are those of the grid, and then any that were found in a word list."""
    forms = numbered(entries.forms)[1]
    expected = evidence.expected_counts(grid, entries, forms)
    inflection = costs.inflection_weights(lemmas, entries)
    analysis = costs.analysis_weights(grid, lemmas, entries, forms, expected)
    return Weights(entries.rows, entries.columns, inflection, analysis)
