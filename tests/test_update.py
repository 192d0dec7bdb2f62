import pytest
from conftest import compiled, run, sample
from sheets import GRID, as_csv, attested

from fst_analogy import InputError, InputWarning, Morphology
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


def test_audit_skips_only_the_rows_that_others_vouch_for():
    regular = [(stem + "er", stem + "ers", "N;PL") for stem in ("hamm", "lett", "ladd", "pap")]
    suspects = Morphology.learn([*regular, ("finger", "fingres", "N;PL")]).audit()
    assert [(each.row.form, each.expected) for each in suspects] == [("fingres", "fingers")]


def edited(path, **changes):
    return as_csv(path, [[changes.get(text, text) for text in row] for row in GRID])


def test_an_old_copy_of_a_sheet_does_not_undo_a_correction_in_the_same_update(nouns, tmp_path):
    hers, his = edited(tmp_path / "a", Berges="Bergs"), edited(tmp_path / "b", Tages="Tags")
    for copies in (hers, his), (his, hers):
        changed = attested(nouns.update(copies)) ^ attested(nouns)
        assert {form for _, form, _ in changed} == {"Berges", "Bergs", "Tages", "Tags"}
        assert not nouns.update(copies).knows("Berges")


def test_copies_that_disagree_stop_the_update_until_one_is_confirmed(nouns, tmp_path):
    hers, his = edited(tmp_path / "a", Berges="Bergs"), edited(tmp_path / "b", Berges="Bergens")
    with pytest.raises(InputError, match=r"b has 'Bergens' for Berg GEN.SG, but .*a has 'Bergs'"):
        nouns.update([hers, his])
    his = edited(tmp_path / "b", Berges="Bergens!")
    assert [r.form for r in nouns.update([hers, his]).paradigm("Berg")][:2] == ["Bergens", "Berge"]


def test_an_old_copy_does_not_undo_an_earlier_update(nouns, tmp_path):
    corrected = nouns.update(edited(tmp_path / "a", Berges="Bergs")).update()
    with pytest.raises(InputError, match=r"'Berges' .* an earlier update gave it 'Bergs'"):
        corrected.update(edited(tmp_path / "b", Tages="Tags"))
    confirmed = corrected.update(edited(tmp_path / "b", Berges="Berges!"))
    assert attested(confirmed) == attested(nouns)
    assert corrected.update([("Berg", "Berges", "GEN.SG")]).inflect("Berg", "GEN.SG") == "Berges"


def test_an_update_says_what_it_kept(nouns, tmp_path):
    with pytest.warns(InputWarning, match=r"kept 1 forms .* Berges \(Berg, GEN.SG\); to drop"):
        updated = nouns.update(edited(tmp_path / "a", Berges=""))
    assert list(updated.cells()) == list(nouns.cells())
    assert nouns.update().archive.data == nouns.archive.data
