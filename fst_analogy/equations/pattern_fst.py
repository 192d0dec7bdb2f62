"""An analogical equation as a weighted transducer.

`equation(A, B)` reads any `C` and writes the solutions of `A : B :: C : x`. It is
the union of the pair's patterns. A path pays for each way in which a stretch of
`C` differs from the donor's: in length, and in the letters around an infix.
"""

from functools import cache
from typing import TYPE_CHECKING

from fst_analogy.equations._pattern import EDGE_COST, SLACK
from fst_analogy.equations.leaps import leaps
from fst_analogy.equations.openfst import import_pynini
from fst_analogy.equations.patterns import Pattern, patterns
from fst_analogy.equations.strings import acceptor, any_character

if TYPE_CHECKING:
    from pynini import Fst


def equation(a: str, b: str, vowels: str = "") -> "Fst":
    """The transducer that solves `a : b :: c : x` for any `c`. Its shortest path is the best `x`.

    >>> (acceptor("machen") @ equation("sagen", "gesagt")).string()
    'gemacht'
    """
    pynini = import_pynini()
    readings = [_transducer(pattern) for pattern in patterns(a, b, vowels)]
    if ends := leaps(a, b, vowels):
        changes = (pynini.cross(acceptor(old), acceptor(new)) for old, new in ends)
        readings.insert(0, _stretch(0) + pynini.union(*changes))
    readings = [fst + pynini.accep("", weight=rank) for rank, fst in enumerate(readings)]
    return pynini.union(*readings).rmepsilon().arcsort("ilabel")


def _transducer(pattern: Pattern) -> "Fst":
    pynini = import_pynini()
    first, *edits = pattern.edits
    fst = pynini.cross(acceptor(first.deleted), acceptor(first.inserted))
    for before, length, after in zip(pattern.edits, pattern.lengths, edits, strict=False):
        stretch = _stretch(length)
        if before.edges:
            stretch = stretch @ (_edge(before.edges[1]) + any_character().star)
        if after.edges:
            stretch = stretch @ (any_character().star + _edge(after.edges[0]))
        fst = fst + stretch + pynini.cross(acceptor(after.deleted), acceptor(after.inserted))
    return fst


@cache
def _stretch(length: int) -> "Fst":
    """Copies about `length` characters; any number but none, if `length` is 0."""
    pynini = import_pynini()
    if not length:
        return any_character().plus.optimize()
    sizes = range(max(1, length - SLACK), length + SLACK + 1)
    copies = [any_character() ** n + pynini.accep("", weight=abs(n - length)) for n in sizes]
    return pynini.union(*copies).optimize()


def _edge(character: str) -> "Fst":
    """One character: free if it is the donor's."""
    pynini = import_pynini()
    return acceptor(character) | (any_character() + pynini.accep("", weight=EDGE_COST))
