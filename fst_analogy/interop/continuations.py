"""Arranges a grammar as a lexc or dix maintainer would: as stems and continuation classes.

A continuation class is a named set of endings that a stem can take. Neither lexc nor dix lets a
subclass override a cell of its parent. So the endings of a class and its subclasses are divided
into blocks, such that each subclass keeps or replaces a whole block. Each class then names the
blocks that it shares with others, and lists only its remaining endings.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, FILLED
from fst_analogy.grammar.grammar import Grammar
from fst_analogy.grammar.lexemes import free_name
from fst_analogy.interop.foma_symbols import is_mark

MIN_SURE_PROBABILITY = 0.85
"""A filled form that is less likely than this is named in a comment."""

Symbols = tuple[str, ...]


class Ending(NamedTuple):
    prefix: str
    suffix: str
    tags: Symbols


class Continuation(NamedTuple):
    included: list[str]
    """The names of earlier continuations whose endings all belong to this continuation too."""
    endings: list[Ending]
    comment: str = ""


class StemEntry(NamedTuple):
    lemma: str
    tags: Symbols
    """The tags that are written on the stem, such as a gender. The ending's tags follow them."""
    text: str
    continuation: str
    comment: str


class Section(NamedTuple):
    """The stems and continuation classes of one part of speech."""

    name: str
    stems: list[StemEntry]
    continuations: dict[str, Continuation]


class _Form(NamedTuple):
    prefix: str
    stem: str
    suffix: str
    tags: Symbols
    alternations: str
    doubt: str


class _Stem(NamedTuple):
    endings: tuple[Ending, ...]
    alternations: str
    comment: str


def find_continuations(
    grammar: Grammar,
    grid: ParadigmGrid,
    symbols: Mapping[str, Symbols],
    trait_symbols: Mapping[str, Symbols],
    max_prefixes: float,
    min_probability: float = 0,
) -> list[Section]:
    """Builds a `Section` for each part of speech that has forms to write.

    `symbols` gives the symbols that spell each column's tags; a column with no symbols is left out.
    `trait_symbols` does the same for traits such as gender.

    A prefix is normally written as part of the stem. If the lexemes of a part of speech average
    more than `max_prefixes` different prefixes, the prefixes are kept in the endings instead.
    """
    forms, places = _forms(grammar, grid, symbols, min_probability), np.argsort(grid.row_order())
    taken = {"root", "end", "lexicon", *(each.name.lower() for each in grammar.classes)}
    sections = []
    for part, numbers, _ in grid.spans():
        rows = sorted((row for row in numbers if row in forms), key=places.__getitem__)
        rows += [
            row
            for row, lexeme in enumerate(grammar.lexemes)
            if lexeme.found
            and row in forms
            and grammar.classes[lexeme.paradigm_class].part == part.name
        ]
        prefixes = sum(len({form.prefix for form in forms[row]}) for row in rows)
        traits = {
            row: sum(map(trait_symbols.__getitem__, grammar.lexemes[row].traits), ())
            for row in rows
        }
        # Traits such as gender are written on the stem, but must follow the part of speech. So if
        # every form starts with the same tag, that tag moves from the endings to the stem.
        firsts = {form.tags[0] for row in rows for form in forms[row]}
        shared = tuple(firsts) if len(firsts) == 1 and any(traits.values()) else ()
        stems = {
            row: _stems(forms[row], prefixes > max_prefixes * len(rows), len(shared))
            for row in rows
        }
        names, continuations = _continuations(grammar, stems, taken)
        entries = [
            StemEntry(
                grammar.lexemes[row].lemma, shared + traits[row], text, names[row, text], comment
            )
            for row in rows
            for text, (_, _, comment) in stems[row].items()
        ]
        if entries:
            sections.append(Section(free_name(part.name, taken), entries, continuations))
    return sections


def _forms(
    grammar: Grammar, grid: ParadigmGrid, symbols: Mapping[str, Symbols], min_probability: float
) -> dict[int, list[_Form]]:
    """Each row's attested forms and its best filled ones, in the table's order of columns."""
    entries, (exponents, exponent_of) = grammar.entries, grammar.exponents
    is_best_filled = (entries.tiers == FILLED) & (entries.places == 0)
    is_best_filled &= entries.probabilities >= min_probability
    chosen = np.flatnonzero((entries.tiers == ATTESTED) | is_best_filled)
    chosen = chosen[
        np.argsort(np.argsort(grid.column_order())[entries.columns[chosen]], kind="stable")
    ]
    names = [", ".join(map(str, exponent.alternations)) for exponent in exponents]
    fields = entries.rows, entries.columns, exponent_of, entries.probabilities
    found = defaultdict(list)
    for at, row, column, number, chance in zip(
        chosen.tolist(), *(f[chosen].tolist() for f in fields), strict=True
    ):
        tags, form, exponent = grammar.columns[column], entries.forms[at], exponents[number]
        if symbols[tags]:
            pieces = _cut(form, len(exponent.prefix), len(form) - len(exponent.suffix))
            doubt = f"{form} ({tags}, {chance:.0%})" if chance < MIN_SURE_PROBABILITY else ""
            found[row].append(_Form(*pieces, symbols[tags], names[number], doubt))
    return found


def _cut(form: str, start: int, end: int) -> tuple[str, str, str]:
    """Cuts a form into prefix, stem and suffix, keeping each letter with its combining marks."""
    while start and is_mark(form[start:]):
        start -= 1
    while end and is_mark(form[end:]):
        end -= 1
    return form[:start], form[start:end], form[end:]


def _stems(forms: Iterable[_Form], prefixes_apart: bool, tags_on_stem: int) -> dict[str, _Stem]:
    by_stem = defaultdict(list)
    for form in forms:
        by_stem[form.stem if prefixes_apart else form.prefix + form.stem].append(form)
    found = {}
    for text, own in by_stem.items():
        endings = (
            Ending(f.prefix if prefixes_apart else "", f.suffix, f.tags[tags_on_stem:]) for f in own
        )
        doubts = ", ".join(form.doubt for form in own if form.doubt)
        found[text] = _Stem(
            tuple(dict.fromkeys(endings)), own[0].alternations, doubts and f"unsure: {doubts}"
        )
    return found


def _continuations(
    grammar: Grammar, stems: Mapping[int, Mapping[str, _Stem]], taken: set[str]
) -> tuple[dict[tuple[int, str], str], dict[str, Continuation]]:
    """Returns the name of the continuation for each (row, stem), and the continuations by name."""
    families: dict[int, list[int]] = defaultdict(list)
    for row in stems:
        families[grammar.top_class(grammar.lexemes[row].paradigm_class)].append(row)
    names, continuations = dict[tuple[int, str], str](), dict[str, Continuation]()
    for _, rows in sorted(families.items()):
        # A set of endings is named when it is first met. The exemplars go first, so that the
        # regular endings of a class get the name of the class.
        numbers = sorted({grammar.lexemes[row].paradigm_class for row in rows})
        exemplars = [row for n in numbers if (row := grammar.classes[n].exemplar) in stems]
        known: dict[tuple[int, tuple[Ending, ...]], str] = {}
        family, of_classes = dict[str, Continuation](), []
        for row in dict.fromkeys([*exemplars, *rows]):
            number = grammar.lexemes[row].paradigm_class
            for text, stem in stems[row].items():
                if (number, stem.endings) not in known:
                    name, comment = _title(grammar, row, stem.alternations)
                    if name != grammar.classes[number].name or name in family:
                        name = free_name(name, taken)
                    known[number, stem.endings] = name
                    family[name] = Continuation([], list(stem.endings), comment)
                    of_classes += [stem.endings] if row in exemplars else []
                names[row, text] = known[number, stem.endings]
        continuations |= _sharing_blocks(family, _blocks(of_classes), taken)
    return names, continuations


def _title(grammar: Grammar, row: int, alternations: str) -> tuple[str, str]:
    """A name and a comment for the endings of one stem of this lexeme."""
    lexeme = grammar.lexemes[row]
    own, notes = grammar.classes[lexeme.paradigm_class], []
    name = own.name if own.exemplar == row else f"{own.part} {lexeme.lemma}"
    if own.exemplar != row:
        notes.append(f"like {own.name}, but with exceptions or gaps")
    elif own.parent is not None:
        notes.append(f"a subclass of {grammar.classes[own.parent].name}")
    if alternations:
        notes.append(f"the stem with {alternations}")
    return f"{name} {alternations}".strip(), "; ".join(notes)


def _blocks(lists: Sequence[Sequence[Ending]]) -> Iterator[tuple[Ending, ...]]:
    """Groups the endings that occur in exactly the same lists. Groups of one are left out."""
    owners, blocks = defaultdict(list), defaultdict(list)
    for number, endings in enumerate(lists):
        for ending in endings:
            owners[ending].append(number)
    for ending, numbers in owners.items():
        blocks[tuple(numbers)].append(ending)
    return (tuple(block) for block in blocks.values() if len(block) > 1)


def _sharing_blocks(
    family: Mapping[str, Continuation], blocks: Iterable[tuple[Ending, ...]], taken: set[str]
) -> dict[str, Continuation]:
    """Moves each block of endings that several continuations have into a shared continuation.

    The shared continuations come first in the result, as dix needs a paradigm to be defined before
    it is used.
    """
    found, left = {}, {name: dict.fromkeys(own.endings) for name, own in family.items()}
    for block in blocks:
        users = [name for name, own in left.items() if all(map(own.__contains__, block))]
        if len(users) < 2:
            continue
        if len(block) == len(family[users[0]].endings):
            shared = users.pop(0)
            found[shared] = family[shared]
        else:
            found[shared := free_name(f"{users[0]} part", taken)] = Continuation([], list(block))
        for name in users:
            family[name].included.append(shared)
            for ending in block:
                del left[name][ending]
    return found | {
        name: own._replace(endings=list(left[name]))
        for name, own in family.items()
        if name not in found
    }
