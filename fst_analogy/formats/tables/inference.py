"""Infers a table's layout from its header and, where the header does not say, from its rows.

The column of lemmas is found first. The columns of forms are then those whose headings say so, or
whose words resemble the lemmas.
"""

from collections.abc import Container, Sequence
from itertools import combinations

from fst_analogy.errors import InputError
from fst_analogy.formats.tables import marks
from fst_analogy.formats.tables.headings import (
    TAG_ROLES,
    Role,
    categories_in,
    is_citation,
    is_grammar,
    names_part,
    names_trait,
    plain,
)
from fst_analogy.formats.tables.layouts import Layout, in_doubt
from fst_analogy.formats.tables.reader import Columns, count_column
from fst_analogy.formats.tables.tag_columns import long_tag_columns, wide_tag_columns
from fst_analogy.formats.tables.word_order import forms_come_first
from fst_analogy.limits import MAX_TRAITS


def infer_layout(file: Columns, lemmas: Container[str]) -> Layout:
    """Decides what each column holds, and refuses a file that could be read in two ways.

    `lemmas` are the lemmas already known, which help to tell their column from that of the forms.
    """
    profiles, named = file.profiles, file.headed(Role.LEMMA)
    others = [at for at in file.texts if not profiles[at].is_analyses]
    if len(others) == len(file.texts) - 1 == 1:
        (lemma,), counts = set(file.texts) - set(others), count_column(file, others)
        return Layout(lemma, {others[0]: ""}, (), (), counts if file.head else (), True)
    lemma, cells, alike = _word_columns(file)
    if cells or len(alike) > 1:
        return _wide_layout(file, lemma, cells, alike)
    lemma, form = (lemma, alike[0]) if lemma in named else sorted([lemma, alike[0]])
    tags = long_tag_columns(file, lemma, form)
    layout = Layout(lemma, {form: ""}, tags, (), count_column(file, [lemma, form, *tags]))
    if (
        lemma in named
        and not tags
        and form in file.headed(None)
        and "form" not in plain(file.header[form])
    ):
        return _wide_layout(file, lemma, [form], [])
    turned = layout._replace(lemma=form, forms={lemma: ""})
    is_turned = lemma not in named and forms_come_first(profiles[lemma], profiles[form], lemmas)
    if is_turned is None:
        raise in_doubt(file, "the forms seem to come before the lemmas", turned, layout)
    # Where tags are plain words, a header in another language looks like any row.
    first, *rest = zip(*(profiles[at].fields for at in (lemma, form, *tags)), strict=True)
    is_plain = tags and not (file.head or any(profiles[at].is_tags for at in tags))
    is_alone = all(row[0] != first[0] and row[2:] != first[2:] for row in rest)
    if (
        is_plain
        and is_alone
        and 2 * len({row[2:] for row in rest}) < len(rest)
        and first[0][:2] != first[1][:2]
    ):
        file.name += f", line {file.records[0][0]}"
        doubt = "cannot tell whether this is a header; if so, start it with `# `, and if not, name"
        raise in_doubt(file, f"{doubt} the columns", layout)
    return turned if is_turned else layout


def is_trait(heading: str, values: Sequence[str]) -> bool:
    """Whether a column holds a trait, judged by its heading or by having only codes or categories.

    Traits are stored in the archive, which may be shared. So other text, such as speakers' names,
    is not taken for a trait unless the heading says that it is one.
    """
    is_codes = all(len(value) < 2 or (value.isdecimal() and len(value) < 3) for value in values)
    return names_trait(heading) or is_codes or all(map(is_grammar, filter(None, values)))


def _word_columns(file: Columns) -> tuple[int, list[int], list[int]]:
    """Returns the column of lemmas, the columns whose headings name a cell, such as `GEN.SG`, and
    the other columns that may hold forms."""
    profiles, header = file.profiles, file.header
    named, forms = file.headed(Role.LEMMA), file.headed(Role.FORM)
    named.sort(key=lambda at: plain(header[at]) != Role.LEMMA)
    if named and forms:
        return named[0], [], forms[:1]
    aside = file.headed(*TAG_ROLES, Role.GLOSS, *[Role.OTHER, Role.STEM] * (len(profiles) > 3))
    usable = [at for at in range(len(profiles)) if at not in aside and not profiles[at].is_numbers]
    headed = [at for at in usable if at < len(header) and not names_trait(header[at])]
    words = [
        at
        for at in usable
        if at in file.texts and not (profiles[at].is_tags or profiles[at].is_grammar)
    ]
    if len(words) < 2:  # Words may be in capitals, be numerals, or be spelt like tags.
        words = [
            at
            for at, p in enumerate(profiles)
            if p.filled and at not in aside and not p.is_bundles
            if not p.is_numbers or any(other.is_bundles for other in profiles)
        ]
    cells = [at for at in headed if is_grammar(header[at]) and not names_part(header[at])]
    cells = [at for at in cells if at not in forms]

    def forms_of(lemma: int) -> list[int]:
        return [
            at for at in {*words, *cells} - {lemma} if profiles[at].has_forms_of(profiles[lemma])
        ]

    firsts = [at for at in words if at not in cells or is_citation(header[at])]
    firsts = named or forms or file.headed(Role.STEM) or sorted(firsts[:9], key=cells.__contains__)
    lemma = next((at for at in firsts if forms_of(at)), (firsts or words or [0])[0])
    alike = sorted(forms_of(lemma))
    # A heading in an unknown language also names a cell if most of its words occur in the headings
    # of the columns that resemble the lemmas.
    used = frozenset(name for at in alike if at in headed for name in categories_in(header[at]))
    cells += [at for at in headed if at not in (lemma, *alike) and is_grammar(header[at], used)]
    cells = [
        at
        for at in set(cells) - set(named[:1])
        if at in alike
        or not (profiles[at].has_few_values or (profiles[at].is_grammar and lemma in words))
    ]
    if cells and not (lemma in firsts and (alike or lemma not in file.headed(None))):
        layout = Layout(lemma, {at: header[at] for at in cells})
        raise in_doubt(file, "no column is headed `lemma`; name the columns in order", layout)
    if set(cells) - {lemma}:
        return lemma, cells, [at for at in alike if at not in cells]
    # What follows the tags, such as a segmentation, is not the form.
    tags = [at for at, p in enumerate(profiles) if at not in words and (p.is_tags or p.is_grammar)]
    alike = [at for at in alike if not any(alike[0] < other < at for other in tags)]
    rest = [at for at in words if at != lemma]
    rest = rest or [at for at, column in enumerate(profiles) if not column.filled][:1]
    if not (alike or rest):
        raise file.at_line(file.records[0][0], file.wrong_width(file.records[0][1], len(profiles)))
    if len(alike or rest) == 1 or (
        alike and file.head and not any(profiles[at].is_bundles for at in tags)
    ):
        return lemma, [], alike or rest
    if len(alike) > 1 and not tags:
        layout = Layout(lemma, {at: f"CELL{n}" for n, at in enumerate(alike, 1)})
        raise in_doubt(file, "this seems to be a wide table with no header; name its cells", layout)
    lemma, form = max(
        combinations(words[:30], 2), key=lambda p: profiles[p[1]].likeness_to(profiles[p[0]])
    )
    layout = Layout(lemma, {form: ""}, tags or [at for at in words if at not in (lemma, form)][:1])
    raise in_doubt(file, "cannot tell the lemma, the form and the tags; name them in order", layout)


def _wide_layout(file: Columns, lemma: int, cells: list[int], alike: list[int]) -> Layout:
    """The layout of a wide sheet. `cells` are the columns that are known to hold forms.

    The columns in `alike` only resemble the lemmas. Each is checked, because it may hold notes that
    repeat the lemma.
    """
    profiles, header = file.profiles, file.header
    verdicts = {at: marks.are_forms(profiles[lemma].fields, profiles[at].fields) for at in alike}
    cells = sorted([*cells, *(at for at in alike if verdicts[at])])
    if bare := [at for at in cells if not any(header[at : at + 1])]:
        raise InputError(f"{file.name}: column {bare[0] + 1} has forms and no heading")
    tags = wide_tag_columns(file, lemma, [*cells, *alike])
    traits = [
        at
        for at in file.headed(None, *TAG_ROLES)
        if at not in (lemma, *cells, *alike, *tags) and is_trait(header[at], profiles[at].filled)
        if profiles[at].filled and (names_trait(header[at]) or profiles[at].has_few_values)
    ]
    layout = Layout(lemma, {at: file.heading_tags(at) for at in cells}, tags, traits[:MAX_TRAITS])
    if unsure := {at: header[at] for at in alike if verdicts[at] is None}:
        doubt = f"cannot tell whether {', '.join(unsure.values())[:80]} holds forms, and not notes"
        raise in_doubt(file, doubt, layout._replace(forms=layout.forms | unsure), layout)
    return layout
