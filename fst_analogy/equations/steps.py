"""Each step of an equation, as Pynini algebra on bytes."""

from collections.abc import Collection, Iterable
from functools import cache
from typing import TYPE_CHECKING

from fst_analogy.equations._pattern import EDGE_COST, SLACK
from fst_analogy.equations.equation import (
    CLUSTER,
    CONSONANT,
    COPY,
    DELETE,
    DOUBLE,
    EDGES,
    INSERT,
    LETTER,
    STEM,
    STRETCH,
    VOWEL,
    Equation,
)
from fst_analogy.equations.openfst import import_pynini
from fst_analogy.equations.strings import acceptor, any_character

if TYPE_CHECKING:
    from pynini import Fst


def to_transducer(equation: Equation, letters: Collection[str] = (), vowels: str = "") -> "Fst":
    """One equation alone. `transducer.Compiler` makes thousands into one."""
    pynini, anything = import_pynini(), any_character().star
    pieces: list[Fst] = []
    first = None
    for step, text in equation.steps:
        if step == DELETE:
            pieces.append(pynini.cross(acceptor(text), ""))
        elif step == INSERT:
            pieces.append(pynini.cross("", acceptor(text)))
        elif step == DOUBLE:
            doubled = pynini.union(*(pynini.cross(acceptor(c), acceptor(c + c)) for c in text))
            pieces.append(pieces.pop() @ (anything + doubled))
        elif step == EDGES:
            pieces.append(pieces.pop() @ (anything + _edge(text[0])))
            first = _edge(text[1])
        elif step == STRETCH:
            stretch = _stretch(len(text))
            pieces.append(stretch if first is None else stretch @ (first + anything))
            first = None
        else:
            pieces.append(acceptor(text) if step == COPY else copier(step, letters, vowels))
    return sum(pieces, pynini.accep(""))


def copier(step: str, letters: Collection[str], vowels: str) -> "Fst":
    """For a step that copies from a set. A consonant is any of `letters` that is not a vowel."""
    if step in (LETTER, STEM):
        return any_character() if step == LETTER else any_character().star
    one = _one_of(c for c in letters if (c in vowels) == (step == VOWEL))
    return {CONSONANT: one, VOWEL: one, CLUSTER: one.star}[step]


def _one_of(letters: Iterable[str]) -> "Fst":
    pynini = import_pynini()
    return pynini.string_map([(text, text) for text in map(pynini.escape, letters)]).optimize()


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
