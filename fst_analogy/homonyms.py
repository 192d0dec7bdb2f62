"""Tells apart the lexemes that share a lemma, such as German `Bank` "bench" and `Bank` "bank".

On the way from a file to the grid, a lexeme is named by its *key*. The key of a lemma's first
lexeme is the lemma itself. Each later one adds a control character and its number.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Set
from itertools import count, product

_MARK = "\x1f"


def key_of(lemma: str, number: int) -> str:
    """The key of one of the lemma's lexemes. `number` is 0 for the first lexeme, 1 for the next."""
    return f"{lemma}{_MARK}{number:04}" if number else lemma


def lemma_of(key: str) -> str:
    return key.partition(_MARK)[0]


def keys_of(lemmas: Iterable[str]) -> list[str]:
    """A key for each row of one part of speech. A repeated lemma counts as a further lexeme."""
    seen, keys = Counter[str](), []
    for lemma in lemmas:
        keys.append(key_of(lemma, seen[lemma]))
        seen[lemma] += 1
    return keys


def shared_lemmas(keys: Iterable[str]) -> set[str]:
    """The lemmas that have more than one lexeme."""
    return {lemma_of(key) for key in keys if _MARK in key}


def match_homonyms(
    new: Mapping[str, Set[Hashable]], known: Mapping[str, Set[Hashable]]
) -> dict[str, str]:
    """Maps the key of each new lexeme to that of the matching known lexeme, or to an unused key.

    `new` and `known` map keys to facts about the lexeme, such as its forms. Keys alone cannot be
    trusted, because a sheet may have been sorted since it was compiled. So, among the lexemes of
    one lemma, those that share the most facts are paired first. A new lexeme gets an unused key
    only when no known lexeme of its lemma is left.
    """
    groups: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, keys in enumerate([new, known]):
        for key in sorted(keys):
            groups[lemma_of(key)][side].append(key)
    found: dict[str, str] = {}
    for lemma, (ours, theirs) in groups.items():
        free = dict.fromkeys(theirs)
        for key, other in sorted(
            product(ours, theirs), key=lambda p: -len(new[p[0]] & known[p[1]])
        ):
            if key not in found and other in free:
                found[key] = other
                del free[other]
        unused = (key for number in count() if (key := key_of(lemma, number)) not in known)
        found |= {key: next(unused) for key in ours if key not in found}
    return found
