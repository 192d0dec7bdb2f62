"""A wide sheet: a row for each lemma, a column for each cell, and the user's other columns."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

from fst_analogy.formats.workbooks import BREAK
from fst_analogy.tags import parse_tags, part_of_speech, word_class

GUESSES = "fst-analogy guesses"
"""Heads the columns that list what we wrote into a row, so that it never returns as evidence."""
_BETWEEN = " | "
_LONGEST_CELL = 30_000
_VARIANTS = re.compile(rf"\s*[,;/{BREAK}]\s*| ~ ")
_UNKNOWN = re.compile(r"\?+|_|\.{3}|…")
_FORMULA = re.compile(r"'*[=+@\t\r]|'*-+[^-]")


@dataclass
class Sheet:
    name: str
    head: list[list[str]]
    """Its titles and headings, as typed. Every row has the same length."""
    rows: list[list[str]]
    lemma: int
    tags: list[str]
    """Of each column; empty for one that holds no forms."""
    traits: list[int]
    """The columns, such as gender, that belong to the lemma and steer its forms."""
    part: int | None = None
    """The column that has each row's part of speech."""

    def paradigms(self) -> Iterator[tuple[list[str], dict[int, str]]]:
        """Each row, and the tags of the columns that apply to it."""
        groups: dict[str | None, dict[int, str]] = defaultdict(dict)
        for at, tags in enumerate(self.tags):
            if tags:
                groups[part_of_speech(parse_tags(tags))][at] = tags
        plain, by_name = groups.pop(None, {}), defaultdict[str, dict[int, str]](dict)
        if plain and (self.part is None or groups):
            groups = {None: {at: tags for at, tags in enumerate(self.tags) if tags}}
        for row in self.rows if plain and not groups else ():
            name = self._part_of(row)
            by_name[name] |= {at: f"{name};{t}".lstrip(";") for at, t in plain.items() if row[at]}
        for row in self.rows:
            name = self._part_of(row)
            filled = [own for own in groups.values() if any(row[at] for at in own)]
            fitting = filled or [groups.get(name) or next(iter(groups.values()), by_name[name])]
            columns = {at: tags for own in fitting for at, tags in sorted(own.items())}
            yield row, columns if row[self.lemma] else {}

    def _part_of(self, row: Sequence[str]) -> str:
        return "" if self.part is None else part_tag(row[self.part])

    def without(self, lemmas: Container[str]) -> "Sheet":
        return replace(self, rows=[row for row in self.rows if row[self.lemma] not in lemmas])

    def headings(self) -> list[str]:
        return [tags or text for tags, text in zip(self.tags, self.head[-1], strict=True)]

    def is_whole(self) -> bool:
        """For one that was read from an archive."""
        lines, places = (
            [self.tags, *self.head, *self.rows],
            [self.lemma, *self.traits, self.part or 0],
        )
        return (
            isinstance(self.name, str)
            and bool(self.head)
            and all(len(line) == len(self.tags) for line in lines)
            and all(isinstance(text, str) for line in lines for text in line)
            and all(type(at) is int and 0 <= at < len(self.tags) for at in places)
        )


def part_tag(name: str) -> str:
    """`N` for `Nouns`; any name that we do not know as it is."""
    return word_class(name) or word_class(name.rstrip("sS")) or re.sub("[;|()]", " ", name).strip()


def forms_in(text: str, lemma: str) -> list[str]:
    """`learned, learnt` and `learned/learnt` are two forms. `amigo/a` is one."""
    if not text or _UNKNOWN.fullmatch(text):
        return []
    if text.lower() == "n/a":
        return ["-"]
    forms = list(filter(None, _VARIANTS.split(text)))
    is_short = len(forms) > 1 and 2 * min(map(len, forms)) < min(len(lemma), max(map(len, forms)))
    return [text] if is_short or _VARIANTS.search(lemma) or not forms else forms


def list_guesses(guesses: Iterable[tuple[str, str]]) -> list[str]:
    """The text of a row's `GUESSES` columns, from tags and forms."""
    cells = [""]
    for tags, form in guesses:
        cells += [""] * (len(cells[-1]) > _LONGEST_CELL)
        cells[-1] += f"{_BETWEEN * bool(cells[-1])}{tags} = {form}"
    return cells


def without_guesses(sheet: Sheet) -> Sheet:
    """A guess that is as we wrote it is blank again. One with `!` after it is the user's own."""
    marks = [at for at, text in enumerate(sheet.head[-1]) if text == GUESSES]
    headings = {tags.partition(";")[2] for tags in sheet.tags} | set(sheet.tags)
    for row, columns in list(sheet.paradigms()) if marks else ():
        listed = [normalize("NFC", text) for at in marks for text in row[at].split(_BETWEEN)]
        guesses = dict(text.partition(" = ")[::2] for text in listed if text)
        # Its column may have been renamed since.
        renamed = {
            form
            for tags, form in guesses.items()
            if headings.isdisjoint({tags, tags.partition(";")[2]})
        }
        for at, tags in columns.items():
            own = guesses.get(tags) or guesses.get(tags.partition(";")[2])
            ours, text = {own} if own else renamed, normalize("NFC", row[at])
            if text in ours:
                row[at] = ""
            elif text.strip("! ") in ours:
                row[at] = row[at].strip("! ")
    return _with_columns(sheet, [at for at in range(len(sheet.tags)) if at not in marks])


def _with_columns(sheet: Sheet, kept: list[int]) -> Sheet:
    return Sheet(
        sheet.name,
        [[row[at] for at in kept] for row in sheet.head],
        [[row[at] for at in kept] for row in sheet.rows],
        kept.index(sheet.lemma),
        [sheet.tags[at] for at in kept],
        list(map(kept.index, sheet.traits)),
        None if sheet.part is None else kept.index(sheet.part),
    )


def merged(old: Sequence[Sheet], new: Sequence[Sheet], edits: bool = True) -> list[Sheet]:
    """An edited sheet takes the place of the one with its columns, and keeps what it leaves out.

    One that is much smaller, or that `edits` nothing, only adds to that one.
    """
    sheets = list(old)
    for sheet in new:
        shared = [len(set(filter(None, sheet.tags)).intersection(each.tags)) for each in old]
        if any(shared):
            at = shared.index(max(shared))
            sheets[at] = _merged(sheets[at], sheet, edits)
        else:
            sheets.append(sheet)
    return sheets


def _merged(old: Sheet, new: Sheet, edits: bool) -> Sheet:
    is_edit = edits and 2 * len(new.rows) >= len(old.rows) and 2 * len(new.tags) > len(old.tags)
    main, other = (new, old) if is_edit else (old, new)
    headings, places = main.headings(), []
    headings[main.lemma] = other.headings()[other.lemma]
    head, tags = [list(row) for row in main.head], list(main.tags)
    for at, heading in enumerate(other.headings()):
        free = (n for n, text in enumerate(headings) if text == heading and n not in places)
        places.append(next(free, len(tags)))
        if places[-1] == len(tags):
            tags.append(other.tags[at])
            for row in head:
                row.append(heading if row is head[-1] else "")
    rows = [row + [""] * (len(tags) - len(row)) for row in main.rows]
    waiting = defaultdict(list)
    for row in reversed(rows):
        waiting[row[main.lemma]].append(row)
    for theirs in other.rows:
        if same := waiting[theirs[other.lemma]]:
            row = same.pop()
        else:
            rows.append(row := [""] * len(tags))
        is_new = not any(row)
        for at, text in zip(places, theirs, strict=True):
            if text and (is_new or not is_edit or at >= len(main.tags)):
                row[at] = text
    traits = sorted({*main.traits, *(places[at] for at in other.traits)})
    return replace(main, name=old.name, head=head, rows=rows, tags=tags, traits=traits)


def as_text(field: str) -> str:
    """For CSV. A spreadsheet would take a field that starts so for a formula."""
    return f"'{field}" if _FORMULA.match(field) else field


def from_text(field: str) -> str:
    return field[1:] if field.startswith("'") and _FORMULA.match(field) else field
