# The hot loop of cutting plain text. Most chunks are one word between marks, such as `(word),`.
# Unless the lexicon has the word together with a mark, only its shape matters to the cuts, so each
# such frame is cut once. `text/cutting.py` makes every decision.

cdef Py_ssize_t LONGEST_FRAME = 3, MAX_FRAMES = 4096

# `formats.tokens.Role` explains these.
cdef enum Role:
    STARTS_RUN = 1
    CONTINUES_RUN = 2
    IS_MARK = 4


@cython.final
cdef class Framer:
    cdef Analyzer lexicon
    cdef CharacterTable roles
    cdef dict divisions, frames
    cdef tuple starts, ends
    cdef type token
    cdef object folded, units, divided

    def __init__(self, Analyzer lexicon not None, rules):
        self.lexicon, self.roles, self.frames = lexicon, CharacterTable(rules.role_of), {}
        self.divisions, self.starts, self.ends, self.token = rules.divisions, rules.starts, rules.ends, rules.token
        self.folded, self.units, self.divided = rules.folded, rules.units, rules.divided

    cpdef bint is_known(self, str text) except -1:
        return self.lexicon.has(text) or (len(self.divisions) and self.folded(text) in self.divisions)

    def framed(self, str chunk):
        cdef Py_ssize_t size = len(chunk), start = 0, end, at
        while start < size and self.roles.get(chunk[start]) & IS_MARK:
            start += 1
        end = start + 1
        while end < size and self.roles.get(chunk[end]) & CONTINUES_RUN:
            end += 1
        at = end
        while at < size and self.roles.get(chunk[at]) & IS_MARK:
            at += 1
        if at == size and self.roles.get(chunk[start]) & STARTS_RUN:
            if end - start == size:
                return (), self.tokens_of(chunk), ()
            if size - (end - start) <= LONGEST_FRAME and (frame := self.frame(chunk, start, end)) is not None:
                return frame[0], self.tokens_of(chunk[start:end]), frame[1]
        return (), self.tokens_of_each(self.units(chunk)), ()

    cdef tuple frame(self, str chunk, Py_ssize_t start, Py_ssize_t end):
        # Gives the tokens before the word and after it, or None if it is not a unit of its own.
        cdef Py_ssize_t first, last
        if len(chunk) > MAX_WORD:
            return None
        for first in range(start + 1):
            for last in range(end, len(chunk) + 1):
                if last - first > end - start and self.is_known(chunk[first:last]):
                    return None
        cdef Py_UCS4 initial = chunk[start]
        key = chunk[:start], initial.isupper(), end - start == 1, chunk[end:]
        if (frame := self.frames.get(key, key)) is key:
            units, word, frame = self.units(chunk), chunk[start:end], None
            if word in units:
                first = units.index(word)
                frame = self.tokens_of_each(units[:first]), self.tokens_of_each(units[first + 1 :])
            if len(self.frames) >= MAX_FRAMES:
                self.frames.clear()
            self.frames[key] = frame
        return frame

    cdef tuple tokens_of_each(self, list units):
        return tuple([token for unit in units for token in self.tokens_of(unit)])

    cdef tuple tokens_of(self, str unit):
        cdef str lower = self.folded(unit)
        if lower in self.divisions or lower.endswith(self.ends) or lower.startswith(self.starts) or "'" in lower:
            return self.divided(unit)
        words = (unit,)
        token = PyType_GenericAlloc(<PyTypeObject*> self.token, 3)
        put(token, 0, unit)
        put(token, 1, words)
        put(token, 2, ("",))
        return (token,)
