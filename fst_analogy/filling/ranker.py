"""The ranker: a small network that scores a cell's candidates from their votes and spelling.

A softmax over the scores, with a score of 0 for "none of these", gives each
candidate's probability. The weights are the same for every language. There is
one set for each pass over the grid, as later passes see more kinds of evidence.
"""

import io
from functools import cache
from importlib import resources
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fst_analogy.filling._filler import FEATURE_COUNT
from fst_analogy.filling.arrays import Integers, Mask, Reals
from fst_analogy.filling.features import FEATURES

Floats = NDArray[np.float32]

LAYERS = len(FEATURES), 64, 24, 1
SIZE = sum((inputs + 1) * outputs for inputs, outputs in pairwise(LAYERS))
_MAX_SCORE = 40


class Example(NamedTuple):
    """One cell: a row of features for each candidate, and which candidates are right."""

    features: Floats
    right: Mask


class Rankers(NamedTuple):
    """Several sets of weights, each of which has a row for each pass."""

    weights: Reals
    """The first set was fitted on every language, and each other one without some of them."""
    held_out: dict[str, int]
    """For each language, the set that never saw it."""

    def to_bytes(self) -> bytes:
        fields = {
            "features": np.array(FEATURES, bytes),
            "weights": self.weights.astype(np.float16),
            "languages": np.array([name.encode() for name in self.held_out], bytes),
            "folds": np.array(list(self.held_out.values()), np.uint8),
        }
        layout = [(name, array.dtype, array.shape) for name, array in fields.items()]
        np.save(file := io.BytesIO(), np.array(tuple(fields.values()), layout))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Rankers":
        stored = np.load(io.BytesIO(data))
        if tuple(stored["features"].astype(str)) != FEATURES or len(FEATURES) != FEATURE_COUNT:
            raise RuntimeError("the ranker's weights are for other features; fit them again")
        names = map(bytes.decode, stored["languages"].tolist())
        folds = dict(zip(names, stored["folds"].tolist(), strict=True))
        return cls(stored["weights"].astype(float), folds)

    def unaware_of(self, language: str = "") -> Reals:
        weights: Reals = self.weights[self.held_out.get(language, 0)]
        return weights


@cache
def shipped() -> Rankers:
    return Rankers.from_bytes(resources.files(__package__).joinpath("ranker.npy").read_bytes())


def layers(weights: Any) -> list[tuple[Any, Any]]:
    """Views of each layer's matrix and bias."""
    found, at = [], 0
    for inputs, outputs in pairwise(LAYERS):
        block = weights[at : at + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
        found.append((block[:-1], block[-1]))
        at += block.size
    return found


def scores(weights: Any, values: Any) -> Any:
    """The forward pass, on NumPy's arrays to fill a grid and on JAX's to fit."""
    *hidden, (last, offset) = layers(weights)
    for matrix, bias in hidden:
        values = (values @ matrix + bias).clip(0)
    return (values @ last + offset)[:, 0].clip(-_MAX_SCORE, _MAX_SCORE)


def probabilities(
    weights: Reals, features: Floats, cells: Integers, leanings: Reals, bonuses: Reals | float = 0
) -> Floats:
    """Each candidate's probability. `cells` has the number of each candidate's cell.

    `bonuses` are added to the candidates' scores.

    Processors add in different orders. So the sums are taken in double precision, where that
    difference does not reach the single precision that is kept.
    """
    values = features.astype(float)
    odds = np.exp(scores(weights, values) + bonuses)
    totals = np.bincount(cells, odds)[cells]
    # Leanings move probability between the candidates, and none to or from "none of these".
    odds *= np.exp((values @ leanings).clip(-_MAX_SCORE, _MAX_SCORE))
    shares = odds / np.bincount(cells, odds)[cells]
    found: Floats = (shares * totals / (1 + totals)).astype(np.float32)
    return found
