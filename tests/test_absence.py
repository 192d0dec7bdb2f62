"""Cells and words that do not exist."""

import math
import random

import pytest
from conftest import refusal, run, sample

from fst_analogy import InputError, Morphology, acceptor, best_output
from fst_analogy.compiler.transducers import MAX_LEMMAS_CUT_OUT
from fst_analogy.formats.triples import read_table

ENGLISH = read_table(sample("english")).triples


def stems(count):
    rng = random.Random(0)
    return sorted(
        {"".join(rng.choice(s) for s in ("ptkmn", "aiu", "lrs") * 2) for _ in range(count)}
    )


@pytest.mark.parametrize("dash", ["-", "--", "–", "#DEF#"])
def test_a_dash_says_that_a_cell_has_no_form(dash):
    english = Morphology.learn([*ENGLISH, ("must", dash, "V;PST")])
    assert english.inflect("must", "V;PST") is english.inflect("Must", "V;PST") is None
    assert english.inflect_batch([("must", "V;PST"), ("mist", "V;PST")]) == [None, "misted"]
    assert english.inflections("must", "V;PST") == english.explain("must", "V;PST") == []
    assert not english.knows("musted")
    assert "V;PST" not in [cell.tags for cell in english.paradigm("must")]
    assert best_output(acceptor("must", "V;PST") @ english.fst("INFLECT")) is None


def test_an_empty_field_says_only_that_the_form_is_not_known():
    assert Morphology.learn([*ENGLISH, ("must", "", "V;PST")]).inflect("must", "V;PST") == "musted"


def test_many_absent_cells_get_a_lightest_path_that_writes_nothing():
    defective = stems(2 * MAX_LEMMAS_CUT_OUT)
    english = Morphology.learn(ENGLISH + [(lemma, "-", "V;PST") for lemma in defective])
    assert english.inflect_batch((lemma, "V;PST") for lemma in defective) == [None] * len(defective)
    assert english.inflect(defective[0].upper(), "V;PST") is None
    assert best_output(acceptor(defective[0], "V;PST") @ english.fst("INFLECT")) == ("", "")
    assert english.counts["absent_cells"] == len(defective)


def test_an_update_takes_a_dash_keeps_it_and_can_undo_it(english):
    without = english.update([("go", "-", "V;PST")], keep=True).update([("zap", "zapped", "V;PST")])
    assert without.inflect("go", "V;PST") is None
    assert not without.knows("went")
    assert without.update([("go", "went", "V;PST")]).inflect("go", "V;PST") == "went"


def test_an_update_removes_a_lemma(english, english_far, tmp_path):
    assert run("update", english_far, "--remove", "go", "-o", tmp_path / "x.far").returncode == 0
    without = Morphology.load(tmp_path / "x.far")
    assert without.counts["lemmas"] == english.counts["lemmas"] - 1
    assert not without.knows("went")
    assert "no such lemma" in refusal("update", english_far, "--remove", "zz", "-o", tmp_path / "y")
    with pytest.raises(InputError, match="no form to learn from"):
        Morphology.learn([("a", "as", "N;PL")]).update(remove=["a"])


def test_the_index_keeps_counts_and_the_order_of_columns_through_an_update():
    rows = [("a", "ax", "N;Z"), *[("a", "ay", "N;B")] * 3, ("b", "by", "N;B")]
    grid = Morphology.learn(rows).update([("c", "cq", "N;B;Z"), ("c", "cy", "N;B")]).archive.grid()
    assert [grid.columns[column][1:] for column in grid.order] == [("Z",), ("B",), ("B", "Z")]
    assert [(grid.lemmas[row], counts) for row, _, counts in grid.counts] == [("a", [3])]


def nouns(lemmas, numbers, *tags):
    cases = {"NOM": "", "GEN": "en", "DAT": "om", "ACC": "et"}
    return [
        (lemma, lemma + "ik" * (number == "PL") + ending, ";".join(("N", case, number, *tags)))
        for lemma in lemmas
        for number in numbers
        for case, ending in cases.items()
    ]


def test_a_gap_that_many_whole_paradigms_share_is_only_guessed():
    mass, count = stems(80)[:15], stems(80)[15:]
    slip, *rows = nouns(count, ["PL", "SG"]) + nouns(mass, ["SG"])
    learnt = Morphology.learn(rows)
    [plural] = learnt.inflections(mass[0], "N;NOM;PL", 1)
    assert (plural.form, plural.source) == (mass[0] + "ik", "guessed")
    assert math.exp(-plural.cost) < 0.5
    assert not learnt.knows(plural.form)
    assert learnt.inflections(slip[0], slip[2], 1)[0].source == "filled"


@pytest.mark.parametrize(("transitive", "lost"), [(30, 0), (30, 0.05), (10, 0.02)])
def test_verbs_with_no_object_agreement_get_none_filled_or_asked_about(transitive, lost):
    people = {"1SG": "ni", "2SG": "u", "3SG": "a", "1PL": "tu", "2PL": "mu", "3PL": "wa"}
    objects = {f".{name}.OBJ": affix + "k" for name, affix in people.items()}
    lemmas, rng = stems(70)[:60], random.Random(0)
    rows = [
        (lemma, prefix + lemma + suffix, f"V;{subject}.SBJ{tags}")
        for n, lemma in enumerate(lemmas)
        for subject, prefix in people.items()
        for tags, suffix in ({"": ""} | (objects if n < transitive else {})).items()
    ]
    kept = [row for row in rows[1:] if rng.random() >= lost]
    learnt, missing = Morphology.learn(kept), set(rows) - set(kept)
    filled = {cell[:3] for cell in learnt.cells() if cell.source == "filled"}
    assert filled == missing
    assert {cell[:3] for cell in learnt.elicit(1000)} == missing


def test_a_tag_that_never_varies_within_a_lemma_belongs_to_it():
    feminine, masculine = stems(8)[:4], stems(8)[4:]
    rows = nouns(feminine, ["SG", "PL"], "FEM") + nouns(masculine, ["SG", "PL"], "MASC")
    learnt, lemma = Morphology.learn(rows[1:]), feminine[0]
    assert {cell.tags[-3:] for cell in learnt.paradigm(lemma)} == {"FEM"}
    assert len(list(learnt.cells())) == len(rows)
    assert [r.tags for r in learnt.analyze(lemma + "en")] == ["N;GEN;SG;FEM"]
    assert learnt.inflections(lemma, "N;NOM;SG;FEM", 1)[0].source == "filled"
    [found] = learnt.inflections(lemma, "N;SG;GEN", 1)
    assert found[1:3] + found[4:] == (lemma + "en", "N;GEN;SG;FEM", "attested")


def test_a_lemma_is_its_own_lemma_before_any_guess():
    verbs = ["sing", "ring", "walk", "talk", "jump"]
    rows = [(verb, verb + "ing", "V;V.PTCP;PRS") for verb in verbs]
    rows += [
        (n, n + "es" if n[-1] == "s" else n + "s", "N;PL") for n in ("glass", "bus", "cat", "dog")
    ]
    learnt = Morphology.learn(rows)
    for lemma in "sing", "ring", "glass", "bus":
        assert learnt.lemmatize(lemma) == lemma
        assert best_output(acceptor(lemma) @ learnt.fst("ANALYZE"))[0] == lemma
    assert learnt.lemmatize("bumping") == "bump"


@pytest.mark.parametrize("token", ["2024", "3.14", "?", "-", "🙂", "http://example.org/news"])
def test_what_is_no_word_gets_no_reading_and_is_its_own_lemma(english, token):
    assert english.analyze(token) == english.analyze(token, 3) == []
    assert english.analyze_batch([token]) == [[]]
    assert english.lemmatize(token) == token


def test_numbers_are_guessed_where_the_table_has_numbers():
    learnt = Morphology.learn(ENGLISH + [(n, n, "NUM") for n in ("14", "1984", "24", "7", "304")])
    assert learnt.analyze("2024")[0][:3] == ("2024", "2024", "NUM")
    assert learnt.analyze("?") == []


@pytest.mark.parametrize("word", ["y", "s", "walks", "zorbed"])
def test_a_words_probabilities_add_up_to_one_at_most(english, word):
    assert 0 < sum(math.exp(-reading.cost) for reading in english.analyze(word, 50)) <= 1
