"""Turns probabilities into path weights, counted in margins, with no ties for first place."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, INFERRED, MARGIN, TIER_MARGINS
from fst_analogy.compiler.tails import Sharing
from fst_analogy.glosses import categories
from fst_analogy.paradigms.arrays import Integers, Reals, changes, places_in_runs
from fst_analogy.paradigms.entries import LEAST_OTHER, Entries, other_words
from fst_analogy.paradigms.rules import Rule

# Few distinct costs let many rows share one tail.
_BOUNDS = np.array([0.003, 0.01, 0.03, 0.07, 0.14, 0.25, 0.4, 0.55, 0.7, 0.83, 0.94])
_LEVELS = np.array([0.001, 0.006, 0.02, 0.05, 0.1, 0.19, 0.32, 0.47, 0.63, 0.77, 0.9, 0.99])
_COSTS = np.round(-np.log(_LEVELS) / MARGIN).astype(np.int64)
_SURER = 0.5
"""In standard deviations above its class's mean, the sureness at which a group pays nothing."""
_GRADES = 30
_OWN_SHARE = 0.2
"""What a reading's own share adds to its agreement with the others."""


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


def rule_weights(rules: Sequence[Rule], first_tier: int) -> list[int]:
    generalities, probabilities = (np.array([rule[n] for rule in rules]) for n in (2, 4))
    # Rules may have been dropped from a context, its first among them.
    stated = np.array([rule.place for rule in rules])
    places = places_in_runs(np.diff(stated, prepend=np.inf) <= 0)
    found: list[int] = weights(first_tier + generalities, costs(probabilities), places).tolist()
    return found


def factor(
    own: Integers, sharing: Sharing, counted: NDArray[np.bool_], rivals: Integers, room: int
) -> tuple[Integers, Integers]:
    """A cost for each tail of a class and one for each group, whose sums are near the entries' own.

    A tail costs at least `room`, so that an exception can undercut it, and rival tails of a class
    get distinct costs. Both arrays end with a 0, for what is in no class.
    """
    at = np.flatnonzero(sharing.slots >= 0)
    slots, groups, classes, votes = (
        sharing.slots[at],
        sharing.groups[at],
        sharing.classes[at],
        np.where(counted[at], 1, 1e-6),
    )
    likely = np.exp(-own[at] * MARGIN)

    def mean(keys: Integers, values: Reals) -> Reals:
        return np.bincount(keys, votes * values) / np.maximum(np.bincount(keys, votes), 1e-12)

    # A group pays for what it is less sure than the surer members of its class.
    ratio = mean(groups, likely) / np.maximum(mean(groups, mean(slots, likely)[slots]), 1e-9)
    typical = mean(classes, ratio[groups])
    usual = typical + np.sqrt(mean(classes, (ratio[groups] - typical[classes]) ** 2)) * _SURER
    share = np.minimum(mean(groups, ratio[groups] / usual[classes]), 1)
    of_group = costs(share) - _COSTS[-1]
    level = mean(slots, likely) / np.maximum(mean(slots, np.exp(-of_group[groups] * MARGIN)), 1e-9)
    of_slot = np.where(level >= 1, 0, costs(level)) + room
    first = np.unique(slots, return_index=True)[1]
    keys = classes[first], rivals[at][first]
    order = np.lexsort((-level, keys[1], keys[0]))
    places = places_in_runs(changes(keys[0][order]) | changes(keys[1][order]))
    of_slot[order] = np.minimum(weights(places * 0, of_slot[order], places), TIER_MARGINS // 2)
    return np.append(of_slot, 0), np.append(of_group, 0)


def keep_firsts(
    own: Integers, stated: Integers, is_fixed: NDArray[np.bool_], rivals: Integers
) -> Integers:
    """Weights under which, of each set of rivals, the lightest by `own` is the lightest alone.

    One that a class has fixed can only be undercut, by an exception. The others can be raised.
    """
    order = np.lexsort((own, rivals))
    is_first = np.zeros(len(own), bool)
    is_first[order[changes(rivals[order])]] = True
    ceilings = np.full(rivals.max() + 1, np.iinfo(np.int64).max)
    np.minimum.at(ceilings, rivals[is_fixed & ~is_first], stated[is_fixed & ~is_first] - 1)
    firsts = np.zeros_like(ceilings)
    fits = stated <= ceilings[rivals]
    firsts[rivals[is_first]] = np.where(fits, stated, np.minimum(own, ceilings[rivals]))[is_first]
    others = np.where(is_fixed, stated, np.maximum(stated, firsts[rivals] + 1))
    return np.where(is_first, firsts[rivals], others)


def analysis_weights(
    grid: ParadigmGrid, entries: Entries, forms: Integers, priors: Reals
) -> Integers:
    """Each reading's share of the evidence for its form.

    Of readings about as likely, the first is the one that agrees most with the others.
    """
    evidence = entries.probabilities * priors
    others = (other_words(entries.forms) * (1 - entries.probabilities)).clip(LEAST_OTHER) * priors
    shares = evidence / (np.bincount(forms, evidence)[forms] + others)
    cost = costs(shares)
    tiers = np.minimum(entries.tiers, INFERRED)
    # Rounding keeps rows of one class in one order, whatever their confidences.
    merit = np.round(_GRADES * (_agreement(grid, entries, forms, shares) + _OWN_SHARE * shares))
    order = np.lexsort((entries.rows, entries.columns, -priors, cost, -merit, tiers, forms))
    places = places_in_runs(changes(forms[order]))
    result = np.empty_like(cost)
    result[order] = weights(tiers[order], cost[order], places)
    return result


def _agreement(grid: ParadigmGrid, entries: Entries, forms: Integers, shares: Reals) -> Reals:
    """The chance that a reading's lemma is right, plus about the F1 that its tags can expect."""
    lemmas = np.unique(grid.lemmas, return_inverse=True)[1][entries.rows]
    groups = np.unique(forms * len(grid.lemmas) + lemmas, return_inverse=True)[1]
    lemma_right = np.bincount(groups, shares)[groups]
    members = list(map(categories, grid.columns))
    sizes = np.array([len(set(tags)) for tags in members])[entries.columns]
    columns_of: dict[str, list[int]] = defaultdict(list)
    for column, tags in enumerate(members):
        for tag in tags:
            columns_of[tag].append(column)
    shared = np.zeros(len(forms))
    for columns in columns_of.values():
        has = np.flatnonzero(np.isin(entries.columns, columns))
        shared[has] += np.bincount(forms[has], shares[has])[forms[has]]
    result: Reals = lemma_right + 2 * shared / (sizes + np.bincount(forms, shares * sizes)[forms])
    return result
