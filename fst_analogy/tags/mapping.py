"""Converts between another analyser's tags ("theirs") and the table's tags ("ours")."""

from collections.abc import Iterator, Sequence
from itertools import islice

from fst_analogy.tags.sets import TagSet

_MAX_CONVERSIONS = 64


class TagRules:
    """The lines of a tag map. Each pairs a sequence of their tags with some of our tags.

    A line with none of our tags drops their tags.
    """

    def __init__(self, lines: Sequence[Sequence[Sequence[str]]]) -> None:
        self.lines = [(tuple(theirs), tuple(ours)) for theirs, ours in lines]

    @property
    def their_tags(self) -> set[str]:
        return {tag for theirs, _ in self.lines for tag in theirs}

    def to_ours(self, theirs: TagSet) -> list[TagSet]:
        """The ways to convert a whole sequence of their tags, at most `_MAX_CONVERSIONS` of them.

        Conversions that use longer lines come first, and then those that use earlier lines.
        """
        lines = sorted(self.lines, key=lambda line: -len(line[0]))

        def ways(rest: TagSet) -> Iterator[TagSet]:
            if not rest:
                yield ()
            for left, right in lines:
                if rest[: len(left)] == left:
                    yield from (right + more for more in ways(rest[len(left) :]))

        if not self.their_tags.issuperset(theirs):
            return []
        found = (tuple(dict.fromkeys(way)) for way in islice(ways(theirs), _MAX_CONVERSIONS))
        return list(dict.fromkeys(filter(None, found)))

    def to_theirs(self, ours: TagSet) -> TagSet | None:
        """Converts our tags to theirs, or returns None if the map cannot.

        It takes the earliest lines that together cover each of our tags exactly once. Their tags
        come in the order of those lines in the map.
        """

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
