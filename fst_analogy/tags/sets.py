"""Parses tag sets, and matches the tags of a query to a column of the table."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterable, Sequence
from itertools import combinations

from fst_analogy.errors import InputError, LimitError, UnknownTagError
from fst_analogy.first_use import import_late, on_first_use
from fst_analogy.limits import MAX_TAG, MAX_TAGS
from fst_analogy.tags.arguments import categories_of, meaning, slot, units
from fst_analogy.tags.glosses import GlossWriter, categories

TagSet = tuple[str, ...]

NO_TAGS = "_"
"""Stands for the tags of a word that has none, such as one that a table lists without tags."""

UNKNOWN_TAGS = "error", "ignore"
"""The choices for what happens when a query has a tag that the table lacks."""

# From the UniMorph schema. Participles and the like (V.PTCP) count as verbs.
_PARTS_OF_SPEECH = frozenset(
    {"N", "PROPN", "ADJ", "PRO", "CLF", "ART", "DET", "V", "ADV", "ADP", "CONJ", "NUM", "INTJ"}
)
# Other tag sets' names for them: Universal Dependencies', Penn's, Apertium's, plain English.
_WORD_CLASSES = {
    "N": "NOUN|NNS?|SUBST",
    "PROPN": "NNPS?|NP",
    "V": "VERB|VB[DGNPZ]?|VBLEX",
    "ADJ": "ADJECTIVE|JJ[RS]?",
    "ADV": "ADVERB|RB[RS]?",
    "PRO": "PRON|PRONOUN|PRN",
}
_SEPARATORS = re.compile(r"([;|()])")


def parse_tags(text: str) -> TagSet:
    """Splits at `;` or `|`, except inside brackets: `V;NOM(2;SG)` has two tags."""
    if len(text) > MAX_TAGS * (MAX_TAG + 2):
        raise LimitError(f"{text[:20]!r}... is too long for {MAX_TAGS} tags, the limit")
    is_flat = "(" not in text and ")" not in text
    pieces, depth = text.replace("|", ";").split(";") if is_flat else [""], 0
    for token in () if is_flat else _SEPARATORS.split(text):
        depth += (token == "(") - (token == ")")
        if depth < 0:
            break
        if token in (";", "|") and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += token
    if depth:
        raise InputError(f"the brackets in the tags {text!r} do not match")
    tags = tuple(filter(None, map(str.strip, pieces)))
    if not tags:
        raise InputError("there are no tags; write them like V;PST")
    if len(tags) > MAX_TAGS or max(map(len, tags)) > MAX_TAG:
        raise LimitError(
            f"{text[:20]!r}... is past the limit of {MAX_TAGS} tags of {MAX_TAG} characters"
        )
    return tags


def join_tags(tags: Iterable[str]) -> str:
    return ";".join(tags)


def part_of_speech(tags: TagSet) -> str | None:
    """The first UniMorph part of speech among the tags, wherever it stands."""
    heads = (tag.partition(".")[0].upper() for tag in tags)
    return next((head for head in heads if head in _PARTS_OF_SPEECH), None)


def split_leading(tags: TagSet, leading: Container[str]) -> tuple[TagSet, TagSet]:
    """Splits tags into those that another analyser writes before the lemma and those after it.

    `leading` holds the tags that it writes before the lemma.
    """
    count = next((at for at, tag in enumerate(tags) if tag not in leading), len(tags))
    return tags[:count], tags[count:]


def word_class(tag: str) -> str | None:
    """The part of speech that one tag names, in UniMorph or another well-known tag set."""
    name = tag.strip("<>+").upper()
    others = (part for part, names in _WORD_CLASSES.items() if re.fullmatch(names, name))
    return part_of_speech((name,)) or next(others, None)


def stated_part(tags: TagSet) -> str | None:
    """The UniMorph part of speech among the tags or, failing that, the part of speech that the
    first tag names in another tag set, as `VBD` names `V`."""
    return part_of_speech(tags) or word_class(tags[0])


class TagOrder:
    """Puts a new combination of tags in the order that known tag sets suggest."""

    def __init__(self, columns: Iterable[TagSet]) -> None:
        columns = list(columns)
        self._leads = {slot(tags[0]) for tags in columns}
        self._precedes = Counter(
            pair for tags in columns for pair in combinations(map(slot, tags), 2)
        )

    def __call__(self, tags: Iterable[str]) -> TagSet:
        members = sorted(tags)
        votes, slots = self._precedes, {tag: slot(tag) for tag in members}

        def rank(tag: str) -> int:
            own = slots[tag]
            return sum(
                (votes[other, own] > votes[own, other]) - (votes[other, own] < votes[own, other])
                for other in slots.values()
            )

        return tuple(sorted(members, key=lambda tag: (rank(tag), slots[tag] not in self._leads)))


class TagInventory:
    """Finds the column that a query means, whatever the order, case and spelling of its tags."""

    def __init__(self, columns: Sequence[TagSet]) -> None:
        """Of several columns with the same tags, the first is the default."""
        self._columns = dict.fromkeys(columns)
        self._in_order = {categories(tags): tags for tags in reversed(columns)}
        self._tags = frozenset(tag for own in self._in_order for tag in own)
        ordered = sorted(self._tags, reverse=True)
        self._by_key = {_key(tag): tag for tag in ordered}
        self._by_meaning = {meaning(tag): tag for tag in ordered}

    def resolve(self, text: str, admit_new: bool = False) -> TagSet:
        """The column that these tags name or, if none, the tags in the table's order and style.

        An unknown tag raises `UnknownTagError`, unless `admit_new` is set.
        """
        own = self._spell_all(given := parse_tags(text), admit_new)
        return self._column(given, own) or self.write(units(own)) or own

    def admit(self, text: str) -> TagSet:
        """The column that these tags name or, if none, the tags in the order typed.

        Unknown tags are accepted. A known tag takes the table's capitals: `pl` becomes `PL`.
        """
        own = self._spell_all(given := parse_tags(text), True)
        return self._column(given, own) or tuple(self._by_key.get(_key(t), t) for t in given)

    def write(self, members: Collection[str]) -> TagSet | None:
        """Writes units as a tag set, in the table's order and style.

        Returns None if the result would be read back as different units, and so name another cell.
        """
        order, writer = self._style
        tags = writer(categories_of(order(members)))
        return tags if sorted(units(tags)) == sorted(members) else None

    @on_first_use
    def _style(self) -> tuple[TagOrder, GlossWriter]:
        return TagOrder(map(units, self._in_order)), GlossWriter(self._columns)

    @on_first_use
    def _in_any_order(self) -> dict[TagSet, TagSet]:
        return {tuple(sorted(units(own))): tags for own, tags in self._in_order.items()}

    @on_first_use
    def _in_any_spelling(self) -> dict[TagSet, TagSet]:
        return {cell_key(own): tags for own, tags in self._in_order.items()}

    def _spell_all(self, tags: TagSet, admit_new: bool) -> TagSet:
        own = categories(tags)
        if unknown := [tag for tag in own if not (admit_new or self._spelling(tag))]:
            raise UnknownTagError(
                f"unknown tag {unknown[0]!r}; the nearest known tags are {self.nearest(unknown[0])}"
            )
        return tuple(self._spelling(tag) or tag for tag in own)

    def _spelling(self, tag: str) -> str | None:
        if tag in self._tags:
            return tag
        return self._by_key.get(_key(tag)) or self._by_meaning.get(meaning(tag))

    def _column(self, given: TagSet, own: TagSet) -> TagSet | None:
        if given in self._columns:
            return given
        return (
            self._in_order.get(own)
            or self._in_any_order.get(tuple(sorted(units(own))))
            or self._in_any_spelling.get(cell_key(own))
        )

    def knows(self, text: str) -> bool:
        """Whether this is a tag set of known tags."""
        try:
            own = categories(parse_tags(text))
        except InputError:
            return False
        return "\t" not in text and all(map(self._spelling, own))

    def known_among(self, text: str) -> str:
        """Drops the unknown tags: `V;FOO;PST` becomes `V;PST`.

        A text that has no known tag, or cannot be parsed, is returned unchanged so that `resolve`
        can refuse it.
        """
        try:
            own = categories(parse_tags(text))
        except InputError:
            return text
        known = list(filter(self._spelling, own))
        return join_tags(known) if 0 < len(known) < len(own) and "\t" not in text else text

    def nearest(self, tag: str) -> str:
        near = import_late("difflib").get_close_matches(_key(tag), self._by_key, 3, 0)
        return ", ".join(self._by_key[key] for key in near)


def cell_key(tags: TagSet) -> TagSet:
    """A key shared by tag sets that name the same cell, in whatever order, case and spelling."""
    return tuple(sorted(set(map(meaning, units(tags)))))


def _key(tag: str) -> str:
    return tag.casefold().replace(";", ",").replace(", ", ",")
