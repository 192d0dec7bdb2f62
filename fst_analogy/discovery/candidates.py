"""Scores each stem in each class, and keeps the best class for each lemma that it could have.

A score is a log likelihood ratio: of the stem being a member of the class, against its words being
in the list by chance. A form that is there speaks for the class, the more so the rarer its affixes
are. A form that is missing speaks against it, the more so the more often that cell is used.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from fst_analogy.discovery.matching import MIN_FORMS, Matches
from fst_analogy.discovery.patterns import ENDING, Pattern
from fst_analogy.filling.arrays import Integers, Reals, numbered
from fst_analogy.grammar.grammar import Exponent

INITIAL_CELL_RATE, RATE_BOUNDS = 0.4, (0.002, 0.98)
"""The share of a cell's forms that a list is taken to have, until lemmas have been found in it."""
COMMONNESS = -2.5, -0.5, 1.5
"""A lemma may be rare, middling or common. This shifts the log odds of all its forms at once."""
PRIOR_POWER = 1.5
"""A stem's last letters give its prior for each class, which enters the score at this power."""
PRIOR_STRENGTH = 3.0
"""That prior is smoothed towards the one for a letter less, as if by this many lexemes."""
PRIOR_COUNT = 0.3
"""This is added to the number of lexemes of each class, and to that of each last letter."""
LETTER_SHARE, LETTER_SAMPLE = 0.04, 200
"""The share of the possible stems that end in one letter is smoothed towards 4%, by 200 stems."""
MIN_SCORE = -5.0
_BLOCK = 10_000


class Candidate(NamedTuple):
    score: float
    stem: int
    pattern: int
    certainty: float
    """The probability of this class, among all the classes that give the same lemma."""


class Scorer:
    def __init__(self, patterns: Sequence[Pattern], words: Sequence[str]) -> None:
        self._patterns = patterns
        # Only a form of one word can be in a list. The lemma counts as one more cell.
        cells = [
            (number, (pattern.part, tags), _in_lower_case(exponent))
            for number, pattern in enumerate(patterns)
            for tags, exponent in [("", pattern.lemma), *pattern.cells.items()]
            if " " not in exponent.prefix + exponent.suffix or not tags
        ]
        self._pattern_of = np.array([number for number, _, _ in cells])
        self._column_of = numbered(column for _, column, _ in cells)[1]
        exponents, self._exponent_of = numbered(exponent for _, _, exponent in cells)
        self.matches = Matches(words, exponents)
        self.rates = np.zeros((len(exponents), len(patterns)))
        """For an exponent of a class: the share of the class's members that have it in the list."""
        self.rates[self._exponent_of, self._pattern_of] = INITIAL_CELL_RATE
        endings, self._ending_of = numbered(stem[-ENDING:] for stem in self.matches.stems)
        self._priors = PRIOR_POWER * _log_priors(patterns, endings, np.bincount(self._ending_of))

    def candidates(self) -> Iterator[Candidate]:
        rivals: dict[tuple[str, Exponent], list[int]] = defaultdict(list)
        for number, pattern in enumerate(self._patterns):
            rivals[pattern.part, pattern.lemma].append(number)
        is_seen = (self.matches.words > 0).astype(float)
        for numbers in rivals.values():
            stems = np.flatnonzero(is_seen @ self.rates[:, numbers].any(1) >= MIN_FORMS)
            for start in range(0, len(stems), _BLOCK):
                own = stems[start : start + _BLOCK]
                scores = self._scores(is_seen[own], own, numbers)
                best, top = np.array(numbers)[scores.argmax(1)], scores.max(1)
                at = top > MIN_SCORE
                certainty = 1 / np.exp(scores[at] - top[at, None]).sum(1)
                fields = top[at].round(6), own[at], best[at], certainty
                yield from map(Candidate, *(field.tolist() for field in fields))

    def learn_rates(self, seen: Reals, members: Integers) -> None:
        """`members` counts each class's new lemmas, and `seen` those that have each exponent."""
        cells, columns = (self._exponent_of, self._pattern_of), self._column_of
        hits, tries = (np.bincount(columns, own) for own in (seen[cells], members[cells[1]]))
        self.rates[:] = 0
        np.maximum.at(self.rates, cells, ((hits + INITIAL_CELL_RATE) / (tries + 1))[columns])

    def _scores(self, is_seen: Reals, stems: Integers, numbers: list[int]) -> Reals:
        rates, by_chance = self.rates[:, numbers], np.log(self.matches.chances)[:, None]
        has_cell, odds = rates > 0, logit(rates.clip(*RATE_BOUNDS))
        levels = [
            is_seen @ (has_cell * (odds + shift - by_chance))
            + (has_cell * np.log(expit(-odds - shift))).sum(0)
            for shift in COMMONNESS
        ]
        scores: Reals = np.logaddexp.reduce(levels)
        scores += self._priors[self._ending_of[stems]][:, numbers]
        for at, number in enumerate(numbers):
            for name in {cell.alternations for cell in self._patterns[number].cells.values()}:
                if name in self.matches.can_alternate:
                    scores[~self.matches.can_alternate[name][stems], at] = -np.inf
        return scores


def _in_lower_case(exponent: Exponent) -> Exponent:
    return Exponent(exponent.prefix.lower(), exponent.suffix.lower(), exponent.alternations)


def _log_priors(patterns: Sequence[Pattern], endings: list[str], uses: Integers) -> Reals:
    """For each ending of a stem, and each class. `uses` counts the possible stems that end so."""
    counts: dict[str, Reals] = defaultdict(lambda: np.zeros(len(patterns)))
    for number, pattern in enumerate(patterns):
        for ending, count in pattern.endings.items():
            for start in range(len(ending) + 1):
                counts[ending[start:]][number] += count
    lasts = Counter[str]()
    for ending, count in zip(endings, uses.tolist(), strict=True):
        lasts[ending[-1]] += count

    @cache
    def shares(ending: str) -> Reals:
        if ending not in counts:
            return shares(ending[1:])
        smoothed = counts[ending] + (PRIOR_STRENGTH * shares(ending[1:]) if ending else PRIOR_COUNT)
        found: Reals = smoothed / smoothed.sum()
        return found

    # Real stems end with some letters more often than the wrong cuts of words do.
    lifts = {
        letter: (np.sum(counts.get(letter, 0)) + PRIOR_COUNT)
        / counts[""].sum()
        / ((n + LETTER_SHARE * LETTER_SAMPLE) / (uses.sum() + LETTER_SAMPLE))
        for letter, n in lasts.items()
    }
    priors = [shares(ending) * lifts[ending[-1]] for ending in endings]
    return np.log(priors).reshape(len(endings), len(patterns))
