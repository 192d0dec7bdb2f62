"""Recovers the table that an archive was compiled from, and puts a user's changes over it."""

import unicodedata
import warnings
from collections.abc import Sequence

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.errors import InputWarning
from fst_analogy.records import Triple
from fst_analogy.tags import TagInventory, TagSet, join_tags, parse_tags


def updated_rows(grid: ParadigmGrid, changes: Sequence[Triple], keep: bool) -> list[Triple]:
    """A changed cell has the user's forms first and, only if `keep`, its old ones after them."""
    lemmas, columns = grid.lemmas, grid.columns
    inventory = TagInventory(columns)
    spelling = {unicodedata.normalize("NFC", lemma): lemma for lemma in lemmas}
    resolved = {text: _resolve(inventory, text) for text in dict.fromkeys(r.tags for r in changes)}
    for tag in dict.fromkeys(tag for tags in resolved.values() for tag in tags):
        if not inventory.knows(tag):
            message = f"the tag {tag!r} is new; the nearest known tags are {inventory.nearest(tag)}"
            warnings.warn(message, InputWarning, stacklevel=4)
    rows = [
        Triple(
            spelling.get(unicodedata.normalize("NFC", lemma), lemma),
            form,
            join_tags(resolved[tags]),
        )
        for lemma, form, tags in changes
    ]
    changed = set() if keep else {(row.lemma, row.tags) for row in rows}
    for row, column, forms in grid.attested:
        lemma, tags = lemmas[row], join_tags(columns[column])
        if (lemma, tags) not in changed:
            rows += [Triple(lemma, form, tags) for form in forms]
    return rows


def _resolve(inventory: TagInventory, text: str) -> TagSet:
    """Nothing says where a new tag belongs but the user's own order."""
    if inventory.knows(text):
        return inventory.resolve(text)
    return tuple(inventory.resolve(tag, admit_new=True)[0] for tag in parse_tags(text))


def predicted_rows(grid: ParadigmGrid) -> list[Triple]:
    lemmas, columns = grid.lemmas, grid.columns
    return [Triple(lemmas[r], form, join_tags(columns[c])) for r, c, form in grid.predicted]


def added_rows(grid: ParadigmGrid) -> list[tuple[str, str | None]]:
    """The lemmas that were added with no form, each with its part of speech."""
    given = {row for row, _, _ in [*grid.attested, *grid.predicted]}
    return [
        (lemma, part.name)
        for part, rows, _, _ in grid.spans()
        for row, lemma in zip(rows, part.lemmas, strict=True)
        if row not in given
    ]


def added_columns(grid: ParadigmGrid) -> list[str]:
    """The tag sets that were added with no form. Inferred ones are inferred afresh."""
    given = {column for _, column, _ in [*grid.attested, *grid.predicted]}
    return [
        join_tags(tags)
        for part, _, columns, _ in grid.spans()
        for column, tags in zip(columns[: len(columns) - part.inferred], part.columns, strict=False)
        if column not in given
    ]
