"""Reads the input of `clusters`, `grids` and `fill`, and defines the options that they share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fst_analogy.cli.options import POSITIVE, choice, encoding, together
from fst_analogy.errors import InputError
from fst_analogy.limits import MAX_PAIRS, MAX_WORDS
from fst_analogy.records import Features, Progress

if TYPE_CHECKING:
    from fst_analogy.formats.files.decoding import Line
    from fst_analogy.grids import Clusters, Grid

word_input = together(
    click.argument(
        "path",
        metavar="[WORDS]",
        default="-",
        help="A word list, running text, or nlg's clusters or grids.",
    ),
    click.option("--min-size", default=2, help="The fewest pairs in a cluster."),
    click.option("--max-size", type=int, help="The most pairs in a cluster."),
    click.option("--focus", help="Only clusters that have this word."),
    choice(
        "--features",
        among=map(str, Features),
        help="What ratios compare. pos reads word TAB tag; tags and both read triples.",
    ),
    click.option(
        "--input",
        "kind",
        type=click.Choice(["list", "text", "clusters", "grids"]),
        show_default="detected",
        help="What WORDS is.",
    ),
    click.option("--max-words", type=POSITIVE, default=MAX_WORDS, help="Refuse a longer list."),
    click.option(
        "--max-pairs",
        type=POSITIVE,
        default=MAX_PAIRS,
        help="Refuse a list with more pairs in clusters.",
    ),
    encoding,
)
"""This decorator gives a command one parameter for each field of `WordInput`."""


@dataclass
class WordInput:
    path: str
    kind: str | None
    features: str
    encoding: str
    min_size: int
    max_size: int | None
    focus: str | None
    max_words: int
    max_pairs: int

    @cached_property
    def _lines(self) -> list["Line"]:
        from fst_analogy.formats.files.decoding import read_lines

        return read_lines(self.path, self.encoding)

    @property
    def _name(self) -> str:
        from fst_analogy.formats.files.decoding import display_name

        return display_name(self.path)

    @cached_property
    def _nlg(self) -> list[list[list[Any]]] | None:
        """The clusters or grids that the file holds, if it is in nlg's format."""
        from fst_analogy.formats.text import nlg

        if self.features != Features.CHARACTERS or self.kind in ("list", "text"):
            return None
        if self.kind is None and not nlg.looks_like_nlg(self._lines):
            return None
        return nlg.parse_rows(self._lines, self._name)

    @property
    def _holds_clusters(self) -> bool:
        rows = (row for item in self._nlg or () for row in item)
        return self.kind != "grids" and all(len(row) == 2 and all(row) for row in rows)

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
            from fst_analogy.learning.word_grids import load_grids

            grids: Iterable[Grid] = (grid for grid, _ in load_grids(self.path))
        elif self._nlg is None or self._holds_clusters or self.kind == "clusters":
            return build_grids(self.clusters(progress), saturation, progress)
        else:
            grids = map(Grid.of, self._nlg)
        return (g for g in grids if self.focus is None or self.focus in g.cells.values())

    def _words(self) -> list[Any]:
        from fst_analogy.formats.text.words import parse_tagged, parse_words
        from fst_analogy.formats.triples import read_table

        if self.features in (Features.TAGS, Features.BOTH):
            return read_table(self.path, encoding=self.encoding).triples
        if self.features == Features.POS:
            return parse_tagged(self._lines, self._name)
        as_text = None if self.kind is None else self.kind == "text"
        return parse_words(self._lines, self._name, as_text)
