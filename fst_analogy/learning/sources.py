"""Reads the inputs of a compile or an update. `Sources` names them and `Given` has their data."""

import logging
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.filling.layout import lay_out
from fst_analogy.formats.files.pages import ReadOptions
from fst_analogy.formats.predicted import PredictionSource, read_predictions
from fst_analogy.formats.tables.lists import read_lemmas, read_tag_sets
from fst_analogy.formats.tables.table import Table
from fst_analogy.formats.text.frequencies import to_counts
from fst_analogy.formats.tokens import Chunk
from fst_analogy.formats.triples import TableSource, joined_tables, to_tables
from fst_analogy.homonyms import match_homonyms, shared_lemmas
from fst_analogy.learning.capitals import beside_names, without_capitals
from fst_analogy.records import (
    AddedLemma,
    Aliases,
    Frequencies,
    Lemmas,
    OutsideRow,
    SheetRow,
    StrPath,
    Triple,
)

_log = logging.getLogger(__name__)


@dataclass
class Sources:
    """The inputs as the user gave them. Each source of data is a path, or else the data itself."""

    table: TableSource
    lemmas: Lemmas = ()
    tags: StrPath | Iterable[str] = ()
    predictions: PredictionSource = ()
    frequencies: Frequencies | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    teacher: str | None = None
    """`neural` or `none`. If it is not given, a compile has no teacher, and an update keeps the
    archive's setting."""
    running_text: bool | None = None
    """Whether the rows were counted from running text. By default they were if any row is from a
    treebank, or if the archive that is being updated was counted from text."""


@dataclass
class Given:
    """All that one compile learns from."""

    rows: Counter[Triple]
    capitalised: Counter[Triple]
    """The original spelling of each treebank row that lost its capitals in `rows`."""
    typos: Counter[Triple]
    lemmas: list[AddedLemma]
    tag_sets: list[str]
    predicted: list[OutsideRow]
    frequencies: dict[str, int]
    tokens: int
    """The word list's total count. In an update, this includes the words that the old archive
    dropped from `frequencies`."""
    sheet_rows: list[SheetRow]
    aliases: Aliases
    is_corpus: bool
    chunks: Counter[Chunk]

    def lay_out(self) -> tuple[ParadigmGrid, dict[str, int]]:
        """Builds the grid, and counts the added lemmas and tag sets for the manifest's options."""
        self.rows.update(beside_names(self.rows, self.capitalised))
        lemmas = [(lemma, part) for lemma, part, _ in self.lemmas]
        grid = lay_out(
            self.rows, lemmas, self.tag_sets, self.predicted, self.frequencies, self.sheet_rows
        )
        grid.capitalised = [(*row, count) for row, count in self.capitalised.items()]
        grid.typos = [(*row, count) for row, count in self.typos.items()]
        grid.tokens, grid.is_corpus = self.tokens, self.is_corpus
        grid.chunks = sorted(self.chunks.items())
        added = len(set(self.lemmas)), len(set(self.tag_sets))
        return grid, dict(zip(("added_lemmas", "added_tag_sets"), added, strict=True))


def read_sources(sources: Sources, base: ParadigmGrid | None = None) -> tuple[Given, list[Table]]:
    """Reads the sources, and returns their combined data and also each separate table.

    In an update, `base` is the old archive's grid.
    """
    lemmas, tags, encoding = sources.lemmas, sources.tags, sources.options.encoding
    known = set(base.lemmas if base else ())
    tables = list(to_tables(sources.table, sources.options, known))
    _match_homonyms(tables, base)
    table = joined_tables(tables)
    _log.info(table.summary())
    rows, capitalised = without_capitals(table.counted(), table.corpus)
    rows.update(table.absent)
    if isinstance(lemmas, str | os.PathLike):
        lemmas = read_lemmas(lemmas, encoding)
    counts = (
        Counter[str]() if sources.frequencies is None else to_counts(sources.frequencies, encoding)
    )
    general = sources.options.columns_for("")
    given = Given(
        rows,
        capitalised,
        without_capitals(table.typos, table.typos)[0],
        [AddedLemma(x.strip()) if isinstance(x, str) else AddedLemma(*x[:3]) for x in lemmas],
        read_tag_sets(tags, encoding) if isinstance(tags, str | os.PathLike) else list(tags),
        read_predictions(
            sources.predictions, general, encoding, known | {row.lemma for row in rows}
        ),
        counts,
        counts.total(),
        table.sheet_rows,
        table.aliases,
        _is_corpus(sources.running_text, table, rows, bool(base and base.is_corpus)),
        table.chunks,
    )
    return given, tables


def _match_homonyms(tables: list[Table], base: ParadigmGrid | None) -> None:
    """Gives a lexeme the same key in every table, whatever the order of their rows."""
    if len(tables) + bool(base) < 2:
        return
    shared = shared_lemmas(
        chain(base.keys if base else (), *(table.lexeme_keys() for table in tables))
    )
    known = base.facts(shared) if base and shared else {}
    for table in tables if shared else ():
        facts = table.facts(shared)
        table.rename(keys := match_homonyms(facts, known))
        for key, own in facts.items():
            known.setdefault(keys[key], set()).update(own)


def _is_corpus(asked: bool | None, table: Table, rows: Counter[Triple], was_corpus: bool) -> bool:
    is_corpus = (was_corpus or bool(table.corpus)) if asked is None else asked
    if is_corpus:
        _log.info("The rows are taken for running text, with its names and function words")
    elif asked is None and rows.total() > len(rows):
        _log.info(
            "The rows are taken for a table; if they are counted from text, give --running-text"
        )
    else:
        _log.info("The rows are taken for a table, and not for running text")
    return is_corpus
