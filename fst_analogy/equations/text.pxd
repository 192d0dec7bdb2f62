cimport cython
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData


cdef extern from "equations/text.hpp" namespace "analogy" nogil:
    cdef cppclass Word:
        size_t size()
        void* data()
        void resize(size_t) except +

    cdef cppclass Vowels:
        Vowels()
        Vowels(const Word&) except +


@cython.boundscheck(False)
@cython.wraparound(False)
cdef inline int set_word(Word& word, str text) except -1:
    cdef Py_ssize_t i
    word.resize(len(text))
    for i in range(len(text)):
        (<Py_UCS4*> word.data())[i] = text[i]
    return 0


cdef inline Word to_word(str text) except *:
    cdef Word word
    set_word(word, text)
    return word


cdef inline str to_str(const Word& word):
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, word.data(), word.size())
