"""What is stored follows the classes and the rows given, not the cells."""

import itertools
import os
import random

from conftest import sample

from fst_analogy import Morphology, Triple
from fst_analogy.filling import budget
from fst_analogy.filling.layout import lay_out
from fst_analogy.formats.triples import read_table

STEMS = ["".join(letters) for letters in itertools.product("ptkbdg", "aiu", "lmnrs", "aiu", "fvzx")]
ENDINGS = ["".join(letters) for letters in itertools.product("eo", "hjw", "eo", "hjwcq", "eo")]


def table(lemmas, columns):
    return [
        Triple(stem + "ar", stem + ending, f"V;C{number}")
        for stem in STEMS[:lemmas]
        for number, ending in enumerate(ENDINGS[:columns])
    ]


def arcs(rows):
    return sum(fst["arcs"] for fst in Morphology.learn(rows).info()["transducers"].values())


def test_a_column_costs_a_class_no_more_for_its_many_rows():
    assert arcs(table(400, 12)) - arcs(table(400, 6)) < 400


def test_rare_columns_of_a_large_grid_are_left_to_the_rules(monkeypatch):
    monkeypatch.setattr(budget, "MAX_SMALL_GRID", 5_000)
    rng, whole = random.Random(0), table(300, 50)
    rows = [r for r in whole if rng.random() < (0.5 if len(r.tags) == len("V;C0") else 0.006)]
    learnt = Morphology.learn(rows)
    assert learnt.counts["filled_cells"] < len(whole) / 4
    columns = {row.tags for row in rows}
    asked = [row for row in whole[::7] if row.tags in columns]
    assert learnt.evaluate(asked)["accuracy"] > 99
    assert learnt.evaluate(asked, "analyze")["accuracy"] > 99


def test_a_dictionary_is_filled_only_where_a_row_lacks_a_few_forms(monkeypatch):
    monkeypatch.setattr(budget, "MIN_DICTIONARY_FORMS", 1_000)
    slip, *rows = [
        row._replace(tags=f"{row.tags};K{number // 6 % 20}")
        for number, row in enumerate(table(400, 6))
    ]
    rows += [row._replace(lemma=rows[10].lemma) for row in rows[30:400:7]]
    learnt = Morphology.learn(rows)
    assert learnt.counts["filled_cells"] == 1
    assert learnt.inflections(slip.lemma, slip.tags, 1)[0][1::3] == (slip.form, "filled")


def test_a_grid_of_many_empty_cells_costs_only_its_rows():
    rows = [
        (f"{a}{b}", f"{a}{b}s", f"N;K{n % 900}")
        for n, (a, b) in enumerate(itertools.product(STEMS, ENDINGS[:14]))
    ]
    grid = lay_out([Triple(*row) for row in rows])
    assert grid.size > 13_000_000 > 4 * len(budget.cells_to_fill(grid))


def test_the_number_of_threads_does_not_change_the_bytes(monkeypatch):
    rows, found = read_table(sample("turkish")).triples[::2], set()
    for count in 1, 5:
        monkeypatch.setattr(os, "cpu_count", lambda count=count: count)
        found.add(Morphology.learn(rows).archive.checksum)
    assert len(found) == 1
