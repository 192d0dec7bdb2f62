"""The definition of analogy, written again with nothing from the package, to check it by."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, permutations


@cache
def distance(a, b):
    row = list(range(len(b) + 1))
    for x in a:
        new = [row[0] + 1]
        for j, y in enumerate(b):
            new.append(row[j] if x == y else 1 + min(row[j + 1], new[j]))
        row = new
    return row[-1]


def holds(a, b, c, d):
    balanced = Counter(a + d) == Counter(b + c)
    return balanced and distance(a, b) == distance(c, d) and distance(a, c) == distance(b, d)


def all_solutions(a, b, c):
    letters = (Counter(b + c) - Counter(a)).elements()
    return {x for x in map("".join, set(permutations(letters))) if holds(a, b, c, x)}


def canonical(a, b, c, d):
    """The same for all eight forms of one analogy."""
    return frozenset({frozenset({a, d}), frozenset({b, c})})


def all_analogies(words):
    """All but the trivial a : b :: a : b."""
    by_letters = defaultdict(list)
    for at, a in enumerate(words):
        for d in words[at:]:
            by_letters["".join(sorted(a + d))].append((a, d))
    return {
        canonical(a, b, c, d)
        for pairs in by_letters.values()
        for (a, d), (b, c) in combinations(pairs, 2)
        if holds(a, b, c, d)
    }


def in_clusters(clusters):
    return {canonical(*p, *q) for pairs in clusters for p, q in combinations(pairs, 2)}


def rectangles(rows):
    for upper, lower in combinations(rows, 2):
        pairs = [(a, c) for a, c in zip(upper, lower, strict=True) if a and c]
        for (a, c), (b, d) in combinations(pairs, 2):
            yield a, b, c, d
