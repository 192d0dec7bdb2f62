"""Infers the tag sets that a small table has missed, by analogy between those it has.

From `V;PRS;SG`, `V;PRS;PL` and `V;PST;SG` follows `V;PST;PL`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, permutations

from fst_analogy.tags.arguments import units
from fst_analogy.tags.sets import TagInventory, TagSet

Members = frozenset[str]
"""A tag set, without the order of its tags."""

MAX_DIFFERENCES = 300
"""Only this many of the commonest differences between tag sets are applied to other tag sets."""
UNSEEN_PAIR_FACTOR = 0.15
"""A new tag set's support is multiplied by this for each two of its tags never seen together."""


def unseen_columns(counts: Mapping[TagSet, int]) -> float:
    """Chao's estimate of how many columns a sample lacks, from those seen once and twice."""
    frequencies = Counter(counts.values())
    return frequencies[1] * (frequencies[1] - 1) / (2 * (frequencies[2] + 1))


def infer_columns(counts: Mapping[TagSet, int], room: int) -> list[TagSet]:
    """At most `room` new tag sets, best supported first; none for a table that seems complete."""
    wanted = min(room, 3 * len(counts), int(2 * unseen_columns(counts)))
    if wanted < 1:
        return []
    seen = dict.fromkeys(frozenset(units(tags)) for tags in sorted(counts))
    support: Counter[Members] = Counter()
    for (lost, gained), pairs in Counter(_differences(list(seen))).most_common(MAX_DIFFERENCES):
        for members in seen:
            if lost <= members and not gained & members:
                support[members - lost | gained] += pairs
    together = {pair for members in seen for pair in combinations(sorted(members), 2)}

    def rank(members: Members) -> tuple[float, list[str]]:
        tags = sorted(members)
        unseen = sum(pair not in together for pair in combinations(tags, 2))
        return -support[members] * UNSEEN_PAIR_FACTOR**unseen, tags

    write = TagInventory(list(counts)).write
    fresh = (members for members in support if members and members not in seen)
    return list(filter(None, map(write, sorted(fresh, key=rank)[:wanted])))


def _differences(seen: list[Members]) -> Iterator[tuple[Members, Members]]:
    """For each two tag sets that are nearly the same, the tags that only one or the other has."""
    widest = 2 if len(seen) < 400 else 1
    rests: dict[Members, list[Members]] = defaultdict(list)
    for members in seen:
        for size in range(widest + 1):
            for rest in map(frozenset, combinations(sorted(members), size)):
                rests[members - rest].append(rest)
    for shared, group in rests.items():
        if shared:
            yield from (pair for pair in permutations(group[:60], 2) if not pair[0] & pair[1])
