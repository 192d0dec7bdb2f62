from libc.stdint cimport int64_t
from libcpp cimport bool
from libcpp.vector cimport vector

from fst_analogy.equations.text cimport Word, to_word


cdef extern from "grids/clustering.hpp" namespace "grids" nogil:
    cdef cppclass Words:
        bool paradigms
        void add(const Word&, Word, int) except +

    cdef struct WordPair:
        int a, b

    cdef cppclass Clusters:
        vector[WordPair] pairs
        vector[int64_t] starts
        size_t size()
        bool add(const Words&, const vector[WordPair]&) except +
        void sort() except +

    cdef cppclass Clustering:
        Clusters found
        Clustering(const Words&, size_t, size_t, vector[bool], int64_t) except +
        size_t ranges()
        void cluster_range(size_t) except +


cdef extern from "grids/merging.hpp" namespace "grids" nogil:
    cdef struct Placed:
        int word
        int line[2]

    cdef cppclass Draft:
        vector[Placed] cells
        int lines(int)

    cdef cppclass Merging:
        Draft draft
        size_t seed
        Merging(const Words&, const Clusters&, double) except +
        bool next() except +


cdef extern from "grids/deriving.hpp" namespace "grids" nogil:
    cdef cppclass Terms "std::array<int, 3>":
        int operator[](size_t)

    cdef cppclass Deriving:
        Deriving(const Words&) except +
        vector[Terms] analogies(const Word&, size_t) except +


cdef class WordKernel:
    cdef Words words
    cdef Deriving* deriving

    def __init__(self, texts, features, families, bint paradigms):
        self.words.paradigms = paradigms
        for text, counted, family in zip(texts, features, families):
            self.words.add(to_word(text), to_word(counted), family)

    def __dealloc__(self):
        del self.deriving

    def analogies(self, str word, size_t enough):
        cdef Word d = to_word(word)
        cdef vector[Terms] found
        if self.deriving == NULL:
            self.deriving = new Deriving(self.words)
        with nogil:
            found = self.deriving.analogies(d, enough)
        result = []
        for terms in found:
            result.append((terms[0], terms[1], terms[2]))
        return result


cdef class ClusterKernel:
    cdef Clusters clusters
    cdef WordKernel words

    def __init__(self, WordKernel words):
        self.words = words

    def find(self, size_t min_size, size_t max_size, vector[bool] focus, int64_t max_pairs, progress):
        cdef Clustering* job = new Clustering(self.words.words, min_size, max_size, focus, max_pairs)
        cdef size_t done
        try:
            for done in range(job.ranges()):
                with nogil:
                    job.cluster_range(done)
                progress(done + 1, job.ranges())
            self.clusters.pairs.swap(job.found.pairs)
            self.clusters.starts.swap(job.found.starts)
        finally:
            del job
        with nogil:
            self.clusters.sort()

    def add(self, pairs):
        cdef WordPair pair
        cdef vector[WordPair] cluster
        for pair.a, pair.b in pairs:
            cluster.push_back(pair)
        return self.clusters.add(self.words.words, cluster)

    def __len__(self):
        return self.clusters.size()

    def pairs(self, size_t n, list names):
        cdef int64_t i
        if n >= self.clusters.size():
            raise IndexError("no such cluster")
        return tuple([
            (names[self.clusters.pairs[i].a], names[self.clusters.pairs[i].b])
            for i in range(self.clusters.starts[n], self.clusters.starts[n + 1])
        ])


cdef class GridKernel:
    cdef Merging* merging
    cdef ClusterKernel clusters

    def __init__(self, ClusterKernel clusters, double saturation):
        self.clusters = clusters
        self.merging = new Merging(clusters.words.words, clusters.clusters, saturation)

    def __dealloc__(self):
        del self.merging

    @property
    def seed(self):
        return self.merging.seed

    def next(self):
        cdef bool more
        with nogil:
            more = self.merging.next()
        if not more:
            return None
        cells = []
        for cell in self.merging.draft.cells:
            cells.append((cell.line[0], cell.line[1], cell.word))
        return self.merging.draft.lines(0), self.merging.draft.lines(1), cells
