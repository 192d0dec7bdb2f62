"""Finds the letters of affixes that alternate by their context, as in vowel harmony.

If one column has the suffixes `lar` and `ler`, then `a` and `e` alternate. That is harmony if the
vowel before the suffix says which of the two it has.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from fst_analogy.grammar.chain import FIRST_SYMBOL, Edge, Harmony, Side

MIN_PAIRS = 3
MIN_SHARE_OF_PAIRS = 0.15
"""Two letters alternate if this many pairs of affixes show it, and if those are this share of the
pairs in which either letter alternates with anything."""
MIN_PREDICTED = 0.85
"""The context must predict the letter this often."""
_COMPARED = 8
"""This many different affixes of a column are compared with each other."""

Attached = tuple[Edge, str]
"""A stem's edge, and the suffix that follows it."""


def find_harmonies(columns: Iterable[list[Attached]], vowels: str) -> list[Harmony]:
    pairs = Counter[tuple[str, str]]()
    contexts: dict[str, Counter[str]] = defaultdict(Counter)
    for column in columns:
        # Each affix is compared only with those that have vowels and consonants in the same places.
        by_shape: dict[tuple[bool, ...], list[Attached]] = defaultdict(list)
        for edge, affix in column:
            by_shape[tuple(letter in vowels for letter in affix)].append((edge, affix))
        for alike in by_shape.values():
            affixes = list(dict.fromkeys(affix for _, affix in alike))[:_COMPARED]
            differing = set()
            for one, other in combinations(affixes, 2):
                places = [at for at, letter in enumerate(one) if letter != other[at]]
                if sum(one[at] not in vowels for at in places) <= 1:
                    differing.update(places)
                    pairs.update(
                        {(min(one[at], other[at]), max(one[at], other[at])) for at in places}
                    )
            for edge, affix in alike if differing else ():
                for at, letter in enumerate(affix):
                    if at in differing:
                        contexts[letter][edge.vowel if letter in vowels else edge.letter] += 1
                    edge = edge.then(letter, vowels)
    harmonies = []
    for letters in _linked(pairs):
        letters.sort(key=lambda letter: -contexts[letter].total())
        seen = sorted({context for letter in letters for context in contexts[letter]})
        after = {c: max(letters, key=lambda letter: contexts[letter][c]) for c in seen}
        predicted = sum(contexts[letter][context] for context, letter in after.items())
        if predicted >= MIN_PREDICTED * sum(contexts[letter].total() for letter in letters):
            harmonies.append(Harmony("".join(letters), after))
    return harmonies


def with_symbols(side: Side, attached: Counter[Attached]) -> dict[str, str]:
    """Each affix, with a symbol in place of each letter that follows its harmony.

    The `e` of `ler` harmonises, and the `e` of `değil` does not. So a letter is judged together
    with all those of its harmony that stand between the same neighbours.
    """
    symbol_of = {
        ord(letter): FIRST_SYMBOL + number
        for number, harmony in enumerate(side.harmonies)
        for letter in harmony.letters
    }
    frames = {}
    for affix in {affix for _, affix in attached}:
        padded = f"^{affix.translate(symbol_of)}$"
        frames[affix] = [padded[at : at + 3] for at in range(len(affix))]
    seen, predicted = Counter[str](), Counter[str]()
    for (edge, affix), count in attached.items():
        for letter, frame in zip(affix, frames[affix], strict=True):
            seen[frame] += count
            predicted[frame] += count * (side.spell(frame[1], edge) == letter)
            edge = edge.then(letter, side.vowels)
    return {
        affix: "".join(
            frame[1] if predicted[frame] >= MIN_PREDICTED * seen[frame] else letter
            for letter, frame in zip(affix, own, strict=True)
        )
        for affix, own in frames.items()
    }


def _linked(pairs: Counter[tuple[str, str]]) -> Iterator[list[str]]:
    """The sets of letters that are linked by common enough pairs."""
    totals = Counter[str]()
    for pair, count in pairs.items():
        totals.update(dict.fromkeys(pair, count))
    sets: list[set[str]] = []
    for pair, count in sorted(pairs.items()):
        if count >= max(MIN_PAIRS, *(MIN_SHARE_OF_PAIRS * totals[letter] for letter in pair)):
            touched = [own for own in sets if not own.isdisjoint(pair)]
            sets = [own for own in sets if own.isdisjoint(pair)] + [set(pair).union(*touched)]
    return map(sorted, sets)
