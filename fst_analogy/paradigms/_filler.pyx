from libcpp cimport bool
from libcpp.vector cimport vector

from fst_analogy.analogy.text cimport Vowels, Word, to_str, to_word


cdef extern from "paradigms/filler.hpp" namespace "paradigms" nogil:
    const int kFeatures, kHidden, kSecond

    cdef cppclass Cell:
        Word form
        float confidence

    cdef cppclass Grid:
        Vowels vowels
        vector[Cell] cells
        void add_part(const vector[Word]&, const vector[vector[int]]&, const vector[int]&) except +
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

    cdef cppclass Filler:
        Grid grid
        Ranker ranker
        vector[vector[RunnerUp]] runners_up
        vector[float] features
        void prepare() except +
        void fill_column(int, float, float) except +
        vector[Dissent] solve_attested(int) except +
        void end_pass()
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


cdef class Kernel:
    cdef Filler filler

    def __init__(self, str vowels):
        self.filler.grid.vowels = Vowels(to_word(vowels))

    def add_part(self, lemmas, vector[vector[int]] tag_sets, vector[int] open_rows):
        self.filler.grid.add_part(to_words(lemmas), tag_sets, open_rows)

    def set(self, int row, int column, str form, float confidence, bint attested):
        self.filler.grid.set(row, column, to_word(form), confidence, attested)

    def prepare(self):
        self.filler.prepare()

    def use_ranker(self, vector[float] weights):
        self.filler.ranker.weights = weights

    def fill_column(self, int column, float settled, float least_runner_up):
        with nogil:
            self.filler.fill_column(column, settled, least_runner_up)

    def solve_attested(self, int column):
        cdef vector[Dissent] dissents
        with nogil:
            dissents = self.filler.solve_attested(column)
        result = []
        for d in dissents:
            result.append((d.row, to_str(d.form), d.probability, d.attested_probability))
        return result

    def end_pass(self):
        self.filler.end_pass()

    def cells(self):
        cdef size_t i
        forms, confidences = [], []
        for i in range(self.filler.grid.cells.size()):
            forms.append(to_str(self.filler.grid.cells[i].form))
            confidences.append(self.filler.grid.cells[i].confidence)
        return forms, confidences

    def runners_up(self):
        result = []
        for column in self.filler.runners_up:
            for other in column:
                result.append((other.row, other.column, to_str(other.form), other.probability))
        return result

    def aim(self, vector[int] tags, int column, int part):
        with nogil:
            self.filler.aim(tags, column, part)

    def describe(self, int row):
        with nogil:
            self.filler.propose_in_grid(row)
        forms = []
        for candidate in self.filler.candidates():
            forms.append(to_str(candidate.form))
        return forms, (<char*> self.filler.features.data())[:4 * self.filler.features.size()]

    def columns_read(self):
        return self.filler.columns_read()

    def solve(self, int row, str lemma, cells):
        cdef vector[GivenCell] given
        cdef GivenCell cell
        for cell.column, form, cell.confidence, cell.attested in cells:
            cell.form = to_word(form)
            given.push_back(cell)
        self.filler.keep_support(True)
        self.filler.propose_for(row, to_word(lemma), given)
        self.filler.keep_support(False)
        result = []
        for candidate in self.filler.rank():
            support = []
            for s in candidate.support:
                support.append((s.weight, s.kind, to_str(s.a), to_str(s.b), to_str(s.c)))
            result.append((to_str(candidate.form), candidate.probability, support))
        return result
