"""HFST's and Apertium's stream formats, so that an archive can stand in for their lookups."""

import re
from collections.abc import Callable

from fst_analogy.errors import InputError
from fst_analogy.limits import MAX_WORD
from fst_analogy.morphology import Morphology, OnError
from fst_analogy.records import Reading

_RESERVED = re.compile(r"([\\^$/<>@\[\]{}])")
_MARKS = "\u0300-\u036f\u0590-\u05c7\u0610-\u065f\u0670\u0900-\u0963\u0970-\u0dff\u200c\u200d"
# Formatting in square brackets passes through; the rest is words, and characters between them.
_TOKEN = re.compile(rf"(\[(?:\\.|[^\]\\])*\])|([\w{_MARKS}]+|\\?\S)|\s+")
_UNIT = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\^((?:\\.|[^$\\])*)\$")
_LONGEST_PHRASE = 12
"""In tokens, spaces included."""


def _escape(text: str) -> str:
    return text if text.isalnum() else _RESERVED.sub(r"\\\1", text)


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text


def _split_analysis(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.*?)((?:<[^<>]+>)+)", text.strip()[:8000])
    if not found:
        raise InputError(f"expected a lemma and tags, like go<V><PST>; found {text[:40]!r}")
    return found[1], found[2][1:-1].replace("><", ";")


def _hfst_lines(word: str, answers: list[tuple[str, float]]) -> str:
    lines = [f"{word}\t{text}\t{cost:.6f}\n" for text, cost in answers]
    return "".join(lines or [f"{word[:MAX_WORD]}\t{word[:MAX_WORD]}+?\tinf\n"]) + "\n"


def analyze_hfst(morphology: Morphology, lines: list[str], n: int | None, on_error: OnError) -> str:
    """The kernel writes the lines of plain words itself, if tags are shown as the FST has them."""
    symbols = morphology.archive.manifest.symbols
    bracketed = all(symbol == f"<{tag}>" for tag, symbol in symbols.items())
    out: list[str | None] = [None] * len(lines)
    if bracketed:
        out = morphology.lookup.analyzer.hfst_lines(lines, n or 0)
    rest = [at for at, text in enumerate(out) if text is None]
    words = [lines[at] for at in rest]
    found = morphology.analyze_batch(words, n, lambda at, error: on_error(rest[at], error))
    for at, word, readings in zip(rest, words, found, strict=True):
        out[at] = _hfst_lines(word, [(morphology.spell(r.lemma, r.tags), r.cost) for r in readings])
    return "".join(filter(None, out))


def inflect_hfst(morphology: Morphology, lines: list[str], n: int, on_error: OnError) -> str:
    out = []
    for at, line in enumerate(lines):
        readings: list[Reading] = []
        try:
            readings = morphology.inflections(*_split_analysis(line), n) if line.strip() else []
        except InputError as error:
            on_error(at, error)
        out.append(_hfst_lines(line, [(r.form, r.cost) for r in readings]))
    return "".join(out)


def analyze_apertium(
    morphology: Morphology, lines: list[str], n: int | None, on_error: OnError
) -> str:
    """Running text. As in `lt-proc`, the longest phrase that the lexicon knows is one unit."""
    pieces: list[str] = []
    places, forms = [], []
    for line in lines:
        for text, is_unit in [(line, True)] if line.isalnum() else _units(line, morphology.knows):
            if is_unit:
                places.append(len(pieces))
                forms.append(text)
            pieces.append(text)
        pieces.append("\n")
    spell = morphology.spell
    for place, form, readings in zip(
        places, forms, morphology.analyze_batch(forms, n), strict=True
    ):
        surface = _escape(form)
        analyses = "/".join([spell(_escape(r[0]), r[2]) for r in readings]) or f"*{surface}"
        pieces[place] = f"^{surface}/{analyses}$"
    return "".join(pieces)


def _units(line: str, knows: Callable[[str], bool]) -> list[tuple[str, bool]]:
    """The line in pieces, and whether each is to be analysed."""
    tokens, units, at = list(_TOKEN.finditer(line)), [], 0
    while at < len(tokens):
        first, last = tokens[at], at
        unit = None
        for end in (
            range(min(at + _LONGEST_PHRASE, len(tokens)) - 1, at - 1, -1) if first[2] else ()
        ):
            phrase = _unescape(line[first.start() : tokens[end].end()])
            is_word = end == at and phrase[0].isalnum()
            if tokens[end][2] and (is_word or knows(phrase)):
                unit, last = phrase, end
                break
        units.append((first[0], False) if unit is None else (unit, True))
        at = last + 1
    return units


def inflect_apertium(morphology: Morphology, lines: list[str], n: int, on_error: OnError) -> str:
    """Replaces each `^lemma<tags>$`. As in `lt-proc -g`, `#` marks one that has no form."""

    def generate(unit: re.Match[str]) -> str:
        if unit[1] is None or unit[1].startswith(("*", "@")):
            return unit[1] or unit[0]
        try:
            lemma, tags = _split_analysis(unit[1])
            forms = [r.form for r in morphology.inflections(_unescape(lemma), tags, n)]
        except InputError:
            lemma, forms = unit[1].partition("<")[0], []
        return "/".join(map(_escape, forms)) or f"#{lemma}"

    return "".join(_UNIT.sub(generate, line) + "\n" for line in lines)
