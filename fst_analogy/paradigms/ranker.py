"""The ranker: a small network that scores a cell's candidates from their votes and spelling.

A softmax over the scores, with a score of 0 for "none of these", gives each
candidate's probability. The weights are the same for every language. There is
one set for each pass over the grid, as later passes see more kinds of evidence.
"""

import io
from collections.abc import Sequence
from functools import cache
from importlib import resources
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fst_analogy.paradigms._filler import LAYERS
from fst_analogy.paradigms.features import FEATURES

Floats = NDArray[np.float32]

_BATCH = 256
_RATE = 3e-3
_DECAY = 0.05
_EPOCHS = 8


class Example(NamedTuple):
    """One cell: a row of features for each candidate, and which candidates are right."""

    features: Floats
    right: NDArray[np.bool_]


@cache
def shipped_weights() -> Floats:
    """A row of weights for each pass."""
    with resources.files(__package__).joinpath("ranker.npy").open("rb") as file:
        stored = np.load(file)
        if tuple(stored["features"].astype(str)) != FEATURES or len(FEATURES) != LAYERS[0]:
            raise RuntimeError("the ranker's weights are for other features; fit them again")
        weights: Floats = stored["weights"].astype(np.float32)
    return weights


def to_bytes(weights: Floats) -> bytes:
    """As `shipped_weights` reads them, with the names of their features."""
    file = io.BytesIO()
    fields = {"features": np.array(FEATURES, bytes), "weights": weights.astype(np.float16)}
    layout = [(name, array.dtype, array.shape) for name, array in fields.items()]
    np.save(file, np.array(tuple(fields.values()), layout))
    return file.getvalue()


def fit(examples: Sequence[Example], seed: int = 0) -> Floats:
    """Maximises the likelihood of the right candidates, by AdamW."""
    random = np.random.default_rng(seed)
    weights = np.zeros(sum((m + 1) * n for m, n in pairwise(LAYERS)), np.float32)
    for matrix, _ in _layers(weights):
        matrix[:] = random.normal(0, len(matrix) ** -0.5, matrix.shape)
    mean, variance = np.zeros_like(weights), np.zeros_like(weights)
    batches = -(-len(examples) // _BATCH)
    steps = _EPOCHS * batches
    for step in range(steps):
        if step % batches == 0:
            order = random.permutation(len(examples))
        chosen = order[step % batches * _BATCH :][:_BATCH]
        gradient = _gradient(weights, [examples[i] for i in chosen])
        mean += 0.1 * (gradient - mean)
        variance += 0.01 * (gradient**2 - variance)
        rate = _RATE * min(1 - step / steps, (step + 1) / 20)
        weights -= rate * (mean / (np.sqrt(variance) + 1e-7) + _DECAY * weights)
    # Stored at half precision, so fit later passes on what will be stored.
    return weights.astype(np.float16).astype(np.float32)


def scores(weights: Floats, features: Floats) -> Floats:
    return _forward(weights, features)[-1][:, 0]


def _layers(weights: Floats) -> list[tuple[Floats, Floats]]:
    """Views of each layer's matrix and bias, in the order that the kernel reads them."""
    layers, at = [], 0
    for inputs, outputs in pairwise(LAYERS):
        block = weights[at : at + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
        layers.append((block[:-1], block[-1]))
        at += block.size
    return layers


def _forward(weights: Floats, features: Floats) -> list[Floats]:
    values = [features]
    for depth, (matrix, bias) in enumerate(_layers(weights), 2):
        value = values[-1] @ matrix + bias
        values.append(np.maximum(value, 0) if depth < len(LAYERS) else value)
    return values


def _gradient(weights: Floats, batch: Sequence[Example]) -> Floats:
    sizes = np.array([len(example.right) for example in batch])
    starts = np.cumsum(sizes) - sizes
    right = np.concatenate([example.right for example in batch])
    values = _forward(weights, np.concatenate([example.features for example in batch]))
    odds = np.exp(np.clip(values[-1][:, 0], -40, 40))
    believed = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
    wanted = right * odds / np.repeat(np.add.reduceat(right * odds, starts) + 1e-30, sizes)
    error = ((believed - wanted) / len(batch)).astype(np.float32)[:, None]
    gradient = np.zeros_like(weights)
    steps = zip(_layers(weights), _layers(gradient), values, strict=False)
    for depth, ((matrix, _), (d_matrix, d_bias), inputs) in reversed(list(enumerate(steps))):
        d_matrix[:], d_bias[:] = inputs.T @ error, error.sum(0)
        if depth:
            error = error @ matrix.T * (inputs > 0)
    return gradient
