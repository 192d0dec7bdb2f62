"""Writes a monolingual dictionary for Apertium's `lt-comp`."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import category
from xml.sax.saxutils import escape, quoteattr

from fst_analogy.interop.continuations import Section
from fst_analogy.runtime.spelling import shared_start


def _text(text: str) -> str:
    return escape(text).replace(" ", "<b/>")


def _pair(form: str, analysis: str) -> str:
    return f"<p><l>{form}</l><r>{analysis}</r></p>"


def format_dix(sections: Sequence[Section]) -> Iterator[str]:
    continuations = {
        name: own for section in sections for name, own in section.continuations.items()
    }
    stems = [stem for section in sections for stem in section.stems]
    endings = [ending for own in continuations.values() for ending in own]
    letters = {*"".join(stem.text for stem in stems), *"".join(e.suffix for e in endings)}
    alphabet = {c for letter in letters for c in letter + letter.swapcase()}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield "<!-- Written by fst-analogy. Each paradigm is named after a word that takes it. -->\n"
    yield f"<dictionary>\n  <alphabet>{''.join(sorted(filter(_is_in_words, alphabet)))}"
    yield "</alphabet>\n  <sdefs>\n"
    for tag in sorted({tag for ending in endings for tag in ending.tags}):
        yield f"    <sdef n={quoteattr(tag)}/>\n"
    yield "  </sdefs>\n  <pardefs>\n"
    for name, own in continuations.items():
        yield f"    <pardef n={quoteattr(name)}>\n"
        for _, suffix, tags in own:
            symbols = "".join(f"<s n={quoteattr(tag)}/>" for tag in tags)
            yield f"      <e>{_pair(_text(suffix), symbols)}</e>\n"
        yield "    </pardef>\n"
    yield '  </pardefs>\n  <section id="main" type="standard">\n'
    for lemma, text, continuation, comment in stems:
        same = shared_start(lemma, text)
        body = f"<i>{_text(text[:same])}</i>" * bool(same)
        body += _pair(_text(text[same:]), _text(lemma[same:])) * (text != lemma)
        note = f" <!-- {re.sub('-(?=-)', '- ', comment)} -->" * bool(comment)
        yield f"    <e lm={quoteattr(lemma)}>{body}<par n={quoteattr(continuation)}/></e>{note}\n"
    yield "  </section>\n</dictionary>\n"


def _is_in_words(character: str) -> bool:
    return category(character)[0] in "LM"
