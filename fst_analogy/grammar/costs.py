"""Turns the probabilities of a grid's forms into their weights in the two transducers.

A weight is a tier and a cost, counted in margins; see `archive.weights`. Of the answers to one
query, no two may tie for first place, or two toolkits could give different answers.
"""

from collections import defaultdict

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, INFERRED, MARGIN, TIER_MARGINS
from fst_analogy.filling.arrays import Integers, Reals, changes, numbered, places_in_runs
from fst_analogy.filling.cells import cell_numbers
from fst_analogy.filling.entries import MIN_CROWDING, Entries, crowding
from fst_analogy.tags.glosses import categories

# A probability between two bounds is stated as the level between them. Having few different costs
# lets many rows share the same arcs.
_BOUNDS = np.array([0.003, 0.01, 0.03, 0.07, 0.14, 0.25, 0.4, 0.55, 0.7, 0.83, 0.94])
_LEVELS = np.array([0.001, 0.006, 0.02, 0.05, 0.1, 0.19, 0.32, 0.47, 0.63, 0.77, 0.9, 0.99])
_COSTS = np.round(-np.log(_LEVELS) / MARGIN).astype(np.int64)

_OWN_SHARE = 0.2
"""A reading's merit is its agreement with the form's other readings, plus this times its share."""
_MERIT_GRADES = 30
"""Merit is rounded to this many grades a unit, so that all rows of a class get the same order."""


def rounded_costs(probabilities: Reals) -> Integers:
    found: Integers = _COSTS[np.searchsorted(_BOUNDS, probabilities)]
    return found


def cost_of(probability: float) -> int:
    return int(rounded_costs(np.array([probability]))[0])


def strictly_rising(costs: Integers, places: Integers) -> Integers:
    """Raises costs as little as possible, so that they rise within each run of places 0, 1, 2…

    A cost stops rising at the top of its tier.
    """
    runs = np.cumsum(places == 0) * 2**32
    rising: Integers = np.maximum.accumulate(costs - places + runs) - runs + places
    return np.minimum(rising, TIER_MARGINS - 1)


def inflection_queries(lemmas: list[str], rows: Integers, columns: Integers) -> Integers:
    """A number for each entry, equal for those that answer one query. Homonyms share queries."""
    return cell_numbers(numbered(lemmas)[1][rows], columns)


def inflection_weights(lemmas: list[str], entries: Entries) -> Integers:
    costs = np.where(entries.tiers == ATTESTED, 0, rounded_costs(entries.probabilities))
    queries = inflection_queries(lemmas, entries.rows, entries.columns)
    return _weights(
        entries.tiers, costs, queries, np.lexsort((entries.places, entries.tiers, queries))
    )


def analysis_weights(
    grid: ParadigmGrid, lemmas: list[str], entries: Entries, forms: Integers, expected: Reals
) -> Integers:
    """A reading costs as much as its share of the evidence for its form.

    `forms` numbers the entries' forms, and `expected` says how often each entry occurs in text. Of
    readings that are about as likely, the first is the one that agrees most with the others.
    """
    evidence = entries.probabilities * expected
    # If a lemma from a word list is wrong, its forms are surely other words.
    other_word = np.where(entries.rows < len(grid.lemmas), crowding(entries.forms), 1)
    unlisted = (other_word * (1 - entries.probabilities)).clip(MIN_CROWDING) * expected
    shares = evidence / (np.bincount(forms, evidence)[forms] + unlisted)
    costs, tiers = rounded_costs(shares), np.minimum(entries.tiers, INFERRED)
    merit = np.round(
        _MERIT_GRADES * (_agreement(grid, lemmas, entries, forms, shares) + _OWN_SHARE * shares)
    )
    order = np.lexsort((entries.rows, entries.columns, -expected, costs, -merit, tiers, forms))
    return _weights(tiers, costs, forms, order)


def _weights(tiers: Integers, costs: Integers, queries: Integers, order: Integers) -> Integers:
    """`order` sorts the entries by query, and each query's answers from best to worst."""
    rising = np.empty_like(costs)
    rising[order] = strictly_rising(costs[order], places_in_runs(changes(queries[order])))
    return tiers * TIER_MARGINS + rising


def _agreement(
    grid: ParadigmGrid, lemmas: list[str], entries: Entries, forms: Integers, shares: Reals
) -> Reals:
    """The chance that a reading's lemma is right, plus about the F1 that its tags can expect."""
    lemma_of = numbered(lemmas)[1][entries.rows]
    groups = np.unique(forms * len(lemmas) + lemma_of, return_inverse=True)[1]
    lemma_is_right = np.bincount(groups, shares)[groups]
    tag_sets = list(map(categories, grid.columns))
    sizes = np.array([len(set(tags)) for tags in tag_sets])[entries.columns]
    columns_with: dict[str, list[int]] = defaultdict(list)
    for column, tags in enumerate(tag_sets):
        for tag in tags:
            columns_with[tag].append(column)
    right_tags = np.zeros(len(forms))
    for columns in columns_with.values():
        having = np.flatnonzero(np.isin(entries.columns, columns))
        right_tags[having] += np.bincount(forms[having], shares[having])[forms[having]]
    true_tags = np.bincount(forms, shares * sizes)[forms]
    found: Reals = lemma_is_right + 2 * right_tags / (sizes + true_tags)
    return found
