"""What the trials ask of `Morphology`, which stands above them and gives itself."""

from collections.abc import Sequence
from typing import Protocol, Self

from fst_analogy.evaluation.metrics import System
from fst_analogy.records import Reading, StrPath, Triple


class Model(System, Protocol):
    @classmethod
    def learn(cls, source: Sequence[Triple], /) -> Self: ...

    @classmethod
    def load(cls, path: StrPath, /) -> Self: ...

    def save(self, path: StrPath, /) -> None: ...

    def inflections(self, lemma: str, tags: str, n: int, /) -> list[Reading]: ...

    def candidates(self, lemma: str, tags: str, /) -> list[Reading]: ...

    def analyze(self, form: str, n: int | None = None, /) -> list[Reading]: ...
