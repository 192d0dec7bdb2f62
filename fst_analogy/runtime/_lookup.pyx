cimport cython
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_SET_ITEM
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.math cimport INFINITY, exp, llrint, log
from libc.string cimport memchr
from libcpp.string cimport string, to_string
from libcpp.vector cimport vector

from unicodedata import is_normalized

from fst_analogy import labels, limits
from fst_analogy.archive import weights
from fst_analogy.errors import ArchiveError
from fst_analogy.records import Reading


cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject*, Py_ssize_t)
    bint PyUnicode_IS_ASCII(object)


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


cdef extern from "runtime/search.hpp" namespace "runtime" nogil:
    cdef cppclass Transducer:
        size_t state_count, arc_count
        void read(const char*, size_t, bint, bint) except +

    cdef cppclass Answer:
        string text
        float weight

    cdef cppclass Query:
        string input
        vector[Answer] answers

    void search(const Transducer&, Query&, size_t, float) except +raise_damage


cdef extern from "runtime/walk.hpp" namespace "runtime" nogil:
    cdef cppclass Alphabet:
        void add(const string&, const vector[string]&, bint) except +
        bint fold(const string&, string&) except +

    cdef cppclass Match:
        string word
        size_t length
        float weight

    cdef cppclass Walk:
        vector[Match] matches
        bint reached_end
        void run(const Transducer&, const Alphabet&, const string&, const string&, float, bint, size_t) except +


Py_INCREF(ArchiveError)
archive_error = <PyObject*> ArchiveError

cdef float TIER = weights.TIER
cdef float LEXICON = weights.TIER * weights.INFERRED
cdef float RULES = weights.TIER * weights.GUESSED
cdef int GUESSED = weights.GUESSED
cdef Py_ssize_t MAX_WORD = limits.MAX_WORD
cdef size_t EVERY = limits.MAX_N_BEST
cdef size_t SPELLINGS = limits.MAX_SPELLINGS
cdef tuple SOURCES = weights.SOURCES
cdef str OPEN = labels.OPEN
cdef Py_UCS4 OPEN_CODE = labels.OPEN
cdef Py_UCS4 CLOSE_CODE = labels.CLOSE
cdef double FAR_FETCHED = 4.5  # A runner-up this costly is given only when a number is asked for.
cdef double MOST_OF_REST = 0.95
cdef type READING = Reading


cdef enum Kind:
    UNFIT  # It needs cleaning, escaping or refusing.
    CASED  # It has capitals, so the lexicon may also have it without them; or it has no letter.
    PLAIN


cdef Kind classify(word) noexcept:
    if type(word) is not str or not 0 < len(<str> word) <= MAX_WORD:
        return UNFIT
    cdef str text = <str> word
    cdef Kind kind = PLAIN
    cdef bint has_letter = False
    cdef Py_UCS4 c
    for c in text:
        if u"a" <= c <= u"z":
            has_letter = True
            continue
        if c < u" " or c == u"<" or c == OPEN_CODE or c == CLOSE_CODE or 0xD800 <= c <= 0xDFFF:
            return UNFIT
        if c.isupper():
            kind = CASED
        has_letter = has_letter or c.isalpha()
    c = text[0]
    if c.isspace():
        return UNFIT
    c = text[len(text) - 1]
    return UNFIT if c.isspace() else kind if has_letter else CASED


cdef str decode(const char* text, size_t size):
    cdef str word = PyUnicode_DecodeUTF8(text, size, "replace")
    # 0xEF starts the stand-in for "<", and few other characters.
    return word.replace(OPEN, "<") if memchr(text, 0xEF, size) else word


cdef inline void put(record, int at, field) noexcept:
    Py_INCREF(field)
    PyTuple_SET_ITEM(record, at, field)


cdef object reading(lemma, form, tags, cost, int tier):
    # Calling the class would take longer than the lookup.
    source = SOURCES[min(tier, 2)]
    record = PyType_GenericAlloc(<PyTypeObject*> READING, 5)
    put(record, 0, lemma)
    put(record, 1, form)
    put(record, 2, tags)
    put(record, 3, cost)
    put(record, 4, source)
    return record


cdef struct Ledger:
    int tier
    double cost, spent, surcharge


@cython.cdivision(True)
cdef void charge(Ledger* ledger, float weight, bint shares) noexcept:
    # A rule of a later tier speaks only for the probability that earlier answers left.
    cdef int tier = <int> min(weight / TIER, 1e6)
    if tier != ledger.tier and tier >= GUESSED and ledger.spent > 0:
        ledger.surcharge = -log(max(1 - ledger.spent, 0.01))
    ledger.tier = tier
    ledger.cost = max(ledger.cost, weight - tier * TIER + ledger.surcharge)
    cdef double probability = exp(-ledger.cost)
    # Weights are rounded, and shares must still add up to 1 at most.
    if shares and ledger.spent > 0 and probability > MOST_OF_REST * (1 - ledger.spent):
        probability = max(MOST_OF_REST * (1 - ledger.spent), 1e-12)
        ledger.cost = -log(probability)
    ledger.spent += probability


cdef int append_cost(string& out, double cost) except -1:
    # As "%.6f\n" would, in a tenth of the time.
    cdef long long millionths = llrint(cost * 1e6)
    out.append(to_string(millionths // 1000000)).append(b".")
    out.append(to_string(1000000 + millionths % 1000000), 1, 6).append(b"\n")
    return 0


@cython.final
cdef class Letters:
    cdef Alphabet alphabet

    def __init__(self, dict letters):
        for character, (keys, plain) in letters.items():
            self.alphabet.add(to_labels(character), [to_labels(key) for key in keys], plain)


cdef bytes to_labels(str text):
    return text.replace("<", OPEN).encode(errors="replace")


cdef class Runner:
    cdef Transducer fst

    def __init__(self, const unsigned char[::1] fst, bint inverted=False, bint traced=False):
        if fst.shape[0] == 0:
            raise ValueError("an FST is empty")
        cdef const char* data = <const char*> &fst[0]
        with nogil:
            self.fst.read(data, fst.shape[0], inverted, traced)

    @property
    def size(self):
        return self.fst.state_count, self.fst.arc_count

    def outputs(self, str text, float ceiling):
        cdef Query query
        query.input = text.encode(errors="replace")
        search(self.fst, query, EVERY, ceiling)
        return [(query.answers[i].text, query.answers[i].weight) for i in range(query.answers.size())]

    cpdef list spellings(self, Letters letters, str text, bytes tags, float ceiling):
        cdef Walk walk
        walk.run(self.fst, letters.alphabet, to_labels(text), tags, ceiling, False, SPELLINGS)
        return [
            (decode(walk.matches[i].word.data(), walk.matches[i].word.size()), walk.matches[i].weight)
            for i in range(walk.matches.size())
        ]

    def has_lemma(self, Letters letters not None, str text, float ceiling):
        cdef Walk walk
        walk.run(self.fst, letters.alphabet, to_labels(text), b"<", ceiling, True, 1)
        return walk.reached_end

    def prefixes(self, Letters letters not None, str text, float ceiling):
        cdef Walk walk
        cdef string spelt = to_labels(text)
        walk.run(self.fst, letters.alphabet, spelt, string(), ceiling, True, SPELLINGS)
        found = []
        for i in range(walk.matches.size()):
            match = &walk.matches[i]
            found.append((len(decode(spelt.data(), match.length)), decode(match.word.data(), match.word.size())))
        return found, walk.reached_end


cdef class Lexicon(Runner):
    cdef Letters letters
    cdef object normal_form
    cdef float rules  # What the lightest path that is not a word of the table weighs.

    def __init__(self, fst, Letters letters not None, normal_form, float rules):
        Runner.__init__(self, fst)
        self.letters, self.normal_form, self.rules = letters, normal_form, rules

    cdef bint is_normal(self, word) except -1:
        return PyUnicode_IS_ASCII(word) or not self.normal_form or is_normalized(self.normal_form, word)

    cdef bint has_one_spelling(self, Query& query) except -1 nogil:
        # Whether the table has no other word that this one may stand for.
        cdef Walk walk
        cdef string key
        cdef size_t cut = min(query.input.find(<char> b"<", 0), query.input.size())
        cdef string word = query.input.substr(0, cut)
        if not self.letters.alphabet.fold(word, key) or key.empty():
            return False
        walk.run(self.fst, self.letters.alphabet, key, query.input.substr(cut), self.rules, False, 2)
        return walk.matches.empty() or (walk.matches.size() == 1 and walk.matches[0].word == word)


cdef int set_input(Query& query, word, size_t room) except -1:
    cdef Py_ssize_t size
    cdef const char* text = PyUnicode_AsUTF8AndSize(word, &size)
    query.input.reserve(size + room)
    query.input.assign(text, size)
    return 0


@cython.final
cdef class Inflector(Lexicon):
    cdef dict columns

    def __init__(self, fst, letters, normal_form, dict columns):
        Lexicon.__init__(self, fst, letters, normal_form, RULES)
        self.columns = columns

    cdef int prepare(self, Query& query, lemma, bytes column) except -1:
        set_input(query, lemma, len(column))
        query.input.append(<const char*> column, len(column))
        return 0

    cdef bint run(self, Query& query, Kind kind) except -1 nogil:
        # Whether there is an answer that no other spelling could change.
        search(self.fst, query, 1, INFINITY)
        if query.answers.empty() or query.answers[0].text.empty():
            return False
        return query.answers[0].weight < LEXICON or (kind == PLAIN and self.has_one_spelling(query))

    cdef object settle(self, Query& query, lemma):
        if query.answers[0].weight >= LEXICON and not self.is_normal(lemma):
            return None
        return decode(query.answers[0].text.data(), query.answers[0].text.size())

    def entries(self, str key, str tags):
        return self.spellings(self.letters, key, self.columns[tags], self.rules)

    def best(self, lemma, tags):
        cdef Query query
        cdef Kind kind = classify(lemma)
        column = self.columns.get(tags)
        if kind == UNFIT or column is None:
            return None
        self.prepare(query, lemma, column)
        return self.settle(query, lemma) if self.run(query, kind) else None

    def best_of_each(self, list pairs):
        cdef vector[Query] queries = vector[Query](len(pairs))
        cdef vector[Kind] kinds = vector[Kind](len(pairs))
        cdef size_t i
        for i, (lemma, tags) in enumerate(pairs):
            column = self.columns.get(tags)
            kinds[i] = UNFIT if column is None else classify(lemma)
            if kinds[i] != UNFIT:
                self.prepare(queries[i], lemma, column)
        with nogil:
            for i in range(queries.size()):
                if kinds[i] != UNFIT and not self.run(queries[i], kinds[i]):
                    kinds[i] = UNFIT
        return [
            None if kinds[i] == UNFIT else self.settle(queries[i], pairs[i][0])
            for i in range(queries.size())
        ]

    def lightest(self, list lemmas, list tags):
        cdef Query query
        cdef list forms = [], found = []
        for lemma, column in zip(lemmas, tags):
            self.prepare(query, (<str> lemma).replace("<", OPEN), self.columns[column])
            search(self.fst, query, 1, INFINITY)
            query.answers.resize(1)
            forms.append(decode(query.answers[0].text.data(), query.answers[0].text.size())[:MAX_WORD])
            found.append(query.answers[0].weight)
        return forms, found

    def readings(self, str lemma, str tags, size_t n):
        cdef Query query
        cdef Ledger ledger = Ledger(0, 0, 0, 0)
        cdef size_t i
        self.prepare(query, labels.escape(lemma), self.columns[tags])
        search(self.fst, query, n, INFINITY)
        result = []
        for i in range(query.answers.size()):
            if query.answers[i].text.empty():  # The cell has no form.
                break
            charge(&ledger, query.answers[i].weight, False)
            form = decode(query.answers[i].text.data(), query.answers[i].text.size())
            result.append(reading(lemma, form, tags, ledger.cost, ledger.tier))
        return result


@cython.final
cdef class Analyzer(Lexicon):
    cdef dict tags
    cdef object other_tags
    cdef size_t guesses
    cdef float back_off, lexicon

    def __init__(self, fst, letters, normal_form, dict tags, other_tags, size_t guesses, float back_off):
        Lexicon.__init__(self, fst, letters, normal_form, back_off + RULES)
        self.tags = tags
        self.other_tags = other_tags
        self.back_off = back_off
        self.lexicon = back_off or LEXICON
        self.guesses = guesses

    cdef int run(self, Query& query, size_t n) except -1 nogil:
        # No number asks for every lexicon reading or, if there is none, a few guesses.
        if n == 0:
            search(self.fst, query, EVERY * EVERY, self.lexicon)
        if n or query.answers.empty():
            search(self.fst, query, n if n else self.guesses, INFINITY)
        return 0

    cdef bint price(self, Ledger* ledger, float weight, size_t n) noexcept:
        # Moves the ledger on to the next answer, and says whether that is worth giving.
        cdef bint first = ledger.spent == 0
        if weight < self.back_off:
            ledger.cost = weight
            return True
        charge(ledger, weight - self.back_off, True)
        return n or first or ledger.tier < GUESSED or ledger.cost <= FAR_FETCHED

    cdef list listed(self, Query& query, form, size_t n):
        cdef Ledger ledger = Ledger(0, 0, 0, 0)
        cdef size_t i, cut
        cdef list result = []
        for i in range(query.answers.size()):
            text, weight = &query.answers[i].text, query.answers[i].weight
            if not self.price(&ledger, weight, n):
                break
            cut = min(text.find(<char> b"<", 0), text.size())
            spelt = text.data()[cut:text.size()]
            if cut and (tags := self.tags.get(spelt)) is not None:
                lemma = decode(text.data(), cut)
            else:
                lemma, tags = self.other_tags(text[0])
            tier = GUESSED if 0 < self.back_off <= weight else ledger.tier
            result.append(reading(lemma, form, tags, ledger.cost, tier))
        return result

    cdef bint is_known(self, Query& query) noexcept nogil:
        return not query.answers.empty() and query.answers[0].weight < self.lexicon

    cdef bint answer(self, Query& query, Kind kind, size_t n) except -1 nogil:
        # Whether no other spelling or case could change the answers.
        self.run(query, n)
        if kind == PLAIN:
            return self.is_known(query) or self.has_one_spelling(query)
        return self.is_known(query) and query.answers.back().weight < self.lexicon and self.has_one_spelling(query)

    cdef bint ask(self, Query& query, form, size_t n) except -1:
        cdef Kind kind = classify(form)
        if kind == UNFIT:
            return False
        set_input(query, form, 0)
        return self.answer(query, kind, n) and (self.is_known(query) or self.is_normal(form))

    def entries(self, str key):
        return self.spellings(self.letters, key, b"", self.rules)

    def hfst_lines(self, forms, size_t n):
        cdef Query query
        cdef Ledger ledger
        cdef string out
        cdef size_t i
        cdef list result = []
        for form in forms:
            out.clear()
            if self.ask(query, form, n):
                ledger = Ledger(0, 0, 0, 0)
                for i in range(query.answers.size()):
                    if not self.price(&ledger, query.answers[i].weight, n):
                        break
                    out.append(query.input).append(b"\t").append(query.answers[i].text).append(b"\t")
                    append_cost(out, ledger.cost)
            plain = out.size() and not memchr(out.data(), 0xEF, out.size())
            out.append(b"\n")
            result.append(decode(out.data(), out.size()) if plain else None)
        return result

    def best(self, form, size_t n):
        cdef Query query
        return self.listed(query, form, n) if self.ask(query, form, n) else None

    def best_of_each(self, list forms, size_t n):
        cdef vector[Query] queries = vector[Query](len(forms))
        cdef vector[Kind] kinds = vector[Kind](len(forms))
        cdef size_t i
        for i, form in enumerate(forms):
            kinds[i] = classify(form)
            if kinds[i] != UNFIT:
                set_input(queries[i], form, 0)
        with nogil:
            for i in range(queries.size()):
                if kinds[i] != UNFIT and not self.answer(queries[i], kinds[i], n):
                    kinds[i] = UNFIT
        return [
            self.listed(queries[i], forms[i], n)
            if kinds[i] != UNFIT and (self.is_known(queries[i]) or self.is_normal(forms[i]))
            else None
            for i in range(queries.size())
        ]

    def knows(self, form):
        cdef Query query
        cdef Kind kind = classify(form)
        if kind == UNFIT:
            return None
        set_input(query, form, 0)
        search(self.fst, query, 1, self.lexicon)
        if not query.answers.empty():
            return True
        return False if self.has_one_spelling(query) and self.is_normal(form) else None

    def has(self, str form):
        cdef Query query
        set_input(query, labels.escape(form), 0)
        search(self.fst, query, 1, self.lexicon)
        return not query.answers.empty()

    def listed_for(self, str form):
        cdef Query query
        set_input(query, labels.escape(form), 0)
        search(self.fst, query, EVERY * EVERY, self.rules)
        return self.listed(query, form, EVERY)

    def readings(self, str form, size_t n):
        cdef Query query
        set_input(query, labels.escape(form), 0)
        self.run(query, n)
        return self.listed(query, form, n)
