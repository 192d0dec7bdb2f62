"""Turns probabilities into path weights, counted in margins, with no ties for first place."""

from collections import defaultdict

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, INFERRED, MARGIN, TIER_MARGINS
from fst_analogy.compiler.entries import Entries, Integers, Reals

# Few distinct costs let many rows share one tail.
_BOUNDS = np.array([0.003, 0.01, 0.03, 0.07, 0.14, 0.25, 0.4, 0.55, 0.7, 0.83, 0.94])
_LEVELS = np.array([0.001, 0.006, 0.02, 0.05, 0.1, 0.19, 0.32, 0.47, 0.63, 0.77, 0.9, 0.99])
_COSTS = np.round(-np.log(_LEVELS) / MARGIN).astype(np.int64)


def costs(probabilities: Reals) -> Integers:
    found: Integers = _COSTS[np.searchsorted(_BOUNDS, probabilities)]
    return found


def weights(tiers: Integers, costs: Integers, places: Integers) -> Integers:
    """Each run of places 0, 1, 2... gets strictly rising costs, as far as a tier has room."""
    runs = np.cumsum(places == 0) * 2**32
    rising: Integers = np.maximum.accumulate(costs - places + runs) - runs + places
    return tiers * TIER_MARGINS + np.minimum(rising, TIER_MARGINS - 1)


def inflection_weights(entries: Entries) -> Integers:
    own = np.where(entries.tiers == ATTESTED, 0, costs(entries.probabilities))
    return weights(entries.tiers, own, entries.places)


def priors(grid: ParadigmGrid, entries: Entries) -> Reals:
    """How often each entry's cell turns up in text, going by the training data. The mean is 1."""
    first = (entries.tiers == ATTESTED) & (entries.places == 0)
    seen = np.bincount(entries.columns[first], minlength=len(grid.columns))
    rates: list[float] = []
    for part, rows, columns, _ in grid.spans():
        counts = seen[columns.start : columns.stop]
        # Shrink towards the mean by as much of the spread as sampling alone explains.
        mean = counts.sum() / max(len(counts) - part.inferred, 1)
        spread = counts[: len(counts) - part.inferred].var()
        trust = max(0.2, 1 - mean * max(0, 1 - mean / len(rows)) / max(spread, 1e-9))
        rate = np.where(counts > 0, mean + trust * (counts - mean), 0.5 * mean)
        if part.inferred:
            rate[-part.inferred :] = np.linspace(0.6, 0.2, part.inferred) * min(mean, 1)
        rates += list(rate / len(rows))
    result: Reals = np.array(rates)[entries.columns]
    return result / float(result.mean())


def analysis_weights(grid: ParadigmGrid, entries: Entries, priors: Reals) -> Integers:
    """Each reading's share of the evidence for its form.

    Of readings about as likely, the first is the one that agrees most with the others.
    """
    numbers: dict[str, int] = {}
    forms = np.array([numbers.setdefault(form, len(numbers)) for form in entries.forms])
    evidence = entries.probabilities * priors
    shares = evidence / (np.bincount(forms, evidence)[forms] + 0.01 * priors)
    cost = costs(shares)
    tiers = np.minimum(entries.tiers, INFERRED)
    # Rounding keeps rows of one class in one order, whatever their confidences.
    merit = np.round(30 * (_agreement(grid, entries, forms, shares) + 0.2 * shares))
    order = np.lexsort((entries.rows, entries.columns, -priors, cost, -merit, tiers, forms))
    starts = np.flatnonzero(np.diff(forms[order], prepend=-1))
    places = np.arange(len(order)) - starts[forms[order]]
    result = np.empty_like(cost)
    result[order] = weights(tiers[order], cost[order], places)
    return result


def _agreement(grid: ParadigmGrid, entries: Entries, forms: Integers, shares: Reals) -> Reals:
    """The chance that a reading's lemma is right, plus about the F1 that its tags can expect."""
    lemmas = np.unique(grid.lemmas, return_inverse=True)[1][entries.rows]
    groups = np.unique(forms * len(grid.lemmas) + lemmas, return_inverse=True)[1]
    lemma_right = np.bincount(groups, shares)[groups]
    sizes = np.array([len(set(tags)) for tags in grid.columns])[entries.columns]
    columns_of: dict[str, list[int]] = defaultdict(list)
    for column, tags in enumerate(grid.columns):
        for tag in tags:
            columns_of[tag].append(column)
    shared = np.zeros(len(forms))
    for columns in columns_of.values():
        has = np.flatnonzero(np.isin(entries.columns, columns))
        shared[has] += np.bincount(forms[has], shares[has])[forms[has]]
    result: Reals = lemma_right + 2 * shared / (sizes + np.bincount(forms, shares * sizes)[forms])
    return result
