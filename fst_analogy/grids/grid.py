"""An analogical grid: a table of words in which every rectangle is an analogy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Position = tuple[int, int]


@dataclass(frozen=True)
class Grid:
    """`cells` maps (row, column) to a word, and leaves the empty cells out."""

    height: int
    width: int
    cells: Mapping[Position, str]
    tags: Mapping[Position, str] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Sequence[Sequence[str | None]]) -> "Grid":
        cells = {(r, c): word for r, row in enumerate(rows) for c, word in enumerate(row) if word}
        return cls(len(rows), max(map(len, rows), default=0), cells)

    @property
    def size(self) -> int:
        """Rows times columns (formula 2.5)."""
        return self.height * self.width

    @property
    def saturation(self) -> float:
        """The share of cells that are not empty, from 0 to 1 (formula 2.6)."""
        return len(self.cells) / self.size

    def rows(self) -> list[list[str | None]]:
        return self._dense(self.cells)

    def tag_rows(self) -> list[list[str | None]]:
        return self._dense(self.tags)

    def _repr_html_(self) -> str:
        from fst_analogy.grids.viewing import view_grid

        return view_grid(self)._repr_html_()

    def _dense(self, values: Mapping[Position, str]) -> list[list[str | None]]:
        rows: list[list[str | None]] = [[None] * self.width for _ in range(self.height)]
        for (row, column), value in values.items():
            rows[row][column] = value
        return rows
