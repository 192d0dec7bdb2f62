# Asks Python about each character once, and so reads most words without Python.


@cython.final
cdef class CharacterTable:
    # This remembers a number below 255 that a Python function gives for each character.
    cdef object function
    cdef vector[uint8_t] known  # Each is stored with 1 added, so that 0 is not yet known.

    def __cinit__(self, function):
        self.function = function

    cdef inline int get(self, Py_UCS4 code) except -1:
        cdef uint8_t value
        if code >= self.known.size() or not self.known[code]:
            value = 1 + self.function(chr(code))
            if code >= self.known.size():
                self.known.resize(<size_t> code + 256)
            self.known[code] = value
        return self.known[code] - 1


@cython.final
cdef class Characters:
    cdef NativeCharacters native
    cdef Alphabet alphabet
    cdef object describe
    cdef Py_ssize_t longest_acronym

    def __init__(self, describe, letters, uint64_t marks_lost_in_capitals, Py_ssize_t longest_acronym):
        self.describe, self.longest_acronym = describe, longest_acronym
        self.native.marks_lost_in_capitals = marks_lost_in_capitals
        for letter in letters:
            spelt = labels.escape(letter)
            self.alphabet.add(to_labels(spelt), vector[string](1, self.get(ord(spelt)).key))

    cdef inline const Character* get(self, Py_UCS4 code) except NULL:
        cdef const Character* found = self.native.find(code)
        return found if found else self.learn(code)

    cdef const Character* learn(self, Py_UCS4 code) except NULL:
        cdef Character own
        own.traits, own.marks, key, lower, final_lower, title = self.describe(chr(code))
        own.key, own.lower, own.final_lower, own.title = to_labels(key), to_labels(lower), to_labels(final_lower), to_labels(title)
        # The kernel may put a word in lower case, and then give it a capital again.
        self.traits(lower.replace(chr(code), ""))
        self.native.add(code, own)
        return self.native.find(code)

    cdef uint32_t traits(self, str text, Py_ssize_t start=0, Py_ssize_t end=-1) except? 0xFFFFFFFF:
        # These are the traits of all the characters together.
        cdef uint32_t found = 0
        cdef Py_ssize_t at
        cdef int kind = PyUnicode_KIND(text)
        cdef void* data = PyUnicode_DATA(text)
        cdef const Character* known
        for at in range(start, len(text) if end < 0 else end):
            known = self.native.find(PyUnicode_READ(kind, data, at))
            if not known:
                known = self.learn(text[at])
            found |= known.traits
        return found

    cdef Shape shape(self, uint32_t first, uint32_t rest, Py_ssize_t length) noexcept:
        if not (first | rest) & kLetter:
            return kNumber if (first | rest) & kNumeric else kSymbol
        if not rest & kCapital:
            return kCapitalised if first & kCapital else kPlain
        if not (first | rest) & kSmall:
            return kAcronym if length <= self.longest_acronym else kCapitals
        return kMixed if first & kCapital else kInnerCapitals

    def shape_of(self, str word):
        return self.shape(self.traits(word[:1]), self.traits(word, 1), len(word))

    def recased(self, str word, int how):
        cdef Buffer out
        self.traits(word)
        self.native.append_recased(out, utf8(word), <Case> how)
        return decode(contents(out))

    def differences(self, str typed, str listed):
        self.traits(typed + listed)
        return self.native.differences(utf8(typed), utf8(listed))
