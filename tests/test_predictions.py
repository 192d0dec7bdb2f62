"""An outside system's answers, compiled into the grid."""

import math

import pynini
import pytest
from conftest import refusal, run, sample
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import InputError, Morphology
from fst_analogy.formats.predicted import read_predictions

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


def test_a_prediction_is_as_sure_as_its_system_says():
    said = [
        ("gling", "glung", "V;PST", 0.1),
        ("gling", "glang", "V;PST", 0.3),
        ("frow", "frew", "V;PST", 1),
        ("snide", "snode", "V;PST"),
    ]
    english = Morphology.learn(sample("english"), predictions=said)
    best = [english.inflections(lemma, "V;PST")[0] for lemma in ("gling", "frow", "snide")]
    assert [reading.form for reading in best] == ["glang", "frew", "snode"]
    assert [math.exp(-r.cost) for r in best] == pytest.approx([0.3, 1, 0.9], abs=0.03)
    assert english.update().archive.data == english.archive.data
    newer = english.update(predictions=[("frow", "frowt", "V;PST", 0)])
    assert newer.inflect("frow", "V;PST") == "frowt"


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        ("gling\tglang\tV;PST\t0.25\nfrow\tfrew\tV;PST\t1e-05\n", None, [0.25, 1e-5]),
        ("gling\tglang\tV;PST\t1\nfrow\tfrew\tV;PST\t\n", "lemma,form,tags,p", [1, 0.9]),
        ("gling\tglang\tV;PST\t1.0\nfrow\tfrew\tV;PST\t\n", None, [1, 0.9]),
        ("gling\tglang\tV;PST\t1\nfrow\tfrew\tV;PST\t0\n", None, [1, 0]),
        ("gling\tglang\tV;PST\t.5\nfrow\tfrew\tV;PST\t.25\n", None, [0.5, 0.25]),
        ('gling;glang;"V;PST";0,5\r\nfrow;frew;"V;PST";25%\r\n', None, [0.5, 0.25]),
        ("gling;glang;V;PST;0,5\r\nfrow;frew;V;PST;0,25\r\n", None, [0.5, 0.25]),
        ("lemma,form,tags,probability\ngling,glang,V;PST,0.5\n", None, [0.5]),
        ("confidence,lemma,form,tags\n0.5,gling,glang,V;PST\n", None, [0.5]),
        ("lemma,form,tags,count\ngling,glang,V;PST,7\n", None, [0.9]),
        ("gling\tglang\tV;PST\tguessed\t0.11\n", None, [0.9]),
        ("gling\tglang\tV;PST\t7\n", "lemma,form,tags", [0.9]),
        ("0.5\tgling\tglang\tV;PST\n", "probability,lemma,form,tags", [0.5]),
    ],
)
def test_probabilities_are_read_as_people_save_them(text, columns, expected, tmp_path):
    (path := tmp_path / "said").write_text(text)
    rows = read_predictions(path, columns, "utf-8", ())
    assert [row.probability for row in rows] == expected
    assert rows[0][:3] == ("gling", "glang", "V;PST")


def test_ones_that_may_be_persons_are_asked_about(tmp_path):
    (path := tmp_path / "said").write_text("gling\tglang\tV;PST\t1\nfrow\tfrew\tV;PST\t\n")
    with pytest.raises(InputError, match="persons or probabilities"):
        read_predictions(path, None, "utf-8", ())


@pytest.mark.parametrize("number", ["-0.3", "85", "nan"])
def test_a_number_that_is_no_probability_is_refused(number, tmp_path):
    said = f"frow\tfrew\tV;PST\t0.5\ngling\tglang\tV;PST\t{number}\n"
    command = "compile", sample("english"), "-o", tmp_path / "x.far", "--predictions", "-"
    assert "line 2: expected a probability" in refusal(*command, stdin=said)
    with pytest.raises(InputError, match="row 1: expected a probability"):
        Morphology.learn(sample("english"), predictions=[("a", "b", "V;PST", float(number))])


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
