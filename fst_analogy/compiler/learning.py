"""The whole compile: read, lay out, fill, build."""

import os
from collections.abc import Iterable

from fst_analogy.archive.archive import Archive
from fst_analogy.compiler.pipeline import compile_grid
from fst_analogy.compiler.source import carry_source
from fst_analogy.compiler.updating import (
    added_columns,
    added_rows,
    keep_order,
    lemmas_to_remove,
    predicted_rows,
    updated_rows,
    without,
)
from fst_analogy.equations.openfst import import_pynini
from fst_analogy.formats.lists import read_lemmas, read_tag_sets
from fst_analogy.formats.triples import TableSource, to_table
from fst_analogy.paradigms import ranker
from fst_analogy.paradigms.budget import cells_to_fill
from fst_analogy.paradigms.entries import list_entries
from fst_analogy.paradigms.filler import fill
from fst_analogy.paradigms.layout import lay_out
from fst_analogy.records import Progress, StrPath
from fst_analogy.runtime.notation import Notation


def learn(
    source: TableSource,
    lemmas: StrPath | Iterable[str | tuple[str, str | None]],
    tags: StrPath | Iterable[str],
    predictions: TableSource,
    columns: str | None,
    encoding: str,
    progress: Progress,
    old: Archive | None = None,
    keep: bool = False,
    remove: Iterable[str] = (),
) -> Archive:
    """With `old`, the rows and lists are changes to that archive."""
    import_pynini()  # Say what is missing before the long part, not after it.
    base = old.grid() if old else None
    known = set(base.lemmas if base else ())
    table = to_table(source, columns, encoding, known)
    if isinstance(lemmas, str | os.PathLike):
        lemmas = read_lemmas(lemmas, encoding)
    rows = [(row.strip(), None) if isinstance(row, str) else row for row in lemmas]
    tag_sets = read_tag_sets(tags, encoding) if isinstance(tags, str | os.PathLike) else list(tags)
    known.update(row.lemma for row in table.triples)
    changes = table.triples + table.absent
    triples, predicted = changes, to_table(predictions, columns, encoding, known).triples
    if old and base:
        read_tags = Notation(old.manifest).read_tags
        triples = [row._replace(tags=read_tags(row.tags)) for row in triples]
        triples = updated_rows(base, triples, keep)
        rows, tag_sets = added_rows(base) + rows, added_columns(base) + tag_sets
        predicted = predicted + predicted_rows(base)
        gone = lemmas_to_remove(base, remove)
        changes = without(triples[: len(changes)], gone)
        changes += [row._replace(form="") for row in triples if row.lemma in gone]
        triples, predicted = without(triples, gone), without(predicted, gone)
        rows = [row for row in rows if row[0] not in gone]
    grid = lay_out(triples, rows, tag_sets, predicted)
    if base:
        keep_order(base, grid)
    open_cells = cells_to_fill(grid)
    entries = list_entries(grid, fill(grid, open_cells, ranker.shipped().weights[0], progress))
    options = {"added_lemmas": len(set(rows)), "added_tag_sets": len(set(tag_sets))}
    data = compile_grid(grid, entries, open_cells, options, progress)
    if not old:
        return Archive(data)
    return old.updated_to(carry_source(old, data, changes, keep))
