"""Learns from a treebank's chunks how its language's text is cut into words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from fst_analogy.formats.tokens import (
    Chunk,
    Junction,
    Token,
    folded,
    junctions,
    pieces_of,
    shape_of,
    unicode_odds,
)
from fst_analogy.text.conventions import Clitic, Clitics, Conventions

MAX_TOKENS_JOINED = 3
"""A word that the treebank has both whole and as up to this many tokens gets the commoner cut."""
MAX_CONTEXT = 6
"""A clitic's probability depends on this many of its host's letters."""


def learn_conventions(chunks: Mapping[Chunk, int]) -> Conventions:
    cuts, totals = Counter[Junction](), Counter[Junction]()
    ways: dict[str, Counter[Chunk]] = defaultdict(Counter)
    units = set[str]()
    for chunk, count in sorted(chunks.items()):
        pieces = pieces_of("".join(token.text for token in chunk))
        piece_ends = list(accumulate(map(len, pieces)))
        token_ends = {end: n for n, end in enumerate(accumulate(len(t.text) for t in chunk), 1)}
        # Each chunk counts once, as the odds are for new words, which are like rare ones.
        for junction, end in zip(junctions([*map(shape_of, pieces)]), piece_ends, strict=False):
            totals[junction] += 1
            cuts[junction] += end in token_ends
        chunk = tuple(Token(folded(t.text), tuple(map(folded, t.words))) for t in chunk)
        for start in range(len(chunk)):
            for end in range(start + 1, min(start + MAX_TOKENS_JOINED, len(chunk)) + 1):
                ways[_text(chunk[start:end])][chunk[start:end]] += count
        # A unit is what is left in one piece after every cut at a junction has been made.
        bounds = [0, *(token_ends[end] for end in piece_ends if end in token_ends)]
        units.update(_text(chunk[start:end]) for start, end in pairwise(bounds))
    usual = {unit: ways[unit].most_common(1)[0][0] for unit in sorted(units) if unit in ways}
    return Conventions(
        {junction: _odds(junction, cuts[junction], total) for junction, total in totals.items()},
        {unit: tokens for unit, tokens in usual.items() if tokens != (Token.of(unit),)},
        _clitics({unit[::-1]: _mirrored(tokens) for unit, tokens in usual.items()}),
        _clitics(usual),
    )


def _text(tokens: Chunk) -> str:
    return "".join(token.text for token in tokens)


def _mirrored(tokens: Chunk) -> Chunk:
    return tuple(Token(t.text[::-1], tuple(w[::-1] for w in t.words[::-1])) for t in tokens[::-1])


def _odds(junction: Junction, cuts: int, total: int) -> float:
    """Unicode's opinion counts as one more chunk."""
    prior = 1 / (1 + math.exp(-unicode_odds(junction)))
    return round(math.log((cuts + prior) / (total - cuts + 1 - prior)), 1)


def _clitics(usual: Mapping[str, Chunk]) -> Clitics:
    """Counts, for each ending, the units that have a clitic there and those that have none."""
    found = {unit: clitic for unit, own in usual.items() if (clitic := _enclitic(unit, own))}
    kinds = sorted(set(found.values()))
    numbers = {kind: number for number, kind in enumerate(kinds)}
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for unit, clitic in found.items():
        for ending in _endings(unit, len(clitic.removed), len(clitic.removed) + MAX_CONTEXT):
            counts[ending][numbers[clitic]] += 1
    # An ending that no clitic has is kept too, if it is the first to rule one out.
    totals = Counter(
        ending
        for unit in usual
        for ending in _endings(unit, 1, len(unit))
        if ending in counts or ending[1:] in counts
    )
    return Clitics(kinds, {e: (n, sorted(counts[e].items())) for e, n in sorted(totals.items())})


def _endings(unit: str, shortest: int, longest: int) -> Iterator[str]:
    return (unit[-length:] for length in range(shortest, min(longest, len(unit) - 1) + 1))


def _enclitic(unit: str, tokens: Chunk) -> Clitic | None:
    """The words that follow the unit's host, which is its longest word."""
    words = [word for token in tokens for word in token.words]
    host = max(words, key=len)
    if not (after := tuple(words[words.index(host) + 1 :])):
        return None
    start, in_host, size = SequenceMatcher(None, unit, host).find_longest_match()
    # A clitic has at least one letter of the token, even if the host has that letter too.
    size = min(size, len(unit) - start - 1)
    is_multiword = len(tokens) == 1
    clitic = Clitic(unit[start + size :], host[in_host + size :], after, is_multiword)
    is_exact = not clitic.added and clitic.removed == "".join(after)
    return clitic if size > 0 and (is_multiword or is_exact) else None
