"""Adapts the shared ranker to one language, by hiding attested cells and solving them.

The result is a leaning for each feature: what a unit of it adds to a candidate's score here.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.paradigms import ranker
from fst_analogy.paradigms.arrays import Reals, changes
from fst_analogy.paradigms.cells import numbers_of
from fst_analogy.paradigms.features import FEATURES
from fst_analogy.paradigms.filler import Filler
from fst_analogy.paradigms.ranker import Example

ATTESTED_CELLS = range(300, 50_000)
"""Fewer teach nothing. With more, there is little left to doubt, and a second grid is costly."""
FOLDS = 5
ENOUGH = 2000
"""Folds are hidden in turn until so many cells have been solved."""
RESTRAINT = 10
"""The weight of the penalty on the leanings' squares."""
TRUST = 0.7
"""Hidden cells are solved with no filled ones beside them, and so are not quite like the rest."""
NEWTON_STEPS = 3
_GRAIN = 256
"""Leanings are rounded, so that a processor's order of adding does not change an archive."""


def find_leanings(grid: ParadigmGrid, weights: Reals) -> dict[str, float]:
    """`weights` are the ranker's for the first pass."""
    if len(grid.attested) not in ATTESTED_CELLS:
        return {}
    with threadpool_limits(1):
        examples = [e for e in _hidden(grid, weights) if e.right.any() and not e.right.all()]
        if not examples:
            return {}
        found = np.round(TRUST * _fit(examples, weights) * _GRAIN) / _GRAIN
    return {name: value for name, value in zip(FEATURES, found.tolist(), strict=True) if value}


def _hidden(grid: ParadigmGrid, weights: Reals) -> Iterator[Example]:
    folds = (np.random.RandomState(0).permutation(len(grid.attested)) % FOLDS).tolist()
    for fold in range(min(FOLDS, -(-ENOUGH * FOLDS // len(folds)))):
        kept, hidden = (
            [cell for cell, own in zip(grid.attested, folds, strict=True) if (own == fold) == hide]
            for hide in (False, True)
        )
        rest = replace(grid, attested=kept, leanings={})
        yield from Filler(rest, numbers_of(hidden), weights[None]).examples(hidden)


def _fit(examples: list[Example], weights: Reals) -> Reals:
    """Maximises the right candidates' likelihood, with the ranker's scores as offsets."""
    features, right = (np.concatenate(field) for field in zip(*examples, strict=True))
    features, leanings = features.astype(float), np.zeros(len(FEATURES))
    cells = np.repeat(np.arange(len(examples)), [len(e.right) for e in examples])
    scores, starts = ranker.scores(weights, features), np.flatnonzero(changes(cells))
    for _ in range(NEWTON_STEPS):
        odds = np.exp(scores + features @ leanings)
        given, wanted = (x / np.bincount(cells, x)[cells] for x in (odds, odds * right))
        centred = features - np.add.reduceat(features * given[:, None], starts)[cells]
        curvature = centred.T @ (centred * given[:, None]) + RESTRAINT * np.eye(len(FEATURES))
        leanings -= np.linalg.solve(curvature, features.T @ (given - wanted) + RESTRAINT * leanings)
    return leanings
