"""The cells of an analogical grid, and the words that are predicted for its empty ones."""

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
        """Rows times columns (formula 2.5)."""
        return self.height * self.width

    @property
    def saturation(self) -> float:
        """The share of cells that are not empty, from 0 to 1 (formula 2.6)."""
        return len(self.cells) / self.size


class Prediction(NamedTuple):
    """`support` counts the rectangles that the word completes; `analogies` are the closest."""

    row: int
    column: int
    word: str
    p_value: float
    support: int
    analogies: tuple[Analogy, ...]
