# What analysis and inflection share: handing plans and words to the ranker, and making records.

cdef tuple SOURCES = weights.SOURCES
cdef type READING = Reading
cdef size_t LARGE_BATCH = 256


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


@cython.final
cdef class Plans:
    cdef vector[Plan] by_shape

    def __cinit__(self, plans):
        cdef Plan* own
        cdef Guess* guess
        self.by_shape.resize(kShapes)
        for shape in range(<int> kShapes):
            plan, own = plans[shape], &self.by_shape[shape]
            own.walks, own.merges, own.restores_capital = plan.walks, plan.merges, plan.restores_capital
            own.odds_per_letter, own.is_own_lemma = plan.odds_per_letter, plan.is_own_lemma
            for how in plan.spellings:
                own.spellings.push_back(<Case> <int> how)
            for column in plan.capitalised:
                own.capitalised.insert(column)
            own.guesses.resize(len(plan.guesses))
            for at, stated in enumerate(plan.guesses):
                guess = &own.guesses[at]
                guess.spelling, guess.odds, guess.capitalises = <Case> <int> stated.spelling, stated.odds, stated.capitalises
                guess.needs_columns = stated.columns is not None
                for column in stated.columns or ():
                    guess.columns.insert(column)


@cython.final
cdef class Desk:
    # This is where one call does its work. It is kept for the next, which then allocates nothing.
    cdef Ranker ranker
    cdef vector[Word] words
    cdef vector[size_t] ends  # The answers for word i lie from ends[i] to ends[i + 1].
    cdef list held  # Some words point into these strings.

    def __cinit__(self):
        self.held = []


cdef inline void put(record, int at, field) noexcept:
    Py_INCREF(field)
    PyTuple_SET_ITEM(record, at, field)


cdef object reading(lemma, form, tags, const Ranked* answer):
    # Calling the class would take longer than the lookup.
    cost, source = answer.cost, SOURCES[min(answer.tier, 2)]
    record = PyType_GenericAlloc(<PyTypeObject*> READING, 5)
    put(record, 0, lemma)
    put(record, 1, form)
    put(record, 2, tags)
    put(record, 3, cost)
    put(record, 4, source)
    PyObject_GC_UnTrack(<void*> record)  # It holds only strings and a number.
    return record


cdef class Lexicon:
    cdef Model model
    cdef readonly Runner runner
    cdef Characters characters
    cdef Plans exact
    cdef object prepare, normal_form
    cdef dict irregular
    cdef uint32_t unstable
    cdef Desk spare

    def __init__(self, Runner runner not None, Characters characters not None, settings):
        self.runner, self.characters, self.exact = runner, characters, settings.exact
        self.prepare, self.normal_form, self.irregular = settings.prepare, settings.spelling.normal_form, settings.spelling.irregular
        self.unstable = kUnstable | (kComposed if self.normal_form == "NFD" else 0)
        self.model.fst, self.model.characters, self.model.alphabet = &runner.fst, &characters.native, &characters.alphabet
        self.model.odds_by_differences, self.model.no_tags = settings.odds_by_differences, settings.no_tags
        self.model.max_guesses, self.model.max_spellings = settings.guesses, SPELLINGS
        cdef Prices* own = &self.model.prices
        own.tier_weight, own.guessed_tier = weights.TIER, weights.GUESSED
        (
            own.known_below, own.listed_below, own.back_off, own.answers_share, own.no_answer,
            own.max_cost, own.far_fetched, own.most_of_rest, own.least_rest,
        ) = settings.prices

    @cython.final
    cdef inline Desk borrow(self):
        # Making records may run any Python, and so another lookup. That one gets its own desk.
        cdef Desk desk = self.spare
        self.spare = None
        if desk is None:
            desk = Desk.__new__(Desk)
        desk.ranker.clear()
        return desk

    @cython.final
    cdef inline int give_back(self, Desk desk) except -1:
        if desk.held:
            desk.held.clear()
        if desk.words.size() <= LARGE_BATCH:
            desk.words.clear()
            self.spare = desk
        return 0

    @cython.final
    cdef object read(self, Desk desk, typed, Plans plans, Word* word):
        # Fills in the word, and gives it as it should stand in a record.
        cdef Characters characters = self.characters
        cdef uint32_t first, inner, last, rest, every
        cdef Py_ssize_t length = len(<str> typed) if type(typed) is str else 0
        if not 0 < length <= MAX_WORD:
            return self.read_prepared(desk, typed, plans, word)
        first, last = characters.get((<str> typed)[0]).traits, characters.get((<str> typed)[length - 1]).traits
        inner = characters.traits(typed, 1, length - 1)
        rest, every = inner | (last if length > 1 else 0), first | inner | last
        if (
            every & kUntidy
            or (first | last) & kSpace
            or (every & kStray and every & kOwnScript)
            or (inner & kInAddress and every & kLetter)
            or (every & self.unstable and not self.is_normal(typed))
        ):
            return self.read_prepared(desk, typed, plans, word)
        word.exact = utf8(typed)
        word.tidy, word.look_alike = word.exact, string_view()
        word.plan = &plans.by_shape[<size_t> characters.shape(first, rest, length)]
        return typed

    @cython.final
    cdef bint is_normal(self, word) except -1:
        return is_normalized(self.normal_form, word) if self.normal_form else word not in self.irregular

    @cython.final
    cdef object read_prepared(self, Desk desk, typed, Plans plans, Word* word):
        prepared = self.prepare(typed)
        desk.held.append(prepared)
        cleaned, exact, tidy, look_alike, is_address = prepared
        self.characters.traits(exact + look_alike)
        word.exact, word.look_alike = utf8(exact), utf8(look_alike)
        word.tidy = word.exact if tidy == exact else utf8(tidy)
        cdef size_t shape = self.characters.shape_of(tidy)
        word.plan = &plans.by_shape[<size_t> kAddress if is_address else shape]
        return cleaned

    @cython.final
    cdef object enqueue(self, Desk desk, typed, Plans plans, string_view tags):
        # Adds a word to a batch. One that is not text gets no plan, and so no answers.
        cdef Word word
        word.tags = tags
        try:
            cleaned = self.read(desk, typed, plans, &word)
        except InputError:
            cleaned = None
            word.plan = NULL
        desk.words.push_back(word)
        return cleaned

    @cython.final
    cdef int rank_all(self, Desk desk, size_t n, const NativeConstraint* constraint) except -1:
        cdef size_t i
        with nogil:
            desk.ends.assign(1, 0)
            for i in range(desk.words.size()):
                if desk.words[i].plan:
                    desk.ranker.rank(self.model, desk.words[i], n, constraint)
                desk.ends.push_back(desk.ranker.ranked.size())
        return 0

    @cython.final
    cdef int rank_exactly(self, Desk desk, str text, string_view tags, size_t n, bint guesses) except -1:
        # No other spelling is tried. The first of the exact plans guesses, and the second does not.
        cdef bytes spelt = to_labels(text)
        cdef Word word
        word.exact = string_view(<const char*> spelt, len(spelt))
        word.tidy, word.tags, word.plan = word.exact, tags, &self.exact.by_shape[0 if guesses else 1]
        desk.ranker.rank(self.model, word, n, NULL)
        return 0
