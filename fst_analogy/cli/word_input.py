"""What `clusters`, `grids` and `fill` read, and the options that they share."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fst_analogy.errors import InputError
from fst_analogy.records import Features, Progress

if TYPE_CHECKING:
    from fst_analogy.formats.text import Line
    from fst_analogy.grids import Clusters, Grid


class Kind(StrEnum):
    LIST = "list"
    TEXT = "text"
    CLUSTERS = "clusters"
    GRIDS = "grids"


Words = Annotated[
    str, typer.Argument(help="A word list, running text, or nlg's clusters or grids.")
]
Input = Annotated[Kind | None, typer.Option("--input", help="What WORDS is. [default: detected]")]
FeaturesOption = Annotated[
    Features,
    typer.Option(help="What ratios compare. pos reads word TAB tag; tags and both read triples."),
]
MinSize = Annotated[int, typer.Option(help="The fewest pairs in a cluster.")]
MaxSize = Annotated[int | None, typer.Option(help="The most pairs in a cluster.")]
Focus = Annotated[str | None, typer.Option(help="Only clusters that have this word.")]
Saturation = Annotated[
    float, typer.Option(help="The least share of a grid that is filled, 0 to 1.")
]
MaxWords = Annotated[int, typer.Option(min=1, help="Refuse a longer list.")]
MaxPairs = Annotated[int, typer.Option(min=1, help="Refuse a list with more pairs in clusters.")]


@dataclass
class WordInput:
    path: str
    kind: Kind | None
    features: Features
    encoding: str
    min_size: int
    max_size: int | None
    focus: str | None
    max_words: int
    max_pairs: int

    @cached_property
    def _lines(self) -> list["Line"]:
        from fst_analogy.formats.text import read_lines

        return read_lines(self.path, self.encoding)

    @property
    def _name(self) -> str:
        from fst_analogy.formats.text import display_name

        return display_name(self.path)

    @cached_property
    def _nlg(self) -> list[list[list[Any]]] | None:
        """The clusters or grids that the file holds, if it is in nlg's format."""
        from fst_analogy.formats import nlg

        if self.features != Features.CHARACTERS or self.kind in (Kind.LIST, Kind.TEXT):
            return None
        if self.kind is None and not nlg.looks_like_nlg(self._lines):
            return None
        return nlg.parse_rows(self._lines, self._name)

    @property
    def _holds_clusters(self) -> bool:
        rows = (row for item in self._nlg or () for row in item)
        return self.kind != Kind.GRIDS and all(len(row) == 2 and all(row) for row in rows)

    def clusters(self, progress: Progress) -> "Clusters":
        from fst_analogy.grids import Clusters, find_clusters

        if self._nlg is None:
            return find_clusters(
                self._words(),
                features=self.features,
                min_size=self.min_size,
                max_size=self.max_size,
                focus=self.focus,
                max_words=self.max_words,
                max_pairs=self.max_pairs,
                progress=progress,
            )
        if not self._holds_clusters:
            raise InputError(f"{self._name} holds grids, not words or clusters")
        return Clusters.of(
            pairs
            for pairs in self._nlg
            if self.min_size <= len(pairs) <= (self.max_size or len(pairs))
            and (self.focus is None or any(self.focus in pair for pair in pairs))
        )

    def grids(self, saturation: float, progress: Progress) -> Iterable["Grid"]:
        from fst_analogy.grids import Grid, build_grids

        if self.path != "-" and Path(self.path).suffix == ".far":
            from fst_analogy.compiler.grid_archive import load_grids

            grids: Iterable[Grid] = (grid for grid, _ in load_grids(self.path))
        elif self._nlg is None or self._holds_clusters or self.kind == Kind.CLUSTERS:
            return build_grids(self.clusters(progress), saturation, progress)
        else:
            grids = map(Grid.of, self._nlg)
        return (g for g in grids if self.focus is None or self.focus in g.cells.values())

    def _words(self) -> list[Any]:
        from fst_analogy.formats.triples import read_table
        from fst_analogy.formats.words import parse_tagged, parse_words

        if self.features in (Features.TAGS, Features.BOTH):
            return read_table(self.path, encoding=self.encoding).triples
        if self.features == Features.POS:
            return parse_tagged(self._lines, self._name)
        as_text = None if self.kind is None else self.kind == Kind.TEXT
        return parse_words(self._lines, self._name, as_text)
