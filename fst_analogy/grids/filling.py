"""Fills a grid's empty cells.

Two parallel lines keep one distance between all their facing words. So each word in an
empty cell's row or column fixes how far the missing word lies from it: one Levenshtein
automaton for each neighbour. The cell takes the best word that all of them accept.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from fst_analogy.equations.definition import distance, is_analogy
from fst_analogy.equations.levenshtein import solution_acceptor
from fst_analogy.equations.solving import solve
from fst_analogy.errors import InputError, LimitError
from fst_analogy.grids.cells import Prediction
from fst_analogy.grids.grid import Grid
from fst_analogy.limits import MAX_STEPS
from fst_analogy.records import Analogy

if TYPE_CHECKING:
    from pynini import Fst

_ANALOGIES = 3


class _Relation(NamedTuple):
    """Between two parallel lines."""

    distance: int
    counts: int
    crossing: list[int]
    """The lines across that have a word on both."""
    sound: bool


class _Cell(NamedTuple):
    equations: list[tuple[str, str, str]]
    neighbours: list[tuple[str, int]]
    support: int


class _Lines:
    """A grid's rows (axis 0) and columns (axis 1), and what they ask of an empty cell."""

    def __init__(self, grid: Grid) -> None:
        self.words: tuple[list[dict[int, str]], ...] = (
            [{} for _ in range(grid.height)],
            [{} for _ in range(grid.width)],
        )
        for (row, column), word in sorted(grid.cells.items()):
            self.words[0][row][column] = self.words[1][column][row] = word
        # A word's letter counts as one integer, with sixteen bits for each letter.
        units: dict[str, int] = defaultdict(lambda: 1 << 16 * len(units))
        self._counts = {word: sum(units[c] for c in word) for word in grid.cells.values()}
        self._relation = lru_cache(maxsize=4 * (grid.height + grid.width))(self._relate)

    def _relate(self, axis: int, ours: int, theirs: int) -> _Relation | None:
        here, there = self.words[axis][ours], self.words[axis][theirs]
        crossing = sorted(here.keys() & there.keys())
        ratios = {
            (distance(here[at], there[at]), self._counts[here[at]] - self._counts[there[at]])
            for at in crossing
        }
        return _Relation(*min(ratios), crossing, len(ratios) == 1) if ratios else None

    def cell(self, row: int, column: int) -> _Cell | None:
        """None if no rectangle has this corner or, in an unsound grid, they contradict."""
        across = {c: (word, self._relation(1, column, c)) for c, word in self.words[0][row].items()}
        beside = {c: relation for c, (_, relation) in across.items() if relation}
        rows = sorted({r for relation in beside.values() for r in relation.crossing})
        above = {r: relation for r in rows if (relation := self._relation(0, row, r))}
        known = [(self.words[0][row][c], relation) for c, relation in beside.items()]
        known += [(self.words[1][column][r], relation) for r, relation in above.items()]
        counts = {self._counts[word] + relation.counts for word, relation in known}
        if len(counts) != 1 or not all(relation.sound for _, relation in known):
            return None
        corners = sorted(
            (relation.distance + above[r].distance, r, c)
            for c, relation in beside.items()
            for r in relation.crossing
        )
        words = self.words[0]
        return _Cell(
            [(words[r][c], words[r][column], words[row][c]) for _, r, c in corners[:_ANALOGIES]],
            [(word, relation.distance) for word, relation in known],
            len(corners),
        )


@lru_cache(maxsize=65536)
def fisher_p_value(in_row: int, width: int, in_column: int, height: int) -> float:
    """Fisher's exact test, two-sided, on the full and empty cells of a row and a column."""
    from scipy.stats import fisher_exact

    return float(fisher_exact([[in_row, in_column], [width - in_row, height - in_column]]).pvalue)


def fill_grid(
    grid: Grid,
    *,
    max_p: float = 1.0,
    max_steps: int = MAX_STEPS,
    on_error: Callable[[LimitError], None] | None = None,
) -> Iterator[Prediction]:
    """A word for each empty cell that has one, and a p-value of at most `max_p`.

    A cell whose equation is past a limit raises, unless `on_error` is there to be told.
    """
    if len(grid.cells) == grid.size:
        return
    lines = _Lines(grid)
    for row, in_row in enumerate(lines.words[0]):
        for column, in_column in enumerate(lines.words[1]):
            if column in in_row:
                continue
            p_value = fisher_p_value(len(in_row), grid.width, len(in_column), grid.height)
            if min(p_value, 1) > max_p or not (cell := lines.cell(row, column)):
                continue
            try:
                found = solve(
                    *cell.equations[0], 1, neighbours=cell.neighbours, max_steps=max_steps
                )
            except LimitError as error:
                if on_error is None:
                    raise
                on_error(error)
                continue
            if found and (word := found[0].word):
                analogies = tuple(Analogy(*terms, word, "in the grid") for terms in cell.equations)
                yield Prediction(row, column, word, p_value, cell.support, analogies)


def cell_acceptor(grid: Grid, row: int, column: int) -> "Fst":
    """Every word that may fill an empty cell, with its cost, as a Pynini acceptor."""
    if (row, column) in grid.cells or not (0 <= row < grid.height and 0 <= column < grid.width):
        raise InputError(f"row {row}, column {column} is not an empty cell of this grid")
    cell = _Lines(grid).cell(row, column)
    if cell is None:
        raise InputError(f"no analogy of this grid reaches row {row}, column {column}")
    return solution_acceptor(*cell.equations[0], cell.neighbours)


def complete(grid: Grid, predictions: Iterable[Prediction]) -> Grid:
    """The grid with its predictions, best supported first, less any that contradict one taken."""
    rows, columns = _Lines(grid).words
    cells = dict(grid.cells)
    for row, column, word, *_ in sorted(predictions, key=lambda p: -p.support):
        if all(
            is_analogy(rows[r][c], rows[r][column], beside, word)
            for c, beside in rows[row].items()
            for r in columns[c].keys() & columns[column].keys()
        ):
            cells[row, column] = rows[row][column] = columns[column][row] = word
    return replace(grid, cells=cells)
