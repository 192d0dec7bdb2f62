# Cuts running text into the longest entries of a lexicon. `streams/analysis.py` says what a letter
# and a number are, and writes each distinct stretch that is cut off.


@cython.final
cdef class Scanner:
    cdef Runner lexicon
    cdef Letters letters
    cdef float ceiling
    cdef list sections
    cdef object rules
    cdef Py_ssize_t longest, capacity, remembered
    cdef bint respells, space_is_no_entry
    cdef Walk walk, section_walk
    cdef CharacterTable is_letter
    # A token is a word and the character after it. For each, this has what is written and how many
    # characters that takes; or, where these depend on the next token, another such dict.
    cdef dict memory
    cdef dict entries, others  # These remember what is written for entries and numbers, and for all else.

    def __init__(self, Runner lexicon not None, float ceiling, Letters letters not None, list sections, rules):
        self.lexicon, self.ceiling, self.letters, self.sections, self.rules = lexicon, ceiling, letters, sections, rules
        self.longest, self.capacity, self.respells = rules.longest, rules.capacity, rules.respell is not None
        self.is_letter, self.memory, self.entries, self.others = CharacterTable(rules.is_letter), {}, {}, {}
        self.space_is_no_entry = self.step(" ", False) == (" ", 1)

    def scan(self, str text, bint is_last):
        cdef Py_ssize_t at = 0, end, taken, size = len(text)
        cdef list out = []
        while at < size:
            known, end = self.memory, at
            while type(known) is dict and end < size:
                taken = end
                end = self.token_end(text, end)
                known = (<dict> known).get(text[taken:end]) if end <= size else None
            if type(known) is not tuple and (known := self.learn(text, at, end, is_last)) is None:
                break
            written, taken = <tuple> known
            out.append(written)
            at += taken
        return "".join(out), text[at:]

    cdef Py_ssize_t word_end(self, str text, Py_ssize_t at) except -1:
        cdef Py_ssize_t last = min(len(text), at + self.longest)
        while at < last and self.is_letter.get(text[at]):
            at += 1
        return at

    cdef inline Py_ssize_t token_end(self, str text, Py_ssize_t at) except -1:
        # This lies past the end of the text if the last word may still go on.
        return self.word_end(text, at) + 1

    cdef tuple learn(self, str text, Py_ssize_t start, Py_ssize_t end, bint is_last):
        # The tokens before the one that ends at `end` are known to be too few to decide the step.
        cdef Py_ssize_t size = len(text), taken, reach
        while end <= size:
            if (found := self.step(text[start:end], end - start > self.longest)) is not None:
                break
            # A long entry is tried at ever longer lengths, so that it takes few walks.
            reach = end + (end - start if end - start > MAX_WORD else 0)
            end = self.token_end(text, end)
            while end < min(reach, size):
                end = self.token_end(text, end)
        else:
            return self.step(text[start:], True) if is_last else None
        written, taken = found
        if start + taken < end and text[start + taken] == u" " and self.space_is_no_entry:
            found = written + " ", taken + 1
        if end - start <= MAX_WORD:
            self.remember(text, start, end, found)
        return found

    cdef int remember(self, str text, Py_ssize_t at, Py_ssize_t end, tuple step) except -1:
        cdef Py_ssize_t token_end
        self.remembered += 1
        if self.remembered % self.capacity == 0:
            self.memory = {}
        cdef dict memory = self.memory
        while (token_end := self.token_end(text, at)) < end:
            memory, at = memory.setdefault(text[at:token_end], {}), token_end
        memory[text[at:end]] = step
        return 0

    cdef tuple step(self, str text, bint is_last):
        # Gives what is written for the start of the text, and how many characters that takes; or
        # None, if these depend on what follows.
        cdef str spelt = self.rules.respell(text) if self.respells else text
        cdef bytes spelt_labels = to_labels(spelt)
        cdef string_view wanted = bytes_view(spelt_labels)
        cdef Py_ssize_t length = 0, span, number = 0
        cdef size_t i
        self.walk.run(self.lexicon.fst, self.letters.alphabet, wanted, string_view(), self.ceiling, True, SPELLINGS)
        if text[0].isdecimal():
            number, may_go_on = self.rules.number_at_start(text)
            if may_go_on and not is_last:
                return None
        if self.walk.reached_end and not is_last:
            return None
        # An entry of lttoolbox's special sections need not end where a word does.
        cdef dict special = {}
        for key, section in self.sections if self.walk.matches.size() else ():
            self.section_walk.run((<Runner?> section).fst, self.letters.alphabet, wanted, string_view(), 1, True, SPELLINGS)
            for i in range(self.section_walk.matches.size()):
                special.setdefault(count_characters(wanted.substr(0, self.section_walk.matches[i].length)), key)
        for i in range(self.walk.matches.size()):
            span = count_characters(wanted.substr(0, self.walk.matches[i].length))
            if span > length and (self.word_end(text, span) == span or span in special):
                # A quotation mark beside a word must not pass for the lexicon's apostrophe.
                length = span if spelt[0] == text[0] and spelt[span - 1] == text[span - 1] else length
        if number and not (length and self.rules.entries_outrank_numbers) and self.word_end(text, number) == number:
            length = max(length, number)
        cdef bint is_entry = length
        cdef dict known = self.entries if is_entry else self.others
        length = length or self.word_end(text, 0) or 1
        if (written := known.get(taken := text[:length])) is None:
            spellings = [
                decode(view(self.walk.matches[i].word))
                for i in range(self.walk.matches.size())
                if <Py_ssize_t> count_characters(wanted.substr(0, self.walk.matches[i].length)) == length
            ]
            if len(known) > self.capacity:
                known.clear()
            written = known[taken] = self.rules.write(taken, is_entry, spellings, special.get(length))
        return written, length
