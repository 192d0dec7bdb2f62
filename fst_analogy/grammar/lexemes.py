"""Turns the rows of a filled grid into lexemes, and their top-level classes into a hierarchy.

Within a top-level class, the lexemes that differ from it in the same way make a subclass, such as
the verbs with `e → ie`. If too few differ in that way, each joins the nearest class, and has its
other forms as exceptions.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.archive.weights import ATTESTED
from fst_analogy.filling.arrays import Integers
from fst_analogy.filling.entries import Entries
from fst_analogy.grammar.alignment import Cut, Cuts
from fst_analogy.grammar.classes import (
    Paradigm,
    Stems,
    TopClass,
    find_top_classes,
)
from fst_analogy.grammar.grammar import ExceptionalForm, Exponent, Lexeme, ParadigmClass
from fst_analogy.tags.arguments import units

MIN_SUBCLASS_MEMBERS = 3
_MAX_SUBCLASSES_TRIED = 40

_Differences = frozenset[tuple[int, Exponent]]
"""The cells in which a lexeme or a subclass differs from its top-level class."""


class _Row(NamedTuple):
    """A lexeme's entries. The tuples are parallel, and the first ones are those of `paradigm`."""

    number: int
    paradigm: Paradigm
    columns: tuple[int, ...]
    forms: tuple[str, ...]
    cuts: tuple[int, ...]
    places: tuple[int, ...]
    merit: tuple[int, int]
    """As an exemplar: first it has many attested forms, and then it comes early in the table."""


class _Member(NamedTuple):
    row: _Row
    stems: Stems
    exponents: list[Exponent]


def find_lexemes(
    grid: ParadigmGrid, entries: Entries, all_cuts: Cuts
) -> tuple[list[ParadigmClass], list[Lexeme]]:
    """The classes, and a lexeme for each row."""
    cuts, cut_of = all_cuts
    rows, classes, lexemes = _rows(grid, entries, cut_of), list[ParadigmClass](), {}
    for part, numbers, _ in grid.spans():
        own = rows[numbers.start : numbers.stop]
        for top in find_top_classes([row.paradigm for row in own], cuts, grid.vowels):
            members = [_member(own[at], top, cuts, grid.vowels) for at in top.members]
            for member, number in _sort_into_subclasses(members, top, part, classes):
                lexemes[member.row.number] = _lexeme(member, number, classes)
    found = [lexemes[row] for row in range(len(rows))]
    return _with_distinct_names(classes), list(_with_own_tags(grid, found))


def _rows(grid: ParadigmGrid, entries: Entries, cut_of: Integers) -> list[_Row]:
    """Runners-up and inferred columns have no say in a lexeme's class, so they are put last."""
    lemmas = grid.lemmas
    has_say = (entries.places == 0) & ~np.array(grid.is_inferred)[entries.columns]
    order = np.lexsort((~has_say, entries.rows))
    forms = tuple(map(entries.forms.__getitem__, order.tolist()))
    columns, cuts, places = (
        tuple(values[order].tolist()) for values in (entries.columns, cut_of, entries.places)
    )
    bounds = np.searchsorted(entries.rows, np.arange(len(lemmas) + 1)).tolist()
    sizes, attested = (
        np.bincount(entries.rows[mask], minlength=len(lemmas)).tolist()
        for mask in (has_say, entries.tiers == ATTESTED)
    )
    rows, in_table = [], np.argsort(grid.row_order()).tolist()
    for row, (start, end) in enumerate(pairwise(bounds)):
        main, whole = slice(start, start + sizes[row]), slice(start, end)
        paradigm = Paradigm(lemmas[row], columns[main], forms[main], cuts[main])
        fields = columns[whole], forms[whole], cuts[whole], places[whole]
        rows.append(_Row(row, paradigm, *fields, (attested[row], -in_table[row])))
    return rows


def _member(row: _Row, top: TopClass, cuts: Sequence[Cut], vowels: str) -> _Member:
    """A column that the class lacks so far gets this member's exponent."""
    stems = Stems(top.lemma.stem_of(row.paradigm.lemma) or "", vowels)
    exponents: list[Exponent] = []
    for own in slice(len(row.paradigm.columns)), slice(len(row.paradigm.columns), None):
        aligned = (cuts[number].form for number in row.cuts[own])
        exponents += top.exponents(row.columns[own], row.forms[own], aligned, stems)
    if not top.cells.keys() >= set(row.columns):
        for column, exponent in zip(row.columns, exponents, strict=True):
            top.cells.setdefault(column, exponent)
    return _Member(row, stems, exponents)


def _sort_into_subclasses(
    members: list[_Member], top: TopClass, part: Part, classes: list[ParadigmClass]
) -> Iterator[tuple[_Member, int]]:
    """Appends the class and its subclasses to `classes`. Gives each member with its class."""
    groups: dict[_Differences, list[_Member]] = defaultdict(list)
    for member in members:
        pairs = zip(member.row.paradigm.columns, member.exponents, strict=False)
        groups[frozenset((c, its) for c, its in pairs if top.cells[c] != its)].append(member)

    def add_class(group: list[_Member], parent: int | None, cells: dict[int, Exponent]) -> int:
        row = max(group, key=lambda member: member.row.merit).row
        name = f"{part.name} {row.paradigm.lemma}"
        classes.append(ParadigmClass(name, part.name, parent, row.number, top.lemma, cells))
        return len(classes) - 1

    family = {
        frozenset[tuple[int, Exponent]](): add_class(
            groups.get(frozenset()) or members, None, top.cells
        )
    }
    for own, group in sorted(groups.items(), key=lambda item: (-len(item[1]), len(item[0]))):
        columns = {column for member in group for column in member.row.paradigm.columns}
        nearest, differing = min(
            (
                (theirs, {column for column, _ in own ^ theirs} & columns)
                for theirs in list(family)[:_MAX_SUBCLASSES_TRIED]
            ),
            key=lambda found: len(found[1]),
        )
        number = family[nearest]
        if differing and len(group) >= MIN_SUBCLASS_MEMBERS:
            wanted = top.cells | dict(own)
            cells = {column: wanted[column] for column in sorted(differing)}
            # In columns where the group has no forms, the subclass inherits its parent's changes.
            kept = {cell for cell in nearest if cell[0] not in columns}
            number = family[own | kept] = add_class(group, number, cells)
        yield from ((member, number) for member in group)


def _lexeme(member: _Member, number: int, classes: list[ParadigmClass]) -> Lexeme:
    row, cells, ancestor = member.row, classes[number].cells, classes[number].parent
    while ancestor is not None:
        cells, ancestor = classes[ancestor].cells | cells, classes[ancestor].parent
    exceptions = [
        ExceptionalForm(column, place, exponent)
        for column, place, exponent in zip(row.columns, row.places, member.exponents, strict=True)
        if place or cells[column] != exponent
    ]
    stems = member.stems.by_name
    return Lexeme(row.paradigm.lemma, number, stems, exceptions=tuple(sorted(exceptions)))


def _with_own_tags(grid: ParadigmGrid, lexemes: list[Lexeme]) -> Iterator[Lexeme]:
    """Adds what the table says of each lexeme beside its forms."""
    own_tags = [
        [tag for tag in part.lemma_tags if tag in units(tags) and tag != part.name]
        for part in grid.parts
        for tags in part.columns
    ]
    tags: dict[int, dict[str, None]] = defaultdict(dict)
    for row, column, _ in grid.attested:
        if own_tags[column]:
            tags[row] |= dict.fromkeys(own_tags[column])
    absent = defaultdict(list)
    for row, column in grid.absent:
        absent[row].append(column)
    for part, rows, _ in grid.spans():
        for at, row in enumerate(rows):
            traits = tuple(values[at] for values in part.traits.values() if values[at])
            own = tuple(tags.get(row, ()))
            yield lexemes[row]._replace(tags=own, traits=traits, absent=tuple(absent.get(row, ())))


def _with_distinct_names(classes: list[ParadigmClass]) -> list[ParadigmClass]:
    """Each name becomes an identifier such as `V_cantar`, which lexc and dix can use too."""
    taken: set[str] = set()
    return [each._replace(name=free_name(each.name, taken)) for each in classes]


def free_name(text: str, taken: set[str]) -> str:
    """An identifier like this text that is not yet in `taken`, to which it is added."""
    base = name = re.sub(r"\W+", "_", text).strip("_") or "X"
    number = 1
    while name.lower() in taken:
        number += 1
        name = f"{base}_{number}"
    taken.add(name.lower())
    return name
