import pytest
from conftest import compiled, run, sample

from fst_analogy import InputWarning, Morphology
from fst_analogy.formats.triples import read_table


def test_an_update_with_no_change_gives_the_same_archive():
    first = Morphology.learn(sample("english"), lemmas=[("blick", "V")], tags=["V;PRS"])
    assert first.update().info() == first.info()


def test_the_users_rows_win(english):
    rows = [("cafe\u0301", "caffs", "pl;n"), ("ox", "oxen", "N;PL"), ("ox", "oxen's", "N;PL;GEN")]
    with pytest.warns(InputWarning, match="'GEN' is new"):
        grown = english.update(rows, lemmas=[("blick", "V")])
    assert [r.form for r in grown.paradigm("café") if r.tags == "N;PL"] == ["caffs"]
    assert grown.inflect("ox", "N;PL;GEN") == "oxen's"
    assert grown.inflections("blick", "V;PST")[0].source == "filled"
    assert grown.inflect("go", "V;PST") == "went"
    kept = english.update(rows[:1], keep=True)
    assert [r.form for r in kept.inflections("café", "N;PL", 2)] == ["caffs", "cafés"]


def test_update_in_place(english, tmp_path):
    english.save(tmp_path / "x.far")
    run("update", tmp_path / "x.far", "-", "-o", tmp_path / "x.far", stdin="go\tgoed\tV;PST\n")
    assert Morphology.load(tmp_path / "x.far").inflect("go", "V;PST") == "goed"


def test_audit_finds_a_typo(tmp_path):
    rows = read_table(sample("spanish")).triples
    rows = [row._replace(form="mirarmeos") if row.form == "miraremos" else row for row in rows]
    Morphology.learn(rows).save(tmp_path / "x.far")
    fields = run("audit", tmp_path / "x.far", "-n", 1).stdout.rstrip("\n").split("\t")
    assert fields[:4] == ["mirar", "mirarmeos", "V;IND;FUT;1;PL", "miraremos"]
    assert fields[5].endswith(": miraremos")
    assert "mirar" not in [suspect.row.lemma for suspect in compiled("spanish").audit()]
