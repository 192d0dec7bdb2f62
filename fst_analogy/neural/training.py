"""Trains a network with Adam, and stops early on dev."""

import copy
import io
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from fst_analogy.formats.files.saving import write_whole
from fst_analogy.neural.settings import Settings
from fst_analogy.neural.translator import Translator
from fst_analogy.neural.vocabulary import EDGE, PAD, UNKNOWN, Pair
from fst_analogy.records import Progress, silent

MASKING_PROBABILITY = 0.05
"""The chance that one letter of a training row is replaced by `UNKNOWN` in both the source and the
target. This teaches the network to copy letters that it has never seen."""
AVERAGING_WINDOW = 0.1
"""The network that answers questions has a moving average of the trained weights. The average spans
about this share of the steps taken so far."""


@contextmanager
def one_thread() -> Iterator[None]:
    """Limits PyTorch to one thread.

    More threads slow down a network this small, and they change how its sums are rounded.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@one_thread()
@torch.random.fork_rng()
def train(
    pairs: Sequence[Pair],
    dev: Sequence[Pair],
    settings: Settings,
    checkpoint: Path | None = None,
    progress: Progress = silent,
) -> Translator:
    """Trains a translator, and returns it with the weights of the epoch that was best on dev.

    If `dev` is empty, the last epoch's weights are kept. If `checkpoint` is given, that file is
    written after each epoch, and resuming from it gives the same network as an unbroken run.
    """
    torch.manual_seed(settings.seed % 2**63)
    translator = Translator(pairs, settings)
    average, network = translator.network, copy.deepcopy(translator.network).train()
    optimizer = torch.optim.Adam(network.parameters(), settings.rate, fused=True)
    parts: dict[str, Any] = {"network": network, "average": average, "optimizer": optimizer}
    state: dict[str, Any] = {"epoch": 0, "last": settings.patience, "merit": -1}
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, translator.device)
        for name, part in parts.items():
            part.load_state_dict(state[name])
    averaged, weights = list(average.parameters()), list(network.parameters())
    while (epoch := state["epoch"]) < (last := min(state["last"], settings.epochs)):
        torch.manual_seed(seed := hash((settings.seed, epoch)))
        batches = _batches(pairs, settings.batch, random.Random(seed))
        for done, batch in enumerate(batches, epoch * len(batches)):
            progress("Training", done, last * len(batches))
            source, target = _disguise(*map(translator.pad, zip(*batch, strict=True)))
            optimizer.zero_grad()
            scores = network(source, target).flatten(0, 1)
            torch.autograd.backward(
                nn.functional.nll_loss(scores, target.ravel(), ignore_index=PAD)
            )
            nn.utils.clip_grad_norm_(weights, 1, foreach=True)
            optimizer.step()
            for mean, own in zip(averaged, weights, strict=True):
                mean.data.lerp_(own.data, 1 / (1 + AVERAGING_WINDOW * done))
        state["epoch"] += 1
        if (merit := translator.merit(dev) if dev else epoch) > state["merit"]:
            best = copy.deepcopy(average.state_dict())
            state |= {"merit": merit, "best": best, "last": state["epoch"] + settings.patience}
        if checkpoint:
            saved = state | {name: part.state_dict() for name, part in parts.items()}
            torch.save(saved, file := io.BytesIO())
            write_whole(checkpoint, file.getvalue())
    average.load_state_dict(state["best"])
    return translator


def _batches(pairs: Sequence[Pair], size: int, rng: random.Random) -> list[list[Pair]]:
    """Groups rows of similar length into batches, to save padding, and shuffles the batches."""
    rows = sorted(pairs, key=lambda pair: (len(pair[0]) + len(pair[1])) * rng.uniform(1, 1.3))
    batches = [rows[start : start + size] for start in range(0, len(rows), size)]
    rng.shuffle(batches)
    return batches


def _disguise(source: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
    letter = source.gather(1, (source > EDGE).float().add(1e-9).multinomial(1))
    here, there = source == letter, target == letter
    chosen = (here.sum(1) == there.sum(1)) & (letter[:, 0] > EDGE)
    chosen = (chosen & (torch.rand(len(source), device=source.device) < MASKING_PROBABILITY))[
        :, None
    ]
    return source.masked_fill(here & chosen, UNKNOWN), target.masked_fill(there & chosen, UNKNOWN)
