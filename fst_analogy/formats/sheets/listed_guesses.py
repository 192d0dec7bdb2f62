"""Reads the sheets that release 0.2 filled.

These do not mark a guess with `?` in its cell. They list each row's guesses in an extra column, as
`tags = form | tags = form`.
"""

from unicodedata import normalize

from fst_analogy.formats.sheets.rows import Sheet
from fst_analogy.formats.tables.marks import GUESS, with_escapes, without_apostrophe
from fst_analogy.formats.tables.reader import field_at
from fst_analogy.tags.sets import TagSet, cell_key, parse_tags, word_class

HEADING = "fst-analogy guesses"


def mark_listed_guesses(sheet: Sheet) -> list[tuple[int, int, str]]:
    """Appends `?` to each cell of `sheet` that the extra column lists as a guess.

    Returns the edits that would bring the file up to date, each as a line, a column and the new
    text. They add the marks and empty the extra column.

    Since the sheet was filled, the user may have retyped a heading, or sorted the rows without the
    extra column. So an entry may match a cell with other tags, or in another row.
    """
    lists = [at for at, text in enumerate(sheet.file.header) if text.casefold() == HEADING]
    if not (lists and sheet.layout.is_wide):
        return []
    rows, listed = list(sheet.rows()), dict[int, set[tuple[str, str]]]()
    for row in rows:
        parts = (e.partition(" = ") for at in lists for e in field_at(row.fields, at).split(" | "))
        listed[row.number] = {(tags, normalize("NFC", form)) for tags, _, form in parts if form}
    then = {tags: _keys(tags) for own in listed.values() for tags, _ in own}
    now = {tags: _keys(tags) for tags in {tags for row in rows for tags in row.cells.values()}}
    names = {tags: {old for old in then if then[old] & keys} for tags, keys in now.items()}
    renamed = then.keys() - set().union(*names.values())
    cells = {
        (row.number, at): (row, {(old, text) for old in names[tags] or renamed})
        for row in rows
        for at, tags in row.cells.items()
        if (text := normalize("NFC", without_apostrophe(field_at(row.fields, at))))
    }
    # An entry that its own row does not account for may belong to any row.
    strays = {number: set(own) for number, own in listed.items()}
    for (number, _), (_, entries) in cells.items():
        strays[number] -= entries
    anywhere, changes = set().union(*strays.values()), []
    for (number, at), (row, entries) in cells.items():
        if entries & listed[number] or entries & anywhere:
            row.fields[at] = with_escapes(without_apostrophe(row.fields[at])) + GUESS
            changes.append((number, at, row.fields[at]))
    return changes + [(r.number, at, "") for r in rows for at in lists if field_at(r.fields, at)]


def _keys(tags: str) -> set[TagSet]:
    """The keys of a cell with and without its leading part of speech.

    A worksheet's part of speech may have been added to the tags, or dropped from them, since the
    guesses were listed.
    """
    own = parse_tags(tags)
    return {cell_key(own), cell_key(own[1:] if word_class(own[0]) else own)}
