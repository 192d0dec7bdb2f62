"""Writes lexc, for `hfst-lexc` and foma."""

import re
from collections.abc import Iterator, Sequence

from fst_analogy.interop.continuations import Section, Symbols
from fst_analogy.interop.foma_symbols import clusters_in

MAX_PREFIXES = 4
"""If lemmas average more than this many different prefixes, the prefixes are written apart from the
stems, in `LEXICON Root`. Flag diacritics then tie each prefix to its endings."""

_SPECIAL = re.compile(
    r'[\s!"#%0:;<>@\[\]{}]|^(?i:(?=end$|lexicon$|multichar_symbols$|definitions$)).'
)


def _text(text: str) -> str:
    return _SPECIAL.sub(r"%\g<0>", text)


def _tags(tags: Symbols) -> str:
    return "".join(map(_text, tags))


def _entry(upper: str, lower: str, continuation: str, comment: str = "") -> str:
    pair = upper if upper == lower else f"{upper or 0}:{lower or 0}"
    return f"{pair} {continuation} ;".lstrip() + f" ! {comment}" * bool(comment) + "\n"


def format_lexc(sections: Sequence[Section]) -> Iterator[str]:
    endings = [
        [e for own in section.continuations.values() for e in own.endings] for section in sections
    ]
    flags = [_flags({ending.prefix for ending in own}) for own in endings]
    yield "! From fst-analogy. A continuation lexicon is named after a word that takes it.\n\n"
    yield "Multichar_Symbols\n"
    stems = [stem for section in sections for stem in section.stems]
    symbols = {tag for own in endings for ending in own for tag in ending.tags}
    yield from (f"{_text(tag)}\n" for tag in sorted(symbols.union(*(stem.tags for stem in stems))))
    texts = [text for stem in stems for text in (stem.lemma, stem.text)]
    texts += [text for own in endings for ending in own for text in ending[:2]]
    yield from (f"{_text(cluster)}\n" for cluster in sorted(set(clusters_in("\n".join(texts)))))
    yield from (f"{flag}\n" for flag in dict.fromkeys(f for own in flags for f in own.values()))
    yield "\nLEXICON Root\n"
    for section, own in zip(sections, flags, strict=True):
        for prefix, flag in own.items() or [("", "")]:
            yield _entry(flag, flag + _text(prefix), section.name)
    for (name, stems, continuations), own in zip(sections, flags, strict=True):
        yield f"\nLEXICON {name}\n"
        for lemma, own_tags, text, continuation, comment in stems:
            yield _entry(_text(lemma) + _tags(own_tags), _text(text), continuation, comment)
        for continuation, (included, each, comment) in continuations.items():
            yield f"\nLEXICON {continuation}" + f" ! {comment}" * bool(comment) + "\n"
            yield from (_entry("", "", other) for other in included)
            for prefix, suffix, tags in each:
                flag = own.get(prefix, "")
                yield _entry(flag + _tags(tags), flag + _text(suffix), "#")


def _flags(prefixes: set[str]) -> dict[str, str]:
    """Gives each prefix a unification flag, such as `@U.Prefix.ge@`, or none if all are empty.

    The prefix and the endings that go with it carry the same flag, which blocks other pairings.
    """
    if prefixes == {""}:
        return {}
    plain = re.compile("[a-z]+").fullmatch
    return {
        p: f"@U.Prefix.{p if plain(p) else f'P{n + 1}'.replace('0', 'O')}@"
        for n, p in enumerate(sorted(prefixes))
    }
