"""Solves an analogical equation by intersecting modified Levenshtein automata.

`x` solves `A : B :: C : x` if it meets three conditions. It has the letters of B and C less those
of A, it lies as far from C as B does from A, and it lies as far from B as C does from A. Each
condition becomes an acceptor. Distances count characters, so the automata are built on code points.
Those that are returned have UTF-8 byte labels, like every transducer of this package.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from fst_analogy import labels
from fst_analogy.equations._solver import LEVELS, PIECE, UNCUT
from fst_analogy.equations.definition import distance
from fst_analogy.errors import LimitError
from fst_analogy.limits import check_word
from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst

State = TypeVar("State", bound=Hashable)

MAX_STATES = 200_000


def levenshtein_automaton(
    word: str, exactly: int, alphabet: str = "", max_states: int = MAX_STATES
) -> "Fst":
    """Accepts the strings whose distance from `word`, in insertions and deletions, is `exactly`.

    The strings use only the letters of `word` and of `alphabet`.
    """
    _check(word, alphabet)
    return _to_bytes(_at_distance(word, exactly, word + alphabet, max_states))


def solution_acceptor(
    a: str,
    b: str,
    c: str,
    neighbours: Iterable[tuple[str, int]] = (),
    max_states: int = MAX_STATES,
) -> "Fst":
    """Accepts every solution of `a : b :: c : x`, at the cost that `solve` gives it.

    Each `(word, distance)` among `neighbours` adds that word's automaton to the intersection.
    """
    _check(a, b, c)
    pynini = import_pynini()
    counts = Counter(b + c)
    counts.subtract(a)
    if min(counts.values(), default=0) < 0:
        return pynini.Fst()
    letters = "".join(sorted(+counts))
    words = _with_counts(letters, tuple(counts[letter] for letter in letters), max_states)
    for word, far in (c, distance(a, b)), (b, distance(a, c)), *neighbours:
        automaton = _at_distance(word, far, letters, max_states, counts.total())
        words = pynini.intersect(words, automaton).minimize()
        if words.num_states() > max_states:
            raise _too_large(max_states)
    if not words.num_states():
        return words
    cuts = _cuts(a, b, c, max_states)
    fewest = pynini.shortestdistance(cuts, reverse=True)[cuts.start()] if cuts.num_states() else 0
    last_rank = int(float(fewest)) + LEVELS if float(fewest) else UNCUT / PIECE
    rest = words + pynini.accep("", weight=last_rank)
    weighted = (pynini.intersect(words, cuts) | rest).rmepsilon()
    exact = 1 / (4 * PIECE)  # The default would round displacements away.
    return _to_bytes(pynini.determinize(weighted, delta=exact).minimize(delta=exact))


def _check(*words: str) -> None:
    for word in words:
        check_word(word)
        labels.check_text(word)


def _too_large(max_states: int) -> LimitError:
    return LimitError(f"an automaton needs over {max_states:,} states, the limit; raise max_states")


def _explore(
    start: State,
    arcs: Callable[[State], Iterable[tuple[str, float, State]]],
    is_final: Callable[[State], bool],
    max_states: int,
) -> "Fst":
    """Builds an acceptor on code points by following `arcs` from `start`.

    `arcs` gives the letter, weight and target of each arc of a state. An empty letter is epsilon.
    """
    pynini = import_pynini()
    fst = pynini.Fst()
    numbers = {start: fst.add_state()}
    fst.set_start(0)
    pending = [start]
    while pending:
        state = pending.pop()
        if is_final(state):
            fst.set_final(numbers[state])
        for letter, weight, target in arcs(state):
            if target not in numbers:
                if len(numbers) >= max_states:
                    raise _too_large(max_states)
                numbers[target] = fst.add_state()
                pending.append(target)
            label = ord(letter) if letter else 0
            fst.add_arc(numbers[state], pynini.Arc(label, label, weight, numbers[target]))
    return fst.connect().arcsort("ilabel")


def _at_distance(
    word: str, exactly: int, alphabet: str, max_states: int, length: int | None = None
) -> "Fst":
    """Builds a deterministic acceptor of the strings at distance `exactly` from `word`.

    A state holds the number of letters read, then the distance from these letters to each prefix of
    `word`. If `length` is given, longer strings are left out.
    """
    letters, beyond = sorted(set(alphabet)), exactly + 1
    longest = len(word) + exactly if length is None else length

    def arcs(state: tuple[int, ...]) -> Iterator[tuple[str, float, tuple[int, ...]]]:
        read, *row = state
        for letter in letters if read < longest else ():
            new = [min(row[0] + 1, beyond)]
            for i, own in enumerate(word):
                new.append(row[i] if own == letter else min(row[i + 1] + 1, new[i] + 1, beyond))
            # Too few letters may be left to match the rest of the word.
            left = longest - read - 1
            if any(far + max(0, len(word) - i - left) < beyond for i, far in enumerate(new)):
                yield letter, 0, (read + 1, *new)

    start = (0, *(min(i, beyond) for i in range(len(word) + 1)))
    return _explore(start, arcs, lambda state: state[-1] == exactly, max_states)


def _with_counts(letters: str, counts: tuple[int, ...], max_states: int) -> "Fst":
    """Accepts every string that has each of `letters` as often as `counts` says.

    A state holds the counts that are still to be read.
    """
    if math.prod(count + 1 for count in counts) > max_states:
        raise _too_large(max_states)

    def arcs(left: tuple[int, ...]) -> Iterator[tuple[str, float, tuple[int, ...]]]:
        for i, count in enumerate(left):
            if count:
                yield letters[i], 0, (*left[:i], count - 1, *left[i + 1 :])

    return _explore(counts, arcs, lambda left: not any(left), max_states)


def _cuts(a: str, b: str, c: str, max_states: int) -> "Fst":
    """Accepts each `x` that a cut into pieces gives, at the cost of the cut."""
    # A state holds a position in each of a, b and c, and whether the current piece of x is taken
    # from c. That is None before the first piece.
    Place = tuple[int, int, int, bool | None]

    def displacement(i: int, at: int, word: str) -> int:
        return min(abs(i - at), abs(len(a) - i - len(word) + at))

    def arcs(place: Place) -> Iterator[tuple[str, float, Place]]:
        i, j, k, taking_c = place
        cut = 1 + (displacement(i, j, b) + displacement(i, k, c)) / PIECE
        to_c, to_b = (0 if taking_c is kind else cut for kind in (True, False))
        if i < len(a) and a[i] == b[j : j + 1]:
            yield "", to_c, (i + 1, j + 1, k, True)
        if k < len(c):
            yield c[k], to_c, (i, j, k + 1, True)
        if i < len(a) and a[i] == c[k : k + 1]:
            yield "", to_b, (i + 1, j, k + 1, False)
        if j < len(b):
            yield b[j], to_b, (i, j + 1, k, False)

    start: Place = (0, 0, 0, None)
    return _explore(start, arcs, lambda place: place[:3] == (len(a), len(b), len(c)), max_states)


def _to_bytes(fst: "Fst") -> "Fst":
    pynini = import_pynini()
    codes = {arc.ilabel for state in fst.states() for arc in fst.arcs(state)} - {0}
    if not codes:
        return fst
    pairs = [(pynini.escape(chr(c)), pynini.escape(labels.escape(chr(c)))) for c in sorted(codes)]
    spelling = pynini.string_map(pairs, input_token_type="utf8", output_token_type="byte").star
    return (fst @ spelling).project("output").rmepsilon().arcsort("ilabel")
