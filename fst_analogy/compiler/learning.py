"""The whole compile: read, lay out, fill, build."""

import gc
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.compiler import updating
from fst_analogy.compiler.capitals import counted_rows
from fst_analogy.compiler.pipeline import compile_grid
from fst_analogy.compiler.source import carry_source
from fst_analogy.compiler.teaching import teach
from fst_analogy.equations.openfst import import_pynini
from fst_analogy.errors import InputError, MissingDependencyError
from fst_analogy.extras import import_extra
from fst_analogy.formats.frequencies import to_counts
from fst_analogy.formats.lists import read_lemmas, read_tag_sets
from fst_analogy.formats.predicted import PredictionSource, read_predictions
from fst_analogy.formats.sheets import Sheet, merged
from fst_analogy.formats.triples import TableSource, to_table
from fst_analogy.paradigms import ranker
from fst_analogy.paradigms.adapting import find_leanings
from fst_analogy.paradigms.budget import cells_to_fill
from fst_analogy.paradigms.entries import list_entries
from fst_analogy.paradigms.filler import fill
from fst_analogy.paradigms.layout import lay_out
from fst_analogy.records import TEACHERS, Frequencies, Prediction, Progress, StrPath, Triple
from fst_analogy.runtime.notation import Notation

_log = logging.getLogger(__name__)

_TAUGHT = "neural_teacher"


@dataclass
class Sources:
    """What a user gives to compile or to update: files, or their contents."""

    table: TableSource
    lemmas: StrPath | Iterable[str | tuple[str, str | None]] = ()
    tags: StrPath | Iterable[str] = ()
    predictions: PredictionSource = ()
    frequencies: Frequencies | None = None
    columns: str | None = None
    encoding: str = "utf-8"
    teacher: str | None = None
    """By default none; in an update, the one that the archive had."""


@dataclass
class _Given:
    rows: Counter[Triple]
    lemmas: list[tuple[str, str | None]]
    tag_sets: list[str]
    predicted: list[Prediction]
    frequencies: dict[str, int]
    sheets: list[Sheet]

    def lay_out(self) -> tuple[ParadigmGrid, dict[str, int]]:
        """The grid, and the options for the manifest."""
        grid = lay_out(
            self.rows, self.lemmas, self.tag_sets, self.predicted, self.frequencies, self.sheets
        )
        added = len(set(self.lemmas)), len(set(self.tag_sets))
        return grid, dict(zip(("added_lemmas", "added_tag_sets"), added, strict=True))


@contextmanager
def _without_collection() -> Iterator[None]:
    """A compile makes millions of tuples and no cycles, and Python would keep searching them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collection()
def learn(sources: Sources, progress: Progress, unaware_of: str = "") -> Archive:
    """`unaware_of` names a language that the ranker must not have been fitted on."""
    taught = _teacher_option(sources.teacher, {})
    grid, options = _read(sources, set()).lay_out()
    return Archive(_compile(grid, options | taught, progress, unaware_of))


@_without_collection()
def update(
    old: Archive, sources: Sources, keep: bool, remove: Iterable[str], progress: Progress
) -> Archive:
    base, taught = old.grid(), _teacher_option(sources.teacher, old.manifest.options)
    given, gone = _read(sources, set(base.lemmas)), updating.lemmas_to_remove(base, remove)
    read_tags = Notation(old.manifest).read_tags
    ours = {row._replace(tags=read_tags(row.tags)): n for row, n in given.rows.items()}
    changes = updating.resolved_rows(base, ours)
    rows = updating.updated_rows(base, changes, keep)
    grid, options = _Given(
        Counter({row: count for row, count in rows.items() if row.lemma not in gone}),
        [row for row in updating.added_rows(base) + given.lemmas if row[0] not in gone],
        updating.added_columns(base) + given.tag_sets,
        updating.without(given.predicted + updating.predicted_rows(base), gone),
        given.frequencies or base.frequencies,
        [sheet.without(gone) for sheet in merged(base.sheets, given.sheets)],
    ).lay_out()
    updating.keep_order(base, grid)
    removed = [row._replace(form="") for row in rows if row.lemma in gone]
    data = _compile(grid, options | taught, progress)
    return old.updated_to(carry_source(old, data, updating.without(changes, gone) + removed, keep))


def _teacher_option(teacher: str | None, before: dict[str, int]) -> dict[str, int]:
    if teacher not in (None, *TEACHERS):
        raise InputError(f"the teacher is {' or '.join(TEACHERS)}, not {teacher!r}")
    if teacher == "none" or not (teacher or _TAUGHT in before):
        return {}
    try:
        import_extra("torch", "neural")
    except MissingDependencyError as error:
        other = "; or, as the archive had a teacher, give --teacher none" * (teacher is None)
        raise MissingDependencyError(f"{error}{other}") from None
    return {_TAUGHT: 1}


def _read(sources: Sources, known: set[str]) -> _Given:
    import_pynini()  # Say what is missing before the long part, not after it.
    lemmas, tags, encoding = sources.lemmas, sources.tags, sources.encoding
    table = to_table(sources.table, sources.columns, encoding, known)
    _log.info(table.summary())
    rows = counted_rows(table)
    rows.update(table.absent)
    if isinstance(lemmas, str | os.PathLike):
        lemmas = read_lemmas(lemmas, encoding)
    known.update(row.lemma for row in rows)
    return _Given(
        rows,
        [(row.strip(), None) if isinstance(row, str) else row for row in lemmas],
        read_tag_sets(tags, encoding) if isinstance(tags, str | os.PathLike) else list(tags),
        read_predictions(sources.predictions, sources.columns, encoding, known),
        {} if sources.frequencies is None else to_counts(sources.frequencies, encoding),
        table.sheets,
    )


def _compile(
    grid: ParadigmGrid, options: dict[str, int], progress: Progress, unaware_of: str = ""
) -> bytes:
    open_cells, rankers = cells_to_fill(grid), ranker.shipped().unaware_of(unaware_of)
    if len(open_cells) > len(grid.attested):
        grid.leanings = find_leanings(grid, rankers[0])
    entries = fill(grid, open_cells, rankers, progress)
    entries = list_entries(grid, teach(grid, entries, progress) if _TAUGHT in options else entries)
    return compile_grid(grid, entries, open_cells, options, progress)
