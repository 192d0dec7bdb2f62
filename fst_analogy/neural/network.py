"""Defines the network of section 3.7.3.1 of Fam's thesis.

The encoder is a bidirectional GRU, and the decoder has two GRU layers with attention. Only the
upper layer reads the previous step's attention context. So in training, the lower layer can process
a whole target in one call.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrizations import weight_norm

from fst_analogy.neural.settings import Settings
from fst_analogy.neural.vocabulary import EDGE, PAD


class Memory(NamedTuple):
    """The encoder's output for a batch, which the decoder attends to."""

    source: Tensor
    values: Tensor
    keys: Tensor
    padding: Tensor


class State(NamedTuple):
    lower: Tensor
    upper: Tensor
    context: Tensor


class Network(nn.Module):
    def __init__(self, tokens: int, settings: Settings) -> None:
        super().__init__()
        width, hidden = settings.embedding, settings.hidden
        self.embed = nn.Embedding(tokens, width)
        self.dropout = nn.Dropout1d(settings.dropout)
        self.forwards, self.backwards, self.lower = (
            nn.GRU(width, hidden, batch_first=True) for _ in range(3)
        )
        self.upper = nn.GRUCell(3 * hidden, hidden)
        self.key, self.query = nn.Linear(2 * hidden, hidden), nn.Linear(hidden, hidden)
        self.energy = weight_norm(nn.Linear(hidden, 1, bias=False))
        nn.init.constant_(self.energy.parametrizations.weight.original0, 8)
        self.output = nn.Linear(3 * hidden, tokens)
        self.gate = nn.Linear(3 * hidden, 1) if settings.copies else None

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """The log probability of each token, at each position of the target."""
        before = nn.functional.pad(target[:, :-1], (1, 0), value=EDGE)
        return self.decode(*self.encode(source), before)[0]

    def encode(self, source: Tensor) -> tuple[Memory, State]:
        # Reversing each row by itself is quicker than packing the batch.
        rows, places = (torch.arange(n, device=source.device) for n in source.shape)
        last = (source != PAD).sum(1) - 1
        mirror = rows[:, None], (last[:, None] - places) % len(places)
        embedded = self._drop(self.embed(source))
        ahead, back = self.forwards(embedded)[0], self.backwards(embedded[mirror])[0][mirror]
        values = torch.cat([ahead, back], 2)
        memory = Memory(source, values, self.key(values), (source == PAD) * -1e9)
        state = back[None, :, 0].contiguous(), ahead[rows, last], torch.zeros_like(values[:, 0])
        return memory, State(*state)

    def decode(self, memory: Memory, state: State, before: Tensor) -> tuple[Tensor, State]:
        """For each position of `before`, the log probability of each token that may come next."""
        below, lower = self.lower(self._drop(self.embed(before)), state.lower)
        (_, upper, context), energy, keys = state, self.energy.weight[0], 2 * memory.keys
        steps = []
        for value in below.unbind(1):
            upper = self.upper(torch.cat([value, context], 1), upper)
            # This is Bahdanau's attention with sigmoid(2x) in place of tanh(x). The two differ only
            # by a scale and a shift, and the sigmoid is many times quicker.
            energies = (2 * self.query(upper)[:, None] + keys).sigmoid() @ energy
            weights = (energies + memory.padding).softmax(1)
            context = (weights[:, None] @ memory.values)[:, 0]
            steps.append((upper, context, weights))
        uppers, contexts, attention = (torch.stack(own, 1) for own in zip(*steps, strict=True))
        both = self._drop(torch.cat([uppers, contexts], 2))
        scores = self.output(both).log_softmax(2)
        if self.gate:
            copying = self.gate(both).sigmoid()
            pointed = memory.source[:, None].expand_as(attention)
            mixed = (scores.exp() * (1 - copying)).scatter_add(2, pointed, attention * copying)
            scores = (mixed + 1e-12).log()
        return scores, State(lower, upper, context)

    def _drop(self, values: Tensor) -> Tensor:
        """Applies one dropout mask to all positions of a word, as drawing random numbers is
        slow."""
        dropped: Tensor = self.dropout(values.mT).mT
        return dropped
