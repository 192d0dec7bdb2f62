"""Fills a grid's empty cells.

A line is a row or a column. Given two parallel lines, all the pairs of words that face each other
across them are the same distance apart. So a word in an empty cell's row or column can fix how far
the missing word lies from it. Each such neighbour stands for a Levenshtein automaton, and the cell
takes the best solution that all these automata accept.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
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
"""A prediction lists at most this many of the analogies that support it."""


class _Relation(NamedTuple):
    """The ratio between the words that face each other on two parallel lines."""

    distance: int
    counts: int
    """The letter counts of the first line's word minus those of the second's, in one integer."""
    crossing: list[int]
    """The numbers of the perpendicular lines that have a word on both of the two lines."""
    sound: bool
    """Whether all the facing pairs have the same ratio, as they do in a valid grid."""


class _Cell(NamedTuple):
    equations: list[tuple[str, str, str]]
    neighbours: list[tuple[str, int]]
    support: int


class _Lines:
    """A grid's rows (axis 0) and columns (axis 1), and the constraints they put on empty cells."""

    def __init__(self, grid: Grid) -> None:
        self.words: tuple[list[dict[int, str]], ...] = (
            [{} for _ in range(grid.height)],
            [{} for _ in range(grid.width)],
        )
        for (row, column), word in sorted(grid.cells.items()):
            self.words[0][row][column] = self.words[1][column][row] = word
        # A word's letter counts are packed into one integer, with sixteen bits for each letter.
        units: dict[str, int] = defaultdict(lambda: 1 << 16 * len(units))
        self._counts = {word: sum(units[c] for c in word) for word in grid.cells.values()}
        self._relation = lru_cache(maxsize=4 * (grid.height + grid.width))(self._relate)
        self._sharing = cache(lambda c: set().union(*(self.words[0][r] for r in self.words[1][c])))

    def _relate(self, axis: int, ours: int, theirs: int) -> _Relation | None:
        here, there = self.words[axis][ours], self.words[axis][theirs]
        crossing = sorted(here.keys() & there.keys())
        ratios = {
            (distance(here[at], there[at]), self._counts[here[at]] - self._counts[there[at]])
            for at in crossing
        }
        return _Relation(*min(ratios), crossing, len(ratios) == 1) if ratios else None

    def cell(self, row: int, column: int) -> _Cell | None:
        """The equations and the neighbours that constrain an empty cell.

        The result is None if the cell completes no rectangle of words, or if the rectangles
        contradict each other, which happens only in an invalid grid.
        """
        # In a sparse grid, few of the row's columns share any row with this column.
        sharing = self._sharing(column) & self.words[0][row].keys()
        beside = {
            c: relation for c in sorted(sharing) if (relation := self._relation(1, column, c))
        }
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
    """Predicts a word for each empty cell that has a solution and a p-value of at most `max_p`.

    If a cell's equation exceeds a limit, this raises `LimitError`. If `on_error` is given, it is
    called with the error instead, and the cell is skipped.
    """
    if len(grid.cells) == grid.size:
        return
    lines = _Lines(grid)
    for row, in_row in enumerate(lines.words[0]):
        for column, in_column in enumerate(lines.words[1]):
            if column in in_row:
                continue
            # The test is slow, so it waits for a word unless it can rule the cell out.
            p_value = partial(fisher_p_value, len(in_row), grid.width, len(in_column), grid.height)
            if (max_p < 1 and p_value() > max_p) or not (cell := lines.cell(row, column)):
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
                yield Prediction(row, column, word, p_value(), cell.support, analogies)


def cell_acceptor(grid: Grid, row: int, column: int) -> "Fst":
    """Every word that may fill an empty cell, with its cost, as a Pynini acceptor."""
    if (row, column) in grid.cells or not (0 <= row < grid.height and 0 <= column < grid.width):
        raise InputError(f"row {row}, column {column} is not an empty cell of this grid")
    cell = _Lines(grid).cell(row, column)
    if cell is None:
        raise InputError(f"no analogy of this grid reaches row {row}, column {column}")
    return solution_acceptor(*cell.equations[0], cell.neighbours)


def complete(grid: Grid, predictions: Iterable[Prediction]) -> Grid:
    """A copy of the grid with the predictions filled in, starting with the best supported.

    A prediction is left out if it would make a false analogy with the words already placed.
    """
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
