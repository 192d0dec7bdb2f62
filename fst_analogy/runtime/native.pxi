# Declares the C++ kernel, and carries text between it and Python.

cimport cython
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_SET_ITEM
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DATA, PyUnicode_DecodeUTF8, PyUnicode_KIND, PyUnicode_READ
from cython.operator cimport dereference
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memchr
from libcpp.string cimport string
from libcpp.string_view cimport string_view
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from unicodedata import is_normalized

from fst_analogy import labels, limits
from fst_analogy.archive import weights
from fst_analogy.errors import ArchiveError, InputError
from fst_analogy.records import Reading


cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject*, Py_ssize_t)
    void PyObject_GC_UnTrack(void*)


cdef extern from *:
    """
    #include <stdexcept>
    static PyObject* archive_error;
    static void raise_damage() {
      try { throw; }
      catch (const std::bad_alloc&) { PyErr_NoMemory(); }
      catch (const std::exception& e) { PyErr_Format(archive_error, "the archive is damaged: %s", e.what()); }
    }
    """
    PyObject* archive_error
    void raise_damage()


cdef extern from "runtime/packer.hpp" namespace "runtime" nogil:
    void native_check "runtime::check_fst"(const char*, size_t) except +
    string native_pack "runtime::pack"(const char*, size_t, bint, bint, float) except +


cdef extern from "runtime/ranker.hpp" namespace "runtime" nogil:
    cdef cppclass Buffer:
        const char* data()
        size_t size()
        void clear()
        void truncate(size_t)
        void append(string_view) except +

    cdef struct Header:
        uint32_t states, arcs

    cdef cppclass Transducer:
        Header header
        void open(const uint8_t*, size_t) except +

    cdef cppclass Answer:
        float weight

    cdef cppclass NativeConstraint "runtime::Constraint":
        vector[vector[string]] lists
        float start "from", stop "to"

    cdef cppclass Query:
        Buffer input
        vector[Answer] answers
        string_view text(size_t)

    void search(const Transducer&, Query&, size_t, float) except +raise_damage

    cdef cppclass Alphabet:
        void add(const string&, const vector[string]&) except +

    cdef cppclass Match:
        string word
        size_t length
        float weight

    cdef cppclass Walk:
        vector[Match] matches
        bint reached_end
        void run(const Transducer&, const Alphabet&, string_view, string_view, float, bint, size_t) except +

    size_t count_characters(string_view)

    cdef enum Trait:
        kCapital, kSmall, kLetter, kNumeric, kSpace, kUntidy, kUnstable, kStray, kOwnScript, kInAddress, kComposed

    cdef enum Case:
        kAsTyped

    cdef enum Shape:
        kPlain, kInnerCapitals, kCapitalised, kMixed, kAcronym, kCapitals, kNumber, kSymbol, kAddress, kShapes

    cdef cppclass Character:
        uint32_t traits
        uint64_t marks
        string key, lower, final_lower, title

    cdef cppclass NativeCharacters "runtime::Characters":
        uint64_t marks_lost_in_capitals
        const Character* find(uint32_t)
        void add(uint32_t, const Character&) except +
        void append_recased(Buffer&, string_view, Case) except +
        uint32_t differences(string_view, string_view)

    cdef cppclass Prices:
        float tier_weight, known_below, listed_below, back_off
        int guessed_tier
        double max_cost, far_fetched, most_of_rest, least_rest
        bint answers_share
        string no_answer

    cdef cppclass Columns:
        void insert(const string&) except +

    cdef cppclass Guess:
        Case spelling
        double odds
        bint needs_columns, capitalises
        Columns columns

    cdef cppclass Plan:
        vector[Case] spellings
        vector[Guess] guesses
        Columns capitalised
        bint walks, merges, restores_capital, is_own_lemma
        double odds_per_letter

    cdef cppclass Model:
        const Transducer* fst
        const NativeCharacters* characters
        const Alphabet* alphabet
        Prices prices
        vector[double] odds_by_differences
        size_t max_guesses, max_spellings
        string no_tags

    cdef cppclass Word:
        string_view exact, tidy, look_alike, tags
        const Plan* plan

    cdef cppclass Span:
        uint32_t size

    cdef cppclass Ranked:
        Span text, spelling
        double cost
        uint8_t tier
        bint is_near

    cdef cppclass Ranker:
        vector[Ranked] ranked
        void clear()
        string_view text(Span)
        void rank(const Model&, const Word&, size_t, const NativeConstraint*) except +raise_damage


cdef extern from "runtime/traces.hpp" namespace "runtime" nogil:
    cdef cppclass Traced:
        size_t input
        float weight
        string text

    Traced untrace(size_t, float, string_view) except +
    void sort_as_queued(vector[Traced]&) except +


cdef extern from "runtime/lines.hpp" namespace "runtime" nogil:
    void append_hfst_line(Buffer&, string_view, string_view, double) except +
    void append_triple(Buffer&, string_view, string_view) except +


Py_INCREF(ArchiveError)
archive_error = <PyObject*> ArchiveError

cdef Py_ssize_t MAX_WORD = limits.MAX_WORD
cdef size_t EVERY = limits.MAX_N_BEST
cdef size_t SPELLINGS = limits.MAX_SPELLINGS
cdef str OPEN = labels.OPEN


cdef inline bint may_have_escapes(string_view text) noexcept nogil:
    # The byte 0xEF starts the stand-ins for "<" and ">", and few other characters.
    return memchr(text.data(), 0xEF, text.size()) != NULL


cdef str decode(string_view text):
    cdef str word = PyUnicode_DecodeUTF8(text.data(), text.size(), "replace")
    return word.replace(OPEN, "<") if may_have_escapes(text) else word


cdef bytes to_labels(str text):
    return text.replace("<", OPEN).encode(errors="replace")


cdef inline string_view view(const string& text) noexcept:
    return string_view(text.data(), text.size())


cdef inline string_view contents(const Buffer& text) noexcept:
    return string_view(text.data(), text.size())


cdef inline string_view bytes_view(bytes text) noexcept:
    return string_view(<const char*> text, len(text))


cdef inline string_view utf8(text) except *:
    # The bytes belong to the str, and live as long as it does.
    cdef Py_ssize_t size
    cdef const char* data = PyUnicode_AsUTF8AndSize(text, &size)
    return string_view(data, size)
