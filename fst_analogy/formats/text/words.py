"""Reads words from a list, from running text, or from a tagged corpus."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import Line, display_name, read_lines
from fst_analogy.formats.tables.fields import Record, tabs_for_spaces
from fst_analogy.formats.tables.headings import Role
from fst_analogy.formats.tables.preamble import Kind, is_comment
from fst_analogy.formats.tables.reader import Columns
from fst_analogy.labels import check_word_text
from fst_analogy.records import StrPath

_TOKEN = regex.compile(r"\w+(?:[-'’]\w+)*")
_WORD = regex.compile(r"(?<![\w-])[^\W\d_]+(?:[-'’][^\W\d_]+)*(?!\w)")
_TAGGED = re.compile(r'.*\S\s*\t\s*\S.*|.+[,;] ?"?[A-Z]+"?\s*')

_LIST = Kind((Role.FORM,), "a word")
_CORPUS = Kind((Role.FORM, Role.PART), "a word, a tab and its tag")


def read_words(path: StrPath, encoding: str = "utf-8") -> list[str]:
    return parse_words(read_lines(path, encoding), display_name(path))


def parse_words(lines: Sequence[Line], name: str, as_text: bool | None = None) -> list[str]:
    """Reads a list with a word on each line, perhaps with a count, or else running text.

    `as_text` says which of the two the lines are. If it is None, they are running text when most
    have several words. Running text is put in lower case, as its capitals mostly mark the start of
    a sentence.
    """
    lines = [line for line in lines if not is_comment([line[1].strip()], _LIST)]
    if not lines:
        raise InputError(f"{name} has no words")
    lines = lines if as_text else tabs_for_spaces(lines)
    if as_text or (as_text is None and is_prose(lines)):
        words = [(n, token) for n, line in lines for token in _TOKEN.findall(line.lower())]
    else:
        file = Columns(lines, name, _LIST)
        column = (file.headed(Role.FORM) or file.headed(Role.LEMMA) or file.texts or [0])[:1]
        words = [(n, word) for n, (word,) in file.rows({Role.FORM: column}) if word]
    return [word for (word,) in _checked([(n, [word]) for n, word in words], name)]


def parse_tagged(lines: Sequence[Line], name: str) -> list[tuple[str, str]]:
    """Reads a tagged corpus, which has a token and its part of speech on each line."""
    records = _tagged_records(lines, name)
    return [(word, tag) for word, tag in _checked(records, name)]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


def _tagged_records(lines: Sequence[Line], name: str) -> list[Record]:
    file = Columns(lines, name, _CORPUS)
    texts, profiles = file.texts or [0], file.profiles
    tags = file.headed(Role.PART) or file.headed(Role.TAGS)
    tags = tags or [at for at in texts if profiles[at].is_tags and not profiles[at].is_varied]
    word = file.headed(Role.FORM) or [at for at in texts if at not in tags] or texts
    tag = [at for at in [*tags, *texts] if at != word[0]] or [word[0] + 1]
    records = list(file.rows({Role.FORM: word[:1], Role.PART: tag[:1]}))
    for number, fields in records:
        if not all(fields):
            raise file.at_line(number, InputError(f"expected {_CORPUS.expected}"))
    words, kinds = ({fields[at] for _, fields in records} for at in (0, 1))
    if len(kinds) > 2 * len(words) + 5:
        raise InputError(
            f"{name}: the tags seem to come before the words; add the header `pos⇥word`"
        )
    return records


def read_sentences(path: StrPath, encoding: str = "utf-8") -> list[list[tuple[str, str]]]:
    """Each sentence's words in lower case, with their parts of speech if the corpus has any.

    A tagged corpus has a token and its tag on each line, and a blank line after each sentence.
    Running text has a sentence on each line. Numbers and punctuation are left out.
    """
    lines, name = read_lines(path, encoding), display_name(path)
    sentences: list[list[tuple[int, str, str]]] = []
    if 2 * sum(bool(_TAGGED.fullmatch(line[:1000])) for _, line in lines) > len(lines):
        previous = -1
        for number, (token, tag, *_) in _tagged_records(lines, name):
            if number > previous + 1:
                sentences.append([])
            sentences[-1].append((previous := number, token, tag))
    else:
        sentences = [[(number, line, "")] for number, line in lines]
    words = [
        [(n, [w, tag]) for n, text, tag in found for w in _WORD.findall(_fold(text))]
        for found in sentences
    ]
    _checked([record for sentence in words for record in sentence], name)
    return [[(word, tag) for _, (word, tag) in sentence] for sentence in words if sentence]


def is_prose(lines: Sequence[Line]) -> bool:
    """Whether the lines are running text, which is to say that most start with several words.

    The words must come before any tab, and before any comma or semicolon that has no space after
    it, as in CSV. A number or a final tag, as in `go 12` or `go V`, is not a second word.
    """
    sample = [line.strip()[:300] for _, line in lines[:500]]
    several = re.compile(r'(?:[^\t,;]|[,;](?= ))*\S +(?![\d\t"]|[A-Z]+$)\S')
    return 2 * sum(bool(several.match(line)) for line in sample) > len(sample)


def _checked(records: list[tuple[int, list[str]]], name: str) -> list[list[str]]:
    if not records:
        raise InputError(f"{name} has no words")
    for number, fields in records:
        try:
            for field in fields:
                check_word_text(field)
        except InputError as error:
            raise type(error)(f"{name}, line {number}: {error}") from None
    return [fields for _, fields in records]
