"""An outside system's answers, compiled into the grid."""

import pynini
from conftest import run, sample
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import Morphology

SAID = [
    ("gling", "glang", "pst;v"),
    ("go", "goed", "V;PST"),
    ("walk", "will walk", "V;FUT"),
    ("gling", "glinged", "V;PST"),
]


def test_predictions_fill_cells_and_the_tables_rows_still_win():
    english = Morphology.learn(sample("english"), predictions=SAID)
    best, *others = english.inflections("gling", "V;PST")
    assert (best.form, best.source) == ("glang", "filled")
    assert "glinged" in [reading.form for reading in others]
    assert english.analyze("glang")[0][:3] == ("gling", "glang", "V;PST")
    assert pynini.shortestpath("gling<V><PST>" @ english.fst()).string() == "glang"
    assert english.inflect("go", "V;PST") == "went"
    assert not english.knows("goed")
    # The guesser learns from them too, here a tag that the table lacks.
    assert english.inflect("blick", "V;FUT") == "will blick"


def test_an_update_keeps_predictions_until_they_are_replaced():
    english = Morphology.learn(sample("english"), predictions=SAID)
    assert "glang" not in [suspect.row.form for suspect in english.audit()]
    assert english.update().archive.data == english.archive.data
    assert english.update(predictions=[("gling", "glung", "V;PST")]).lemmatize("glung") == "gling"
    mine = english.update([("gling", "glought", "V;PST")])
    assert (mine.inflect("gling", "V;PST"), mine.knows("glang")) == ("glought", False)


words = st.text("abé<", min_size=1, max_size=4)
rows = st.lists(st.tuples(words, words, st.sampled_from(["N;SG", "N;PL", "V;PST"])), max_size=6)


@settings(max_examples=40)
@given(rows.filter(bool), rows)
def test_each_cell_answers_with_its_first_row_or_else_its_first_prediction(table, said):
    morphology = Morphology.learn(table, predictions=said)
    expected = {(lemma, tags): form for lemma, form, tags in reversed(table + said)}
    assert {cell: morphology.inflect(*cell) for cell in expected} == expected


def test_doubtful_cells_go_out_and_predictions_come_back(tmp_path):
    far = tmp_path / "x.far"
    (tmp_path / "lemmas").write_text("gling\tV\n")
    run("compile", sample("english"), "-o", far, "--lemmas", tmp_path / "lemmas")
    asked = [line.split("\t") for line in run("cells", far, "--below", 1).stdout.splitlines()]
    assert {lemma for lemma, _, _ in asked} == {"gling"}
    said = "".join(f"{lemma}\tx{form}\t{tags}\n" for lemma, form, tags in asked)
    run("update", far, "-o", far, "--predictions", "-", stdin=said)
    assert run("paradigm", far, "gling").stdout == said
