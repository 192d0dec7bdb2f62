"""Turns a pair `A : B` into equations, which make the same change to any other word.

`sagen : gesagt` gives "insert ge, copy a stretch, change en to t". A block is a substring that A
and B share. A pair gives up to three equations: one copies only the longest block, one copies the
long blocks, and one copies all blocks. If the pair doubles a consonant, as `stop : stopped` does,
an equation that doubles comes before these. Each equation costs 1 more than the one before it,
because it makes fewer demands of a word.

The filling of grids solves these same equations. It also handles two kinds of reduplication that no
transducer can express.
"""

from typing import TYPE_CHECKING

from fst_analogy.equations import _pattern
from fst_analogy.equations.equation import Equation
from fst_analogy.equations.transducer import to_transducer
from fst_analogy.equations.vowels import plain_vowels_near
from fst_analogy.labels import check_word_text
from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


def equations(a: str, b: str, vowels: str = "") -> list[Equation]:
    """The equations of the pair `a : b`, cheapest first.

    The letters in `vowels` are never doubled, and count for less than other letters when the words
    are aligned. By default they are `plain_vowels_near(a)`.
    """
    return list(map(Equation, _pattern.steps(a, b, _checked(vowels, a, b))))


def solutions(a: str, b: str, c: str, vowels: str = "") -> list[tuple[str, int]]:
    """Each equation's best solution of `a : b :: c : x` and its cost, cheapest first."""
    check_word_text(c)
    found = enumerate(_pattern.solve(a, b, c, _checked(vowels, a, b)))
    return sorted(((x[0], x[1] + rank) for rank, x in found if x), key=lambda x: x[1])


def equation(a: str, b: str, vowels: str = "") -> "Fst":
    """The transducer that solves `a : b :: c : x` for any `c`. Its shortest path is the best `x`.

    >>> (acceptor("machen") @ equation("sagen", "gesagt")).string()
    'gemacht'
    """
    pynini = import_pynini()
    ranked = enumerate(equations(a, b, vowels))
    weighed = (to_transducer(each) + pynini.accep("", weight=rank) for rank, each in ranked)
    return pynini.union(*weighed).rmepsilon().arcsort("ilabel")


def _checked(vowels: str, a: str, b: str) -> str:
    check_word_text(a)
    check_word_text(b)
    return vowels or plain_vowels_near(a)
