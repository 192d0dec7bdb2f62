"""Adapts the shared ranker to one language, by hiding attested cells and solving them.

The result is a *leaning* for each feature: what one unit of it adds to a candidate's score in this
language. It gains most in languages that are unlike those which the ranker was fitted on.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.filling import ranker
from fst_analogy.filling.arrays import Reals, changes
from fst_analogy.filling.cells import numbers_of
from fst_analogy.filling.features import FEATURES
from fst_analogy.filling.filler import Filler
from fst_analogy.filling.ranker import Example

ATTESTED_CELLS = range(300, 50_000)
"""A smaller table teaches nothing. A larger one leaves little in doubt, and is costly to copy."""
FOLDS, ENOUGH_EXAMPLES = 5, 2000
"""A fifth of the attested cells is hidden at a time, until this many have been solved."""
L2_PENALTY = 10
SHRINKAGE = 0.7
"""Only this share of each leaning is kept. Hidden cells are solved with no filled cells beside
them, so they are not quite like the cells that will be filled."""
NEWTON_STEPS = 3
_GRAIN = 256
"""Leanings are rounded to multiples of 1 over this, so that all processors agree on them."""


def find_leanings(grid: ParadigmGrid, weights: Reals) -> dict[str, float]:
    """`weights` are the ranker's for the first pass."""
    if len(grid.attested) not in ATTESTED_CELLS:
        return {}
    with threadpool_limits(1):
        examples = [e for e in _hidden(grid, weights) if e.right.any() and not e.right.all()]
        if not examples:
            return {}
        found = np.round(SHRINKAGE * _fit(examples, weights) * _GRAIN) / _GRAIN
    return {name: value for name, value in zip(FEATURES, found.tolist(), strict=True) if value}


def _hidden(grid: ParadigmGrid, weights: Reals) -> Iterator[Example]:
    folds = (np.random.RandomState(0).permutation(len(grid.attested)) % FOLDS).tolist()
    for fold in range(min(FOLDS, math.ceil(ENOUGH_EXAMPLES * FOLDS / len(folds)))):
        cells = list(zip(grid.attested, folds, strict=True))
        hidden = [cell for cell, own in cells if own == fold]
        rest = replace(grid, attested=[cell for cell, own in cells if own != fold], leanings={})
        yield from Filler(rest, numbers_of(hidden), weights[None]).examples(hidden)


def _fit(examples: list[Example], weights: Reals) -> Reals:
    """A logistic regression by Newton's method, with the ranker's own scores as offsets."""
    features, right = (np.concatenate(field) for field in zip(*examples, strict=True))
    features, leanings = features.astype(float), np.zeros(len(FEATURES))
    cells = np.repeat(np.arange(len(examples)), [len(e.right) for e in examples])
    scores, starts = ranker.scores(weights, features), np.flatnonzero(changes(cells))
    for _ in range(NEWTON_STEPS):
        odds = np.exp(scores + features @ leanings)
        given, wanted = (x / np.bincount(cells, x)[cells] for x in (odds, odds * right))
        gradient = features.T @ (given - wanted) + L2_PENALTY * leanings
        centred = features - np.add.reduceat(features * given[:, None], starts)[cells]
        curvature = centred.T @ (centred * given[:, None]) + L2_PENALTY * np.eye(len(FEATURES))
        leanings -= np.linalg.solve(curvature, gradient)
    return leanings
