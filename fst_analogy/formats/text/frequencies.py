"""Reads how often words occur: from a list, from running text, or from CoNLL-U."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import Line, display_name, read_lines
from fst_analogy.formats.tables import conllu
from fst_analogy.formats.tables.fields import tabs_for_spaces
from fst_analogy.formats.tables.headings import Role
from fst_analogy.formats.tables.preamble import Kind
from fst_analogy.formats.tables.reader import Columns, count_column, decimal_marks, parse_count
from fst_analogy.formats.text.words import is_prose
from fst_analogy.formats.tokens import chunks_of, cut_by_unicode
from fst_analogy.labels import is_word
from fst_analogy.limits import MAX_WORD
from fst_analogy.records import Frequencies

_LIST = Kind((Role.FORM,), "a word and its count")
_COUNT_FIRST = re.compile(r"\s*(\d+) +(\S+)\s*")
"""Matches a count followed by a word, as `uniq -c` writes them."""


def to_counts(source: Frequencies, encoding: str = "utf-8") -> Counter[str]:
    """Each word's count. An entry that is too long, or that `labels.is_word` rejects, is
    dropped."""
    if isinstance(source, Mapping):
        if not all(isinstance(w, str) and isinstance(n, int | float) for w, n in source.items()):
            raise InputError("frequencies must map words to numbers")
        pairs = _whole(source.items())
    else:
        pairs = _whole(_read(read_lines(source, encoding), display_name(source)))
    counts = Counter[str]()
    for word, count in pairs:
        if count and is_word(word := word.strip()) and len(word) <= MAX_WORD:
            counts[word] += count
    return counts


def _whole(pairs: Iterable[tuple[str, float]]) -> list[tuple[str, int]]:
    """Rounds the frequencies to whole numbers.

    If any lies between 0 and 1, all are first scaled so that the rarest word counts once. So 0.5
    and 0.01 become 50 and 1.
    """
    pairs = list(pairs)
    if not all(0 <= count < math.inf for _, count in pairs):
        raise InputError("a frequency is negative, or no number")
    least = min((count for _, count in pairs if 0 < count < 1), default=1)
    return [(word, round(count / least)) for word, count in pairs]


def _read(lines: Sequence[Line], name: str) -> Iterable[tuple[str, float]]:
    if conllu.is_conllu(lines):
        return Counter(word.correct for word in conllu.read_words(lines, name)).items()
    if lines and all(_COUNT_FIRST.fullmatch(line) for _, line in lines[:500]):
        lines = [(number, _COUNT_FIRST.sub(r"\1\t\2", line)) for number, line in lines]
    if is_prose(parted := tabs_for_spaces(lines)):
        chunks = Counter(chunk for _, line in lines for chunk in chunks_of(line))
        return [(token, count) for own, count in chunks.items() for token in cut_by_unicode(own)]
    file = Columns(parted, name, _LIST)
    word = (file.headed(Role.FORM) or file.headed(Role.LEMMA) or file.texts or [0])[:1]
    if not (count := count_column(file, word, anywhere=True)):
        return Counter(text for _, (text,) in file.rows({Role.FORM: word})).items()
    rows = list(file.rows({Role.FORM: word, Role.COUNT: count}))
    found, decimal = [], decimal_marks(field for _, (_, field) in rows)
    for number, (text, field) in rows:
        try:
            found.append((text, parse_count(field, decimal)))
        except InputError as error:
            raise file.at_line(number, error) from None
    return found
