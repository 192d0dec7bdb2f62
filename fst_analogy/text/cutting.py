"""Cuts a chunk of text into tokens, and each token into words.

Unicode's rules, or a treebank's habits, give each junction its odds of being a cut. Known words
can outweigh these odds, and so can endings that the guesser knows. A token may then turn out to be
several words: because the treebank has it so, or because it ends or starts as such tokens do.

`formats.tokens` defines chunks, pieces and junctions. Here a *unit* is a sequence of pieces that no
junction cuts, before any clitic is taken off it.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from fst_analogy.formats.tokens import (
    RUNS,
    Chunk,
    Token,
    cut_by_unicode,
    folded,
    is_punctuation,
    junctions,
    pieces_of,
    role_of,
    shape_of,
    unicode_odds,
)
from fst_analogy.labels import check_text
from fst_analogy.limits import MAX_WORD
from fst_analogy.records import Reading
from fst_analogy.runtime._lookup import Analyzer, Framer
from fst_analogy.runtime.spelling import shared_start
from fst_analogy.text.conventions import Clitic, Clitics, Conventions

MAX_PIECES = 12
"""A sequence of more pieces than this is not looked up."""
KNOWN_MARK_BONUS = 2.0
"""A token gains this much for each punctuation mark, or letter of a script without spaces, that the
lexicon has in it. A guess gains as much for those in its ending, times its probability."""
LENGTH_TIE_BREAK = 0.01
"""A known token gains this much more for each piece, so that the longer of two wins a tie."""
EDGE_MARK_PENALTY = 2.0
"""An unknown token costs this much if it has punctuation where it is cut from its neighbour."""
MIN_CLITIC_SHARE = 0.03
"""A clitic that is less likely than this, by the token's letters alone, is not tried."""
MAX_COST = 4.0
SHORT_HOST = 3
"""A host is short if it has fewer letters than this."""


class CliticWeights(NamedTuple):
    """The log odds of a clitic are the sum of these, each times its feature.

    They were fitted by logistic regression on the dev files of eight treebanks together.
    """

    bias: float = -0.14
    log_odds_by_letters: float = 0.95
    host_is_attested: float = 1.41
    host_is_short: float = -0.96
    cost_of_host: float = -0.31
    whole_is_filled: float = -1.75
    cost_of_whole: float = 0.4


BestReading = Callable[[str], Reading | None]
Gain = tuple[float, bool]
"""What some pieces gain by their reading, and whether they are a known word."""


class _Rules(NamedTuple):
    """What the kernel needs, to cut the usual chunks and to hand the others back."""

    units: Callable[[str], list[str]]
    divided: Callable[[str], Chunk]
    """This is asked only about a unit that has a division, a clitic's letters or an apostrophe."""
    divisions: dict[str, Chunk]
    starts: tuple[str, ...]
    ends: tuple[str, ...]
    role_of: Callable[[str], int] = role_of
    folded: Callable[[str], str] = folded
    token: type[Token] = Token


class Cutter:
    def __init__(
        self, conventions: Conventions, best_reading: BestReading, lexicon: Analyzer
    ) -> None:
        self._conventions, self._best_reading = conventions, best_reading
        starts = tuple({kind.removed[::-1] for kind in conventions.proclitics.kinds})
        ends = tuple({kind.removed for kind in conventions.enclitics.kinds})
        rules = _Rules(self._units, self._divided, conventions.divisions, starts, ends)
        framer = Framer(lexicon, rules)
        self.framed, self._is_known = framer.framed, framer.is_known

    def cut(self, chunk: str) -> Chunk:
        before, tokens, after = self.framed(chunk)
        return before + tokens + after

    def _units(self, chunk: str) -> list[str]:
        check_text(chunk)
        if len(pieces := pieces_of(chunk)) == 1:
            return pieces
        shapes = tuple(map(shape_of, pieces))
        if len(chunk) > MAX_WORD and all(s in RUNS or is_punctuation(s) for s in shapes):
            return cut_by_unicode(chunk)
        gains = {}
        for start, shape in enumerate(shapes):
            shortest = 2 if shape in RUNS or is_punctuation(shape) else 1
            for end in range(start + shortest, min(start + MAX_PIECES, len(pieces)) + 1):
                if gain := self._gain(pieces[start:end], shapes[start:end]):
                    gains[start, end] = gain
        return ["".join(pieces[start:end]) for start, end in self._bounds(shapes, gains)]

    def _bounds(
        self, shapes: Sequence[str], gains: Mapping[tuple[int, int], Gain]
    ) -> list[tuple[int, int]]:
        """Where the units with the highest score start and end, by dynamic programming.

        Each cut scores its log odds. A known word also earns the positive odds of the junctions
        inside it, so that keeping it whole loses nothing.
        """
        learnt = self._conventions.junctions
        odds = [0.0, *(learnt.get(j, unicode_odds(j)) for j in junctions(shapes)), 0.0]
        spared = list(accumulate(max(0.0, own) for own in odds))
        is_mark = list(map(is_punctuation, shapes))
        # For each number of pieces, this has their best score and where their last unit starts.
        best = [(0.0, 0)]
        # An unknown unit may have any length, so only the best place to start one is remembered.
        unknown_start = (-math.inf, 0)
        for end in range(1, len(shapes) + 1):
            single = best[-1][0], end - 1
            dangling = EDGE_MARK_PENALTY * (is_mark[end - 1] and end < len(shapes))
            options = [single, (unknown_start[0] - dangling, unknown_start[1])]
            for start in range(max(0, end - MAX_PIECES), end):
                if (start, end) in gains:
                    gain, is_known = gains[start, end]
                    gain += (spared[end - 1] - spared[start]) * is_known
                    options.append((best[start][0] + gain, start))
            unknown_start = max(
                unknown_start,
                (single[0] - EDGE_MARK_PENALTY * (is_mark[end - 1] and end > 1), end - 1),
            )
            score, start = max(options)
            best.append((score + odds[end], start))
        bounds, end = [], len(shapes)
        while end:
            bounds.append((best[end][1], end))
            end = best[end][1]
        return bounds[::-1]

    def _gain(self, pieces: Sequence[str], shapes: Sequence[str]) -> Gain | None:
        text = "".join(pieces)
        if self._is_known(text):
            return KNOWN_MARK_BONUS * sum(
                shape not in RUNS for shape in shapes
            ) + LENGTH_TIE_BREAK * len(pieces), True
        has_mark_at_edge = is_punctuation(shapes[0]) or is_punctuation(shapes[-1])
        if has_mark_at_edge or not (reading := self._best_reading(text)):
            return None
        stem, ends = shared_start(folded(text), folded(reading.lemma)), accumulate(map(len, pieces))
        if not stem or self._is_known(text[stem:]):  # Such an ending is a word of its own.
            return None
        explained = sum(end > stem and s not in RUNS for end, s in zip(ends, shapes, strict=True))
        return (
            (KNOWN_MARK_BONUS * explained * math.exp(-reading.cost), False) if explained else None
        )

    def _divided(self, unit: str) -> Chunk:
        conventions = self._conventions
        if tokens := conventions.divisions.get(lower := folded(unit)):
            return _spelt_like(unit, tokens)
        if "'" not in lower and self._source_and_cost(unit)[0] == "attested":
            return (Token.of(unit),)
        before, host = self._without_clitic(unit, conventions.proclitics, -1)
        after, host = self._without_clitic(host, conventions.enclitics, 1)
        if not (before or after):
            return tuple(map(Token.of, self._at_apostrophe(unit)))
        words, parts = [host], [""]
        if before:
            words[:0], parts[:0] = (word[::-1] for word in before.words[::-1]), before.parts[::-1]
        if after:
            words, parts = [*words, *after.words], [*parts, *after.parts]
        if any(clitic.is_multiword for clitic in (before, after) if clitic):
            return _spelt_like(unit, [Token(unit, tuple(words), tuple(parts))])
        return _spelt_like(unit, [Token(w, (w,), (p,)) for w, p in zip(words, parts, strict=True)])

    def _without_clitic(self, unit: str, clitics: Clitics, side: int) -> tuple[Clitic | None, str]:
        """The likeliest clitic on one side, if it is likelier than none; and what is left."""
        best: tuple[float, Clitic | None, str] = 0.0, None, unit
        letters = unit[::side]
        for clitic, share in clitics.propose(folded(letters)) if clitics.kinds else ():
            if share < MIN_CLITIC_SHARE:
                continue
            host = (letters[: -len(clitic.removed)] + clitic.added)[::side]
            if (odds := self._clitic_odds(unit, host, share)) > best[0]:
                best = odds, clitic, host
        return best[1:]

    def _clitic_odds(self, unit: str, host: str, share: float) -> float:
        (whole, whole_cost), (own, host_cost) = map(self._source_and_cost, (unit, host))
        if whole == "attested":
            return -math.inf
        features = CliticWeights(
            bias=1,
            log_odds_by_letters=math.log(share / (1 - share)),
            host_is_attested=own == "attested",
            host_is_short=len(host) < SHORT_HOST,
            cost_of_host=host_cost,
            whole_is_filled=whole == "filled",
            cost_of_whole=whole_cost,
        )
        return float(sum(map(mul, features, CliticWeights())))

    def _source_and_cost(self, word: str) -> tuple[str, float]:
        reading = self._best_reading(word)
        return (reading.source, min(reading.cost, MAX_COST)) if reading else ("guessed", MAX_COST)

    def _at_apostrophe(self, unit: str) -> Iterator[str]:
        """Parts an unknown word such as `don't` into two known ones, near its apostrophe."""
        mark = folded(unit).find("'", 1, -1)
        if mark > 0 and not self._is_known(unit):
            for at in mark, mark + 1, mark - 1:
                if at and self._is_known(unit[:at]) and self._is_known(unit[at:]):
                    yield from (unit[:at], unit[at:])
                    return
        yield unit


def _spelt_like(unit: str, tokens: Sequence[Token]) -> Chunk:
    """Tokens that spell a unit but for its case, with the unit's own characters."""
    found, at = [], 0
    for number, (text, words, parts) in enumerate(tokens, 1):
        own = unit[at : at + len(text) if number < len(tokens) else None]
        at += len(own)
        if len(words) == 1:
            words = (own,)
        elif own.isupper() and len(own) > 1:
            words = tuple(map(str.upper, words))
        elif own[0].isupper():
            same = shared_start(folded(own), words[0])
            words = (own[:same] + words[0][same:] if same else words[0], *words[1:])
        found.append(Token(own, words, parts))
    return tuple(found)
