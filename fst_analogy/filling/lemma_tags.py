"""Finds the tags that belong to a lemma, as a noun's gender does, and the cells that fit them."""

import math
from collections.abc import Iterator

import numpy as np

from fst_analogy.archive.grid_index import Part
from fst_analogy.filling.arrays import Integers, Mask, distinct, numbered
from fst_analogy.tags.arguments import units

MAX_VARYING = 0.03
"""Of the lemmas that have such a tag, this share may also have forms without it, as homonyms do."""
MAX_P_VALUE = 0.02
"""A tag that varied freely would keep to its lemmas by chance less often than this."""


def find_lemma_tags(part: Part, rows: Integers, columns: Integers) -> list[str]:
    """From the part's attested cells. Only a lemma with several forms can show a tag to vary."""
    telling = np.bincount(rows)[rows] > 1
    rows, columns = np.unique(rows[telling], return_inverse=True)[1], columns[telling]
    forms, found = np.bincount(rows), []
    members = list(map(units, part.columns))
    for tag in sorted({tag for tags in members for tag in tags}):
        having = np.bincount(rows, np.array([tag in tags for tags in members])[columns])
        if 0 < (rate := having.sum() / max(len(rows), 1)) < 1:
            varying = ((having > 0) & (having < forms)).sum()
            by_chance = np.logaddexp(forms * math.log(rate), forms * math.log1p(-rate)).sum()
            if varying <= MAX_VARYING * (having > 0).sum() and by_chance < math.log(MAX_P_VALUE):
                found.append(tag)
    return found


def column_kinds(part: Part) -> Integers:
    """A number for each column, equal for those with the same lemma tags, such as `FEM`."""
    own = frozenset(part.lemma_tags)
    return numbered(own.intersection(units(tags)) for tags in part.columns)[1]


def fitting_columns(kinds: Integers, attested: Integers) -> Mask:
    """The columns of the kinds that a row's attested columns have. An empty row may have any."""
    return np.isin(kinds, kinds[attested] if len(attested) else kinds)


def fitting_blocks(
    part: Part, rows: Integers, columns: Integers
) -> Iterator[tuple[Integers, Integers]]:
    """For each kind of column: the rows with an attested cell of that kind, and its columns."""
    kinds, height = column_kinds(part), len(part.lemmas)
    having = distinct(kinds[columns] * height + rows)
    bounds = np.searchsorted(having, np.arange(1, kinds.max() + 1) * height)
    for kind, own in enumerate(np.split(having % height, bounds)):
        yield own, np.flatnonzero(kinds == kind)
