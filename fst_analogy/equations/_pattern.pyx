from libcpp.vector cimport vector

from fst_analogy.equations.text cimport Vowels, Word, to_str, to_word


cdef extern from "equations/pattern.hpp" namespace "analogy":
    const int kSlack, kEdgeCost

    cdef cppclass View:
        pass

    Word owned "analogy::Word"(View)

    cdef cppclass Pattern:
        int stretches()
        int length(int)
        View deleted(int)
        View inserted(int)
        View edges(int)
        int solve(const Word&, Word&) except +

    vector[Pattern] patterns(const Word&, const Word&, const Vowels&) except +


SLACK = kSlack
EDGE_COST = kEdgeCost


cdef str text(View view):
    return to_str(owned(view))


def describe(str a, str b, str vowels):
    cdef Word first = to_word(a), second = to_word(b)
    cdef vector[Pattern] found = patterns(first, second, Vowels(to_word(vowels)))
    cdef size_t n
    cdef int i
    result = []
    for n in range(found.size()):
        edits, lengths = [], []
        for i in range(found[n].stretches() + 1):
            edits.append((text(found[n].deleted(i)), text(found[n].inserted(i)), text(found[n].edges(i))))
        for i in range(found[n].stretches()):
            lengths.append(found[n].length(i))
        result.append((edits, lengths))
    return result


def solve(str a, str b, str c, str vowels):
    cdef Word first = to_word(a), second = to_word(b), x
    cdef vector[Pattern] found = patterns(first, second, Vowels(to_word(vowels)))
    cdef size_t n
    result = []
    for n in range(found.size()):
        cost = found[n].solve(to_word(c), x)
        result.append((to_str(x), cost) if cost >= 0 else None)
    return result
