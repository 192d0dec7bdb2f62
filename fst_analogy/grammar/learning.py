"""Learns the `Grammar` of a filled grid."""

from concurrent.futures import ThreadPoolExecutor

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.equations.equation import Alphabet
from fst_analogy.filling.arrays import numbered
from fst_analogy.filling.entries import Entries
from fst_analogy.grammar import costs, evidence, listed
from fst_analogy.grammar.alignment import align, find_cuts
from fst_analogy.grammar.grammar import Grammar, ListedReading, Weights
from fst_analogy.grammar.lexemes import find_lexemes
from fst_analogy.grammar.rules import RuleLearner
from fst_analogy.tags.sets import NO_TAGS, join_tags


def learn_grammar(grid: ParadigmGrid, entries: Entries) -> Grammar:
    # Rules are learnt on the letters of Hangul. Stems are cut where a syllable ends.
    if grid.is_syllabic:
        learner = RuleLearner(grid.in_letters(), entries.in_letters())
        cuts = find_cuts(align(grid.lemmas, entries, grid.vowels), len(entries.forms))
    else:
        learner = RuleLearner(grid, entries)
        cuts = learner.cuts
    # The kernel grows the trees without the GIL, so the lexicon can be learnt meanwhile.
    with ThreadPoolExecutor(1) as thread:
        rules = thread.submit(learner.learn)
        classes, lexemes = find_lexemes(grid, entries, cuts)
        weights = _weigh(grid, entries)
        extra = [*listed.bare_lemmas(grid, entries), *listed.typos(grid, entries)]
    columns = [*map(join_tags, grid.columns), NO_TAGS]
    columns += sorted({tags for _, _, tags, _ in extra} - set(columns))
    numbers = {tags: number for number, tags in enumerate(columns)}
    readings = [ListedReading(form, lemma, numbers[tags], w) for form, lemma, tags, w in extra]
    letters = "".join(sorted({*"".join(grid.lemmas), *"".join(entries.forms)}))
    alphabet = Alphabet(letters, grid.vowels)
    return Grammar(alphabet, columns, classes, lexemes, weights, rules.result(), readings, [])


def _weigh(grid: ParadigmGrid, entries: Entries) -> Weights:
    forms = numbered(entries.forms)[1]
    expected = evidence.expected_counts(grid, entries, forms)
    inflection = costs.inflection_weights(grid.lemmas, entries)
    analysis = costs.analysis_weights(grid, entries, forms, expected)
    return Weights(entries.rows, entries.columns, inflection, analysis)
