"""Writes a monolingual dictionary for Apertium's `lt-comp`."""

import re
import warnings
from collections.abc import Iterator, Sequence
from unicodedata import category
from xml.sax.saxutils import escape, quoteattr

from fst_analogy.errors import LeftOutWarning
from fst_analogy.interop.continuations import Section
from fst_analogy.runtime.spelling import shared_start

# These are NameStartChar and NameChar of the XML 1.0 specification, without the colon.
_NAME_START = (
    r"A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f"
    r"\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
)
_NAME = _NAME_START + r"\-.0-9\xb7\u0300-\u036f\u203f\u2040"


def _text(text: str) -> str:
    return escape(text).replace(" ", "<b/>")


def _pair(form: str, analysis: str) -> str:
    return f"<p><l>{form}</l><r>{analysis}</r></p>"


def _comment(text: str) -> str:
    return text and f" <!-- {re.sub('-(?=-)', '- ', text)} -->"


def format_dix(sections: Sequence[Section]) -> Iterator[str]:
    continuations = {
        name: own for section in sections for name, own in section.continuations.items()
    }
    stems = [stem for section in sections for stem in section.stems]
    endings = [ending for own in continuations.values() for ending in own.endings]
    letters = {*"".join(stem.text for stem in stems), *"".join(e.suffix for e in endings)}
    alphabet = {c for letter in letters for c in letter + letter.swapcase()}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield "<!-- Written by fst-analogy. Each paradigm is named after a word that takes it. -->\n"
    yield f"<dictionary>\n  <alphabet>{''.join(sorted(filter(_is_in_words, alphabet)))}"
    yield "</alphabet>\n  <sdefs>\n"
    names = _symbol_names({tag for own in (stems, endings) for each in own for tag in each.tags})
    for tag, name in names.items():
        yield f'    <sdef n="{name}"{f" c={quoteattr(tag)}" * (name != tag)}/>\n'

    def symbols(tags: Sequence[str]) -> str:
        return "".join(f'<s n="{names[tag]}"/>' for tag in tags)

    yield "  </sdefs>\n  <pardefs>\n"
    for name, (included, own, comment) in continuations.items():
        yield f"    <pardef n={quoteattr(name)}>{_comment(comment)}\n"
        yield from (f"      <e><par n={quoteattr(other)}/></e>\n" for other in included)
        yield from (f"      <e>{_pair(_text(e.suffix), symbols(e.tags))}</e>\n" for e in own)
        yield "    </pardef>\n"
    yield '  </pardefs>\n  <section id="main" type="standard">\n'
    for lemma, tags, text, continuation, comment in stems:
        same = shared_start(lemma, text)
        body = f"<i>{_text(text[:same])}</i>" * bool(same)
        if text != lemma or tags:
            body += _pair(_text(text[same:]), _text(lemma[same:]) + symbols(tags))
        entry = f"<e lm={quoteattr(lemma)}>{body}<par n={quoteattr(continuation)}/></e>"
        yield f"    {entry}{_comment(comment)}\n"
    yield "  </section>\n</dictionary>\n"


def _symbol_names(tags: set[str]) -> dict[str, str]:
    """Maps each tag to an XML name, which Apertium's DTD requires.

    For example, `3` becomes `p3`, as in Apertium's dictionaries, and `+Pl` becomes `_Pl`.
    """
    names = {tag: tag for tag in sorted(tags)}
    renamed = [tag for tag in names if not re.fullmatch(f"[{_NAME_START}][{_NAME}]*", tag)]
    for tag in renamed:
        name = re.sub(f"[^{_NAME}]", "_", tag)
        name = name if re.match(f"[{_NAME_START}]", name) else f"p{name}"
        while name in names.values():
            name += "_"
        names[tag] = name
    if renamed:
        examples = ", ".join(f"{tag} is {names[tag]}" for tag in renamed[:5])
        message = f"{len(renamed):,} tags are no XML names, and are renamed: {examples}"
        warnings.warn(f"{message}; a tag map can give your own", LeftOutWarning, stacklevel=2)
    return names


def _is_in_words(character: str) -> bool:
    return category(character)[0] in "LM"
