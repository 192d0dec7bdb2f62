"""Converts between another analyser's tags and ours."""

from collections.abc import Iterator, Sequence
from itertools import islice

from fst_analogy.tags.sets import TagSet

_MAX_CONVERSIONS = 64


class TagRules:
    """Each line pairs some of their tags with some of ours, or with none to drop them."""

    def __init__(self, lines: Sequence[Sequence[Sequence[str]]]) -> None:
        self.lines = [(tuple(theirs), tuple(ours)) for theirs, ours in lines]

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
        found = (tuple(dict.fromkeys(way)) for way in islice(ways(theirs), _MAX_CONVERSIONS))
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
