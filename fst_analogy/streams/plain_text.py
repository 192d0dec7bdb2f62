"""Cuts plain text into sentences and words, and writes them as annotated CoNLL-U."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from fst_analogy.formats.tokens import Chunk, chunks_of
from fst_analogy.text.analyzer import TextAnalyzer
from fst_analogy.text.annotator import Annotator
from fst_analogy.text.memo import Memo
from fst_analogy.text.sentences import stretches

_BLANKS = "\t_" * 7
_SPACED, _UNSPACED = "_\n", "SpaceAfter=No\n"
_NUMBERS = list(map(str, range(1, 1001)))

_Range = tuple[int, int, str]
"""A multiword token, such as French `du`: the number of words before it, the number of words in it,
and its CoNLL-U line without the ID field."""
_Stretch = tuple[str, tuple[str, ...], tuple[_Range, ...], bool, bool]
"""The part of a chunk that lies in one sentence, where a chunk is the text between two spaces. Its
fields are the text with any space after it, the words' CoNLL-U lines without their IDs, the
multiword tokens, whether it may start a sentence, and whether it may end a sentence."""


class SentenceWriter:
    """Takes a text line by line, and gives each sentence as soon as it is complete."""

    def __init__(self, analyzer: TextAnalyzer) -> None:
        self._framed, self._annotate = (
            analyzer.cutter.framed,
            Annotator(analyzer.analyze).annotate_afresh,
        )
        self._stretches, self._fields = Memo(self._stretches_of), Memo(self._fields_of)
        self._marks = lru_cache(4096)(lambda own: self._stretch(own, True, stretches(own)[0][1]))
        self._texts: list[str] = []
        self._lines: list[str] = []
        self._ranges: list[_Range] = []
        self._has_ended, self._count = False, 0

    def feed(self, line: str) -> str:
        """Takes the next line, and returns the sentences that it completes.

        A blank line ends a sentence. A line with a control character or an undecodable byte raises
        `InputError`, and none of its words is kept.
        """
        if not (chunks := list(map(self._stretches.__getitem__, chunks_of(line)))):
            return self.flush()
        out, texts, lines, has_ended = [], self._texts, self._lines, self._has_ended
        for text, own, ranges, may_start, may_end in chain.from_iterable(chunks):
            if has_ended and may_start:
                out.append(self.flush())
            if ranges:
                self._ranges += [
                    (len(lines) + before, count, rest) for before, count, rest in ranges
                ]
            texts.append(text)
            lines += own
            has_ended = may_end
        self._has_ended = has_ended
        return "".join(out)

    def flush(self) -> str:
        """Ends the sentence that has been begun, if there is one."""
        if not (lines := self._lines):
            return ""
        parts = [""] * (2 * len(lines))
        parts[::2], parts[1::2] = _numbers(len(lines)), lines
        for before, words, line in self._ranges:
            parts[2 * before] = f"{before + 1}-{before + words}{line}{before + 1}"
        self._count += 1
        text = "".join(self._texts).rstrip()
        lines.clear()
        self._texts.clear()
        self._ranges.clear()
        self._has_ended = False
        return f"# sent_id = {self._count}\n# text = {text}\n{''.join(parts)}\n"

    def _stretches_of(self, chunk: str) -> Sequence[_Stretch]:
        before, tokens, after = self._framed(chunk)
        word, words, parts = tokens[0]
        if before or len(tokens) + len(words) > 2 or parts[0] or not word[0].isalnum():
            own = stretches(before + tokens + after)
            return [
                self._stretch(tokens, number == len(own), may_end)
                for number, (tokens, may_end) in enumerate(own, 1)
            ]
        # Most chunks are one word, perhaps followed by punctuation, so this case has a fast path.
        fields, may_start = self._fields[word], not word[0].islower()
        if not after:
            return ((chunk + " ", (fields + _SPACED,), (), may_start, False),)
        _, lines, _, _, may_end = self._marks(after)
        return ((chunk + " ", (fields + _UNSPACED, *lines), (), may_start, may_end),)

    def _stretch(self, tokens: Chunk, is_spaced: bool, may_end: bool) -> _Stretch:
        text, lines, ranges = "", list[str](), []
        for number, (form, words, parts) in enumerate(tokens, 1):
            text += form
            misc = _SPACED if is_spaced and number == len(tokens) else _UNSPACED
            if len(words) > 1:
                ranges.append((len(lines), len(words), f"\t{form}{_BLANKS}\t{misc}"))
                misc = _SPACED
            for word, part in zip(words, parts, strict=True):
                lines.append((self._fields_of(word, part) if part else self._fields[word]) + misc)
        return text + " " * is_spaced, tuple(lines), tuple(ranges), not text[0].islower(), may_end

    def _fields_of(self, word: str, part: str = "_") -> str:
        """Formats the CoNLL-U fields from FORM to DEPS, with a tab before and after them."""
        lemma, upos, feats = self._annotate(word, "_", part)
        return f"\t{word}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_\t"


def _numbers(count: int) -> Iterable[str]:
    return _NUMBERS[:count] if count <= len(_NUMBERS) else map(str, range(1, count + 1))
