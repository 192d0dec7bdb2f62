"""Finds what a lexicon's rows share.

An entry is a head, which takes the lemma to a stem, and a tail of one ending in one column.
The entries of one row with one head are a group. Groups with the same tails are a class, and are
stored once. The tails of any other group are exceptions, and cost an arc each.
"""

from dataclasses import dataclass

import numpy as np

from fst_analogy.paradigms.arrays import Integers, changes, numbered_runs

LEAST_GROUPS = 4
"""A class's tails take several times the room of as many exceptions."""
LEAST_TAILS = 3


@dataclass
class Sharing:
    """Parallel to the entries. Each number is -1 for an exception."""

    groups: Integers
    classes: Integers
    slots: Integers
    """The entry's tail among the tails of all classes."""


def find_sharing(groups: Integers, tails: Integers) -> Sharing:
    """Entries of the same number in `groups` are a group; those of a negative one are in none."""
    order = np.flatnonzero(groups >= 0)
    order = order[np.lexsort((tails[order], groups[order]))]
    starts = np.flatnonzero(changes(groups[order]))
    sizes = np.diff(starts, append=len(order))
    runs, kinds = numbered_runs(tails[order], starts)
    lengths = np.array([len(run) for run in runs], int)
    is_class = (np.bincount(kinds) >= LEAST_GROUPS) & (lengths >= LEAST_TAILS)
    classes, offsets = np.cumsum(is_class) - 1, np.cumsum(lengths * is_class) - lengths
    sharing = Sharing(*np.full((3, len(groups)), -1))
    group = np.repeat(np.arange(len(starts)), sizes)
    shared = np.flatnonzero(is_class[kinds[group]])
    group, at = group[shared], order[shared]
    sharing.groups[at], sharing.classes[at] = group, classes[kinds[group]]
    sharing.slots[at] = offsets[kinds[group]] + shared - starts[group]
    return sharing
