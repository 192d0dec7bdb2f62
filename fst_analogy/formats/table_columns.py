"""Finds a table's lemmas, forms and tags among its columns, or says why it cannot."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import combinations, islice
from statistics import fmean

from rapidfuzz.distance import Indel, Postfix, Prefix

from fst_analogy.errors import InputError
from fst_analogy.formats.headings import Role, names_counts, names_probabilities, role_of
from fst_analogy.formats.reader import Choice, Columns, count_column
from fst_analogy.formats.shapes import Profile, Shape, is_person, shape
from fst_analogy.schema import features
from fst_analogy.tags import word_class

_TAG_ROLES = Role.TAGS, Role.PART, Role.FEATURE
_ALIKE = 0.5
"""The least mean similarity of two columns that hold forms of the same words."""
_DOUBT, _SURE = 0.5, 5.0
"""Of `_odds_of_forms_first`. Among samples of training files with their lemmas first, one in a
hundred of under ten rows reaches the first, and none of any size reaches half the second."""
_DERIVATION = re.compile(r"[A-Z.]+:[A-Z.]+")


def parse_columns(text: str) -> Choice:
    """`--columns`. Tags may be named several times, and any other name skips its column."""
    roles = [role_of(name) for name in text.split(",")]
    lemma, form, tags = (
        [at for at, role in enumerate(roles) if role in wanted]
        for wanted in ([Role.LEMMA], [Role.FORM], _TAG_ROLES)
    )
    if len(lemma) != 1 or len(form) != 1:
        raise InputError(f"--columns must name one lemma and one form, not {text!r}")
    names = text.split(",")
    count = [
        at for at, name in enumerate(names) if names_counts(name) or names_probabilities(name)
    ][:1]
    if not tags and len(names) > 2 + len(count) + text.count("skip"):
        raise InputError(f"--columns names no tags in {text!r}; if there are none, write skip")
    return {Role.LEMMA: lemma, Role.FORM: form, Role.TAGS: tags, Role.COUNT: count}


def choose_pair(file: Columns, lemmas: Container[str]) -> Choice | None:
    """For a list of lemmas and forms alone, perhaps with counts; None for any other file."""
    profiles, texts = file.profiles, file.texts
    if len(texts) != 2 or any(profiles[at].is_tags for at in texts) or file.headed(*_TAG_ROLES):
        return None
    first, second = texts
    count = count_column(file, texts)
    if count and not file.header and not _is_count(profiles[count[0]]):
        return None  # They may be persons.
    named = file.headed(Role.LEMMA), file.headed(Role.FORM)
    if first in named[0] or second in named[0]:
        lemma, form = (first, second) if first in named[0] else (second, first)
    elif _likeness(profiles[first], profiles[second]) < _ALIKE:
        return None
    else:
        lemma, form = _in_order(file, first, second, [], lemmas)
    return {Role.LEMMA: [lemma], Role.FORM: [form], Role.TAGS: [], Role.COUNT: count}


def choose_columns(file: Columns, given: Choice | None, lemmas: Container[str]) -> Choice:
    """`lemmas` are known already, and help to tell lemmas from forms."""
    profiles = file.profiles
    if len(profiles) > 3 and all(map(_DERIVATION.fullmatch, profiles[2].fields[:20])):
        raise InputError(f"{file.name} seems to list derivations (such as N:ADJ), not inflections")
    if given:
        tags = list(given[Role.TAGS])
        if file.cuts_tags and tags[-1:] == [max(at for own in given.values() for at in own)]:
            more = range(tags[-1] + 1, len(profiles))
            tags += [
                at for at in more if not profiles[at].is_numbers or _holds_persons(file, at, more)
            ]
        return {**given, Role.TAGS: tags}
    if 2 * sum(len(fields) > 2 for _, fields in file.records[:500]) < len(file.records[:500]):
        # The rows will say what they lack.
        return {Role.LEMMA: [0], Role.FORM: [1], Role.TAGS: [2], Role.COUNT: []}
    named = file.headed(Role.LEMMA), file.headed(Role.FORM)
    if named[0] and named[1]:
        lemma, form = named[0][0], named[1][0]
        tags = _tag_columns(file, lemma, form)
    else:
        first, second = _word_columns(file)
        tags = _tag_columns(file, first, second)
        if second in named[0] or first in named[0]:
            lemma, form = (second, first) if second in named[0] else (first, second)
        else:
            lemma, form = _in_order(file, first, second, tags, lemmas)
        _doubt_first_row(file, lemma, form, tags)
    count = count_column(file, [lemma, form, *tags])
    return {Role.LEMMA: [lemma], Role.FORM: [form], Role.TAGS: tags, Role.COUNT: count}


def _option(file: Columns, lemma: int, form: int, tags: Sequence[int]) -> str:
    names = {lemma: "lemma", form: "form"} | dict.fromkeys(tags, "tags")
    return "--columns " + ",".join(names.get(at, "skip") for at in range(max(names) + 1))


def _likeness(a: Profile, b: Profile) -> float:
    pairs = [(x, y) for x, y in zip(a.fields[:500], b.fields, strict=False) if x and y]
    return fmean(
        [Indel.normalized_similarity(x[:99].lower(), y[:99].lower()) for x, y in pairs] or [0]
    )


def _is_segmentation(profile: Profile, others: Sequence[Profile]) -> bool:
    """`walk|ed` beside `walked`."""
    if 4 * sum(bool(re.search(r"\w[|+=.·-]\w", field)) for field in profile.filled) < len(
        profile.filled
    ):
        return False
    joined = Profile(re.sub("[|+=.·-]", "", field) for field in profile.fields)
    return any(
        _likeness(joined, other) > max(0.8, _likeness(profile, other))
        for other in others
        if other is not profile
    )


def _word_columns(file: Columns) -> tuple[int, int]:
    """The two columns of words, from left to right."""
    profiles = file.profiles
    other = file.headed(*_TAG_ROLES, Role.OTHER, Role.GLOSS) if len(profiles) > 3 else []
    usable = [
        at
        for at, profile in enumerate(profiles)
        if profile.filled and at not in other and profile.share(Shape.TAGS) <= 0.5
    ]
    texts = [at for at in usable if not profiles[at].is_numbers]
    named = [at for at in texts if not profiles[at].is_identifiers]
    # Each choice admits what the last did not: words in capitals, such as `w1`, and numerals.
    choices = [at for at in named if not profiles[at].is_tags], named, texts, usable
    words = next((found for found in choices if len(found) > 1), [0, 1])
    if len(words) > 2:
        words = words[:2] + [at for at in words[2:] if not _is_segmentation(profiles[at], profiles)]
    if len(words) == 2:
        return words[0], words[1]
    alike = [
        (a, b)
        for a, b in combinations(words[:30], 2)
        if _likeness(profiles[a], profiles[b]) >= _ALIKE
    ]
    related = sorted({at for pair in alike for at in pair})
    if not related:
        # Suppletive forms look nothing like their lemmas, but are still more varied than tags.
        variety = {at: len(set(profiles[at].filled)) for at in words}
        related = [
            at for at in words if at == words[0] or 1.5 * variety[at] >= max(variety.values())
        ]
    bundles = [at for at, profile in enumerate(profiles) if profile.is_tags and at not in related]
    if len(related) == 2 or (len(related) > 2 and bundles and related[1] < bundles[0] < related[2]):
        return related[0], related[1]
    firsts = profiles[related[0]].filled
    if (
        alike
        and len(set(firsts)) > 0.8 * len(firsts)
        and not any(profiles[at].share(Shape.TAGS) > 0.5 for at in bundles)
    ):
        raise InputError(
            f"{file.name} seems to be a wide table; put a heading over each column, such as "
            f"lemma, 1SG.PRS and 2SG.PRS"
        )
    pair = max(combinations(words[:30], 2), key=lambda p: _likeness(profiles[p[0]], profiles[p[1]]))
    tags = bundles or [at for at in words if at not in pair][:1]
    raise InputError(
        f"{file.name}: cannot tell which columns hold the lemma, the form and the tags; "
        f"name them in order, such as {_option(file, *pair, tags)}"
    )


def _tag_columns(file: Columns, lemma: int, form: int) -> list[int]:
    profiles = file.profiles
    rest = [at for at, p in enumerate(profiles) if at not in (lemma, form) and p.filled]
    headed = [at for at in file.headed(*_TAG_ROLES) if at in rest and not _is_count(profiles[at])]
    if file.headed(Role.TAGS) and headed:
        return headed + [at for at in rest if at >= len(file.header) and _overflows(profiles[at])]
    rest = [
        at
        for at in rest
        if at not in file.headed(Role.OTHER) and not _is_segmentation(profiles[at], profiles)
    ]
    sure = {
        *headed,
        *(at for at in rest if profiles[at].is_tags and at not in file.headed(Role.GLOSS)),
    }
    sure = sure or {at for at in rest if profiles[at].is_tags}
    # Beside tags in capitals, `stroll; go on foot` is a translation.
    lower = {at for at in sure if "".join(profiles[at].filled).islower()}.difference(headed)
    sure = sure - lower or sure
    sure -= {at for at in sure.difference(headed) if _is_other_code(file, at, lemma, form, sure)}
    others = [
        at
        for at in rest
        if at not in sure and not (profiles[at].is_numbers or profiles[at].is_tags)
    ]
    others = [at for at in others if not profiles[at].is_identifiers]
    classes = [at for at in others if all(word_class(text) for text in profiles[at].filled[:50])]
    tags = sure | set(classes)
    is_whole = any(profiles[at].share(Shape.TAGS) > 0.5 for at in sure)
    for at in (at for at in others if at not in tags):
        if file.cuts_tags or _varies_as_tags(file, at, lemma, form, sorted(tags), is_whole):
            tags.add(at)
    if not tags and len(others) == 1 and not file.headed(Role.GLOSS):
        if max(lemma, form) < others[0] and not any(
            " " in text for text in profiles[others[0]].filled
        ):
            return others
        raise InputError(
            f"{file.name}: cannot tell whether column {others[0] + 1} holds tags; if so, "
            f"give {_option(file, lemma, form, others)}"
        )
    if not tags:
        left = "; a column of numbers is never tags" * any(profiles[at].is_numbers for at in rest)
        raise InputError(f"{file.name}: no column holds tags, such as V;PST{left}")
    for at in rest:
        if profiles[at].is_numbers and at not in tags and not _is_count(profiles[at]):
            if _holds_persons(file, at, sorted(tags)):
                tags.add(at)
            elif _parts_cells(file, at, lemma, form, sorted(tags)):
                with_, without = (_option(file, lemma, form, t) for t in ([*tags, at], [*tags]))
                raise InputError(
                    f"{file.name}: cannot tell whether the numbers in column {at + 1} are persons; "
                    f"give {with_} if so, and {without} if not"
                )
    return sorted(tags)


def _is_other_code(file: Columns, at: int, lemma: int, form: int, tags: set[int]) -> bool:
    """A language's or a speaker's, beside tags that are whole without it."""
    profile, others = file.profiles[at], sorted(tags - {at})
    if profile.share(Shape.TAGS) or not others:
        return False
    if 2 * sum(bool(word_class(text) or features(text)) for text in profile.filled[:200]) >= len(
        profile.filled[:200]
    ):
        return False
    is_whole = any(
        file.profiles[other].share(Shape.TAGS) > 0.5
        and word_class(file.profiles[other].filled[0].partition(";")[0])
        for other in others
    )
    is_apart = len(set(profile.filled)) == 1 and at < min(lemma, form) < min(others)
    return is_apart or (is_whole and not _parts_cells(file, at, lemma, form, others))


def _is_count(profile: Profile) -> bool:
    return profile.is_numbers and not all(map(is_person, profile.filled))


def _overflows(profile: Profile) -> bool:
    return profile.is_tags or all(map(is_person, profile.filled))


def _holds_persons(file: Columns, at: int, tags: Sequence[int]) -> bool:
    """Small numbers that stand among tags, or that only some rows have after theirs."""
    profile = file.profiles[at]
    is_among = min(tags) <= at < max(tags) or len(profile.filled) < len(profile.fields)
    return is_among and not _is_count(profile)


def _parts_cells(file: Columns, at: int, lemma: int, form: int, tags: Sequence[int]) -> bool:
    """Whether, without this column, many a cell would have several forms."""
    cells, finer = (
        len(set(zip(*(file.profiles[column].fields for column in columns), strict=True)))
        for columns in ([lemma, *tags], [lemma, *tags, at])
    )
    rows = len(set(zip(*(file.profiles[c].fields for c in [lemma, *tags, form]), strict=True)))
    return min(finer, rows) > 1.2 * cells


def _varies_as_tags(
    file: Columns, at: int, lemma: int, form: int, tags: Sequence[int], is_whole: bool
) -> bool:
    """Tags recur across lemmas, where a translation goes with its lemma and a note with its row."""
    profile, lemmas = file.profiles[at], file.profiles[lemma].fields
    owners = defaultdict(set)
    for text, owner in zip(profile.fields, lemmas, strict=True):
        if shape(text) != Shape.EMPTY:
            owners[text].add(owner)
    recurs = 2 * sum(len(owners[text]) > 1 for text in profile.filled) > len(profile.filled)
    if is_whole:
        return recurs and _parts_cells(file, at, lemma, form, tags)
    is_beside = at - 1 in tags and at not in file.headed(Role.GLOSS)
    is_short = len(set(lemmas)) < 5 and not any(" " in text for text in profile.filled)
    is_constant = len(owners) == 1 and len(set(lemmas)) > 4 and bool(tags)
    return (recurs and not is_constant) or (is_beside and is_short)


def _in_order(
    file: Columns, first: int, second: int, tags: Sequence[int], lemmas: Container[str]
) -> tuple[int, int]:
    """The lemma's column and the form's. Lemmas come first, unless the words say otherwise."""
    fields = islice(
        zip(file.profiles[first].fields, file.profiles[second].fields, strict=True), 1000
    )
    pairs = [(a, b) for a, b in fields if a != b and Shape.EMPTY not in (shape(a), shape(b))]
    known = sum((b in lemmas) - (a in lemmas) for a, b in pairs)
    if 2 * abs(known) >= len(pairs) > 0:
        return (second, first) if known > 0 else (first, second)
    odds = _odds_of_forms_first(sorted(set(pairs)))
    if odds >= _SURE:
        return second, first
    if odds >= _DOUBT:
        raise InputError(
            f"{file.name}: the forms seem to come before the lemmas; give "
            f"{_option(file, second, first, tags)} if so, "
            f"and {_option(file, first, second, tags)} if not"
        )
    return first, second


def _odds_of_forms_first(pairs: Sequence[tuple[str, str]]) -> float:
    """How much more like lemmas the second words are: they repeat, their affixes vary less, and
    they are shorter. Each sign counts for more in a longer table."""
    if len(pairs) < 2:
        return 0.0
    firsts, seconds = zip(*pairs, strict=True)
    repeats = (len(set(firsts)) - len(set(seconds))) / math.sqrt(len(pairs))
    affixes = [_affixes(a.lower(), b.lower()) for a, b in pairs]
    variety = _entropy([a for a, _ in affixes]) - _entropy([b for _, b in affixes])
    longer = fmean((len(a) > len(b)) - (len(a) < len(b)) for a, b in pairs)
    return 3 * repeats + (variety + 0.5 * longer) * math.sqrt(len(pairs))


def _affixes(a: str, b: str) -> tuple[str, str]:
    """What is left of each word without the start and the end that they share."""
    start = Prefix.similarity(a, b)
    end = Postfix.similarity(a[start:], b[start:])
    return a[start : len(a) - end], b[start : len(b) - end]


def _entropy(items: Sequence[str]) -> float:
    return -sum(n / len(items) * math.log(n / len(items)) for n in Counter(items).values())


def _doubt_first_row(file: Columns, lemma: int, form: int, tags: Sequence[int]) -> None:
    """Where tags are plain words, a header in another language looks like any row."""
    cells = list(zip(*(file.profiles[at].fields for at in tags), strict=True))
    once = [cell for cell, count in Counter(cells).items() if count == 1]
    (first, *others), word = file.profiles[lemma].fields, file.profiles[form].fields[0]
    is_plain = not any(file.profiles[at].is_tags for at in tags)
    is_alone = once == cells[:1] and first not in others and len(others) > 3
    if is_plain and is_alone and not file.header and first[:2] != word[:2]:
        raise InputError(
            f"{file.name}, line {file.records[0][0]}: cannot tell whether this is a header; if so, "
            f"start it with `# `, and if not, give {_option(file, lemma, form, tags)}"
        )
