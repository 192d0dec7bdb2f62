"""Reads queries from a stream, as they arrive: the reader's rules, applied a line at a time."""

from collections.abc import Callable

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import find_delimiter, is_quoted, split_line, unquote
from fst_analogy.formats.headings import Role, likely_role_of
from fst_analogy.formats.preamble import Kind, is_comment, names_columns, reads_as_title
from fst_analogy.formats.shapes import TAG_SHAPES, WORD_SHAPES, Shape, shape

_QUERIES = Kind((Role.LEMMA, Role.TAGS), "a lemma, a tab and tags")


class QuerySplitter:
    """Gives each line's lemma and tags; two empty strings for a line that is no query.

    No later line can be waited for, so the archive's own tags show which fields are tags.
    """

    def __init__(self, are_known_tags: Callable[[str], bool]) -> None:
        self.at_header = False
        """Whether the last line was the header."""
        self._are_known = are_known_tags
        self._header: list[Role | None] = []
        self._delimiter = ""
        self._begun = False

    def __call__(self, line: str) -> tuple[str, str]:
        self.at_header = False
        lemma, _, tags = line.partition("\t")
        if not self._header and lemma[:1] not in '#"' and self._are_known(tags):
            self._begun = True
            return lemma.strip(), tags.strip()
        delimiter = self._delimiter or find_delimiter([line], 2)
        fields = split_line(line, delimiter, is_quoted(line))
        if not any(fields) or is_comment(fields, _QUERIES):
            return "", ""
        if not self._begun and not any(self._are_known(field) for field in fields[1:]):
            roles = list(map(likely_role_of, fields))
            in_words = all(shape(field) in WORD_SHAPES for field in fields)
            if names_columns(fields, _QUERIES) or (in_words and Role.LEMMA in roles[:-1]):
                self._begun = self.at_header = True
                if Role.LEMMA in roles and Role.TAGS in roles:
                    self._header, self._delimiter = roles, delimiter
                return "", ""
            if reads_as_title(fields):
                return "", ""
        self._begun = True
        return self._by_header(fields) if self._header else self._by_content(fields, line)

    def _by_header(self, fields: list[str]) -> tuple[str, str]:
        roles, at = list(self._header), self._header.index(Role.TAGS)
        roles[at:at] = [Role.TAGS] * (len(fields) - len(roles))  # The separator has cut them.
        if len(fields) <= max(at, roles.index(Role.LEMMA)):
            raise InputError(f"expected the header's {len(roles)} fields, found {len(fields)}")
        wanted = Role.TAGS, Role.PART, Role.FEATURE
        tags = [field for field, role in zip(fields, roles, strict=False) if role in wanted]
        return fields[roles.index(Role.LEMMA)], _joined(tags)

    def _by_content(self, fields: list[str], line: str) -> tuple[str, str]:
        fields = [field for field in fields if shape(field) != Shape.EMPTY]
        if len(fields) > 2 and shape(fields[0]) == Shape.NUMBER and not self._are_known(fields[1]):
            del fields[0]
        if len(fields) < 2 or self._are_known(line):
            raise InputError(f"expected {_QUERIES.expected}, found {line[:40]!r}")
        known = [shape(f) != Shape.NUMBER and self._are_known(unquote(f)) for f in fields]
        if known[0] and not any(known[1:]) and shape(fields[-1]) not in TAG_SHAPES:
            return fields[1], unquote(fields[0])
        # A form may stand before the tags, and be spelt like one. Mistyped tags get their error.
        after = range(1, len(fields))
        ranked = (
            [at for at in after if known[at] and shape(fields[at]) in TAG_SHAPES],
            [at for at in after if shape(fields[at]) == Shape.TAGS],
            [at for at in after if known[at]],
            [after[-1]],
        )
        start = next(filter(None, ranked))[0]
        tags, rest = [fields[start]], fields[start + 1 :]
        for at, field in enumerate(rest, 1):
            is_count = shape(field) == Shape.NUMBER and at == len(rest) and ";" in tags[-1]
            if shape(field) in TAG_SHAPES or (self._are_known(field) and not is_count):
                tags.append(field)
        return fields[0], _joined(tags)


def _joined(tags: list[str]) -> str:
    return ";".join(unquote(field) for field in tags if shape(field) != Shape.EMPTY)
