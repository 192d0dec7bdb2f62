"""Declares the methods of `Morphology` that the trials use.

`Morphology` is in a higher layer, which this package may not import, so callers pass the class in.
"""

from collections.abc import Iterator
from typing import Protocol

from fst_analogy.archive.archive import Archive
from fst_analogy.evaluation.metrics import System
from fst_analogy.records import Reading


class Model(System, Protocol):
    def __init__(self, archive: Archive, unknown_tags: str, /) -> None: ...

    def inflections(self, lemma: str, tags: str, n: int, /) -> list[Reading]: ...

    def candidates(self, lemma: str, tags: str, /) -> list[Reading]: ...

    def cells(self) -> Iterator[Reading]: ...

    def analyze(self, form: str, n: int | None = None, /) -> list[Reading]: ...
