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
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.paradigms._filler import LAYERS, CellSolver, Filling
from fst_analogy.paradigms.budget import cells_to_fill
from fst_analogy.paradigms.features import ROUTES
from fst_analogy.paradigms.masks import positions
from fst_analogy.paradigms.ranker import Floats, shipped_weights
from fst_analogy.records import Analogy, Progress, silent
from fst_analogy.tags import TagSet

DIRECT_ROUTES = ROUTES[0], ROUTES[2]

_SETTLED = 0.97
"""A cell this sure is not solved again."""
_PREDICTED = 0.9
"""The stated confidence of an outside system's form, which comes with none."""
_WELL_ATTESTED = (math.inf, math.inf, 50, 12)
"""For each pass: a column with this many attested cells has nothing more to gain from it."""
PASSES = len(_WELL_ATTESTED)
_LEAST_RUNNER_UP = 0.08
THREADS = 8
"""The most that fill columns at once."""


class RunnerUp(NamedTuple):
    row: int
    column: int
    form: str
    probability: float


class Candidate(NamedTuple):
    form: str
    probability: float
    analogies: list[Analogy]


class KnownCell(NamedTuple):
    column: int
    form: str
    confidence: float
    attested: bool


class Filler:
    """Holds a grid in the kernel. Not safe to share between threads."""

    def __init__(self, grid: ParadigmGrid) -> None:
        self.grid = grid
        columns = grid.columns
        self._columns = {tags: number for number, tags in enumerate(columns)}
        self._tags = {tag: n for n, tag in enumerate(sorted({t for c in columns for t in c}))}
        self._attested = Counter(column for _, column, _ in grid.attested)
        open_cells = grid.split(cells_to_fill(grid))
        self._filling = Filling(grid.vowels)
        for (part, rows, _, _), fills in zip(grid.spans(), open_cells, strict=True):
            open_rows = [(np.flatnonzero(column) + rows.start).tolist() for column in fills.T]
            self._filling.add_part(part.lemmas, list(map(self._numbers, part.columns)), open_rows)
        filled = [cell for cell, form in enumerate(grid.forms) if form]
        places = (numbers.tolist() for numbers in positions(grid, np.array(filled, int)))
        for cell, row, column in zip(filled, *places, strict=True):
            self._filling.set(row, column, grid.forms[cell], grid.confidences[cell], False)
        # An outside system's forms are donors like the table's own, and are never solved again.
        for row, column, form in [
            (r, c, forms[0]) for r, c, forms in grid.attested
        ] + grid.predicted:
            self._filling.set(row, column, form, 1.0, True)
        self._filling.prepare()
        self._solver = CellSolver(self._filling)

    def fill(self, rankers: Floats | None = None, progress: Progress = silent) -> list[RunnerUp]:
        """Writes each cell's best form into the grid, and returns the likely alternatives."""
        rankers = shipped_weights() if rankers is None else rankers
        steps = sum(len(self._open_columns(number)) for number in range(PASSES))
        done = count(1)
        for number, weights in enumerate(rankers):
            self.fill_once(number, weights, lambda: progress("Filling the grid", next(done), steps))
        self.grid.forms, self.grid.confidences = self._filling.cells()
        if predicted := {(row, column) for row, column, _ in self.grid.predicted}:
            cells = zip(self.grid.positions(), self.grid.confidences, strict=True)
            self.grid.confidences = [_PREDICTED if at in predicted else own for at, own in cells]
        return [RunnerUp(*fields) for fields in self._filling.runners_up()]

    def fill_once(
        self, number: int, weights: Floats, step: Callable[[], None] = lambda: None
    ) -> None:
        self._filling.use_ranker(weights.tolist())
        own = threading.local()

        def fill_column(column: int) -> None:
            if not hasattr(own, "solver"):
                own.solver = CellSolver(self._filling)
            own.solver.fill_column(column, _SETTLED, _LEAST_RUNNER_UP)

        with ThreadPoolExecutor(min(os.cpu_count() or 1, THREADS)) as threads:
            for _ in threads.map(fill_column, self._open_columns(number)):
                step()
        self._solver.forget_target()
        self._filling.end_pass()

    def _open_columns(self, number: int) -> list[int]:
        return [c for c in self._columns.values() if self._attested[c] < _WELL_ATTESTED[number]]

    def describe(self, part: int, row: int, tags: TagSet) -> tuple[list[str], Floats]:
        """A cell's candidates and the ranker's input for each."""
        self._aim(part, tags)
        forms, features = self._solver.describe(row)
        return forms, np.frombuffer(features, np.float32).reshape(len(forms), LAYERS[0])

    def solve_attested(self, column: int) -> list[tuple[int, str, float, float]]:
        """Hides each attested cell in turn. Where it then comes out otherwise: its row, the new
        form, that form's probability, and the attested form's."""
        self._filling.use_ranker(shipped_weights()[-1].tolist())
        return self._solver.solve_attested(column)

    def columns_read(self, part: int, tags: TagSet) -> set[int]:
        """The columns whose filled cells help to solve this one."""
        self._aim(part, tags)
        return set(self._solver.columns_read())

    def solve(
        self, part: int, row: int | None, lemma: str, cells: Sequence[KnownCell], tags: TagSet
    ) -> list[Candidate]:
        """Ranks forms for any tag set of any lemma, given its attested cells and `columns_read`."""
        self._filling.use_ranker(shipped_weights()[-1].tolist())
        self._aim(part, tags)
        found = self._solver.solve(-1 if row is None else row, lemma, cells)
        return [
            Candidate(
                form,
                probability,
                [Analogy(a, b, c, form, ROUTES[case]) for _, case, a, b, c in sorted(votes)[::-1]],
            )
            for form, probability, votes in found
        ]

    def _aim(self, part: int, tags: TagSet) -> None:
        self._solver.aim(self._numbers(tags), self._columns.get(tags, -1), part)

    def _numbers(self, tags: TagSet) -> list[int]:
        return [self._tags[tag] for tag in tags]
