"""A part of speech's inflection classes and principal parts, for a person to read."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, SOURCES
from fst_analogy.equations.equation import Equation
from fst_analogy.paradigms.arrays import Integers, numbered
from fst_analogy.paradigms.entries import Entries
from fst_analogy.paradigms.rules import align, find_equations
from fst_analogy.records import InflectionClass, PrincipalPart, Triple
from fst_analogy.tags import join_tags

EXCEPTIONS = 1 / 6
"""A member may differ from its class in this share of its cells."""
OWN_CLASS = 3
"""So many lemmas that differ alike are a class of their own."""
CLASSES_TRIED = 100
MOST_PARTS = 6
LEAST_GAIN = 0.01
"""In bits for each other cell, that one more principal part must bring."""
_ROWS = 3000
_CELLS = 200
"""The most that entropies are taken over."""


class Form(NamedTuple):
    text: str
    equation: Equation
    is_attested: bool
    probability: float


Paradigm = dict[str, list[Form]]
"""A lemma's forms by their tags, in the table's order."""


def paradigms(grid: ParadigmGrid, entries: Entries) -> Iterator[tuple[str, dict[str, Paradigm]]]:
    """Each part of speech, with its lemmas in the table's order."""
    lemmas, names = grid.lemmas, list(map(join_tags, grid.columns))
    places = (
        np.argsort(grid.column_order())[entries.columns],
        np.argsort(grid.row_order())[entries.rows],
    )
    entries = entries.take(np.lexsort(places))
    equations = find_equations(align(grid.vowels, lemmas, len(names), entries), entries)
    for part, rows, _ in grid.spans():
        own = entries.take(
            np.flatnonzero((rows.start <= entries.rows) & (entries.rows < rows.stop))
        )
        found: dict[str, Paradigm] = defaultdict(lambda: defaultdict(list))
        fields = own.rows, own.columns, own.equations, own.tiers == ATTESTED, own.probabilities
        for text, row, column, number, *rest in zip(
            own.forms, *(f.tolist() for f in fields), strict=True
        ):
            found[lemmas[row]][names[column]].append(Form(text, equations[number], *rest))
        yield part.name, found


def attested_forms(paradigm: Paradigm) -> int:
    return sum(forms[0].is_attested for forms in paradigm.values())


def find_classes(part: str, rows: Mapping[str, Paradigm]) -> list[InflectionClass]:
    """Largest first. A class's exemplar is the member with the most attested forms."""
    groups = defaultdict(list)
    for lemma, paradigm in rows.items():
        groups[tuple((tags, f[0].equation.pattern) for tags, f in paradigm.items())].append(lemma)
    classes: list[InflectionClass] = []
    for key, lemmas in sorted(groups.items(), key=lambda item: (-len(item[1]), -len(item[0]))):
        models = classes[:CLASSES_TRIED]
        homes = [_nearest(lemma, rows, models, len(lemmas) < OWN_CLASS) for lemma in lemmas]
        for lemma, (home, exceptions) in (
            zip(lemmas, filter(None, homes), strict=False) if all(homes) else ()
        ):
            home.members.append(lemma)
            home.exceptions.extend(exceptions)
        if not all(homes):
            exemplar = max(lemmas, key=lambda lemma: attested_forms(rows[lemma]))
            forms = {tags: own[0].text for tags, own in rows[exemplar].items()}
            sources = {t: SOURCES[not own[0].is_attested] for t, own in rows[exemplar].items()}
            patterns = {tags: " → ".join(pattern) for tags, pattern in key}
            classes.append(InflectionClass(part, exemplar, lemmas, [], patterns, forms, sources))
    return sorted(classes, key=lambda found: -len(found.members))


def _nearest(
    lemma: str, rows: Mapping[str, Paradigm], classes: Sequence[InflectionClass], is_rare: bool
) -> tuple[InflectionClass, list[Triple]] | None:
    own, found = rows[lemma], None
    room = int(EXCEPTIONS * len(own)) * is_rare
    for each in classes:
        model, exceptions = rows[each.exemplar], []
        for tags, (form, *_) in own.items():
            if tags not in model or model[tags][0].equation.solve(lemma) != form.text:
                exceptions.append(Triple(lemma, form.text, tags))
                if len(exceptions) > room:
                    break
        else:
            found, room = (each, exceptions), len(exceptions) - 1
            if not exceptions:
                break
    return found


def summarise(patterns: Mapping[str, str]) -> str:
    """Such as `~ar → ~o, ~as, ~a`. A cell that cuts the lemma otherwise says so."""
    usual = Counter(text.partition(" → ")[0] for text in patterns.values()).most_common(1)[0][0]
    cells = (text.removeprefix(f"{usual} → ") for text in patterns.values())
    return f"{usual} → " + ", ".join(f"({text})" if " → " in text else text for text in cells)


def find_principal_parts(part: str, rows: Mapping[str, Paradigm]) -> list[PrincipalPart]:
    """The lemma, and then each cell that leaves the least conditional entropy of the others.

    A cell's value is its form's pattern around the stem, which is what a speaker would see.
    """
    sample = list(rows.values())[:: 1 + len(rows) // _ROWS]
    having = Counter(tags for paradigm in sample for tags in paradigm)
    names = [tags for tags, _ in having.most_common(_CELLS)]
    values = [
        numbered(own[tags][0].equation.pattern[1] if tags in own else "" for own in sample)[1]
        for tags in names
    ]
    if not values:
        return []
    known = numbered(
        Counter(forms[0].equation.pattern[0] for forms in own.values()).most_common(1)[0][0]
        for own in sample
    )[1]
    matrix = np.array(values)
    found = [PrincipalPart(part, "lemma", _entropy_left(matrix, known))]
    while len(found) <= MOST_PARTS:
        joined = [np.unique(known * len(sample) + own, return_inverse=True)[1] for own in values]
        left = [round(_entropy_left(matrix, each), 9) for each in joined]
        if found[-1].entropy - min(left) < LEAST_GAIN:
            break
        known = joined[best := left.index(min(left))]
        found.append(PrincipalPart(part, names[best], left[best]))
    return found


def _entropy_left(values: Integers, known: Integers) -> float:
    """The mean, over cells, of H(cell | known) = H(cell, known) - H(known), in bits."""
    cells, rows = values.shape
    joint = (np.arange(cells)[:, None] * rows + values) * rows + known
    both, alone = (np.unique(x, return_counts=True)[1] for x in (joint, known))
    return max(0.0, float(alone @ np.log(alone) - both @ np.log(both) / cells) / rows / math.log(2))
