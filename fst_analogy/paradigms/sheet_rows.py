"""What wide sheets say beside their forms: empty rows and columns, their order, and traits."""

from collections.abc import Mapping, Sequence
from functools import cache
from unicodedata import normalize

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.formats.headings import plain
from fst_analogy.formats.sheets import Sheet
from fst_analogy.tags import TagInventory, TagSet


class SheetRows:
    def __init__(self, sheets: Sequence[Sheet], inventory: TagInventory) -> None:
        admit = cache(inventory.admit)
        self._rows = [
            (
                row[sheet.lemma],
                tuple(map(admit, own.values())),
                {plain(sheet.head[-1][at]): row[at].casefold() for at in sheet.traits},
            )
            for sheet in sheets
            for row, own in sheet.paradigms()
            if own
        ]
        self.groups = list(dict.fromkeys(columns for _, columns, _ in self._rows))
        self.columns = list(dict.fromkeys(tags for group in self.groups for tags in group))

    def add_rows(self, rows: Mapping[str, set[str]], part_of: Mapping[TagSet, str]) -> None:
        words = (word for part in rows.values() for word in part) if self._rows else ()
        known = {normalize("NFC", word): word for word in words}
        self._rows = [(known.setdefault(normalize("NFC", w), w), c, t) for w, c, t in self._rows]
        for lemma, columns, _ in self._rows:
            for name in {part_of[tags] for tags in columns}:
                rows[name].add(lemma)

    def describe(self, grid: ParadigmGrid, part_of: Mapping[TagSet, str]) -> None:
        """Gives the grid its traits, and puts the sheets' rows and columns first in its order."""
        if not self._rows:
            return
        parts = {
            part.name: (part, rows.start, {lemma: at for at, lemma in enumerate(part.lemmas)})
            for part, rows, _ in grid.spans()
        }
        order = []
        for lemma, columns, traits in self._rows:
            part, first, places = parts[part_of[columns[0]]]
            order.append(first + places[lemma])
            for name, value in traits.items():
                part.traits.setdefault(name, [""] * len(places))[places[lemma]] = value
        numbers = {tags: number for number, tags in enumerate(grid.columns)}
        grid.rows = list(dict.fromkeys(order + grid.rows))
        grid.order = list(dict.fromkeys([numbers[tags] for tags in self.columns] + grid.order))
