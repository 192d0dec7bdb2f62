from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

class Alignments:
    """Aligns each entry's form with its lemma, so that a column's forms change alike."""

    def __init__(
        self,
        vowels: str,
        lemmas: Iterable[str],
        width: int,
        rows: Iterable[int],
        columns: Iterable[int],
        forms: Sequence[str],
        confidences: Iterable[float],
        finer_price: float,
    ) -> None: ...
    def equations(self, shorter_stems: float) -> tuple[list[str], list[int]]:
        """The distinct equations, and the number of each entry's. Call it once."""

    def learn_rules(
        self, inflect: bool, weights: NDArray[np.float32], settings: Mapping[str, object]
    ) -> list[tuple[str, int, int, int, float, float, float]]:
        """Each rule's equation, column, depth, place, probability, corrections and reach."""
