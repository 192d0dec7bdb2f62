"""Wraps a network and its vocabulary, to translate one sequence of tokens into another."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from fst_analogy.limits import MAX_WORD
from fst_analogy.neural.network import Network
from fst_analogy.neural.settings import Settings
from fst_analogy.neural.vocabulary import EDGE, PAD, Pair, Tokens, Vocabulary

_BATCH_TOKENS = 3000


class Translator:
    def __init__(self, pairs: Sequence[Pair], settings: Settings) -> None:
        self.vocabulary = Vocabulary(pairs)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = Network(len(self.vocabulary.tokens), settings).to(self.device).eval()
        self._growth = max(len(target) - len(source) for source, target in pairs)

    @torch.inference_mode()
    def translate(self, sources: Sequence[Tokens]) -> list[list[str]]:
        """Decodes greedily, by taking the likeliest token at each step."""
        found: list[list[str]] = [[] for _ in sources]
        for batch in _batches(sources):
            memory, state = self.network.encode(self.pad([sources[at] for at in batch]))
            token = torch.full((len(batch), 1), EDGE, device=self.device)
            going = torch.ones_like(token, dtype=torch.bool)
            written: list[Tensor] = []
            while going.any() and len(written) < self._longest(memory.source.shape[1]):
                scores, state = self.network.decode(memory, state, token)
                token = scores.argmax(2)
                going &= token != EDGE
                written.append(token * going)
            for at, numbers in zip(batch, torch.cat(written, 1).tolist(), strict=True):
                found[at] = self.vocabulary.decode(numbers, sources[at])
        return found

    @torch.inference_mode()
    def score(self, pairs: Sequence[Pair]) -> list[float]:
        """Each target's log probability."""
        found = torch.zeros(len(pairs), device=self.device)
        for batch, scores, target in self._forced(pairs):
            found[batch] = (scores.gather(2, target[..., None])[..., 0] * (target != PAD)).sum(1)
        return found.tolist()

    @torch.inference_mode()
    def merit(self, pairs: Sequence[Pair]) -> float:
        """A score for early stopping: the share of right words plus the share of right tokens.

        The second term shows progress early in training, when no whole word is right yet.
        """
        words = wrong = tokens = 0
        for _, scores, target in self._forced(pairs):
            errors = ((scores.argmax(2) != target) & (target != PAD)).sum(1)
            words, wrong = words + int((errors == 0).sum()), wrong + int(errors.sum())
            tokens += int((target != PAD).sum())
        return words / len(pairs) + 1 - wrong / tokens

    def pad(self, words: Sequence[Tokens]) -> Tensor:
        rows = list(map(self.vocabulary.encode, words))
        width = max(map(len, rows))
        return torch.tensor([row + [PAD] * (width - len(row)) for row in rows], device=self.device)

    def _forced(self, pairs: Sequence[Pair]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        for batch in _batches([source for source, _ in pairs]):
            source, target = (self.pad([pairs[at][side] for at in batch]) for side in (0, 1))
            yield batch, self.network(source, target), target

    def _longest(self, source: int) -> int:
        return min(2 * source + max(self._growth, 0), MAX_WORD)


def _batches(sources: Sequence[Tokens]) -> Iterator[list[int]]:
    order = sorted(range(len(sources)), key=lambda at: len(sources[at]))
    while order:
        size = max(1, _BATCH_TOKENS // (1 + len(sources[order[-1]])))
        yield order[-size:]
        del order[-size:]
