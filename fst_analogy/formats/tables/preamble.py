"""Finds the lines that are not rows, in any kind of table or list: comments, titles and header."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.files.workbooks import SPREADSHEET_ERROR
from fst_analogy.formats.tables.fields import Record
from fst_analogy.formats.tables.headings import Role, is_grammar, likely_role_of, plain, role_of
from fst_analogy.formats.tables.shapes import ALIKE, TAG_SHAPES, Profile, Shape, likeness, shape

_TOP = 10
"""The header is looked for only in this many records at the top of the file."""
_ALSO_WORDS = {"base", "bases", "form", "forms", "surface", "target", "inflected", "token"}
"""Headings that are also ordinary words. Alone at the top of a list, such a word is an entry."""


class Kind(NamedTuple):
    """A kind of file, such as a table or a lemma list, described by the roles that each row
    needs."""

    roles: tuple[Role, ...]
    expected: str
    """The roles as an error message words them, such as `a lemma, a form and tags`."""
    may_be_wide: bool = False
    """Whether a header may name cells, such as `1SG.PST`, and take several rows."""

    @property
    def words(self) -> int:
        """How many fields of a row are words, that is, lemmas or forms."""
        return sum(role in (Role.LEMMA, Role.FORM) for role in self.roles)


def is_comment(fields: Sequence[str], kind: Kind) -> bool:
    """Whether the line is a comment, and not a row or a header that starts with `#`.

    `#tag⇥#tags⇥N;PL` is a row, because both its words start with `#`. `#walk⇥walked⇥V;PST` has been
    commented out.
    """
    first = fields[0].lstrip('"')
    if not first.startswith(("#", "```")) or SPREADSHEET_ERROR.fullmatch(first):
        return False
    marked = sum(field.lstrip('"').startswith("#") for field in fields)
    if _filled(fields) < max(len(kind.roles), 1 + (first == "#")):
        return True
    if first.startswith(("# ", "```")):
        return not 1 < kind.words <= marked
    is_row = 0 < kind.words <= marked or shape(first) == Shape.NUMBER
    return not (is_row or first == "#" or names_columns(fields, kind))


def names_columns(fields: Sequence[str], kind: Kind) -> bool:
    """Whether the fields are known headings, judged without looking at the rows below."""
    roles = {likely_role_of(field) for field in fields} - {None}
    if any(shape(f) in (Shape.NUMBER, *TAG_SHAPES) and not likely_role_of(f) for f in fields):
        return len(kind.roles) > 1 and set(map(role_of, fields)).issuperset(kind.roles)
    own = [
        f for f in fields if role_of(f) in (*kind.roles, Role.FORM) and plain(f) not in _ALSO_WORDS
    ]
    return len(roles) > 1 or (len(kind.roles) == 1 and bool(own))


def reads_as_title(fields: Sequence[str]) -> bool:
    """Whether the line is a single field of prose, and not a row typed with spaces for tabs."""
    text = max(fields, key=len)
    if _filled(fields) != 1 or shape(text) == Shape.TAGS:
        return False
    words = text.split()
    is_phrase = len(words) > 1 and not text[0].islower() and shape(words[-1]) != Shape.CODE
    return is_phrase or text.endswith(":")


def find_preamble(records: Sequence[Record], kind: Kind, name: str) -> tuple[int, int]:
    """The start and the end of the header, as indices into `records`, which holds no comments.

    The records before the start are titles. If there is no header, the two indices are equal.
    """
    rows, titles = [fields for _, fields in records[:500]], 0
    for at, fields in enumerate(rows[:_TOP]):
        is_named = names_columns(fields, kind)
        if _is_header(fields, rows[at + 1 :], kind, is_named):
            start, end = at, at + 1
            while kind.may_be_wide and start and _spans(rows[start - 1], rows[start]):
                start -= 1
            while kind.may_be_wide and end < len(rows) - 1 and _spans(rows[end - 1], rows[end]):
                end += 1
            return start, end
        if at == titles < len(rows) - 1 and _is_title(records[at : at + 500], kind, name):
            titles += 1
        elif next(filter(str.isalpha, "".join(fields)), "").islower() or Shape.TAGS in map(
            shape, fields
        ):
            break  # This is a row, so no header follows.
    return titles, titles


def _filled(fields: Sequence[str]) -> int:
    return sum(map(bool, fields))


def _is_header(fields: list[str], below: list[list[str]], kind: Kind, is_named: bool) -> bool:
    """Whether the fields are a header for the rows `below`.

    They are not if a field that is no known heading would fit among the values of its column.
    Otherwise they are a header if `is_named` says that they are known headings, or if they clearly
    differ from their columns, as a word above a column of numbers does.
    """
    if kind.may_be_wide and fields[0] == Role.LEMMA and "lem" not in "".join(fields[1:3]):
        # The sheets that this package writes start with `lemma`, whatever their other headings are.
        return any(fields[1:])
    below = [row for row in below if row != fields]
    columns = [Profile(column) for column in zip_longest(*below, fillvalue="")][:200]
    pairs = [(f, column) for f, column in zip_longest(fields[:200], columns, fillvalue=None) if f]
    unknown = [(f, column) for f, column in pairs if column and not role_of(f) and f != "#"]
    if any(column.admits(field) for field, column in unknown):
        return False
    if is_named or not any(fields[1:]):
        return is_named
    formal = [f for f, c in pairs if c and (c.is_numbers or c.is_tags or c.is_grammar)]
    if len(pairs) > 1 and any(shape(field) != Shape.TAGS for field in formal):
        return True
    # In a list of pairs, `present` beside `presents` is a row.
    labels = [f for f, c in pairs if c and c.filled and (is_grammar(f) or role_of(f) == Role.LEMMA)]
    if any(
        all(likeness(f, g) < 90 for g in fields if not (g in labels or is_grammar(g)))
        for f in labels
    ):
        return kind.may_be_wide
    for lemma, lemmas in pairs[:3]:
        forms = [
            f
            for f, column in unknown
            if lemmas and column is not lemmas and column.resembles(lemmas)
        ]
        if len(forms) > 1:
            return all(likeness(lemma, field) < ALIKE for field in forms)
    return len(unknown) > 2 and all(c.filled and not c.share(shape(f)) for f, c in unknown)


def _spans(upper: list[str], lower: list[str]) -> bool:
    """Whether two rows belong to one header, as when `Plural` spans `Nom` and `Dat` below it."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    labels = [b for a, b in pairs if b not in ("", a) and not role_of(b)]
    is_spanned = any(b and a in ("", left) for (left, _), (a, b) in pairwise(pairs))
    if not (is_spanned and any(upper[1:])) or any(role_of(a) and b in labels for a, b in pairs):
        return False
    is_repeated = len(set(labels)) < len(labels)
    if 2 * sum(map(is_grammar, labels)) > len(labels):
        return is_repeated or all(is_grammar(a) or role_of(a) for a in upper if a)
    # Labels in an unknown language are recognised by repeating under each upper heading, in a row
    # that does not start with a lemma.
    return is_repeated and (lower[0] in ("", upper[0]) or role_of(lower[0]) == Role.LEMMA)


def _is_title(records: Sequence[Record], kind: Kind, name: str) -> bool:
    (number, fields), *below = records
    text = max(fields, key=len)
    if _filled(fields) > 1 or shape(text) == Shape.TAGS:
        return False
    if kind.words != len(kind.roles) or kind.may_be_wide:
        is_over_tags = shape(text) != Shape.CODE and Profile(row[0] for _, row in below).is_tags
        return len(kind.roles) > 1 or reads_as_title(fields) or is_over_tags
    # In a list of words, a title must be unlike every entry.
    entries, words = [row[0] for _, row in below[1:] or below], text.split()
    is_longer = len(words) > max(len(entry.split()) for entry in entries)
    is_odd = text[0].isupper() and not any(entry[:1].isupper() for entry in entries)
    is_name = len(words) < 3 and text.istitle()
    stands_apart = below[0][0] > number + 1 and below[-1][0] - below[0][0] < 1.2 * len(below)
    is_prose = reads_as_title(fields) and not is_name
    if text.endswith(":") or ((is_odd or is_longer) and (stands_apart or is_prose)):
        return True
    is_doubtful = (is_longer and reads_as_title(fields)) or (is_odd and len(entries) > 3)
    if is_doubtful and Role.LEMMA in kind.roles:
        raise InputError(
            f"{name}, line {number}: cannot tell whether {text[:40]!r} is a title; if so, start "
            f"it with `# `, and if not, put the header `lemma` above it"
        )
    return False
