"""Holds the cells of an analogical grid, and the words that are predicted for its empty cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from fst_analogy.records import Analogy

Position = tuple[int, int]


@dataclass(frozen=True)
class Cells:
    """`cells` maps (row, column) to a word, and leaves the empty cells out."""

    height: int
    width: int
    cells: Mapping[Position, str]
    tags: Mapping[Position, str] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """The number of cells, empty or not (formula 2.5 of Fam's thesis)."""
        return self.height * self.width

    @property
    def saturation(self) -> float:
        """The share of cells that are not empty, from 0 to 1 (formula 2.6)."""
        return len(self.cells) / (self.size or 1)


class Prediction(NamedTuple):
    """A word that is predicted for an empty cell.

    `p_value` is from Fisher's test on the cell's row and column. `support` counts the rectangles of
    words that the prediction completes. `analogies` has up to three of them, those whose words
    differ least.
    """

    row: int
    column: int
    word: str
    p_value: float
    support: int
    analogies: tuple[Analogy, ...]
