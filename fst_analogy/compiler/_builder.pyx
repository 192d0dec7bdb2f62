from libcpp cimport bool
from libcpp.string cimport string
from libcpp.vector cimport vector

from fst_analogy.analogy.text cimport Vowels, Word, to_word


cdef extern from "compiler/builder.hpp" namespace "compiler" nogil:
    cdef cppclass Entry:
        int row, column
        Word form
        float confidence

    cdef cppclass Entries:
        Vowels vowels
        vector[Word] lemmas
        vector[Entry] entries

    cdef struct Branch:
        int state, weight

    cdef cppclass Automaton:
        string write(const vector[Branch]&, float) except +

    cdef cppclass Guess:
        int depth, place
        float probability

    cdef struct TreeSettings:
        int depth, changes, columns
        float strength, discount, least_node, least_gain, least_lead, least_shift, least_runner_up

    cdef cppclass Builder:
        Entries grid
        Automaton automaton
        vector[string] tags
        vector[Guess] guesses
        void align() except +
        Branch lexicon(bool, const vector[int]&) except +
        void learn_guesses(bool, const vector[float]&, const TreeSettings&) except +
        Branch guesser(bool, const vector[int]&) except +


cdef class Kernel:
    cdef Builder builder

    def __init__(self, str vowels, lemmas, tags, rows, columns, forms, confidences):
        cdef Entry entry
        self.builder.grid.vowels = Vowels(to_word(vowels))
        self.builder.tags = tags
        for lemma in lemmas:
            self.builder.grid.lemmas.push_back(to_word(lemma))
        self.builder.grid.entries.reserve(len(forms))
        for entry.row, entry.column, form, entry.confidence in zip(rows, columns, forms, confidences):
            entry.form = to_word(form)
            self.builder.grid.entries.push_back(entry)
        with nogil:
            self.builder.align()

    def lexicon(self, bint inflect, vector[int] weights):
        cdef Branch found
        with nogil:
            found = self.builder.lexicon(inflect, weights)
        return found.state, found.weight

    def learn_guesses(self, bint inflect, vector[float] weights, TreeSettings settings):
        cdef size_t i
        with nogil:
            self.builder.learn_guesses(inflect, weights, settings)
        result = []
        for i in range(self.builder.guesses.size()):
            guess = &self.builder.guesses[i]
            result.append((guess.depth, guess.place, guess.probability))
        return result

    def guesser(self, bint inflect, vector[int] weights):
        cdef Branch found
        with nogil:
            found = self.builder.guesser(inflect, weights)
        return found.state, found.weight

    def write(self, branches, float margin):
        cdef vector[Branch] chosen
        cdef Branch branch
        for branch.state, branch.weight in branches:
            chosen.push_back(branch)
        return <bytes> self.builder.automaton.write(chosen, margin)
