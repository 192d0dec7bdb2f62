"""Finds a table's columns of tags, once its lemmas and forms are known.

A column holds tags if its heading says so, if it holds the names of categories, or if it is needed
to tell a lemma's cells apart. Any other column is left out, because it may hold something private,
such as a speaker's name.
"""

from collections.abc import Sequence

from fst_analogy.formats.tables.headings import TAG_ROLES, Role, names_trait
from fst_analogy.formats.tables.layouts import Layout, holds_persons, in_doubt
from fst_analogy.formats.tables.reader import Columns
from fst_analogy.tags.sets import word_class


def wide_tag_columns(file: Columns, lemma: int, forms: list[int]) -> list[int]:
    """The columns of a wide sheet whose values are tags for every form of their row.

    A column such as gender is one of these only if lemmas usually have a row for each value, as
    adjectives may. If only a few lemmas have several rows, those rows are homonyms.
    """
    rest, profiles = _candidates(file, [lemma, *forms, *file.headed(Role.GLOSS)]), file.profiles
    headed = [at for at in file.headed(*TAG_ROLES) if not names_trait(file.header[at])]
    named = [*file.headed(Role.PART), *(at for at in headed if profiles[at].is_grammar)]
    return [at for at in rest if at in named or _rows_per_key(file, at, [lemma], forms) > 1.5]


def long_tag_columns(file: Columns, lemma: int, form: int) -> list[int]:
    rest, profiles, glosses = (
        _candidates(file, [lemma, form]),
        file.profiles,
        file.headed(Role.GLOSS),
    )
    tags = [at for at in file.headed(*TAG_ROLES) if at in rest]
    # If a column is headed as the tags, only columns past the end of the header can add to them.
    if set(tags) & set(file.headed(Role.TAGS)):
        rest = [at for at in rest if at >= len(file.header)]
    persons = [at for at in rest if at not in tags and profiles[at].is_persons]
    rest = [at for at in rest if at not in (*tags, *persons) and not profiles[at].is_identifiers]
    tags += [at for at in rest if profiles[at].is_grammar and not (tags and at in glosses)]
    others = [at for at in rest if at not in (*tags, *glosses)]
    others = [at for at in others if not profiles[at].has_forms_of(profiles[lemma])]
    for at in others:
        if _is_code(file, at, lemma, tags) or _rows_per_key(file, at, [lemma, *tags], [form]) > 1.2:
            tags.append(at)
    layout = Layout(lemma, {form: ""}, tags)
    if all(text.isalpha() and word_class(text) for at in tags for text in profiles[at].filled):
        has_persons = any(at > lemma for at in persons)
        tags += _plain_tags(file, layout, [at for at in others if at not in tags], has_persons)
    for at in persons if tags else ():
        if holds_persons(file, at, tags):
            tags.append(at)
        elif _rows_per_key(file, at, [lemma, *tags], [form]) > 1.2:
            doubt = f"cannot tell whether the numbers in column {at + 1} are persons"
            raise in_doubt(file, doubt, layout._replace(tags=[*tags, at]), layout)
    return sorted(tags)


def _candidates(file: Columns, taken: list[int]) -> list[int]:
    aside = {*taken, *file.headed(Role.OTHER, Role.STEM)}
    return [
        at
        for at, column in enumerate(file.profiles)
        if column.filled and at not in aside and not column.is_sources
        if column.is_persons or not column.is_numbers
    ]


def _is_code(file: Columns, at: int, lemma: int, tags: list[int]) -> bool:
    """Whether the column holds codes, such as `XYZ`, that are unknown but should be read as tags.

    If another column has whole tag sets, such a code probably names a speaker. If the column comes
    before the lemma and never varies, it probably names the language.
    """
    column = file.profiles[at]
    is_whole = any(file.profiles[other].is_bundles for other in tags)
    is_language = at < lemma and len(set(column.filled)) == 1 and not column.is_bundles
    return column.is_tags and " " not in column.filled[0] and not (is_whole or is_language)


def _plain_tags(file: Columns, layout: Layout, others: list[int], has_persons: bool) -> list[int]:
    """Finds a column of tags that are plain words, when at most a part of speech has been found.

    Returns a list of one column among `others`, or an empty list. A file that leaves doubt is
    refused.
    """
    profiles, (form,) = file.profiles, layout.forms
    if others == [form + 1] and not layout.tags and " " not in "".join(profiles[form + 1].filled):
        return others  # This is the order of UniMorph's files.
    full = [at for at in others if profiles[at].is_full]
    likely = [at for at in full if profiles[at].is_shared_by(profiles[layout.lemma])]
    if len(likely) == 1 and (likely[0] > form or len(file.records) > 4):
        return likely
    if unsure := likely[:1] or ([] if layout.tags else full[:1]):
        doubt = f"cannot tell whether column {unsure[0] + 1} holds tags"
        raise in_doubt(file, doubt, layout._replace(tags=[*layout.tags, *unsure]), layout)
    is_alike = file.headed(Role.LEMMA) or profiles[form].resembles(profiles[layout.lemma])
    if not layout.tags and (has_persons or file.headed(Role.GLOSS) or not is_alike):
        cause = ", and a column of numbers is never tags" * has_persons
        doubt = f"expected {file.kind.expected}, but no column holds tags, such as V;PST{cause}"
        raise in_doubt(file, f"{doubt}; if there are none, name the columns", layout)
    return []


def _rows_per_key(file: Columns, at: int, keys: Sequence[int], forms: Sequence[int]) -> float:
    """How well column `at` tells apart the rows that agree in the columns `keys`.

    The result is the mean number of values that the column has for each key, but at most the mean
    number of different `forms`. So it is near 2 for a column of `SG` and `PL`. It is 1 for a column
    such as notes, which has gaps or whose values no two lemmas share.
    """

    def distinct(*columns: int) -> int:
        return len(set(zip(*(file.profiles[column].fields for column in columns), strict=True)))

    is_shared = distinct(keys[0], at) > distinct(at) or distinct(keys[0]) == 1
    if not (is_shared and file.profiles[at].is_full):
        return 1
    return min(distinct(*keys, at), distinct(*keys, *forms)) / distinct(*keys)
