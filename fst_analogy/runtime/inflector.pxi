# Turns the ranker's inflections into readings or forms.


@cython.final
cdef class Column:
    cdef string labels
    cdef Plans plans

    def __cinit__(self, bytes labels, Plans plans not None):
        self.labels, self.plans = labels, plans


@cython.final
cdef class Inflector(Lexicon):
    cdef dict columns
    cdef object find_column

    def __init__(self, runner, characters, settings, find_column):
        Lexicon.__init__(self, runner, characters, settings)
        self.columns, self.find_column = {}, find_column

    cdef Column column(self, tags):
        column = self.columns.get(tags)
        if column is None and (column := self.find_column(tags)) is not None:
            self.columns[tags] = column
        return column

    cdef Column known_column(self, tags):
        cdef Column column = self.column(tags)
        if column is None:
            raise KeyError(tags)
        return column

    cdef object form_at(self, Desk desk, size_t first, size_t last):
        if first == last or desk.ranker.ranked[first].spelling.size:
            return None
        return decode(desk.ranker.text(desk.ranker.ranked[first].text))

    cdef object rank(self, Desk desk, lemma, Column column, size_t n):
        cdef Word word
        word.tags = view(column.labels)
        typed = self.read(desk, lemma, column.plans, &word)
        desk.ranker.rank(self.model, word, n, NULL)
        return typed

    cdef list records(self, Desk desk, lemma, tags):
        return [
            reading(lemma, decode(desk.ranker.text(desk.ranker.ranked[i].text)), tags, &desk.ranker.ranked[i])
            for i in range(desk.ranker.ranked.size())
        ]

    def best(self, lemma, tags):
        cdef Column column = self.column(tags)
        if column is None:
            return None
        cdef Desk desk = self.borrow()
        self.rank(desk, lemma, column, 1)
        found = self.form_at(desk, 0, desk.ranker.ranked.size())
        self.give_back(desk)
        return found

    def best_of_each(self, list pairs):
        cdef Desk desk = self.borrow()
        cdef Column column
        cdef Word unanswered
        cdef size_t i
        unanswered.plan = NULL
        for lemma, tags in pairs:
            if (column := self.column(tags)) is None:
                desk.words.push_back(unanswered)
            else:
                desk.held.append(self.enqueue(desk, lemma, column.plans, view(column.labels)))
        self.rank_all(desk, 1, NULL)
        cdef list found = [self.form_at(desk, desk.ends[i], desk.ends[i + 1]) for i in range(desk.words.size())]
        self.give_back(desk)
        return found

    def inflect(self, lemma, str tags, size_t n):
        cdef Desk desk = self.borrow()
        cdef const Ranked* answer
        cdef size_t i
        cdef list found = self.records(desk, self.rank(desk, lemma, self.known_column(tags), n), tags)
        cdef dict others = {}
        for i in range(desk.ranker.ranked.size()):
            answer = &desk.ranker.ranked[i]
            if answer.spelling.size:
                others[i] = decode(desk.ranker.text(answer.spelling)), answer.is_near
        self.give_back(desk)
        return found, others

    def readings(self, str lemma, str tags, size_t n):
        cdef Desk desk = self.borrow()
        self.rank_exactly(desk, lemma, view(self.known_column(tags).labels), n, True)
        cdef list found = self.records(desk, lemma, tags)
        self.give_back(desk)
        return found

    def lightest(self, list lemmas, list tags):
        cdef Query query
        cdef list forms = [], found = []
        for lemma, column in zip(lemmas, tags):
            spelt = to_labels(lemma)
            query.input.clear()
            query.input.append(bytes_view(spelt))
            query.input.append(view(self.known_column(column).labels))
            search(self.model.fst[0], query, 1, INFINITY)
            query.answers.resize(1)
            found.append(query.answers[0].weight)
            forms.append(decode(query.text(0))[:MAX_WORD])
        return forms, found
