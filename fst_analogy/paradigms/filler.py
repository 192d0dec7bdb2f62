"""Fills a paradigm grid by analogy.

For each empty cell, equations `A : B :: C : x` propose candidates, where `C` is
a cell of the same row and `A : B` a donor pair that makes the same step. The
ranker picks one. The first pass has only attested cells to work from; each
later one also uses the cells filled before it, weighed by their confidence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.paradigms._filler import LAYERS, Kernel
from fst_analogy.paradigms.ranker import Floats, shipped_weights
from fst_analogy.records import Analogy, Progress, silent
from fst_analogy.tags import TagSet

ROUTES = (
    "from the lemma",
    "from the lemma, by a filled row",
    "from a sibling",
    "from a filled sibling",
    "by tag difference",
    "by tag difference, within the row",
    "same as a near column",
)
"""In the order of `Case` in candidates.hpp."""

_SETTLED = 0.99
"""A cell this sure is not solved again."""
_LEAST_RUNNER_UP = 0.08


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
    form: str = ""
    confidence: float = 0.0
    attested: bool = False


class Filler:
    """Holds a grid in the kernel. Not safe to share between threads."""

    def __init__(self, grid: ParadigmGrid) -> None:
        self.grid = grid
        columns = grid.columns
        self._columns = {tags: number for number, tags in enumerate(columns)}
        self._tags = {tag: n for n, tag in enumerate(sorted({t for c in columns for t in c}))}
        self._kernel = Kernel(grid.vowels)
        for part in grid.parts:
            self._kernel.add_part(part.lemmas, [self._numbers(tags) for tags in part.columns])
        known = zip(grid.positions(), grid.forms, grid.confidences, strict=False)
        for (row, column), form, confidence in known:
            if form:
                self._kernel.set(row, column, form, confidence, False)
        for row, column, forms in grid.attested:
            self._kernel.set(row, column, forms[0], 1.0, True)
        self._kernel.prepare()

    def fill(self, rankers: Floats | None = None, progress: Progress = silent) -> list[RunnerUp]:
        """Writes each cell's best form into the grid, and returns the likely alternatives."""
        rankers = shipped_weights() if rankers is None else rankers
        count = len(self._columns)
        for number, weights in enumerate(rankers):

            def report(stage: str, done: int, total: int, before: int = number * count) -> None:
                progress(stage, before + done, len(rankers) * total)

            self.fill_once(weights, number == len(rankers) - 1, report)
        self.grid.forms, self.grid.confidences = self._kernel.cells()
        return [RunnerUp(*fields) for fields in self._kernel.runners_up()]

    def fill_once(self, weights: Floats, last: bool = False, progress: Progress = silent) -> None:
        self._kernel.use_ranker(weights.tolist())
        for column in range(len(self._columns)):
            self._kernel.fill_column(column, _SETTLED, _LEAST_RUNNER_UP if last else 2.0)
            progress("Filling the grid", column + 1, len(self._columns))
        self._kernel.end_pass()

    def describe(self, part: int, row: int, tags: TagSet) -> tuple[list[str], Floats]:
        """A cell's candidates and the ranker's input for each."""
        self._aim(part, tags)
        forms, features = self._kernel.describe(row)
        return forms, np.frombuffer(features, np.float32).reshape(len(forms), LAYERS[0])

    def solve(
        self, part: int, row: int | None, lemma: str, cells: Sequence[KnownCell], tags: TagSet
    ) -> list[Candidate]:
        """Ranks forms for any tag set of any lemma, given its cell in each column of the part."""
        self._kernel.use_ranker(shipped_weights()[-1].tolist())
        self._aim(part, tags)
        found = self._kernel.solve(-1 if row is None else row, lemma, *zip(*cells, strict=True))
        return [
            Candidate(
                form,
                probability,
                [Analogy(a, b, c, form, ROUTES[case]) for _, case, a, b, c in sorted(votes)[::-1]],
            )
            for form, probability, votes in found
        ]

    def _aim(self, part: int, tags: TagSet) -> None:
        self._kernel.aim(self._numbers(tags), self._columns.get(tags, -1), part)

    def _numbers(self, tags: TagSet) -> list[int]:
        return [self._tags[tag] for tag in tags]
