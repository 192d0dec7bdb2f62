"""Converts between another analyser's tags and ours."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from fst_analogy.errors import InputError, LeftOutWarning
from fst_analogy.formats.fields import Record, find_delimiter, split_fields
from fst_analogy.formats.text import display_name, read_lines
from fst_analogy.interop.algebra import any_word
from fst_analogy.labels import check_text, spell_tags
from fst_analogy.records import StrPath
from fst_analogy.tags import TagSet, join_tags, parse_tags
from fst_analogy.transducers.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst

_THEIR_TAG = re.compile(r"<([^<>]+)>|(\[[^\[\]]+\]|\+?[^\s;+<\[]+)")
_MARKED = ("<", "+", "[")
_HEADING = re.compile(r"(unimorph|ours?|ud|to|target|new)?[ _]?(tags?|features?|msd)?", re.I)
_ALTERNATIVES = 64


class TagMap:
    """Each line pairs tags of theirs with ours. Either side may recur; ours may be empty."""

    def __init__(self, lines: Iterable[tuple[str, str]]) -> None:
        self.lines = [self._parse(*line) for line in lines]

    @staticmethod
    def _parse(theirs: str, ours: str) -> tuple[TagSet, TagSet]:
        left = tuple(bracketed or plain for bracketed, plain in _THEIR_TAG.findall(theirs))
        if not left:
            raise InputError("expected the analyser's tags, a tab, and ours")
        return left, () if ours.strip() in ("", "-") else parse_tags(ours)

    @classmethod
    def load(cls, path: StrPath, encoding: str = "utf-8") -> "TagMap":
        name = display_name(path)
        lines = [
            line for line in read_lines(path, encoding) if not line[1].lstrip('"').startswith("#")
        ]
        delimiter, result = find_delimiter(lines, 2), cls(())
        for number, (theirs, *ours) in _rows(list(split_fields(lines, delimiter, name))):
            try:
                if not ours:
                    raise InputError("expected the analyser's tags, a tab, and ours (or -)")
                text = ";".join(ours) if delimiter == ";" else ours[0]
                check_text(theirs + text)
                result.lines.append(cls._parse(theirs.strip('"'), text.strip('"')))
            except InputError as error:
                raise InputError(f"{name}, line {number}: {error}") from None
        if not result.lines:
            raise InputError(f"{name} maps no tags")
        return result

    @classmethod
    def identity(cls, tags: Iterable[str]) -> "TagMap":
        result = cls(())
        result.lines = [((tag,), (tag,)) for tag in tags]
        return result

    @property
    def their_tags(self) -> set[str]:
        return {tag for theirs, _ in self.lines for tag in theirs}

    def to_ours(self, theirs: TagSet) -> list[TagSet]:
        """Every way to convert a whole sequence; longer and earlier lines first."""
        lines = sorted(self.lines, key=lambda line: -len(line[0]))

        def ways(rest: TagSet) -> Iterator[TagSet]:
            if not rest:
                yield ()
            for left, right in lines:
                if rest[: len(left)] == left:
                    yield from (right + more for more in ways(rest[len(left) :]))

        if not self.their_tags.issuperset(theirs):
            return []
        found = (tuple(dict.fromkeys(way)) for way in islice(ways(theirs), _ALTERNATIVES))
        return list(dict.fromkeys(filter(None, found)))

    def to_theirs(self, ours: TagSet) -> TagSet | None:
        """The first lines that account for each of our tags once, in the order of the map."""

        def cover(rest: frozenset[str]) -> list[int] | None:
            if not rest:
                return []
            first = next(tag for tag in ours if tag in rest)
            for number, (_, right) in enumerate(self.lines):
                fits = first in right and rest.issuperset(right)
                if fits and (more := cover(rest.difference(right))) is not None:
                    return [number, *more]
            return None

        numbers = cover(frozenset(ours))
        return None if numbers is None else sum((self.lines[n][0] for n in sorted(numbers)), ())

    def transducer(self) -> "Fst":
        """Copies a lemma and rewrites their tags as ours, line by line and in their order."""
        pynini = import_pynini()
        pairs = [tuple(pynini.escape(spell_tags(side)) for side in line) for line in self.lines]
        return (any_word() + pynini.string_map(pairs).plus).optimize()


def _rows(records: list[Record]) -> list[Record]:
    """Less a title and a header, and with their tags first if it is plain that they come second."""
    firsts, seconds = (
        sum("".join(fields[at : at + 1]).startswith(_MARKED) for _, fields in records)
        for at in (0, 1)
    )
    if not firsts and 2 * seconds > len(records):
        records = [(number, fields[1::-1]) for number, fields in records]
        firsts = seconds
    start = 0
    for _, fields in records:
        text = fields[0] or "".join(fields)
        is_title = not any(fields[1:]) and " " in text
        is_header = any(fields[1:2]) and bool(_HEADING.fullmatch(fields[1]))
        # Where all their other tags are marked, a line with no mark maps none.
        is_prose = 2 * firsts > len(records) and not re.search("[<+[]", text)
        if text.startswith(_MARKED) or not (is_title or is_header or is_prose):
            break
        start += 1
    return records[start:]


def report_unmapped(whose: str, sequences: Sequence[TagSet], mapped: set[str], effect: str) -> None:
    """Names the tags that the map lacks, and the tag sets that fail for another reason."""
    if not sequences:
        return
    lacking = Counter(tag for tags in sequences for tag in tags if tag not in mapped)
    others = [join_tags(tags) for tags in sequences if mapped.issuperset(tags)]
    causes = [f"the tag map lacks {', '.join(sorted(lacking))}"] if lacking else []
    if others:
        causes.append(f"nothing matches {', '.join(others[:5])}{', ...' * (len(others) > 5)}")
    message = f"{len(sequences):,} of {whose} tag sets {effect}: {'; and '.join(causes)}"
    warnings.warn(message, LeftOutWarning, stacklevel=3)
