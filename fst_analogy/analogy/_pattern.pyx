from libcpp.vector cimport vector

from fst_analogy.analogy.text cimport Vowels, Word, to_str, to_word


cdef extern from "analogy/pattern.hpp" namespace "analogy":
    const int kSlack, kEdgeCost

    cdef cppclass Edit:
        Word deleted, inserted
        unsigned left, right

    cdef cppclass Pattern:
        vector[Edit] edits
        vector[int] lengths
        int solve(const Word&, Word&) except +

    vector[Pattern] patterns(const Word&, const Word&, const Vowels&) except +


SLACK = kSlack
EDGE_COST = kEdgeCost


def describe(str a, str b, str vowels):
    cdef vector[Pattern] found = patterns(to_word(a), to_word(b), Vowels(to_word(vowels)))
    result = []
    for pattern in found:
        edits = []
        for edit in pattern.edits:
            edges = chr(edit.left) + chr(edit.right) if edit.left else ""
            edits.append((to_str(edit.deleted), to_str(edit.inserted), edges))
        result.append((edits, pattern.lengths))
    return result


def solve(str a, str b, str c, str vowels):
    cdef vector[Pattern] found = patterns(to_word(a), to_word(b), Vowels(to_word(vowels)))
    cdef Word x
    result = []
    for pattern in found:
        cost = pattern.solve(to_word(c), x)
        result.append((to_str(x), cost) if cost >= 0 else None)
    return result
