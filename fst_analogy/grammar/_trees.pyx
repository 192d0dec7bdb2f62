from libcpp cimport bool
from libcpp.vector cimport vector

from fst_analogy.equations.text cimport Vowels, Word, to_str, to_word


cdef extern from "grammar/rules.hpp" namespace "rules" nogil:
    cdef cppclass Entry:
        int row, column
        Word form
        float confidence

    cdef cppclass Entries:
        Vowels vowels
        vector[Word] lemmas
        vector[Entry] entries

    cdef cppclass Guess:
        Word rule
        int column, depth, place
        float probability, corrections, reach

    cdef struct TreeSettings:
        int max_depth, max_changes, max_columns
        float prior_strength, discount, max_row_weight, min_node_weight
        float min_gain, min_prefix_lead, min_cost_shift, min_runner_up

    cdef cppclass Learner:
        Entries grid
        vector[Guess] guesses
        vector[Word] equations
        vector[int] equation_of
        void align(size_t, float) except +
        void find_equations(float) except +
        void learn_guesses(bool, const float*, const TreeSettings&) except +

    Word text_of(const Word&) except +


cdef class Alignments:
    cdef Learner learner

    def __init__(self, str vowels, lemmas, size_t width, rows, columns, forms, confidences, float finer_price):
        cdef Entry entry
        self.learner.grid.vowels = Vowels(to_word(vowels))
        for lemma in lemmas:
            self.learner.grid.lemmas.push_back(to_word(lemma))
        self.learner.grid.entries.reserve(len(forms))
        for entry.row, entry.column, form, entry.confidence in zip(rows, columns, forms, confidences):
            entry.form = to_word(form)
            self.learner.grid.entries.push_back(entry)
        with nogil:
            self.learner.align(width, finer_price)

    def equations(self, float shorter_stems):
        with nogil:
            self.learner.find_equations(shorter_stems)
        return [to_str(text) for text in self.learner.equations], self.learner.equation_of

    def learn_rules(self, bint inflect, const float[::1] weights, TreeSettings settings):
        cdef size_t i
        if <size_t> weights.shape[0] != self.learner.grid.entries.size():
            raise ValueError("each entry needs a weight")
        with nogil:
            self.learner.learn_guesses(inflect, &weights[0], settings)
        result = []
        for i in range(self.learner.guesses.size()):
            guess = &self.learner.guesses[i]
            text = to_str(text_of(guess.rule))
            figures = guess.probability, guess.corrections, guess.reach
            result.append((text, guess.column, guess.depth, guess.place, *figures))
        return result
