from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

FEATURE_COUNT: int

Proposed = tuple[list[int], bytes]
"""How many candidates each cell has, and the features of each in turn, as float32."""

class Filling:
    def __init__(self, vowels: str, settings: Mapping[bytes, Sequence[float]]) -> None: ...
    def add_part(
        self, lemmas: Iterable[str], traits: Sequence[int], tag_sets: Sequence[Sequence[int]]
    ) -> None:
        """A lemma's number in `traits` has a byte for each trait, which is 0 if it is unknown."""

    def add_cells(self, cells: Iterable[tuple[int, int, str, float, bool, bool]]) -> None:
        """Call it once, with the cells in order.

        Each has its row, column, form and confidence, whether it is given, and whether to fill it.
        """

    def consult_edits(self) -> None:
        """From now on, the edit model describes the candidates too."""

    def unsettled(self, column: int, settled: float) -> list[int]: ...
    def end_pass(self) -> None: ...
    def cells(self) -> tuple[list[str], list[float]]: ...

class Proposer:
    def __init__(self, filling: Filling) -> None: ...
    def forget_target(self) -> None: ...
    def aim(self, tags: Sequence[int], column: int, part: int) -> None: ...
    def columns_read(self) -> list[int]: ...
    def propose(self, rows: Sequence[int], hidden: bool = False) -> Proposed: ...
    def propose_for(
        self, row: int, lemma: str, cells: Iterable[tuple[int, str, float, bool]]
    ) -> Proposed: ...
    def form(self, candidate: int) -> str: ...
    def support(self, candidate: int) -> list[tuple[float, int, str, str, str]]: ...
    def write(
        self,
        column: int,
        rows: NDArray[np.int64],
        candidates: NDArray[np.int64],
        confidences: NDArray[np.float32],
    ) -> None:
        """Writes these of the last proposed candidates into the grid, once the pass ends."""
