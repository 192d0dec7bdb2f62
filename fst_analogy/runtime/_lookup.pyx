cimport cython
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_SET_ITEM
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.math cimport INFINITY, exp, fmod, log
from libc.string cimport memchr
from libcpp.string cimport string
from libcpp.string_view cimport string_view
from libcpp.vector cimport vector

from unicodedata import is_normalized

from fst_analogy import labels, limits
from fst_analogy.archive import weights
from fst_analogy.errors import ArchiveError
from fst_analogy.records import Reading
from fst_analogy.tags.sets import NO_TAGS


cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject*, Py_ssize_t)
    void PyObject_GC_UnTrack(void*)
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
        float weight

    cdef cppclass NativeConstraint "runtime::Constraint":
        vector[vector[string]] lists
        float start "from", stop "to"

    cdef cppclass Query:
        const NativeConstraint* constraint
        string input
        vector[Answer] answers
        string_view text(size_t)

    void swap "std::swap"(Query&, Query&)
    Query& scratch(const NativeConstraint*)

    void search(const Transducer&, Query&, size_t, float) except +raise_damage


cdef extern from "runtime/lines.hpp" namespace "runtime" nogil:
    void append_hfst_line(string&, const string&, string_view, double) except +
    void append_triple(string&, const string&, string_view) except +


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
cdef bytes UNTAGGED_LABELS = labels.spell_tags([NO_TAGS]).encode()
cdef const char* UNTAGGED = UNTAGGED_LABELS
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


cdef str decode(string_view text):
    cdef str word = PyUnicode_DecodeUTF8(text.data(), text.size(), "replace")
    # 0xEF starts the stand-in for "<", and few other characters.
    return word.replace(OPEN, "<") if memchr(text.data(), 0xEF, text.size()) else word


cdef inline string_view view(const string& text) noexcept:
    return string_view(text.data(), text.size())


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
    PyObject_GC_UnTrack(<void*> record)  # It holds only strings and a number.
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


@cython.final
cdef class Letters:
    cdef Alphabet alphabet

    def __init__(self, dict letters):
        for character, (keys, plain) in letters.items():
            self.alphabet.add(to_labels(character), [to_labels(key) for key in keys], plain)


@cython.final
cdef class Constraint:
    cdef NativeConstraint native

    def __init__(self, lists, skipped=(0, 0)):
        self.native.lists = lists
        self.native.start, self.native.stop = skipped


cdef inline const NativeConstraint* native(Constraint constraint) noexcept:
    if constraint is None:
        return NULL
    return &constraint.native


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
        return [(query.text(i).data()[:query.text(i).size()], query.answers[i].weight) for i in range(query.answers.size())]

    cpdef list spellings(self, Letters letters, str text, bytes tags, float ceiling):
        cdef Walk walk
        walk.run(self.fst, letters.alphabet, to_labels(text), tags, ceiling, False, SPELLINGS)
        return [
            (decode(view(walk.matches[i].word)), walk.matches[i].weight)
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
            found.append((len(decode(view(spelt).substr(0, match.length))), decode(view(match.word))))
        return found, walk.reached_end


cdef class Lexicon(Runner):
    cdef Letters letters
    cdef object normal_form
    cdef float lexicon, rules  # What the lightest guess weighs, and the lightest for a word outside the table.
    cdef double max_cost

    def __init__(self, fst, Letters letters not None, normal_form, float lexicon, float rules, double max_cost):
        Runner.__init__(self, fst)
        self.max_cost = max_cost
        self.letters, self.normal_form, self.lexicon, self.rules = letters, normal_form, lexicon, rules

    cdef bint is_known(self, Query* query) noexcept nogil:
        return not query.answers.empty() and query.answers[0].weight < self.lexicon

    cdef bint is_likely(self, float weight) noexcept nogil:
        return weight < TIER or self.max_cost >= TIER or fmod(weight, TIER) <= self.max_cost

    cdef bint is_normal(self, word) except -1:
        return PyUnicode_IS_ASCII(word) or not self.normal_form or is_normalized(self.normal_form, word)

    cdef bint has_one_spelling(self, Query* query) except -1 nogil:
        # Whether the table has no other word that this one may stand for.
        cdef Walk walk
        cdef string key
        cdef size_t cut = min(query.input.find(<char> b"<", 0), query.input.size())
        cdef string word = query.input.substr(0, cut)
        if not self.letters.alphabet.fold(word, key) or key.empty():
            return False
        walk.run(self.fst, self.letters.alphabet, key, query.input.substr(cut), self.rules, False, 2)
        return walk.matches.empty() or (walk.matches.size() == 1 and walk.matches[0].word == word)


cdef int set_input(Query* query, word) except -1:
    cdef Py_ssize_t size
    cdef const char* text = PyUnicode_AsUTF8AndSize(word, &size)
    query.input.assign(text, size)
    return 0


@cython.final
cdef class Batch:
    # Inputs end to end, to work on without the GIL.
    cdef string texts
    cdef vector[size_t] ends
    cdef vector[Kind] kinds

    cdef int add(self, word, bytes tags) except -1:
        cdef Kind kind = UNFIT if tags is None else classify(word)
        cdef Py_ssize_t size
        cdef const char* text
        if kind != UNFIT:
            text = PyUnicode_AsUTF8AndSize(word, &size)
            self.texts.append(text, size).append(<const char*> tags, len(tags))
        self.kinds.push_back(kind)
        self.ends.push_back(self.texts.size())
        return 0

    cdef int load(self, size_t i, Query* query) except -1 nogil:
        cdef size_t start = self.ends[i - 1] if i else 0
        query.input.assign(self.texts.data() + start, self.ends[i] - start)
        return 0


cdef class WordFinder(Lexicon):
    cdef bint find(self, Query* query, Kind kind) except -1 nogil:
        # Whether the first answer is one that no other spelling could change.
        return False

    cdef object word(self, Query* query, Kind kind, typed):
        if kind == UNFIT or not self.find(query, kind) or not (self.is_known(query) or self.is_normal(typed)):
            return None
        return decode(first_word(query))

    cdef list words(self, Batch batch, list typed):
        cdef Query* query = &scratch(NULL)
        cdef string found
        cdef vector[size_t] ends = vector[size_t](1, 0)
        cdef vector[char] known
        cdef size_t i
        with nogil:
            for i in range(batch.kinds.size()):
                batch.load(i, query)
                if batch.kinds[i] != UNFIT and self.find(query, batch.kinds[i]):
                    found.append(first_word(query).data(), first_word(query).size())
                ends.push_back(found.size())
                known.push_back(self.is_known(query))
        return [
            decode(string_view(found.data() + ends[i], ends[i + 1] - ends[i]))
            if ends[i + 1] > ends[i] and (known[i] or self.is_normal(typed[i]))
            else None
            for i in range(batch.kinds.size())
        ]


cdef inline string_view first_word(Query* query) noexcept nogil:
    cdef string_view text = query.text(0)
    return text.substr(0, text.find(<char> b"<", 0))


@cython.final
cdef class Inflector(WordFinder):
    cdef dict columns

    def __init__(self, fst, letters, normal_form, dict columns, double max_cost):
        Lexicon.__init__(self, fst, letters, normal_form, LEXICON, RULES, max_cost)
        self.columns = columns

    cdef Query* prepare(self, lemma, bytes column) except NULL:
        cdef Query* query = &scratch(NULL)
        set_input(query, lemma)
        query.input.append(<const char*> column, len(column))
        return query

    cdef bint find(self, Query* query, Kind kind) except -1 nogil:
        search(self.fst, query[0], 1, INFINITY)
        if query.answers.empty() or query.text(0).empty() or not self.is_likely(query.answers[0].weight):
            return False
        return self.is_known(query) or (kind == PLAIN and self.has_one_spelling(query))

    def entries(self, str key, str tags):
        return self.spellings(self.letters, key, self.columns[tags], self.rules)

    def best(self, lemma, tags):
        cdef Kind kind = classify(lemma)
        column = self.columns.get(tags)
        return None if kind == UNFIT or column is None else self.word(self.prepare(lemma, column), kind, lemma)

    def best_of_each(self, list pairs):
        cdef Batch batch = Batch()
        cdef list lemmas = []
        for lemma, tags in pairs:
            batch.add(lemma, self.columns.get(tags))
            lemmas.append(lemma)
        return self.words(batch, lemmas)

    def lightest(self, list lemmas, list tags):
        cdef Query* query
        cdef list forms = [], found = []
        for lemma, column in zip(lemmas, tags):
            query = self.prepare((<str> lemma).replace("<", OPEN), self.columns[column])
            search(self.fst, query[0], 1, INFINITY)
            query.answers.resize(1)
            found.append(query.answers[0].weight)
            forms.append(decode(query.text(0))[:MAX_WORD])
        return forms, found

    def readings(self, str lemma, str tags, size_t n):
        cdef Query query = self.prepare(labels.escape(lemma), self.columns[tags])[0]
        cdef Ledger ledger = Ledger(0, 0, 0, 0)
        cdef size_t i
        search(self.fst, query, n, INFINITY)
        result = []
        for i in range(query.answers.size()):
            if query.text(i).empty():  # The cell has no form.
                break
            charge(&ledger, query.answers[i].weight, False)
            result.append(reading(lemma, decode(query.text(i)), tags, ledger.cost, ledger.tier))
        return result


@cython.final
cdef class Analyzer(WordFinder):
    cdef dict tags
    cdef object other_tags
    cdef size_t guesses
    cdef float back_off

    def __init__(self, fst, letters, normal_form, dict tags, other_tags, size_t guesses, float back_off, double max_cost):
        Lexicon.__init__(self, fst, letters, normal_form, back_off or LEXICON, back_off + RULES, max_cost)
        self.tags = tags
        self.other_tags = other_tags
        self.back_off = back_off
        self.guesses = guesses

    cdef int run(self, Query* query, size_t n) except -1 nogil:
        # No number asks for every lexicon reading or, if there is none, a few guesses.
        if n == 0:
            search(self.fst, query[0], EVERY * EVERY, self.lexicon)
        if n or query.answers.empty():
            search(self.fst, query[0], n if n else self.guesses, INFINITY)
        self.drop_unknown(query)
        return 0

    cdef int drop_unknown(self, Query* query) except -1 nogil:
        # In a back-off archive, an answer with no tags says that the word is better left unknown.
        cdef size_t i
        for i in range(query.answers.size() if self.back_off else 0):
            if query.text(i).ends_with(UNTAGGED):
                query.answers.resize(i)
                break
        return 0

    cdef bint price(self, Ledger* ledger, float weight, size_t n) noexcept:
        # Moves the ledger on to the next answer, and says whether that is worth giving.
        cdef bint first = ledger.spent == 0
        if weight < self.back_off:
            ledger.cost = weight
            return True
        charge(ledger, weight - self.back_off, True)
        if ledger.tier and ledger.cost > self.max_cost:
            return False
        return n or first or ledger.tier < GUESSED or ledger.cost <= FAR_FETCHED

    cdef list listed(self, Query* query, form, size_t n):
        cdef Ledger ledger = Ledger(0, 0, 0, 0)
        cdef size_t i, cut
        cdef string_view text, last
        cdef list result = []
        lemma = None
        for i in range(query.answers.size()):
            text, weight = query.text(i), query.answers[i].weight
            if not self.price(&ledger, weight, n):
                break
            cut = min(text.find(<char> b"<", 0), text.size())
            spelt = text.data()[cut:text.size()]
            if cut and (tags := self.tags.get(spelt)) is not None:
                if text.substr(0, cut) != last:
                    last = text.substr(0, cut)
                    lemma = decode(last)
            else:
                last = string_view()
                lemma, tags = self.other_tags(text.data()[:text.size()])
            tier = GUESSED if 0 < self.back_off <= weight else ledger.tier
            result.append(reading(lemma, form, tags, ledger.cost, tier))
        return result

    cdef bint answer(self, Query* query, Kind kind, size_t n) except -1 nogil:
        # Whether there are answers that no other spelling or case could change.
        self.run(query, n)
        if kind == PLAIN:
            return not query.answers.empty() and (self.is_known(query) or self.has_one_spelling(query))
        return self.is_known(query) and query.answers.back().weight < self.lexicon and self.has_one_spelling(query)

    cdef bint find(self, Query* query, Kind kind) except -1 nogil:
        return not self.back_off and self.answer(query, kind, 1) and self.is_likely(query.answers[0].weight)

    cdef bint ask(self, Query* query, form, size_t n) except -1:
        cdef Kind kind = classify(form)
        if kind == UNFIT:
            return False
        set_input(query, form)
        return self.answer(query, kind, n) and (self.is_known(query) or self.is_normal(form))

    def entries(self, str key):
        return self.spellings(self.letters, key, b"", self.rules)

    def lines(self, forms, size_t n, bint hfst=False):
        cdef Query query
        cdef Ledger ledger
        cdef string out
        cdef size_t i
        cdef list result = []
        for form in forms:
            out.clear()
            if self.ask(&query, form, n):
                ledger = Ledger(0, 0, 0, 0)
                for i in range(query.answers.size()):
                    if not self.price(&ledger, query.answers[i].weight, n):
                        break
                    if hfst:
                        append_hfst_line(out, query.input, query.text(i), ledger.cost)
                    else:
                        append_triple(out, query.input, query.text(i))
            plain = out.size() and not memchr(out.data(), 0xEF, out.size())
            out.push_back(b"\n")
            result.append(decode(view(out)) if plain else None)
        return result

    def best(self, form, size_t n, Constraint constraint=None):
        # Making the records may run any Python, so the query is lent to this call alone.
        cdef Query query
        swap(query, scratch(native(constraint)))
        found = self.listed(&query, form, n) if self.ask(&query, form, n) else None
        swap(query, scratch(NULL))
        return found

    def lemma(self, form, Constraint constraint=None):
        cdef Kind kind = classify(form)
        cdef Query* query = &scratch(native(constraint))
        if kind != UNFIT:
            set_input(query, form)
        return self.word(query, kind, form)

    def lemma_of_each(self, list forms):
        cdef Batch batch = Batch()
        for form in forms:
            batch.add(form, b"")
        return self.words(batch, forms)

    def best_of_each(self, list forms, size_t n, Constraint constraint=None):
        cdef vector[Query] queries = vector[Query](len(forms))
        cdef Batch batch = Batch()
        cdef const NativeConstraint* wanted = native(constraint)
        cdef size_t i
        for form in forms:
            batch.add(form, b"")
        with nogil:
            for i in range(queries.size()):
                batch.load(i, &queries[i])
                queries[i].constraint = wanted
                if batch.kinds[i] != UNFIT and not self.answer(&queries[i], batch.kinds[i], n):
                    batch.kinds[i] = UNFIT
        return [
            self.listed(&queries[i], forms[i], n)
            if batch.kinds[i] != UNFIT and (self.is_known(&queries[i]) or self.is_normal(forms[i]))
            else None
            for i in range(queries.size())
        ]

    def knows(self, form):
        if classify(form) == UNFIT:
            return None
        cdef Query* query = &scratch(NULL)
        set_input(query, form)
        search(self.fst, query[0], 1, self.lexicon)
        if not query.answers.empty():
            return True
        return False if self.has_one_spelling(query) and self.is_normal(form) else None

    def has(self, str form, Constraint constraint=None):
        cdef Query query = exactly(form, constraint)
        search(self.fst, query, 1, self.lexicon)
        return not query.answers.empty()

    def listed_for(self, str form, Constraint constraint=None):
        cdef Query query = exactly(form, constraint)
        search(self.fst, query, EVERY * EVERY, self.rules)
        self.drop_unknown(&query)
        return self.listed(&query, form, EVERY)

    def readings(self, str form, size_t n, Constraint constraint=None):
        cdef Query query = exactly(form, constraint)
        self.run(&query, n)
        return self.listed(&query, form, n)


cdef Query exactly(str form, Constraint constraint) except *:
    cdef Query query
    query.constraint = native(constraint)
    query.input = to_labels(form)
    return query
