"""Recognises column headings, which name a role such as `lemma` or a cell such as `1SG.PST`."""

import re
from enum import StrEnum
from functools import lru_cache

from fst_analogy.first_use import import_late
from fst_analogy.tags.glosses import categories
from fst_analogy.tags.schema import dimensions, unimorph_name
from fst_analogy.tags.universal import upos_of


class Role(StrEnum):
    LEMMA = "lemma"
    FORM = "form"
    TAGS = "tags"
    PART = "part of speech"
    FEATURE = "feature"
    """One dimension of the tags, such as case."""
    THEIRS = "their tags"
    """Another analyser's tags, in a tag map."""
    GLOSS = "gloss"
    """Tags in some tables, and a translation in others."""
    STEM = "stem"
    """A stem or a root. It is not a form, but it serves as the lemma in a table that has none."""
    OTHER = "other"
    COUNT = "number"
    """A count or a probability. Most files have no use for it."""
    TRAIT = "trait"
    """A property of the lemma, such as its declension, that predicts its forms but is not a tag."""


TAG_ROLES = Role.TAGS, Role.PART, Role.FEATURE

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
    Role.STEM: "(stem|root)( \\w+)?",
    Role.OTHER: f"skip|(\\w+ )?id|no|nr|row|index|rank|{_COUNT}|segmentation|fst analogy guesse"
    "|(note|comment|remark|source|translation|meaning|definition|english|example|etymology|ipa"
    "|pronunciation|phonetic|transliteration|transcription|speaker|consultant|informant"
    "|reference|page|date|checked|status|audio|to (ask|do|check)|todo|question)s?( \\w+)?",
}
_TRAITS = re.compile(
    r"trait|((inflection(al)?|noun|verb|conjugation|declension) )?([ck]lass?e?|type|group)"
    r"|gen(der|us|re|ere)|g[éê]nero|de[ck]l(ension|ina\w+)|[ck]onjuga\w+|animacy|transitivity"
    r"|aspect|paradigm|tone|aux(iliary)?"
)
# Many languages have borrowed their grammatical terms from Latin, and spell them alike but for the
# ending: `Plural`, `pluriel`, `plurale`.
_TERMS = re.compile(
    r"[nspd]|pers(on)?|pr[eäé]s(ente?|ens)?|pr[eäé]t([eé]rit\w*)?|(im|plu|plusquam)?perf(e[ckt]\w*)?"
    r"|(singul|plur|futur|parti[cz]ip|gerund|supin|subj[uo]n|[ck]onjun[ck]tiv|[ck]ondi[tcz])\w*"
    r"|\w{2,}[ai]ti[vf][eo]?|ptcp|subj|obj|sbj|poss|oblique|>|\w+=[\w,]+",
    re.IGNORECASE,
)


def plain(heading: str) -> str:
    """Normalises a heading for comparison: `Word_Form:` becomes `word form`."""
    return re.sub(r"[-_\s]+", " ", heading[:100].casefold()).strip('#".:* ')


@lru_cache(maxsize=4096)
def role_of(heading: str) -> Role | None:
    name = plain(heading)
    return next((r for r, names in _HEADINGS.items() if re.fullmatch(f"({names})s?", name)), None)


def names_counts(heading: str) -> bool:
    return bool(re.fullmatch(f"({_COUNT})s?", plain(heading)))


def names_probabilities(heading: str) -> bool:
    return bool(re.fullmatch("p|(prob|conf|confidence|score)s?|probabilit(y|ies)", plain(heading)))


def names_part(text: str) -> bool:
    return plain(text) in ("noun", "verb", "adjective", "adverb", "pronoun")


def names_trait(heading: str) -> bool:
    return bool(_TRAITS.fullmatch(plain(heading)))


def is_citation(tags: str) -> bool:
    """Whether dictionaries list words by the form with these tags."""
    usual = "inf|nfin|nom|abs|sg|masc|indf|n|v|adj|positive|1|3|prs|ind|act"
    return all(re.fullmatch(usual, unimorph_name(name), re.I) for name in categories_in(tags))


def categories_in(text: str) -> list[str]:
    """The categories, in lower case, of a text that may be tags: `V;1SG` has `v`, `1` and `sg`.

    Unlike `parse_tags`, this accepts any text.
    """
    pieces = map(str.strip, re.split("[;|]", text.strip('"')[:200].casefold()))
    return list(categories(filter(None, pieces)))


@lru_cache(maxsize=65536)
def is_grammar(text: str, also: frozenset[str] = frozenset()) -> bool:
    """Whether most of a text names grammatical categories, as `1SG.PST` and `Plural` do.

    `also` holds further names, in lower case, that count as categories.
    """
    known = [
        name in also or bool(dimensions(name) or upos_of(name) or _TERMS.fullmatch(name))
        for name in categories_in(text)
    ]
    return 2 * sum(known) > len(known)


@lru_cache(maxsize=4096)
def likely_role_of(heading: str) -> Role | None:
    """Like `role_of`, but also accepts near spellings of `lemma` and `form`.

    Many languages have borrowed these two words, as in `Lema` and `forme`.
    """
    near = import_late("difflib").get_close_matches(plain(heading), [Role.LEMMA, Role.FORM], 1, 0.8)
    return role_of(heading) or (Role(near[0]) if near else None)
