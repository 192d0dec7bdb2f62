"""Plain text as CoNLL-U."""

from collections.abc import Iterable
from itertools import chain

from fst_analogy.formats.tokens import Chunk, chunks_of
from fst_analogy.text.analyzer import TextAnalyzer
from fst_analogy.text.annotator import Annotator
from fst_analogy.text.memo import Memo
from fst_analogy.text.sentences import stretches

_BLANKS = "\t_" * 7
_NUMBERS = list(map(str, range(1, 1001)))

_Range = tuple[int, int, str]
"""For a multiword token: the words before it, its own words, and its line after the numbers."""
_Stretch = tuple[str, list[str], list[_Range], bool, bool]
"""For a chunk's part in one sentence: its text with any space after it, its words' lines after
their numbers, its multiword tokens, and whether it may start a sentence and may end one."""


class SentenceWriter:
    """Takes a text line by line, and gives each sentence as soon as it is complete."""

    def __init__(self, analyzer: TextAnalyzer) -> None:
        self._cut, self._annotate = analyzer.cut, Annotator(analyzer.analyze).annotate_afresh
        self._stretches, self._fields = Memo(self._stretches_of), Memo(self._fields_of)
        self._texts: list[str] = []
        self._lines: list[str] = []
        self._ranges: list[_Range] = []
        self._has_ended, self._count = False, 0

    def feed(self, line: str) -> str:
        """A blank line ends a sentence. A line that is not text is refused whole."""
        if not (chunks := list(map(self._stretches.__getitem__, chunks_of(line)))):
            return self.flush()
        out, texts, lines, has_ended = [], self._texts, self._lines, self._has_ended
        for text, own, ranges, may_start, may_end in chain.from_iterable(chunks):
            if has_ended and may_start:
                out.append(self.flush())
            if ranges:
                self._ranges += [(len(lines) + before, *rest) for before, *rest in ranges]  # type: ignore[misc]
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

    def _stretches_of(self, chunk: str) -> list[_Stretch]:
        tokens, fields = self._cut(chunk), self._fields
        if tokens == ((chunk, (chunk,), ("",)),) and chunk[0].isalnum():
            # Most chunks are one word, and this spares them the general case.
            return [(chunk + " ", [fields[chunk] + "_\n"], [], not chunk[0].islower(), False)]
        parts = stretches(tokens)
        return [
            self._stretch(own, number == len(parts), may_end)
            for number, (own, may_end) in enumerate(parts, 1)
        ]

    def _stretch(self, tokens: Chunk, is_spaced: bool, may_end: bool) -> _Stretch:
        text, lines, ranges = "", list[str](), []
        for number, (form, words, parts) in enumerate(tokens, 1):
            text += form
            misc = "_\n" if is_spaced and number == len(tokens) else "SpaceAfter=No\n"
            if len(words) > 1:
                ranges.append((len(lines), len(words), f"\t{form}{_BLANKS}\t{misc}"))
                misc = "_\n"
            for word, part in zip(words, parts, strict=True):
                lines.append((self._fields_of(word, part) if part else self._fields[word]) + misc)
        return text + " " * is_spaced, lines, ranges, not text[0].islower(), may_end

    def _fields_of(self, word: str, part: str = "_") -> str:
        """All of a word's fields but the first and the last, between tabs."""
        lemma, upos, feats = self._annotate(word, "_", part)
        return f"\t{word}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_\t"


def _numbers(count: int) -> Iterable[str]:
    return _NUMBERS[:count] if count <= len(_NUMBERS) else map(str, range(1, count + 1))
