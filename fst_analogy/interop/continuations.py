"""The lexicon as its maintainer would write it: stems, and the continuation classes they take."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from fst_analogy.interop.foma_symbols import is_mark
from fst_analogy.paradigms.inflection_classes import Paradigm, attested_forms

UNSURE = 0.85
"""A filled form that is less likely gets a comment."""

Symbols = tuple[str, ...]


class Ending(NamedTuple):
    prefix: str
    suffix: str
    tags: Symbols


class Stem(NamedTuple):
    lemma: str
    text: str
    continuation: str
    comment: str


class Section(NamedTuple):
    """A part of speech."""

    name: str
    stems: list[Stem]
    continuations: dict[str, tuple[Ending, ...]]


def find_continuations(
    parts: Iterable[tuple[str, Mapping[str, Paradigm]]],
    symbols: Callable[[str], Symbols | None],
    most_prefixes: float,
) -> list[Section]:
    """A prefix is part of the stem, unless a part's lemmas have more than `most_prefixes` each."""
    taken = {"root", "end", "lexicon"}

    def name(*words: str) -> str:
        base = found = "_".join(re.sub(r"\W+", "_", word).strip("_") or "X" for word in words)
        for number in range(2, len(taken) + 3):
            if found.lower() not in taken:
                break
            found = f"{base}_{number}"
        taken.add(found.lower())
        return found

    sections = []
    for part, rows in parts:
        prefixes = [
            {f.equation.prefix for forms in row.values() for f in forms} for row in rows.values()
        ]
        apart = sum(map(len, prefixes)) > most_prefixes * len(rows)
        stems = {lemma: _stems(row, symbols, apart) for lemma, row in rows.items()}
        section, names = Section(name(part), [], {}), dict[tuple[Ending, ...], str]()
        for lemma in sorted(rows, key=lambda lemma: -attested_forms(rows[lemma])):
            for endings, _ in stems[lemma].values():
                if endings not in names:
                    names[endings] = name(part, lemma)
                    section.continuations[names[endings]] = endings
        for lemma, own in stems.items():
            section.stems.extend(
                Stem(lemma, text, names[e], doubts) for text, (e, doubts) in own.items()
            )
        sections += [section] * bool(section.stems)
    return sections


def _cut(form: str, start: int, end: int) -> tuple[str, str, str]:
    """The prefix, the stem and the suffix. No cut parts a letter from its combining marks."""
    while start and is_mark(form[start:]):
        start -= 1
    while end and is_mark(form[end:]):
        end -= 1
    return form[:start], form[start:end], form[end:]


def _stems(
    row: Paradigm, symbols: Callable[[str], Symbols | None], apart: bool
) -> dict[str, tuple[tuple[Ending, ...], str]]:
    """Each stem's endings, and what is unsure among them."""
    endings, doubts = defaultdict(list), defaultdict(list)
    for tags, forms in row.items():
        for text, equation, is_attested, probability in forms if (own := symbols(tags)) else ():
            head, suffix = equation.split_ending()
            prefix = head.prefix * apart
            prefix, stem, suffix = _cut(text, len(prefix), len(text) - len(suffix))
            endings[stem].append(Ending(prefix, suffix, own or ()))
            if not is_attested and probability < UNSURE:
                doubts[stem].append(f"{text} ({tags}, {probability:.0%})")
    return {
        stem: (tuple(dict.fromkeys(own)), f"unsure: {', '.join(doubts[stem])}" * bool(doubts[stem]))
        for stem, own in endings.items()
    }
