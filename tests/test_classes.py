"""What is stored follows the classes and the rows given, not the cells."""

import itertools
import os
import random

import numpy as np
from conftest import sample

from fst_analogy import Morphology, Triple
from fst_analogy.formats.triples import read_table
from fst_analogy.paradigms import budget
from fst_analogy.paradigms.classes import join_classes
from fst_analogy.paradigms.entries import list_entries
from fst_analogy.paradigms.layout import lay_out
from fst_analogy.paradigms.rules import align, find_equations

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


def test_a_row_joins_a_class_only_where_it_is_in_doubt():
    rows = table(12, 10)
    grid = lay_out([row for number, row in enumerate(rows) if number not in (0, 10)])
    grid.forms, grid.confidences = [""] * grid.size, [0.0] * grid.size
    for cell, (row, column) in enumerate(grid.positions()):
        if grid.columns[column] == ("V", "C0") and grid.lemmas[row] in (rows[0][0], rows[10][0]):
            grid.forms[cell] = grid.lemmas[row] + "y"
            grid.confidences[cell] = 0.4 if grid.lemmas[row] == rows[0].lemma else 0.95
    entries = list_entries(grid, [])
    equations = find_equations(align(grid.vowels, grid.lemmas, 10, entries), entries)
    joined = join_classes(grid, entries, equations, np.ones(grid.size, bool))
    places = dict(zip(joined.forms, joined.places.tolist(), strict=True))
    assert (places[rows[0].form], places[rows[0].lemma + "y"]) == (0, 1)
    assert places[rows[10].lemma + "y"] == 0
    assert rows[10].form not in places


def test_rare_columns_of_a_large_grid_are_left_to_the_rules(monkeypatch):
    monkeypatch.setattr(budget, "FREE_CELLS", 5_000)
    rng, whole = random.Random(0), table(300, 50)
    rows = [r for r in whole if rng.random() < (0.5 if len(r.tags) == len("V;C0") else 0.006)]
    learnt = Morphology.learn(rows)
    assert learnt.counts["filled_cells"] < len(whole) / 4
    columns = {row.tags for row in rows}
    asked = [row for row in whole[::7] if row.tags in columns]
    assert learnt.evaluate(asked)["accuracy"] > 99
    assert learnt.evaluate(asked, "analyze")["accuracy"] > 99


def test_the_number_of_threads_does_not_change_the_bytes(monkeypatch):
    rows, found = read_table(sample("turkish")).triples[::2], set()
    for count in 1, 5:
        monkeypatch.setattr(os, "cpu_count", lambda count=count: count)
        found.add(Morphology.learn(rows).archive.checksum)
    assert len(found) == 1
