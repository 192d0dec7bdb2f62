"""The names that people give their columns."""

import re
from difflib import get_close_matches
from enum import StrEnum


class Role(StrEnum):
    LEMMA = "lemma"
    FORM = "form"
    TAGS = "tags"
    PART = "part of speech"
    FEATURE = "feature"
    """One dimension of the tags, such as case."""
    THEIRS = "their tags"
    GLOSS = "gloss"
    """Tags in some tables, and a translation in others."""
    OTHER = "other"
    COUNT = "number"
    """A count or a probability. Most files have no use for it."""


_COUNT = "((raw|token|corpus|word|abs) )?(count|freq|frequency|frequencie|occurrence)"
_HEADINGS = {
    Role.LEMMA: "lemma|lemmata|lexeme|head ?word|base|(base|citation|dictionary) form"
    "|infinitive|verbs|nouns|adjectives",
    Role.FORM: "form|word|token|word ?form|inflection|inflected|surface|target"
    "|(inflected|surface|target) (form|word)",
    Role.TAGS: "tag|tag ?set|(target )?msd|feat|(morph(ological)? )?(feature|tag)|feature bundle"
    "|analysis|morphology|cell|(unimorph|ours?|ud|new)( tag| feature)?",
    Role.PART: "[ux]?pos( ?tag)?|parts? of speech|word class|category",
    Role.FEATURE: "person|number|case|gender|tense|mood|aspect|voice|polarity|definiteness|degree",
    Role.THEIRS: "(theirs?|apertium|giella|analy[sz]er)( tag)?",
    Role.GLOSS: "gloss|glosse",
    Role.OTHER: "(\\w+ )?id|no|nr|row|index|rank|note|comment|source"
    f"|translation|meaning|segmentation|{_COUNT}",
}


def plain(heading: str) -> str:
    return re.sub(r"[-_\s]+", " ", heading[:100].casefold()).strip('#".:* ')


def role_of(heading: str) -> Role | None:
    name = plain(heading)
    return next((r for r, names in _HEADINGS.items() if re.fullmatch(f"({names})s?", name)), None)


def names_counts(heading: str) -> bool:
    return bool(re.fullmatch(f"({_COUNT})s?", plain(heading)))


def names_probabilities(heading: str) -> bool:
    return bool(re.fullmatch("p|(prob|conf|confidence|score)s?|probabilit(y|ies)", plain(heading)))


def likely_role_of(heading: str) -> Role | None:
    """Many languages have borrowed the two words: `Lema`, `forme`."""
    near = get_close_matches(plain(heading), [Role.LEMMA, Role.FORM], 1, 0.8)
    return role_of(heading) or (Role(near[0]) if near else None)
