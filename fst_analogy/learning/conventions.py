"""Learns from a treebank's chunks how its language's text is cut into words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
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
"""Runs of up to this many tokens are counted as ways to cut their joined text. So if a treebank has
both `cannot` and `can` + `not`, the commoner of the two is chosen."""
MAX_CONTEXT = 6
"""A clitic's probability depends on at most this many of the letters next to it in its host."""


def learn_conventions(chunks: Mapping[Chunk, int]) -> Conventions:
    usual = _usual_divisions(chunks)
    return Conventions(
        _junction_odds(chunks),
        {unit: own for unit, own in usual.items() if len(own) > 1 or own[0].words != (unit,)},
        _clitics({unit[::-1]: _mirrored(own) for unit, own in usual.items()}),
        _clitics(usual),
    )


def _junction_odds(chunks: Iterable[Chunk]) -> dict[Junction, float]:
    """Estimates the log odds of a cut at each kind of junction.

    Each distinct chunk counts once, however common it is. The odds will be used for unseen words,
    which behave more like rare words than like frequent ones.
    """
    cuts, totals = Counter[Junction](), Counter[Junction]()
    for texts in sorted({tuple(token.text for token in chunk) for chunk in chunks}):
        pieces, token_ends = pieces_of("".join(texts)), set(accumulate(map(len, texts)))
        ends = accumulate(map(len, pieces))
        for junction, end in zip(junctions([*map(shape_of, pieces)]), ends, strict=False):
            totals[junction] += 1
            cuts[junction] += end in token_ends
    return {junction: _odds(junction, cuts[junction], total) for junction, total in totals.items()}


def _usual_divisions(chunks: Mapping[Chunk, int]) -> dict[str, Chunk]:
    """Finds the commonest way to cut each unit into tokens. Both are in lower case.

    A *unit* is a stretch of text that stays whole when a chunk is cut only at those token
    boundaries that are junctions. `hadn't` is a unit, as `had` and `n't` meet inside a run of
    letters. Two words that meet at an apostrophe also form a unit if either has an unusual part of
    speech there, as `'s` does in `it's`.
    """
    ways: dict[str, Counter[Chunk]] = defaultdict(Counter)
    units, pairs = set[str](), set[str]()
    for typed, count in sorted(chunks.items()):
        chunk = tuple(Token(folded(a), tuple(map(folded, b)), parts) for a, b, parts in typed)
        for start in range(len(chunk)):
            for end in range(start + 1, min(start + MAX_TOKENS_JOINED, len(chunk)) + 1):
                ways[_text(chunk[start:end])][chunk[start:end]] += count
        piece_ends = set(accumulate(map(len, pieces_of(_text(typed)))))
        token_ends = enumerate(accumulate(len(token.text) for token in typed), 1)
        bounds = [0, *(number for number, end in token_ends if end in piece_ends)]
        units.update(_text(chunk[start:end]) for start, end in pairwise(bounds))
        words = [token if any(map(str.isalpha, token.text)) else None for token in chunk]
        pairs.update(
            a.text + b.text for a, b in pairwise(words) if a and b and "'" in a.text + b.text
        )

    def commonest(text: str) -> Chunk:
        """Picks the commonest cut into words, and then its commonest parts of speech."""
        by_words = Counter[tuple[tuple[str, ...], ...]]()
        for tokens, count in ways[text].items():
            by_words[_words(tokens)] += count
        return max(ways[text], key=lambda own: (by_words[_words(own)], ways[text][own]))

    units.update(p for p in pairs if any(commonest(t.text) != (t,) for t in commonest(p)))
    return {unit: commonest(unit) for unit in sorted(units) if unit in ways}


def _text(tokens: Chunk) -> str:
    return "".join(token.text for token in tokens)


def _words(tokens: Chunk) -> tuple[tuple[str, ...], ...]:
    return tuple(token.words for token in tokens)


def _mirrored(tokens: Chunk) -> Chunk:
    return tuple(
        Token(text[::-1], tuple(word[::-1] for word in words[::-1]), parts[::-1])
        for text, words, parts in tokens[::-1]
    )


def _odds(junction: Junction, cuts: int, total: int) -> float:
    """The log odds of a cut, smoothed with Unicode's default as if that were one more example."""
    prior = 1 / (1 + math.exp(-unicode_odds(junction)))
    return round(math.log((cuts + prior) / (total - cuts + 1 - prior)), 1)


def _clitics(usual: Mapping[str, Chunk]) -> Clitics:
    """Counts, for each ending, the units that have a clitic there and those that have none."""
    found = {unit: clitic for unit, own in usual.items() if (clitic := _enclitic(unit, own))}
    # Clitics that differ only in their parts of speech are one kind, with the commonest of these.
    kinds: dict[Clitic, Clitic] = {}
    for clitic, _ in Counter(found.values()).most_common():
        kinds.setdefault(clitic._replace(parts=()), clitic)
    numbers = {kind: number for number, kind in enumerate(kinds)}
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for unit, clitic in found.items():
        for ending in _endings(unit, len(clitic.removed), len(clitic.removed) + MAX_CONTEXT):
            counts[ending][numbers[clitic._replace(parts=())]] += 1
    # An ending that is one letter longer than a clitic's is kept too, as evidence against it.
    totals = Counter(
        ending
        for unit in usual
        for ending in _endings(unit, 1, len(unit))
        if ending in counts or ending[1:] in counts
    )
    return Clitics(
        list(kinds.values()), {e: (n, sorted(counts[e].items())) for e, n in sorted(totals.items())}
    )


def _endings(unit: str, shortest: int, longest: int) -> Iterator[str]:
    return (unit[-length:] for length in range(shortest, min(longest, len(unit) - 1) + 1))


def _enclitic(unit: str, tokens: Chunk) -> Clitic | None:
    """Finds the clitic at the end of a unit, if it has one, such as `n't` in `hadn't`.

    The unit's longest word is taken for the host, and the words after it are the clitic.
    """
    words = [word for token in tokens for word in token.words]
    host = max(words, key=len)
    if not (after := tuple(words[words.index(host) + 1 :])):
        return None
    start, in_host, size = SequenceMatcher(None, unit, host).find_longest_match()
    # A clitic has at least one letter of the token, even if the host has that letter too.
    size = min(size, len(unit) - start - 1)
    is_multiword = len(tokens) == 1
    parts = tuple(part for token in tokens for part in token.parts)[-len(after) :]
    clitic = Clitic(unit[start + size :], host[in_host + size :], after, parts, is_multiword)
    is_exact = not clitic.added and clitic.removed == "".join(after)
    return clitic if size > 0 and (is_multiword or is_exact) else None
