"""Turns analogical grids into a `View`, which can be shown as an HTML page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from fst_analogy.equations.definition import distance, is_analogy
from fst_analogy.errors import InputError
from fst_analogy.formats.views import Cell, Panel, View, check_cells
from fst_analogy.grids.cells import Cells, Position, Prediction
from fst_analogy.records import Analogy


def view_grid(grid: Cells, predictions: Iterable[Prediction] = ()) -> View:
    """A view of one grid, in which any `predictions` are shown in their cells."""
    return view_grids([(grid, predictions)])


def view_grids(grids: Iterable[tuple[Cells, Iterable[Prediction]]]) -> View:
    kept, size = [], 0
    for grid, predictions in grids:
        check_cells(size := size + grid.size, "use --focus, or a greater --min-size")
        kept.append((grid, predictions))
    if not kept:
        raise InputError("there is no grid to show")
    panels = [_sheet(number, *filled) for number, filled in enumerate(kept)]
    return View("analogical grids", panels, "A deeper colour is a lower p-value in Fisher's test.")


def _sheet(number: int, grid: Cells, predictions: Iterable[Prediction]) -> Panel:
    cells = {
        at: Cell([grid.cells[at]], "attested", 1, grid.tags.get(at, ""), analogy)
        for at, analogy in _rectangles(grid)
    }
    for row, column, word, p_value, _, analogies in predictions:
        note = f"p = {p_value:.2g}"
        cells[row, column] = Cell([word], "filled", 1 - min(p_value, 1), note, analogies[0])
    caption = f"Grid {number}: {grid.height} × {grid.width}, saturation {grid.saturation:.0%}"
    rows, columns = ([*map(str, range(n))] for n in (grid.height, grid.width))
    return Panel(caption, rows, columns, cells)


def _rectangles(grid: Cells) -> Iterator[tuple[Position, Analogy | None]]:
    """Gives the position of each word, and an analogy of the grid that yields the word, or None.

    The analogy uses the most similar word in the same row that is part of such a rectangle.
    """
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    columns: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), word in sorted(grid.cells.items()):
        rows[row][column] = columns[column][row] = word
    for (row, column), d in grid.cells.items():
        beside = sorted((distance(c, d), at, c) for at, c in rows[row].items() if at != column)
        found = (
            Analogy(rows[other][at], b, c, d, "in the grid")
            for _, at, c in beside
            for other, b in columns[column].items()
            if other != row and at in rows[other] and is_analogy(rows[other][at], b, c, d)
        )
        yield (row, column), next(found, None)
