from libcpp cimport bool
from libcpp.vector cimport vector

from fst_analogy.equations.text cimport Vowels, Word, to_str, to_word


cdef extern from "paradigms/filler.hpp" namespace "paradigms" nogil:
    const int kFeatures, kHidden, kSecond

    cdef cppclass Cell:
        Word form
        float confidence

    cdef cppclass Grid:
        Vowels vowels
        vector[Cell] cells
        void add_part(const vector[Word]&, const vector[vector[int]]&, const vector[vector[int]]&) except +
        void set(int, int, const Word&, float, bool) except +

    cdef cppclass Support:
        int kind
        Word a, b, c
        float weight

    cdef cppclass Candidate:
        Word form
        float probability
        vector[Support] support

    cdef cppclass RunnerUp:
        int row, column
        Word form
        float probability

    cdef cppclass Dissent:
        int row
        Word form
        float probability, attested_probability

    cdef cppclass GivenCell:
        int column
        Word form
        float confidence
        bool attested

    cdef cppclass Ranker:
        vector[float] weights

    cdef cppclass NativeFilling "paradigms::Filling":
        Grid grid
        Ranker ranker
        vector[vector[RunnerUp]] runners_up
        void prepare() except +
        void end_pass()

    cdef cppclass NativeSolver "paradigms::CellSolver":
        NativeSolver(NativeFilling&) except +
        vector[float] features
        void fill_column(int, float, float) except +
        vector[Dissent] solve_attested(int) except +
        void forget_target()
        void aim(const vector[int]&, int, int) except +
        void propose_in_grid(int) except +
        vector[int] columns_read() except +
        void propose_for(int, const Word&, const vector[GivenCell]&) except +
        vector[Candidate]& candidates()
        vector[Candidate]& rank() except +
        void keep_support(bool)


LAYERS = (kFeatures, kHidden, kSecond, 1)


cdef vector[Word] to_words(texts) except *:
    cdef vector[Word] words
    for text in texts:
        words.push_back(to_word(text))
    return words


cdef class Filling:
    cdef NativeFilling native

    def __init__(self, str vowels):
        self.native.grid.vowels = Vowels(to_word(vowels))

    def add_part(self, lemmas, vector[vector[int]] tag_sets, vector[vector[int]] open_rows):
        self.native.grid.add_part(to_words(lemmas), tag_sets, open_rows)

    def set(self, int row, int column, str form, float confidence, bint attested):
        self.native.grid.set(row, column, to_word(form), confidence, attested)

    def prepare(self):
        self.native.prepare()

    def use_ranker(self, vector[float] weights):
        self.native.ranker.weights = weights

    def end_pass(self):
        self.native.end_pass()

    def cells(self):
        cdef size_t i
        forms, confidences = [], []
        for i in range(self.native.grid.cells.size()):
            forms.append(to_str(self.native.grid.cells[i].form))
            confidences.append(self.native.grid.cells[i].confidence)
        return forms, confidences

    def runners_up(self):
        result = []
        for column in self.native.runners_up:
            for other in column:
                result.append((other.row, other.column, to_str(other.form), other.probability))
        return result


cdef class CellSolver:
    cdef Filling filling
    cdef NativeSolver* solver

    def __cinit__(self, Filling filling not None):
        self.filling, self.solver = filling, new NativeSolver(filling.native)

    def __dealloc__(self):
        del self.solver

    def fill_column(self, int column, float settled, float least_runner_up):
        with nogil:
            self.solver.fill_column(column, settled, least_runner_up)

    def solve_attested(self, int column):
        cdef vector[Dissent] dissents
        with nogil:
            dissents = self.solver.solve_attested(column)
        result = []
        for d in dissents:
            result.append((d.row, to_str(d.form), d.probability, d.attested_probability))
        return result

    def forget_target(self):
        self.solver.forget_target()

    def aim(self, vector[int] tags, int column, int part):
        with nogil:
            self.solver.aim(tags, column, part)

    def describe(self, int row):
        with nogil:
            self.solver.propose_in_grid(row)
        forms = []
        for candidate in self.solver.candidates():
            forms.append(to_str(candidate.form))
        return forms, (<char*> self.solver.features.data())[:4 * self.solver.features.size()]

    def columns_read(self):
        return self.solver.columns_read()

    def solve(self, int row, str lemma, cells):
        cdef vector[GivenCell] given
        cdef GivenCell cell
        for cell.column, form, cell.confidence, cell.attested in cells:
            cell.form = to_word(form)
            given.push_back(cell)
        self.solver.keep_support(True)
        self.solver.propose_for(row, to_word(lemma), given)
        self.solver.keep_support(False)
        result = []
        for candidate in self.solver.rank():
            support = []
            for s in candidate.support:
                support.append((s.weight, s.kind, to_str(s.a), to_str(s.b), to_str(s.c)))
            result.append((to_str(candidate.form), candidate.probability, support))
        return result
