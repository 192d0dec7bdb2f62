"""Gives weights to shared tails, so that each form weighs about what the grammar says.

A tail cannot hold a cost for each stem that uses it. So a shared form's cost is stated as the sum
of one for its ending and one for its group. That may put a query's answers in the wrong order, and
`keep_firsts` then corrects the best answer.
"""

import numpy as np

from fst_analogy.archive.weights import MARGIN, TIER_MARGINS
from fst_analogy.compiler.tails import Sharing
from fst_analogy.filling.arrays import Integers, Mask, Reals, changes, places_in_runs
from fst_analogy.grammar.costs import cost_of, rounded_costs, strictly_rising

FREE_SURENESS = 0.5
"""A group costs nothing if it is this many standard deviations surer than its tail's mean group."""


def factor(
    costs: Integers, sharing: Sharing, is_original: Mask, inputs: Integers, floor: int
) -> Integers:
    """Two rows: for each shared form the cost of its ending, and the cost of its group.

    Their sums are fitted to the costs of the originals, and not to those of the copies. `inputs`
    numbers what each ending reads. Endings of one tail that read the same get different costs.
    No ending costs less than `floor`.
    """
    result, at = np.zeros((2, len(costs)), int), np.flatnonzero(sharing.slots >= 0)
    groups, tails, slots = (numbers[at] for numbers in sharing)
    votes, chances = np.where(is_original[at], 1, 1e-6), np.exp(-costs[at] * MARGIN)

    def mean_by(keys: Integers, values: Reals) -> Reals:
        """For each form, the mean of the values of the forms that have its key."""
        found: Reals = np.bincount(keys, votes * values)[keys] / np.bincount(keys, votes)[keys]
        return found

    # A group's sureness compares its forms with the same endings in the other groups. The surer
    # groups of a tail cost nothing, and the others pay for how much less sure they are.
    sureness = mean_by(groups, chances) / mean_by(groups, mean_by(slots, chances))
    typical = mean_by(tails, sureness)
    free = typical + FREE_SURENESS * np.sqrt(mean_by(tails, (sureness - typical) ** 2))
    of_group = rounded_costs(np.minimum(sureness / free, 1)) - cost_of(1)
    # An ending then gets the probability that is left to explain, given its groups' costs.
    levels = mean_by(slots, chances) / mean_by(slots, np.exp(-of_group * MARGIN))

    _, first, slot_of = np.unique(slots, return_index=True, return_inverse=True)
    levels, tails, reads = levels[first], tails[first], inputs[at][first]
    of_slot = np.where(levels >= 1, 0, rounded_costs(levels)) + floor
    order = np.lexsort((-levels, reads, tails))
    places = places_in_runs(changes(tails[order]) | changes(reads[order]))
    # The cap leaves room in the tier for a group's cost. Only very unlikely endings reach it.
    of_slot[order] = np.minimum(strictly_rising(of_slot[order], places), TIER_MARGINS // 2)
    result[:, at] = of_slot[slot_of], of_group
    return result


def keep_firsts(wanted: Integers, stated: Integers, is_shared: Mask, queries: Integers) -> Integers:
    """Weights near `stated`, under which the answer that `wanted` ranks first wins with no tie.

    A shared form's weight cannot be raised, so the best answer must undercut it. The weight of any
    other form can be raised.
    """
    order = np.lexsort((wanted, queries))
    is_best = np.zeros(len(wanted), bool)
    is_best[order[changes(queries[order])]] = True
    queries = np.unique(queries, return_inverse=True)[1]
    ceilings = np.full(queries.max() + 1, np.iinfo(np.int64).max)
    np.minimum.at(ceilings, queries[is_shared & ~is_best], stated[is_shared & ~is_best] - 1)
    fitted = np.where(stated <= ceilings[queries], stated, np.minimum(wanted, ceilings[queries]))
    bests = np.zeros_like(ceilings)
    bests[queries[is_best]] = fitted[is_best]
    others = np.where(is_shared, stated, np.maximum(stated, bests[queries] + 1))
    return np.where(is_best, fitted, others)
