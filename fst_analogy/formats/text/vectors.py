"""Reads word vectors in word2vec's text format."""

import math
import unicodedata
from collections.abc import Container

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import decode_lines, display_name, read_chunks
from fst_analogy.records import StrPath


def read_vectors(
    path: StrPath, wanted: Container[str], encoding: str = "utf-8"
) -> dict[str, list[float]]:
    """Reads the vectors of only the `wanted` words, because a file may hold gigabytes.

    The header line is optional. If the file has a wanted word only with capitals, such as `Paris`
    for `paris`, the first such vector is used.
    """
    name, width = display_name(path), 0
    exact: dict[str, list[float]] = {}
    capitalised: dict[str, list[float]] = {}
    for number, line in decode_lines(read_chunks(path), name, encoding):
        word, *rest = line.split(maxsplit=1)
        if not width:
            fields = line.split()
            if len(fields) == 2 and all(field.isdecimal() for field in fields):
                width = int(fields[1])
                continue
            width = max(len(fields) - 1, 1)
        word = unicodedata.normalize("NFC", word)
        if word.lower() not in wanted and word not in wanted:
            continue
        values = "".join(rest).split()
        try:
            vector = [float(value) for value in values[-width:]]
        except ValueError:
            vector = []
        if len(vector) != width or not all(map(math.isfinite, vector)):
            raise InputError(f"{name}, line {number}: expected a word and {width} numbers")
        # A line with more fields is for a phrase that starts with the word, and is skipped.
        if len(values) == width:
            found, key = (exact, word) if word in wanted else (capitalised, word.lower())
            found.setdefault(key, vector)
    if not (exact or capitalised):
        raise InputError(f"{name} has a vector for none of the words; is it word2vec text?")
    return capitalised | exact
