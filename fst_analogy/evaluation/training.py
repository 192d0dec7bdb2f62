"""Trains one set of the ranker's weights, with JAX and Optax."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from fst_analogy.extras import import_extra
from fst_analogy.filling import ranker
from fst_analogy.filling.arrays import Reals
from fst_analogy.filling.ranker import Example

BATCH = 1536
"""The number of candidates in the batch of one training step, including padding."""
EPOCHS = 8
MIN_STEPS = 300
RATE = 3e-3
WARM_UP = 20
DECAY = 0.2


def train(examples: Sequence[Example], seed: int = 0) -> Reals:
    """Maximises the likelihood of the right candidates, by AdamW."""
    random, weights = np.random.default_rng(seed), np.zeros(ranker.SIZE, np.float32)
    for matrix, _ in ranker.layers(weights):
        matrix[:] = random.normal(0, len(matrix) ** -0.5, matrix.shape)
    batches = _batches([examples[at] for at in random.permutation(len(examples))])
    steps = max(EPOCHS * len(batches), MIN_STEPS)
    order = np.concatenate(
        [random.permutation(len(batches)) for _ in range(0, steps, len(batches))]
    )
    optimizer, step = _optimizer()
    state = optimizer.init(weights)
    for done, at in enumerate(order[:steps]):
        share = min(1 - done / steps, (done + 1) / WARM_UP)
        weights, state = step(weights, state, share, *batches[at])
    # The weights are stored at half precision. Round them now, so that later passes are fitted on
    # the same values that will be stored.
    return np.asarray(weights).astype(np.float16).astype(float)


def _batches(examples: Sequence[Example]) -> list[tuple[Any, ...]]:
    """Packs the candidates into batches, which are padded because JAX compiles for one shape.

    A batch has three arrays: each candidate's features, whether it is right, and the number of its
    cell within the batch. The cell number of padding is -1.
    """
    batches, at = [], BATCH
    for number, example in enumerate(examples):
        if at + len(example.right) > BATCH:
            features = np.zeros((BATCH, ranker.LAYERS[0]), np.float32)
            right, cells, at, first = np.zeros(BATCH, bool), np.full(BATCH, -1), 0, number
            batches.append((features, right, cells))
        own = slice(at, at := at + len(example.right))
        features[own], right[own], cells[own] = example.features, example.right, number - first
    return batches


@cache
def _optimizer() -> tuple[Any, Any]:
    jax, optax = import_extra("jax", "fit"), import_extra("optax", "fit")
    optimizer = optax.adamw(RATE, b2=0.99, eps=1e-7, weight_decay=DECAY)

    def loss(weights: Any, features: Any, right: Any, cells: Any) -> Any:
        odds = jax.numpy.exp(ranker.scores(weights, features))
        every, wanted = (jax.ops.segment_sum(x, cells, BATCH) for x in (odds, odds * right))
        likelihood = jax.numpy.log(wanted + (wanted == 0)) - jax.numpy.log1p(every)
        return -likelihood.sum() / (cells.max() + 1)

    def step(weights: Any, state: Any, share: float, *batch: Any) -> tuple[Any, Any]:
        change, state = optimizer.update(jax.grad(loss)(weights, *batch), state, weights)
        return weights + share * change, state

    return optimizer, jax.jit(step)
