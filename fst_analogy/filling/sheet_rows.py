"""What wide sheets say beside their forms: empty rows and columns, their order, and traits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from unicodedata import normalize

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.records import SheetRow
from fst_analogy.tags.sets import TagInventory, TagSet, cell_key, join_tags, parse_tags, word_class


class SheetRows:
    """`groups` has each distinct list of columns that a row of the sheets has."""

    def __init__(self, rows: Sequence[SheetRow], inventory: TagInventory) -> None:
        admit = cache(lambda columns: tuple(map(inventory.admit, columns)))
        self._rows = [(lemma, admit(columns), traits) for lemma, columns, traits in rows if columns]
        self.groups = list(dict.fromkeys(columns for _, columns, _ in self._rows))
        self.columns = list(dict.fromkeys(tags for group in self.groups for tags in group))

    def add_rows(self, rows: Mapping[str, set[str]], part_of: Mapping[TagSet, str]) -> None:
        """Adds each lemma to the rows of its parts of speech, spelt as the table has it."""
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


def match_columns(grid: ParadigmGrid, rows: Sequence[SheetRow]) -> dict[str, str]:
    """The grid's columns for those of a sheet that differ only in naming their part of speech.

    A worksheet's title is a tag only beside other worksheets. So when a tab of verbs is added to
    a workbook of nouns, `NOM.PL` becomes `N;NOM.PL`. Its lemmas show that it is the same column.
    """
    lemmas: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for row in rows:
        lemmas[row.columns].add(normalize("NFC", row.lemma))
    existing, found = {cell_key(tags) for tags in grid.columns}, dict[str, str]()
    for texts, own in lemmas.items():
        columns = {text: parse_tags(text) for text in texts}
        if not existing.isdisjoint(map(cell_key, columns.values())):
            continue
        has_title = len({tags[0] for tags in columns.values()}) == 1
        matches = []
        for part in grid.parts:
            shared = len(own.intersection(normalize("NFC", lemma) for lemma in part.lemmas))
            keys = {
                cell_key(tags[1:]): tags
                for tags in part.columns
                if part.name in (tags[0], word_class(tags[0]))
            }
            same = {text: keys[key] for text, t in columns.items() if (key := cell_key(t)) in keys}
            if not same and has_title and 2 * shared > min(len(own), len(part.lemmas)):
                keys = {cell_key(tags): tags for tags in part.columns}
                same = {
                    x: keys[key] for x, t in columns.items() if (key := cell_key(t[1:])) in keys
                }
            matches += [(shared, same)] * bool(same)
        if matches and (len(matches) == 1 or max(shared for shared, _ in matches)):
            same = max(matches, key=lambda match: match[0])[1]
            found |= {text: join_tags(tags) for text, tags in same.items()}
    return found
