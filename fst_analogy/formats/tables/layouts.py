"""Describes what each column of a table holds, and parses the `--columns` option that says so.

A *long* table has one form in each row. A *wide* table has a column for each cell of a paradigm.
"""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.tables.fields import split_line
from fst_analogy.formats.tables.headings import (
    TAG_ROLES,
    Role,
    is_grammar,
    names_counts,
    names_probabilities,
    names_trait,
    role_of,
)
from fst_analogy.formats.tables.reader import Columns, field_at
from fst_analogy.formats.tables.shapes import ALIKE, likeness


class Layout(NamedTuple):
    lemma: int
    forms: dict[int, str]
    """Maps each column of forms to the tags in its heading. A long table has one such column, and
    its tags are an empty string."""
    tags: Sequence[int] = ()
    """The columns whose tags are added to each form of their row."""
    traits: Sequence[int] = ()
    """The columns, such as gender, that describe the lemma and help to predict its forms."""
    counts: Sequence[int] = ()
    has_analyses: bool = False
    """Whether the lemma's column has the tags too, as in `gato+N+PL`."""

    @property
    def is_wide(self) -> bool:
        return any(self.forms.values())


def from_option(file: Columns, option: str) -> Layout:
    """The layout that a `--columns` option describes.

    With one `lemma` and one `form`, the table is long, and a column with an unknown name is
    skipped. Otherwise the table is wide, and an unknown name is the tags of a cell, as in
    `lemma,GEN.SG,NOM.PL`.
    """
    names = split_line(option, ",")

    def named(*roles: Role | None) -> list[int]:
        return [at for at, name in enumerate(names) if role_of(name) in roles and name.strip("-")]

    count = [at for at, name in enumerate(names) if names_counts(name) or names_probabilities(name)]
    lemma, forms, tags = named(Role.LEMMA), named(Role.FORM), named(*TAG_ROLES)
    others = [at for at in named(None) if at not in count]
    if not lemma and len(forms) == 1 and "analysis" in names:
        return Layout(names.index("analysis"), {forms[0]: ""}, (), (), count[:1], True)
    if len(lemma) == len(forms) == 1:
        if others and not tags and "skip" not in names:
            raise InputError(
                f"--columns names no tags in {option!r}; if there are none, write skip"
            )
        if file.cuts_tags and tags[-1:] == [max([*lemma, *forms, *tags, *count])]:
            more = range(tags[-1] + 1, len(file.profiles))
            tags += [
                at
                for at in more
                if not file.profiles[at].is_numbers or holds_persons(file, at, more)
            ]
        return Layout(lemma[0], {forms[0]: ""}, tags, (), count[:1])
    traits = [at for at, name in enumerate(names) if names_trait(name)]
    cells = {at: names[at] for at in [*others, *lemma[1:]] if at not in traits}
    if not lemma or not (cells or forms) or not all(is_grammar(names[at]) for at in lemma[1:]):
        raise InputError(f"--columns must name one lemma, and a form or cells, not {option!r}")
    first = [field_at(file.records[0][1], at) for at in (lemma[0], *cells, *forms)]
    if not file.head and (forms or all(likeness(first[0], text) < ALIKE for text in first[1:])):
        file.take_header()
    cells |= {at: file.heading_tags(at) for at in forms}
    if not all(cells.values()) or lemma[0] >= len(file.profiles):
        raise InputError(f"{file.name} lacks a column or a heading that --columns {option} needs")
    return Layout(lemma[0], dict(sorted(cells.items())), sorted({*tags} - {*traits}), traits)


def holds_persons(file: Columns, at: int, tags: Sequence[int]) -> bool:
    """Whether column `at` holds grammatical persons, and not counts.

    Its values must be from 0 to 4. It must also stand among the columns `tags`, or be empty in some
    rows, as it is when only some forms have a person.
    """
    profile = file.profiles[at]
    is_among = min(tags) <= at < max(tags) or len(profile.filled) < len(profile.fields)
    return is_among and profile.is_persons


def in_doubt(file: Columns, doubt: str, yes: Layout, no: Layout | None = None) -> InputError:
    """The error for a file that could be read in two ways.

    The message states the `doubt`, and gives the `--columns` option for the layout `yes` and, if
    there is one, for the layout `no`.
    """

    def option(layout: Layout) -> str:
        is_headed = bool(file.head) and len(layout.forms) > 1 + (layout.lemma in layout.forms)
        names = {at: "form" if is_headed else tags or "form" for at, tags in layout.forms.items()}
        names |= dict.fromkeys(layout.tags, "tags") | dict.fromkeys(layout.traits, "trait")
        names[layout.lemma] = "lemma"
        listed = ",".join(names.get(at, "skip") for at in range(max(names) + 1))
        return "--columns " + shlex.quote(
            f"{file.worksheet}:{listed}" if file.worksheet else listed
        )

    if no is None:
        return InputError(f"{file.name}: {doubt}, such as {option(yes)}")
    return InputError(f"{file.name}: {doubt}; give {option(yes)} if so, and {option(no)} if not")
