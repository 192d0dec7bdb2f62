from libc.stdint cimport int64_t, uint32_t
from libcpp cimport bool
from libcpp.map cimport map
from libcpp.string cimport string
from libcpp.vector cimport vector

from fst_analogy.equations.text cimport Vowels, Word, to_str, to_word


cdef extern from "filling/filler.hpp" namespace "filling" nogil:
    const int kFeatures

    cdef cppclass Cell:
        Word form
        float confidence

    cdef cppclass ParadigmGrid:
        Vowels vowels
        vector[Cell] cells
        void configure(const map[string, vector[float]]&) except +
        void add_part(const vector[Word]&, const vector[uint32_t]&, const vector[vector[int]]&) except +
        void add_cell(int, int, const Word&, float, bool, bool) except +

    cdef cppclass Support:
        int kind
        Word a, b, c
        float weight

    cdef cppclass GivenCell:
        int column
        Word form
        float confidence
        bool attested

    cdef cppclass NativeFilling "filling::Filling":
        ParadigmGrid grid
        bool with_edits
        void prepare() except +
        vector[int] unsettled(int, float) except +
        void write(int, int, const Word&, float) except +
        void end_pass()

    cdef cppclass NativeProposer "filling::Proposer":
        NativeProposer(NativeFilling&) except +
        vector[int] sizes
        vector[Word] forms
        vector[float] features
        vector[vector[Support]] support
        void forget_target()
        void aim(const vector[int]&, int, int) except +
        vector[int] columns_read() except +
        void propose(const vector[int]&, bool) except +
        void propose_for(int, const Word&, const vector[GivenCell]&) except +


FEATURE_COUNT = kFeatures


cdef class Filling:
    cdef NativeFilling native

    def __init__(self, str vowels, map[string, vector[float]] settings):
        self.native.grid.vowels = Vowels(to_word(vowels))
        self.native.grid.configure(settings)

    def add_part(self, lemmas, vector[uint32_t] traits, vector[vector[int]] tag_sets):
        cdef vector[Word] words
        for lemma in lemmas:
            words.push_back(to_word(lemma))
        self.native.grid.add_part(words, traits, tag_sets)

    def add_cells(self, cells):
        for row, column, form, confidence, attested, is_open in cells:
            self.native.grid.add_cell(row, column, to_word(form), confidence, attested, is_open)
        self.native.prepare()

    def consult_edits(self):
        self.native.with_edits = True

    def unsettled(self, int column, float settled):
        return self.native.unsettled(column, settled)

    def end_pass(self):
        self.native.end_pass()

    def cells(self):
        cdef vector[Cell]* cells = &self.native.grid.cells
        forms = [to_str(cells[0][i].form) for i in range(cells.size())]
        return forms, [cells[0][i].confidence for i in range(cells.size())]


cdef class Proposer:
    cdef Filling filling
    cdef NativeProposer* native

    def __cinit__(self, Filling filling not None):
        self.filling, self.native = filling, new NativeProposer(filling.native)

    def __dealloc__(self):
        del self.native

    def forget_target(self):
        self.native.forget_target()

    def aim(self, vector[int] tags, int column, int part):
        with nogil:
            self.native.aim(tags, column, part)

    def columns_read(self):
        return self.native.columns_read()

    cdef tuple proposed(self):
        return self.native.sizes, (<char*> self.native.features.data())[:4 * self.native.features.size()]

    def propose(self, vector[int] rows, bint hidden=False):
        with nogil:
            self.native.propose(rows, hidden)
        return self.proposed()

    def propose_for(self, int row, str lemma, cells):
        cdef vector[GivenCell] given
        cdef GivenCell cell
        for cell.column, form, cell.confidence, cell.attested in cells:
            cell.form = to_word(form)
            given.push_back(cell)
        self.native.propose_for(row, to_word(lemma), given)
        return self.proposed()

    def form(self, size_t candidate):
        return to_str(self.native.forms.at(candidate))

    def support(self, size_t candidate):
        return [(s.weight, s.kind, to_str(s.a), to_str(s.b), to_str(s.c)) for s in self.native.support.at(candidate)]

    def write(self, int column, const int64_t[:] rows, const int64_t[:] candidates, const float[:] confidences):
        cdef Py_ssize_t i
        with nogil:
            for i in range(rows.shape[0]):
                self.filling.native.write(rows[i], column, self.native.forms[candidates[i]], confidences[i])
