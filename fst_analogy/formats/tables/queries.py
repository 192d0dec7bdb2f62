"""Finds the lemma and the tags in each line of a stream of queries.

As in a table, the user's `--columns` decides, then a header, and then the line itself. Each line
must be answered before the next is read, so columns cannot be compared. Instead, the tags that the
archive knows show which fields of a line are tags.
"""

from collections.abc import Callable

from fst_analogy.errors import InputError
from fst_analogy.formats.tables.fields import find_delimiter, split_line, unquote
from fst_analogy.formats.tables.headings import TAG_ROLES, Role, likely_role_of
from fst_analogy.formats.tables.preamble import Kind, is_comment, names_columns, reads_as_title
from fst_analogy.formats.tables.reader import joined
from fst_analogy.formats.tables.shapes import TAG_SHAPES, WORD_SHAPES, Shape, is_person, shape

_QUERIES = Kind((Role.LEMMA, Role.TAGS), "a lemma, a tab and tags")


class QuerySplitter:
    """Splits each line into a lemma and tags. A comment, title or header gives two empty
    strings."""

    def __init__(self, are_known_tags: Callable[[str], bool], columns: str | None = None) -> None:
        self.at_header = False
        """Whether the last line was the header."""
        self._are_known, self._begun, self._delimiter = are_known_tags, False, ""
        self._roles = list(map(likely_role_of, columns.split(","))) if columns else []
        if columns and not {Role.LEMMA, Role.TAGS} <= set(self._roles):
            raise InputError(f"--columns must name a lemma and tags, not {columns!r}")

    def __call__(self, line: str) -> tuple[str, str]:
        self.at_header = False
        lemma, _, tags = line.partition("\t")
        if not self._roles and lemma[:1] not in '#"' and self._are_known(tags):
            self._begun = True
            return lemma.strip(), tags.strip()
        delimiter = self._delimiter or find_delimiter([line], 2)
        fields = split_line(line, delimiter)
        if not any(fields) or is_comment(fields, _QUERIES):
            return "", ""
        if not self._begun and not any(map(self._are_known, fields[1:])):
            roles = list(map(likely_role_of, fields))
            in_words = all(shape(field) in WORD_SHAPES for field in fields)
            if names_columns(fields, _QUERIES) or (in_words and Role.LEMMA in roles[:-1]):
                self._begun = self.at_header = True
                if not self._roles and {Role.LEMMA, Role.TAGS} <= set(roles):
                    self._roles, self._delimiter = roles, delimiter
                return "", ""
            if reads_as_title(fields):
                return "", ""
        self._begun = True
        return self._by_roles(fields) if self._roles else self._by_content(fields, line)

    def _by_roles(self, fields: list[str]) -> tuple[str, str]:
        roles, at = list(self._roles), self._roles.index(Role.TAGS)
        # Any extra fields are tags that the separator has cut apart, as in `go;V;PST`.
        roles[at:at] = [Role.TAGS] * (len(fields) - len(roles))
        if len(fields) <= max(at, roles.index(Role.LEMMA)):
            raise InputError(f"expected {len(roles)} fields, found {len(fields)}")
        tags = [at for at, role in enumerate(roles) if role in TAG_ROLES]
        return fields[roles.index(Role.LEMMA)], unquote(joined(fields, tags))

    def _by_content(self, fields: list[str], line: str) -> tuple[str, str]:
        """The lemma is the first word. The tags start at the likeliest field after it."""
        fields = [unquote(field) for field in fields if shape(field) != Shape.EMPTY]
        if len(fields) > 2 and shape(fields[0]) == Shape.NUMBER and not self._are_known(fields[1]):
            del fields[0]
        if len(fields) < 2 or self._are_known(line):
            raise InputError(f"expected {_QUERIES.expected}, found {line[:40]!r}")
        known = [self._are_known(field) and not is_person(field) for field in fields]
        if known[0] and not any(known[1:]) and shape(fields[-1]) not in TAG_SHAPES:
            return fields[1], fields[0]

        # A form may stand before the tags, and may be spelt like a tag, so a field that is both
        # known and shaped like tags ranks first. Unknown tags can still be chosen, so that the user
        # is told of a mistyped tag.
        def rank(at: int) -> tuple[bool, bool, bool, int]:
            kind = shape(fields[at])
            is_likely = kind == Shape.TAGS or known[at]
            return (
                known[at] and kind in TAG_SHAPES,
                is_likely,
                kind == Shape.TAGS,
                -at if is_likely else at,
            )

        start = max(range(1, len(fields)), key=rank)
        tags = [start]
        for at in range(start + 1, len(fields)):
            is_count = is_person(fields[at]) and at == len(fields) - 1 and ";" in fields[tags[-1]]
            if shape(fields[at]) in TAG_SHAPES or (self._are_known(fields[at]) and not is_count):
                tags.append(at)
        return fields[0], joined(fields, tags)
