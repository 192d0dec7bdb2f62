"""Compares the stems of one lexeme: what alternates, and which edits make one from the lemma."""

from functools import lru_cache
from itertools import groupby

from rapidfuzz.distance import Indel, Levenshtein

from fst_analogy.equations.equation import COPY, DELETE, INSERT, Equation
from fst_analogy.grammar.grammar import Alternation, Alternations
from fst_analogy.hangul import to_letters


@lru_cache(maxsize=65536)
def find_alternations(base: str, stem: str, vowels: str) -> Alternations:
    """The changes from a lemma's own stem to another of its stems, from left to right."""
    base, stem = to_letters(base), to_letters(stem)
    found = []
    for is_same, run in groupby(Levenshtein.opcodes(base, stem), lambda op: op.tag == "equal"):
        if not is_same:
            edits = list(run)
            start, end = edits[0].src_start, edits[-1].src_end
            change = Alternation(base[start:end], stem[edits[0].dest_start : edits[-1].dest_end])
            found.append(_with_neighbour(change, base[:start][-1:], base[end:][:1], vowels))
    return tuple(found)


def _with_neighbour(change: Alternation, before: str, after: str, vowels: str) -> Alternation:
    """A grammar book writes `e → ie`, and not `∅ → i`.

    So letters that are only added or only dropped are stated with a neighbour of their own kind,
    a vowel beside a vowel or a consonant beside a consonant. Failing that, added letters are
    stated with the letter before them, as in `g → gu`.
    """
    old, new = change
    if old and new:
        return change
    if after and (after in vowels) == ((old + new)[-1] in vowels):
        return Alternation(old + after, new + after)
    if before and (new or (before in vowels) == (old[0] in vowels)):
        return Alternation(before + old, before + new)
    return change


def stem_equation(lemma: str, prefix: str, stem: str) -> Equation:
    """The equation that reads just this lemma, and writes this prefix and this stem."""
    if stem and lemma.startswith(stem):
        return Equation.of(INSERT + prefix, COPY + stem, DELETE + lemma[len(stem) :])
    steps, read, written = [], 0, 0
    # The last block is empty, and stands at the end of both words.
    for start, stem_start, size in Indel.editops(lemma, stem).as_matching_blocks():
        steps += [DELETE + lemma[read:start], INSERT + prefix + stem[written:stem_start]]
        steps.append(COPY + lemma[start : start + size])
        read, written, prefix = start + size, stem_start + size, ""
    return Equation.of(*steps)
