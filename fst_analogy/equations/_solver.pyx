from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from fst_analogy.equations.text cimport Word, set_word, to_str, to_word


cdef extern from "equations/solver.hpp" namespace "analogy" nogil:
    const int kMaxTerm, kPiece, kLevels, kUncut

    cdef cppclass Solution:
        int cost
        Word word

    cdef cppclass Neighbour:
        Word word
        int distance

    bint solve_equation "analogy::solve"(
        const Word&, const Word&, const Word&, vector[Neighbour]&, size_t, int64_t, vector[Solution]&
    ) except +


MAX_TERM = kMaxTerm
PIECE = kPiece
LEVELS = kLevels
UNCUT = kUncut


def solve(str a, str b, str c, neighbours, size_t wanted, int64_t limit):
    cdef Word x = to_word(a), y = to_word(b), z = to_word(c)
    cdef vector[Neighbour] near
    cdef Neighbour neighbour
    cdef vector[Solution] found
    for word, neighbour.distance in neighbours:
        neighbour.word = to_word(word)
        near.push_back(neighbour)
    cdef bint finished
    with nogil:
        finished = solve_equation(x, y, z, near, wanted, limit, found)
    if not finished:
        raise OverflowError
    result = []
    for solution in found:
        result.append((to_str(solution.word), solution.cost))
    return result


def best_of_each(equations, int64_t limit, list answers):
    cdef Word x, y, z
    cdef vector[Neighbour] none
    cdef vector[Solution] found
    for a, b, c in equations:
        set_word(x, a)
        set_word(y, b)
        set_word(z, c)
        if not solve_equation(x, y, z, none, 1, limit, found):
            raise OverflowError
        answers.append(to_str(found[0].word) if found.size() else None)
