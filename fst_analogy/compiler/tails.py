"""Finds the lists of endings that enough stems have in common to be worth storing once.

A *group* is the set of forms that could share a head: the best forms of one stem in one tier. In a
regular class every member's group has the same endings, and these become one *tail*. A few
exceptions make a group's endings unique. Such a group is then cut into blocks of neighbouring
columns, and most of its blocks are shared after all. Any form that is left over costs an arc.
"""

from typing import NamedTuple

import numpy as np

from fst_analogy.filling.arrays import Integers, Mask, changes, numbered_runs

MIN_GROUPS = 10
"""A tail must serve this many groups, as it takes the room of several groups' separate arcs."""
MIN_SAVED_ARCS = 3
"""A group uses a tail only if that saves it this many arcs."""
BLOCK_WIDTHS = 32, 8
"""After whole groups, blocks of this many columns are tried in turn."""


class Sharing(NamedTuple):
    """Each array has an item for each form, which is -1 for a form that is in no tail."""

    groups: Integers
    tails: Integers
    slots: Integers
    """The form's place among the endings of all tails."""


def find_sharing(
    whole: Integers, endings: Integers, columns: Integers, is_original: Mask
) -> Sharing:
    """`whole` numbers each form's group before any is cut into blocks, or is -1 for no group.

    `columns` has each form's place in an order in which neighbouring columns are alike. A form that
    is no original is a copy, which a tail may include but which saves no arc.
    """
    sharing = Sharing(*np.full((3, len(whole)), -1))
    for width in int(columns.max()) + 1, *BLOCK_WIDTHS:
        left = np.flatnonzero((whole >= 0) & (sharing.slots < 0))
        groups = whole[left] * (columns.max() // width + 1) + columns[left] // width
        found = _share(groups, endings[left], is_original[left])
        for numbers, new in zip(sharing, found, strict=True):
            numbers[left] = np.where(new < 0, -1, new + numbers.max() + 1)
    return sharing


def _share(groups: Integers, endings: Integers, is_original: Mask) -> Sharing:
    sharing = Sharing(*np.full((3, len(groups)), -1))
    order = np.lexsort((endings, groups))
    is_first = changes(groups[order])
    starts, group_of = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    lists, list_of = numbered_runs(endings[order], starts)
    saves = np.bincount(group_of, is_original[order]) >= MIN_SAVED_ARCS
    is_tail = np.bincount(list_of, saves) >= MIN_GROUPS
    lengths = np.array([len(own) for own in lists], int) * is_tail
    shared = np.flatnonzero((saves & is_tail[list_of])[group_of])
    group, at = group_of[shared], order[shared]
    sharing.groups[at] = group
    sharing.tails[at] = (np.cumsum(is_tail) - 1)[list_of[group]]
    sharing.slots[at] = (np.cumsum(lengths) - lengths)[list_of[group]] + shared - starts[group]
    return sharing
