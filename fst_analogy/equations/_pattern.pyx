from libcpp.vector cimport vector

from fst_analogy.equations.text cimport Vowels, Word, to_str, to_word


cdef extern from "equations/pattern.hpp" namespace "analogy":
    const int kSlack, kEdgeCost

    cdef cppclass Pattern:
        Word steps() except +
        int solve(const Word&, Word&) except +

    vector[Pattern] regular_patterns(const Word&, const Word&, const Vowels&) except +


SLACK = kSlack
EDGE_COST = kEdgeCost


def steps(str a, str b, str vowels):
    cdef Word first = to_word(a), second = to_word(b)
    cdef Vowels known = Vowels(to_word(vowels))
    cdef vector[Pattern] found = regular_patterns(first, second, known)
    return [to_str(found[n].steps()) for n in range(found.size())]


def solve(str a, str b, str c, str vowels):
    cdef Word first = to_word(a), second = to_word(b), x
    cdef Vowels known = Vowels(to_word(vowels))
    cdef vector[Pattern] found = regular_patterns(first, second, known)
    result = []
    for n in range(found.size()):
        cost = found[n].solve(to_word(c), x)
        result.append((to_str(x), cost) if cost >= 0 else None)
    return result
