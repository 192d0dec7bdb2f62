"""Reads a table's rows, each as a lemma and its cells, for both compiling and filling.

The user's `--columns` decides what each column holds. Failing that the header decides, and failing
that the rows do, if only one reading fits them. Any other file is refused, and the message suggests
a `--columns` that would settle the doubt.
"""

import logging
import re
import shlex
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.files.pages import Page, ReadOptions
from fst_analogy.formats.files.workbooks import column_letters
from fst_analogy.formats.tables import marks
from fst_analogy.formats.tables.headings import Role, is_grammar, plain, role_of
from fst_analogy.formats.tables.inference import infer_layout
from fst_analogy.formats.tables.layouts import Layout, from_option
from fst_analogy.formats.tables.preamble import Kind, names_columns
from fst_analogy.formats.tables.reader import Columns, field_at, joined
from fst_analogy.formats.tables.shapes import (
    ALIKE,
    ANALYSIS,
    TAG_SHAPES,
    WORD_SHAPES,
    likeness,
    shape,
)
from fst_analogy.formats.tables.table import clean_tags
from fst_analogy.tags.sets import NO_TAGS, parse_tags, part_of_speech, stated_part, word_class

_log = logging.getLogger(__name__)

TABLE = Kind((Role.LEMMA, Role.FORM), "a lemma, a form and tags", may_be_wide=True)

_PRINTED_PAIR = re.compile(r"([^\t:]+?):(?:[<>]:)?([^\t:]+)")
"""Matches a pair as `lt-expand` and `hfst-fst2strings` print it, such as `gatos:gato<n><pl>`."""


class Row(NamedTuple):
    number: int
    fields: list[str]
    lemma: str
    cells: dict[int, str]
    """Maps each column of forms that applies to this row to the full tags of its cell."""


class Sheet:
    def __init__(
        self, file: Columns, title: str, option: str | None, lemmas: Container[str]
    ) -> None:
        self.file, self.title = file, title
        if len(file.profiles) > 3 and file.profiles[2].is_derivations:
            raise InputError(
                f"{file.name} seems to list derivations (such as N:ADJ), not inflections"
            )
        self.layout: Layout = from_option(file, option) if option else infer_layout(file, lemmas)
        for at, heading in self.layout.forms.items():
            try:
                clean_tags(heading or NO_TAGS)
            except InputError as error:
                raise type(error)(f"{file.name}, heading of column {at + 1}: {error}") from None
        self.part = ""
        """The part of speech that a worksheet's title gives its rows."""

    def rows(self) -> Iterator[Row]:
        return self._wide_rows() if self.layout.is_wide else self._long_rows()

    def traits(self, row: Row) -> dict[str, str]:
        values = {at: field_at(row.fields, at).casefold() for at in self.layout.traits}
        return {
            plain(field_at(self.file.header, at)) or "trait": v for at, v in values.items() if v
        }

    def place(self, row: Row, at: int) -> str:
        """Names a cell for a message: `cell B7` in a worksheet or a wide sheet, or else
        `line 7`."""
        if not (self.layout.is_wide or self.title):
            return f"line {row.number}"
        return f"cell {column_letters(self.file.margin + at)}{row.number}"

    def report(self) -> None:
        lemma, forms, tags, traits, count, _ = self.layout
        roles = {Role.LEMMA: [lemma], Role.FORM: list(forms), Role.TAGS: tags, Role.TRAIT: traits}
        self.file.report(roles | {Role.COUNT: count})
        if self.layout.is_wide:
            cells = ", ".join(list(forms.values())[:8]) + ", ..." * (len(forms) > 8)
            _log.info(
                f"{self.file.name} is a wide sheet, with {len(forms):,} columns of forms: {cells}"
            )

    def _long_rows(self) -> Iterator[Row]:
        file, (lemma, (form,), tags, *_, has_analyses) = self.file, self.layout
        least = 1 + max(lemma, form, *tags[:1])
        usual = [at + 1 for at, p in enumerate(file.profiles) if 2 * len(p.filled) >= len(p.fields)]
        most = max(least, len(file.header), *usual, *(at + 1 for at in tags))
        is_tagged = bool(tags) and tags[0] < len(file.profiles) and file.profiles[tags[0]].is_tags
        for number, fields in file.records:
            # An unused column is allowed. A field past the usual width is not, because it probably
            # comes from a stray separator.
            if len(fields) < least or any(fields[most:]):
                raise file.at_line(number, file.wrong_width(fields, most))
            if is_tagged and shape(fields[tags[0]]) in WORD_SHAPES:
                if names_columns(fields, TABLE):
                    raise file.at_line(
                        number, InputError("a header stands among the rows; delete it")
                    )
                if (
                    not word_class(fields[tags[0]])
                    and shape(field_at(fields, tags[0] + 1)) in TAG_SHAPES
                ):
                    raise file.at_line(number, file.wrong_width(fields, len(fields) - 1))
            word, own = fields[lemma], joined(fields, tags) if tags else NO_TAGS
            if has_analyses and word.endswith("+?"):  # The analyser does not know this form.
                continue
            if has_analyses:
                if not (found := ANALYSIS.fullmatch(word)):
                    raise file.at_line(
                        number, InputError(f"expected a lemma and its tags, found {word!r}")
                    )
                word, own = found[1], ";".join(re.findall("[^+<>]+", found[2]))
            yield Row(number, fields, word, {form: own})

    def _wide_rows(self) -> Iterator[Row]:
        """A row has only the columns of its own part of speech."""
        file, layout = self.file, self.layout
        for number, fields in file.titles:
            lemma, *forms = (field_at(fields, at) for at in (layout.lemma, *layout.forms))
            if any(text != lemma and likeness(lemma, text) >= ALIKE for text in forms):
                raise file.at_line(
                    number, InputError("a row stands above the header; move it below")
                )
        parts = [at for at in layout.tags if role_of(field_at(file.header, at)) == Role.PART][:1]
        keys = [at for at in layout.tags if at not in parts]
        stated = {at: part_of_speech(parse_tags(tags)) for at, tags in layout.forms.items()}
        # The `n` of `n.sg` beside `m.sg` means neuter and not noun. So the headings are taken to
        # name parts of speech only if every one of them does.
        stated = stated if all(stated.values()) else dict.fromkeys(stated)
        firsts = {
            at: (tags.partition(";")[0], stated_part(parse_tags(tags)))
            for at, tags in layout.forms.items()
        }
        used: dict[str, set[int]] = defaultdict(set)
        for _, fields in file.records:
            used[joined(fields, parts)].update(at for at in stated if field_at(fields, at))
        for number, fields in file.records:
            name, texts = joined(fields, parts), {at: field_at(fields, at) for at in stated}
            part = part_tag(name) if name else self.part
            if any(stated.values()):
                own = {stated[at] for at in stated if texts[at]}
                own = own or {part if part in stated.values() else next(iter(stated.values()))}
                columns, part = [at for at in stated if stated[at] in own], ""
            else:
                columns = sorted(used[name]) if len(used) > 1 else list(stated)
            if all(part in firsts[at] for at in columns):
                part = ""
            start = [part, joined(fields, keys)]
            lemma = marks.read_lemma(field_at(fields, layout.lemma), texts.values())
            yield Row(
                number,
                fields,
                lemma,
                {at: ";".join(filter(None, [*start, layout.forms[at]])) for at in columns},
            )


def part_tag(name: str) -> str:
    """The tag for a part of speech: `N` for `Nouns` or `commonNoun`. An unknown name is kept."""
    # This package gives such a title to a worksheet whose columns have no part of speech.
    if re.fullmatch(r"words\d*", name):
        return ""
    names = (
        name,
        name.rstrip("sS"),
        "PROPN" if name == "properNoun" else re.sub(".*[a-z](?=[A-Z])", "", name),
    )
    return next(filter(None, map(word_class, names)), None) or re.sub("[;|()]", " ", name).strip()


def find_sheets(
    pages: Sequence[Page], options: ReadOptions, lemmas: Container[str] = ()
) -> list[Sheet]:
    """Finds the tables among one file's pages.

    If several worksheets hold tables, each title is taken as the part of speech of its rows.
    """
    found = {}
    for page in pages:
        own, general = options.columns_for(page.title), options.columns_for("")
        is_asked = len(pages) == 1 or bool(options.sheets) or own != general
        if sheet := _sheet_of(page, own, is_asked, len(pages) > 1, lemmas):
            found[page.title] = sheet
    if pages and not found:
        raise InputError(
            f"{pages[0].name}: no worksheet has a header that names lemmas and their forms; "
            f"choose one, such as --sheet {shlex.quote(pages[0].title)}"
        )
    for page in pages:
        if page.title not in found:
            page.leave_out("it has no table of forms")
        elif len(found) > 1:
            found[page.title].part = part_tag(page.title)
    return list(found.values())


def _sheet_of(
    page: Page, option: str | None, is_asked: bool, has_others: bool, lemmas: Container[str]
) -> Sheet | None:
    """The page as a sheet, or None if it is not a table of forms.

    `is_asked` says that the user chose this page, or that it is the only one. Any other page must
    show by its header or its tags that it holds inflections, because a workbook may also have
    worksheets such as a list of speakers. `has_others` says that the file has several pages.
    """
    lines = page.lines
    printed = [_PRINTED_PAIR.fullmatch(line[:1000]) for _, line in lines[:100]]
    if 2 * sum(any(map(ANALYSIS.fullmatch, pair.groups())) for pair in printed if pair) > len(
        printed
    ):
        lines = [(number, _PRINTED_PAIR.sub(r"\1\t\2", line, 1)) for number, line in lines]
    try:
        file = Columns(lines, page.name, TABLE, page.title * has_others)
        has_tags = len(file.texts) > 2 and any(p.is_bundles and p.is_grammar for p in file.profiles)
        has_cells = any(role_of(text) == Role.FORM or is_grammar(text) for text in file.header)
        is_asked |= has_tags or (has_cells and bool(file.headed(Role.LEMMA)))
        sheet = Sheet(file, page.title, option if is_asked else None, lemmas)
    except InputError:
        if is_asked:
            raise
        return None
    if is_asked:
        return sheet
    return Sheet(file, page.title, option, lemmas) if sheet.layout.is_wide else None
