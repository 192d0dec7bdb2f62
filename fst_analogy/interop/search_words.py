"""Lists the words that a search engine is to know, each with its lemmas.

An engine cuts text at spaces before it looks a word up, so forms of several words are of no use to
it. It cannot run the guesser either, so it gets the forms of the known lemmas alone.
"""

import re
from collections.abc import Iterator
from unicodedata import normalize

import numpy as np

from fst_analogy.archive.weights import ATTESTED, FILLED, INFERRED, TIER_MARGINS
from fst_analogy.grammar.grammar import Grammar
from fst_analogy.morphology import Morphology

_has_space = re.compile(r"\s").search


def search_words(morphology: Morphology) -> list[tuple[str, str]]:
    """Each one-word form with each of its lemmas.

    The lexicon's pairs come first, in the analyser's order, so a form's first lemma is its best.
    An unattested cell is left out if it is less likely than the morphology's `min_probability`.
    """
    pairs = []
    for form, lemma in dict.fromkeys(_all_pairs(morphology)):
        if not _has_space(form):
            # Engines compare characters as they are, and nearly all text is in NFC.
            composed, term = normalize("NFC", form), normalize("NFC", lemma)
            pairs.append((composed, term))
            if composed != form:
                pairs.append((form, term))
    return pairs


def _all_pairs(morphology: Morphology) -> Iterator[tuple[str, str]]:
    grammar = morphology.grammar
    yield from _lexicon(grammar, morphology.min_probability)
    if grammar.chains:
        yield from _by_slots(morphology)


def _lexicon(grammar: Grammar, min_probability: float) -> Iterator[tuple[str, str]]:
    """The analyser's attested and filled readings, from the lightest to the heaviest."""
    entries, lemmas = grammar.entries, [lexeme.lemma for lexeme in grammar.lexemes]
    is_likely = (entries.tiers == FILLED) & (entries.probabilities >= min_probability)
    chosen = np.flatnonzero((entries.tiers == ATTESTED) | is_likely)
    # Beside the cells, the analyser lists bare lemmas, typos and the choices of a word list. From
    # the tier `INFERRED` up, these are mere guesses.
    listed = [
        reading
        for reading in (*grammar.settled, *grammar.readings)
        if reading.weight < INFERRED * TIER_MARGINS
    ]
    cells = zip(chosen.tolist(), entries.rows[chosen].tolist(), strict=True)
    pairs = [(reading.form, reading.lemma) for reading in listed]
    pairs += [(entries.forms[at], lemmas[row]) for at, row in cells]
    weights = np.append([reading.weight for reading in listed], grammar.weights.analysis[chosen])
    return map(pairs.__getitem__, np.argsort(weights, kind="stable").tolist())


def _by_slots(morphology: Morphology) -> Iterator[tuple[str, str]]:
    """The table's cells that were not filled, as `grammar.chain` builds them affix by affix."""
    grammar, inflect = morphology.grammar, morphology.lookup.inflector.readings
    parts, entries = {chain.part for chain in grammar.chains}, grammar.entries
    for row, lemma, columns in morphology.reasoner.rows():
        if grammar.classes[grammar.lexemes[row].paradigm_class].part in parts:
            stored = entries.columns[slice(*entries.rows.searchsorted([row, row + 1]))]
            is_stored = set(map(grammar.columns.__getitem__, stored.tolist())).__contains__
            for column in columns:
                if not is_stored(column):
                    yield from ((reading.form, lemma) for reading in inflect(lemma, column, 1))
