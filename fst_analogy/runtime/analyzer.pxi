# Turns the ranker's analyses into readings, lemmas or lines of output.

cdef size_t MAX_CACHED_TAGS = 100_000
cdef int INFERRED = weights.INFERRED
cdef size_t RECENT = 1 << 14


@cython.final
cdef class Analyzer(Lexicon):
    cdef Plans free, constrained, either_case
    cdef object read_labels
    cdef unordered_map[string_view, PyObject*] tags
    cdef list held  # These are the keys and values of `tags`.
    cdef list recent

    def __init__(self, runner, characters, settings, Plans free not None, Plans constrained not None, Plans either_case not None, read_labels):
        Lexicon.__init__(self, runner, characters, settings)
        self.free, self.constrained, self.either_case = free, constrained, either_case
        self.read_labels, self.held = read_labels, []

    cdef object tags_of(self, string_view spelt):
        found = self.tags.find(spelt)
        if found != self.tags.end():
            return <object> dereference(found).second
        cdef bytes key = spelt.data()[:spelt.size()]
        tags = self.read_labels(b"_" + key)[1]
        if self.tags.size() < MAX_CACHED_TAGS:
            self.held.append((key, tags))
            self.tags[string_view(<const char*> key, len(key))] = <PyObject*> tags
        return tags

    cdef list records(self, Desk desk, size_t first, size_t last, typed):
        cdef const Ranked* answer
        cdef string_view text, last_lemma
        cdef size_t i, cut
        cdef list result = []
        lemma = None
        for i in range(first, last):
            answer = &desk.ranker.ranked[i]
            text = desk.ranker.text(answer.text)
            cut = min(text.find(<char> b"<", 0), text.size())
            if cut == 0:  # Another analyser may write tags before the lemma.
                last_lemma = string_view()
                lemma, tags = self.read_labels(text.data()[:text.size()])
            else:
                if text.substr(0, cut) != last_lemma:
                    last_lemma = text.substr(0, cut)
                    lemma = decode(last_lemma)
                tags = self.tags_of(text.substr(cut))
            form = decode(desk.ranker.text(answer.spelling)) if answer.spelling.size else typed
            result.append(reading(lemma, form, tags, answer))
        return result

    cdef object lemma_at(self, Desk desk, size_t first, size_t last, const Word* word, typed):
        if first == last:
            return typed if typed and word.plan.is_own_lemma else None
        cdef string_view text = desk.ranker.text(desk.ranker.ranked[first].text)
        cdef size_t cut = min(text.find(<char> b"<", 0), text.size())
        if cut == 0:
            return self.read_labels(text.data()[:text.size()])[0]
        return typed if text.substr(0, cut) == word.exact else decode(text.substr(0, cut))

    cdef object rank(self, Desk desk, form, size_t n, constraints, Word* word):
        # Each constraint is tried until one has answers, and last of all none.
        for constraint in constraints or ():
            typed = self.read(desk, form, self.constrained, word)
            desk.ranker.rank(self.model, word[0], n, native(constraint))
            if not desk.ranker.ranked.empty():
                return typed
        typed = self.read(desk, form, self.free, word)
        desk.ranker.rank(self.model, word[0], n, NULL)
        return typed

    cdef list rank_each(self, Desk desk, list forms, size_t n, Constraint constraint):
        cdef Plans plans = self.free if constraint is None else self.constrained
        cdef list typed = [self.enqueue(desk, form, plans, string_view()) for form in forms]
        self.rank_all(desk, n, native(constraint))
        return typed

    cpdef list analyze(self, form, size_t n, constraints):
        cdef Desk desk = self.borrow()
        cdef Word word
        typed = self.rank(desk, form, n, constraints, &word)
        cdef list found = self.records(desk, 0, desk.ranker.ranked.size(), typed)
        self.give_back(desk)
        return found

    def lemma(self, form, constraints):
        cdef Desk desk = self.borrow()
        cdef Word word
        typed = self.rank(desk, form, 1, constraints, &word)
        found = self.lemma_at(desk, 0, desk.ranker.ranked.size(), &word, typed)
        self.give_back(desk)
        return found

    def analyze_each(self, list forms, size_t n, Constraint constraint):
        cdef Desk desk = self.borrow()
        cdef list typed = self.rank_each(desk, forms, n, constraint)
        cdef size_t i
        cdef list found = [
            None
            if typed[i] is None or (constraint is not None and desk.ends[i] == desk.ends[i + 1])
            else self.records(desk, desk.ends[i], desk.ends[i + 1], typed[i])
            for i in range(desk.words.size())
        ]
        self.give_back(desk)
        return found

    def lemma_of_each(self, list forms):
        # Batches are mostly running text, which repeats itself. Each form has one slot, by its hash.
        cdef list found = [None] * len(forms), fresh = []
        cdef vector[size_t] places
        cdef size_t i, slot
        if self.recent is None:
            self.recent = [None] * (2 * RECENT)
        cdef list recent = self.recent
        for i in range(<size_t> len(forms)):
            form = forms[i]
            slot = 2 * (<size_t> hash(form) % RECENT) if type(form) is str else 0
            if type(form) is str and (kept := recent[slot]) is not None and <str> kept == <str> form:
                found[i] = recent[slot + 1]
            else:
                fresh.append(form)
                places.push_back(i)
        if not fresh:
            return found
        cdef Desk desk = self.borrow()
        cdef list typed = self.rank_each(desk, fresh, 1, None)
        for i in range(places.size()):
            found[places[i]] = lemma = self.lemma_at(desk, desk.ends[i], desk.ends[i + 1], &desk.words[i], typed[i])
            if type(form := fresh[i]) is str and form is typed[i]:
                slot = 2 * (<size_t> hash(form) % RECENT)
                recent[slot], recent[slot + 1] = form, lemma
        self.give_back(desk)
        return found

    def lines(self, list forms, size_t n, bint hfst, write_other):
        cdef Desk desk = self.borrow()
        cdef Buffer out
        cdef size_t i, at, start
        cdef const Ranked* answer
        cdef Word word
        for i in range(<size_t> len(forms)):
            form, start = forms[i], out.size()
            desk.ranker.clear()
            try:
                if self.rank(desk, form, n, None, &word) is not form:
                    desk.ranker.clear()
            except InputError:
                pass
            for at in range(desk.ranker.ranked.size()):
                answer = &desk.ranker.ranked[at]
                if hfst:
                    append_hfst_line(out, word.exact, desk.ranker.text(answer.text), answer.cost)
                else:
                    append_triple(out, word.exact, desk.ranker.text(answer.text))
            if out.size() == start or may_have_escapes(contents(out).substr(start)):
                out.truncate(start)
                other = write_other(i).encode(errors="replace")
                out.append(bytes_view(other))
            else:
                out.append(bytes_view(b"\n"))
        self.give_back(desk)
        return PyUnicode_DecodeUTF8(out.data(), out.size(), "replace")

    cdef list exactly(self, str form, size_t n, bint guesses):
        cdef Desk desk = self.borrow()
        self.rank_exactly(desk, form, string_view(), n, guesses)
        cdef list found = self.records(desk, 0, desk.ranker.ranked.size(), form)
        self.give_back(desk)
        return found

    def readings(self, str form, size_t n):
        return self.exactly(form, n, True)

    def listed_for(self, str form):
        return self.exactly(form, EVERY, False)

    cpdef bint has(self, str form) except -1:
        if len(form) > MAX_WORD:
            return False
        cdef Desk desk = self.borrow()
        cdef Word word
        self.read(desk, form, self.either_case, &word)
        desk.ranker.rank(self.model, word, 1, NULL)
        cdef bint found = not desk.ranker.ranked.empty() and desk.ranker.ranked[0].tier < INFERRED
        self.give_back(desk)
        return found
