"""Infers the combinations of tags that a table lacks, by analogy between those it has.

From `V;PRS;SG`, `V;PRS;PL` and `V;PST;SG` follows `V;PST;PL`. Each such combination gets a column,
and from that column rules of its own, so that the transducer can answer for it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, permutations

from fst_analogy.tags.arguments import topics, units
from fst_analogy.tags.sets import TagInventory, TagSet, part_of_speech

Members = frozenset[str]
"""A tag set, without the order of its tags."""
Difference = tuple[Members, Members]
"""The tags that one tag set loses, and those that it gains, to become another."""

ESTIMATE_FACTOR = 1.3
"""The estimate of how many columns a table lacks is a lower bound, so it is multiplied by this."""
MIN_SURPLUS, MAX_SURPLUS, SURPLUS = 24, 300, 3
"""Not all inferred columns exist, so more are inferred than seem to be missing: `MIN_SURPLUS` more,
and another `SURPLUS` for each missing one, up to `MAX_SURPLUS` in all."""
WORTHWHILE_SHARE = 0.2
"""If a smaller share of the queries is expected to need a missing column, the surplus is less."""
MAX_DIFFERENCES = 1500
"""Only this many of the commonest differences between tag sets are applied to other tag sets."""
RIVAL_PAIR_FACTOR = 0.02
"""A new tag set's support is multiplied by this if it has two tags of one category, such as two
cases, that no seen tag set has together."""
MAX_EXPECTED = 8
"""Two or three tags exclude each other if no tag set has them all, though by chance this many
would."""
UNSEEN_SOURCE_WEIGHT = 0.3
"""A tag set that is itself only inferred supports others with at most this weight."""
MIN_SHARED_TAGS = 0.7
"""Adjectives may have all the cells that nouns have, if this share of their tags are nouns' too."""
_MANY_COLUMNS, _MAX_COMPARED = 400, 60
"""To bound the time, a table with many columns is searched only for differences of one tag, and at
most 60 tag sets with the same other tags are compared."""


def unseen_columns(counts: Mapping[TagSet, int]) -> float:
    """Chao's estimate of how many columns a sample lacks, from those seen once and twice."""
    frequencies = Counter(counts.values())
    return frequencies[1] * (frequencies[1] - 1) / (2 * (frequencies[2] + 1))


def unseen_share(counts: Collection[int]) -> float:
    """Good and Turing's estimate of the share of queries whose column is not among the counted."""
    return sum(count == 1 for count in counts) / max(sum(counts), 1)


def infer_columns(
    counts: Mapping[TagSet, int], room: int, other_parts: Sequence[Sequence[TagSet]] = ()
) -> list[TagSet]:
    """At most `room` new tag sets for one part of speech, the best supported first."""
    missing = unseen_columns(counts)
    surplus = SURPLUS * missing * min(1, unseen_share(counts.values()) / WORTHWHILE_SHARE)
    wanted = min(room, int(ESTIMATE_FACTOR * missing + min(MIN_SURPLUS + surplus, MAX_SURPLUS)))
    if wanted < 1 or not counts:
        return []
    seen = dict.fromkeys((frozenset(units(tags)) for tags in sorted(counts)), 1.0)
    borrowed = [tags for other in other_parts for tags in _borrowed(list(counts), other)]
    sources = (
        dict.fromkeys((frozenset(units(tags)) for tags in borrowed), UNSEEN_SOURCE_WEIGHT) | seen
    )
    differences = Counter(_differences(list(sources))).most_common(MAX_DIFFERENCES)
    plausibility = _Plausibility(list(sources), [difference for difference, _ in differences])

    def best_from(sources: dict[Members, float]) -> list[tuple[Members, float]]:
        support = _support(sources, differences)
        fresh = ((m, own * plausibility(m)) for m, own in support.items() if m and m not in seen)
        return sorted((x for x in fresh if x[1]), key=lambda x: (-x[1], sorted(x[0])))[:wanted]

    # A tag set that differs from every seen one in two ways is reached through a new one.
    if found := best_from(sources):
        steps = {
            m: UNSEEN_SOURCE_WEIGHT * support / found[0][1] for m, support in found[:MAX_SURPLUS]
        }
        found = best_from(steps | sources)
    return list(filter(None, _in_order([members for members, _ in found], [*counts, *borrowed])))


def _in_order(fresh: list[Members], columns: list[TagSet]) -> Iterator[TagSet | None]:
    """Writes each new tag set in the commonest order among the columns that differ in one tag.

    A transducer reads the tags in one order only, and a table may have several habits of order.
    """
    gaps: dict[Members, list[tuple[TagSet, TagSet]]] = defaultdict(list)
    for tags in columns:
        for at in range(len(tags) if units(tags) == tags else 0):
            gaps[frozenset(tags) - {tags[at]}].append((tags[:at], tags[at + 1 :]))
    inventory = TagInventory(columns)
    for members in fresh:
        ways = ((*a, tag, *b) for tag in sorted(members) for a, b in gaps.get(members - {tag}, ()))
        votes = Counter(tags for tags in ways if sorted(units(tags)) == sorted(members))
        yield max(votes, key=votes.__getitem__) if votes else inventory.write(members)


def _borrowed(own: Sequence[TagSet], others: Sequence[TagSet]) -> list[TagSet]:
    """The tag sets of another part of speech under this one's name, if the two inflect alike."""
    name, their_name = (part_of_speech(columns[0]) for columns in (own, others))
    tags = {tag for column in own for tag in column} - {name}
    theirs = {tag for column in others for tag in column}
    if not (name and their_name and tags) or len(tags & theirs) < MIN_SHARED_TAGS * len(tags):
        return []
    # If every noun in the table is singular, an adjective's plural says nothing about a noun's.
    values = Counter(topic for tag in tags for topic in topics(tag))
    barred = {tag for tag in theirs - tags if any(values[topic] == 1 for topic in topics(tag))}
    renamed = (tuple(name if tag == their_name else tag for tag in column) for column in others)
    return [column for column in renamed if name in column and barred.isdisjoint(column)]


def _support(
    sources: dict[Members, float], differences: list[tuple[Difference, int]]
) -> dict[Members, float]:
    """Applies each difference to each source. A result's support is summed over the ways to it."""
    having: dict[str | None, list[Members]] = defaultdict(list)
    for members in sources:
        for tag in None, *members:
            having[tag].append(members)
    support = defaultdict(float, sources)
    for (lost, gained), pairs in differences:
        for members in having[min(lost, default=None)]:
            if lost <= members and gained.isdisjoint(members):
                support[members - lost | gained] += pairs * sources[members]
    return support


class _Plausibility:
    """Judges a new tag set by those pairs and triples of its tags that no seen tag set has."""

    def __init__(self, seen: list[Members], differences: list[Difference]) -> None:
        self._counts = Counter(
            tags for members in seen for n in range(4) for tags in combinations(sorted(members), n)
        )
        self._swapped = {(*lost, *gained) for lost, gained in differences if len(lost) == 1}
        self._of_pair, self._allows = cache(self._judge_pair), cache(self._judge_triple)

    def __call__(self, members: Members) -> float:
        tags = sorted(members)
        factor = math.prod(map(self._of_pair, combinations(tags, 2)))
        return factor if factor and all(map(self._allows, combinations(tags, 3))) else 0

    def _judge_pair(self, pair: tuple[str, str]) -> float:
        counts, (one, other) = self._counts, pair
        if pair in counts:
            return 1
        expected = counts[pair[:1]] * counts[pair[1:]] / counts[()]
        if expected > MAX_EXPECTED:
            return 0
        are_rivals = pair in self._swapped or topics(one) & topics(other)
        return (RIVAL_PAIR_FACTOR if are_rivals else 1) * math.exp(-expected)

    def _judge_triple(self, triple: tuple[str, str, str]) -> bool:
        """Its expected count follows from those of its pairs, by Kirkwood's approximation."""
        counts = self._counts
        singles, pairs = (math.prod(counts[own] for own in combinations(triple, n)) for n in (1, 2))
        return triple in counts or pairs * counts[()] <= MAX_EXPECTED * singles


def _differences(seen: list[Members]) -> Iterator[Difference]:
    """For each two tag sets that are nearly the same, the tags that only one or the other has."""
    widest = 2 if len(seen) < _MANY_COLUMNS else 1
    rests: dict[Members, list[Members]] = defaultdict(list)
    for members in seen:
        for size in range(widest + 1):
            for rest in map(frozenset, combinations(sorted(members), size)):
                rests[members - rest].append(rest)
    for shared, group in rests.items():
        if shared:
            yield from (
                pair for pair in permutations(group[:_MAX_COMPARED], 2) if not pair[0] & pair[1]
            )
