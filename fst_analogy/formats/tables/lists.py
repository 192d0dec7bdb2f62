"""Reads lists of lemmas or tag sets to add to a grid, and lists of languages' families."""

import re

from fst_analogy.errors import InputError
from fst_analogy.formats.tables.fields import unquote
from fst_analogy.formats.tables.headings import Role
from fst_analogy.formats.tables.preamble import Kind
from fst_analogy.formats.tables.reader import read_columns
from fst_analogy.formats.tables.shapes import is_person
from fst_analogy.formats.tables.table import check_lemma
from fst_analogy.records import AddedLemma, StrPath
from fst_analogy.tags.sets import word_class

_LEMMAS = Kind((Role.LEMMA,), "a lemma")
_TAG_SETS = Kind((Role.TAGS,), "a tag set")
_FAMILIES = Kind((Role.OTHER, Role.OTHER), "a language and its family")


def read_lemmas(path: StrPath, encoding: str = "utf-8") -> list[AddedLemma]:
    """Reads a lemma from each line, with its part of speech and inflection class if given."""
    file = read_columns(path, _LEMMAS, encoding)
    texts = file.texts
    classes = [at for at in texts if all(map(word_class, file.profiles[at].filled[:50]))]
    lemma = file.headed(Role.LEMMA) or file.headed(Role.FORM)
    lemma = (lemma or [at for at in texts if at not in classes] or texts or [0])[:1]
    unnamed = [at for at in texts if at not in file.headed(Role.GLOSS, Role.OTHER)]
    # A table may call a part of speech by any word, so its column is also recognised by values that
    # many lemmas share.
    shared = [
        at
        for at in unnamed
        if file.profiles[at].is_tags
        or 2 * len(set(file.profiles[at].filled)) <= len(file.profiles[at].filled)
    ]
    parts = [*file.headed(Role.PART, Role.TAGS), *classes, *([] if file.header else shared)]
    part = [at for at in parts if at not in lemma][:1]
    paradigm_class = []
    if all(len(fields) > 2 and _is_class_of(*fields[1:3]) for _, fields in file.records[:1]):
        lemma, part, paradigm_class = [0], [1], [2]
    if (
        file.delimiter != "\t"
        and not (file.header or part)
        and len(texts) > max(2, len(file.records))
    ):
        raise InputError(f"{file.name} seems to have several lemmas on a line; give each its own")
    lemmas = []
    choice = {Role.LEMMA: lemma, Role.PART: part, Role.TRAIT: paradigm_class}
    for number, (word, name, class_name) in file.rows(choice):
        try:
            check_lemma(word)
        except InputError as error:
            raise file.at_line(number, error) from None
        lemmas.append(AddedLemma(word, unquote(name) or None, class_name))
    return lemmas


def _is_class_of(part: str, name: str) -> bool:
    """Whether `name` names an inflection class of this part of speech, as `V_cantar` does of
    `V`."""
    words = re.findall(r"[^\W_]+", part)
    return name.split("_")[: len(words)] == words and "_" in name and bool(words)


def read_families(path: StrPath) -> dict[str, str]:
    file = read_columns(path, _FAMILIES)
    for number, fields in file.records:
        if len(fields) < 2 or not all(fields[:2]):
            raise file.at_line(number, InputError(f"expected {_FAMILIES.expected}"))
    return {unquote(fields[0]).casefold(): fields[1].casefold() for _, fields in file.records}


def read_tag_sets(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """Reads a tag set from each line. Its tags may be in one field or spread over several."""
    file = read_columns(path, _TAG_SETS, encoding)
    profiles = file.profiles
    texts = [at for at, profile in enumerate(profiles) if profile.filled and not profile.is_numbers]
    tags = [at for at in texts if file.cuts_tags or profiles[at].is_tags] or texts[:1] or [0]
    persons = [
        at
        for at in range(tags[0], len(profiles))
        if all(map(is_person, profiles[at].filled)) and (file.cuts_tags or at < tags[-1])
    ]
    columns = file.headed(Role.TAGS, Role.PART, Role.FEATURE) or sorted({*tags, *persons})
    return [text.strip('",') for _, (text,) in file.rows({Role.TAGS: columns})]
