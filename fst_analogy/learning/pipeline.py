"""Reads the user's files, lays out and fills the grid, learns its grammar, and compiles that."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.manifest import Manifest
from fst_analogy.archive.packing import pack, serialize
from fst_analogy.compiler.transducers import Transducers
from fst_analogy.discovery.joining import with_lemmas
from fst_analogy.discovery.patterns import open_patterns
from fst_analogy.errors import InputError, MissingDependencyError
from fst_analogy.extras import import_extra
from fst_analogy.filling import ranker
from fst_analogy.filling.adapting import find_leanings
from fst_analogy.filling.budget import cells_to_fill
from fst_analogy.filling.cells import positions
from fst_analogy.filling.entries import list_entries
from fst_analogy.filling.filler import fill
from fst_analogy.filling.gaps import doubt_gaps
from fst_analogy.filling.teaching import teach
from fst_analogy.grammar.chain_choice import find_candidates
from fst_analogy.grammar.grammar import Grammar
from fst_analogy.grammar.learning import learn_grammar
from fst_analogy.grammar.storage import to_fields
from fst_analogy.learning.frequent_words import needed_frequencies, settled_readings
from fst_analogy.learning.manifest import describe, with_list
from fst_analogy.learning.sources import Sources, read_sources
from fst_analogy.learning.their_transducer import carry_source
from fst_analogy.learning.updating import Update
from fst_analogy.openfst import import_pynini
from fst_analogy.records import TEACHERS, Aliases, Progress
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.text.doubt import Doubt

_TAUGHT = "neural_teacher"
"""The option in the manifest which says that the archive had a teacher."""
_STAGE = "Building transducers"


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pauses the garbage collector, which would keep scanning a compile's millions of tuples.

    They form no reference cycles, so the collector would find nothing to free.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def learn(sources: Sources, progress: Progress, unaware_of: str = "") -> Archive:
    """Compiles the sources into an archive.

    For a fair benchmark, `unaware_of` names the language under test. The grid is then filled with
    ranker weights that were fitted without that language.
    """
    taught = _teacher_option(sources.teacher, {})
    import_pynini()  # If Pynini is missing, this says so before the long work and not after it.
    given = read_sources(sources)[0]
    (grid, options), aliases = given.lay_out(), given.aliases
    del given
    grammar = _learnt(grid, bool(taught), progress, unaware_of)
    return Archive(_compiled(grid, grammar, options | taught, aliases, progress))


@_without_garbage_collection()
def update(
    old: Archive, sources: Sources, keep: bool, remove: Iterable[str], progress: Progress
) -> Archive:
    taught = _teacher_option(sources.teacher, old.manifest.options)
    import_pynini()
    changes = Update(old, remove, keep)
    given = changes.apply(*read_sources(sources, changes.base))
    grid, options = given.lay_out()
    changes.finish(grid)
    grammar = _learnt(grid, bool(taught), progress)
    data = _compiled(grid, grammar, options | taught, given.aliases, progress)
    return old.updated_to(carry_source(old, data, changes.rows, keep))


def _learnt(grid: ParadigmGrid, taught: bool, progress: Progress, unaware_of: str = "") -> Grammar:
    open_cells, rankers = cells_to_fill(grid), ranker.shipped().unaware_of(unaware_of)
    chains = list(find_candidates(grid))
    unfilled = [column for each in chains if each.replaces_filling for column in each.columns]
    open_cells = open_cells[~np.isin(positions(open_cells)[1], unfilled)]
    if len(open_cells) > len(grid.attested):
        grid.leanings = find_leanings(grid, rankers[0])
    entries = fill(grid, open_cells, rankers, progress)
    if taught:
        entries = teach(grid, entries, progress)
    progress(_STAGE, 0, 3)
    return learn_grammar(grid, doubt_gaps(grid, list_entries(grid, entries)), chains)


def _compiled(
    grid: ParadigmGrid,
    grammar: Grammar,
    options: dict[str, int],
    aliases: Aliases,
    progress: Progress,
) -> bytes:
    manifest = describe(grid, grammar.entries, grammar.alphabet.letters, options, aliases)
    progress(_STAGE, 1, 3)
    transducers = Transducers(grammar)
    fsts = _serialized(transducers)
    progress(_STAGE, 2, 3)
    if grid.frequencies:
        # This imports SciPy, which takes longer than compiling a small table.
        from fst_analogy.discovery.lemmas import discover

        # Discovering lemmas and settling frequent words both analyse the words of the list. So each
        # step gets a draft archive of all that has been learnt before it.
        draft = _lookup(fsts, manifest)
        lemmas = discover(open_patterns(grammar), grid.frequencies, draft)
        grammar = with_lemmas(grammar, grid, lemmas, draft)
        transducers, manifest = transducers.with_lexemes_of(grammar), with_list(manifest, grammar)
        draft = _lookup(fsts := _serialized(transducers), manifest)
        if not grid.is_corpus:
            settled = settled_readings(
                grammar, grid.frequencies, grid.tokens, draft, Doubt(manifest)
            )
            grammar = replace(grammar, settled=list(settled))
            fsts["ANALYZE"] = serialize(transducers.analyser(grammar.settled))
        words = {*grid.lemmas, *grammar.entries.forms, *(w for r in grammar.settled for w in r[:2])}
        grid.frequencies = needed_frequencies(grid.frequencies, words, draft.speller.lower)
    progress(_STAGE, 3, 3)
    return pack(fsts, grid.to_bytes(to_fields(grammar)), manifest.to_bytes())


def _serialized(transducers: Transducers) -> dict[str, bytes]:
    return {
        "INFLECT": serialize(transducers.inflector()),
        "ANALYZE": serialize(transducers.analyser()),
    }


def _lookup(fsts: dict[str, bytes], manifest: Manifest) -> Lookup:
    return Lookup(Archive(pack(fsts, None, manifest.to_bytes())))


def _teacher_option(teacher: str | None, before: dict[str, int]) -> dict[str, int]:
    """Returns the manifest's option that records a neural teacher, or `{}` if there is no teacher.

    If `teacher` is None, the choice is taken from `before`, the options of the old archive.
    """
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
