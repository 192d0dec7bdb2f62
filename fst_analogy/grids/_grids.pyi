from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

_T = TypeVar("_T")

class WordKernel:
    def __init__(
        self,
        texts: Iterable[str],
        features: Iterable[str],
        families: Iterable[int],
        paradigms: bool,
    ) -> None: ...
    def analogies(self, word: str, enough: int) -> list[tuple[int, int, int]]: ...

class ClusterKernel:
    def __init__(self, words: WordKernel) -> None: ...
    def find(
        self,
        min_size: int,
        max_size: int,
        focus: Sequence[bool],
        max_pairs: int,
        progress: Callable[[int, int], None],
    ) -> None: ...
    def add(self, pairs: Iterable[tuple[int, int]]) -> bool: ...
    def __len__(self) -> int: ...
    def pairs(self, n: int, names: list[_T]) -> tuple[tuple[_T, _T], ...]: ...

class GridKernel:
    def __init__(self, clusters: ClusterKernel, saturation: float) -> None: ...
    @property
    def seed(self) -> int: ...
    def next(self) -> tuple[int, int, list[tuple[int, int, int]]] | None: ...
