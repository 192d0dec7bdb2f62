"""Lays out paradigms and inflection classes as a `View` of tables.

Tag sets are rows, and lemmas or classes are columns, because a paradigm may have hundreds of cells.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from fst_analogy.errors import InputError
from fst_analogy.formats.views import Cell, Panel, View, check_cells
from fst_analogy.records import Explanation, InflectionClass, PositionTable, PrincipalPart, Reading

Paradigm = dict[str, list[Reading]]
"""Each tag set's forms."""


def paradigm_view(
    lemmas: Iterable[str],
    paradigm: Callable[[str], list[Reading]],
    explain: Callable[[list[Reading]], list[Explanation]],
) -> View:
    """Shows each lemma's paradigm as a column. Lemmas with the same tag sets share a table."""
    tables: dict[tuple[str, ...], dict[str, Paradigm]] = defaultdict(dict)
    size = 0
    for lemma in dict.fromkeys(filter(None, map(str.strip, lemmas))):
        row: Paradigm = defaultdict(list)
        for reading in paradigm(lemma):
            row[reading.tags].append(reading)
        check_cells(size := size + len(row), "name fewer lemmas")
        tables[tuple(row)][lemma] = row
    if not tables:
        raise InputError("name at least one lemma to show")
    panels = []
    for tag_sets, rows in tables.items():
        # The outer loop is over tag sets, so that the donors gathered to explain one cell can be
        # reused for the other lemmas' cells with the same tags.
        cells = {
            (down, across): _cell(row[tags], explain(row[tags][:1])[0])
            for down, tags in enumerate(tag_sets)
            for across, row in enumerate(rows.values())
        }
        panels.append(Panel("", tag_sets, list(rows), cells))
    title = ", ".join([lemma for panel in panels for lemma in panel.columns][:5])
    return View(title, panels, "A deeper colour is a surer form.")


def classes_view(
    classes: Sequence[InflectionClass],
    parts: Sequence[PrincipalPart],
    slots: Sequence[PositionTable],
) -> View:
    """A table for each part of speech. Each class has a column, and its subclasses follow it."""
    classes = [each for top in classes for each in top.family()]
    parents = {subclass.name: each.name for each in classes for subclass in each.subclasses}
    check_cells(sum(len(each.forms) for each in classes), "ask for the largest few with -n")
    panels = list(map(_position_panel, slots))
    for part in dict.fromkeys(each.part for each in classes):
        own = [each for each in classes if each.part == part]
        tag_sets = list(dict.fromkeys(tags for each in own for tags in each.forms))
        cells = {
            (down, across): Cell([each.forms[tags]], each.sources[tags], 0.5, each.patterns[tags])
            for down, tags in enumerate(tag_sets)
            for across, each in enumerate(own)
            if tags in each.forms
        }
        steps = [f"{p.tags} ({p.entropy:.2f} bits left)" for p in parts if p.part == part]
        notes = [("Principal parts", ", then ".join(steps))]
        for each in own:
            exceptions = [f"{form} ({lemma}, {tags})" for lemma, form, tags in each.exceptions]
            kin = f", a subclass of {parents[each.name]}" if each.name in parents else ""
            notes.append((each.name + kin, f"{each.describe()}: {', '.join(each.members)}"))
            notes += [("Exceptions", ", ".join(exceptions))] * bool(exceptions)
        names = [f"{'↳ ' * (c.name in parents)}{c.exemplar} ({len(c.members):,})" for c in own]
        panels.append(Panel(part, tag_sets, names, cells, notes))
    return View(
        "Inflection classes",
        panels,
        "A ~ is the stem. A subclass, marked ↳, shows only the cells in which it differs.",
    )


def _position_panel(table: PositionTable) -> Panel:
    """A column for each slot, and a row for each of the tag sets that a slot spells out."""
    positions = list(dict.fromkeys(affix.position for affix in table.affixes))
    rows = {tags: n for n, tags in enumerate(dict.fromkeys(affix.tags for affix in table.affixes))}
    variants = defaultdict(list)
    for affix in table.affixes:
        variants[rows[affix.tags], positions.index(affix.position)].append(affix.describe())
    cells = {place: Cell(own, "filled", table.accuracy) for place, own in variants.items()}
    names = [f"{position:+}" for position in positions]
    caption = f"{table.part}: {table.describe()}"
    return Panel(caption, list(rows), names, cells, list(table.harmonies.items()))


def _cell(readings: list[Reading], best: Explanation) -> Cell:
    source, confidence = best.reading.source, math.exp(-best.reading.cost)
    note = "" if source == "attested" else f"{confidence:.0%}"
    # Prefer an analogy that changes the word, as `x : x :: y : y` explains little.
    analogy = min(best.analogies, key=lambda analogy: analogy.a == analogy.b, default=None)
    return Cell([reading.form for reading in readings], source, confidence, note, analogy)
