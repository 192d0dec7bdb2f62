# One packed transducer, asked about exactly the text that it is given.


def check_fst(const unsigned char[::1] fst):
    if fst.shape[0] == 0:
        raise ValueError("an FST is empty")
    native_check(<const char*> &fst[0], fst.shape[0])


def pack(const unsigned char[::1] fst, bint inverted=False, bint traced=False, float ceiling=INFINITY):
    if fst.shape[0] == 0:
        raise ValueError("an FST is empty")
    cdef const char* data = <const char*> &fst[0]
    cdef string packed
    with nogil:
        packed = native_pack(data, fst.shape[0], inverted, traced, ceiling)
    return <bytes> packed


@cython.final
cdef class Letters:
    cdef Alphabet alphabet

    def __init__(self, dict spellings):
        for character, texts in spellings.items():
            self.alphabet.add(to_labels(character), [to_labels(text) for text in texts])


@cython.final
cdef class Runner:
    cdef Transducer fst
    cdef const unsigned char[::1] packed

    def __cinit__(self, const unsigned char[::1] packed not None):
        if packed.shape[0] == 0:
            raise ValueError("a transducer is empty")
        self.packed = packed
        self.fst.open(&packed[0], packed.shape[0])

    @property
    def size(self):
        return self.fst.header.states, self.fst.header.arcs

    def outputs(self, list inputs, float ceiling):
        cdef Query query
        cdef vector[Traced] paths
        cdef size_t number, i
        for number in range(<size_t> len(inputs)):
            spelt = inputs[number].encode(errors="replace")
            query.input.clear()
            query.input.append(bytes_view(spelt))
            search(self.fst, query, EVERY, ceiling)
            for i in range(query.answers.size()):
                paths.push_back(untrace(number, query.answers[i].weight, query.text(i)))
        sort_as_queued(paths)
        return [
            (inputs[paths[i].input], PyUnicode_DecodeUTF8(paths[i].text.data(), paths[i].text.size(), "replace"), paths[i].weight)
            for i in range(paths.size())
        ]

    def spellings(self, Letters letters not None, str text, bytes tags, float ceiling):
        cdef Walk walk
        spelt = to_labels(text)
        walk.run(self.fst, letters.alphabet, bytes_view(spelt), bytes_view(tags), ceiling, False, SPELLINGS)
        return [(decode(view(walk.matches[i].word)), walk.matches[i].weight) for i in range(walk.matches.size())]

    def has_lemma(self, Letters letters not None, str text, float ceiling):
        cdef Walk walk
        spelt = to_labels(text)
        walk.run(self.fst, letters.alphabet, bytes_view(spelt), bytes_view(b"<"), ceiling, True, 1)
        return walk.reached_end
