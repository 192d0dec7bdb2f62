"""A small neural inflector, after section 3.7.3 of the thesis: GRUs with attention.

It is a peer to time, and a source of predictions. It is trained briefly, and is not tuned.
"""

import copy
import random

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

PAD, EDGE, UNKNOWN = range(3)
WIDTH, BATCH = 128, 32


class Seq2seq(nn.Module):
    def __init__(self, train):
        super().__init__()
        seen = {s for row in train for s in (*self.source(row.lemma, row.tags), *row.form)}
        self.symbols = ["", "", "", *sorted(seen)]
        self.numbers = {symbol: number for number, symbol in enumerate(self.symbols)}
        self.embed = nn.Sequential(nn.Embedding(len(self.symbols), WIDTH // 2), nn.Dropout(0.2))
        self.encoder = nn.GRU(WIDTH // 2, WIDTH, batch_first=True, bidirectional=True)
        self.memory = nn.Linear(2 * WIDTH, WIDTH)
        self.decoder = nn.GRUCell(WIDTH // 2 + WIDTH, WIDTH)
        self.blend = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.Tanh())
        self.output = nn.Sequential(nn.Dropout(0.2), nn.Linear(WIDTH, len(self.symbols)))

    @staticmethod
    def source(lemma, tags):
        return [*(f"<{tag}>" for tag in tags.split(";")), *lemma]

    def pad(self, sequences):
        rows = [torch.tensor([*(self.numbers.get(s, UNKNOWN) for s in x), EDGE]) for x in sequences]
        return pad_sequence(rows, batch_first=True)

    def steps(self, queries, targets=None):
        """The scores at each position, after the target's symbols or else its own best ones."""
        source = self.pad(self.source(*query) for query in queries)
        mask = source == PAD
        packed = pack_padded_sequence(self.embed(source), (~mask).sum(1), True, False)
        states, last = self.encoder(packed)
        memory = self.memory(pad_packed_sequence(states, True)[0])
        state, blended = last.mean(0), torch.zeros(len(queries), WIDTH)
        symbol = torch.full((len(queries),), EDGE)
        for at in range(source.shape[1] + 25 if targets is None else targets.shape[1]):
            state = self.decoder(torch.cat([self.embed(symbol), blended], 1), state)
            attention = (memory @ state[..., None])[..., 0].masked_fill(mask, -1e9).softmax(1)
            blended = self.blend(torch.cat([(attention[:, None] @ memory)[:, 0], state], 1))
            yield (scores := self.output(blended))
            symbol = scores.argmax(1) if targets is None else targets[:, at]

    @torch.inference_mode()
    def inflect_batch(self, queries):
        self.eval()
        forms = []
        for start in range(0, len(queries), 500):
            batch = queries[start : start + 500]
            going, written = torch.ones(len(batch), dtype=torch.bool), []
            for scores in self.steps(batch):
                going &= (best := scores.argmax(1)) != EDGE
                written.append(best * going)
                if not going.any():
                    break
            rows = torch.stack(written, 1).tolist()
            forms += ["".join(self.symbols[number] for number in row) for row in rows]
        return forms

    def inflect(self, lemma, tags):
        return self.inflect_batch([(lemma, tags)])[0]


def train_seq2seq(train, dev, epochs=15):
    """With the weights of the epoch that is best on dev."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model, rng, rows = Seq2seq(train), random.Random(0), list(train)
    optimizer = torch.optim.Adam(model.parameters(), fused=True)
    starts = range(0, len(rows), BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, epochs * len(starts))
    best, weights = -1, None
    for _ in range(epochs):
        model.train()
        # Rows of about one length together, to save padding.
        rows.sort(key=lambda row: len(row.form) + 4 * rng.random())
        for start in rng.sample(starts, len(starts)):
            batch = rows[start : start + BATCH]
            targets = model.pad(row.form for row in batch)
            scores = torch.stack([*model.steps([(r.lemma, r.tags) for r in batch], targets)], 2)
            optimizer.zero_grad()
            nn.functional.cross_entropy(scores, targets, ignore_index=PAD).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            schedule.step()
        forms = model.inflect_batch([(row.lemma, row.tags) for row in dev])
        if (right := sum(form == row.form for form, row in zip(forms, dev, strict=True))) > best:
            best, weights = right, copy.deepcopy(model.state_dict())
    model.load_state_dict(weights)
    return model
