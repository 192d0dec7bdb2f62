"""The whole compile: read, lay out, fill, build."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.compiler.pipeline import compile_grid
from fst_analogy.compiler.sources import Sources, read_sources
from fst_analogy.compiler.teaching import teach
from fst_analogy.compiler.their_transducer import carry_source
from fst_analogy.compiler.updating import Update
from fst_analogy.equations.openfst import import_pynini
from fst_analogy.errors import InputError, MissingDependencyError
from fst_analogy.extras import import_extra
from fst_analogy.paradigms import ranker
from fst_analogy.paradigms.adapting import find_leanings
from fst_analogy.paradigms.budget import cells_to_fill
from fst_analogy.paradigms.entries import list_entries
from fst_analogy.paradigms.filler import fill
from fst_analogy.records import TEACHERS, Aliases, Progress

_TAUGHT = "neural_teacher"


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
    import_pynini()  # This says what is missing before the long part, and not after it.
    given = read_sources(sources, set())[0]
    (grid, options), aliases = given.lay_out(), given.aliases
    del given
    return Archive(_compile(grid, options | taught, aliases, progress, unaware_of))


@_without_collection()
def update(
    old: Archive, sources: Sources, keep: bool, remove: Iterable[str], progress: Progress
) -> Archive:
    taught = _teacher_option(sources.teacher, old.manifest.options)
    import_pynini()
    changes = Update(old, remove, keep)
    given = changes.apply(*read_sources(sources, set(changes.base.lemmas)))
    grid, options = given.lay_out()
    changes.finish(grid)
    data = _compile(grid, options | taught, given.aliases, progress)
    return old.updated_to(carry_source(old, data, changes.rows, keep))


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


def _compile(
    grid: ParadigmGrid,
    options: dict[str, int],
    aliases: Aliases,
    progress: Progress,
    unaware_of: str = "",
) -> bytes:
    open_cells, rankers = cells_to_fill(grid), ranker.shipped().unaware_of(unaware_of)
    if len(open_cells) > len(grid.attested):
        grid.leanings = find_leanings(grid, rankers[0])
    entries = fill(grid, open_cells, rankers, progress)
    entries = list_entries(grid, teach(grid, entries, progress) if _TAUGHT in options else entries)
    return compile_grid(grid, entries, open_cells, options, aliases, progress)
