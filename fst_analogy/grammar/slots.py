"""Divides the affixes on one side of the stem into slots, by peeling them off from the stem out.

If all plurals go on with `l{a}r`, that is the first slot, and it needs to ask only for the number.
It is peeled off every example, and the next slot is sought in what is left. The last slot takes
all the rest, and asks whatever it must. A slot is peeled off only if the rest is then predicted at
least as well as before, so a language whose endings are fused gets just one slot.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fst_analogy.filling.arrays import Integers, Reals, numbered
from fst_analogy.grammar.chain import AFTER_VOWEL, STEM_LETTER, Side, Slot, Values

MIN_AGREEMENT = 0.8
"""An affix is peeled off only if this share of the examples with the same answers has it."""
LETTERS_PER_MISS = 6
"""In choosing its length, an example that lacks the affix outweighs this many peeled letters."""
COST_OF_QUESTION = 10
"""Slots are ranked by the letters that they peel off for each entry of their table. Each question
counts as this many entries, so that simple slots come first."""
MAX_INNER_SLOTS, MAX_QUESTIONS, SLOTS_TRIED, BEAM = 10, 4, 6, 3
MIN_PROBABILITY = 0.02
"""This is the floor of an example's probability, so that a wrong one has a finite log."""
PRIOR_STRENGTH = 0.3
"""What all the examples say counts as this many examples with the same answers."""
TOLERANCE = 0.002
"""A slot may lower the mean log probability of the examples by this much."""

Questions = tuple[int, ...]


class Example(NamedTuple):
    values: Values
    letter: str
    """The last letter of its stem."""
    attached: str
    """The last symbol that has been peeled off so far."""
    rest: str


def find_slots(side: Side, examples: Counter[Example]) -> list[Slot]:
    slots, total = list[Slot](), examples.total()
    table = _Table(side, examples)
    last, score = table.last_slot(total)
    while len(slots) < MAX_INNER_SLOTS:
        for slot in table.inner_slots():
            peeled = _Table(side, table.without(slot))
            its_last, its_score = peeled.last_slot(total)
            if its_score >= score - TOLERANCE and any(its_last.affixes.values()):
                table, last, score = peeled, its_last, its_score
                slots.append(slot)
                break
        else:
            break
    return [slot for slot in [*slots, last] if any(slot.affixes.values())]


class _Table:
    """The examples as arrays, with each answer and each affix as a number."""

    def __init__(self, side: Side, examples: Counter[Example]) -> None:
        self._examples, self._counts = list(examples), np.array(list(examples.values()))
        self._answers = [side.answers(*example[:3]) for example in examples]
        columns = [numbered(column)[1] for column in zip(*self._answers, strict=True)]
        # The two questions about letters come last, and are numbered from the end.
        numbers = [*range(len(columns) - 2), AFTER_VOWEL, STEM_LETTER]
        self._numbers = {q: columns[q] for q in numbers if columns[q].any()}
        self._rests, self._rest_numbers = numbered(example.rest for example in examples)

    def last_slot(self, total: int) -> tuple[Slot, float]:
        """The slot that best predicts each example's whole rest, leaving it out, and how well.

        The score is a mean log probability over `total` examples, of which those that earlier slots
        got wrong are no longer here.
        """
        counts, rests = self._counts, self._rest_numbers
        prior = (np.bincount(rests, counts)[rests] - 1) / counts.sum()
        lost = (total - counts.sum()) * np.log(MIN_PROBABILITY)

        def score(questions: Questions) -> float:
            groups = self._groups(questions)
            pairs = _renumbered(groups * len(self._rests) + rests)
            alike, others = (np.bincount(own, counts)[own] - 1 for own in (pairs, groups))
            chances = (alike + PRIOR_STRENGTH * prior) / (others + PRIOR_STRENGTH)
            return float(counts @ np.log(chances.clip(MIN_PROBABILITY)) + lost) / total

        # Questions are dropped from the full set, as some tell nothing until another is asked too.
        questions = tuple(self._numbers)
        best = score(questions)
        while questions:
            fewer = [questions[:at] + questions[at + 1 :] for at in range(len(questions))]
            scores = list(map(score, fewer))
            if max(scores) < best - 1e-9:
                break
            best, questions = max(scores), fewer[scores.index(max(scores))]
        groups = self._groups(questions)
        chosen = _commonest(groups, rests, counts)[0]
        return self._slot(questions, groups, [self._rests[rest] for rest in chosen]), best

    def inner_slots(self) -> Iterator[Slot]:
        """A few slots that could be peeled off next, the most promising first."""
        # For each length, `levels` numbers the start of each rest. A rest that is too short has 0.
        starts: dict[str, int] = {"": 0}
        levels = [
            np.array(
                [starts.setdefault(r[:n], len(starts)) if r[n - 1 :] else 0 for r in self._rests]
            )
            for n in range(1, max(map(len, self._rests)) + 1)
        ]
        found = {}

        def merit(questions: Questions) -> float:
            groups = self._groups(questions)
            affixes, gains = self._shared_starts(groups, levels)
            ratio = gains.sum() / (len(gains) + COST_OF_QUESTION * (len(questions) + 1))
            found[questions] = ratio, groups, affixes
            return float(ratio)

        _beam_search(list(self._numbers), merit)
        names = list(starts)
        for questions in sorted(found, key=lambda own: -found[own][0])[:SLOTS_TRIED]:
            ratio, groups, affixes = found[questions]
            if ratio > 1:
                yield self._slot(questions, groups, [names[affix] for affix in affixes])

    def without(self, slot: Slot) -> Counter[Example]:
        """The examples with the slot's affix peeled off. Those that lack it are dropped."""
        left = Counter[Example]()
        for (values, letter, attached, rest), answers, count in zip(
            self._examples, self._answers, self._counts.tolist(), strict=True
        ):
            affix = slot.affixes[tuple(answers[question] for question in slot.questions)]
            if rest.startswith(affix):
                left[Example(values, letter, (attached + affix)[-1:], rest[len(affix) :])] += count
        return left

    def _shared_starts(self, groups: Integers, levels: list[Integers]) -> tuple[Integers, Reals]:
        """For each group, the number of the start that is best to peel off, and what that gains."""
        sizes = np.bincount(groups, self._counts)
        affixes, gains = np.zeros(len(sizes), int), np.zeros(len(sizes))
        for length, level in enumerate(levels, 1):
            starts, hits = _commonest(groups, level[self._rest_numbers], self._counts)
            is_shared = (starts > 0) & (hits >= MIN_AGREEMENT * sizes) & (hits > 1)
            if not is_shared.any():
                break
            gain = (hits - 1) * length - LETTERS_PER_MISS * (sizes - hits)
            is_better = is_shared & (gain > gains)
            affixes[is_better], gains[is_better] = starts[is_better], gain[is_better]
        return affixes, gains

    def _groups(self, questions: Questions) -> Integers:
        """A number for each example, equal for those that give the same answers."""
        keys = np.zeros(len(self._counts), int)
        for question in questions:
            if keys.max() > 2**40:  # Otherwise the next product could overflow.
                keys = _renumbered(keys)
            answers = self._numbers[question]
            keys = keys * (answers.max() + 1) + answers
        return _renumbered(keys)

    def _slot(self, questions: Questions, groups: Integers, affixes: list[str]) -> Slot:
        firsts = np.unique(groups, return_index=True)[1]
        order = np.argsort(-np.bincount(groups, self._counts), kind="stable").tolist()
        table = {tuple(self._answers[firsts[g]][q] for q in questions): affixes[g] for g in order}
        return Slot(questions, table)


def _beam_search(questions: list[int], merit: Callable[[Questions], float]) -> None:
    """Calls `merit` for ever larger sets of questions, growing only the best of each size."""
    beam: list[Questions] = [()]
    for _ in range(MAX_QUESTIONS):
        larger = {
            tuple(q for q in questions if q == new or q in own)
            for own in beam
            for new in questions
            if new not in own
        }
        beam = sorted(sorted(larger), key=merit, reverse=True)[:BEAM]


def _commonest(groups: Integers, values: Integers, counts: Integers) -> tuple[Integers, Reals]:
    """For each group, its commonest value and how often that occurs."""
    width = values.max() + 1
    pairs, numbers = np.unique(groups * width + values, return_inverse=True)
    totals = np.bincount(numbers, counts)
    order = np.lexsort((-totals, pairs // width))
    best = order[np.unique(pairs[order] // width, return_index=True)[1]]
    return pairs[best] % width, totals[best].astype(float)


def _renumbered(keys: Integers) -> Integers:
    return np.unique(keys, return_inverse=True)[1]
