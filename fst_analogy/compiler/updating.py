"""Recovers the table that an archive was compiled from, and puts a user's changes over it."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import repeat
from typing import TypeVar

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.errors import InputError, InputWarning
from fst_analogy.glosses import categories
from fst_analogy.records import Prediction, Triple
from fst_analogy.tags import TagInventory, TagSet, join_tags

Row = TypeVar("Row", Triple, Prediction)


def resolved_rows(grid: ParadigmGrid, changes: Mapping[Triple, int]) -> Counter[Triple]:
    """The user's rows, with the archive's spelling of lemmas and tags."""
    lemmas, columns = grid.lemmas, grid.columns
    inventory = TagInventory(columns)
    spelling = {unicodedata.normalize("NFC", lemma): lemma for lemma in lemmas}
    resolved = {text: _resolve(inventory, text) for text in dict.fromkeys(r.tags for r in changes)}
    for tag in dict.fromkeys(tag for tags in resolved.values() for tag in categories(tags)):
        if not inventory.knows(tag):
            message = f"the tag {tag!r} is new; the nearest known tags are {inventory.nearest(tag)}"
            warnings.warn(message, InputWarning, stacklevel=4)
    rows = Counter[Triple]()
    for (lemma, form, tags), count in changes.items():
        lemma = spelling.get(unicodedata.normalize("NFC", lemma), lemma)
        rows[Triple(lemma, form, join_tags(resolved[tags]))] += count
    return rows


def updated_rows(grid: ParadigmGrid, changes: Mapping[Triple, int], keep: bool) -> Counter[Triple]:
    """A changed cell has the user's forms first, as common as its old ones were; and only if
    `keep`, these after them. One that the user says has no form keeps none."""
    lemmas, columns = grid.lemmas, [join_tags(tags) for tags in grid.columns]
    counts = {(row, column): numbers for row, column, numbers in grid.counts}
    commonest = {(lemmas[r], columns[c]): max(own, default=1) for (r, c), own in counts.items()}
    rows = Counter({row: max(n, commonest.get(row[::2], 1)) for row, n in changes.items()})
    changed = {(row.lemma, row.tags) for row in rows if not (keep and row.form)}
    for row, column, forms in [*grid.attested, *((r, c, [""]) for r, c in grid.absent)]:
        if (lemmas[row], columns[column]) not in changed:
            for form, count in zip(forms, counts.get((row, column), repeat(1)), strict=False):
                rows.setdefault(Triple(lemmas[row], form, columns[column]), count)
    return rows


def lemmas_to_remove(grid: ParadigmGrid, words: Iterable[str]) -> set[str]:
    spelling = {unicodedata.normalize("NFC", lemma): lemma for lemma in grid.lemmas}
    try:
        return {spelling[unicodedata.normalize("NFC", word.strip())] for word in words}
    except KeyError as error:
        raise InputError(f"cannot remove {error}: the archive has no such lemma") from None


def without(rows: Iterable[Row], lemmas: set[str]) -> list[Row]:
    return [row for row in rows if row.lemma not in lemmas]


def keep_order(old: ParadigmGrid, new: ParadigmGrid) -> None:
    """The user's rows come first in an update, but not in the table's order."""
    lemmas, columns = old.lemmas, old.columns
    _sort_as(new.order, new.columns, [columns[column] for column in old.column_order()])
    _sort_as(new.rows, new.lemmas, [lemmas[row] for row in old.row_order()])


def _sort_as(numbers: list[int], names: Sequence[Hashable], order: Sequence[Hashable]) -> None:
    places = {name: place for place, name in enumerate(dict.fromkeys(order))}
    numbers.sort(key=lambda number: places.get(names[number], len(places)))


def _resolve(inventory: TagInventory, text: str) -> TagSet:
    """Nothing says where a new tag belongs but the user's own order."""
    return inventory.resolve(text) if inventory.knows(text) else inventory.admit(text)


def predicted_rows(grid: ParadigmGrid) -> list[Prediction]:
    lemmas, columns = grid.lemmas, grid.columns
    return [
        Prediction(lemmas[row], form, join_tags(columns[column]), probability)
        for (row, column, form), probability in zip(grid.predicted, grid.probabilities, strict=True)
    ]


def added_rows(grid: ParadigmGrid) -> list[tuple[str, str | None]]:
    """The lemmas that were added with no form, each with its part of speech."""
    given = {row for row, *_ in [*grid.attested, *grid.predicted, *grid.absent]}
    return [
        (lemma, part.name)
        for part, rows, _ in grid.spans()
        for row, lemma in zip(rows, part.lemmas, strict=True)
        if row not in given
    ]


def added_columns(grid: ParadigmGrid) -> list[str]:
    """The tag sets that were added with no form. Inferred ones are inferred afresh."""
    given = {column for _, column, *_ in [*grid.attested, *grid.predicted, *grid.absent]}
    return [
        join_tags(tags)
        for part, _, columns in grid.spans()
        for column, tags in zip(columns[: len(columns) - part.inferred], part.columns, strict=False)
        if column not in given
    ]
