"""Lets a network, trained on the table, judge and add to the forms that analogy filled in."""

import math
import random
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import FILLED
from fst_analogy.errors import InputWarning
from fst_analogy.filling.arrays import Integers, among
from fst_analogy.filling.cells import set_of
from fst_analogy.filling.entries import Entries, Entry
from fst_analogy.filling.filler import MIN_CONFIDENCE, MIN_RUNNER_UP, SETTLED
from fst_analogy.neural.augmentation import CONFIDENT, augment_by_rules
from fst_analogy.neural.settings import Settings
from fst_analogy.neural.vocabulary import Tokens, letters_of, tag_tokens
from fst_analogy.records import Progress, Triple
from fst_analogy.tags.sets import join_tags

T = TypeVar("T")

SETTINGS = Settings(embedding=64, rate=4e-3, batch=50, epochs=15, copies=True)
MIN_ATTESTED = 300
"""On dev data the teacher breaks even with this many attested cells, and with 100 it does harm."""
MAX_ATTESTED_ROWS, MAX_MADE_UP_ROWS, MAX_FILLED_ROWS = 20_000, 3000, 2000
"""The network learns from at most this many rows of each kind."""
MAX_REPEATS = 3
"""A small table's rows are repeated up to this often, so that made-up rows do not drown them."""
MAX_JUDGED_CELLS = 100_000
"""The network judges at most this many cells, the least sure first."""
NETWORK_POWER = 0.6
"""A form's probability by analogy is multiplied by the network's to this power."""
UNSTATED_SHARE = 0.02
"""A form that only the network gives starts with this share of what the other forms leave."""
MIN_LOG_PROBABILITY = -20
_BATCH = 2000


def teach(grid: ParadigmGrid, filled: Entries, progress: Progress) -> Entries:
    from fst_analogy.neural.training import one_thread, train

    if len(grid.attested) < MIN_ATTESTED:
        message = f"the teacher is not used, as it does harm with under {MIN_ATTESTED} known cells"
        warnings.warn(message, InputWarning, stacklevel=2)
        return filled
    best = np.flatnonzero((filled.places == 0) & ~among(filled.cells, set_of(grid.predicted)))
    doubtful = best[filled.probabilities[best] < SETTLED]
    doubtful = doubtful[
        np.argsort(filled.probabilities[doubtful], kind="stable")[:MAX_JUDGED_CELLS]
    ]
    if not len(doubtful):
        return filled
    rows = _training_rows(grid, filled, best[filled.probabilities[best] >= CONFIDENT])
    pairs = [([*tag_tokens(row.tags), *row.lemma], row.form) for row in rows]
    network = train(pairs, [], SETTINGS, None, progress)

    is_judged = among(filled.cells, np.sort(filled.cells[doubtful]))
    cells = list(_by_cell(filled.take(np.flatnonzero(is_judged))).items())
    lemmas, tags = grid.lemmas, [tag_tokens(join_tags(column)) for column in grid.columns]
    taught = []
    for start in range(0, len(cells), _BATCH):
        progress("Teaching", start, len(cells))
        batch = cells[start : start + _BATCH]
        sources: list[Tokens] = [[*tags[column], *lemmas[row]] for (row, column), _ in batch]
        with one_thread():
            for (_, forms), tokens in zip(batch, network.translate(sources), strict=True):
                if form := letters_of(tokens).strip():
                    forms.setdefault(form, 0)
            asked = zip(sources, batch, strict=True)
            scores = iter(network.score([(s, form) for s, (_, forms) in asked for form in forms]))
        for cell, forms in batch:
            ranked = _rerank(forms, [next(scores) for _ in forms])
            taught += [
                Entry(*cell, form, FILLED, p, place) for place, (p, form) in enumerate(ranked)
            ]
    return filled.take(np.flatnonzero(~is_judged)).then(Entries.of(taught))


def _training_rows(grid: ParadigmGrid, filled: Entries, confident: Integers) -> list[Triple]:
    lemmas, names, rng = grid.lemmas, list(map(join_tags, grid.columns)), random.Random(0)

    def some(rows: Sequence[T], limit: int) -> list[T]:
        return rng.sample(rows, min(len(rows), limit))

    attested = some(grid.attested, MAX_ATTESTED_ROWS)
    rows = [Triple(lemmas[row], forms[0], names[column]) for row, column, forms in attested]
    made_up = augment_by_rules(rows) if any(map(str.isalpha, "".join(r[0] for r in rows))) else []
    return [
        *rows * min(max(MAX_MADE_UP_ROWS // len(rows), 1), MAX_REPEATS),
        *some(made_up, MAX_MADE_UP_ROWS),
        *(
            Triple(lemmas[filled.rows[at]], filled.forms[at], names[filled.columns[at]])
            for at in some(confident.tolist(), MAX_FILLED_ROWS)
        ),
    ]


def _by_cell(entries: Entries) -> dict[tuple[int, int], dict[str, float]]:
    cells: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    fields = entries.rows.tolist(), entries.columns.tolist(), entries.probabilities.tolist()
    for row, column, probability, form in zip(*fields, entries.forms, strict=True):
        cells[row, column][form] = probability
    return cells


def _rerank(forms: dict[str, float], scores: Sequence[float]) -> Iterator[tuple[float, str]]:
    """The best form and its runners-up, by the product of both systems' probabilities."""
    stated = sum(forms.values())
    floor = UNSTATED_SHARE * (1 - stated) + MIN_CONFIDENCE
    odds = [
        (probability + floor) * math.exp(NETWORK_POWER * max(score, MIN_LOG_PROBABILITY))
        for probability, score in zip(forms.values(), scores, strict=True)
    ]
    # Where the network expects these forms too, less is left for "none of these".
    scale = max(stated, (stated + min(1, sum(map(math.exp, scores)))) / 2) / sum(odds)
    for place, (own, form) in enumerate(sorted(zip(odds, forms, strict=True), reverse=True)):
        if not place or scale * own >= MIN_RUNNER_UP:
            yield scale * own, form
