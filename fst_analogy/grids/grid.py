"""An analogical grid is a table of words in which the corners of any rectangle make an analogy."""

from collections.abc import Mapping, Sequence

from fst_analogy.grids.cells import Cells, Position
from fst_analogy.grids.viewing import view_grid


class Grid(Cells):
    """A grid's cells, with methods to convert them to and from rows. Jupyter shows a table."""

    @classmethod
    def of(cls, rows: Sequence[Sequence[str | None]]) -> "Grid":
        cells = {(r, c): word for r, row in enumerate(rows) for c, word in enumerate(row) if word}
        return cls(len(rows), max(map(len, rows), default=0), cells)

    def rows(self) -> list[list[str | None]]:
        return self._dense(self.cells)

    def tag_rows(self) -> list[list[str | None]]:
        return self._dense(self.tags)

    def _repr_html_(self) -> str:
        return view_grid(self)._repr_html_()

    def _dense(self, values: Mapping[Position, str]) -> list[list[str | None]]:
        rows: list[list[str | None]] = [[None] * self.width for _ in range(self.height)]
        for (row, column), value in values.items():
            rows[row][column] = value
        return rows
