"""The one rule for the lines of a file that are not rows: comments, titles and the header."""

from collections.abc import Sequence
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import Record
from fst_analogy.formats.headings import Role, likely_role_of, plain, role_of
from fst_analogy.formats.shapes import TAG_SHAPES, WORD_SHAPES, Profile, Shape, shape
from fst_analogy.tags import word_class

_TOP = 10
"""The header is among this many records."""
_SAMPLE = 500


class Kind(NamedTuple):
    """A kind of file, by what each of its rows must have."""

    roles: tuple[Role, ...]
    expected: str
    """Those roles, in the words of a message."""

    @property
    def words(self) -> int:
        return sum(role in (Role.LEMMA, Role.FORM) for role in self.roles)


class Preamble(NamedTuple):
    titles: list[Record]
    header: Record | None
    is_guess: bool
    """Whether anything but a header's own words says that these lines are no rows."""


def is_comment(fields: Sequence[str], kind: Kind) -> bool:
    """`#tag⇥#tags⇥N;PL` is a row, and `#walk⇥walked⇥V;PST` a row that was put out of use."""
    first = fields[0].lstrip('"')
    if not first.startswith(("#", "```")):
        return False
    if first.startswith(("# ", "```")) or _filled(fields) < max(
        len(kind.roles), 1 + (first == "#")
    ):
        return True
    marked = sum(field.lstrip('"').startswith("#") for field in fields)
    is_row = 0 < kind.words <= marked or shape(first) == Shape.NUMBER
    return not (is_row or names_columns(fields, kind))


def names_columns(fields: Sequence[str], kind: Kind) -> bool:
    """Whether these are a header's words. `base` and `form` are also words that a row may hold."""
    filled = [field for field in fields if field]
    if len(kind.roles) > 1 and set(map(role_of, filled)).issuperset(kind.roles):
        return True
    if any(shape(f) in (Shape.NUMBER, *TAG_SHAPES) and not likely_role_of(f) for f in filled):
        return False
    roles = {likely_role_of(field) for field in filled} - {None}
    if len(roles) > 1:
        return True
    return len(kind.roles) == 1 and any(
        role_of(field) in (*kind.roles, Role.FORM) and plain(field) not in _ALSO_WORDS
        for field in filled
    )


_ALSO_WORDS = {"base", "bases", "form", "forms", "surface", "target", "inflected", "token"}


def reads_as_title(fields: Sequence[str]) -> bool:
    """One field of prose, and not a row that was typed with spaces."""
    text = max(fields, key=len)
    if _filled(fields) != 1 or shape(text) == Shape.TAGS:
        return False
    words = text.split()
    is_phrase = len(words) > 1 and not text[0].islower() and shape(words[-1]) != Shape.CODE
    return is_phrase or text.endswith(":")


def find_preamble(records: Sequence[Record], kind: Kind, name: str) -> Preamble:
    """Of records that are not comments."""
    rows = [fields for _, fields in records[:_SAMPLE]]
    for at, fields in enumerate(rows[:_TOP]):
        if names_columns(fields, kind) and not _recurs(fields, rows[at + 1 :]):
            if len({*map(likely_role_of, fields)} - {None}) > 1 or all(
                map(_may_be_title, rows[:at])
            ):
                return Preamble(list(records[:at]), records[at], False)
        elif _filled(fields) >= len(kind.roles) and _has_tags(fields):
            break
    at = 0
    while at < min(_TOP, len(rows) - 1) and _is_title(records[at : at + _SAMPLE], kind, name):
        at += 1
    if at < len(rows) - 1 and _stands_out(rows[at], rows[at + 1 :], kind):
        return Preamble(list(records[:at]), records[at], True)
    return Preamble(list(records[:at]), None, at > 0)


def _filled(fields: Sequence[str]) -> int:
    return sum(map(bool, fields))


def _has_tags(fields: Sequence[str]) -> bool:
    return any(shape(field) == Shape.TAGS for field in fields)


def _may_be_title(fields: Sequence[str]) -> bool:
    text = next((field for field in fields if any(map(str.isalpha, field))), "")
    return not text[:1].islower() or (_filled(fields) == 1 and " " in text)


def _recurs(fields: list[str], below: list[list[str]]) -> bool:
    """A heading is not also a value of its column, but for a header that stands again."""
    return any(
        field.casefold() == row[at].casefold()
        for at, field in enumerate(fields)
        if field and not role_of(field)
        for row in below
        if at < len(row) and row != fields
    )


def _is_title(records: Sequence[Record], kind: Kind, name: str) -> bool:
    (number, fields), *below = records
    text = max(fields, key=len)
    if _filled(fields) > 1 or shape(text) == Shape.TAGS:
        return False
    if len(kind.roles) > 1:
        return True
    firsts = Profile(row[0] for _, row in below)
    if not kind.words:
        return reads_as_title(fields) or (shape(text) in WORD_SHAPES and firsts.is_tags)
    # In a list of words, a title must be unlike every entry.
    entries = [row[0] for _, row in below[1:] or below]
    words, longest = text.split(), max(len(entry.split()) for entry in entries)
    stands_apart = below[0][0] > number + 1 and below[-1][0] - below[0][0] < 1.2 * len(below)
    is_odd = text[0].isupper() and not any(entry[:1].isupper() for entry in entries)
    is_phrase = reads_as_title(fields) and (is_odd or len(words) > longest)
    is_name = len(words) < 3 and all(word[0].isupper() for word in words)
    if text.endswith(":") or (is_phrase and not is_name):
        return True
    if stands_apart and (is_odd or is_phrase or len(words) > longest):
        return True
    is_alone = text[0].isupper() and all(_filled(row) > 1 for _, row in below)
    is_unlike = is_phrase or len(words) > longest + 1 or ((is_odd or is_alone) and len(entries) > 3)
    if is_unlike and Role.LEMMA in kind.roles:
        raise InputError(
            f"{name}, line {number}: cannot tell whether {text[:40]!r} is a title; if so, start "
            f"it with `# `, and if not, put the header `lemma` above it"
        )
    return False


def _stands_out(fields: list[str], below: list[list[str]], kind: Kind) -> bool:
    """Whether this is a header in words that we do not know: unlike the rows, column by column."""
    shapes = {at: shape(field) for at, field in enumerate(fields) if field and field != "#"}
    if len(shapes) < max(2, len(kind.roles)) or _recurs(fields, below):
        return False
    if any(map(word_class, fields)) or not set(shapes.values()) <= {Shape.CODE, *WORD_SHAPES}:
        return False
    columns = {at: Profile(row[at] for row in below if at < len(row)) for at in shapes}
    unlike = [at for at, own in shapes.items() if columns[at].filled and not columns[at].share(own)]
    formal = [at for at in shapes if columns[at].share(Shape.NUMBER, *TAG_SHAPES) > 0.9]
    in_words = any(shapes[at] != Shape.CODE or columns[at].is_numbers for at in formal)
    return (in_words and set(formal) <= set(unlike)) or len(unlike) == len(shapes) > 2
