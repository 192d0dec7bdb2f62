"""Fills a paradigm grid by analogy.

For each empty cell, equations `A : B :: C : x` propose candidates, where `C` is
a cell of the same row and `A : B` a donor pair that makes the same step. The
ranker picks one. The first pass has only attested cells to work from; each
later one also uses the cells filled before it, weighed by their confidence.
"""

import math
import os
import threading
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.archive.weights import FILLED
from fst_analogy.filling import ranker
from fst_analogy.filling._filler import Filling, Proposer
from fst_analogy.filling.arrays import (
    Integers,
    Reals,
    among,
    changes,
    distinct,
    numbered,
    places_in_runs,
)
from fst_analogy.filling.cells import cell_numbers, numbers_of, positions
from fst_analogy.filling.entries import Entries, Entry
from fst_analogy.filling.features import FEATURES, ROUTES
from fst_analogy.filling.settings import FillSettings
from fst_analogy.hangul import to_letters, to_syllables
from fst_analogy.limits import MAX_TRAITS, MAX_WORD, check_word
from fst_analogy.records import Analogy, Progress, silent
from fst_analogy.tags.arguments import units
from fst_analogy.tags.sets import TagSet

DIRECT_ROUTES = "from the lemma", "from a sibling"
"""The routes whose analogies have only attested words."""

SETTLED = 0.97
"""A cell that is this sure is not solved again."""
MIN_CONFIDENCE = 1e-4
"""The kernel takes a confidence of 0 for an empty cell, so a filled one gets at least this."""
WELL_ATTESTED = (math.inf, math.inf, 50, 12)
"""Each pass skips the columns with this many attested cells, as they have nothing more to gain."""
PASSES = len(WELL_ATTESTED)
MAX_RUNNERS_UP, MIN_RUNNER_UP = 2, 0.08
"""Beside its best form, a cell keeps up to two others that have at least this probability."""
LISTED_ODDS = 1.3
"""A candidate that occurs in the user's word list gains this much in log odds. More does harm, as a
wrong candidate is often another form of the same lemma."""
MAX_THREADS = 8
_BATCH = 256
_AIMED_PROPOSERS = 64
"""Finding a column's donors takes longer than solving one of its cells. So the donors of this many
columns are kept for later queries."""


class Candidate(NamedTuple):
    form: str
    probability: float
    analogies: list[Analogy]


class KnownCell(NamedTuple):
    column: int
    form: str
    confidence: float
    attested: bool


class _Ranking(NamedTuple):
    """The candidates of some cells, each cell's best first."""

    cells: Integers
    candidates: Integers
    probabilities: ranker.Floats
    places: Integers


def fill(
    grid: ParadigmGrid, open_cells: Integers, rankers: Reals, progress: Progress = silent
) -> Entries:
    """Each open cell's best form and its likely alternatives; and the predicted forms."""
    said = zip(grid.predicted, grid.probabilities, strict=True)
    predicted = Entries.of([Entry(*cell, FILLED, max(p, MIN_CONFIDENCE), 0) for cell, p in said])
    if among(open_cells, numbers_of(grid.attested)).all():
        return predicted
    filler = Filler(grid, open_cells, rankers)
    steps, done = sum(len(filler.open_columns(n)) for n in range(PASSES)), count(1)
    for number, weights in enumerate(rankers):
        filler.fill_once(number, weights, lambda: progress("Filling the grid", next(done), steps))
    return predicted.then(filler.entries())


class Filler:
    """Holds a grid in the kernel. It is not safe to share between threads.

    `rankers` has the ranker's weights for each pass. `filled` gives the forms of a grid that has
    been filled before, to solve single cells from.
    """

    def __init__(
        self,
        grid: ParadigmGrid,
        open_cells: Integers,
        rankers: Reals,
        filled: Entries | None = None,
    ) -> None:
        self._last_ranker = rankers[-1]
        # The kernel sees Hangul as letters, and its answers are spelt as the table is.
        self._to_letters: Callable[[str], str] = str
        self._to_spelling: Callable[[str], str] = str
        if grid.is_syllabic:
            grid, self._to_spelling = grid.in_letters(), to_syllables
            self._to_letters = lambda word: to_letters(word)[:MAX_WORD]
        self._listed = {self._to_letters(word.lower()) for word in grid.frequencies}
        self._leanings = np.array([grid.leanings.get(name, 0.0) for name in FEATURES])
        self._columns = {tags: number for number, tags in enumerate(grid.columns)}
        self._tags = {
            tag: n for n, tag in enumerate(sorted({t for c in self._columns for t in units(c)}))
        }
        self._homes = [(n, tags) for n, part in enumerate(grid.parts) for tags in part.columns]
        self._attested = Counter(column for _, column, _ in grid.attested)
        self._runners_up: dict[int, list[Entry]] = {}
        settings = {
            name.encode(): np.ravel(value).tolist()
            for name, value in FillSettings()._asdict().items()
        }
        self._filling = Filling(grid.vowels, settings)
        for part in grid.parts:
            self._filling.add_part(
                part.lemmas, _packed_traits(part), list(map(self._numbers, part.columns))
            )
        # An outside system's forms are donors, as sure as it says, and are never solved again.
        given = np.concatenate([numbers_of(grid.attested), numbers_of(grid.predicted)])
        self._cells = distinct(given, open_cells)
        self._is_given = among(self._cells, np.sort(given))
        forms, confidences = np.full(len(self._cells), "", object), self._is_given.astype(float)
        if filled:
            at = np.searchsorted(self._cells, cell_numbers(filled.rows, filled.columns))
            forms[at], confidences[at] = (
                list(map(self._to_letters, filled.forms)),
                filled.probabilities,
            )
            self._filling.consult_edits()
        at = np.searchsorted(self._cells, given)
        forms[at] = [own[0] for *_, own in grid.attested] + [own for *_, own in grid.predicted]
        confidences[at] = np.maximum([1] * len(grid.attested) + grid.probabilities, MIN_CONFIDENCE)
        is_open = among(self._cells, open_cells)
        fields = *positions(self._cells), forms, confidences, self._is_given, is_open
        self._filling.add_cells(zip(*(field.tolist() for field in fields), strict=True))
        self._proposer = Proposer(self._filling)
        # A cache around a bound method would make a cycle, which a compile never collects.
        self._proposers: dict[tuple[int, TagSet], Proposer] = {}

    def open_columns(self, number: int) -> list[int]:
        return [c for c in self._columns.values() if self._attested[c] < WELL_ATTESTED[number]]

    def fill_once(
        self, number: int, weights: Reals, step: Callable[[], None] = lambda: None
    ) -> None:
        """Makes the pass with this number over all columns, and calls `step` after each column."""
        own = threading.local()

        def fill_column(column: int) -> None:
            if not hasattr(own, "proposer"):
                own.proposer = Proposer(self._filling)
            self._fill_column(own.proposer, column, weights)

        workers = min(os.cpu_count() or 1, MAX_THREADS)
        with threadpool_limits(1), ThreadPoolExecutor(workers) as threads:
            for _ in threads.map(fill_column, self.open_columns(number)):
                step()
        self._proposer.forget_target()
        self._proposers.clear()
        self._filling.end_pass()
        # The edit model is slow, so it sees only the cells that the first pass leaves in doubt.
        self._filling.consult_edits()

    def _fill_column(self, proposer: Proposer, column: int, weights: Reals) -> None:
        unsettled = self._filling.unsettled(column, SETTLED)
        others = self._runners_up[column] = []
        for start in range(0, len(unsettled), _BATCH):
            self._aim(*self._homes[column], proposer)
            batch = unsettled[start : start + _BATCH]
            cells, found, chances, places = self._rank(weights, proposer, *proposer.propose(batch))
            rows, at = np.array(batch)[cells], places == 0
            proposer.write(column, rows[at], found[at], chances[at].clip(MIN_CONFIDENCE))
            at = ~at & (places <= MAX_RUNNERS_UP) & (chances >= MIN_RUNNER_UP)
            for row, other, p in zip(
                *(x[at].tolist() for x in (rows, found, chances)), strict=True
            ):
                others.append(
                    Entry(row, column, self._to_spelling(proposer.form(other)), FILLED, p, 1)
                )

    def entries(self) -> Entries:
        """The forms that have been filled in, with their runners-up."""
        forms, confidences = self._filling.cells()
        forms, (rows, columns) = list(map(self._to_spelling, forms)), positions(self._cells)
        zeros, chances = rows * 0, np.array(confidences)
        best = Entries(rows, columns, forms, zeros + FILLED, chances, zeros)
        others = Entries.of([other for found in self._runners_up.values() for other in found])
        return best.take(np.flatnonzero(~self._is_given & (chances > 0))).then(others)

    def describe(self, part: int, row: int, tags: TagSet) -> tuple[list[str], ranker.Floats]:
        """A cell's candidates and the ranker's input for each."""
        self._aim(part, tags, self._proposer)
        (size,), features = self._proposer.propose([row])
        return list(map(self._form, range(size))), _matrix(features)

    def example(self, part: int, row: int, tags: TagSet, right: Container[str]) -> ranker.Example:
        forms, features = self.describe(part, row, tags)
        return ranker.Example(features, np.array([form in right for form in forms], bool))

    def examples(self, cells: Sequence[tuple[int, int, list[str]]]) -> Iterator[ranker.Example]:
        """For empty cells, each given as its row, its column and its right forms."""
        for row, column, right in sorted(cells, key=lambda cell: cell[1]):
            part, tags = self._homes[column]
            yield self.example(part, row, tags, right)

    def solve_attested(self, column: int, rows: list[int]) -> Iterator[dict[str, float]]:
        """Hides each of these attested cells in turn, and gives its candidates, best first."""
        for start in range(0, len(rows), _BATCH):
            self._aim(*self._homes[column], self._proposer)
            batch = rows[start : start + _BATCH]
            ranking = self._rank(
                self._last_ranker, self._proposer, *self._proposer.propose(batch, hidden=True)
            )
            found: list[dict[str, float]] = [{} for _ in batch]
            for cell, candidate, p, _ in zip(*(field.tolist() for field in ranking), strict=True):
                found[cell][self._form(candidate)] = p
            yield from found

    def columns_read(self, part: int, tags: TagSet) -> set[int]:
        """The columns whose filled cells help to solve this one."""
        return set(self._aimed(part, tags).columns_read())

    def solve(
        self, part: int, row: int | None, lemma: str, cells: Sequence[KnownCell], tags: TagSet
    ) -> list[Candidate]:
        """Ranks forms for any tag set of any lemma, given its attested cells and `columns_read`."""
        proposer = self._aimed(part, tags)
        cells = [cell._replace(form=self._to_letters(cell.form)) for cell in cells]
        check_word(lemma := lemma if self._to_letters is str else to_letters(lemma))
        proposed = proposer.propose_for(-1 if row is None else row, lemma, cells)
        _, found, chances, _ = self._rank(self._last_ranker, proposer, *proposed)
        candidates = []
        for candidate, probability in zip(found.tolist(), chances.tolist(), strict=True):
            spell = self._to_spelling
            form, votes = spell(proposer.form(candidate)), sorted(proposer.support(candidate))[::-1]
            analogies = [
                Analogy(spell(a), spell(b), spell(c), form, ROUTES[route])
                for _, route, a, b, c in votes
            ]
            candidates.append(Candidate(form, probability, analogies))
        return candidates

    def _form(self, candidate: int) -> str:
        return self._to_spelling(self._proposer.form(candidate))

    def _rank(
        self, weights: Reals, proposer: Proposer, sizes: list[int], features: bytes
    ) -> _Ranking:
        cells = np.repeat(np.arange(len(sizes)), sizes)
        bonuses = np.zeros(len(cells))
        if self._listed:
            forms = map(str.lower, map(proposer.form, range(len(cells))))
            bonuses += LISTED_ODDS * np.fromiter(map(self._listed.__contains__, forms), bool)
        chances = ranker.probabilities(weights, _matrix(features), cells, self._leanings, bonuses)
        order = np.lexsort((-chances, cells))
        return _Ranking(cells, order, chances[order], places_in_runs(changes(cells)))

    def _aimed(self, part: int, tags: TagSet) -> Proposer:
        """A proposer for these tags. The least recently used one makes room for a new one."""
        if (proposer := self._proposers.pop((part, tags), None)) is None:
            self._aim(part, tags, proposer := Proposer(self._filling))
        self._proposers[part, tags] = proposer
        if len(self._proposers) > _AIMED_PROPOSERS:
            del self._proposers[next(iter(self._proposers))]
        return proposer

    def _aim(self, part: int, tags: TagSet, proposer: Proposer) -> None:
        """Sets the tags for which the proposer finds candidates. They need not have a column."""
        proposer.aim(self._numbers(tags), self._columns.get(tags, -1), part)

    def _numbers(self, tags: TagSet) -> list[int]:
        """A query may bind known categories into an argument that no column has."""
        return [self._tags[unit] for unit in units(tags) if unit in self._tags]


def _packed_traits(part: Part) -> list[int]:
    """Each lemma's traits as the bytes of one number. A byte of 0 is a trait that is not known."""
    packed = np.zeros(len(part.lemmas), int)
    for place, values in enumerate(list(part.traits.values())[:MAX_TRAITS]):
        numbers = numbered(["", *values])[1][1:]
        packed |= np.where(numbers > 0, numbers % 255 + 1, 0) << 8 * place
    found: list[int] = packed.tolist()
    return found


def _matrix(features: bytes) -> ranker.Floats:
    return np.frombuffer(features, np.float32).reshape(-1, len(FEATURES))
