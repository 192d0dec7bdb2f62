from collections.abc import Mapping, Sequence

_Branch = tuple[int, int]

class Kernel:
    def __init__(
        self,
        vowels: str,
        lemmas: Sequence[str],
        tags: Sequence[bytes],
        rows: Sequence[int],
        columns: Sequence[int],
        forms: Sequence[str],
        confidences: Sequence[float],
    ) -> None: ...
    def lexicon(self, inflect: bool, weights: Sequence[int]) -> _Branch: ...
    def learn_guesses(
        self, inflect: bool, weights: Sequence[float], settings: Mapping[str, object]
    ) -> list[tuple[int, int, float]]: ...
    def guesser(self, inflect: bool, weights: Sequence[int]) -> _Branch: ...
    def write(self, branches: Sequence[_Branch], margin: float) -> bytes: ...
