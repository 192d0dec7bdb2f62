"""Recovers the table that an archive was compiled from, and applies a user's changes to it."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cache
from itertools import repeat
from unicodedata import normalize

import numpy as np

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.grid_index import CountedRow, ParadigmGrid
from fst_analogy.errors import InputError, InputWarning, LeftOutWarning
from fst_analogy.filling.sheet_rows import match_columns
from fst_analogy.formats.tables.inference import is_trait
from fst_analogy.formats.tables.table import Table
from fst_analogy.formats.triples import joined_tables
from fst_analogy.grammar.grammar import Grammar
from fst_analogy.homonyms import keys_of, lemma_of
from fst_analogy.learning.capitals import beside_names, without_capitals
from fst_analogy.learning.class_members import member_rows
from fst_analogy.learning.contents import Contents
from fst_analogy.learning.corrections import Cell, Changes, merge
from fst_analogy.learning.sources import Given
from fst_analogy.records import AddedLemma, OutsideRow, SheetRow, Triple
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.runtime.notation import Notation
from fst_analogy.tags.glosses import categories
from fst_analogy.tags.sets import TagInventory, join_tags, parse_tags


class Update:
    """Combines an archive's old data with the new data of one update.

    A row from a table replaces the old forms of its cell, unless `keep` is set. The words of a
    treebank replace nothing: their counts are added to the old counts.
    """

    def __init__(self, old: Archive, remove: Iterable[str], keep: bool) -> None:
        self._old, self.base, self._keep = old, old.grid(), keep
        self.rows: list[Triple] = []
        """`apply` sets this to the rows of the user's tables, and a row for each cell of a removed
        lemma. A row with an empty form says that its cell has no form."""
        self._aliases, self._read_tags = (
            deepcopy(old.manifest.aliases),
            Notation(old.manifest).read_tags,
        )
        self._inventory = TagInventory(self.base.columns)
        self._spelling = {normalize("NFC", key): key for key in self.base.keys}
        self._column = cache(self._find_column)
        self._renamed: dict[str, str] = {}
        self._corrected = _cells(self.base, self.base.corrected)
        self._gone = {self._lemma(word.strip()) for word in remove}
        self._unlisted: set[str] = set()
        if unknown := self._gone - set(self.base.lemmas):
            # A lemma that is not in the table may have been discovered in the word list. To remove
            # such a lemma, take it and its forms off the list, so that it is not found again.
            grammar = self._grammar()
            rows = [row for row, lexeme in enumerate(grammar.lexemes) if lexeme.lemma in unknown]
            forms = grammar.entries.take(np.isin(grammar.entries.rows, rows)).forms
            self._unlisted = {word.lower() for word in [*unknown, *forms]}
            unknown -= {grammar.lexemes[row].lemma for row in rows}
        if unknown:
            raise InputError(f"cannot remove {min(unknown)!r}: the archive has no such lemma")
        self._gone = {key for key in self.base.keys if lemma_of(key) in self._gone}
        if any(sheet.has_notes for sheet in self.base.stored_sheets):
            warnings.warn(
                f"{old.name} holds your sheet's notes, and the updated archive will not; to save "
                f"them, run `fst-analogy cells OLD.far -o SHEET.xlsx` on the old archive",
                LeftOutWarning,
                stacklevel=5,
            )

    def apply(self, new: Given, tables: Sequence[Table]) -> Given:
        base, gone = self.base, self._gone
        self._renamed = match_columns(base, new.sheet_rows)
        capitalised, old = _counted(base.capitalised), _given_rows(base)
        old -= Counter(beside_names(old, capitalised))
        typed = [self._changes(table) for table in tables if not table.corpus]
        changes, changed = merge(old, typed, self._corrected, self._keep)
        self._corrected |= changed
        rows = _replaced(old, changes, self._keep)
        treebanks = joined_tables(table for table in tables if table.corpus)
        rows.update(self._spelt(without_capitals(treebanks.counted(), treebanks.corpus)[0], True))
        capitalised = Counter({row: n for row, n in capitalised.items() if row[::2] not in changed})
        self.rows = [row for row in changes if row.lemma not in gone]
        self.rows += [row._replace(form="") for row in rows if row.lemma in gone]
        self.rows = [row._replace(lemma=lemma_of(row.lemma)) for row in self.rows]
        self._aliases.update(new.aliases)
        named = {key: lemma for key, lemma in self._aliases.lemmas.items() if lemma not in gone}
        homonyms = {key: own for key, own in self._aliases.homonyms.items() if key in named}
        self._aliases = self._aliases._replace(lemmas=named, homonyms=homonyms)
        sheet_rows = [
            SheetRow(
                self._lemma(lemma), tuple(self._column(tags, False) for tags in columns), traits
            )
            for lemma, columns, traits in new.sheet_rows
        ]
        predicted = [*new.predicted, *self._class_rows(new.lemmas), *_predicted_rows(base)]
        listed = new.frequencies or base.frequencies
        # If the old grid came from sheets, `_sheet_rows` restores all its rows and columns, even
        # the empty ones. Otherwise, the empty ones have to be added again here.
        lemmas, tag_sets = (
            ([], []) if base.has_headings else (_added_rows(base), _added_columns(base))
        )
        return Given(
            self._remaining(rows),
            self._remaining(capitalised + self._spelt(new.capitalised, True)),
            self._remaining(_counted(base.typos) + self._spelt(new.typos, True)),
            [row for row in lemmas + new.lemmas if row[0] not in gone],
            tag_sets + new.tag_sets,
            [row for row in predicted if row.lemma not in gone],
            {word: n for word, n in listed.items() if word.lower() not in self._unlisted},
            new.tokens or base.tokens,
            [row for row in _sheet_rows(base) + sheet_rows if row.lemma not in gone],
            self._aliases,
            new.is_corpus,
            Counter(dict(base.chunks)) + new.chunks,
        )

    def finish(self, grid: ParadigmGrid) -> None:
        """Restores the order of rows and columns, and records the cells that updates changed."""
        _keep_order(self.base, grid)
        given = sorted([*grid.absent, *((row, column) for row, column, _ in grid.attested)])
        lemmas, columns = grid.keys, list(map(join_tags, grid.columns))
        grid.corrected = [(r, c) for r, c in given if (lemmas[r], columns[c]) in self._corrected]

    def _grammar(self) -> Grammar:
        return Contents(self._old, Lookup(self._old)).grammar

    def _class_rows(self, lemmas: Iterable[AddedLemma]) -> Iterable[OutsideRow]:
        members = [(self._lemma(lemma), name) for lemma, _, name in lemmas if name]
        return member_rows(self._grammar(), members) if members else ()

    def _changes(self, table: Table) -> Changes:
        rows = self._spelt(table.counted() + Counter(table.absent), False)
        confirmed = {row[::2] for row in self._spelt(Counter(table.confirmed), False)}
        columns = {self._column(tags, False) for row in table.sheet_rows for tags in row.columns}
        return Changes(table.name, rows, confirmed, columns)

    def _spelt(self, rows: Mapping[Triple, int], is_corpus: bool) -> Counter[Triple]:
        """Rewrites the lemma and the tags of each row as the archive spells them."""
        spelt = Counter[Triple]()
        for (lemma, form, tags), count in rows.items():
            spelt[Triple(self._lemma(lemma), form, self._column(tags, is_corpus))] += count
        return spelt

    def _lemma(self, word: str) -> str:
        return self._spelling.get(normalize("NFC", word)) or self._aliases.lemmas.get(word, word)

    def _find_column(self, text: str, is_corpus: bool) -> str:
        """Finds the archive's column for these tags, or else names a new column.

        A new column's tags are put in the table's order. But they stay in the order typed if one of
        them is unknown, or if they come from a treebank.
        """
        inventory = self._inventory
        text = self._read_tags(self._renamed.get(text, text))
        if is_corpus:
            return join_tags(inventory.admit(text))
        for tag in categories(parse_tags(text)):
            if not inventory.knows(tag):
                message = (
                    f"the tag {tag!r} is new; the nearest known tags are {inventory.nearest(tag)}"
                )
                warnings.warn(message, InputWarning, stacklevel=2)
        return join_tags(
            inventory.resolve(text) if inventory.knows(text) else inventory.admit(text)
        )

    def _remaining(self, rows: Mapping[Triple, int]) -> Counter[Triple]:
        return Counter({row: count for row, count in rows.items() if row.lemma not in self._gone})


def _cells(grid: ParadigmGrid, places: Iterable[tuple[int, int]]) -> set[Cell]:
    lemmas, columns = grid.keys, grid.columns
    return {(lemmas[row], join_tags(columns[column])) for row, column in places}


def _counted(rows: Iterable[CountedRow]) -> Counter[Triple]:
    return Counter({Triple(lemma, form, tags): count for lemma, form, tags, count in rows})


def _given_rows(grid: ParadigmGrid) -> Counter[Triple]:
    lemmas, columns = grid.keys, [join_tags(tags) for tags in grid.columns]
    counts = {(row, column): numbers for row, column, numbers in grid.counts}
    return Counter(
        {
            Triple(lemmas[row], form, columns[column]): count
            for row, column, forms in [*grid.attested, *((r, c, [""]) for r, c in grid.absent)]
            for form, count in zip(forms, counts.get((row, column), repeat(1)), strict=False)
        }
    )


def _replaced(old: Counter[Triple], changes: Counter[Triple], keep: bool) -> Counter[Triple]:
    """Returns the old rows with the changes applied.

    A changed cell has the user's forms first. Each gets at least the count of the cell's commonest
    old form, so that no old form outranks it. With `keep`, the old forms follow the user's, unless
    the user says that the cell has no form.
    """
    commonest: dict[Cell, int] = {}
    for (lemma, _, tags), count in old.items():
        if count > commonest.get((lemma, tags), 1):
            commonest[lemma, tags] = count
    rows = Counter({row: max(n, commonest.get(row[::2], 1)) for row, n in changes.items()})
    changed = {(row.lemma, row.tags) for row in rows if not (keep and row.form)}
    for row, count in old.items():
        if row[::2] not in changed:
            rows.setdefault(row, count)
    return rows


def _sheet_rows(grid: ParadigmGrid) -> list[SheetRow]:
    """Rebuilds the rows of the sheets that the grid was compiled from, if there were any.

    Each trait is checked again with `is_trait`, because archives of format 2 stored any column with
    few values as a trait, even a column of speakers' names.
    """
    rows = []
    for part in grid.parts if grid.has_headings else ():
        columns = tuple(map(join_tags, part.table_columns))
        traits = {name: own for name, own in part.traits.items() if is_trait(name, own)}
        rows += [
            SheetRow(lemma, columns, {name: own[at] for name, own in traits.items() if own[at]})
            for at, lemma in enumerate(keys_of(part.lemmas))
        ]
    return rows


def _keep_order(old: ParadigmGrid, new: ParadigmGrid) -> None:
    """Sorts the new grid's rows and columns into the old grid's order, with the new ones last.

    An update lays out the user's rows first, which would otherwise move them to the top of the
    table.
    """
    lemmas, columns = old.keys, old.columns
    _sort_as(new.order, new.columns, [columns[column] for column in old.column_order()])
    _sort_as(new.rows, new.keys, [lemmas[row] for row in old.row_order()])


def _sort_as(numbers: list[int], names: Sequence[Hashable], order: Sequence[Hashable]) -> None:
    places = {name: place for place, name in enumerate(dict.fromkeys(order))}
    numbers.sort(key=lambda number: places.get(names[number], len(places)))


def _predicted_rows(grid: ParadigmGrid) -> list[OutsideRow]:
    lemmas, columns = grid.keys, grid.columns
    return [
        OutsideRow(lemmas[row], form, join_tags(columns[column]), probability)
        for (row, column, form), probability in zip(grid.predicted, grid.probabilities, strict=True)
    ]


def _added_rows(grid: ParadigmGrid) -> list[AddedLemma]:
    """The lemmas that were added with no form, each with its part of speech."""
    given = {row for row, *_ in [*grid.attested, *grid.predicted, *grid.absent]}
    return [
        AddedLemma(lemma, part.name)
        for part, rows, _ in grid.spans()
        for row, lemma in zip(rows, part.lemmas, strict=True)
        if row not in given
    ]


def _added_columns(grid: ParadigmGrid) -> list[str]:
    """The tag sets that were added with no form. The update infers the inferred ones again."""
    given = {column for _, column, *_ in [*grid.attested, *grid.predicted, *grid.absent]}
    return [
        join_tags(tags)
        for part, _, columns in grid.spans()
        for column, tags in zip(columns, part.table_columns, strict=False)
        if column not in given
    ]
