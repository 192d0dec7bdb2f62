"""Reads words from a list, from running text, or from a tagged corpus."""

import csv
import re
import unicodedata
from collections.abc import Sequence

import regex

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import Record, find_delimiter, split_fields
from fst_analogy.formats.text import Line, display_name, read_lines
from fst_analogy.labels import check_text
from fst_analogy.limits import check_word
from fst_analogy.records import StrPath

_TOKEN = regex.compile(r"\w+(?:[-'’]\w+)*")
_WORD = regex.compile(r"(?<![\w-])[^\W\d_]+(?:[-'’][^\W\d_]+)*(?!\w)")
_TAGGED = re.compile(r'.*\S\s*\t\s*\S.*|.+[,;] ?"?[A-Z]+"?\s*')
_HEADER = re.compile(r"(word|form|token) (u?pos|tags?)\b", re.IGNORECASE)
_COUNT = re.compile(r"^\d+[.)]?\s+(?=\S)|(?<=\S)[\s,;]+\d+(?:[.,]\d+)?$")
_COMMENT = re.compile(r"#(\s|$)")


def read_words(path: StrPath, encoding: str = "utf-8") -> list[str]:
    return parse_words(read_lines(path, encoding), display_name(path))


def parse_words(lines: Sequence[Line], name: str, as_text: bool | None = None) -> list[str]:
    """A word on each line, perhaps with a count; or, if most lines have several, running text.

    Running text is put in lower case, as its capitals mostly mark the start of a sentence.
    """
    lines = [line for line in lines if not _COMMENT.match(line[1])]
    entries = _entries(lines) if not as_text else []
    if as_text or (as_text is None and 2 * sum(" " in e for _, e in entries) > len(entries)):
        entries = [(n, token) for n, line in lines for token in _TOKEN.findall(line.lower())]
    return [word for (word,) in _checked([(n, [word]) for n, word in entries], name)]


def parse_tagged(lines: Sequence[Line], name: str) -> list[tuple[str, str]]:
    """A token and its part of speech on each line."""
    records = [(number, fields[:2]) for number, fields in _tagged_records(lines, name)]
    return [(word, tag) for word, tag in _checked(records, name)]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


def _tagged_records(lines: Sequence[Line], name: str) -> list[Record]:
    lines = [line for line in lines if not line[1].startswith("# ")]
    records = list(split_fields(lines, find_delimiter(lines, 2), name))
    # A title has one field, and stands above a header or a blank line.
    for at, (number, fields) in enumerate(records[:5]):
        if _HEADER.match(" ".join(fields)):
            del records[: at + 1]
            break
        if any(fields[1:]):
            del records[: at * (number > records[at - 1][0] + 1)]
            break
    for number, fields in records:
        if len(fields) < 2 or not (fields[0] and fields[1]):
            raise InputError(f"{name}, line {number}: expected a word, a tab and its tag")
    words, tags = ({fields[at] for _, fields in records} for at in (0, 1))
    if len(tags) > 2 * len(words) + 5:
        raise InputError(f"{name}: the tags seem to come before the words; put the words first")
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


def _entries(lines: Sequence[Line]) -> list[Line]:
    """The first field of each line that is not a count."""
    texts = [line.strip() for _, line in lines]
    if 2 * sum(text[0] == '"' and '"' in text[1:] for text in texts) > len(texts):
        texts = [next(csv.reader([text.replace('";', '",')[:10_000]]))[0].strip() for text in texts]
    counted = 2 * sum(bool(_COUNT.search(text[:1000])) for text in texts) > len(texts)
    if counted and texts and not _COUNT.search(texts[0][:1000]):
        texts[0] = ""  # A header, as it has no count.
    if counted:
        texts = [_COUNT.sub("", text[:1000]) for text in texts]
    elif 2 * sum(text[-1:] in (",", ";") and " " not in text for text in texts) > len(texts):
        texts = [text.rstrip(",;") for text in texts]
    words = [(n, text.split("\t")[0].strip()) for (n, _), text in zip(lines, texts, strict=True)]
    return [entry for entry in words if entry[1]]


def _checked(records: list[tuple[int, list[str]]], name: str) -> list[list[str]]:
    if not records:
        raise InputError(f"{name} has no words")
    for number, fields in records:
        try:
            for field in fields:
                check_word(field)
                check_text(field)
        except InputError as error:
            raise type(error)(f"{name}, line {number}: {error}") from None
    return [fields for _, fields in records]
