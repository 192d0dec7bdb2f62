"""Finds the tags that belong to a lemma, as a noun's gender does, and the cells that fit them."""

import math

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.paradigms.masks import Mask

HOMOGRAPHS = 0.03
"""Of the lemmas that have such a tag, the share that may also lack it."""
CHANCE = 0.02
"""A tag that varies freely would keep to its lemmas less often than this."""


def find_lemma_tags(part: Part, attested: Mask) -> list[str]:
    """`attested` has a row for each lemma. Only one with several forms can show a tag to vary."""
    rows, columns = np.nonzero(attested[attested.sum(axis=1) > 1])
    forms, found = np.bincount(rows), []
    for tag in sorted({tag for tags in part.columns for tag in tags}):
        having = np.bincount(rows, np.array([tag in tags for tags in part.columns])[columns])
        if 0 < (rate := having.sum() / max(len(rows), 1)) < 1:
            varying = ((having > 0) & (having < forms)).sum()
            by_chance = np.logaddexp(forms * math.log(rate), forms * math.log1p(-rate)).sum()
            if varying <= HOMOGRAPHS * (having > 0).sum() and by_chance < math.log(CHANCE):
                found.append(tag)
    return found


def fitting_cells(grid: ParadigmGrid, attested: Mask) -> Mask:
    """Those with the lemma's own tags. A lemma with no form may have any."""
    fitting = np.ones(grid.size, bool)
    for part, has, fits in zip(grid.parts, grid.split(attested), grid.split(fitting), strict=True):
        kinds = [frozenset(part.lemma_tags).intersection(tags) for tags in part.columns]
        unknown = ~has.any(axis=1)
        for kind in set(kinds):
            columns = np.array([other == kind for other in kinds])
            fits[:, columns] = (has[:, columns].any(axis=1) | unknown)[:, None]
    return fitting
